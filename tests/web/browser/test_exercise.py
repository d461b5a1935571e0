"""An exercise played from two phones, with a referee, a TV and an onlooker's phone."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.web.browser.room import TABLET, TV

EXERCISE = """
name = "Two rounds"
attackers = 100
defenders = 60

[[round]]
brief = "FIRST-BRIEF"
attackers_brief = "RED-BRIEF"
defenders_brief = "BLUE-BRIEF"
notes = "ROUND-NOTES"

[[round]]
brief = "SECOND-BRIEF"

[[item]]
name = "Call-back rule"
side = "defenders"
cost = 15
bonus = 2
"""


def never(devices, *secrets):
    assert [secret for device in devices for secret in secrets if secret in device.received] == []


def give_roll(room, referee, phone, die):
    phone.sees("Your move")
    phone.pick_die(die)
    room.step(phone, "Send")
    room.step(referee, "Take it")


def test_an_exercise_through_reloads_double_taps_a_lost_signal_and_a_killed_server(night, room):
    Path("two.toml").write_text(EXERCISE)
    night("situation start --exercise two.toml", "note HOSTS-NOTE")
    referee, tv = room.device("referee", TABLET), room.device("screen", TV)
    red, blue, onlooker = room.phone("Attackers"), room.phone("Defenders"), room.phone()
    tv.sees("FIRST-BRIEF")
    red.sees("RED-BRIEF")

    room.step(blue, "Buy an item")
    room.step(blue, "Call-back rule")
    room.step(referee, "Take it")
    room.step(red, "Seal a plan")
    red.type("RED-PLAN")
    room.kill_and_restart()
    expect(red.page.locator("[name=answer]")).to_have_value("RED-PLAN")
    room.step(red, "Send")
    room.kill_and_restart()
    room.step(referee, "Take it")
    room.step(blue, "Seal a plan")
    blue.type("BLUE-PLAN")
    room.step(blue, "Send")
    blue.page.get_by_label("Call-back rule").check()
    room.step(blue, "Send")
    never([tv, onlooker, blue], "RED-PLAN")
    never([tv, onlooker, red], "BLUE-PLAN")
    assert "RED-PLAN" in red.received and "BLUE-PLAN" in referee.received

    red.wire.cut()
    red.cut_off()
    referee.tap("Take it")
    tv.sees("RED-PLAN", "BLUE-PLAN")
    red.wire.mend()
    red.sees("BLUE-PLAN")

    room.step(referee, re.compile("^Roll$"))
    give_roll(room, referee, red, 18)
    never([tv, onlooker, red, blue], "SECOND-BRIEF")
    give_roll(room, referee, blue, 7)
    tv.sees("= 9", "Call-back rule", "Defenders debrief")
    room.step(blue, "Write the debrief")
    blue.type("We never rang back")
    room.step(blue, "Send")
    room.step(referee, "Take it")
    never([tv], "SECOND-BRIEF")
    night("situation brief")
    tv.sees("SECOND-BRIEF")
    room.step(referee, re.compile("^Roll$"))
    give_roll(room, referee, red, 2)
    give_roll(room, referee, blue, 19)

    red.sits_as("Attackers")
    blue.sits_as("Defenders")
    events = night.events()[2:]
    kinds = [event["kind"].removeprefix("situation.") for event in events]
    assert kinds == ["buy", "seal", "seal", "roll", "debrief", "roll"]
    assert [events[n]["inputs"]["attack"] for n in (3, 5)] == ["18", "2"]
    night("verify")
    never(
        [tv, onlooker, red, blue], "HOSTS-NOTE", "ROUND-NOTES", ".toml", room.links["referee"][-32:]
    )
    never([tv, onlooker, blue], "RED-BRIEF")
    never([tv, onlooker, red], "BLUE-BRIEF")
    assert "HOSTS-NOTE" in referee.received and "ROUND-NOTES" in referee.received


def test_two_phones_that_send_at_the_same_moment_are_both_heard(night, room):
    night("situation start")
    referee, phones = (
        room.device("referee", TABLET),
        [room.phone("Attackers"), room.phone("Defenders")],
    )
    for phone, plan in zip(phones, ("RED-PLAN", "BLUE-PLAN"), strict=True):
        phone.tap("Seal a plan")
        phone.type(plan)
    moment = referee.page.evaluate("Date.now()") + 500
    for phone in phones:
        phone.button("Send").evaluate(
            "(button, at) => { setTimeout(() => button.click(), at - Date.now()) }", moment
        )
    referee.sees("Attackers · a sealed plan", "Defenders · a sealed plan")
    referee.tap("Take it", "Take it")
    plans = {event["inputs"]["side"]: event["inputs"]["plan"] for event in night.events()[1:]}
    assert plans == {"attackers": "RED-PLAN", "defenders": "BLUE-PLAN"}


def test_an_update_leaves_alone_what_is_being_typed(night, room):
    night("situation start")
    phone = room.phone("Attackers")
    phone.tap("Seal a plan")
    phone.type("Half a pl")
    night("situation adjust attackers --to 77")
    phone.sees("77")
    phone.page.keyboard.type("an")
    expect(phone.page.locator("[name=answer]")).to_have_value("Half a plan")

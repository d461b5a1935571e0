"""Real keystrokes, with no field focused beforehand, and what is typed through side steps."""

from playwright.sync_api import expect

from tests.web.browser.room import TABLET

NOTE = "Audit the supplier list"


def test_the_keyboard_types_wherever_the_focus_was(night, room):
    night("situation start", "situation roll 14 9")
    referee = room.device("referee", TABLET)
    keyboard, field = referee.page.keyboard, referee.page.locator("[name=answer]")
    referee.button("Note").click()
    keyboard.type(NOTE[:9])  # at once, before the prompt has come
    expect(field).to_have_value(NOTE[:9])
    referee.tap("30 s")
    keyboard.type(NOTE[9:12])
    referee.page.locator("h1").click()
    keyboard.type(NOTE[12:])
    referee.reload()
    referee.sending(lambda: keyboard.press("Enter"))
    assert [event["summary"] for event in night.events()[2:]] == [NOTE]
    referee.sending(lambda: keyboard.press("u"))
    assert night.events()[-1]["kind"] == "undo"


def test_what_was_set_survives_a_side_step_a_reload_and_a_refusal(night, room):
    night("situation start", "situation buy attackers Lure --cost 5 --bonus 1")
    referee, phone = room.device("referee", TABLET), room.phone("Attackers")
    referee.tap("Roll", "OK")
    referee.button("One more").click(click_count=2)
    referee.tap("14")
    expect(referee.page.locator("#modifier")).to_have_value("")
    referee.pick_die(9)
    referee.reload()
    referee.tap("Confirm")
    assert night.events()[-1]["inputs"]["attack"] == "14+2"

    referee.tap("More", "Note with options")
    referee.page.keyboard.type("Buy dice")
    referee.page.get_by_role("checkbox").check()
    referee.reload()
    expect(referee.page.get_by_label("The note")).to_have_value("Buy dice")
    expect(referee.page.get_by_role("checkbox")).to_be_checked()

    plan = phone.page.locator("[name=answer]")
    phone.tap("Seal a plan")
    phone.page.keyboard.type("Ring up")
    phone.tap("Back", "Seal a plan", "Send")
    expect(phone.button("Send")).to_be_visible()
    phone.tap("Back")
    expect(plan).to_have_value("Ring up")
    phone.tap("Send", "Send")
    referee.tap("Decline")
    phone.tap("Seal a plan")
    expect(plan).to_have_value("Ring up")

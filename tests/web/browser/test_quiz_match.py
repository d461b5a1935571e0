"""A quiz match, from typing a name on a phone to the fall of a base."""

import re
from pathlib import Path

from tests.web.browser.room import TABLET, TV

NAMES = ("Ann", "<i>Bo</i>")


def asked(tv):
    return re.search(r"Question (\d)", tv.page.locator(".asked").inner_text())[1]


def test_a_match_through_reloads_double_taps_a_lost_signal_and_a_killed_server(night, room):
    rows = (f"Question {n}?,ANSWER-{n}\n" for n in range(9))
    Path("bank.csv").write_text("question,answer\n" + "".join(rows))
    night("bank add bank.csv", "note HOSTS-NOTE")
    referee, tv = room.device("referee", TABLET), room.device("screen", TV)
    ann, bo = phones = room.phone(), room.phone()
    for phone, name in zip(phones, NAMES, strict=True):
        phone.type(name, "name")
        room.step(phone, "Join")
    tv.sees(*NAMES)
    referee.tap("Quiz", "Junior", "Small", "OK", "OK")
    referee.tap("Backend", "Security")

    def answer(phone, right):
        """The open question's answer reaches nobody but the referee until it is judged."""
        n = asked(tv)
        phone.sees("Your move", f"Question {n}?")
        phone.type(f"guess {n}")
        room.step(phone, "Send")
        referee.sees(f"guess {n}", f"ANSWER-{n}")
        assert [d for d in (tv, *phones) if f"ANSWER-{n}" in d.received] == []
        room.step(referee, "Right" if right else "Wrong")
        tv.sees(f"ANSWER-{n}")
        return f"guess {n}"

    referee.tap("Attack", "Backend", "Security")
    bo.sees("Over to Ann")
    said = [answer(ann, True)]
    room.kill_and_restart()
    bo.wire.cut()
    bo.cut_off()
    bo.wire.mend()
    bo.connected()
    said.append(answer(bo, True))
    assert list(night.events()[-1]["inputs"]["said"].values()) == said

    night("quiz turn", ["quiz", "adjust", "Backend 1", "--hp", "0"])
    referee.page.wait_for_selector("#event-6")
    referee.tap("Attack a base", "Security", "Ann")
    answer(bo, True)
    tv.sees("<i>Bo</i> wins")
    for phone, name in zip(phones, NAMES, strict=True):
        phone.sits_as(name)
    kinds = [event["kind"].removeprefix("quiz.") for event in night.events()[2:]]
    assert kinds == ["start", "attack", "turn", "adjust", "base"]
    night("verify")
    assert [device for device in (tv, *phones) if "HOSTS-NOTE" in device.received] == []


def test_a_chosen_answer_comes_to_the_referee_marked_and_looks_like_any_other_choice(night, room):
    Path("bank.csv").write_text("question,answer,wrong 1,wrong 2\nPeru?,Lima,Oslo,Bern\n")
    night("bank add bank.csv", "quiz start Ann Bo --difficulty junior --size small")
    night("quiz unit Ann backend", "quiz unit Bo security")
    referee, tv, ann = room.device("referee", TABLET), room.device("screen", TV), room.phone("Ann")
    referee.tap("Attack", "Backend", "Security")
    ann.tap(re.compile("Oslo"))
    referee.sees(re.compile(r"Wrong Ann sent .\) Oslo"))
    tv.sees("sent")
    for device in (tv, ann):
        assert device.received.count("Lima") == device.received.count("Bern") > 0
    referee.tap("Take it")
    tv.sees(re.compile(r"The answer was: .\) Lima"))
    assert night.events()[-1]["inputs"]["said"] == {"breach": "Oslo"}


def test_a_long_reply_moves_no_button(night, room):
    Path("bank.csv").write_text("question,answer\nPeru?,Lima\n")
    night("bank add bank.csv", "quiz start Ann Bo --difficulty junior --size small")
    night("quiz unit Ann backend", "quiz unit Bo security")
    referee, ann = room.device("referee", TABLET), room.phone("Ann")
    referee.tap("Attack", "Backend", "Security")

    def place():
        return referee.button("Right").evaluate("e => e.getBoundingClientRect().y + scrollY")

    before = place()
    ann.type("Perhaps it is Lima. " * 15)
    ann.tap("Send")
    referee.sees("Perhaps")
    assert place() == before

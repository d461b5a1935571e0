"""An exercise's choices, injects and ending on the screens, and its report on paper."""

import shutil
from pathlib import Path

from tests.driving import ROOT
from tests.web.browser.room import TABLET, TV
from tests.web.browser.test_exercise import never

# A Letter page, which is shorter than A4, within the report's margins. In CSS pixels.
PRINTABLE = (702, 965)


def test_each_screen_gets_only_its_part_of_the_story(night, room):
    shutil.copy(ROOT / "tests" / "formats" / "exercise-1-story.toml", "depot.toml")
    night("situation start --exercise depot.toml")
    referee, tv = room.device("referee", TABLET), room.device("screen", TV)
    red, blue = room.phone("Attackers"), room.phone("Defenders")

    night("situation inject log", "undo", "redo", "situation inject paper")
    for device in (tv, red, blue):
        device.sees("A reporter has rung.")
    room.step(blue, "Make your choice")
    room.step(blue, "Declare an incident")
    room.step(referee, "Take it")
    tv.sees("The director is woken.")
    blue.sees("DENIED")
    never([tv, red, blue], "hears of it", "copies are", "remote service", "lorries")

    night("situation roll 5 9", "situation finding HARSH-WORDS --rating unable")
    tv.sees("The copies are safe.")
    night("situation roll 5 9")
    for device in (tv, red, blue):
        device.sees("The lorries leave on time.")
    never([tv, red], "DENIED", "backup log")
    never([tv, red, blue], "HARSH-WORDS", "unable", "Every depot stops", "stand still")


def test_six_findings_and_eight_actions_fit_the_first_printed_page(night, room):
    finding = "Nobody could say who may disconnect a depot out of hours, so time went by. " * 3
    action = ["note", "Print the contact list and keep a copy in every depot office"]
    action += ["--owner", "Di Patel", "--due", "2999-02-01"]
    night("situation start --exercise ransomware", "about --attendees 'Ann, Bo' --facilitator Cy")
    for _ in range(6):
        night("situation roll 12 9 --defender-plan 'Ring back on the number that we hold'")
        night(["situation", "finding", finding, "--rating", "major-gaps"], action)
    night("situation end", action, action)
    page = room.device("screen", PRINTABLE).page
    night.text("report -o night.html")
    page.goto("about:blank")
    page.emulate_media(media="print")
    page.set_content(Path("night.html").read_text(encoding="utf-8"))
    assert page.locator(".first").bounding_box()["height"] < PRINTABLE[1]

"""What is on a terminal of 80 x 24 when a ruling ends."""

import json
import os
import re
import sys
from pathlib import Path

import pyte
import tomli_w

from referee.core.command import Use
from referee.files.toml import shipped
from referee.games.situation.exercise import exercises
from referee.terminal.cli import CATALOG
from tests.driving import ROOT, WINDOWS, not_on_windows
from tests.screen import Screen, guided_table
from tests.terminal.drawing import long_night

if not WINDOWS:
    import pexpect

SHELL_PROMPT = "host@laptop ~/games\r\n$ "
COLOUR = re.compile("\x1b\\[[0-9;]*m")
TUTORIAL = ("situation start --exercise invoice", "situation buy defenders call-back")


def squeezed(text):
    """Without white space, so that a line break makes no difference."""
    return "".join(text.split())


def seen(printed):
    screen = pyte.Screen(80, 24)
    pyte.Stream(screen).feed(printed + SHELL_PROMPT)
    return squeezed("".join(screen.display))


def longest_questions():
    """A bank with the starter bank's longest question in each domain and tier."""
    by_length = sorted(shipped("questions")["question"], key=lambda each: len(str(each)))
    longest = {(each["domain"], each["tier"]): each for each in by_length}
    return tomli_w.dumps({"question": list(longest.values())})


@not_on_windows("pseudo-terminal")
def test_every_ruling_ends_with_its_verdict_and_changes_in_view():
    Path("cards.toml").write_text('[[card]]\nname = "Night Porter"\natk = 1\nhp = 2\n')
    Path("longest.toml").write_text(longest_questions(), encoding="utf-8")
    environment = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1", "PYTHONPATH": str(ROOT)}
    environment.pop("LINES", None)
    night = pexpect.spawn(
        sys.executable, ["-m", long_night.__name__], env=environment, dimensions=(24, 80)
    )
    with night:
        night.timeout = 300
        *pieces, rest = night.read().decode().split(long_night.MARK)
    assert rest == ""

    kinds, shortened, scrolled = set(), 0, 0
    for printed, facts in zip(pieces[::2], map(json.loads, pieces[1::2]), strict=True):
        line = facts["line"]
        assert facts["status"] == 0, f"{line}: {printed}"
        kinds.add(facts["kind"])
        window, whole = seen(printed), squeezed(COLOUR.sub("", printed + SHELL_PROMPT))
        assert squeezed(facts["verdict"]) in window, line
        for label, before, after in facts["changes"]:
            assert squeezed(label) in window, line
            assert squeezed(f"{before} → {after}") in window, line
        for text in facts["aloud"]:
            assert squeezed(text) in window, line
        if any(squeezed(step) not in whole for step in facts["steps"]):
            assert facts["recorded"], line
            assert squeezed("`referee why` has the working.") in window, line
            shortened += 1
        if window != whole:
            assert "scrollup" in window, line
            assert not facts["recorded"] or not facts["steps"] or "hastheworking" in window, line
            scrolled += 1
    assert shortened > scrolled > 0
    assert {each.kind for each in CATALOG.everything() if each.use is not Use.LOOKS} <= kinds


def test_the_story_and_the_hints_outlast_the_working(night):
    night(*TUTORIAL)
    story = night("situation roll 14 9 --use call-back --dry-run")["story"]
    words = ("situation", "roll", "14", "9", "--use", "call-back", "--session", "session.toml")
    with Screen(*words, rows=24) as screen:
        assert screen.status() == 0
        assert screen.text.splitlines()[0] == "Minor breach: Attackers win by 3."  # 14, and 9 + 2
        assert squeezed(story) in squeezed(screen.text)
        assert "referee situation brief --session session.toml" in screen.text
        assert "`referee why --session session.toml` has the working." in screen.text
    with Screen("why", rows=24) as screen:
        screen.see("Minor breach").see("Return: a quarter")
        assert screen.status() == 0
        assert "scroll up" not in screen.text


def test_the_story_and_the_ending_outlast_the_reminders_on_both_screens(night):
    names = f"--attacker-name '{long_night.ANN}' --defender-name '{long_night.BO}'"
    night(f"situation start --exercise invoice {names}")
    night("situation buy attackers patient", "situation buy defenders boss")
    night(*["situation roll 10 10"] * 5)
    roll = "situation roll 3 19 --use patient --use boss"
    story = night(f"{roll} --dry-run")["story"]
    endings = exercises.read("invoice")["endings"]
    with Screen(*roll.split(), "--session", "session.toml", rows=24) as screen:
        assert screen.status() == 0
    with guided_table(rows=24, ready="›") as table:
        for shown in (screen.text, table.text):
            assert "Attack stopped" in shown and squeezed(story) in squeezed(shown)
            assert any(squeezed(each["text"]) in squeezed(shown) for each in endings)


def test_a_map_that_is_looked_up_keeps_its_title_and_column_letters_in_view(night):
    night("hex start valley")
    with Screen("hex", "show", "--session", "session.toml", rows=24) as screen:
        assert screen.status() == 0
        assert "red to play" in screen.text and "__A__" in screen.text and "h4" in screen.text


def test_a_pipe_gets_the_working_however_short_the_window(night, monkeypatch):
    monkeypatch.setenv("LINES", "10")
    monkeypatch.setenv("FORCE_COLOR", "1")
    night(*TUTORIAL)
    assert "Return: a quarter" in night.text("situation roll 14 9 --use call-back")


def test_a_long_brief_keeps_what_is_read_aloud_in_view_and_a_forecast_its_verdict(night):
    night("situation start --exercise invoice")
    forecast = "situation forecast --rounds 5 --defenders 40 --no-ask"
    for line, key in (("situation brief", "brief"), (forecast, "verdict")):
        with Screen(*line.split(), "--session", "session.toml", rows=24) as screen:
            assert screen.status() == 0
            assert squeezed(night(line)[key]) in squeezed(screen.text)
        assert "scroll up" not in night.text(line)


def test_a_simulation_ends_with_its_verdict_in_view(night):
    for game in ("hex simulate skirmish --games 2", "situation simulate invoice --games 20"):
        line = f"{game} --seed 1 --jobs 1"
        with Screen(*line.split(), "--no-session", rows=24) as screen:
            assert screen.status() == 0
            assert squeezed(night(line)["verdict"]) in squeezed(screen.text)

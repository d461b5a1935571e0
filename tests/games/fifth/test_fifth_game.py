"""A game that the shared code has never heard of gets every front end."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.driving import ROOT
from tests.screen import ENTER, MENU, Screen
from tests.web.visiting import Visitor

PROGRAM = [sys.executable, "-m", "tests.games.fifth"]


def run(line, status=0):
    ran = subprocess.run([*PROGRAM, *line.split()], capture_output=True, encoding="utf-8")
    assert ran.returncode == status, ran.stderr
    return ran.stdout + ran.stderr


def data(line):
    return json.loads(run(f"{line} --json"))


def score():
    game = data("status")["target"]
    return game["hits"], game["rolls"]


@pytest.fixture(autouse=True)
def _session(night, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTHONUTF8", "1")


def test_the_game_is_under_a_hundred_lines():
    assert len(Path(__file__).with_name("game.py").read_text("utf-8").splitlines()) < 100


def test_the_command_line_rules_corrects_and_verifies_it():
    run("target start")
    assert not data("target roll 7")["hit"]
    assert data("target roll 8")["hit"]
    assert "from 2 to 12" in run("target roll 13", status=2)
    assert re.search(r"The table +1/2", run("status"))
    run("undo")
    assert score() == (0, 1)
    run("amend 2 target roll 12")
    assert score() == (1, 1)
    assert data("target roll 7 --rule target.number=7")["hit"]
    assert data("target roll 2d6")["total"] in range(2, 13)
    run("verify")


def test_the_guided_table_offers_it_and_plays_it():
    with Screen("play", "--session", "session.toml", rows=24, program=PROGRAM) as screen:
        screen.answer("2d6 against a target.", "5", MENU, "r", "The total", "9" + ENTER)
        screen.see("9 hits.").see(MENU)
        assert re.search(r"The table +1/1", screen.text)
    assert score() == (1, 1)


def test_the_pages_play_it_on_a_keypad_of_its_own_dice():
    run("target start")
    command = [*PROGRAM, "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            (links,) = json.loads(server.stdout.readline())["tables"]
            referee, tv = Visitor(links["referee"]), Visitor(links["screen"])
            with referee.client, tv.client:
                referee.tap("Roll")
                keypad = re.findall(r'name="die" value="(\w+)"', referee.text)
                assert keypad == [*map(str, range(2, 13)), "2d6"]
                referee.tap("Confirm", die="11")
                assert "11 hits." in tv.text and "The table" in tv.text
        finally:
            server.kill()
    assert score() == (1, 1)


def test_the_report_and_the_season_tell_of_it():
    for line in ("target start", "target roll 3", "target roll 10", "target end"):
        run(line)
    report = run("report --format md")
    assert "**Target.** 1 of 2 hit." in report
    assert "- Roll 1: 3 misses.\n- Roll 2: 10 hits." in report
    assert "<td>Roll 2: 10 hits.</td>" in run("report")
    assert "1 of 2 hit." in run("season .")
    (game,) = json.loads(run("season . --json"))["games"]
    assert (game["game"], game["turns"], game["over"]) == ("target", 2, True)

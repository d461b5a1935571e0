"""Putting a night away, and carrying it over into the next."""

import shutil
from datetime import date
from pathlib import Path

import pytest

from referee.core.errors import EventsLost
from referee.files import disk
from referee.session.store import Session
from tests.driving import ROOT, run

WEEK_ONE = (
    "rules set quiz.miss_hp=1",
    "situation roll 14+3 9+2",
    "strike card 'Wire Ghost atk=2 hp=3 raider'",
    "quiz class Frontend --domain Web",
    "note 'Call back' --owner Sam --due 2026-02-01",
    "note 'Buy dice' --action",
    "actions done 2",
)


def shelved():
    return sorted(path.name for path in Path().glob("session-*.toml"))


def test_the_old_night_is_put_away_unchanged_under_its_date(night):
    night(*WEEK_ONE)
    before, today = night.content(), date.today()
    assert night("next --title 'Week two'")["previous"] == f"session-{today}.toml"
    assert Path(f"session-{today}.toml").read_bytes() == before
    assert night("status") == {"verdict": "Week two", "title": "Week two"}
    night("next", "next")
    assert set(shelved()) == {f"session-{today}{ending}.toml" for ending in ("", "-2", "-3")}


def test_what_is_carried_over_stands_alone(night):
    night(*WEEK_ONE)
    said = night("next")["verdict"]
    assert all(words in said for words in ("1 house rule", "1 card", "1 class", "1 open action"))
    Path(shelved()[0]).unlink()
    assert night("actions --all")["actions"] == [
        {"id": 1, "text": "Call back", "owner": "Sam", "due": "2026-02-01", "done": False}
    ]
    assert night("strike resolve 'Wire Ghost' reactor")["heat"] == 200
    assert night("quiz attack --difficulty junior --answers wrong")["attacker_hp"] == 2
    night("quiz start Ann --difficulty junior", "quiz unit Ann Frontend")
    assert night("note New --action")["id"] == 3
    night("next", "actions done 1")
    assert [action["id"] for action in night("actions")["actions"]] == [3]
    assert night("verify")["disagreements"] == []


def test_new_after_leaves_the_old_night_alone_and_finds_its_bank_from_another_folder(night):
    Path("bank.csv").write_text("question,answer\nFirst?,a\nSecond?,b\nThird?,c\n", "utf-8")
    ask = "quiz attack --difficulty junior --answers wrong"
    night("bank add bank.csv")
    asked = [night(ask)["asked"][0]["text"] for _ in range(2)]
    before = night.content()
    Path("later").mkdir()
    night("new later/two.toml --after session.toml")
    assert night.content() == before
    again = [night(f"{ask} --session later/two.toml")["asked"][0]["text"] for _ in range(3)]
    assert again[0] not in asked
    assert again[1:] == asked


def test_a_night_of_the_first_release_is_carried_over(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1.toml", calculator.file)
    screen = Session(calculator.file)
    calculator("next")
    assert screen.refresh()
    assert screen.history.events == []
    assert [action["id"] for action in calculator("actions")["actions"]] == [9]
    assert screen.history.header["carried"]["names"]["quiz"] == ["Ann", "Bo"]


def test_an_open_screen_follows_the_next_night_but_not_a_strangers(night):
    night("note One")
    screen = Session(night.file)
    night("next", "note Two", "next", "note Three")
    screen.refresh()
    assert [event["summary"] for event in screen.history.events] == ["Three"]
    night("new other.toml")
    Path("other.toml").replace(night.file)
    with pytest.raises(EventsLost):
        screen.refresh()


def test_a_next_that_stops_half_way_loses_nothing_and_can_be_run_again(night, monkeypatch):
    night(*WEEK_ONE)
    before, replace = night.content(), disk.replace

    def killed(path, content):
        if path == night.file:
            raise SystemExit(9)
        replace(path, content)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(disk, "replace", killed)
        run("next")
    assert night.content() == before
    night("next")
    assert [Path(name).read_bytes() for name in shelved()] == [before]


def test_a_dry_run_changes_nothing(night):
    before = night.content()
    assert "Would" in night("next --dry-run")["verdict"]
    assert (night.content(), shelved()) == (before, [])

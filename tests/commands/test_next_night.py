"""Putting a night away, and carrying it over into the next."""

import shutil
from datetime import date
from pathlib import Path

import pytest

from referee.commands import nights
from referee.core.errors import BadInput, EventsLost
from referee.files import disk
from referee.files.disk import MAX_BYTES
from referee.session.store import Session
from tests.driving import ROOT, not_on_windows, run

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

    def killed(path, content, **more):
        if path == night.file:
            raise SystemExit(9)
        replace(path, content, **more)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(disk, "replace", killed)
        run("next")
    assert (night.content(), shelved()) == (before, [])
    night("next")
    assert [Path(name).read_bytes() for name in shelved()] == [before]


def test_a_dry_run_changes_nothing(night):
    before = night.content()
    assert "Would" in night("next --dry-run")["verdict"]
    assert (night.content(), shelved()) == (before, [])


def test_the_copy_that_a_killed_next_left_is_used_again_though_the_night_went_on(night):
    night("note One")
    shelf = Path(f"session-{date.today()}.toml")
    shutil.copy(night.file, shelf)
    night("note Two")
    before = night.content()
    night("next")
    assert (shelved(), shelf.read_bytes()) == ([shelf.name], before)


def test_a_read_only_session_is_left_with_no_copy(night):
    night.file.chmod(0o444)
    assert "read-only" in night.fails("next")
    assert shelved() == []


@not_on_windows("file modes")
def test_the_copy_of_a_private_night_is_private_from_the_first_moment(night, monkeypatch):
    night.file.chmod(0o600)
    modes, chmod = [], Path.chmod

    def watched(path, mode):
        modes.append(path.stat().st_mode & 0o777)
        chmod(path, mode)

    monkeypatch.setattr(Path, "chmod", watched)
    night("next")
    assert modes == [0o600, 0o600]
    assert Path(shelved()[0]).stat().st_mode & 0o777 == 0o600


def test_a_night_that_could_not_be_read_back_is_not_written(night, monkeypatch):
    monkeypatch.setattr(nights, "header_text", lambda *_, **__: "format = 1\ntitle = 5\n[end]\n")
    for line in ("next", "new two.toml --after session.toml"):
        assert "read back" in night.fails(line)
    assert list(Path().glob("[!.]*")) == [night.file]


def test_an_event_that_could_not_be_read_back_is_not_written(night):
    before = night.content()
    with pytest.raises(BadInput, match="read back"):
        Session(night.file).append({"kind": "note", "summary": 5, "inputs": {}})
    assert night.content() == before


@not_on_windows("symbolic links for everybody")
def test_through_a_link_the_night_stays_with_its_bank_and_its_open_screens(calculator):
    Path("club").mkdir()
    Path("club/bank.csv").write_text("question,answer\nFirst?,a\n", "utf-8")
    calculator("new club/friday.toml")
    calculator.file.symlink_to("club/friday.toml")
    calculator("bank add club/bank.csv", "new after.toml --after session.toml")
    screens = [Session(calculator.file), Session(Path("club/friday.toml"))]
    shelf = Path(calculator("next")["previous"])
    assert shelf.samefile(f"club/friday-{date.today()}.toml")
    assert calculator.file.is_symlink()
    assert all(screen.refresh() for screen in screens)
    for file in (shelf, calculator.file, "after.toml"):
        asked = calculator(f"quiz attack --difficulty junior --answers wrong --session {file}")
        assert asked["asked"][0]["text"] == "First?"


def test_a_full_session_suggests_next_which_works(night):
    night("note Call --action")
    night.file.write_bytes((night.content() + b"#").ljust(MAX_BYTES - 1) + b"\n")
    assert "`referee next`" in night.fails("note More")
    night("next", "actions done 1")
    assert Path(shelved()[0]).stat().st_size == MAX_BYTES


@pytest.mark.parametrize("line", ["next", "new two.toml --after session.toml"])
def test_a_question_shown_by_a_cancelled_ruling_counts_as_asked_on_the_next_night(night, line):
    Path("bank.csv").write_text("question,answer\nFirst?,a\nSecond?,b\n", "utf-8")
    night("bank add bank.csv")
    Session(night.file).spend(["First?"])
    started = night(line)
    assert "1 question already asked" in started["carried"]
    assert Session(Path(started["file"])).spent() == []
    ask = f"quiz attack --difficulty junior --answers wrong --session {started['file']}"
    assert [night(ask)["asked"][0]["text"] for _ in range(2)] == ["Second?", "First?"]

"""Many nights and tables, read together."""

import shutil
from pathlib import Path

from referee import games
from tests.driving import ROOT, pick

FORMATS = ROOT / "tests" / "formats"


def quiz(night, first, answers):
    night(f"quiz start {first} Bo --difficulty junior --starter --again")
    night(f"quiz unit {first} QA", "quiz unit Bo QA", f"quiz attack {first} Bo --answers {answers}")


def files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.suffix == ".toml"}


def test_nothing_that_was_carried_over_or_copied_counts_twice(night):
    quiz(night, "Ann", "right,right")
    night("note 'Call back' --owner Sam --due 2020-01-01", "note 'Buy dice' --action")
    shutil.copy(night.file, "early-copy.toml")
    night("note Later", "next --title Two", "actions done 2")
    quiz(night, "ANN", "wrong")
    night("next --title Empty")
    before = files()
    found = night("season .")
    assert sorted(each["title"] for each in found["nights"]) == [
        "Empty",
        "Game night: Quiz combat",
        "Two",
    ]
    assert found["copies"] == ["early-copy.toml"]
    assert {name.casefold(): record for name, record in found["players"].items()} == {
        "ann": {"right": 1, "asked": 2},
        "bo": {"right": 1, "asked": 1},
    }
    assert [pick(each, "id", "done") for each in found["actions"]] == [(1, False), (2, True)]
    assert "2 opened, 1 closed and 1 overdue" in night.text("season .")
    assert files() == before


def test_two_tables_may_each_have_an_action_1(calculator):
    for table in ("a.toml", "b.toml"):
        calculator(f"new {table}", f"note Mine --action --session {table}")
    assert len(calculator("season a.toml b.toml ./a.toml")["actions"]) == 2


def test_an_old_night_is_known_by_its_content(calculator):
    for name in ("old.toml", "copy.toml", "longer.toml", "other.toml"):
        shutil.copy(FORMATS / "session-1.toml", name)
    calculator("note More --session longer.toml", "new later.toml --after old.toml")
    assert len(calculator("season old.toml copy.toml longer.toml")["nights"]) == 1
    calculator("note Different --session other.toml")
    found = calculator("season .")
    assert {each["file"] for each in found["nights"]} == {"longer.toml", "other.toml", "later.toml"}
    assert len(found["actions"]) == 1


def test_other_toml_is_passed_over_and_a_damaged_session_is_named(night):
    night("situation roll 14 9")
    for name in ("bank-1.toml", "house-1.toml", "exercise-1.toml"):
        shutil.copy(FORMATS / name, name)
    Path("broken.toml").write_text("this is [not toml")
    Path("cut.toml").write_bytes(night.content()[:-30])
    Path("bent.toml").write_bytes(night.content().replace(b'"successful"', b'"Grand"'))
    found = night("season .")
    assert [each["file"] for each in found["nights"]] == ["session.toml"]
    assert [each["file"] for each in found["damaged"]] == ["bent.toml", "cut.toml"]
    assert "cut.toml, line" in night.text("season .")
    assert "no file or folder" in night.fails("season nowhere")


def test_tables_that_ran_one_exercise_stand_side_by_side_and_wins_are_counted(calculator):
    for table, rolls in (("north", "20 1"), ("south", "1 20")):
        own = f"--session {table}.toml"
        calculator(f"new {table}.toml", f"situation start --exercise invoice {own}")
        calculator(f"situation roll {rolls} {own}", f"strike start Ann Bo {own}")
        calculator(f"strike end --winner Ann {own}")
    calculator("season . -o season.md")
    lines = Path("season.md").read_text(encoding="utf-8").splitlines()
    assert any("major breach by" in line and "stopped by" in line for line in lines)
    assert "| Reactor strikes | Ann | 2 |" in lines
    calculator("season . -o season.html")
    assert "The breach rate" in Path("season.html").read_text(encoding="utf-8")
    calculator.fails("season . -o north.toml")


def test_a_copy_that_was_played_on_differently_is_said_to_have_been(night):
    shutil.copy(night.file, "b.toml")
    night("note One", "note Two", "note Other --session b.toml")
    assert "NOT counted" in " ".join(night.text("season .").split())


def test_it_replaces_its_own_page_and_no_other_file(night):
    Path("bank.md").write_text("question,answer\nPeru?,Lima\n")
    night("bank add bank.md --format csv", *["season . -o s.md", "season . -o s.html"] * 2)
    assert "--force" in night.fails("season . -o bank.md")


def test_every_table_that_a_game_declares_is_offered():
    declared = {table: game for game in games.GAMES for table in games.load(game).tables}
    assert declared == games.TABLES

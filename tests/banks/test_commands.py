"""`bank add` and `bank drop`, and where a session looks for its banks."""

from pathlib import Path

import pytest

from tests.driving import not_on_windows
from tests.screen import ENTER, MENU, Screen, guided_table

MATCH = ("quiz start Ann Bo --difficulty junior", "quiz unit Ann qa", "quiz unit Bo backend")


@pytest.fixture
def club(tmp_path, monkeypatch, calculator):
    """A session in the folder `club`, with a bank in a folder of its own."""
    (tmp_path / "club" / "banks").mkdir(parents=True)
    monkeypatch.chdir("club")
    Path("banks/b.csv").write_text("question,answer\nCapital of Peru?,Lima\n")
    calculator("new", "bank add banks/b.csv", *MATCH)
    return calculator


def move_club(monkeypatch):
    monkeypatch.chdir("..")
    Path("club").rename("moved")
    monkeypatch.chdir("moved")


def test_the_bank_moves_with_its_folder(club, monkeypatch):
    move_club(monkeypatch)
    assert club.events()[0]["inputs"]["file"] == "banks/b.csv"
    assert "Capital of Peru?" in str(club("quiz attack Ann Bo --answers n"))


@pytest.mark.parametrize("typed", ["banks/b.csv", "{whole}"])
def test_an_old_sessions_whole_path_is_tried_beside_it_and_drops_either_way(
    club, monkeypatch, typed
):
    whole = Path("banks/b.csv").resolve().as_posix()
    club.file.write_text(club.file.read_text("utf-8").replace("banks/b.csv", whole), "utf-8")
    move_club(monkeypatch)
    assert "Capital of Peru?" in str(club("quiz attack Ann Bo --answers n"))
    assert "b.csv" in club.text(["bank", "drop", typed.format(whole=whole)])
    club("verify")


def test_adding_shows_the_first_question_as_it_was_read(night):
    Path("b.csv").write_text("Capital of Peru?,Quito,Lima,B\nIce is?,Cold,Hot,A\n")
    shown = night.text("bank add b.csv")
    assert "Capital of Peru?" in shown and "Answer: Lima" in shown


@pytest.mark.parametrize(
    ("text", "is_asked_about"),
    [
        ("Capital of Peru?,Quito,Lima,B\n", True),
        ("question,answer\nCapital of Peru?,Lima\n", False),
    ],
)
def test_the_guided_table_shows_the_first_question_once(night, text, is_asked_about):
    Path("b.csv").write_text(text)
    night(MATCH[0])
    with guided_table() as screen:
        screen.answer("", ":", "referee", "bank add b.csv\r")
        if is_asked_about:
            assert "Answer: Lima" in screen.see("Is that right?").text
            screen.press(ENTER)
        shown = screen.see("Added 1 question").see(MENU).text
    assert shown.count("Answer: Lima") == (0 if is_asked_about else 1)


def test_two_readings_are_asked_about_on_a_terminal_and_refused_elsewhere(night):
    Path("b.csv").write_text("Lima,Capital of Peru?\nOslo,Capital of Norway?\n")
    assert "--columns" in night.fails("bank add b.csv")
    with Screen("bank", "add", "b.csv") as screen:
        for asked in ("holds the question?", "the right answer?", "Answer: Lima"):
            screen.see(asked)
            screen.press("\r")
        assert screen.status() == 0
    assert night.events()[0]["inputs"]["columns"] == "question=B,answer=A,choices="


def test_the_question_that_is_shown_both_ways_is_one_that_the_choice_changes(night):
    Path("b.csv").write_text("question,a,b,c,answer\nIce?,Cold,Hot,,A\nSky?,Red,Blue,Green,1\n")
    with Screen("bank", "add", "b.csv") as screen:
        screen.see("Which is right?")
        assert "Answer: Blue" in screen.text and "Answer: Red" in screen.text
        assert screen.press("1").status() == 0
    assert night.events()[0]["inputs"]["answers_from"] == 1


@not_on_windows("symbolic links for ordinary users")
def test_a_session_that_is_named_by_a_link_finds_its_bank(club, monkeypatch):
    monkeypatch.chdir("..")
    club.file.symlink_to("club/session.toml")
    assert "Capital of Peru?" in str(club("quiz attack Ann Bo --answers n"))

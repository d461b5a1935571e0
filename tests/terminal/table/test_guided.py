"""Whole nights and common rulings at the guided table, in a pseudo-terminal."""

import pytest

from benchmarks.keys import COUNTS
from tests.driving import pick
from tests.games.quiz.test_table import MATCH
from tests.games.strike.test_table import EXAMPLE
from tests.screen import CTRL_C, ENTER, ESC, MENU, TAB, Screen, guided_table


@pytest.mark.parametrize("count", COUNTS, ids=lambda count: count.play.__name__)
def test_common_rulings_take_few_keys(count):
    assert count.play() <= count.most


def test_a_first_time_referee_runs_a_night_by_typing_referee(calculator):
    with Screen(rows=24) as screen:
        screen.answer("Start a new session", "n", "Which game?", "1", "Which exercise?", "0")
        screen.answer("team name", "Foxes\r", "team name", ENTER, "points", ENTER)
        screen.answer("points", "52\r", "Rounds", "2\r", MENU, "r")
        screen.answer("Attackers' die", "14+3\r", "Defenders' die", "9+2\r").see("Event 2")
        assert "\n$ referee situation roll 14+3 9+2\n" in screen.text
        assert screen.text.startswith("Situation: round 2 of 2")
        screen.answer("", "b", "Which team?", "1", "name", "Drone\r", "price", "500\r")
        screen.answer("(SR4)", CTRL_C, "Cancelled", "r", "Attackers' die", "3\r")
        screen.answer("Defenders' die", "8\r", "last agreed round", ":")
        screen.answer("referee", "note 'Good night'\r", "Noted", "R")
        assert screen.answer("-report.html", "q").status() == 0
        assert "Everything is saved in session.toml" in screen.text
    assert pick(calculator.status("situation"), "attackers", "defenders", "over") == (115, 59, True)
    with Screen() as screen:
        screen.answer("Resume session.toml (4 events)", "r").see(MENU)
        assert "Foxes (Attackers)  115" in screen.text


def test_a_verdict_shows_its_sums_and_is_on_disk_before_the_debrief_is_offered(night):
    night("situation start --defenders 85")
    with guided_table(rows=24) as screen:
        screen.press("r14+3\r9\r").see("Event 2")
        assert "rolled 14 + 3" in screen.text
        assert "points 85 → 88: −15" in screen.text
        assert "+18" in screen.text
        assert "\nd debrief\n" in screen.text
        screen.answer("", "d", "account", CTRL_C, "Cancelled", "")
        assert len(night.events()) == 2
        screen.answer("", "d", "account", "Too slow\r", "Event 3", "u", "Took back event 3", "")
    assert night.events()[2]["inputs"]["text"] == "Too slow"


def test_a_held_item_is_asked_about_before_the_roll(night):
    night("situation start", "situation buy attackers Drone --cost 10 --bonus 2")
    with guided_table() as screen:
        screen.answer("", "r", "Drone", "1\r", "Attackers' die", "10\r10\r").see("Event 3")
    assert night.events()[-1]["result"]["margin"] == 2


def test_a_menu_marks_what_is_not_legal_and_says_why(night):
    night(*EXAMPLE)
    with guided_table() as screen:
        screen.press("s").see("Type a card").see("a-z search")
        assert "Junior Watchman 1 (A)" not in screen.text
        screen.press("0").see("✗  Junior Watchman 1")
        screen.press("1").see("(K1)")


def test_typing_a_cards_name_picks_that_card_and_fires_nothing(night):
    night("strike start Ann Bo", "strike card 'Gate Hound atk=2 hp=2'")
    with guided_table() as screen:
        screen.answer("", "d1", "Which card?", "Gate Hound\r").see("Event 3")
    assert "Gate Hound 1" in night.events()[-1]["summary"]


def test_the_switch_hides_each_answer_until_space_is_pressed(night):
    night(*MATCH, "bank add starter")
    with guided_table() as screen:
        screen.answer("", "H", "show secrets", "a23")
        assert "Answer:" not in screen.see("Space shows it").see("Wrong").text
        screen.answer("", " ", "Answer:", "y")
        assert "Answer:" not in screen.see("Space shows it").see("Wrong").text


def test_the_hex_prompt_stays_open_and_completes(night):
    night("hex start skirmish")
    with guided_table(rows=24) as screen:
        screen.answer("", "x", "Turn 1, red:", "d3 e3\r", "bT5³", "b2 g5\r", "(HR1)", "b2 d5\r")
        screen.answer("moves to D5", "b3 se\r", "overwatch SE", "bui" + TAB, "ld", " factory b3\r")
        screen.answer("orders a factory", "END\r", "End red's turn", "y", "Turn 1, blue:", ESC)
        assert screen.answer("Event 6", "q").status() == 0
    kinds = [event["kind"].removeprefix("hex.") for event in night.events()]
    assert kinds == ["start", "attack", "move", "react", "build", "end-turn"]


def test_watch_follows_the_file_and_undo_but_not_the_referees_notes(night):
    night("situation start --defenders 52")
    with Screen("watch") as screen:
        screen.see("round 1")
        night("note Secret", "situation roll 14+3 9+2")
        assert "47" in screen.see("Successful breach").text
        screen.press("")
        night("undo")
        assert "52" in screen.see("made a correction").text
        assert "Secret" not in screen.text
        assert screen.press(CTRL_C).status() == 0

from contextlib import contextmanager

from tests.driving import pick
from tests.games.test_quiz_table import MATCH
from tests.games.test_strike_table import EXAMPLE
from tests.screen import CTRL_C, ENTER, ESC, TAB, Screen

MENU = "q\x1b[0m quit"


@contextmanager
def table(rows=50):
    with Screen("play", "--session", "session.toml", rows=rows) as screen:
        screen.see(MENU).keys = 0
        yield screen


def test_a_first_time_referee_runs_a_night_by_typing_referee(calculator):
    with Screen(rows=24) as screen:
        screen.answer("Start a new session", "n", "Which game?", "1", "team name", "Foxes\r")
        screen.answer(
            "team name", ENTER, "points", ENTER, "points", "52\r", "Rounds", "2\r", MENU, "r"
        )
        screen.answer("Attackers' die", "14+3\r", "Defenders' die", "9+2\r", "Their words", ENTER)
        screen.see(MENU)
        assert "$ referee situation roll 14+3 9+2" in screen.text
        assert screen.text.startswith("Situation: round 2 of 2")
        screen.answer(
            "", "b", "Which team?", "a", "name", "Drone\r", "price", "500\r", "(SR4)", "r"
        )
        screen.answer("Attackers' die", CTRL_C, "Cancelled", "r")
        screen.answer("Attackers' die", "3\r", "Defenders' die", "8\r", "Their words", "Seen\r")
        screen.answer("last agreed round", ":", "referee", "note 'Good night'\r", "Noted", "R")
        assert screen.answer("session-report.html", "q").status() == 0
    assert pick(calculator.status("situation"), "attackers", "defenders", "over") == (115, 59, True)
    with Screen() as screen:
        screen.answer("Resume session.toml (4 events)", "r").see(MENU)
        assert "Foxes (Attackers)  115" in screen.text


def test_a_round_with_modifiers_takes_11_keys_and_undo_1(night):
    night("situation start")
    with table() as screen:
        screen.press("r14+3\r9+2\r\r").see("# event 2")
        assert screen.keys == 11
        screen.press("u").see("Took back event 2")
        assert screen.keys == 12
    assert night.status("situation")["round"] == 0


def test_a_strike_with_a_block_takes_4_keys_and_offers_only_what_is_legal(night):
    night(*EXAMPLE)
    with table() as screen:
        screen.press("s").see("Type a card")
        assert "Junior Watchman 1 is stationed and cannot strike. (K1)" in screen.text
        screen.press("2r1").see("Blocked: WNAF Conscript 1 is destroyed")
        assert screen.keys == 4


def test_a_quiz_attack_takes_at_most_8_keys_and_one_an_answer(night):
    night(*MATCH, "bank add starter", "quiz adjust tess --hp 1")
    with table() as screen:
        # Backend at Tess with everything asked: shifts, the hex's tier and domain, a Node, a save.
        screen.press("a22\r" + "yn" + "23" + "y" + "nn").see("eliminates Tess")
        assert screen.keys == 8 + 3


def test_the_hex_prompt_stays_open_and_completes(night):
    night("hex start skirmish")
    with table(rows=24) as screen:
        screen.answer(
            "", "x", "Turn 1, red:", "d3 e3\r", "bT5³", "b2 g5\r", "(HR1)", "b2 d5" + "\r"
        )
        screen.answer("moves to D5", "b3 se\r", "overwatch SE", "bui" + TAB, "ld", " factory b3\r")
        screen.answer(
            "orders a factory", "END\r", "End red's turn", "y", "Turn 1, blue:", ESC, MENU, "q"
        )
        assert screen.status() == 0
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
        assert "52" in screen.see("Last: A new game").text
        assert "Secret" not in screen.text
        assert screen.text == night.text("status").rstrip()
        assert screen.press(CTRL_C).status() == 0

"""Keys pressed for common rulings, counted in a real terminal of 80 × 24."""

import tempfile
from collections.abc import Callable
from contextlib import chdir
from typing import NamedTuple

from benchmarks.measuring import row
from tests.driving import Referee
from tests.games.quiz.test_table import MATCH
from tests.games.strike.test_table import EXAMPLE
from tests.screen import ENTER, MENU, Screen, guided_table


def round_with_modifiers() -> int:
    Referee()("new", "situation start")
    with guided_table(rows=24) as screen:
        screen.answer("", "r", "Attackers' die", "14+3\r", "Defenders' die", "9+2\r")
        return screen.see("Successful breach").see(MENU).keys


def blocked_strike() -> int:
    Referee()("new", *EXAMPLE)
    with guided_table(rows=24) as screen:
        screen.answer("", "s", "Who strikes?", "1", "At what?", "0", "Who blocks?", "1")
        return screen.see("Blocked").see(MENU).keys


def quiz_attack() -> int:
    Referee()("new", *MATCH, "bank add starter")
    with guided_table(rows=24) as screen:
        screen.answer("", "a23", "Answer", "y", "Answer", "n", "tier", "2", "domain", "3")
        screen.answer("Payload", "y")
        return screen.see("Event 6").see(MENU).keys


def first_verdict() -> int:
    with Screen(rows=24) as screen:
        screen.answer("Start a new session", "n", "Which game?", "1", "Which exercise?", "1")
        screen.answer("team name", ENTER, "team name", ENTER, MENU, "r")
        screen.answer("Attackers' die", "14+3\r", "Defenders' die", "9+2\r")
        return screen.see("Successful breach").see(MENU).keys


def first_question() -> int:
    names = "Ann, Bo"
    with Screen(rows=24) as screen:
        screen.answer("Start a new session", "n", "Which game?", "3", "Difficulty", "1")
        screen.answer("Match size", "2", "The players", names + ENTER, "BP", ENTER)
        screen.answer("starter bank", "y")
        screen.answer("Ann starts", "1", "Bo starts", "2", MENU, "a")
        screen.answer("Backend", "1", "Security", "2")
        return screen.see("Answer").keys - len(names)


class Count(NamedTuple):
    what: str
    play: Callable[[], int]
    """Plays it in the current folder, which is empty, and gives the number of keys."""
    most: int


COUNTS = (
    Count("A round with two modifiers", round_with_modifiers, 10),
    Count("A blocked strike", blocked_strike, 4),
    Count("A quiz attack that reaches Payload", quiz_attack, 8),
    Count("From an empty folder to an exercise's first verdict", first_verdict, 20),
    Count("From an empty folder to the first quiz question, names aside", first_question, 15),
)


def main() -> None:
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            keys = count.play()
        row(count.what, f"{keys} keys", f"≤ {count.most}", keys <= count.most)

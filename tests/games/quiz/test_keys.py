"""The keys that a quiz night takes, in a real terminal."""

import re

from tests.games.quiz.test_table import MATCH
from tests.screen import ENTER, Screen, guided_table


def test_the_first_question_is_within_15_keys_and_its_attack_takes_8(calculator):
    names = "Ann, Bo"
    with Screen(rows=24) as screen:
        screen.answer("Start a new session", "n", "Which game?", "3", "Difficulty", "1")
        screen.answer("Match size", "2", "players in turn order", names + ENTER)
        screen.answer("each turn", ENTER, "starter bank", "y")
        screen.answer("Ann starts", "1", "Bo starts", "2")
        screen.see("A new Junior match")
        at_the_table = screen.keys
        screen.press("a").answer("Who attacks?", "1", "Who is attacked?", "2").see("Ask my own")
        assert screen.keys - len(names) <= 15
        screen.press("y").answer("Bo answers", "n", "tier of the", "2", "domain of the", "1")
        screen.answer("Payload: Ann answers", "y").see("Hit: Backend 1 (Ann)")
        assert screen.keys - at_the_table == 8


def test_the_player_to_play_heads_the_attackers_and_each_unit_keeps_its_digit(night):
    night(*MATCH, "quiz turn")
    with guided_table(rows=24) as screen:
        menu = screen.press("a").see("not tracked").text.partition("Who attacks?")[2]
        assert re.findall(r"(\d)  .*\((\w+)", menu)[:3] == [("2", "Bo"), ("3", "Cy"), ("1", "Ann")]

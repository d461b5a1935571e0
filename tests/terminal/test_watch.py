"""`watch` shows what the players may see, and no more."""

from referee.commands.catalog import CATALOG
from referee.core.display import QuestionCard
from referee.engine.requests import FrontEnd, Request
from referee.live.shared_walk import SharedWalk
from referee.session.store import Session
from tests.screen import Screen


def test_it_shows_a_question_that_another_process_asked_and_the_answer_only_afterwards(night):
    night("quiz start Ann Bo --difficulty junior --starter", "quiz unit Ann QA", "quiz unit Bo QA")
    request = Request(CATALOG["quiz.attack"], {"attacker": "QA 1", "defender": "QA 2"})
    with Screen("watch", rows=24) as screen:
        screen.see("Ann").press("")
        walk = SharedWalk(FrontEnd(CATALOG), Session(night.file), request)
        (card,) = [block for block in walk.step().intro if isinstance(block, QuestionCard)]
        shown = " ".join(screen.see("D) ").text.split())
        assert card.text in shown
        assert "Answer" not in shown.replace("Answering", "")
        screen.press("")
        walk.answer("wrong")
        screen.see("Last: ").see("nswer")


def test_it_shows_neither_teams_own_brief_nor_a_sealed_plan(night):
    night("situation start --exercise invoice", "situation seal attackers 'Ring the clerk'")
    assert "alone" in night.text("situation brief")
    with Screen("watch") as screen:
        shown = screen.see("Last: ").text
    assert "Round 1" in shown
    assert "alone" not in shown
    assert "Ring the clerk" not in shown


def test_a_table_too_large_for_the_window_keeps_its_heading(night):
    players = [f"P{n}" for n in range(9)]
    night(f"quiz start {' '.join(players)} --difficulty junior")
    with Screen("watch", rows=8) as screen:
        assert "P0 to play" in screen.see("Make the window larger").text

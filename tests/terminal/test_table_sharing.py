"""The guided table beside pages and phones, which another process stands in for here."""

import signal
from pathlib import Path

from referee.commands.catalog import CATALOG
from referee.core.display import QuestionCard
from referee.engine import proposals
from referee.engine.requests import FrontEnd, Request
from referee.engine.shared_walk import SharedWalk, open_walks
from referee.session.store import Session
from tests.screen import CTRL_C, DELETE, TAB, guided_table

MATCH = ("quiz start Ann Bo --difficulty junior", "quiz unit Ann QA", "quiz unit Bo QA")


def elsewhere():
    """The session and its open walk-through, as another process finds them."""
    session = Session(Path("session.toml"))
    return session, next(iter(open_walks(FrontEnd(CATALOG), session)), None)


def test_a_kill_in_the_middle_of_an_attack_resumes_at_the_same_question(night):
    night(*MATCH, "bank add starter")
    with guided_table() as screen:
        screen.answer("", "a12", "Answer:", "y").see("Bo answers").see("Wrong")
        screen.child.kill(signal.SIGKILL)
    (card,) = [each for each in elsewhere()[1].current.intro if isinstance(each, QuestionCard)]
    with guided_table(ready="Wrong") as screen:
        assert card.text[:40] in screen.text
        screen.press("y").see("Event 5")
    assert night.events()[-1]["result"]["outcome"] == "blocked"


def test_a_prompt_that_another_screen_answers_moves_on_with_no_key(night):
    night("situation start")
    with guided_table() as screen:
        screen.press("r").see("Attackers' die")
        _, walk = elsewhere()
        walk.answer("14+3")
        screen.see("Defenders' die")
        walk.answer("9+2")
        assert "rolled 14 + 3" in screen.see("Event 2").text
        screen.answer("", "u", "Undo event 2", CTRL_C, "Cancelled", "r", "Attackers' die", CTRL_C)
        screen.see("Cancelled")
    assert elsewhere()[1] is None


def test_a_walk_through_that_a_page_opens_can_be_answered_here(night):
    night("situation start")
    with guided_table() as screen:
        SharedWalk(FrontEnd(CATALOG), elsewhere()[0], Request(CATALOG["situation.roll"], {})).step()
        screen.answer("answer it here", TAB, "Attackers' die", "14\r9\r").see("Event 2")


def test_a_proposal_appears_without_wiping_what_is_typed_and_one_key_takes_it(night):
    night("situation start")
    with guided_table() as screen:
        screen.answer("", "r", "Attackers' die", "7")
        session, walk = elsewhere()
        proposals.propose_answer(session, walk, "attackers", "14+3")
        assert "attackers proposes: 14+3" in screen.see("take it").text.lower()
        assert "14+3 7\n" in screen.text
        screen.answer("", TAB, "Defenders' die", "9\r").see("Event 2")
    assert night.events()[-1]["inputs"]["attack"] == "14+3"


def test_a_typed_quiz_answer_is_shown_beside_the_accepted_one_and_logged(night):
    Path("bank.csv").write_text("question,answer\nCapital of France?,Paris\n")
    night(*MATCH, "bank add bank.csv")
    with guided_table() as screen:
        screen.press("a12").see("Wrong")
        session, walk = elsewhere()
        proposals.propose_answer(session, walk, "Ann", "Lyon")
        shown = screen.see("send it back").text
        assert "Answer: Paris" in shown
        assert "Ann answers: Lyon" in shown
        screen.press("n").see("Event 5")
    assert b"Lyon" in night.content()


def test_a_whole_request_waits_at_the_table_to_be_taken_or_turned_down(night):
    night("situation start")
    with guided_table() as screen:
        for name in ("Drone", "Kite"):
            given = {"side": "attackers", "item": name, "cost": 10, "bonus": 2}
            proposals.propose_request(
                elsewhere()[0], "attackers", f"Buy {name}", "situation.buy", given
            )
        screen.answer("1 more waiting", DELETE, "Buy Kite", TAB).see("Event 2")
    assert [event["inputs"].get("item") for event in night.events()] == [None, "Kite"]

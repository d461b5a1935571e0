"""Walk-throughs and proposals that several processes share, and that outlive a kill."""

import os
import stat
from functools import partial
from pathlib import Path

import pytest

from referee.core.display import QuestionCard
from referee.core.errors import BadInput, Cancelled, Stale
from referee.files import disk
from referee.live import proposals
from referee.live.public import PublicView
from tests.live.elsewhere import FRONT_END, begin, open_walks, propose, session, snapshot

MATCH = ("quiz start Ann Bo --difficulty junior --starter", "quiz unit Ann QA", "quiz unit Bo QA")


def attack():
    return begin("quiz.attack", attacker="QA 1", defender="QA 2")


def card(walk):
    return next(block for block in walk.current.intro if isinstance(block, QuestionCard))


def test_another_process_resumes_at_the_same_question(night):
    night(*MATCH)
    first = attack()
    first.answer("right")
    (second,) = open_walks()
    assert (second.open_prompt().id, card(second)) == (first.open_prompt().id, card(first))
    assert second.answer("right").result.data["outcome"] == "blocked"
    assert open_walks() == []
    if os.name == "posix":
        assert stat.S_IMODE(Path(".session.toml.open").stat().st_mode) == 0o600


def test_the_first_answer_wins(night):
    night("situation start")
    first = begin("situation.roll")
    (second,) = open_walks()
    second.answer("14")
    with pytest.raises(Stale):
        first.answer("3")
    assert first.current.name == "defence"
    first.answer("9")
    with pytest.raises(Stale):
        second.answer("9")
    assert second.current.event == 2
    assert [event["inputs"] for event in night.events()[1:]] == [{"attack": "14", "defence": "9"}]


def test_leaving_on_one_screen_cancels_it_on_the_other(night):
    night("situation start")
    with begin("situation.roll"):
        (other,) = open_walks()
    with pytest.raises(Cancelled):
        other.catch_up()


@pytest.mark.parametrize("written", [False, True])
def test_a_kill_while_recording_neither_loses_nor_doubles_it(night, monkeypatch, written):
    night("situation start")
    walk, replace = begin("situation.roll"), disk.replace
    walk.answer("14")

    def killed(path, content):
        if written:
            replace(path, content)
        raise SystemExit(9)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(disk, "replace", killed)
        walk.answer("9")
    for resumed in open_walks():
        resumed.answer("9")
    assert [event["kind"] for event in night.events()] == ["situation.start", "situation.roll"]


def test_the_next_night_has_no_open_walk_through(night):
    night("situation start")
    begin("situation.roll")
    night("next")
    assert open_walks() == []


def test_a_seats_choice_is_judged_for_it_and_recorded(night):
    night(*MATCH)
    walk = attack()
    wrong = next(each for each in card(walk).choices if walk.current.reply.judge(each) == "wrong")
    with pytest.raises(BadInput, match="not yours"):
        proposals.propose_answer(session(), walk.open_prompt(), "Bo", wrong)
    with pytest.raises(BadInput, match="not one of the choices"):
        proposals.propose_answer(session(), walk.open_prompt(), "Ann", "right")
    proposals.propose_answer(session(), walk.open_prompt(), "Ann", wrong)
    with pytest.raises(Stale, match="already in"):
        proposals.propose_answer(session(), walk.open_prompt(), "Ann", wrong)
    assert len(night.events()) == len(MATCH)
    done = walk.answer(proposals.proposed_answer(walk.open_prompt()))
    assert (done.result.data["outcome"], done.entry["inputs"]["said"]) == (
        "breach-missed",
        {"breach": wrong},
    )


def test_a_proposed_request_is_taken_once(night):
    night("situation start")
    given = {"side": "defenders", "item": "MFA", "cost": "10", "bonus": "2"}
    propose("defenders", "Buy MFA", "situation.buy", given)
    (waiting,) = snapshot().notices["proposals"]
    assert proposals.take_request(FRONT_END, session(), waiting["id"]).event == 2
    with pytest.raises(Stale):
        proposals.take_request(FRONT_END, session(), waiting["id"])
    assert night.status("situation")["defenders"] == 90


def test_an_audience_is_given_only_what_it_may_know(night):
    night("situation start --exercise invoice", "situation seal attackers 'Ring the clerk'")
    night("note Secret")
    begin("situation.roll")
    now = snapshot()
    assert "Ring the clerk" in str(vars(PublicView(now, "attackers")))
    for seat in (None, "defenders"):
        sent = PublicView(now, seat)
        assert sent.own_prompt is None
        assert not any(
            words in str(vars(sent)) for words in ("Ring the clerk", "Secret", "Attackers alone")
        )


def kill_before_the_event(monkeypatch, action):
    def killed(path, content):
        raise SystemExit(9)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(disk, "replace", killed)
        action()


def test_another_event_is_not_taken_for_the_one_that_a_kill_lost(night, monkeypatch):
    night("situation start")
    walk = begin("situation.roll")
    walk.answer("14")
    kill_before_the_event(monkeypatch, lambda: walk.answer("9"))
    night("note Pizza")
    (resumed,) = open_walks()
    assert resumed.answer("9").result.data["dice"] == "14 9"

    propose("defenders", "A plan", "situation.seal", {"side": "defenders", "plan": "Wait"})
    (waiting,) = snapshot().notices["proposals"]
    take = partial(proposals.take_request, FRONT_END, session(), waiting["id"])
    kill_before_the_event(monkeypatch, take)
    night("note Drinks")
    assert take().entry["inputs"]["plan"] == "Wait"


def test_cancelling_one_roll_leaves_another_terminals_open(night):
    night("situation start")
    first = begin("situation.roll")
    first.answer("14")
    begin("situation.roll").close()
    assert [(each.walk, each.prompt.name) for each in snapshot().prompts] == [(first.id, "defence")]


@pytest.mark.parametrize("go_on", [False, True])
def test_a_roll_whose_round_was_recorded_elsewhere_asks_first(night, go_on):
    night("situation start")
    walk = begin("situation.roll")
    walk.answer("14")
    night("situation roll 14 9")
    assert snapshot().playing is None
    question = walk.answer("9")
    assert "Round 2" in question.text and "event 2" in question.intro[0].text
    assert len(night.events()) == 2
    if go_on:
        assert walk.answer(True).result.data["round"] == 2
    else:
        with pytest.raises(Cancelled):
            walk.answer(False)
        assert len(night.events()) == 2
    assert open_walks() == []


def test_a_purchase_meanwhile_does_not_hold_up_a_roll(night):
    night("situation start")
    walk = begin("situation.roll")
    walk.answer("14")
    night("situation buy defenders MFA --cost 5 --bonus 1")
    assert walk.answer("9").event == 3


def test_the_same_attack_recorded_elsewhere_in_the_same_turn_asks_first(night):
    night(*MATCH)
    walk = attack()
    night("quiz attack 'QA 1' 'QA 2' --answers wrong")
    assert "Go on" in walk.answer("wrong").text


@pytest.mark.parametrize("line", ["situation start --again", "undo"])
def test_a_roll_does_not_pass_to_another_game(night, line):
    night("situation start", "situation start --again")
    walk = begin("situation.roll")
    walk.answer("14")
    night(line)
    assert "another game" in snapshot().notices["news"]
    with pytest.raises(Cancelled, match="another game"):
        walk.answer("9")


def test_a_question_whose_answer_was_shown_is_not_asked_again(night):
    rows = [f"Question {n}?,Answer {n}" for n in range(2)]
    Path("bank.csv").write_text("\n".join(["question,answer", *rows]))
    night("bank add bank.csv", MATCH[0].removesuffix(" --starter"), *MATCH[1:])
    with attack() as walk:
        shown = card(walk).text
        walk.answer("right")
    for _ in range(8):
        with attack() as walk:
            assert card(walk).text != shown
    assert night("quiz attack 'QA 1' 'QA 2' --answers wrong")["asked"][0]["text"] != shown
    assert "2 questions already asked" in night("next")["carried"]

"""Walk-throughs and proposals that several processes share, and that outlive a kill."""

import os
import stat
from pathlib import Path

import pytest

from referee.commands.catalog import CATALOG
from referee.core.display import QuestionCard
from referee.core.errors import BadInput, Cancelled, Stale
from referee.engine.requests import FrontEnd, Request
from referee.files import disk
from referee.live import proposals
from referee.live.noticeboard import Noticeboard
from referee.live.shared_walk import SharedWalk, open_walks
from referee.live.snapshot import as_seen_by, scene_of
from referee.session.store import Session

FRONT_END = FrontEnd(CATALOG)
MATCH = ("quiz start Ann Bo --difficulty junior --starter", "quiz unit Ann QA", "quiz unit Bo QA")


def session():
    """As another process would open it."""
    return Session(Path("session.toml"))


def begin(kind, **given):
    walk = SharedWalk(FRONT_END, session(), Request(CATALOG[kind], given))
    walk.step()
    return walk


def attack():
    return begin("quiz.attack", attacker="QA 1", defender="QA 2")


def card(walk):
    return next(block for block in walk.current.intro if isinstance(block, QuestionCard))


def test_another_process_resumes_at_the_same_question(night):
    night(*MATCH)
    first = attack()
    first.answer("right")
    (second,) = open_walks(FRONT_END, session())
    assert (second.prompt_id, card(second)) == (first.prompt_id, card(first))
    assert second.answer("right").result.data["outcome"] == "blocked"
    assert open_walks(FRONT_END, session()) == []
    if os.name == "posix":
        assert stat.S_IMODE(Path(".session.toml.open").stat().st_mode) == 0o600


def test_the_first_answer_wins(night):
    night("situation start")
    first = begin("situation.roll")
    (second,) = open_walks(FRONT_END, session())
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
        (other,) = open_walks(FRONT_END, session())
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
    for resumed in open_walks(FRONT_END, session()):
        resumed.answer("9")
    assert [event["kind"] for event in night.events()] == ["situation.start", "situation.roll"]


def test_the_next_night_has_no_open_walk_through(night):
    night("situation start")
    begin("situation.roll")
    night("next")
    assert open_walks(FRONT_END, session()) == []


def test_a_seats_choice_is_judged_for_it_and_recorded(night):
    night(*MATCH)
    walk = attack()
    wrong = next(each for each in card(walk).choices if walk.current.reply.judge(each) == "wrong")
    with pytest.raises(BadInput, match="not yours"):
        proposals.propose_answer(session(), walk, "Bo", wrong)
    with pytest.raises(BadInput, match="not one of the choices"):
        proposals.propose_answer(session(), walk, "Ann", "right")
    proposals.propose_answer(session(), walk, "Ann", wrong)
    with pytest.raises(Stale, match="already in"):
        proposals.propose_answer(session(), walk, "Ann", wrong)
    assert len(night.events()) == len(MATCH)
    done = walk.answer(proposals.proposed_answer(walk.current, walk.proposal()))
    assert (done.result.data["outcome"], done.entry["inputs"]["said"]) == (
        "breach-missed",
        {"breach": wrong},
    )


def test_a_proposed_request_is_taken_once(night):
    night("situation start")
    given = {"side": "defenders", "item": "MFA", "cost": "10", "bonus": "2"}
    proposals.propose_request(session(), "defenders", "Buy MFA", "situation.buy", given)
    (waiting,) = proposals.waiting_requests(Noticeboard(session()).read())
    assert proposals.take_request(FRONT_END, session(), waiting["id"]).event == 2
    with pytest.raises(Stale):
        proposals.take_request(FRONT_END, session(), waiting["id"])
    assert night.status("situation")["defenders"] == 90


def test_an_audience_is_given_only_what_it_may_know(night):
    night("situation start --exercise invoice", "situation seal attackers 'Ring the clerk'")
    night("note Secret")
    begin("situation.roll")
    scene = scene_of(CATALOG, session())
    assert "Ring the clerk" in str(as_seen_by(scene, "attackers"))
    for seat in (None, "defenders"):
        sent = as_seen_by(scene, seat)
        assert sent.own_prompt is None
        assert not any(
            words in str(sent) for words in ("Ring the clerk", "Secret", "Attackers alone")
        )

"""Drawing from a bank."""

import json
from pathlib import Path
from random import Random

import pytest
import tomli
import tomli_w

from referee.banks.draw import draw
from referee.banks.question import BankQuestion
from referee.core.display import seen_by
from referee.session.store import Session
from tests.driving import ROOT, run, stopped_at
from tests.games.quiz.test_table import MATCH

SAMPLES = ROOT.parent / "shared" / "samples" / "banks"
BANK = """question,answer,domain,tier
S one?,s1,Security,1
S two?,s2,security,1
S hard?,s3,Security,3
Maps?,m,Geography,2
"""


@pytest.fixture
def match(night):
    Path("bank.csv").write_text(BANK)
    night(*MATCH, "quiz adjust ann --bp 99", "bank add bank.csv")
    return night


def texts(found):
    return [question.get("text") for question in found["asked"]]


def test_each_phase_draws_its_own_domain_and_tier(match):
    breach, detection, payload = texts(
        match("quiz attack ann tess --hex-domain geo --hex-tier 2 --answers y,n,y")
    )
    assert ({breach, detection}, payload) == ({"S one?", "S two?"}, "Maps?")
    assert match.events()[-1]["inputs"]["drawn"]["payload"]["answers"] == ["m"]


def test_no_question_comes_twice_and_an_empty_pool_says_so(match):
    first = texts(match("quiz attack ann tess --answers back"))
    match("undo")
    second = texts(match("quiz attack ann tess --answers n"))
    assert {*first, *second} == {"S one?", "S two?"}
    found = match("quiz attack ann tess --answers n")
    assert (texts(found), "tier 3" in found["reminders"][0]) == (["S hard?"], True)
    found = match("quiz attack ann tess --answers n")
    assert (texts(found), "your own" in found["reminders"][0]) == ([None], True)


def test_a_bank_that_is_gone_falls_back_and_the_log_still_verifies(match):
    (asked,) = texts(match("quiz attack ann tess --answers n"))
    Path("bank.csv").unlink()
    found = match("quiz attack ann tess --answers n")
    assert (texts(found), "bank.csv" in found["reminders"][0]) == ([None], True)
    match("amend 7 quiz attack ann tess --answers y,y")
    assert match.events()[-1]["replacement"]["inputs"]["drawn"]["breach"]["text"] == asked
    assert match("verify")["disagreements"] == []


def test_a_domain_and_tier_for_the_whole_file(match):
    match("bank add bank.csv --domain QA --tier 1")
    assert texts(match("quiz attack tess ann --answers n")) != [None]
    assert texts(match("quiz attack ann tess --answers n")) == [None]


def test_the_scoreboard_never_shows_an_answer(night):
    Path("bank.csv").write_text("question,answer\nWhat?,Xylophone\n")
    night(*MATCH, "bank add bank.csv", "quiz attack ann tess --answers n")
    assert b"Xylophone" in night.content()
    assert "Xylophone" not in night.text("status")


@pytest.mark.parametrize(
    ("last", "shuffled"), [("d", True), ("All of the above", False), ("A and B", False)]
)
def test_choices_are_shuffled_unless_one_refers_to_the_others(last, shuffled):
    question = BankQuestion("Which?", ("x",), ("x", "y", "z", last), None, None)
    orders = {draw([question], "QA", 2, (), Random(seed)).choices for seed in range(20)}
    assert (len(orders) > 1) == shuffled


def test_check_marks_the_holes(calculator):
    Path("bank.csv").write_text(BANK)
    assert "Geography  none!   1       none!" in calculator.text("bank check bank.csv")
    assert "none!" not in calculator.text("bank check starter")


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample banks are not here")
def test_unsettled_answer_numbers_are_never_guessed(calculator):
    sample = SAMPLES / "phishing.csv"
    assert "--answers-from" in calculator.fails(["bank", "check", str(sample)])
    found = calculator(["bank", "check", str(sample), "--answers-from", "0"])
    assert found["questions"][0]["answers"] == ["Social Engineering"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("drawn", 3),
        ("drawn", {"breach": "Why?"}),
        ("drawn", {"breach": {"text": 1, "answers": ["a"]}}),
        ("passed", [1]),
        ("answers", {"breach": 7}),
        ("shift", 3),
    ],
)
def test_verify_names_the_event_whose_input_was_bent(match, name, value):
    match("quiz attack ann tess --answers n")
    session = tomli.loads(match.file.read_text(encoding="utf-8"))
    event = session["event"][-1]
    event["inputs"][name] = value
    match.file.write_text(tomli_w.dumps(session), encoding="utf-8")
    ran = run("verify --json")
    assert ran.status == 1
    assert [found["n"] for found in json.loads(ran.out)["disagreements"]] == [event["n"]]


def test_a_question_is_its_players_and_only_the_referee_sees_the_answer(match):
    state = Session(match.file).history.state
    given = {"attacker": "ann", "defender": "tess", "shift": []}
    prompt = stopped_at("quiz.attack", state, given).prompt
    card, answer = prompt.intro[-2:]
    assert prompt.seat == "Ann"
    assert card.text in ("S one?", "S two?")
    assert answer.text in ("Answer: s1", "Answer: s2")
    assert seen_by(prompt.intro, "Ann") == seen_by(prompt.intro, None) == prompt.intro[:-1]

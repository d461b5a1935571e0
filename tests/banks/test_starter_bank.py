"""The starter bank is big enough for a night, fair, explained, and safe to edit."""

import re
import shutil
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
import tomli
import tomli_w

from referee.banks import locations
from referee.banks.draw import draw
from referee.banks.question import BankQuestion
from referee.banks.read import read_bank
from referee.files.toml import data_path
from tests.driving import ROOT

FORMATS = ROOT / "tests" / "formats"


def starter_file():
    return tomli.loads(data_path("questions.toml").read_text(encoding="utf-8"))


def is_shuffled(question):
    return any(
        draw([question], None, 1, (), Random(seed)).choices != question.choices for seed in range(5)
    )


@pytest.fixture(scope="module")
def questions():
    bank = read_bank(data_path("questions.toml"))
    assert bank.skipped == []
    return bank.questions


def test_every_domain_has_thirty_questions_at_every_tier(questions):
    counts = Counter((question.domain, question.tier) for question in questions)
    for domain in ("Backend", "Security", "QA", "Data Engineering"):
        assert min(counts[domain, tier] for tier in (1, 2, 3)) >= 30


def test_each_has_four_choices_of_which_one_is_right(questions):
    for question in questions:
        assert len(set(question.choices)) == 4, question.text
        assert len(set(question.answers) & set(question.choices)) == 1, question.text


@pytest.mark.parametrize("pick", [min, max], ids=["shortest", "longest"])
def test_picking_a_choice_by_its_length_scores_as_chance_does(questions, pick):
    wins = Fraction(0)
    for question in questions:
        length = pick(map(len, question.choices))
        tied = [choice for choice in question.choices if len(choice) == length]
        if question.answers[0] in tied:
            wins += Fraction(1, len(tied))
    assert 22 <= 100 * wins / len(questions) <= 28


def test_each_has_an_explanation_of_one_short_sentence_that_names_no_letter():
    for question in starter_file()["question"]:
        explanation = question["explanation"]
        assert len(question["answer"]) + 20 < len(explanation) <= 160, explanation
        assert explanation.endswith("."), explanation
        assert not re.search(r"[.?!] |\b(choice|option|answer) [A-D]\b", explanation), explanation


def test_every_starter_question_is_shuffled(questions):
    assert [question.text for question in questions if not is_shuffled(question)] == []


@pytest.mark.parametrize(
    "choice", ["Wait for a condition", "Bellman-Ford", "One on (a, b)", "max(a, b, c)", "A band"]
)
def test_a_choice_that_only_looks_like_a_list_of_letters_is_shuffled(choice):
    assert is_shuffled(BankQuestion("Which?", ("x",), ("x", "y", "z", choice), None, None))


@pytest.mark.parametrize(
    "choice",
    [
        *("All of the above", "None of these", "Both", "Neither", "All", "none", "Option 2"),
        *("A and B", "a or c", "A&B", "A,C", "A, B, and C", "Only 1 and 3", "Two (A and B)"),
    ],
)
def test_a_choice_that_refers_to_the_others_keeps_them_in_place(choice):
    assert not is_shuffled(BankQuestion("Which?", ("x",), ("x", "y", choice, "z"), None, None))


def test_none_near_the_top_is_an_ordinary_choice():
    assert is_shuffled(BankQuestion("Which?", ("NULL",), ("EMPTY", "NONE", "NULL"), None, None))


@pytest.fixture
def reworded(monkeypatch):
    """The starter bank as a later release might have it, with every question edited."""
    bank = starter_file()
    for question in bank["question"]:
        question["text"] = f"Reworded: {question['text']}"
        question["choices"].reverse()
    file = Path("reworded.toml").resolve()
    file.write_text(tomli_w.dumps(bank), encoding="utf-8")
    monkeypatch.setattr(locations, "data_path", lambda name: file)


def assert_verifies_and_draws(referee):
    assert referee("verify")["disagreements"] == []
    found = referee(
        "quiz start Di Ed --difficulty junior --size small",
        "quiz unit Di QA",
        "quiz unit Ed Backend",
        "quiz attack Di Ed --answers n",
    )
    assert found["asked"][0]["text"].startswith("Reworded: ")
    assert found["reminders"] == []
    assert referee("verify")["disagreements"] == []


@pytest.mark.parametrize("sample", ["session-1-full-night.toml", "session-1-next-night.toml"])
def test_a_session_goes_on_after_questions_that_it_asked_are_edited(calculator, reworded, sample):
    shutil.copy(FORMATS / sample, calculator.file)
    assert_verifies_and_draws(calculator)


def test_a_session_goes_on_after_a_question_that_it_passed_over_is_edited(calculator, reworded):
    shutil.copy(FORMATS / "session-1-full-night.toml", calculator.file)
    session = tomli.loads(calculator.file.read_text(encoding="utf-8"))
    attack = next(event for event in session["event"] if event["kind"] == "quiz.attack")
    attack["inputs"]["passed"] = ["Which library did the Heartbleed flaw affect?"]
    calculator.file.write_text(tomli_w.dumps(session), encoding="utf-8")
    assert_verifies_and_draws(calculator)

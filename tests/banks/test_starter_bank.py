"""The starter bank is big enough for a night, and can be answered on a phone."""

from collections import Counter
from fractions import Fraction

import pytest

from referee.banks.read import read_bank
from referee.files.builtin import data_path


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


def test_picking_the_longest_choice_does_no_better_than_chance(questions):
    wins = Fraction(0)
    for question in questions:
        most = max(map(len, question.choices))
        longest = [choice for choice in question.choices if len(choice) == most]
        if question.answers[0] in longest:
            wins += Fraction(1, len(longest))
    assert wins / len(questions) <= Fraction(1, 4)

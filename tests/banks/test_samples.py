"""Other people's files, which are kept beside the repository and not in it."""

from collections import Counter
from pathlib import Path

import pytest

from referee.banks.question import TwoReadings
from referee.banks.read import read_bank

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples" / "banks"

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample banks are absent")


def test_gift() -> None:
    bank = read_bank(SAMPLES / "moodle.gift.txt")
    assert (bank.format, len(bank.questions)) == ("gift", 6)
    for skipped, word in zip(bank.skipped, ["essay", "matching", "repeats"], strict=True):
        assert word in skipped.why
    assert [q.answers for q in bank.questions if "animal" in q.text] == [("Frog",)]


def test_aiken() -> None:
    first, second = read_bank(SAMPLES / "moodle.aiken.txt").questions
    assert (first.answers, second.answers) == ((first.choices[1],), (second.choices[0],))
    assert '<html class="cool"> &' in second.text


def test_open_trivia_db() -> None:
    bank = read_bank(SAMPLES / "opentdb.json")
    assert Counter(question.tier for question in bank.questions) == {1: 15, 2: 26, 3: 9}
    assert "&quot;" not in repr(bank)


def test_numbers_from_zero_with_no_zero() -> None:
    with pytest.raises(TwoReadings, match="--answers-from"):
        read_bank(SAMPLES / "phishing.csv")
    bank = read_bank(SAMPLES / "phishing.csv", answers_from=0)
    assert (len(bank.questions), bank.questions[0].answers) == (5, ("Social Engineering",))

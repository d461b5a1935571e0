"""Hosts' files that are kept beside the repository. Their README gives the expected readings."""

from pathlib import Path

import pytest

from referee.banks.read import read_bank
from tests.banks.support import answers

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples" / "hosts"

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the hosts' samples are absent")


@pytest.mark.parametrize(
    ("name", "right", "choices", "skipped"),
    [
        ("solutions.json", ["Hen + Frog", "Elephant"], [4, 4], 0),
        ("blooket-overwritten.csv", ["Hammer", "Saw", "Spanner"], [4, 4, 4], 0),
        ("no-header.csv", ["Triangle", "Tonne", "7"], [4, 4, 4], 0),
        ("no-header-tags.txt", ["nectar and pollen", "an oak", "a tadpole"], [0, 0, 0], 0),
        ("anki-old.txt", ["blue yellow", "south", "<p>"], [0, 0, 0], 1),
        ("anki-separator.txt", ["gracias", "rojo"], [0, 0], 1),
        ("loose-answers.gift", ["Paris", "Pear", "Trout"], [0, 3, 3], 0),
        ("moodle.xml", ["Mars", "False", "Earth + the Earth"], [3, 2, 0], 1),
    ],
)
def test_answers_and_choices(name, right, choices, skipped):
    bank = read_bank(SAMPLES / name)
    assert answers(bank) == right
    assert [len(question.choices) for question in bank.questions] == choices
    assert len(bank.skipped) == skipped


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("solution.json", ["Carrot", "Yeast", "6"]),
        ("blooket-numbers.csv", ["3", "2", "4"]),
        ("kahoot.xlsx", ["Spring", "Hail", "Cirrus + Cumulus"]),
        ("quizizz.csv", ["Piano", "Cello + Banjo"]),
        ("partial-credit.gift", ["Pacific", "cygnet", "Iron + Tin"]),
    ],
)
def test_nothing_is_asked_or_skipped(name, right):
    bank = read_bank(SAMPLES / name)
    assert (answers(bank), bank.skipped) == (right, [])


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("clues-html.csv", ["The Latin mare means this", "10^2", "x<y and y>0"]),
        ("powers.gift", ["10^2", "101₂", "2^(1+2)", "3^2"]),
    ],
)
def test_html(name, texts):
    read = repr(read_bank(SAMPLES / name).questions)
    assert [text for text in texts if text not in read] == []
    assert "</" not in read

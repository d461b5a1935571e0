"""Files that look like one thing and are another. The samples' README gives each right result."""

import re
from pathlib import Path

import pytest

from referee.banks.read import read_bank
from referee.core.errors import BadInput
from tests.banks.support import answers

FOLDER = Path(__file__).parents[3] / "shared" / "samples" / "doubtful"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the samples are absent")


@pytest.mark.parametrize(
    ("name", "first", "choices"),
    [
        ("label-before-choices.csv", "Nile", 4),
        ("category-before-answer.tsv", "1", 0),
        ("letters-and-one-open-answer.csv", "Nile", 3),
        ("choices-in-one-unknown-column.csv", "Nile", 3),
        ("french-choices-dropped.csv", "Le héron", 3),
        ("notes-above-header.csv", "Nilo", None),
        ("points-last.csv", "Nil", 0),
        ("export-columns.csv", "Nil", None),
    ],
)
def test_it_asks_and_any_flag_that_it_suggests_is_right(name, first, choices):
    with pytest.raises(BadInput, match="--columns") as refusal:
        read_bank(FOLDER / name)
    for flag in re.findall(r"as in --columns '?(.+?)'?, which", str(refusal.value)):
        question = read_bank(FOLDER / name, columns=flag).questions[0]
        assert question.answers == (first,)
        assert choices in (None, len(question.choices))


@pytest.mark.parametrize(
    ("name", "doubt"),
    [
        ("codes-under-question.csv", "row numbers or codes"),
        ("small-numbers-by-position.csv", "texts or positions"),
        ("one-stray-zero.csv", "from 0 or 1"),
        ("one-row-a-choice.csv", "several rows"),
    ],
)
def test_the_doubt_is_named(name, doubt):
    with pytest.raises(BadInput, match=doubt):
        read_bank(FOLDER / name)


def test_a_doubt_about_counting_is_settled_by_its_flag():
    numbers = read_bank(FOLDER / "small-numbers-by-position.csv", answers_from=1)
    assert answers(numbers) == ["2", "3", "4", "1"]
    stray = read_bank(FOLDER / "one-stray-zero.csv", answers_from=1)
    assert (answers(stray)[0], len(stray.skipped)) == ("Nile", 1)


@pytest.mark.parametrize(
    ("name", "read", "skipped"), [("title-without-header.csv", 3, 1), ("round-headings.csv", 4, 2)]
)
def test_headings_are_named_as_skipped(name, read, skipped):
    bank = read_bank(FOLDER / name)
    assert (len(bank.questions), len(bank.skipped)) == (read, skipped)


def test_each_format_is_read_as_its_own_program_shows_it():
    gift = read_bank(FOLDER / "true-false-feedback.gift").questions
    assert [each.explanation or None for each in gift] == [None, "Well done."]
    (moodle,) = read_bank(FOLDER / "moodle-defaults.xml").questions
    assert (moodle.text, moodle.keeps_order) == ("Is 3 < 4 at the café?", True)
    with pytest.raises(BadInput, match="as UTF-8"):
        read_bank(FOLDER / "dos-cp850.csv", encoding="cp850")
    workbook = read_bank(FOLDER / "formatted-text.xlsx")
    assert not {"210", "102", "1e-05"} & set(answers(workbook))
    assert "hidden" in str(workbook.skipped)

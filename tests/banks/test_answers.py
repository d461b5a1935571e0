"""An answer may be a choice's text, its letter or its number."""

from pathlib import Path

import pytest

from referee.banks.question import Bank, TwoReadings
from tests.banks.support import answers, bank_of, reasons


def read(folder: Path, *rows: str, answers_from: int | None = None, head: str = "answer") -> Bank:
    lines = [f"question;A;B;C;{head}", *(f"Q{n}?;{row}" for n, row in enumerate(rows))]
    return bank_of(folder / "bank.csv", "\n".join(lines), answers_from=answers_from)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["x;y;z;1", "x;y;z;0"], ["y", "x"]),
        (["x;y;z;1", "x;y;z;3.0"], ["x", "z"]),
        (["x;y;z;1", "x;y;;2"], ["x", "y"]),
        (["x;y;z;3E+00", "x;y;z;1+2"], ["z", "x + y"]),
        (["x;y;z;1, 3"], ["x + z"]),
        (["x;y;z;A and c", "x;y;z;BC", "x;y;z;Option B"], ["x + z", "y + z", "y"]),
        (["red;tan;blue;red, blue"], ["red + blue"]),
        (["x;;z;C"], ["z"]),
        # Numbers that are a choice's text follow the rest of the file.
        (["3;2;1;1", "x;y;z;y"], ["1", "y"]),
        (["3;2;1;1", "x;y;z;3", "x;y;z;3"], ["3", "z", "z"]),
        (["3;2;1;1", "2;4;6;6", "5;7;9;7"], ["1", "6", "7"]),
        (["10;20;30;20.0"], ["20"]),
        # So do letters.
        (["C;Go;Ada;C", "x;y;z;A"], ["Ada", "x"]),
        (["C;Go;Ada;C", "red;tan;blue;tan"], ["C", "tan"]),
    ],
)
def test_settled_by_the_file(tmp_path: Path, rows: list[str], expected: list[str]) -> None:
    assert answers(read(tmp_path, *rows)) == expected


def test_unsettled_numbers_carry_an_example(tmp_path: Path) -> None:
    both = r"'Q0\?' is answered by 'z' with --answers-from 0, or by 'y' with --answers-from 1"
    with pytest.raises(TwoReadings, match=both):
        read(tmp_path, "x;y;z;2", "x;y;z;1")
    assert answers(read(tmp_path, "x;y;z;2", answers_from=0)) == ["z"]
    assert answers(read(tmp_path, "x;y;z;2", answers_from=1)) == ["y"]


def test_numbers_that_count_both_ways(tmp_path: Path) -> None:
    with pytest.raises(TwoReadings):
        read(tmp_path, "x;y;z;0", "x;y;z;3")
    bank = read(tmp_path, "x;y;z;0", "x;y;z;3", answers_from=1)
    assert answers(bank) == ["z"]
    assert "line 2" in reasons(bank)


@pytest.mark.parametrize("others", [["x;y;z;B"], ["red;tan;blue;tan", "x;y;z;3"]])
def test_a_mixed_file_cannot_settle_text_against_position(tmp_path, others):
    with pytest.raises(TwoReadings, match="texts or positions"):
        read(tmp_path, "3;2;1;1", *others)


def test_a_slip_among_spelled_out_answers_is_no_position(tmp_path: Path) -> None:
    bank = read(tmp_path, "1;4;5;3", "red;tan;blue;tan")
    assert answers(bank) == ["tan"]
    assert "none of its choices" in reasons(bank)


def test_an_index_column_holds_positions(tmp_path: Path) -> None:
    assert answers(read(tmp_path, "5;0;1;0", head="correct index")) == ["5"]

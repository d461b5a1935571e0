from pathlib import Path

import pytest

from referee.banks.question import BankQuestion
from tests.banks.support import answers, bank_of


@pytest.mark.parametrize(
    "text",
    [
        "C. elegans is a <b>?\nA. fly\nB. worm\nANSWER: B\n",
        "C. elegans is a <b>?\r\n\r\na) fly\r\n\r\nb) worm\r\n\r\nAnswer:b",
        "```\nC. elegans\nis a <b>?\n  A)fly\n  B)worm\nANSWER: B) worm\n```\n",
    ],
)
def test_ways_to_type_it(tmp_path: Path, text: str) -> None:
    question = BankQuestion("C. elegans is a <b>?", ("worm",), ("fly", "worm"), None, None)
    assert bank_of(tmp_path / "bank.txt", text) == ([question], [], "aiken", None)


def test_a_broken_question_does_not_spoil_the_next(tmp_path: Path) -> None:
    text = "Title\n\nOne?\nA. a\nB. b\nTwo?\nA. c\nB. d\nANSWER: E\nThree?\nA. e\nB. f\nANSWER: A"
    bank = bank_of(tmp_path / "bank.txt", text)
    assert answers(bank) == ["e"]
    assert [skipped.where for skipped in bank.skipped] == ["line 1", "line 3", "line 6"]

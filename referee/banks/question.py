"""What reading a question file gives."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core.errors import BadInput
from referee.files.outlines import Outline


class BankQuestion(NamedTuple):
    text: str
    answers: tuple[str, ...]  # the accepted answers' texts
    choices: tuple[str, ...]  # empty for an open question
    domain: str | None
    tier: int | None  # 1 to 3
    explanation: str = ""  # it gives the answer away
    needs_all: bool = False  # every one of the answers must be given, and not just any one
    keeps_order: bool = False  # its file says that the choices must not be shuffled


class Skipped(NamedTuple):
    where: str
    why: str


class Bank(NamedTuple):
    questions: list[BankQuestion]
    skipped: list[Skipped]
    format: str
    unconfirmed: Outline | None = None
    """The columns of a file with choices and no known header, whose reading a terminal shows."""


class NotUnderstood(BadInput):
    """A file is not read, and knowing which column or key holds what might mend that."""


class TwoReadings(BadInput):
    """A file's answers could be counted in more than one way; a terminal shows each and asks."""

    def __init__(self, message: str, ways: Sequence[object]) -> None:
        super().__init__(message)
        self.ways = ways
        """The value of --answers-from that gives each reading."""

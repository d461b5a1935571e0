"""What reading a question file gives."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core.errors import BadInput


class Question(NamedTuple):
    text: str
    answers: tuple[str, ...]  # the accepted answers' texts
    choices: tuple[str, ...]  # empty for an open question
    domain: str | None
    tier: int | None  # 1 to 3


class Skipped(NamedTuple):
    where: str
    why: str


class Bank(NamedTuple):
    questions: list[Question]
    skipped: list[Skipped]
    format: str


class TwoReadings(BadInput):
    """The columns could be read in more than one way; a terminal shows each and asks."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = columns
        """The value of --columns that gives each reading."""


class UnsettledNumbers(BadInput):
    """Answer numbers could count from 0 or 1; a terminal shows the example and asks."""

    def __init__(self, source: object, example: str, from_zero: str, from_one: str) -> None:
        super().__init__(
            f"{source} does not settle whether its answer numbers count from 0 or 1: "
            f"{example!r} is answered by {from_zero!r} with --answers-from 0, "
            f"or by {from_one!r} with --answers-from 1."
        )
        self.example = example
        self.from_zero = from_zero
        self.from_one = from_one

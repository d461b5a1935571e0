"""A question as its file has it, and as it is once that has been read."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.core.errors import BadInput
from referee.core.values import folded
from referee.files.columns import Preview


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
    unconfirmed: Preview | None = None
    """The columns of a file with choices and no known header, whose reading a terminal shows."""


class TwoReadings(BadInput):
    """A file's answers could be counted in more than one way; a terminal shows each and asks."""

    def __init__(self, message: str, ways: Sequence[object]) -> None:
        super().__init__(message)
        self.ways = ways
        """The value of --answers-from that gives each reading."""


PICTURE = "it needs a picture or a recording"
EVERY_CHOICE = "every choice would be right, so the one that is has probably been missed"

Markup = Literal["html", "plain", "unknown"]


class Parsed(NamedTuple):
    where: str
    text: str
    answers: tuple[str, ...]
    choices: tuple[str, ...] = ()  # an empty one still takes up its position
    domain: str = ""
    tier: str = ""
    explanation: str = ""
    unread: tuple[str, ...] = ()  # the values in the columns that are not read
    answered_by: Literal["text", "position", "either"] = "text"
    labels: tuple[str, ...] = ()  # the name of each choice's column, as a name_key
    counts_from: int | None = None  # how this kind of file numbers its choices, if that is known
    markup: Markup = "unknown"
    needs_all: bool = False  # until its answers are settled: if they are letters or numbers
    keeps_order: bool = False
    unheaded: bool = False  # it has choices, and nothing named their columns


Found = Parsed | Skipped


def fold(text: str) -> str:
    """What is left to compare once case, spacing and a closing full stop are set aside."""
    return folded(text).removesuffix(".")

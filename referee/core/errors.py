"""Every way a command can stop short, each with its exit status and its remedies."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

NONSENSE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)
"""What code raises when a stored value is not of the kind that it expects."""


class Remedy(NamedTuple):
    """What the referee can do about something. Each front end draws it in its own way."""

    purpose: str
    """The words that follow "To", such as "finish it"."""
    kind: str
    """The command to give, such as "hex.end". With none, `words` go on the command just given."""
    words: str = ""
    """The rest of the command line."""

    @property
    def command(self) -> str:
        return f"{self.kind.replace('.', ' ')} {self.words}".strip()

    def typed(self) -> str:
        if not self.kind:
            return f"To {self.purpose}, add {self.words}."
        return f"To {self.purpose}, run `referee {self.command}`."


def flag(purpose: str, words: str) -> Remedy:
    """A remedy that only a command line has, such as adding --again."""
    return Remedy(purpose, "", words)


class Advice(str):
    """A sentence with its remedies. As plain text, it is what the command line prints.

    It keeps its remedies through `str` and `+`, but not through an f-string.
    """

    sentence: str
    remedies: Sequence[Remedy]

    def __new__(cls, sentence: str, *remedies: Remedy, typed: str = "") -> "Advice":
        """`typed` is the sentence for a command line, where that names a flag."""
        if isinstance(sentence, Advice):
            remedies = (*sentence.remedies, *remedies)
            sentence = sentence.sentence
        whole = " ".join([typed or sentence, *map(Remedy.typed, remedies)])
        advice = super().__new__(cls, whole.strip())
        advice.sentence, advice.remedies = sentence, remedies
        return advice

    def __str__(self) -> str:
        return self

    def __add__(self, more: str) -> "Advice":
        after = Advice(more)
        return Advice(self.sentence + after.sentence, *self.remedies, *after.remedies)

    def __radd__(self, lead: str) -> "Advice":
        return Advice(lead + self.sentence, *self.remedies)


def drawn(message: str, draw: Callable[[Remedy], str]) -> str:
    """A message for a screen, which words each remedy itself and has no use for flags."""
    advice = Advice(message)
    said = [draw(remedy) for remedy in advice.remedies if remedy.kind]
    return " ".join(filter(None, [advice.sentence, *said]))


class RefereeError(Exception):
    """A message for the referee. Nothing has been recorded when one is raised."""

    status = 2

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(Advice(message, *remedies) if remedies else message)


class BadInput(RefereeError):
    """Usage, a value or a file is wrong."""


class Lacking(BadInput):
    """A fact with no default was not given, and cannot be asked for."""


class Ambiguous(BadInput):
    """A name fits several things; a terminal offers them."""

    def __init__(self, message: str, matches: Sequence[str]) -> None:
        super().__init__(message)
        self.matches = tuple(matches)


class Stale(BadInput):
    """A request or an answer was made for a session or a prompt that has moved on since."""


class EventsLost(BadInput):
    """The session's file is gone, or no longer holds every event that was read from it."""


class Orphaned(BadInput):
    """An event is about an earlier one that is no longer in force, so an amend voids it too."""


class NotAllowed(RefereeError):
    """A choice that a menu marks as out."""

    status = 1


class Illegal(NotAllowed):
    """The game's rules forbid it."""

    def __init__(self, rule: str, reason: str, *remedies: Remedy) -> None:
        super().__init__(reason + f" ({rule})", *remedies)
        self.rule = rule
        self.reason = reason


class Cancelled(RefereeError):
    """A walk-through ended without recording: the referee left it, unless a reason is given."""

    status = 130

    def __init__(self, reason: str = "") -> None:
        super().__init__(f"Cancelled. Nothing was recorded. {reason}".strip())


def objection(check: Callable[..., object], *arguments: object) -> str:
    """Why a rule would refuse, or "" if it would not: menus ask the rule itself."""
    try:
        check(*arguments)
    except Illegal as refusal:
        return str(refusal)
    return ""


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Begin any refusal by naming what was being read."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{what}: {error}") from None

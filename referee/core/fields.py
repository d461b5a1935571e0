"""A fact that a command needs. One declaration is its flag, its prompt and its stored input."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from referee.core import values
from referee.core.display import Block
from referee.core.names import one_of

T = TypeVar("T")


class Form(Enum):
    ARGUMENT = auto()
    ARGUMENTS = auto()
    """All the remaining words, as a list."""
    OPTION = auto()
    REPEATED = auto()
    """An option that may be given several times, as a list."""
    SWITCH = auto()
    STORED = auto()
    """No flag, but part of the event's inputs."""
    PASSING = auto()
    """A prompt on the way to another input; neither a flag nor stored."""


class Option(NamedTuple):
    """One line of a menu."""

    value: Any
    label: str = ""
    key: str = ""
    out: str = ""
    """Why it cannot be chosen, if it cannot."""


YES_NO = (Option(True, "Yes", "y"), Option(False, "No", "n"))


class Field(NamedTuple, Generic[T]):
    name: str
    label: str
    parse: Callable[[Any], T]
    form: Form = Form.OPTION
    metavar: str = "N"
    options: Sequence[Option] = ()
    carried: bool = False
    """A correction that leaves it out keeps the old value: people's words are never dropped."""
    spell: Callable[[Any], Any] | None = None
    """The stored value as it is typed, where the two differ."""
    short: str = ""

    @property
    def flag(self) -> str:
        if self.form in (Form.ARGUMENT, Form.ARGUMENTS):
            return self.name.partition("_")[0].upper()
        if self.form in (Form.STORED, Form.PASSING):
            return self.label
        return "--" + self.name.replace("_", "-")


def switch(name: str, label: str, form: Form = Form.SWITCH) -> Field[bool]:
    return Field(name, label, values.yes_no, form, "YES|NO", YES_NO)


def setting(name: str, label: str) -> Field[bool]:
    """A yes or no that is spelled out, since either is a change."""
    return switch(name, label, Form.OPTION)


def choice(name: str, label: str, words: Sequence[str], form: Form = Form.OPTION) -> Field[str]:
    options = [Option(str(word), word.replace("-", " ").capitalize()) for word in words]
    return Field(name, label, one_of(words, name.replace("_", " ")), form, "|".join(words), options)


def named(name: str, label: str, form: Form = Form.ARGUMENT) -> Field[str]:
    return Field(name, label, values.name, form, "NAME")


def spoken(name: str, label: str) -> Field[str]:
    """Somebody's optional words."""
    return Field(name, label, values.note, metavar="TEXT", carried=True)


def path(name: str, label: str, form: Form = Form.OPTION, short: str = "") -> Field[str]:
    return Field(name, label, values.file_name, form, "FILE", short=short)


ENCODING = Field("encoding", "The file's encoding, if it is not UTF-8", values.name, metavar="NAME")


def each(parse: Callable[[Any], T]) -> Callable[[Any], list[T]]:
    """A reader for a list, from the reader for one item."""
    return lambda raw: [parse(item) for item in (raw if isinstance(raw, list) else [raw])]


class Prompt(NamedTuple):
    """A question for the referee."""

    name: str
    text: str
    check: Callable[[Any], object]
    default: Any = None
    suggested: Any = None
    """What to fill in, where that is not the default."""
    options: Sequence[Option] = ()
    many: bool = False
    other: str = ""
    """The label of a menu line that lets the referee type instead."""
    intro: Sequence[Block] = ()


class Missing(Exception):
    """A command needs an answer. The walk-through gets it and runs the command again."""

    def __init__(self, prompt: Prompt) -> None:
        super().__init__(prompt.name)
        self.prompt = prompt


ACCEPTED = object()
"""The answer to a prompt whose default was taken: the same as leaving the flag out."""

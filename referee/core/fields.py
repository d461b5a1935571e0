"""A fact that a command needs. One declaration is its flag, its prompt and its stored input."""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum, StrEnum, auto
from typing import Any, Generic, NamedTuple, TypeVar, cast, overload

from referee.core import values
from referee.core.display import Block
from referee.core.errors import BadInput
from referee.core.shapes import mismatch_in
from referee.core.values import match, one_of

T = TypeVar("T")
U = TypeVar("U")
Word = TypeVar("Word", bound=str)


class Syntax(Enum):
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


class Takes(StrEnum):
    """The kind of thing a field takes. A front end chooses a keypad, a map or Tab from it."""

    ROLL = auto()
    TILE = auto()
    NUMBER = auto()
    NAME = auto()
    FILE = auto()
    TEXT = auto()


NO_KEY = " "
"""As an option's key: it gets no digit, and is chosen by typing or with the arrows."""


class Option(NamedTuple):
    """One line of a menu."""

    value: Any
    label: str = ""
    key: str = ""
    out: str = ""
    """Why it cannot be chosen, if it cannot."""
    tile: str = ""
    """The tile of the map that may be tapped to choose it."""
    alone: bool = False
    """In a checklist, whether it is a whole answer that goes with no other."""
    about: str = ""
    """A sentence that describes it, after its label."""


YES_NO = (Option(True, "Yes", "y"), Option(False, "No", "n"))


class Dice(NamedTuple):
    """What a roll is made with, so that a page can show a button for each result."""

    name: str
    """What is typed to have them rolled, such as "d20"."""
    results: Sequence[int]
    modified: bool = False
    """Whether a modifier may follow the result, as in 14+3."""
    example: str = ""
    """A roll to show where it has to be typed."""


class Field(NamedTuple, Generic[T]):
    name: str
    label: str
    parse: Callable[[Any], T]
    syntax: Syntax = Syntax.OPTION
    metavar: str = "N"
    options: Sequence[Option] = ()
    carried: bool = False
    """A correction that leaves it out keeps the old value: people's words are never dropped."""
    spell: Callable[[Any], Any] | None = None
    """The stored value as it is typed, where the two differ."""
    short: str = ""
    long: str = ""
    """Its flag, where that cannot be made from the name under which it is stored."""
    takes: Takes = Takes.TEXT
    dice: Dice | None = None
    default: T | None = None
    """What Enter gives at its prompt, and what a script gets by leaving it out."""
    depends_on: Sequence[str] = ()
    """The names of earlier inputs. A correction that changes one forgets this field's old value."""
    reopens: bool = False
    """Whether a correction at prompts asks for it, though the command itself seldom does."""

    def reading(self, parse: Callable[[Any], U]) -> "Field[U]":
        """The same field with another reader, such as one that takes short names."""
        return cast("Field[U]", self._replace(parse=cast(Any, parse)))

    def as_typed(self, value: object) -> Any:
        """A value as somebody would type it."""
        return self.spell(value) if self.spell and value is not None else value

    @property
    def flag(self) -> str:
        if self.syntax in (Syntax.ARGUMENT, Syntax.ARGUMENTS):
            return self.name.partition("_")[0].upper()
        if self.syntax in (Syntax.STORED, Syntax.PASSING):
            return self.label
        return self.long or "--" + self.name.replace("_", "-")


def switch(name: str, label: str, syntax: Syntax = Syntax.SWITCH) -> Field[bool]:
    """A yes or no. As a bare flag it is no unless given; otherwise it has no default."""
    default = False if syntax is Syntax.SWITCH else None
    return Field(name, label, values.yes_no, syntax, "YES|NO", YES_NO, default=default)


def asking(field: Field[Any], syntax: Syntax = Syntax.PASSING) -> Field[bool]:
    """The switch that gets a field a prompt, filled in with any value that was given for it.

    A follow-up gives it by name. With Syntax.SWITCH it is a flag too, such as --ask-heat.
    """
    return switch(f"ask_{field.name}", f"Ask for {field.flag}", syntax)


def setting(name: str, label: str) -> Field[bool]:
    """A yes or no that is spelled out, since either is a change."""
    return switch(name, label, Syntax.OPTION)


def choice(
    name: str, label: str, words: Sequence[Word], syntax: Syntax = Syntax.OPTION
) -> Field[Word]:
    """One of some words. Given Literal words or a StrEnum's members, the value has their type."""
    options = [Option(str(word), word.replace("-", " ").capitalize()) for word in words]
    read = one_of(words, name.replace("_", " "))
    return Field(name, label, read, syntax, "|".join(words), options, takes=Takes.NAME)


def number(
    name: str,
    label: str,
    parse: Callable[[Any], T],
    syntax: Syntax = Syntax.OPTION,
    metavar: str = "N",
) -> Field[T]:
    return Field(name, label, parse, syntax, metavar, takes=Takes.NUMBER)


def rolled(name: str, label: str, parse: Callable[[Any], T], dice: Dice) -> Field[T]:
    """A roll of the dice."""
    return Field(name, label, parse, Syntax.ARGUMENT, takes=Takes.ROLL, dice=dice)


def stored(name: str, label: str, shape: type[T]) -> Field[T]:
    """An input with no flag. A hand may have edited it in the file, so its shape is checked."""

    def read(raw: object) -> T:
        if mismatch := mismatch_in(raw, shape):
            raise BadInput(f"In its input `{name}`, {mismatch.fault}.")
        return cast(T, raw)

    return Field(name, label, read, Syntax.STORED)


def named(name: str, label: str, syntax: Syntax = Syntax.ARGUMENT) -> Field[str]:
    return Field(name, label, values.name, syntax, "NAME", takes=Takes.NAME)


def spoken(name: str, label: str) -> Field[str]:
    """Somebody's optional words."""
    return Field(name, label, values.note, metavar="TEXT", carried=True)


def path(name: str, label: str, syntax: Syntax = Syntax.OPTION, short: str = "") -> Field[str]:
    return Field(name, label, values.file_name, syntax, "FILE", short=short, takes=Takes.FILE)


ENCODING = named("encoding", "The file's encoding, if it is not UTF-8", Syntax.OPTION)
NEW_NAME = named("new_name", "The player's new name", Syntax.OPTION)._replace(long="--name")
FORCE = switch("force", "Replace the file, although it is not as referee wrote it")
"""A command that writes an `Export` lists this field."""
AT = number("at", "Show it as it stood just after this event", values.whole(0, 10**9))
"""A command that only looks, and lists this field, is run on the state of that moment."""


def each(parse: Callable[[Any], T]) -> Callable[[Any], list[T]]:
    """A reader for a list, from the reader for one item."""
    return lambda raw: [parse(item) for item in (raw if isinstance(raw, list) else [raw])]


def several(field: Field[T]) -> Field[list[T]]:
    """A field as a list: an argument takes all the remaining words, and an option repeats."""
    syntax = Syntax.ARGUMENTS if field.syntax is Syntax.ARGUMENT else Syntax.REPEATED
    return field._replace(syntax=syntax).reading(each(field.parse))


class Inputs:
    """What an event stores, looked up by the Field itself so that a slip is a type error."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._stored = stored

    def has(self, *fields: Field[Any]) -> bool:
        """Whether any of these fields is stored."""
        return any(field.name in self._stored for field in fields)

    def __getitem__(self, field: Field[T]) -> T:
        value = self.get(field)
        if value is None:
            raise BadInput(f"It needs an answer that was never recorded: {field.label}")
        return value

    def among(self, field: Field[str], names: Collection[str], what: str) -> str:
        """A stored name. After a correction, whatever it named may be gone."""
        return match(self[field], names, what, exactly=True)

    @overload
    def get(self, field: Field[T]) -> T | None: ...
    @overload
    def get(self, field: Field[T], default: T) -> T: ...
    def get(self, field: Field[T], default: T | None = None) -> T | None:
        if field.name not in self._stored:
            return field.default if default is None else default
        raw = self._stored[field.name]
        return cast(T, raw) if field.syntax is Syntax.STORED else field.parse(raw)


ACCEPTED = object()
"""The answer to a prompt whose default was taken: the same as leaving the flag out."""


class Offer(NamedTuple):
    """Something rare or optional, which one key at a prompt asks to be prompted for."""

    name: str
    key: str
    label: str
    answer: object = None
    """What taking it up answers, where that needs no prompt."""


class Reply(NamedTuple):
    """What a seat may send to a prompt that the referee then judges, such as a quiz answer."""

    name: str
    """The field under which the command is given what was said."""
    options: Sequence[Option]
    typed: bool
    """Whether the seat may type words of its own."""
    judge: Callable[[Any], Any]
    """From what was said to the prompt's answer, or to None if only the referee can tell."""
    many: bool = False
    """Whether the seat ticks several of the options, and so says a list."""


class Prompt(NamedTuple):
    """A question that a command needs answered before it can go on."""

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
    takes: Takes = Takes.TEXT
    dice: Dice | None = None
    seat: str | None = None
    """The team or player whose decision this is. None means that it is the referee's."""
    reply: Reply | None = None
    """What that seat sends, where it is not simply the prompt's answer."""
    offers: Sequence[Offer] = ()
    tiles: Sequence[str] = ()
    """The tiles for a map to light, where there are too many to list as options."""


class Missing(Exception):
    """A command needs an answer. The walk-through gets it and runs the command again."""

    def __init__(self, prompt: Prompt, spent: Sequence[str] = ()) -> None:
        super().__init__(prompt.name)
        self.prompt = prompt
        self.spent = spent
        """The texts of the questions whose answers this prompt gives away."""

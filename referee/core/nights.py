"""What is known about a night as a whole, and what it hands on to the next."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple, NotRequired, TypedDict

from referee.core.sections import Section
from referee.core.values import Data


class About(TypedDict, total=False):
    title: str
    objective: str
    facilitator: str
    attendees: list[str]


ABOUT = Section("about", About)


class CarriedAction(TypedDict):
    id: int
    night: str
    """The id of the night on which it was first noted."""
    text: str
    owner: NotRequired[str]
    due: NotRequired[str]


class Carried(TypedDict, total=False):
    """What a night took over from the one before it. It is part of the session's header."""

    actions: Any
    """A list of CarriedAction. `read_actions` checks it, so a bad one stops no other command."""
    last_action: int
    """The highest id that any earlier night gave to an action."""
    names: dict[str, list[str]]
    """By game, the names to suggest at setup."""
    files: list[str]
    """The files that earlier nights loaded, which no report may replace."""
    state: dict[str, Data]
    """The sections of the state that the night opens with."""


class Handover(NamedTuple):
    """The night that is ending, as a game sees it when it chooses what to hand on."""

    state: Data
    past: Callable[[bool], Iterable[tuple[str, Data]]]
    """The kind and inputs of its events, newest first. Given True, undone ones are included."""
    folder: PurePath
    new_folder: PurePath
    attendees: Sequence[str]
    spent: Collection[str] = ()
    """The questions whose answers were shown, by rulings that may never have been recorded."""


class Keepsakes(NamedTuple):
    """What one game hands on to the next night."""

    sections: Mapping[str, Data]
    said: Sequence[str] = ()
    """The same in a few words each, such as "12 cards"."""
    names: Sequence[str] = ()

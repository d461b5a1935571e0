"""A command that somebody could give now, for a front end to offer as a key or a button."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class Move(NamedTuple):
    label: str
    kind: str
    given: Mapping[str, Any] = MappingProxyType({})
    """Plain values by field name. The walk-through asks for the rest."""
    key: str = ""
    seats: tuple[str, ...] = ()
    """The teams or players who may propose it."""
    locked: str = ""
    """Why it cannot be given now, if it cannot."""
    target: str = ""
    """The tile to tap for it, where it is not a button."""
    preview: str = ""
    """What it would come to, where that should be seen before it is given."""
    single: bool = False
    """A seat may have only one such proposal waiting, and a newer one replaces it."""
    lasting: bool = False
    """A proposal of it may be taken after its round has passed, because it names that round."""


def as_action(words: str) -> Move:
    """The follow-up that turns a note or a debrief into something to be done.

    A screen offers `words` to be kept or reworded. As a printed command, it takes them as they are.
    """
    given = {"text": words, "action": True, "ask_text": True}
    return Move("make it an action", "note", given, key="A")

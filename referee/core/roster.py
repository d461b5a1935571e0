"""A game's players and pieces, so that the log can follow one and a correction can reset it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from referee.core.explain import HouseRules
from referee.core.story import Moment
from referee.core.values import Data

THE_GAME = ""
"""The name under which a game keeps the facts that are nobody's, such as the round."""


class Fact(NamedTuple):
    title: str
    """As a ruling's changes name it: "Ann's HEAT", "Federal Ranger 1, damage"."""
    label: str
    """As it reads in its owner's own row: "HEAT", "damage". A condition needs none."""
    value: object


class Roster(NamedTuple):
    """Each function takes the whole state, which has the game's own section."""

    names: Callable[[Data], Iterable[str]]
    """Everything in play, once each, and THE_GAME."""
    facts: Callable[[Data, HouseRules, str], Sequence[Fact]]
    """How one thing stands; nothing if it is not in play."""
    took_part: Callable[[Moment], Iterable[str]]
    """Every name of everything that took part in one of the game's events, owners included.

    It is called for every event in the log, so it reads the event and runs no rule. A quick
    ruling's moment may lack the game's section.
    """
    renamed: Callable[[Moment], Mapping[str, str]] = lambda moment: {}
    """The new name for each old one, where the event gave any."""
    pieces: Callable[[Data, Data], Iterable[tuple[str, str]]] = lambda before, after: ()
    """For a game whose pieces are named by where they stand: each one's name in two states.

    The name is "" in a state where the piece is not in play. Either state may lack the section.
    """


def renamed(moment: Moment) -> dict[str, str]:
    """The old name and the new, if this event is an `adjust NAME --name`."""
    inputs = moment.event["inputs"]
    return {inputs["name"]: inputs["new_name"]} if "new_name" in inputs else {}

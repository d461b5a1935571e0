"""A unit as it is typed: a name, gear after a +, and stats, any of them optional."""

import re
from collections.abc import Collection
from typing import NamedTuple

from referee.core import values
from referee.core.errors import BadInput
from referee.core.names import folded, matches
from referee.games.strike.cards import (
    CONDITIONS,
    IN_PLAY,
    TRAITS,
    Readers,
    Stats,
    read_stats,
    written,
)

_WORDS = {*TRAITS, *CONDITIONS, "unstationed", "armour"}
_LONGEST = 1000


class Typed(NamedTuple):
    name: str
    """Empty for plain stats."""
    gear: tuple[str, ...]
    stats: Stats

    def __str__(self) -> str:
        return f"{' + '.join([self.name, *self.gear])} {written(self.stats)}".strip()


def name_in(stored: str) -> str:
    """The name in a unit as an event stores it, where stats come last and in small letters."""
    words = stored.partition(" + ")[0].split()
    while words and ("=" in words[-1] or words[-1] in IN_PLAY):
        words.pop()
    return " ".join(words)


def read_unit(
    raw: object, names: Collection[str], gear: Collection[str], readers: Readers = IN_PLAY
) -> Typed:
    """The names are needed to tell "Senior Guard" from a Senior with the word `guard`."""
    text = values.note(raw)
    if not text or len(text) > _LONGEST:
        raise BadInput('Give a card, or stats such as "atk=2 hp=3 raider".')
    first, *rest = re.split(r"(?<!=)\+", re.sub(r" ?= ?", "=", " ".join(text.split())))
    name, pairs = _split(first, names, may_be_plain=True)
    held = []
    for part in rest:
        piece, more = _split(part, gear, may_be_plain=False)
        if not piece:
            raise BadInput('A + needs gear after it, as in "Junior Watchman + Weston SMG".')
        held.append(piece)
        pairs += more
    return Typed(name, tuple(held), read_stats(pairs, readers))


def _split(
    part: str, names: Collection[str], *, may_be_plain: bool
) -> tuple[str, list[tuple[str, object]]]:
    tokens = part.split()
    bare = [token.strip(",").casefold() for token in tokens]
    end = next((index for index, token in enumerate(tokens) if "=" in token), len(tokens))
    named = folded(" ".join(tokens[:end])) in map(folded, names)
    if may_be_plain and end < len(tokens) and not named and _WORDS.issuperset(bare[:end]):
        end = 0
    # A word with only its first letter a capital is part of a name: "Elite Guard" is no GUARD.
    while end and bare[end - 1] in _WORDS and not matches(" ".join(tokens[:end]), names):
        if (
            end > 1
            and tokens[end - 1].istitle()
            and folded(" ".join(tokens[: end - 1])) not in map(folded, names)
        ):
            break
        end -= 1
    pairs: list[tuple[str, object]] = []
    for token in filter(None, bare[end:]):
        key, equals, value = token.partition("=")
        if not equals and key in IN_PLAY and key not in _WORDS:
            raise BadInput(f"{key} needs a number, as in {key}=2.")
        pairs.append((key, value if equals else True))
    return " ".join(tokens[:end]), pairs

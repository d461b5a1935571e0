"""A unit as it is typed: a name, gear after a +, and stats, any of them optional."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from referee.core import values
from referee.core.errors import BadInput
from referee.core.names import folded, matches
from referee.games.strike.cards import (
    CONDITIONS,
    IN_PLAY,
    NUMBERS,
    SYNONYMS,
    TRAITS,
    Readers,
    Stats,
    read_stats,
    written,
)

_WORDS = {*TRAITS, *CONDITIONS, *SYNONYMS, "unstationed"}
_LONGEST = 1000


class Typed(NamedTuple):
    name: str
    """Empty for plain stats."""
    gear: tuple[str, ...]
    stats: Stats

    def __str__(self) -> str:
        """The words that an event stores, which `read_stored` reads with no list of names.

        Stats are in lower case with the numbers first, so a name such as "night guard" needs a
        capital to tell it from a trait only where no number follows.
        """
        words = " + ".join([self.name, *self.gear]).split()
        if words and words[-1] in IN_PLAY and not self.stats.keys() & NUMBERS:
            words[-1] = words[-1].title()
        return " ".join([*words, written(self.stats)]).strip()

    @property
    def has_both_stats(self) -> bool:
        return "atk" in self.stats and "hp" in self.stats


class Opening(NamedTuple):
    """The words before the first `=`, which are a name and then any traits."""

    words: Sequence[str]
    names: Collection[str]
    """The known names, which tell "Senior Guard" from a Senior with the word `guard`."""
    stats_follow: bool
    both_stats: bool

    def is_trait(self, index: int) -> bool:
        return _bare(self.words[index]) in _WORDS

    def is_whole_name(self, length: int) -> bool:
        sought = folded(" ".join(self.words[:length]))
        return any(folded(name) == sought for name in self.names)

    def begins_a_name(self, length: int) -> bool:
        return bool(matches(" ".join(self.words[:length]), self.names))


NameLength = Callable[[Opening], int]
"""How many of the opening's words are the name."""


def typed_name(opening: Opening) -> int:
    """A name that may be a known one cut short. With both stats it may also be a new one."""
    if opening.both_stats:
        return _whole_name(opening)
    if opening.stats_follow and _whole_name(opening) == 0:
        return 0
    return _shortened_name(opening)


def described_name(opening: Opening) -> int:
    """The name of a card that is being described, and so may be new."""
    if opening.stats_follow:
        return _whole_name(opening)
    length = len(opening.words)
    while length and opening.is_trait(length - 1) and not opening.is_whole_name(length):
        if _bare(opening.words[length - 1]) in map(_bare, opening.words[length:]):
            break  # "Elite Guard guard"
        length -= 1
    return length


def _whole_name(opening: Opening) -> int:
    """All the words, unless they are only traits, or a known card's whole name and then traits."""
    length = len(opening.words)
    while length and opening.is_trait(length - 1):
        if opening.is_whole_name(length):
            return length
        length -= 1
    if length in (0, len(opening.words)) or opening.is_whole_name(length):
        return length
    return len(opening.words)


def _shortened_name(opening: Opening) -> int:
    """The most words that begin a known name, of those that leave only traits."""
    length = len(opening.words)
    while length and opening.is_trait(length - 1) and not opening.begins_a_name(length):
        length -= 1
    return length


def _bare(word: str) -> str:
    return word.strip(",").casefold()


def _names_and_stats(stored: str) -> tuple[list[str], list[str]]:
    words = stored.split()
    length = next((index for index, word in enumerate(words) if "=" in word), len(words))
    if length == len(words) or words[length].partition("=")[0] not in NUMBERS:
        while length and words[length - 1] in IN_PLAY:
            length -= 1
    return [name.strip() for name in " ".join(words[:length]).split("+")], words[length:]


def name_in(stored: str) -> str:
    """The name of a unit or a target as an event stores it."""
    return _names_and_stats(stored)[0][0]


def read_stored(stored: str) -> Typed:
    """A unit as an event stores it. Its names are whole, though perhaps in another letter case."""
    (name, *gear), stats = _names_and_stats(stored)
    return Typed(name, tuple(gear), stats_in(stats, IN_PLAY))


def stats_in(words: Iterable[str], readers: Readers) -> Stats:
    """Stats from words such as `atk=2` and `guard`."""
    pairs: list[tuple[str, object]] = []
    for word in filter(None, map(_bare, words)):
        key, equals, value = word.partition("=")
        if not equals and key in IN_PLAY and key not in _WORDS:
            raise BadInput(f"{key} needs a number, as in {key}=2.")
        pairs.append((key, value if equals else True))
    return read_stats(pairs, readers)


def read_unit(
    raw: object,
    names: Collection[str],
    gear: Collection[str],
    readers: Readers = IN_PLAY,
    name_length: NameLength = typed_name,
) -> Typed:
    text = values.note(raw)
    if not text or len(text) > _LONGEST:
        raise BadInput('Give a card, or stats such as "atk=2 hp=3 raider".')
    text = re.sub(r" ?= ?", "=", " ".join(text.split()))
    both_stats = {"atk", "hp"} <= set(re.findall(r"(\w+)=", text.casefold()))
    first, *rest = re.split(r"(?<!=)\+", text)
    name, stats = _split(first, names, name_length, both_stats)
    held = []
    for part in rest:
        piece, more = _split(part, gear, _shortened_name, both_stats)
        if not piece:
            raise BadInput('A + needs gear after it, as in "Junior Watchman + Weston SMG".')
        held.append(piece)
        stats += more
    return Typed(name, tuple(held), stats_in(stats, readers))


def _split(
    part: str, names: Collection[str], name_length: NameLength, both_stats: bool
) -> tuple[str, list[str]]:
    words = part.split()
    first_stat = next((index for index, word in enumerate(words) if "=" in word), len(words))
    length = name_length(Opening(words[:first_stat], names, first_stat < len(words), both_stats))
    return " ".join(words[:length]), words[length:]

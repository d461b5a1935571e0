"""A unit as it is typed: a name, gear after a +, and stats, any of them optional."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from referee.core import values
from referee.core.errors import BadInput
from referee.core.values import folded, matches
from referee.games.strike import cards
from referee.games.strike.cards import IN_PLAY, NUMBERS, Readers, Stats

_WORDS = {*cards.TRAITS, *cards.CONDITIONS, *cards.SYNONYMS, "unstationed"}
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
        return " ".join([*words, cards.written(self.stats)]).strip()

    @property
    def has_both_stats(self) -> bool:
        return "atk" in self.stats and "hp" in self.stats


def _bare(word: str) -> str:
    return word.strip(",").casefold()


def _first_value(words: list[str]) -> int:
    """The index of the first word with a `=`, or else the number of words."""
    return next((index for index, word in enumerate(words) if "=" in word), len(words))


def _names_and_stats(stored: str) -> tuple[list[str], list[str]]:
    words = stored.split()
    length = _first_value(words)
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
    return cards.read_stats(pairs, readers)


def read_unit(
    raw: object,
    names: Collection[str],
    gear: Collection[str],
    readers: Readers = IN_PLAY,
    *,
    is_described: bool = False,
) -> Typed:
    """Read what was typed. The known names tell "Senior Guard" from a Senior who has `guard`.

    A name may be a known one cut short. It may also be new, if it has both stats or `is_described`.
    """
    text = values.note(raw)
    if not text or len(text) > _LONGEST:
        raise BadInput('Give a card, or stats such as "atk=2 hp=3 raider".')
    text = re.sub(r" ?= ?", "=", " ".join(text.split()))
    may_be_new = is_described or {"atk", "hp"} <= set(re.findall(r"(\w+)=", text.casefold()))
    first, *rest = (part.split() for part in re.split(r"(?<!=)\+", text))
    has_values = any("=" in word for word in first)
    if is_described and not has_values:
        length = _described_name(first, names)
    elif may_be_new or (has_values and _whole_name(first, names) == 0):
        length = _whole_name(first, names)
    else:
        length = _shortened_name(first, names)
    name, held, stats = " ".join(first[:length]), [], first[length:]
    for words in rest:
        length = _shortened_name(words, gear)
        if not length:
            raise BadInput('A + needs gear after it, as in "Junior Watchman + Weston SMG".')
        held.append(" ".join(words[:length]))
        stats += words[length:]
    return Typed(name, tuple(held), stats_in(stats, readers))


def _name_lengths(words: list[str]) -> list[int]:
    """How many of the words could be a name, the most first. Only traits follow it before a `=`."""
    lengths = [_first_value(words)]
    while lengths[-1] and _bare(words[lengths[-1] - 1]) in _WORDS:
        lengths.append(lengths[-1] - 1)
    return lengths


def _whole_name(words: list[str], names: Collection[str]) -> int:
    """How many words a known name has. A new name takes them all, unless all are traits."""
    lengths = _name_lengths(words)
    known = (length for length in lengths if _is_known(words[:length], names))
    return next(known, lengths[0] if lengths[-1] else 0)


def _shortened_name(words: list[str], names: Collection[str]) -> int:
    """The most words that begin a known name, or else the fewest that could be a name."""
    *longer, fewest = _name_lengths(words)
    return next((length for length in longer if matches(" ".join(words[:length]), names)), fewest)


def _described_name(words: list[str], names: Collection[str]) -> int:
    """The fewest words that could be a name, unless it is known or like "Elite Guard guard"."""
    *longer, fewest = _name_lengths(words)
    for length in longer:
        is_repeated = _bare(words[length - 1]) in map(_bare, words[length:])
        if is_repeated or _is_known(words[:length], names):
            return length
    return fewest


def _is_known(words: list[str], names: Collection[str]) -> bool:
    return folded(" ".join(words)) in map(folded, names)

"""Cards and gear: how they are typed, and how they add up to Personnel."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, get_args

from referee.core import values
from referee.core.errors import BadInput, reading
from referee.core.values import Data, folded, match, matches
from referee.games.strike.rules import PACK_BONUS, Personnel, Unknown

Kind = Literal["card", "gear"]
FileKind = Literal[Kind, "facility"]
Number = Literal["atk", "hp", "hack"]
Trait = Literal["raider", "guard", "armor", "amr", "pack", "slippery", "shields", "defense"]
Condition = Literal["exhausted", "orientation", "stationed"]
StatName = Literal[Number, Trait, "damage", Condition]
Stats = dict[StatName, int | bool]
Readers = dict[StatName, Callable[[object], int]]
Shelf = Mapping[str, Data]
"""Stats by name. A stat that is absent is unknown."""
Texts = dict[FileKind, dict[str, str]]
"""What cards say, by kind and name. referee shows it, and never rules on it."""

NUMBERS: tuple[Number, ...] = get_args(Number)
TRAITS: tuple[Trait, ...] = get_args(Trait)
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
FACTS: tuple[Unknown, ...] = get_args(Unknown)
"""These stay unknown until somebody says; any other stat left out is 0 or no."""

MAX_TEXT = 1000
SYNONYMS: dict[str, Trait] = {"armour": "armor", "chainbreaker": "pack", "defence": "defense"}

PRINTED: Readers = {
    "atk": values.stat,
    "hp": values.positive_stat,
    "hack": values.stat,
    **dict.fromkeys(TRAITS, values.yes_no),
}
ADDED: Readers = {**PRINTED, **dict.fromkeys(NUMBERS, values.modifier)}
IN_PLAY: Readers = {**PRINTED, "damage": values.stat, **dict.fromkeys(CONDITIONS, values.yes_no)}


class ShippedCard(TypedDict):
    name: str
    atk: NotRequired[int]
    hp: NotRequired[int]
    hack: NotRequired[int]
    raider: NotRequired[bool]
    guard: NotRequired[bool]
    armor: NotRequired[bool]
    amr: NotRequired[bool]
    pack: NotRequired[bool]
    slippery: NotRequired[bool]
    shields: NotRequired[bool]
    defense: NotRequired[bool]
    inferred: NotRequired[list[str]]


class ShippedCards(TypedDict, total=False):
    """The shape of data/cards.toml."""

    card: list[ShippedCard]
    gear: list[ShippedCard]


class FacilityCard(TypedDict, total=False):
    integrity: int
    grants: Stats
    """What it adds to all its owner's Personnel."""


def shelf(shipped: Iterable[Data], own: Data) -> Shelf:
    """The group's own cards, and then those that came with the game, with any corrections.

    The own cards are not looked into, so a long list does not slow a ruling.
    """
    found = dict(own)
    for entry in shipped:
        card = dict(entry)
        name = card.pop("name")
        if name in own:
            card |= found.pop(name)
            card["inferred"] = [key for key in card.get("inferred", ()) if key not in own[name]]
        found[name] = card
    return found


class Library(NamedTuple):
    """Every card, piece of gear and Facility that referee knows."""

    cards: Shelf
    gear: Shelf
    facilities: Mapping[str, FacilityCard]
    texts: Texts

    def shelves(self) -> dict[FileKind, Mapping[str, Any]]:
        return {"card": self.cards, "gear": self.gear, "facility": self.facilities}

    def spelling(self, card: str) -> str:
        """A card's name as it is already known, in whatever letter case it is given."""
        if card in self.cards:
            return card
        return {folded(name): name for name in self.cards}.get(folded(card), card)

    def says(self, kind: FileKind, *names: str) -> list[str]:
        """A reminder for each of these cards that has a text."""
        texts = self.texts.get(kind, {})
        return [f"{name} says: {texts[name]}" for name in dict.fromkeys(names) if texts.get(name)]

    def whole_gear(self, typed: Iterable[str]) -> tuple[str, ...]:
        return tuple(match(piece, self.gear, "gear") for piece in typed)

    def assemble(
        self, name: str, card: str, gear: Iterable[str], own: Stats, bonuses: Iterable[Data] = ()
    ) -> Personnel:
        """A copy of a card, with its own stats over the card's, and its gear and bonuses added.

        A copy of no known card has only the traits that it is given.
        """
        printed = self.cards.get(card, {"raider": False})
        stats: Data = {"raider": None}
        stats.update((key, value) for key, value in (printed | own).items() if key in IN_PLAY)
        inferred = [key for key in printed.get("inferred", ()) if key not in own]
        added = {"atk": 0, "hp": 0, "hack": stats.get("hack", 0)}
        for extra in (*(self.gear[piece] for piece in gear), *bonuses):
            for key in NUMBERS:
                added[key] += extra.get(key, 0)
            stats |= {trait: True for trait in TRAITS if extra.get(trait)}
            inferred += extra.get("inferred", ())
        stats.update(hack=max(0, added["hack"]), atk_bonus=added["atk"], hp_bonus=added["hp"])
        return Personnel(name, card=card, inferred=tuple(inferred), **stats)


def with_texts(shelves: Mapping[FileKind, Shelf], texts: Texts) -> dict[FileKind, Data]:
    """A copy of some shelves, with each card's text among its stats."""
    entries = {kind: values.plain(shelf) for kind, shelf in shelves.items()}
    for kind, written in texts.items():
        for name, text in written.items():
            entries[kind].setdefault(name, {})["text"] = text
    return entries


def readers_for(kind: Kind) -> Readers:
    return PRINTED if kind == "card" else ADDED


def card_name(raw: object) -> str:
    name = values.name(raw)
    if "+" in name or "=" in name or name[0] in "-@":
        raise BadInput(f"{values.quoted(name)} cannot name a card: drop +, = and a leading - or @.")
    return name


def card_text(raw: object) -> str:
    text = " ".join(values.note(raw).split())
    if len(text) > MAX_TEXT:
        raise BadInput(f"A card's text holds at most {MAX_TEXT:,} characters.")
    return text


def read_stats(given: Iterable[tuple[str, object]], readers: Readers) -> Stats:
    stats: Stats = {}
    known: dict[str, StatName] = {stat: stat for stat in readers}
    for word, raw in given:
        word = SYNONYMS.get(word.casefold(), word.casefold())
        if word == "unstationed" and "stationed" in readers:
            word, raw = "stationed", not values.yes_no(raw)
        key = known.get(word) or known[match(word, known, "stat", exactly=True)]
        with reading(key):
            value = readers[key](raw)
        if stats.setdefault(key, value) != value:
            raise BadInput(f"{key} is given two different values; keep one.")
    return stats


def totals_among(stats: Stats, card: Data, gear: Sequence[Data]) -> Stats:
    """The numbers typed beside a known card that are its totals, and not its own (KR14).

    They come with `pack` if one of them counts the pack bonus.
    """
    totals: Stats = {}
    known = {"hack": 0} | card
    for key in NUMBERS:
        if key not in stats or key not in known or stats[key] == known[key]:
            continue
        geared = known[key] + sum(piece.get(key, 0) for piece in gear)
        may_pack = key == "atk" and card.get("pack") and stats.get("pack", True)
        if stats[key] == geared:
            totals[key] = stats[key]
        elif may_pack and stats[key] - PACK_BONUS in (known[key], geared):
            totals |= {key: stats[key], "pack": True}
    return totals


def written(stats: Data | Stats) -> str:
    """Stats as they are typed."""
    return " ".join(spelled_stat(key, stats[key]) for key in IN_PLAY if key in stats)


def spelled_stat(stat: str, value: object) -> str:
    if isinstance(value, bool):
        return stat if value else f"{stat}=no"
    return f"{stat}={value}"


_WORDS = {*TRAITS, *CONDITIONS, *SYNONYMS, "unstationed"}
_LONGEST = 1000


class Typed(NamedTuple):
    """A unit as it is typed: a name, gear after a +, and stats, any of them optional."""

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
    return read_stats(pairs, readers)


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

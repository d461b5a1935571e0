"""Cards and gear, and how they add up to Personnel."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Literal, NamedTuple, NotRequired, TypedDict, get_args

from referee.core import values
from referee.core.errors import BadInput
from referee.core.names import folded, match
from referee.core.values import Data
from referee.games.strike.rules import PACK_BONUS, Fact, Personnel

Kind = Literal["card", "gear"]
FileKind = Literal[Kind, "facility"]
Number = Literal["atk", "hp", "hack"]
Trait = Literal["raider", "guard", "armor", "amr", "pack", "slippery", "shields", "defense"]
Condition = Literal["exhausted", "orientation", "stationed"]
Stat = Literal[Number, Trait, "damage", Condition]
Stats = dict[Stat, int | bool]
Readers = dict[Stat, Callable[[object], int]]
Texts = dict[FileKind, dict[str, str]]
"""What cards say, by kind and name. referee shows it, and never rules on it."""

KINDS: tuple[Kind, ...] = get_args(Kind)
NUMBERS: tuple[Number, ...] = get_args(Number)
TRAITS: tuple[Trait, ...] = get_args(Trait)
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
FACTS: tuple[Fact, ...] = get_args(Fact)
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
IN_PLAY: Readers = {
    **PRINTED,
    "damage": values.stat,
    **dict.fromkeys(CONDITIONS, values.yes_no),
}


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


class Shelf(Mapping[str, Data]):
    """Stats by name, the group's own cards first. A stat that is absent is unknown.

    A card is put together only when it is looked up, so a long list does not slow a ruling.
    """

    def __init__(self, shipped: Iterable[Data], own: Mapping[str, Stats]) -> None:
        self._shipped = {entry["name"]: entry for entry in shipped}
        self._own = own

    def __getitem__(self, name: str) -> Data:
        if name not in self:
            raise KeyError(name)
        entry = self._shipped.get(name, {})
        card = {key: value for key, value in entry.items() if key in PRINTED or key == "inferred"}
        if name in self._own:
            own = self._own[name]
            card.update(own.items())
            card["inferred"] = [key for key in entry.get("inferred", ()) if key not in own]
        return card

    def __contains__(self, name: object) -> bool:
        return name in self._shipped or name in self._own

    def __iter__(self) -> Iterator[str]:
        yield from (name for name in self._own if name not in self._shipped)
        yield from self._shipped

    def __len__(self) -> int:
        return len(self._shipped.keys() | self._own.keys())

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {folded(name): name for name in self}

    def spelling(self, name: str) -> str:
        """The name as it is already known, in whatever letter case it is given."""
        return self._spellings.get(folded(name), name)


class Library(NamedTuple):
    cards: Shelf
    gear: Shelf
    facilities: Mapping[str, FacilityCard]
    texts: Mapping[FileKind, Mapping[str, str]] = MappingProxyType({})

    def text(self, kind: FileKind, name: str) -> str:
        """What the card of this name says, or "" if it has no text."""
        return self.texts.get(kind, {}).get(name, "")

    def whole_gear(self, typed: Iterable[str]) -> tuple[str, ...]:
        return tuple(match(piece, self.gear, "gear") for piece in typed)

    def shelf(self, kind: Kind) -> Shelf:
        return self.cards if kind == "card" else self.gear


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
    known: dict[str, Stat] = {stat: stat for stat in readers}
    for word, raw in given:
        word = SYNONYMS.get(word.casefold(), word.casefold())
        if word == "unstationed" and "stationed" in readers:
            word, raw = "stationed", not values.yes_no(raw)
        key = known.get(word) or known[match(word, known, "stat", exactly=True)]
        try:
            value = readers[key](raw)
        except BadInput as error:
            raise BadInput(f"{key}: {error}") from None
        if stats.setdefault(key, value) != value:
            raise BadInput(f"{key} is given two different values; keep one.")
    return stats


def assemble(name: str, card: Data, own: Stats, extras: Iterable[Data]) -> Personnel:
    """A card, with this copy's own stats over it, and its gear and GRANTS added."""
    stats: Data = {"raider": None}
    stats.update((key, value) for key, value in (card | own).items() if key in IN_PLAY)
    inferred = [key for key in card.get("inferred", ()) if key not in own]
    totals = {"atk": 0, "hp": 0, "hack": stats.pop("hack", 0)}
    for extra in extras:
        for key in NUMBERS:
            totals[key] += extra.get(key, 0)
        stats |= {trait: True for trait in TRAITS if extra.get(trait)}
        inferred += extra.get("inferred", ())
    return Personnel(
        name,
        hack=max(0, totals["hack"]),
        atk_bonus=totals["atk"],
        hp_bonus=totals["hp"],
        inferred=tuple(inferred),
        **stats,
    )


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

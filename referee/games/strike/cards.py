"""Cards and gear, and how they add up to Personnel."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, NotRequired, get_args

from typing_extensions import TypedDict

from referee.core import values
from referee.core.errors import BadInput
from referee.core.names import match
from referee.core.values import Table
from referee.games.strike.rules import Fact, Personnel

Kind = Literal["card", "gear"]
Number = Literal["atk", "hp", "hack"]
Trait = Literal["raider", "guard", "armor", "amr", "pack", "slippery", "shields"]
Condition = Literal["exhausted", "orientation", "stationed"]
Stat = Literal[Number, Trait, "damage", Condition]
Stats = dict[Stat, int | bool]
Readers = dict[Stat, Callable[[object], int]]

KINDS: tuple[Kind, ...] = get_args(Kind)
NUMBERS: tuple[Number, ...] = get_args(Number)
TRAITS: tuple[Trait, ...] = get_args(Trait)
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
FACTS: tuple[Fact, ...] = get_args(Fact)
"""These stay unknown until somebody says; any other stat left out is 0 or no."""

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
    inferred: NotRequired[list[str]]


class ShippedCards(TypedDict, total=False):
    """The shape of data/cards.toml."""

    card: list[ShippedCard]
    gear: list[ShippedCard]


class Library(NamedTuple):
    """Stats by name. A stat that is absent is unknown."""

    cards: dict[str, Table]
    gear: dict[str, Table]

    def shelf(self, kind: Kind) -> dict[str, Table]:
        return self.cards if kind == "card" else self.gear


def readers_for(kind: Kind) -> Readers:
    return PRINTED if kind == "card" else ADDED


def card_name(raw: object) -> str:
    name = values.name(raw)
    if "+" in name or "=" in name or name[0] in "-@":
        raise BadInput(f"{values.quoted(name)} cannot name a card: drop +, = and a leading - or @.")
    return name


def read_stats(given: Iterable[tuple[str, object]], readers: Readers) -> Stats:
    stats: Stats = {}
    known: dict[str, Stat] = {stat: stat for stat in readers}
    for word, raw in given:
        word = word.casefold().replace("armour", "armor")
        if word == "unstationed" and "stationed" in readers:
            word, raw = "stationed", not values.yes_no(raw)
        key = known[match(word, known, "stat", exactly=True)]
        try:
            value = readers[key](raw)
        except BadInput as error:
            raise BadInput(f"{key}: {error}") from None
        if stats.setdefault(key, value) != value:
            raise BadInput(f"{key} is given two different values; keep one.")
    return stats


def assemble(name: str, card: Table, own: Stats, extras: Iterable[Table]) -> Personnel:
    """A card, with this copy's own stats over it, and its gear and GRANTS added."""
    stats: Table = {"raider": None}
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


def written(stats: Table | Stats) -> str:
    """Stats as they are typed."""
    return " ".join(_written(key, stats[key]) for key in IN_PLAY if key in stats)


def _written(stat: Stat, value: int) -> str:
    if isinstance(value, bool):
        return stat if value else f"{stat}=no"
    return f"{stat}={value}"

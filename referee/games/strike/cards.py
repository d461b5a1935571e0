"""Cards and gear, and how they add up to Personnel."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from referee.core import values
from referee.core.errors import BadInput
from referee.core.names import match
from referee.core.values import Table
from referee.games.strike.rules import Personnel

NUMBERS = ("atk", "hp", "hack")
TRAITS = ("raider", "guard", "armor", "amr", "pack", "slippery", "shields")
CONDITIONS = ("exhausted", "orientation", "stationed")
FACTS = ("atk", "hp", "raider")
"""These stay unknown until somebody says; any other stat left out is 0 or no."""

PRINTED: dict[str, Callable[[object], Any]] = {
    "atk": values.stat,
    "hp": values.positive_stat,
    "hack": values.stat,
} | dict.fromkeys(TRAITS, values.yes_no)
ADDED = PRINTED | dict.fromkeys(NUMBERS, values.modifier)
IN_PLAY = PRINTED | {"damage": values.stat} | dict.fromkeys(CONDITIONS, values.yes_no)


class Library(NamedTuple):
    """Stats by name. A stat that is absent is unknown."""

    cards: dict[str, Table]
    gear: dict[str, Table]


def library(state: Table) -> Library:
    """The cards that came with the game, under the group's own and what play has taught."""
    printed = state.get("data", {}).get("strike", {}).get("cards", {})
    known = Library({}, {})
    for kind, shelf in (("card", known.cards), ("gear", known.gear)):
        for entry in printed.get(kind, ()):
            shelf[entry["name"]] = {key: value for key, value in entry.items() if key != "name"}
        for name, stats in state.get("strike_cards", {}).get(kind, {}).items():
            old = shelf.get(name, {})
            shelf[name] = old | stats
            shelf[name]["inferred"] = [key for key in old.get("inferred", ()) if key not in stats]
    return known


def card_name(raw: object) -> str:
    name = values.name(raw)
    if "+" in name or "=" in name or name[0] in "-@":
        raise BadInput(f"{values.quoted(name)} cannot name a card: drop +, = and a leading - or @.")
    return name


def read_stats(given: Iterable[tuple[str, object]], readers: Mapping[str, Any]) -> Table:
    stats: Table = {}
    for word, raw in given:
        word = word.casefold().replace("armour", "armor")
        if word == "unstationed" and "stationed" in readers:
            word, raw = "stationed", not values.yes_no(raw)
        key = word if word in readers else match(word, readers, "stat", exactly=True)
        try:
            value = readers[key](raw)
        except BadInput as error:
            raise BadInput(f"{key}: {error}") from None
        if stats.setdefault(key, value) != value:
            raise BadInput(f"{key} is given two different values; keep one.")
    return stats


def assemble(name: str, card: Table, own: Table, extras: Iterable[Table]) -> Personnel:
    """A card, with this copy's own stats over it, and its gear and GRANTS added."""
    stats: Table = {"raider": None} | {key: v for key, v in (card | own).items() if key in IN_PLAY}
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


def written(stats: Mapping[str, Any]) -> str:
    """Stats as they are typed."""
    return " ".join(
        key if stats[key] is True else f"{key}={'no' if stats[key] is False else stats[key]}"
        for key in IN_PLAY
        if key in stats
    )

"""What a session keeps of a strike game, and the Personnel that it adds up to."""

from typing import NotRequired, cast

from typing_extensions import TypedDict

from referee.core import values
from referee.core.call import Call
from referee.core.explain import HouseRules, Step
from referee.core.fields import Option, named
from referee.core.names import owned_by
from referee.core.result import Change
from referee.games.strike import cards
from referee.games.strike.rules import Personnel, in_pack, is_down

Stats = dict[str, int | bool]


class Player(TypedDict):
    heat: int
    hack: int
    lockdown: bool


class Unit(TypedDict):
    owner: str
    card: str
    """Empty for a unit deployed as plain stats."""
    gear: list[str]
    own: Stats
    """Damage, conditions, and any stat in which this copy differs from its card."""


class Grant(TypedDict):
    adds: Stats
    to: NotRequired[str]
    """One unit; without it, all of the owner's Personnel."""


class Site(TypedDict):
    owner: str
    integrity: int
    grants: list[Grant]


class Table(TypedDict):
    order: list[str]
    players: dict[str, Player]
    shift: int
    units: dict[str, Unit]
    facilities: dict[str, Site]
    fallen: dict[str, str]
    """What has left play, and whose it was."""
    over: bool


class OwnCards(TypedDict):
    card: dict[str, Stats]
    gear: dict[str, Stats]


PLAYER = named("player", "Which player?")


def on_shift(table: Table) -> str:
    return table["order"][(table["shift"] - 1) % 2]


def opponent(table: Table, player: str) -> str:
    return table["order"][1 - table["order"].index(player)]


def units_of(table: Table, player: str) -> list[str]:
    return owned_by(table["units"], player)


def facilities_of(table: Table, player: str) -> list[str]:
    return owned_by(table["facilities"], player)


def shift_first(table: Table) -> list[str]:
    return [on_shift(table), opponent(table, on_shift(table))]


def pick_player(call: Call, table: Table) -> str:
    return call.pick(PLAYER, [Option(name) for name in shift_first(table)], "player")


def personnel(state: values.Table, rules: HouseRules) -> dict[str, Personnel]:
    """Every tracked unit as it stands now."""
    table: Table = state["strike"]
    library = cards.library(state)
    found = {}
    for player in table["order"]:
        names = units_of(table, player)
        friends = [table["units"][name]["card"] for name in names]
        sites = [table["facilities"][name] for name in facilities_of(table, player)]
        grants = [grant for site in sites for grant in site["grants"]]
        for name in names:
            unit = table["units"][name]
            extras = [library.gear[piece] for piece in unit["gear"]]
            extras += [grant["adds"] for grant in grants if grant.get("to", name) == name]
            card = library.cards[unit["card"]] if unit["card"] else {"raider": False}
            whole = cards.assemble(name, card, unit["own"], extras)
            packed = whole.pack and in_pack(unit["card"], friends, rules)
            found[name] = whole._replace(pack=packed, lone=whole.pack and not packed)
    return found


def own_cards(call: Call) -> OwnCards:
    return cast(OwnCards, call.section("strike_cards", OwnCards(card={}, gear={})))


def teach(call: Call, card: str, stats: values.Table) -> values.Table:
    """Keep the stats that fill in a card's unknown facts, and return the others."""
    known = cards.library(call.state).cards.get(card)
    if known is None:
        return stats
    facts = {key: value for key, value in stats.items() if key in cards.FACTS and key not in known}
    if facts:
        own_cards(call)["card"].setdefault(card, {}).update(facts)
    return {key: value for key, value in stats.items() if key not in facts}


def restat(call: Call, unit: Unit, stats: values.Table) -> None:
    unit["own"].update(teach(call, unit["card"], stats))


def destroy(table: Table, name: str) -> Change:
    gone = table["units"].pop(name, None) or table["facilities"].pop(name)
    table["fallen"][name] = gone["owner"]
    return Change(name, "in play", "destroyed")


def bury(call: Call, table: Table) -> tuple[list[Change], list[Step], list[str]]:
    """Destroy the Personnel whose HP has fallen to their damage, and name them."""
    down = [unit for unit in personnel(call.state, call.rules).values() if is_down(unit)]
    steps = [
        call.rules.step(
            "KR7", f"{unit.name}'s HP no longer exceeds its {unit.damage} damage: it dies."
        )
        for unit in down
    ]
    return [destroy(table, unit.name) for unit in down], steps, [unit.name for unit in down]

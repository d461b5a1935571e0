"""What a session keeps of a strike game, and the Personnel that it adds up to."""

from typing import NotRequired, TypedDict, TypeVar

from referee.core import values
from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.core.names import owned_by
from referee.core.result import Change
from referee.core.sections import GameState, Section
from referee.core.table import Table
from referee.games.strike import cards
from referee.games.strike.cards import FacilityCard, Shelf, Stats
from referee.games.strike.rules import Gauge, Personnel, in_pack

T = TypeVar("T")
MOST_ON_A_PIECE = 50


class Player(TypedDict):
    heat: int
    hack: int
    lockdown: bool
    lockdown_outlasts_shift: NotRequired[bool]
    """The LOCKDOWN was declared in this, the player's own shift, and will not end with it."""
    raids: NotRequired[int]
    """The Hostile Raids that wait for the next Base Load."""


class Effect(TypedDict):
    """A change to a unit that ends by itself."""

    stats: Stats
    """Its numbers are added to the unit's, and its traits take the place of the unit's."""
    until: int
    """The shift with which it ends."""


class Unit(TypedDict):
    owner: str
    card: str
    """Empty for a unit deployed as plain stats."""
    gear: list[str]
    own: Stats
    """Damage, conditions, and any stat in which this copy differs from its card."""
    effects: NotRequired[list[Effect]]


class Grant(TypedDict):
    adds: Stats
    to: NotRequired[str]
    """One unit; without it, all of the owner's Personnel."""
    until: NotRequired[int]
    """The shift with which it ends."""


class Site(TypedDict):
    owner: str
    integrity: int
    grants: list[Grant]


class StrikeState(GameState):
    order: list[str]
    players: dict[str, Player]
    shift: int
    units: dict[str, Unit]
    facilities: dict[str, Site]
    fallen: dict[str, str]
    """What has left play, and whose it was."""
    winner: NotRequired[str]
    ended_by: NotRequired[Gauge]
    """The limit that ended the game, if one did."""


class OwnCards(TypedDict):
    card: dict[str, Stats]
    gear: dict[str, Stats]
    facility: NotRequired[dict[str, FacilityCard]]
    text: NotRequired[cards.Texts]


STRIKE = Section("strike", StrikeState)
OWN_CARDS = Section("strike_cards", OwnCards)


def on_shift(game: StrikeState) -> str:
    return game["order"][(game["shift"] - 1) % 2]


def opponent(game: StrikeState, player: str) -> str:
    return game["order"][1 - game["order"].index(player)]


def units_of(game: StrikeState, player: str) -> list[str]:
    return owned_by(game["units"], player)


def facilities_of(game: StrikeState, player: str) -> list[str]:
    return owned_by(game["facilities"], player)


def owner_of(game: StrikeState, name: str) -> str | None:
    """Whose unit or Facility this is, or was."""
    piece = game["units"].get(name) or game["facilities"].get(name)
    return piece["owner"] if piece else game["fallen"].get(name)


def with_owner(game: StrikeState, name: str) -> str:
    """Such as "Federal Ranger 1 (Bo)". A player's own name stays as it is."""
    owner = owner_of(game, name)
    return f"{name} ({owner})" if owner else name


def last_locked_shift(game: StrikeState, player: str) -> int:
    """The shift with which a player's LOCKDOWN will end (KR9)."""
    if player != on_shift(game):
        return game["shift"] + 1
    outlasts = game["players"][player].get("lockdown_outlasts_shift")
    return game["shift"] + 2 if outlasts else game["shift"]


def next_shift_of(game: StrikeState, player: str) -> int:
    """The shift that a player's next Shift End closes, which may be the present one."""
    return game["shift"] if player == on_shift(game) else game["shift"] + 1


def shift_first(game: StrikeState) -> list[str]:
    return [on_shift(game), opponent(game, on_shift(game))]


def names_taken(game: StrikeState) -> list[str]:
    """What a new unit or Facility may not be called."""
    return [*game["units"], *game["facilities"], *game["fallen"], *game["order"], "reactor"]


def library(state: values.Data) -> cards.Library:
    """The cards that came with the game, under the group's own and what play has taught."""
    shipped = state.get("data", {}).get(STRIKE.name, {}).get("cards", {})
    own = OWN_CARDS.get(state) or OwnCards(card={}, gear={})
    return cards.Library(
        Shelf(shipped.get("card", ()), own["card"]),
        Shelf(shipped.get("gear", ()), own["gear"]),
        own.get("facility", {}),
        own.get("text", {}),
    )


def own_cards(table: Table) -> OwnCards:
    return table.section(OWN_CARDS, OwnCards(card={}, gear={}))


def teach(table: Table, card: str, stats: Stats) -> Stats:
    """Keep the stats that fill in a card's unknown facts, and return the others."""
    known = library(table.state).cards.get(card)
    if known is None:
        return stats
    facts: Stats = {
        key: value for key, value in stats.items() if key in cards.FACTS and key not in known
    }
    if facts:
        own_cards(table)["card"].setdefault(card, {}).update(facts)
    return {key: value for key, value in stats.items() if key not in facts}


def personnel(state: values.Data, rules: HouseRules, only: str = "") -> dict[str, Personnel]:
    """Every tracked unit as it stands now, or only the one that is named."""
    game = STRIKE.of(state)
    known = library(state)
    found = {}
    for player in game["order"]:
        names = units_of(game, player)
        friends = [game["units"][name]["card"] for name in names]
        sites = [game["facilities"][name] for name in facilities_of(game, player)]
        grants = [grant for site in sites for grant in site["grants"]]
        for name in names:
            if only and name != only:
                continue
            unit = game["units"][name]
            extras = [known.gear[piece] for piece in unit["gear"]]
            extras += [
                values.plain(grant["adds"]) for grant in grants if grant.get("to", name) == name
            ]
            card = known.cards[unit["card"]] if unit["card"] else {"raider": False}
            effects: list[values.Data] = [
                values.plain(effect["stats"]) for effect in unit.get("effects", ())
            ]
            whole = cards.assemble(name, card, unit["own"], [*extras, *effects])
            for stats in effects:
                whole = whole._replace(**{key: stats[key] for key in stats if key in cards.TRAITS})
            packed = whole.pack and in_pack(unit["card"], friends, rules)
            found[name] = whole._replace(
                pack=packed, lone=whole.pack and not packed, card=unit["card"]
            )
    return found


def destroy(game: StrikeState, name: str) -> Change:
    gone = game["units"].pop(name, None) or game["facilities"].pop(name)
    game["fallen"][name] = gone["owner"]
    return Change(name, "in play", "destroyed")


def add_to(held: list[T], another: T, what: str) -> None:
    """An event stores such a list whole, so the file would grow with the square of its length."""
    if len(held) >= MOST_ON_A_PIECE:
        raise BadInput(f"A piece has at most {MOST_ON_A_PIECE} {what}.")
    held.append(another)

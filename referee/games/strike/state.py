"""What a session keeps of a strike game, and the Personnel that it adds up to."""

from typing import NotRequired, TypedDict, TypeVar

from referee.core import values
from referee.core.errors import BadInput
from referee.core.fields import setting
from referee.core.result import Change, HouseRules
from referee.core.stats import Profile, Stat, count
from referee.core.table import GameState, Section, Table
from referee.core.values import folded, owned_by
from referee.games.strike import cards
from referee.games.strike.cards import FacilityCard, FileKind, Library, Stats
from referee.games.strike.rules import Facility, Gauge, Personnel, in_pack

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


PLAYER_STATS = Profile(
    "{name}'s {label}",
    count("heat", "HEAT", most=values.MAX_POINTS, unit="K"),
    count("hack", "HACK", most=values.MAX_POINTS),
    Stat("lockdown", "LOCKDOWN", setting("lockdown", "Under LOCKDOWN?")),
    Stat("raids", "pending Raids"),
)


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


def new_game(order: list[str]) -> StrikeState:
    players = {name: Player(heat=0, hack=0, lockdown=False) for name in order}
    return StrikeState(
        order=order, players=players, shift=1, units={}, facilities={}, fallen={}, over=False
    )


def any_game(state: values.Data) -> StrikeState:
    """The session's game. If it has none, this is a game with no players or pieces."""
    return STRIKE.get(state) or new_game([])


def open_game(state: values.Data) -> StrikeState:
    """As `any_game`, but a game that is over counts as none."""
    game = any_game(state)
    return new_game([]) if game["over"] else game


def on_shift(game: StrikeState) -> str:
    return game["order"][(game["shift"] - 1) % 2]


def opponent(game: StrikeState, player: str) -> str:
    return game["order"][1 - game["order"].index(player)]


def units_of(game: StrikeState, *players: str) -> list[str]:
    return [name for player in players for name in owned_by(game["units"], player)]


def facilities_of(game: StrikeState, *players: str) -> list[Facility]:
    sites = game["facilities"]
    names = [name for player in players for name in owned_by(sites, player)]
    return [Facility(name, sites[name]["integrity"]) for name in names]


def owner_of(game: StrikeState, name: str) -> str | None:
    """Whose unit or Facility this is, or was."""
    piece = game["units"].get(name) or game["facilities"].get(name)
    return piece["owner"] if piece else game["fallen"].get(name)


def with_owner(game: StrikeState, name: str) -> str:
    """Such as "Federal Ranger 1 (Bo)". A player's own name stays as it is."""
    owner = owner_of(game, name)
    return f"{name} ({owner})" if owner else name


def next_shift_of(game: StrikeState, player: str) -> int:
    """The shift that a player's next Shift End closes, which may be the present one."""
    return game["shift"] if player == on_shift(game) else game["shift"] + 1


def shift_first(game: StrikeState) -> list[str]:
    return [on_shift(game), opponent(game, on_shift(game))]


def names_taken(game: StrikeState) -> list[str]:
    """What a new unit or Facility may not be called."""
    return [*game["units"], *game["facilities"], *game["fallen"], *game["order"], "reactor"]


def library(state: values.Data) -> Library:
    """The cards that came with the game, under the group's own and what play has taught."""
    shipped = state.get("data", {}).get(STRIKE.name, {}).get("cards", {})
    own = OWN_CARDS.get(state) or OwnCards(card={}, gear={})
    return Library(
        cards.shelf(shipped.get("card", ()), own["card"]),
        cards.shelf(shipped.get("gear", ()), own["gear"]),
        own.get("facility", {}),
        own.get("text", {}),
    )


def own_cards(table: Table) -> OwnCards:
    return table.section(OWN_CARDS, OwnCards(card={}, gear={}))


def own_shelf(own: OwnCards, kind: FileKind) -> values.Data:
    return own.setdefault("facility", {}) if kind == "facility" else own[kind]


def by_kind(own: OwnCards) -> dict[FileKind, values.Data]:
    return {"card": own["card"], "gear": own["gear"], "facility": own.get("facility", {})}


def shelve(table: Table, kind: FileKind, described: values.Data) -> list[str]:
    """Add or correct cards, each under the spelling that it already has. Gives those spellings."""
    own = own_cards(table)
    spellings = {folded(name): name for name in library(table.state).shelves()[kind]}
    names = [spellings.get(folded(name), name) for name in described]
    for name, stats in zip(names, described.values(), strict=True):
        own_shelf(own, kind).setdefault(name, {}).update(stats)
    return names


def write_texts(table: Table, kind: FileKind, texts: dict[str, str]) -> None:
    """Give cards their text, and shelve any that is new. An empty text takes it away."""
    names = shelve(table, kind, {name: {} for name in texts})
    written = own_cards(table).setdefault("text", {}).setdefault(kind, {})
    for name, text in zip(names, texts.values(), strict=True):
        if text:
            written[name] = text
        else:
            written.pop(name, None)


def shelve_loaded(table: Table, loaded: OwnCards | None) -> None:
    """Add the cards that were read from a file, if one was."""
    if loaded:
        for kind, described in by_kind(loaded).items():
            shelve(table, kind, described)
        for kind, texts in loaded.get("text", {}).items():
            write_texts(table, kind, texts)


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
    game, known = any_game(state), library(state)
    names = [only] if only else units_of(game, *game["order"])
    return {name: _as_it_stands(game, name, known, rules) for name in names}


def _as_it_stands(game: StrikeState, name: str, known: Library, rules: HouseRules) -> Personnel:
    """A unit with its gear, its GRANTS and its effects, in a pack or alone."""
    unit = game["units"][name]
    sites = [site for site in game["facilities"].values() if site["owner"] == unit["owner"]]
    grants = [grant for site in sites for grant in site["grants"]]
    granted = values.plain([grant["adds"] for grant in grants if grant.get("to", name) == name])
    effects = values.plain([effect["stats"] for effect in unit.get("effects", ())])
    whole = known.assemble(name, unit["card"], unit["gear"], unit["own"], granted + effects)
    for stats in effects:
        whole = whole._replace(**{key: stats[key] for key in stats if key in cards.TRAITS})
    if not whole.pack:
        return whole
    friends = [each["card"] for each in game["units"].values() if each["owner"] == unit["owner"]]
    packed = in_pack(unit["card"], friends, rules)
    return whole._replace(pack=packed, lone=not packed)


def destroy(game: StrikeState, name: str) -> Change:
    gone = game["units"].pop(name, None) or game["facilities"].pop(name)
    game["fallen"][name] = gone["owner"]
    return Change(name, "in play", "destroyed")


def add_to(held: list[T], another: T, what: str) -> None:
    """Add to one of a piece's lists. It has a limit, since every event stores such a list whole."""
    if len(held) >= MOST_ON_A_PIECE:
        raise BadInput(f"A piece has at most {MOST_ON_A_PIECE} {what}.")
    held.append(another)

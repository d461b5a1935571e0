"""What a session keeps of a hex game."""

from typing import Annotated, Literal, NotRequired, TypedDict, get_args

from msgspec import Meta

from referee.core.display import Direction, Side
from referee.core.table import GameState, Section

Tile = Annotated[str, Meta(pattern=r"^[A-Z]{1,2}[1-9][0-9]?$")]
Amount = Annotated[int, Meta(ge=0)]
TerrainRow = Annotated[str, Meta(pattern=r"^[.FMCB]+$")]
Terrain = Literal["plain", "forest", "mountain", "city", "base"]
BuildingKind = Literal["factory", "power-plant", "battery"]
UnitType = Literal["infantry", "tank", "recon", "sapper", "battery"]
Reaction = Literal["overwatch", "evade", "self-destruct"]
Mark = Literal["moved", "acted", "bought", "stranded"]
Level = Literal["easy", "normal", "hard"]
PhoneOrders = Literal["as-they-come", "one-by-one"]

LEVELS: tuple[Level, ...] = get_args(Level)
USUAL_LEVEL: Level = "normal"
PHONE_ORDERS: tuple[PhoneOrders, ...] = get_args(PhoneOrders)
SIDES: tuple[Side, Side] = ("red", "blue")
KINDS: tuple[BuildingKind, ...] = get_args(BuildingKind)
TYPES: tuple[UnitType, ...] = get_args(UnitType)
BUYABLE: tuple[UnitType, ...] = tuple(type for type in TYPES if type != "battery")
REACTIONS: dict[UnitType, Reaction] = {
    "infantry": "overwatch",
    "tank": "overwatch",
    "recon": "evade",
    "sapper": "self-destruct",
}
TERRAIN: dict[str, Terrain] = {
    ".": "plain",
    "F": "forest",
    "M": "mountain",
    "C": "city",
    "B": "base",
}


class Unit(TypedDict):
    side: Side
    type: UnitType
    health: Amount
    supply: Amount
    moves: Amount
    done: list[Mark]
    """What has happened to it this turn. It was stranded if H7 held as the turn began."""
    reaction: NotRequired[Reaction]
    facing: NotRequired[Direction]


class Bases(TypedDict):
    red: Tile
    blue: Tile


class Money(TypedDict):
    red: Amount
    blue: Amount


class HexState(GameState):
    name: str
    terrain: Annotated[list[TerrainRow], Meta(min_length=1)]
    """A string a row, a mark a tile."""
    bases: Bases
    owners: dict[Tile, Side]
    buildings: dict[Tile, BuildingKind]
    orders: dict[Tile, BuildingKind]
    demolishing: dict[Tile, BuildingKind]
    units: dict[Tile, Unit]
    money: Money
    turn: Annotated[int, Meta(ge=1)]
    to_play: Side
    focus: Tile
    """Where the action last was; a large map is shown around it."""
    winner: NotRequired[Literal["red", "blue", "draw"]]
    won_by: NotRequired[Literal["H22", "H23"]]
    computer: NotRequired[Side]
    """The side that the computer plays."""
    level: NotRequired[Level]
    seed: NotRequired[int]
    phones: NotRequired[PhoneOrders]


HEX = Section("hex", HexState)


def awaits_computer(game: HexState) -> bool:
    return not game["over"] and game.get("computer") == game["to_play"]


def orders_as_they_come(game: HexState) -> bool:
    """Whether a phone's order is recorded at once, without waiting for the referee to take it."""
    return game.get("phones") == "as-they-come"


def unit_title(unit: Unit) -> str:
    return f"{unit['side'].title()} {unit['type'].title()}"


def unit_name(unit: Unit, tile: str) -> str:
    return f"{unit_title(unit)} {tile}"


def enemy_of(side: Side) -> Side:
    return "blue" if side == "red" else "red"

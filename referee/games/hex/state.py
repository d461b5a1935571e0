"""What a session keeps of a hex game."""

from typing import Annotated, Literal, NotRequired

from pydantic import StringConstraints
from typing_extensions import TypedDict

Tile = Annotated[str, StringConstraints(pattern=r"^[A-Z]{1,2}[1-9][0-9]?$")]
Row = Annotated[str, StringConstraints(pattern=r"^[.FMCB]+$")]
Side = Literal["red", "blue"]
Kind = Literal["factory", "power-plant", "battery"]
Type = Literal["infantry", "tank", "recon", "sapper", "battery"]
Reaction = Literal["overwatch", "evade", "self-destruct"]

SIDES: tuple[Side, Side] = ("red", "blue")
KINDS: tuple[Kind, ...] = ("factory", "power-plant", "battery")
TYPES: tuple[Type, ...] = ("infantry", "tank", "recon", "sapper", "battery")
REACTIONS: dict[str, Reaction] = {
    "infantry": "overwatch",
    "tank": "overwatch",
    "recon": "evade",
    "sapper": "self-destruct",
}
TERRAIN = {".": "plain", "F": "forest", "M": "mountain", "C": "city", "B": "base"}


class Unit(TypedDict):
    side: Side
    type: Type
    health: int
    supply: int
    moves: int
    done: list[Literal["moved", "acted", "bought", "stranded"]]
    """What has happened to it this turn. It was stranded if H7 held as the turn began."""
    reaction: NotRequired[Reaction]
    facing: NotRequired[Literal["N", "NE", "SE", "S", "SW", "NW"]]


class Bases(TypedDict):
    red: Tile
    blue: Tile


class Money(TypedDict):
    red: int
    blue: int


class Table(TypedDict):
    name: str
    terrain: list[Row]
    """A string a row, a mark a tile."""
    bases: Bases
    owners: dict[Tile, Side]
    buildings: dict[Tile, Kind]
    orders: dict[Tile, Kind]
    demolishing: dict[Tile, Kind]
    units: dict[Tile, Unit]
    money: Money
    turn: int
    to_play: Side
    focus: Tile
    """Where the action last was; a large map is shown around it."""
    winner: NotRequired[Literal["red", "blue", "draw"]]
    won_by: NotRequired[Literal["H22", "H23"]]
    over: bool


def enemy_of(side: Side) -> Side:
    return "blue" if side == "red" else "red"

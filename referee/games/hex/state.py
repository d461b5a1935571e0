"""What a session keeps of a hex game."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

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
    red: str
    blue: str


class Money(TypedDict):
    red: int
    blue: int


class Table(TypedDict):
    name: str
    terrain: list[str]
    """A string a row, a mark a tile."""
    bases: Bases
    owners: dict[str, Side]
    buildings: dict[str, Kind]
    orders: dict[str, Kind]
    demolishing: dict[str, Kind]
    units: dict[str, Unit]
    money: Money
    turn: int
    to_play: Side
    focus: str
    """Where the action last was; a large map is shown around it."""
    winner: NotRequired[Literal["red", "blue", "draw"]]
    won_by: NotRequired[Literal["H22", "H23"]]
    over: bool


def enemy_of(side: Side) -> Side:
    return "blue" if side == "red" else "red"

"""A hex map as plain data, which a terminal, a report or a page draws without asking the game."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.core.audience import REFEREE, Audience

Side = Literal["red", "blue"]
Terrain = Literal["plain", "forest", "mountain", "city", "base"]
BuildingKind = Literal["factory", "power-plant", "battery"]
BuildingStatus = Literal["working", "ordered", "demolishing"]
UnitType = Literal["infantry", "tank", "recon", "sapper", "battery"]
Reaction = Literal["overwatch", "evade", "self-destruct"]
Direction = Literal["N", "NE", "SE", "S", "SW", "NW"]

_REACTION_MARKS: dict[Reaction, str] = {"overwatch": "!", "evade": "~", "self-destruct": "*"}


class MapUnit(NamedTuple):
    side: Side
    type: UnitType
    health: int
    supply: int
    reaction: Reaction | None = None
    facing: Direction | None = None
    yet_to_act: bool = False
    """It is its side's turn, and it can still use its action."""
    low_supply: bool = False
    """It has at most 1 supply, so its side's next upkeep leaves it defenceless."""

    @property
    def reaction_mark(self) -> str:
        """The sign that every drawing puts beside a unit whose reaction is armed."""
        return _REACTION_MARKS[self.reaction] if self.reaction else ""


class MapBuilding(NamedTuple):
    kind: BuildingKind
    status: BuildingStatus


class MapTile(NamedTuple):
    name: str
    """The column's letters and the row's number, as in C4."""
    column: int
    """From 0, as is the row. The hexes are flat-topped, and odd columns sit half a tile lower."""
    row: int
    terrain: Terrain
    owner: Side | None = None
    connected: bool = False
    """Whether its owner's tiles join it to that side's main base."""
    building: MapBuilding | None = None
    watched_by: Sequence[Side] = ()
    """The sides whose overwatch covers it."""
    marked: bool = False
    """Picked out for the reader, as is each tile that a unit can move to."""
    unit: MapUnit | None = None


class HexMap(NamedTuple):
    title: str
    width: int
    """In tiles, as is the height."""
    height: int
    focus: str
    """The tile to keep in view when there is no room for the whole map."""
    tiles: Sequence[MapTile]
    """Every tile, down each column in turn."""
    legend: bool = True
    """Whether to explain the signs under the map. A short screen turns this off."""
    audience: Audience = REFEREE

    def at(self, column: int, row: int) -> MapTile:
        return self.tiles[column * self.height + row]

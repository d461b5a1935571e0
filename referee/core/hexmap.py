"""A hex map as plain data, which a terminal, a report or a page draws without asking the game."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from referee.core.audience import REFEREE, Audience

Side = Literal["red", "blue"]
"""The colours that a map can give to its sides."""
Tint = Literal["sand", "green", "grey", "tan", "violet"]
Direction = Literal["N", "NE", "SE", "S", "SW", "NW"]


class MapTerrain(NamedTuple):
    """A kind of ground, and how it is drawn."""

    name: str
    tint: Tint
    shape: str = ""
    """An SVG path around the middle of a tile, which is 80 wide and 70 high."""
    word: str = ""
    """In text, up to three characters."""
    sign: str = "_"
    """In text, one character for where a unit leaves no room for the word."""
    solid: bool = False
    """Nothing can stand on it, so in text its sign fills the tile."""


class MapUnit(NamedTuple):
    side: Side
    type: str
    """In text, its initial stands for it."""
    health: int
    supply: int
    reaction: str | None = None
    facing: Direction | None = None
    yet_to_act: bool = False
    """It is its side's turn, and it can still use its action."""
    low_supply: bool = False
    reaction_mark: str = ""
    """The character that every drawing puts beside it while its reaction is armed."""
    urgent: bool = False
    """In text, the mark must show even where that leaves no room for its supply."""


class MapBuilding(NamedTuple):
    kind: str
    status: str
    sign: str
    """In text, one character for where a unit leaves no room for its kind."""
    change: Literal["", "+", "-"] = ""
    """Whether it is going up or coming down."""


class MapTile(NamedTuple):
    name: str
    """The column's letters and the row's number, as in C4."""
    column: int
    """From 0, as is the row. The hexes are flat-topped, and odd columns sit half a tile lower."""
    row: int
    terrain: MapTerrain
    owner: Side | None = None
    connected: bool = False
    """An owned tile that is not connected is drawn as cut off."""
    building: MapBuilding | None = None
    watched_by: Sequence[Side] = ()
    marked: bool = False
    """Picked out for the reader, as is each tile that a unit can move to."""
    unit: MapUnit | None = None
    heat: float = 0
    """How much happened here, where the busiest tile is 1. Only a picture shows it."""


class MapSymbols(NamedTuple):
    """Everything that can appear on a game's maps, in the order of the legend."""

    terrains: Sequence[MapTerrain] = ()
    units: Mapping[str, str] = MappingProxyType({})
    """For each type, an SVG path that fits the upper half of a counter 40 across."""
    reactions: Mapping[str, str] = MappingProxyType({})
    """The mark of each."""
    legend: str = ""
    """What the signs mean when the map is drawn as text."""


class MapArrow(NamedTuple):
    """An order, drawn over the tiles. One that begins where it ends is a ring."""

    start: str
    end: str
    aimed: bool = False
    """Whether it is aimed at a unit, and not a move."""
    number: int = 0
    """Its place among several orders, which appear one after another."""


class HexMap(NamedTuple):
    title: str
    width: int
    """In tiles, as is the height."""
    height: int
    focus: str
    """The tile to keep in view when there is no room for the whole map."""
    tiles: Sequence[MapTile]
    """Every tile, down each column in turn."""
    symbols: MapSymbols
    legend: bool = True
    """Whether to explain the signs under the map. A short screen turns this off."""
    audience: Audience = REFEREE
    arrows: Sequence[MapArrow] = ()

    def at(self, column: int, row: int) -> MapTile:
        return self.tiles[column * self.height + row]

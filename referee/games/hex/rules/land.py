"""The part of a map that play never changes: its size, its terrain and its lines of sight."""

from functools import cache, cached_property, lru_cache

from referee.core.hexmap import Direction
from referee.games.hex.rules import grid
from referee.games.hex.state import TERRAIN, Terrain


class Land:
    """Each answer is worked out when it is first asked for, and then remembered."""

    def __init__(self, rows: tuple[str, ...]) -> None:
        self._rows = rows
        self.width, self.height = len(rows[0]), len(rows)
        self.terrain = cache(self._terrain)
        self.around = cache(self._around)
        self.neighbours = cache(self._neighbours)
        self.steps_from = cache(self._steps_from)
        self.obstacles = cache(self._obstacles)

    @cached_property
    def places(self) -> list[str]:
        """The cities and bases, by column and then by row."""
        return [
            grid.tile_at(column, row)
            for column in range(self.width)
            for row, marks in enumerate(self._rows)
            if TERRAIN[marks[column]] in ("city", "base")
        ]

    def has(self, tile: str) -> bool:
        column, row = grid.place(tile)
        return column < self.width and row < self.height

    def _terrain(self, tile: str) -> Terrain:
        column, row = grid.place(tile)
        return TERRAIN[self._rows[row][column]]

    def _around(self, tile: str) -> dict[Direction, str]:
        return {way: near for way, near in grid.around(tile).items() if self.has(near)}

    def _neighbours(self, tile: str) -> tuple[str, ...]:
        """The tiles next to this one that are not Mountains, by column and then by row."""
        level = (near for near in self.around(tile).values() if self.terrain(near) != "mountain")
        return tuple(sorted(level, key=grid.place))

    def entry_cost(self, tile: str, forest: int) -> int:
        """The moves that it takes to enter a tile, where a forest takes `forest` (HR1)."""
        return forest if self.terrain(tile) == "forest" else 1

    def _steps_from(self, tile: str, forest: int) -> tuple[tuple[str, int], ...]:
        """Each of a tile's `neighbours`, with its `entry_cost`."""
        return tuple((near, self.entry_cost(near, forest)) for near in self.neighbours(tile))

    def _obstacles(self, start: str, end: str) -> list[str]:
        """H2. A shot never strays more than a row outside the box around its ends."""
        (left, right), (top, bottom) = map(
            sorted, zip(grid.place(start), grid.place(end), strict=True)
        )
        rows = range(max(top - 1, 0), min(bottom + 2, self.height))
        box = (grid.tile_at(column, row) for column in range(left, right + 1) for row in rows)
        return grid.obstacles(start, end, (t for t in box if self.terrain(t) == "mountain"))


@lru_cache(maxsize=8)
def land_of(rows: tuple[str, ...]) -> Land:
    """One `Land` is shared by every position on the same map."""
    return Land(rows)

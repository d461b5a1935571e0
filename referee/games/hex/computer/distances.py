"""How far apart tiles are for a unit that must go round Mountains."""

from functools import lru_cache
from heapq import heappop, heappush

from referee.games.hex.rules.land import Land

NO_WAY = 10**6


class Distances(dict[str, int]):
    """The moves from each tile to one goal on an empty map, found only as far out as is asked."""

    def __init__(self, land: Land, goal: str, forest: int) -> None:
        self._land, self._forest = land, forest
        self._frontier = [(0, goal)]

    def __missing__(self, wanted: str) -> int:
        while self._frontier:
            far, tile = heappop(self._frontier)
            if tile not in self:
                self[tile] = far
                further = far + self._land.entry_cost(tile, self._forest)
                for near in self._land.neighbours(tile):
                    if near not in self:
                        heappush(self._frontier, (further, near))
                if tile == wanted:
                    return far
        return NO_WAY


@lru_cache(maxsize=256)
def distances_to(land: Land, goal: str, forest: int) -> Distances:
    return Distances(land, goal, forest)


@lru_cache(maxsize=8192)
def nearby(land: Land, tile: str, steps: int) -> tuple[str, ...]:
    """The tiles within so many steps of one, nearest first."""
    found = {tile: None}
    for _ in range(steps):
        found |= {near: None for each in found for near in land.neighbours(each)}
    return tuple(found)

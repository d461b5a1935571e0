"""Flat-topped hexes named like A1, with B, D, F… half a tile lower. All in whole numbers."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from math import lcm

from referee.core.display import Direction
from referee.core.errors import BadInput
from referee.core.values import column_letters, column_number, match, quoted

MAX_SIDE = 52

# Axial steps, clockwise from north.
_STEPS: dict[Direction, tuple[int, int]] = {
    "N": (0, -1),
    "NE": (1, -1),
    "SE": (1, 0),
    "S": (0, 1),
    "SW": (-1, 1),
    "NW": (-1, 0),
}
DIRECTIONS = tuple(_STEPS)
_COMPASS = ("north", "northeast", "southeast", "south", "southwest", "northwest")
_NAME = re.compile(r"([A-Z]{1,2})([1-9][0-9]{0,2})")


def tile_at(column: int, row: int) -> str:
    return f"{column_letters(column + 1)}{row + 1}"


def is_tile(text: str) -> bool:
    return bool(_NAME.fullmatch(text.upper()))


def read_tile(raw: object) -> str:
    if not is_tile(name := str(raw).strip().upper()):
        raise BadInput(f"{quoted(raw)} is not a tile; give its column and row, as in C4.")
    return name


def read_direction(raw: object) -> Direction:
    """A direction from its letters or its name: NE or north-east."""
    typed = str(raw).casefold().replace("-", "").replace(" ", "")
    if typed in _COMPASS:
        return DIRECTIONS[_COMPASS.index(typed)]
    return DIRECTIONS[DIRECTIONS.index(match(typed.upper(), DIRECTIONS, "direction", exactly=True))]


@cache
def place(tile: str) -> tuple[int, int]:
    """Its column and row, from 0."""
    letters = tile.rstrip("0123456789")
    return column_number(letters) - 1, int(tile.removeprefix(letters)) - 1


@cache
def _axial(tile: str) -> tuple[int, int]:
    column, row = place(tile)
    return column, row - column // 2


@cache
def around(tile: str) -> dict[Direction, str]:
    """The neighbour in each direction, except above row 1 and left of column A."""
    q, r = _axial(tile)
    places = {way: (q + dq, r + dr + (q + dq) // 2) for way, (dq, dr) in _STEPS.items()}
    return {way: tile_at(*at) for way, at in places.items() if min(at) >= 0}


def _offset(start: str, end: str) -> tuple[int, int]:
    (q, r), (to_q, to_r) = _axial(start), _axial(end)
    return to_q - q, to_r - r


@lru_cache(maxsize=16384)
def distance(start: str, end: str) -> int:
    dq, dr = _offset(start, end)
    return max(abs(dq), abs(dr), abs(dq + dr))


def heading(start: str, end: str) -> Direction | None:
    """The direction that leads straight from one tile to another, if one does."""
    far, offset = distance(start, end), _offset(start, end)
    return next((way for way, (q, r) in _STEPS.items() if (q * far, r * far) == offset), None)


@cache
def arc(facing: Direction, width: int) -> set[Direction]:
    """A direction and those beside it, `width` in all."""
    middle = DIRECTIONS.index(facing)
    return {DIRECTIONS[(middle + turn) % 6] for turn in range(-(width // 2), width // 2 + 1)}


def _measures(start: str, end: str) -> tuple[int, int, int]:
    """An offset along the three axes that cross a hex's edges. A hex spans -1 to 1 on each."""
    q, r = _offset(start, end)
    return q + 2 * r, 2 * q + r, q - r


def obstacles(start: str, end: str, mountains: Iterable[str]) -> list[str]:
    """The Mountains that stop a shot (H2): any it passes through, or a pair it runs between.

    The shot's progress is counted from 0 to `length`, chosen so that it crosses every edge at
    a whole number.
    """
    shot = _measures(start, end)
    length = lcm(*(abs(slope) for slope in shot if slope))
    stopping: list[str] = []
    along: dict[tuple[int, int], str] = {}
    for mountain in mountains:
        enters, leaves, on_edge = 0, length, False
        for slope, centre in zip(shot, _measures(start, mountain), strict=True):
            if slope:
                near, far = sorted((centre + side) * length // slope for side in (-1, 1))
                enters, leaves = max(enters, near), min(leaves, far)
            elif abs(centre) > 1:
                leaves = 0
            else:
                on_edge = on_edge or abs(centre) == 1
        if enters >= leaves or mountain in (start, end):
            continue
        if not on_edge:
            stopping.append(mountain)
        elif (other := along.setdefault((enters, leaves), mountain)) != mountain:
            stopping += [other, mountain]
    return sorted(stopping, key=place)

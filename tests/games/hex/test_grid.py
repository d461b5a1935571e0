from fractions import Fraction
from itertools import combinations, product

import pytest

from referee.games.hex.rules import grid

TILES = [grid.tile_at(column, row) for column in range(6) for row in range(5)]


def test_neighbours_as_the_rule_page_gives_them():
    assert grid.around("A1") == {"SE": "B1", "S": "A2"}
    assert (grid.around("B1")["NE"], grid.around("B1")["SE"]) == ("C1", "C2")
    assert (grid.around("Z1")["NE"], grid.place("AZ52")) == ("AA1", (51, 51))


def test_h2_on_a_border_it_takes_a_mountain_on_each_side():
    # From A2 to C2 the shot runs between B1 and B2.
    assert grid.obstacles("A2", "C2", ["B1"]) == []
    assert grid.obstacles("A2", "C2", ["B1", "B2"]) == ["B1", "B2"]
    assert grid.obstacles("A1", "A3", ["A2"]) == ["A2"]


def centre(tile):
    """Squashed so that a hex's corners are whole: 2 to each side, and 1 up and down."""
    column, row = grid.place(tile)
    return 3 * column, 2 * row + column % 2


def touched(start, end):
    """For many points along the shot, the hexes nearest to it: found by distance alone."""
    (x0, y0), (x1, y1) = centre(start), centre(end)
    for step in range(1, 2 * 223, 2):  # odd 446ths never land on a corner at this size
        x, y = (a + (b - a) * Fraction(step, 446) for a, b in ((x0, x1), (y0, y1)))
        if step == 223:  # but the midpoint may be on an edge that the shot only crosses
            continue
        near = [t for t in TILES if abs(centre(t)[0] - x) <= 2 and abs(centre(t)[1] - y) <= 1]
        far = {t: (centre(t)[0] - x) ** 2 + 3 * (centre(t)[1] - y) ** 2 for t in near}
        nearest = frozenset(t for t in far if far[t] == min(far.values()))
        if len(nearest) == 2 or (nearest and abs(centre(min(nearest))[1] - y) < 1):
            yield nearest


@pytest.mark.parametrize("start", TILES[:10])
def test_sight_is_symmetric_and_agrees_with_geometry(start):
    for end in TILES:
        if end == start:
            continue
        walls = {wall for wall in touched(start, end) if not wall & {start, end}}
        others = [tile for tile in TILES if tile not in (start, end)]
        for mountains in (*combinations(others, 1), *combinations(others, 2)):
            blocked = any(wall <= set(mountains) for wall in walls)
            assert bool(grid.obstacles(start, end, mountains)) == blocked, (end, mountains)
            assert bool(grid.obstacles(end, start, mountains)) == blocked, (end, mountains)


def test_distance_is_the_fewest_steps():
    for start, end in product(TILES, TILES):
        steps, reached = 0, {start}
        while end not in reached:
            steps, reached = steps + 1, {n for tile in reached for n in grid.around(tile).values()}
        assert grid.distance(start, end) == steps

"""The sides, tiles and units of a hex game, for the log and for corrections.

A unit is known as rulings name it, by its side, type and tile: "Red Tank D3". Nothing else is
stored about which unit is which, so `pieces` works that out from where they stand.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from referee.core.explain import HouseRules
from referee.core.stats import THE_GAME, Fact, Roster
from referee.core.table import Moment
from referee.core.values import Data
from referee.games.hex import view
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board, land_of
from referee.games.hex.state import HEX, SIDES, UNIT_STATS, Unit, unit_name, unit_title

_NAMING_INPUTS = ("from_tile", "via", "to_tile", "tile", "what")
_BY_TILE = ("units", "owners", "buildings", "orders", "demolishing")


def names(whole: Data) -> Iterator[str]:
    """The units and sides. Tiles are left out: a correction finds their ground under THE_GAME."""
    units = HEX.of(whole)["units"]
    yield from (unit_name(units[tile], tile) for tile in sorted(units, key=grid.place))
    yield from (side.title() for side in SIDES)
    yield THE_GAME


def facts(whole: Data, rules: HouseRules, name: str) -> Sequence[Fact]:
    board = Board(HEX.of(whole), rules)
    if name == THE_GAME:
        return _game_facts(board)
    if (side := name.lower()) in SIDES:
        return [Fact(f"{name}'s money", "money", f"${board.state['money'][side]}")]
    tile = name.rpartition(" ")[2]
    if name == tile:
        return _tile_facts(board, tile) if tile in board.terrain else ()
    return _unit_facts(board, tile) if tile in board.units and board.named(tile) == name else ()


def _game_facts(board: Board) -> list[Fact]:
    own = view.settings(board.state)
    for tile in board.terrain:
        own |= {fact.title: fact.value for fact in _ground_facts(board, tile) if fact.value}
    return [Fact(title, title, value) for title, value in own.items()]


def _ground_facts(board: Board, tile: str) -> list[Fact]:
    building: str | None = board.building(tile)
    if tile in board.state["demolishing"]:
        building = f"{building} being demolished"
    return [
        Fact(f"{tile}, terrain", "", board.terrain[tile]),
        Fact(f"{tile}, owner", "owner", board.owners.get(tile)),
        Fact(f"{tile}, building", "building", building),
        Fact(f"{tile}, order", "order", board.state["orders"].get(tile)),
    ]


def _tile_facts(board: Board, tile: str) -> list[Fact]:
    found = _ground_facts(board, tile)
    if unit := board.units.get(tile):
        found += [
            Fact(f"{tile}, unit", "unit", unit_title(unit)),
            Fact(f"{tile}, health", "health", unit["health"]),
            Fact(f"{tile}, supply", "supply", unit["supply"]),
            Fact(f"{tile}, reaction", "reaction", board.reaction(tile) or None),
        ]
    return found


def _unit_facts(board: Board, tile: str) -> list[Fact]:
    unit, name = board.units[tile], board.named(tile)
    changes_sides = unit["type"] == "battery"
    return [
        Fact(unit_title(unit), "tile", tile),
        *([Fact(f"Battery {tile}, side", "side", unit["side"])] if changes_sides else []),
        *UNIT_STATS.facts(name, unit),
        Fact(f"{name}, acted", "acted", "acted" in unit["done"]),
        Fact(f"{name}, reaction", "reaction", board.reaction(tile) or None),
    ]


def took_part(moment: Moment) -> set[str]:
    event = moment.event
    after = HEX.get(moment.after)
    if after is None or event["kind"] == "hex.fight":
        return set()
    sides: set[str] = set()
    tiles: set[str] = set()
    if event["kind"] == "hex.start":
        tiles = set(land_of(tuple(after["terrain"])).terrain)
        states = [after]
    else:
        states = [HEX.of(moment.before), after]
        for key in _NAMING_INPUTS:
            if (named := event["inputs"].get(key, "game")) != "game":
                (sides if named in SIDES else tiles).add(named)
        for part in _BY_TILE:
            was, now = moment.before[HEX.name][part], moment.after[HEX.name][part]
            if was is not now:
                tiles.update(tile for tile in was | now if was.get(tile) != now.get(tile))
    if event["kind"] in ("hex.start", "hex.end-turn", "hex.end"):
        sides.update(SIDES)
    elif event["kind"] != "hex.adjust":
        sides.add(after["to_play"])
    found = set(tiles)
    for state in states:
        for tile in tiles:
            if unit := state["units"].get(tile):
                found.add(unit_name(unit, tile))
                sides.add(unit["side"])
    return found | {side.title() for side in sides}


def pieces(before: Data, after: Data) -> Iterator[tuple[str, str]]:
    """The name in two states of each unit that has moved, come, gone or changed sides.

    An event moves at most one unit of each side, so across one event this is exact. Across
    several, a unit is taken to be the nearest of its kind, which sets a real table right.
    """
    was, now = _units(before), _units(after)

    def left(here: dict[str, Unit], there: dict[str, Unit]) -> list[str]:
        changed = [tile for tile, unit in here.items() if there.get(tile) is not unit]
        return [t for t in changed if t not in there or _kind(here[t]) != _kind(there[t])]

    arrived = left(now, was)
    for tile in left(was, now):
        if was[tile]["type"] == "battery":  # it never moves, but can change sides (H21)
            alike = [each for each in arrived if each == tile and now[each]["type"] == "battery"]
        else:
            alike = [each for each in arrived if _kind(now[each]) == _kind(was[tile])]
        if end := min(alike, key=partial(grid.distance, tile), default=None):
            arrived.remove(end)
        yield unit_name(was[tile], tile), unit_name(now[end], end) if end else ""
    yield from (("", unit_name(now[tile], tile)) for tile in arrived)


def _units(whole: Data) -> dict[str, Unit]:
    state = HEX.get(whole)
    return state["units"] if state else {}


def _kind(unit: Unit) -> tuple[str, str]:
    return unit["type"], unit["side"]


ROSTER = Roster(names, facts, took_part, pieces=pieces)

"""Scenario files: a map, who owns what, and the opening units."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from referee.core import values
from referee.core.errors import BadInput
from referee.core.explain import HouseRules, Key
from referee.core.fields import Option
from referee.core.hexmap import Direction, Side
from referee.core.names import folded, match, one_of
from referee.core.values import Data, quoted
from referee.files.builtin import data_path
from referee.files.toml import read_toml
from referee.games.hex import keys
from referee.games.hex.rules import grid, turns
from referee.games.hex.rules.board import Board
from referee.games.hex.state import (
    DONE,
    KINDS,
    REACTIONS,
    SIDES,
    TERRAIN,
    TYPES,
    Bases,
    HexState,
    Money,
    Unit,
)

if TYPE_CHECKING:
    from referee.games.hex.scenario_file import ScenarioFile, SidesEntry, UnitEntry

T = TypeVar("T")

_OWNERS: dict[str, Side | None] = {"R": "red", "B": "blue", ".": None}

SUGGESTED = "valley"
_NOTES = {
    "skirmish": "for learning",
    "passes": "a larger map",
    "frontier": "the largest map",
    SUGGESTED: "suggested for a real game",
}
"""What a menu says of each built-in scenario."""


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted(data_path("scenarios").glob("*.toml"))}


def menu() -> list[Option]:
    return [Option(name, f"{read(name)['name']} ({note})") for name, note in _NOTES.items()]


def locate(raw: object) -> str:
    """A built-in scenario's full name, or the path of a file."""
    text = values.remark(raw)
    if re.search(r"[./\\]", text) or Path(text).is_file():
        return text
    return match(text, built_in(), "scenario file or built-in scenario")


def read(name: str) -> Data:
    path = Path(name) if Path(name).is_file() else built_in().get(name, Path(name))
    document = read_toml(path)
    return document if "name" in map(folded, document) else {"name": path.stem, **document}


def under_house_rules(document: Data, rules: HouseRules) -> Data:
    """A scenario without its money, if the group has set its own. A saved position keeps it."""
    begun = next((document[key] for key in document if folded(key) == "turn_begun"), False)
    if not rules.set_by_group(keys.START_MONEY) or _read("turn_begun", values.yes_no, begun):
        return document
    return {key: value for key, value in document.items() if folded(key) != "money"}


def _rows(text: str, marks: Collection[str], what: str) -> list[str]:
    rows = [row for line in text.upper().splitlines() if (row := re.sub(r"[\s,;]", "", line))]
    if not rows or max(len(rows), *map(len, rows)) > grid.MAX_SIDE:
        raise BadInput(f"`{what}` must be from 1 by 1 to {grid.MAX_SIDE} by {grid.MAX_SIDE} tiles.")
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise BadInput(
                f"`{what}` row {number + 1} has {len(row)} tiles, but row 1 has {len(rows[0])}."
            )
        for column, mark in enumerate(row):
            if mark not in marks:
                tile = grid.tile_at(column, number)
                where = f"`{what}` row {number + 1} has {quoted(mark)} at {tile}"
                raise BadInput(f"{where}; the marks are {' '.join(marks)}")
    return rows


def opened(document: Data, rules: HouseRules) -> Board:
    """The board of a scenario, under its own [rules] and with its first turn begun."""
    from referee.games.hex.scenario_file import checked  # pydantic is slow to import

    file = checked(document)
    board = _set_up(file, _read("rules", rules.with_own, file.rules))
    if not _read("turn_begun", values.yes_no, file.turn_begun):
        turns.begin(board)
    return board


def _set_up(file: "ScenarioFile", rules: HouseRules) -> Board:
    from referee.games.hex.scenario_file import SidesEntry

    terrain = _rows(file.terrain, TERRAIN, "terrain")
    owned = _rows(file.owners, _OWNERS, "owners")
    shapes = [f"{len(rows[0])} by {len(rows)}" for rows in (terrain, owned)]
    if shapes[0] != shapes[1]:
        raise BadInput(f"`terrain` is {shapes[0]} (columns by rows) but `owners` is {shapes[1]}.")
    owners = {
        grid.tile_at(column, row): side
        for row, marks in enumerate(owned)
        for column, mark in enumerate(marks)
        if (side := _OWNERS[mark])
    }
    money = file.money or SidesEntry()
    stated = (money.red, money.blue)
    red, blue = (
        rules[keys.START_MONEY] if amount is None else values.points(amount) for amount in stated
    )
    state = HexState(
        name=values.name(file.name),
        terrain=terrain,
        bases=Bases(red="", blue=""),
        owners=owners,
        buildings={},
        orders={},
        demolishing={},
        units={},
        money=Money(red=red, blue=blue),
        turn=_read("turn", values.positive_stat, file.turn),
        to_play=_read("to_play", one_of(SIDES, "side"), file.to_play),
        focus="A1",
        over=False,
    )
    if rules.own:
        state["rules"] = dict(rules.own)
    board = Board(state, rules)
    _find_bases(board, file.bases or SidesEntry())
    _place_units(board, file.unit)
    _place_buildings(board, file.buildings)
    _place_works(board, file)
    for tile in board.tiles():
        check_tile(board, tile)
    board.changes.clear()
    for type in TYPES:
        if any(unit["type"] == type for unit in board.units.values()):
            board.explain_stats(type)
    if None in stated:
        board.say("setup", f"A side starts with ${rules[keys.START_MONEY]}.", keys.START_MONEY)
    return board


def _read(key: str, parse: Callable[[Any], T], raw: object) -> T:
    try:
        return parse(raw)
    except BadInput as error:
        raise BadInput(f"`{key}`: {error}") from None


def _find_bases(board: Board, stated: "SidesEntry") -> None:
    """A base is its owner's, unless `bases` says whose it was before it was captured."""
    bases = board.state["bases"]
    for whose_base, raw in zip(SIDES, (stated.red, stated.blue), strict=True):
        if raw is not None:
            tile = _read("bases", board.tile, raw)
            if board.terrain(tile) != "base" or tile in bases.values():
                raise BadInput(
                    f"`bases` must give each side a B of its own, and {tile} is not one."
                )
            bases[whose_base] = tile
    for tile in board.tiles():
        if board.terrain(tile) == "base" and tile not in bases.values():
            side = board.owners.get(tile)
            if side is None or bases[side]:
                whose = f"is {side}'s second" if side else "has no owner"
                raise BadInput(f"The main base at {tile} {whose}; each side owns exactly one.")
            bases[side] = tile
    for side in SIDES:
        if not bases[side]:
            raise BadInput(
                f"{side.title()} has no main base: mark a B that `owners` gives to {side}."
            )
    board.state["focus"] = bases[board.side]


def _place_units(board: Board, entries: "list[UnitEntry]") -> None:
    for number, entry in enumerate(entries, 1):
        try:
            _place_unit(board, entry)
        except BadInput as error:
            raise BadInput(f"Unit {number} at {quoted(entry.at)}: {error}") from None


def _place_unit(board: Board, entry: "UnitEntry") -> None:
    tile = board.tile(entry.at)
    if tile in board.units:
        raise BadInput(f"{tile} already has a unit; two cannot share a tile.")
    unit = board.muster(tile, one_of(SIDES, "side")(entry.side), one_of(TYPES, "type")(entry.type))
    stats = keys.STATS[unit["type"]]
    if entry.health is not None:
        unit["health"] = _up_to(board, stats.health, 1, entry.health)
    if entry.supply is not None:
        unit["supply"] = _up_to(board, stats.supply, 0, entry.supply)
    if entry.moves is not None:
        unit["moves"] = _read("moves", values.stat, entry.moves)
    unit["done"] = sorted({one_of(DONE, "word for `done`")(word) for word in entry.done})
    facing = None if entry.facing is None else grid.read_direction(entry.facing)
    if (_read("armed", values.yes_no, entry.armed) or facing) and not arm(unit, facing):
        raise BadInput("Infantry and Tanks arm with `facing`; Recons and Sappers with `armed`.")
    if unit["type"] == "battery":
        board.state["buildings"][tile] = "battery"


def _up_to(board: Board, key: Key[int], least: int, raw: object) -> int:
    try:
        return values.whole(least, board.rules[key])(raw)
    except BadInput as error:
        raise BadInput(f"{str(error).removesuffix('.')} (hex.{key.name}).") from None


def arm(unit: Unit, facing: Direction | None) -> bool:
    """Arm a unit's reaction outside play, if it has one and the facing suits it."""
    reaction = REACTIONS.get(unit["type"])
    if reaction is None or (reaction == "overwatch") != bool(facing):
        return False
    unit["reaction"] = reaction
    if facing:
        unit["facing"] = facing
    return True


def _place_buildings(board: Board, buildings: dict[str, object]) -> None:
    for at, word in buildings.items():
        tile, kind = board.tile(at), one_of(KINDS, f"building for {at}")(word)
        if board.state["buildings"].setdefault(tile, kind) != kind:
            raise BadInput(f"{tile} is given two buildings; keep one.")
        if kind == "battery" and tile not in board.units and tile in board.owners:
            board.muster(tile, board.owners[tile], "battery")


def _place_works(board: Board, file: "ScenarioFile") -> None:
    """The buildings that are ordered, and those that are being demolished."""
    state = board.state
    for at, word in file.orders.items():
        state["orders"][board.tile(at)] = one_of(KINDS, f"order for {at}")(word)
    for tile in dict.fromkeys(_read("demolishing", board.tile, at) for at in file.demolishing):
        if tile not in state["buildings"]:
            raise BadInput(f"`demolishing` names {tile}, which has no building.")
        state["demolishing"][tile] = state["buildings"].pop(tile)


def check_tile(board: Board, tile: str) -> None:
    """Refuse a tile that no play could have led to."""
    unit, owner, terrain = board.units.get(tile), board.owners.get(tile), board.terrain(tile)
    building, order = board.building(tile), board.state["orders"].get(tile)
    if terrain == "mountain" and (unit or owner):
        raise BadInput(f"{tile} is a Mountain, so it can have no {'unit' if unit else 'owner'}.")
    if (building or order) and terrain != "city":
        raise BadInput(f"{tile} is {terrain}, and only a city can have a {building or order}.")
    owner_is_on_it = unit is not None and unit["side"] == owner
    if order and (building or not owner or (order == "battery" and owner_is_on_it)):
        raise BadInput(f"An order at {tile} needs a plain city with an owner, empty for a battery.")
    built = building == "battery"
    manned = unit is not None and unit["type"] == "battery"
    if (built or manned) and not (built and manned and owner_is_on_it):
        raise BadInput(
            f"A battery at {tile} needs a city of its own side, with no other unit on it."
        )

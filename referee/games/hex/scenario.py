"""Scenario files: a map, who owns what, and the opening units."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, cast

from referee.core import values
from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.core.names import folded, match, suggestion
from referee.core.values import quoted
from referee.files.builtin import data_path
from referee.files.toml import read_toml
from referee.games.hex import grid
from referee.games.hex.board import Board
from referee.games.hex.state import KINDS, SIDES, TERRAIN, TYPES, Bases, Money, Side, Table

_OWNERS: dict[str, Side | None] = {"R": "red", "B": "blue", ".": None}


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted(data_path("scenarios").glob("*.toml"))}


def locate(raw: object) -> str:
    """A built-in scenario's full name, or the path of a file."""
    text = values.remark(raw)
    if re.search(r"[./\\]", text) or Path(text).is_file():
        return text
    return match(text, built_in(), "scenario file or built-in scenario")


def read(name: str) -> values.Table:
    path = Path(name) if Path(name).is_file() else built_in().get(name, Path(name))
    document = read_toml(path)
    return document if "name" in map(folded, document) else {"name": path.stem, **document}


def _fields(
    table: Any, known: Collection[str], required: Collection[str], what: str
) -> values.Table:
    if not isinstance(table, dict):
        raise BadInput(f"{what} must be a table of {', '.join(known)}.")
    fields = {}
    for key, value in table.items():
        name = folded(key).replace("units", "unit")
        if name not in known or name in fields:
            raise BadInput(f"{what} cannot take {quoted(key)} here. {suggestion(key, known)}")
        fields[name] = value
    if lacking := [name for name in required if name not in fields]:
        raise BadInput(f"{what} needs `{lacking[0]}`.")
    return fields


def _rows(text: Any, marks: Collection[str], what: str) -> list[str]:
    if not isinstance(text, str):
        raise BadInput(f"`{what}` must be text: a line of marks for each row.")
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


def set_up(document: values.Table, rules: HouseRules) -> Board:
    known = ("name", "terrain", "owners", "money", "buildings", "unit")
    fields = _fields(document, known, known[:3], "A scenario")
    terrain, owned = (
        _rows(fields["terrain"], TERRAIN, "terrain"),
        _rows(fields["owners"], _OWNERS, "owners"),
    )
    shapes = [f"{len(rows[0])} by {len(rows)}" for rows in (terrain, owned)]
    if shapes[0] != shapes[1]:
        raise BadInput(f"`terrain` is {shapes[0]} (columns by rows) but `owners` is {shapes[1]}.")
    owners = {
        grid.tile_at(column, row): side
        for row, marks in enumerate(owned)
        for column, mark in enumerate(marks)
        if (side := _OWNERS[mark])
    }
    stated = _fields(fields.get("money", {}), SIDES, (), "`money`")
    red, blue = (values.points(stated.get(side, rules.whole("start_money"))) for side in SIDES)
    table = Table(
        name=values.name(fields["name"]),
        terrain=terrain,
        bases=Bases(red="", blue=""),
        owners=owners,
        buildings={},
        orders={},
        demolishing={},
        units={},
        money=Money(red=red, blue=blue),
        turn=1,
        to_play="red",
        focus="A1",
        over=False,
    )
    board = Board(table, rules)
    _find_bases(board)
    _place_units(board, fields.get("unit", []))
    _place_buildings(board, fields.get("buildings", {}))
    for tile in board.tiles():
        check_tile(board, tile)
    board.changes.clear()
    for type in TYPES:
        if any(unit["type"] == type for unit in board.units.values()):
            board.explain_stats(type)
    if len(stated) < len(SIDES):
        board.say("setup", f"A side starts with ${rules.whole('start_money')}.", "start_money")
    return board


def _find_bases(board: Board) -> None:
    bases = board.table["bases"]
    for tile in board.tiles():
        if board.terrain(tile) == "base":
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
    board.table["focus"] = bases["red"]


def _place_units(board: Board, units: Any) -> None:
    if not isinstance(units, list):
        raise BadInput("Each unit must begin with [[unit]].")
    for number, entry in enumerate(units, 1):
        known = ("side", "type", "at", "health", "supply")
        fields = _fields(entry, known, known[:3], f"Unit {number}")
        try:
            tile = board.tile(fields["at"])
            if tile in board.units:
                raise BadInput(f"{tile} already has a unit; two cannot share a tile.")
            side, type = (
                match(str(fields["side"]), SIDES, "side"),
                match(str(fields["type"]), TYPES, "type"),
            )
            unit = board.muster(tile, cast(Any, side), cast(Any, type))
            unit["health"] = values.whole(1, unit["health"])(fields.get("health", unit["health"]))
            unit["supply"] = values.whole(0, unit["supply"])(fields.get("supply", unit["supply"]))
        except BadInput as error:
            raise BadInput(f"Unit {number} at {quoted(fields['at'])}: {error}") from None
        if type == "battery":
            board.table["buildings"][tile] = "battery"


def _place_buildings(board: Board, buildings: Any) -> None:
    if not isinstance(buildings, dict):
        raise BadInput('`buildings` must be a table, as in { B2 = "factory" }.')
    for at, word in buildings.items():
        tile, kind = board.tile(at), cast(Any, match(str(word), KINDS, f"building for {at}"))
        if board.table["buildings"].setdefault(tile, kind) != kind:
            raise BadInput(f"{tile} is given two buildings; keep one.")
        if kind == "battery" and tile not in board.units and tile in board.owners:
            board.muster(tile, board.owners[tile], "battery")


def check_tile(board: Board, tile: str) -> None:
    """Refuse a tile that no play could have led to."""
    unit, owner, terrain = board.units.get(tile), board.owners.get(tile), board.terrain(tile)
    building, order = board.building(tile), board.table["orders"].get(tile)
    if terrain == "mountain" and (unit or owner):
        raise BadInput(f"{tile} is a Mountain, so it can have no {'unit' if unit else 'owner'}.")
    if (building or order) and terrain != "city":
        raise BadInput(f"{tile} is {terrain}, and only a city can have a {building or order}.")
    if order and (building or not owner or (order == "battery" and unit and unit["side"] == owner)):
        raise BadInput(f"An order at {tile} needs a plain city with an owner, empty for a battery.")
    manned = unit is not None and unit["type"] == "battery" and unit["side"] == owner
    if (building == "battery" or (unit and unit["type"] == "battery")) and not (
        manned and building == "battery"
    ):
        raise BadInput(
            f"A battery at {tile} needs a city of its own side, with no other unit on it."
        )

"""Scenario files, read and written: a map, who owns what, and the units."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Literal, NotRequired, TypedDict, get_args

import tomli_w

from referee.core import values
from referee.core.display import Direction, Side
from referee.core.errors import BadInput
from referee.core.errors import reading as reading
from referee.core.fields import Option, each
from referee.core.result import HouseRules
from referee.core.shapes import Count, Name, Points, Rules, Tables, Words, called, read_model, words
from referee.core.values import Data, folded, match, one_of, quoted
from referee.files.toml import data_path, read_toml
from referee.games.hex import keys
from referee.games.hex.rules import grid, turns
from referee.games.hex.rules.board import Board
from referee.games.hex.state import (
    KINDS,
    REACTIONS,
    SIDES,
    TERRAIN,
    TYPES,
    BuildingKind,
    HexState,
    Mark,
    Unit,
    UnitType,
)

_OWNERS: dict[str, Side | None] = {"R": "red", "B": "blue", ".": None}

SUGGESTED = "valley"
_NOTES = {
    "skirmish": "for learning",
    "passes": "a larger map",
    "frontier": "the largest map",
    SUGGESTED: "suggested for a real game",
}
"""What a menu says of each built-in scenario."""


def _marks(raw: object) -> str:
    if not isinstance(raw, str):
        raise BadInput("it must be text, with a line of marks for each row.")
    return raw


def _works(raw: object) -> dict[str, BuildingKind]:
    if not isinstance(raw, dict):
        raise BadInput('it must be a table, as in { B2 = "factory" }.')
    return {at: one_of(KINDS, f"building for {at}")(word) for at, word in raw.items()}


_Side = Annotated[Side, one_of(SIDES, "side")]
_Switch = Annotated[bool, values.yes_no]


class _Money(TypedDict, total=False):
    red: Points
    blue: Points


class _Bases(TypedDict, total=False):
    red: Words
    blue: Words


class _Unit(TypedDict):
    side: _Side
    type: Annotated[UnitType, one_of(TYPES, "type")]
    at: Words
    health: NotRequired[Count]
    supply: NotRequired[Count]
    moves: NotRequired[Count]
    done: NotRequired[Annotated[list[Mark], each(one_of(get_args(Mark), "word for `done`"))]]
    armed: NotRequired[_Switch]
    facing: NotRequired[Annotated[Direction, grid.read_direction]]


class _File(TypedDict):
    """What a scenario file may hold."""

    name: Name
    terrain: Annotated[str, _marks]
    owners: Annotated[str, _marks]
    turn: NotRequired[Annotated[int, values.positive_stat]]
    to_play: NotRequired[_Side]
    turn_begun: NotRequired[_Switch]
    money: NotRequired[_Money]
    bases: NotRequired[_Bases]
    buildings: NotRequired[Annotated[dict[str, BuildingKind], _works]]
    orders: NotRequired[Annotated[dict[str, BuildingKind], _works]]
    demolishing: NotRequired[Annotated[list[str], each(words)]]
    unit: NotRequired[Annotated[list[_Unit], Tables("unit", grid.MAX_SIDE**2)]]
    rules: NotRequired[Rules]


def _checked(document: Data) -> _File:
    file: _File = read_model(document, _File, "The scenario")
    return file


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
    if not rules.set_by_group(keys.START_MONEY) or _checked(document).get("turn_begun"):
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
    file = _checked(document)
    with reading("`rules`"):
        rules = rules.with_own(file.get("rules", {}))
    board = _set_up(file, rules)
    if not file.get("turn_begun"):
        turns.begin(board)
    return board


def _set_up(file: _File, rules: HouseRules) -> Board:
    terrain = _rows(file["terrain"], TERRAIN, "terrain")
    owned = _rows(file["owners"], _OWNERS, "owners")
    shapes = [f"{len(rows[0])} by {len(rows)}" for rows in (terrain, owned)]
    if shapes[0] != shapes[1]:
        raise BadInput(f"`terrain` is {shapes[0]} (columns by rows) but `owners` is {shapes[1]}.")
    owners = {
        grid.tile_at(column, row): side
        for row, marks in enumerate(owned)
        for column, mark in enumerate(marks)
        if (side := _OWNERS[mark])
    }
    money, usual = file.get("money", {}), rules[keys.START_MONEY]
    state = HexState(
        name=file["name"],
        terrain=terrain,
        bases={"red": "", "blue": ""},
        owners=owners,
        buildings={},
        orders={},
        demolishing={},
        units={},
        money={"red": money.get("red", usual), "blue": money.get("blue", usual)},
        turn=file.get("turn", 1),
        to_play=file.get("to_play", "red"),
        focus="A1",
        over=False,
    )
    if rules.own:
        state["rules"] = dict(rules.own)
    board = Board(state, rules)
    _find_bases(board, file.get("bases", {}))
    for place, entry in enumerate(file.get("unit", ()), 1):
        with reading(called("Unit", place, entry)):
            _place_unit(board, entry)
    _place_buildings(board, file)
    for tile in board.terrain:
        check_tile(board, tile)
    board.changes.clear()
    for type in TYPES:
        if any(unit["type"] == type for unit in board.units.values()):
            board.explain_stats(type)
    if len(money) < len(SIDES):
        board.say("setup", f"A side starts with ${usual}.", keys.START_MONEY)
    return board


def _find_bases(board: Board, stated: _Bases) -> None:
    """A base is its owner's, unless `bases` says whose it was before it was captured."""
    bases = board.state["bases"]
    for whose_base in filter(stated.__contains__, SIDES):
        with reading("`bases`"):
            tile = board.tile(stated[whose_base])
        if board.terrain[tile] != "base" or tile in bases.values():
            raise BadInput(f"`bases` must give each side a B of its own, and {tile} is not one.")
        bases[whose_base] = tile
    for tile, terrain in board.terrain.items():
        if terrain == "base" and tile not in bases.values():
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


def _place_unit(board: Board, entry: _Unit) -> None:
    tile = board.tile(entry["at"])
    if tile in board.units:
        raise BadInput(f"{tile} already has a unit; two cannot share a tile.")
    unit = board.muster(tile, entry["side"], entry["type"])
    unit["health"] = _up_to(unit, "health", 1, entry.get("health"))
    unit["supply"] = _up_to(unit, "supply", 0, entry.get("supply"))
    unit["moves"] = entry.get("moves", unit["moves"])
    unit["done"] = sorted(set(entry.get("done", ())))
    if (entry.get("armed") or "facing" in entry) and not arm(unit, entry.get("facing")):
        raise BadInput("Infantry and Tanks arm with `facing`; Recons and Sappers with `armed`.")
    if unit["type"] == "battery":
        board.state["buildings"][tile] = "battery"


def _up_to(fresh: Unit, stat: Literal["health", "supply"], least: int, given: int | None) -> int:
    """A unit's stat as the file gives it, which may not pass that of a fresh unit."""
    if given is None:
        return fresh[stat]
    if least <= given <= fresh[stat]:
        return given
    key = f"hex.{fresh['type']}.{stat}"
    raise BadInput(f"'{given}' is not a whole number from {least} to {fresh[stat]:,} ({key}).")


def arm(unit: Unit, facing: Direction | None) -> bool:
    """Arm a unit's reaction outside play, if it has one and the facing suits it."""
    reaction = REACTIONS.get(unit["type"])
    if reaction is None or (reaction == "overwatch") != bool(facing):
        return False
    unit["reaction"] = reaction
    if facing:
        unit["facing"] = facing
    return True


def put_up(board: Board, tile: str, kind: BuildingKind) -> None:
    """Finish a building outside play. A battery gets its unit, if the tile is owned and empty."""
    board.state["buildings"][tile] = kind
    if kind == "battery" and tile not in board.units and tile in board.owners:
        board.muster(tile, board.owners[tile], "battery")


def _place_buildings(board: Board, file: _File) -> None:
    """Those that stand, those that are ordered, and those that are being demolished."""
    state = board.state
    for at, kind in file.get("buildings", {}).items():
        tile = board.tile(at)
        if state["buildings"].get(tile, kind) != kind:
            raise BadInput(f"{tile} is given two buildings; keep one.")
        put_up(board, tile, kind)
    state["orders"] = {board.tile(at): kind for at, kind in file.get("orders", {}).items()}
    with reading("`demolishing`"):
        for tile in dict.fromkeys(map(board.tile, file.get("demolishing", ()))):
            if tile not in state["buildings"]:
                raise BadInput(f"{tile} has no building.")
            state["demolishing"][tile] = state["buildings"].pop(tile)


def check_tile(board: Board, tile: str) -> None:
    """Refuse a tile that no play could have led to."""
    unit, owner, terrain = board.units.get(tile), board.owners.get(tile), board.terrain[tile]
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


def as_scenario(board: Board) -> str:
    state = board.state
    owners = [board.owners.get(tile, ".")[0] for tile in board.terrain]
    height = board.land.height
    standing = state["buildings"] | state["demolishing"]
    held_bases = all(board.owners.get(state["bases"][side]) == side for side in SIDES)
    tables: Data = {
        "demolishing": sorted(state["demolishing"], key=grid.place),
        "money": state["money"],
        "bases": {} if held_bases else state["bases"],
        "buildings": standing,
        "orders": state["orders"],
        "rules": state.get("rules"),
    }
    parts = [
        tomli_w.dumps({"name": state["name"], "turn": state["turn"], "to_play": board.side}),
        "turn_begun = true  # its income and resupply are already counted\n",
        "# . plain   F forest   M Mountain   C city   B main base\n",
        _drawn("terrain", state["terrain"]),
        "# r red   b blue   . nobody\n",
        _drawn("owners", (owners[row::height] for row in range(height))),
        tomli_w.dumps({key: table for key, table in tables.items() if table}),
    ]
    for side in SIDES:
        for tile in board.units_of(side):
            parts.append("\n[[unit]]\n" + tomli_w.dumps(_unit(board, tile)))
    return "".join(parts)


def _drawn(key: str, rows: Iterable[Iterable[str]]) -> str:
    lines = "".join(" ".join(row) + "\n" for row in rows)
    return f'{key} = """\n{lines}"""\n'


def _unit(board: Board, tile: str) -> Data:
    """A unit's entry: only what differs from a fresh one, so that house rules set the rest."""
    unit = board.units[tile]
    entry: Data = {"side": unit["side"], "type": unit["type"], "at": tile}
    full = board.full(unit["type"])
    if unit["health"] < full.health:
        entry["health"] = unit["health"]
    if unit["supply"] < full.supply:
        entry["supply"] = unit["supply"]
    if unit["moves"] != full.moves:
        entry["moves"] = unit["moves"]
    if unit["done"]:
        entry["done"] = unit["done"]
    if "facing" in unit:
        entry["facing"] = unit["facing"]
    elif "reaction" in unit:
        entry["armed"] = True
    return entry


def left_out(board: Board, house: Iterable[str]) -> list[str]:
    """What a scenario cannot hold of this game. `house` is the house-rule keys that are set."""
    lost = []
    if own := sorted(key for key in house if key.startswith("hex.")):
        lost.append(f"Your house rules are not saved with it; set these again: {', '.join(own)}.")
    if board.state["over"]:
        lost.append("A scenario holds no result, so this position opens as a game under way.")
    for tile, unit in board.units.items():
        full, name = board.full(unit["type"]), board.named(tile)
        if unit["health"] > full.health or unit["supply"] > full.supply:
            lost.append(f"{name} is over its full health or supply, and opens at full.")
    return lost

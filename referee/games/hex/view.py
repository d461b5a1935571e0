"""A hex game in words and as data."""

from collections.abc import Mapping
from typing import TypeVar

from referee.core import values
from referee.core.explain import HouseRules
from referee.core.result import Result
from referee.games.hex import drawing, grid
from referee.games.hex.board import Board
from referee.games.hex.state import Table

T = TypeVar("T")


def outcome(table: Table) -> str:
    winner = table.get("winner")
    return "no result" if winner is None else "a draw" if winner == "draw" else f"{winner} wins"


def standing(table: Table) -> str:
    now = outcome(table) if table["over"] else f"{table['to_play']} to play"
    return (
        f"turn {table['turn']}, {now}. Red ${table['money']['red']}, blue ${table['money']['blue']}"
    )


def stage(table: Table) -> str:
    return "" if table["over"] else f"Turn {table['turn']}, {table['to_play']}"


def _by_tile(things: Mapping[str, T]) -> dict[str, T]:
    return {tile: things[tile] for tile in sorted(things, key=grid.place)}


def facts(table: Table) -> values.Table:
    keys = ("side", "type", "health", "supply", "moves", "reaction")
    units = _by_tile(table["units"])
    return {
        "name": table["name"],
        "turn": table["turn"],
        "to_play": table["to_play"],
        "money": table["money"],
        "owners": _by_tile(table["owners"]),
        "buildings": _by_tile(table["buildings"]),
        "units": {tile: {key: unit.get(key) for key in keys} for tile, unit in units.items()},
        "orders": _by_tile(table["orders"]),
        "winner": table.get("winner"),
        "demolishing": _by_tile(table["demolishing"]),
        "facing": {tile: unit["facing"] for tile, unit in units.items() if "facing" in unit},
        "terrain": table["terrain"],
        "over": table["over"],
    }


def board(state: values.Table, rules: HouseRules) -> Result:
    table: Table = state["hex"]
    blocks = drawing.picture(Board(table, rules), table["focus"])
    return Result(f"Hex: {standing(table)}", data=facts(table), blocks=blocks)

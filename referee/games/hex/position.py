"""The position of a game, written as a scenario file that opens as the same position."""

from collections.abc import Iterable

import tomli_w

from referee.core.values import Data
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board
from referee.games.hex.state import SIDES


def as_scenario(board: Board) -> str:
    state = board.state
    owners = (
        [board.owners.get(grid.tile_at(column, row), ".")[0] for column in range(board.width)]
        for row in range(board.height)
    )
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
        _drawn("owners", owners),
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
    """Only what differs from a fresh unit is written, so that house rules still set the rest."""
    unit = board.units[tile]
    stats = keys.STATS[unit["type"]]
    entry: Data = {"side": unit["side"], "type": unit["type"], "at": tile}
    if unit["health"] < board.rules[stats.health]:
        entry["health"] = unit["health"]
    if unit["supply"] < board.rules[stats.supply]:
        entry["supply"] = unit["supply"]
    if unit["moves"] != board.rules[stats.moves]:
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
        stats = keys.STATS[unit["type"]]
        if unit["health"] > board.rules[stats.health] or unit["supply"] > board.rules[stats.supply]:
            lost.append(
                f"{board.named(tile)} is over its full health or supply, and opens at full."
            )
    return lost

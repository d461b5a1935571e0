"""Whose unit may do anything at all, and where it can go."""

import heapq

from referee.core.errors import BadInput, Illegal
from referee.core.names import counted
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board
from referee.games.hex.state import Done, Unit

Route = tuple[int, tuple[str, ...]]
"""Its cost in moves, and the tiles entered."""


def occupant(board: Board, tile: str) -> Unit:
    if tile not in board.units:
        raise BadInput(f"There is no unit on {tile}; `hex show` draws the map.")
    return board.units[tile]


def commanded(board: Board, tile: str) -> Unit:
    """The unit on a tile, if the side to play can give it orders."""
    unit = occupant(board, tile)
    if unit["side"] != board.side:
        raise Illegal("HR16", f"It is {board.side}'s turn, so {board.named(tile)} must wait.")
    if "bought" in unit["done"]:
        raise Illegal(
            "HR10",
            f"{board.named(tile)} was just bought, and acts from its next turn "
            f"(hex.{keys.NEW_UNITS_ACT.name}).",
        )
    if "stranded" in unit["done"] and board.stranded(tile):
        raise Illegal("H7", f"{board.named(tile)} is cut off with no supply, and can do nothing.")
    board.state["focus"] = tile
    return unit


def mobile(board: Board, tile: str) -> Unit:
    unit = commanded(board, tile)
    if unit["type"] == "battery":
        raise Illegal("H21", "A Battery is built on its city and stays there.")
    if unit["moves"] == 0 and unit.get("reaction") == "self-destruct":
        raise Illegal("H19", f"{board.named(tile)} gave up its moves to arm itself.")
    if unit["moves"] == 0 and "acted" in unit["done"]:
        raise Illegal("HR2", f"{board.named(tile)} has no moves left this turn.")
    if unit["moves"] == 0:
        key = keys.STATS[unit["type"]].moves
        raise Illegal("HR1", f"{board.named(tile)} has no moves left this turn (hex.{key.name}).")
    return unit


def routes(board: Board, start: str, forest: int) -> dict[str, Route]:
    """The cheapest way to each tile within a unit's moves, through friends' tiles too."""
    side, most = board.units[start]["side"], board.units[start]["moves"]
    found: dict[str, Route] = {}
    frontier: list[tuple[int, tuple[str, ...], str]] = [(0, (), start)]
    while frontier:
        cost, path, tile = heapq.heappop(frontier)
        if tile in found:
            continue
        found[tile] = cost, path
        for near in board.around(tile).values():
            further = cost + (forest if board.terrain(near) == "forest" else 1)
            if further <= most and near not in found and not board.barred(near, side):
                heapq.heappush(frontier, (further, (*path, near), near))
    return found


def destinations(board: Board, start: str) -> list[str]:
    mobile(board, start)
    reached = routes(board, start, board.rules[keys.FOREST_MOVES])
    return sorted((tile for tile in reached if tile not in board.units), key=grid.place)


def move(board: Board, start: str, end: str) -> str:
    unit, name = mobile(board, start), board.named(start)
    if refusal := board.barred(end, unit["side"]):
        raise refusal
    if end in board.units:
        raise Illegal("HR1", f"{board.named(end)} is already there; units cannot share a tile.")
    route = routes(board, start, board.rules[keys.FOREST_MOVES]).get(end)
    if route is None:
        left = counted(unit["moves"], "move")
        forest_decided = end in routes(board, start, forest=1)
        key = keys.FOREST_MOVES if forest_decided else keys.STATS[unit["type"]].moves
        raise Illegal("HR1", f"{name} has no way to {end} within its {left} (hex.{key.name}).")
    cost, path = route
    wooded = any(board.terrain(tile) == "forest" for tile in path)
    used = [keys.FOREST_MOVES] if wooded else []
    way = " → ".join((start, *path))
    board.say("HR1", f"{way} takes {cost} of its {unit['moves']} moves.", *used)
    if board.owners.get(end) != unit["side"]:
        board.say("H8", f"{end} is captured only if the unit is still there as the turn ends.")
    unit["moves"] -= cost
    mark(unit, "moved")
    board.relocate(start, end)
    board.state["focus"] = end
    return f"{name} moves to {end}, with {counted(unit['moves'], 'move')} left."


def mark(unit: Unit, what: Done) -> None:
    unit["done"] = sorted({*unit["done"], what})

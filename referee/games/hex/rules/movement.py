"""Whose unit may do anything at all, and where it can go."""

from collections.abc import Mapping

from referee.core.errors import BadInput, Illegal, Remedy
from referee.core.values import counted
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board, Objection, uphold
from referee.games.hex.state import Mark, Unit


def occupant(board: Board, tile: str) -> Unit:
    if tile not in board.units:
        raise BadInput(f"There is no unit on {tile}.", Remedy("see the map", "hex.show"))
    return board.units[tile]


def command_objection(board: Board, tile: str) -> Objection:
    """Why the side to play can give no order at all to the unit on a tile."""
    unit = occupant(board, tile)
    if unit["side"] != board.side:
        return "HR16", f"It is {board.side}'s turn, so {board.named(tile)} must wait."
    if "bought" in unit["done"]:
        name, key = board.named(tile), keys.NEW_UNITS_ACT.name
        return "HR10", f"{name} was just bought, and acts from its next turn (hex.{key})."
    if "stranded" in unit["done"] and board.stranded(tile):
        return "H7", f"{board.named(tile)} is cut off with no supply, and can do nothing."
    return None


def mover_objection(board: Board, tile: str) -> Objection:
    """Why the unit on a tile cannot move, wherever to."""
    if objection := command_objection(board, tile):
        return objection
    unit = board.units[tile]
    if unit["type"] == "battery":
        return "H21", "A Battery is built on its city and stays there."
    if unit["moves"]:
        return None
    name = board.named(tile)
    if unit.get("reaction") == "self-destruct":
        return "H19", f"{name} gave up its moves to arm itself."
    if "acted" in unit["done"]:
        return "HR2", f"{name} has no moves left this turn."
    return "HR1", f"{name} has no moves left this turn (hex.{unit['type']}.moves)."


def costs(board: Board, start: str, most: int, forest: int) -> Mapping[str, int]:
    """The fewest moves that take a unit to each tile within `most`, friends' tiles included.

    A walk is remembered by the tiles that bar it, so positions that differ elsewhere share one.
    """
    side, open_ground = board.units[start]["side"], board.land.walk(start, most, forest)
    units, sites = board.units, board.state["orders"]
    in_use = [tile for tile in open_ground if tile in units or tile in sites]
    barred = frozenset([tile for tile in in_use if board.barred(tile, side)])
    return board.land.walk(start, most, forest, barred) if barred else open_ground


def reach(board: Board, start: str) -> Mapping[str, int]:
    """The `costs` within the moves that a unit has left."""
    return costs(board, start, board.units[start]["moves"], board.rules[keys.FOREST_MOVES])


def destinations(board: Board, start: str) -> list[str]:
    """Where a unit that is free to move can stop."""
    return sorted([tile for tile in reach(board, start) if tile not in board.units], key=grid.place)


def _explain_way(board: Board, reached: Mapping[str, int], end: str) -> None:
    """Name a cheapest way: of several, the one whose tiles come first in the alphabet."""
    start, *others = sorted(reached, key=reached.__getitem__)
    ways: dict[str, tuple[str, ...]] = {start: ()}
    for tile in others:
        before = (near for near in board.land.neighbours(tile) if near in ways)
        _, ways[tile] = min((reached[near], (*ways[near], tile)) for near in before)
    wooded = any(board.terrain[tile] == "forest" for tile in ways[end])
    used = [keys.FOREST_MOVES] if wooded else []
    way, moves = " → ".join((start, *ways[end])), board.units[start]["moves"]
    board.say("HR1", f"{way} takes {reached[end]} of its {moves} moves.", *used)
    if board.owners.get(end) != board.side:
        board.say("H8", f"{end} is captured only if the unit is still there as the turn ends.")


def move(board: Board, start: str, end: str) -> str:
    uphold(mover_objection(board, start) or board.barred(end, board.side))
    if end in board.units:
        raise Illegal("HR1", f"{board.named(end)} is already there; units cannot share a tile.")
    unit, name, reached = board.units[start], board.named(start), reach(board, start)
    if end not in reached:
        forest_decided = end in costs(board, start, unit["moves"], forest=1)
        key = keys.FOREST_MOVES if forest_decided else keys.STATS[unit["type"]].moves
        left = counted(unit["moves"], "move")
        raise Illegal("HR1", f"{name} has no way to {end} within its {left} (hex.{key.name}).")
    if board.explains:
        _explain_way(board, reached, end)
    unit["moves"] -= reached[end]
    mark(unit, "moved")
    board.relocate(start, end)
    board.state["focus"] = end
    return f"{name} moves to {end}, with {counted(unit['moves'], 'move')} left."


def mark(unit: Unit, what: Mark) -> None:
    unit["done"] = sorted({*unit["done"], what})

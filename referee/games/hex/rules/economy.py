"""Buying, building and demolishing (H11 to H13)."""

from referee.core.errors import Illegal
from referee.core.result import Change
from referee.games.hex import keys
from referee.games.hex.rules.board import Board
from referee.games.hex.state import BuildingKind, UnitType


def _require_connected(board: Board, tile: str, rule: str) -> None:
    if tile in board.connected(board.side):
        board.state["focus"] = tile
    elif board.owners.get(board.state["bases"][board.side]) != board.side:
        raise Illegal("HR15", f"{board.side.title()} has lost its base, so nothing is connected.")
    elif board.owners.get(tile) == board.side:
        raise Illegal(rule, f"{tile} is cut off from {board.side}'s base.")
    else:
        raise Illegal(rule, f"{tile} is not {board.side}'s.")


def buy(board: Board, type: UnitType, tile: str) -> str:
    if type == "battery":
        raise Illegal("H21", "A Battery is built on a city, never bought.")
    if tile != board.state["bases"][board.side] and board.state["buildings"].get(tile) != "factory":
        raise Illegal(
            "H11", f"Units appear on {board.side}'s main base or a working factory, not {tile}."
        )
    _require_connected(board, tile, "H11")
    if tile in board.units:
        raise Illegal("H11", f"{tile} must be empty, and {board.named(tile)} is on it.")
    board.pay("H11", "A unit", keys.UNIT_COST)
    unit = board.muster(tile, board.side, type)
    at_once = board.rules[keys.NEW_UNITS_ACT]
    if not at_once:
        unit["moves"], unit["done"] = 0, ["bought"]
    board.explain_stats(type)
    board.say(
        "HR10", f"It acts {'at once' if at_once else 'from its next turn'}.", keys.NEW_UNITS_ACT
    )
    return f"{board.side.title()} buys {type.title()} at {tile}."


def build(board: Board, kind: BuildingKind, tile: str) -> str:
    state = board.state
    if board.terrain(tile) != "city":
        raise Illegal("H12", f"Only a city can be built on, and {tile} is {board.terrain(tile)}.")
    _require_connected(board, tile, "H12")
    if there := board.building(tile) or state["orders"].get(tile):
        raise Illegal("H12", f"{tile} is not a plain city: it has a {there}, standing or ordered.")
    if kind == "battery" and tile in board.units:
        raise Illegal("H12", f"A battery needs the city empty, and {board.named(tile)} is in it.")
    board.pay("H12", "A building", keys.BUILDING_COST)
    board.say(
        "H12",
        f"{tile} is a plain city until {board.side}'s next turn; captured, the order is lost.",
    )
    state["orders"][tile] = kind
    board.changes.append(Change(tile, "city", f"{kind} ordered"))
    return f"{board.side.title()} orders a {kind} at {tile}."


def demolish(board: Board, tile: str) -> str:
    state = board.state
    if tile not in state["buildings"] or board.owners.get(tile) != board.side:
        raise Illegal("H13", f"{board.side.title()} has no working building on {tile}.")
    kind = state["demolishing"][tile] = state["buildings"].pop(tile)
    state["focus"] = tile
    board.say(
        "H13", f"It stops now and goes as {board.side}'s next turn starts, unless captured first."
    )
    board.changes.append(Change(f"{tile}, {kind}", "working", "being demolished"))
    return f"{board.side.title()} demolishes the {kind} at {tile}."

"""Buying, building and demolishing (H11 to H13)."""

from referee.core.result import Repeated
from referee.games.hex import keys
from referee.games.hex.rules.board import Board, Objection, uphold
from referee.games.hex.state import BuildingKind, UnitType


def _connection_objection(board: Board, tile: str, rule: str) -> Objection:
    side = board.side
    if tile in board.connected(side):
        return None
    if board.owners.get(board.state["bases"][side]) != side:
        return "HR15", f"{side.title()} has lost its base, so nothing is connected."
    if board.owners.get(tile) == side:
        return rule, f"{tile} is cut off from {side}'s base."
    return rule, f"{tile} is not {side}'s."


def buy_objection(board: Board, type: UnitType, tile: str) -> Objection:
    if type == "battery":
        return "H21", "A Battery is built on a city, never bought."
    return muster_objection(board, tile)


def muster_objection(board: Board, tile: str) -> Objection:
    """Why no unit of any type can be bought on a tile."""
    if tile != board.state["bases"][board.side] and board.state["buildings"].get(tile) != "factory":
        return "H11", f"Units appear on {board.side}'s main base or a working factory, not {tile}."
    if objection := _connection_objection(board, tile, "H11"):
        return objection
    if tile in board.units:
        return "H11", f"{tile} must be empty, and {board.named(tile)} is on it."
    return board.price_objection("H11", "A unit", keys.UNIT_COST)


def buy(board: Board, type: UnitType, tile: str) -> None:
    uphold(buy_objection(board, type, tile))
    board.state["focus"] = tile
    board.pay("H11", "A unit", keys.UNIT_COST)
    unit = board.muster(tile, board.side, type)
    board.explain_stats(type)
    if board.rules[keys.NEW_UNITS_ACT]:
        board.say("HR10", "It acts at once.", keys.NEW_UNITS_ACT)
    else:
        board.say("HR10", "It acts from its next turn.", keys.NEW_UNITS_ACT)
        unit["moves"], unit["done"] = 0, ["bought"]


def build_objection(board: Board, kind: BuildingKind, tile: str) -> Objection:
    if (terrain := board.terrain[tile]) != "city":
        return "H12", f"Only a city can be built on, and {tile} is {terrain}."
    if objection := _connection_objection(board, tile, "H12"):
        return objection
    if there := board.building(tile) or board.state["orders"].get(tile):
        return "H12", f"{tile} is not a plain city: it has a {there}, standing or ordered."
    if kind == "battery" and tile in board.units:
        return "H12", f"A battery needs the city empty, and {board.named(tile)} is in it."
    return board.price_objection("H12", "A building", keys.BUILDING_COST)


def build(board: Board, kind: BuildingKind, tile: str) -> None:
    uphold(build_objection(board, kind, tile))
    board.state["focus"] = tile
    board.pay("H12", "A building", keys.BUILDING_COST)
    text = f"{tile} is a plain city until {board.side}'s next turn; captured, the order is lost."
    board.say("H12", text)
    board.state["orders"][tile] = kind
    board.changes.append(Repeated(tile, "city", f"{kind} ordered"))


def demolish_objection(board: Board, tile: str) -> Objection:
    if tile not in board.state["buildings"] or board.owners.get(tile) != board.side:
        return "H13", f"{board.side.title()} has no working building on {tile}."
    return None


def demolish(board: Board, tile: str) -> str:
    uphold(demolish_objection(board, tile))
    state = board.state
    kind = state["demolishing"][tile] = state["buildings"].pop(tile)
    state["focus"] = tile
    board.say(
        "H13", f"It stops now and goes as {board.side}'s next turn starts, unless captured first."
    )
    board.changes.append(Repeated(f"{tile}, {kind}", "working", "being demolished"))
    return f"{board.side.title()} demolishes the {kind} at {tile}."

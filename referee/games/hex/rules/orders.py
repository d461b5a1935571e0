"""Orders as plain words, for bots: which are legal now, and carrying one out."""

from collections.abc import Iterator

from referee.core.errors import BadInput, Illegal
from referee.games.hex.rules import actions, economy, grid, movement, turns
from referee.games.hex.rules.board import Board
from referee.games.hex.state import BUYABLE, KINDS, REACTIONS, TYPES

Order = tuple[str, ...]


def refuse_if_over(board: Board) -> None:
    if board.state["over"]:
        raise Illegal(board.state.get("won_by", "H23"), "The game is over.")


def carry_out(board: Board, order: Order, evade_to: str | None = None) -> actions.Deed | None:
    """Give an order. For an attack or a range action, the result is how it went."""
    refuse_if_over(board)
    match order:
        case ("attack" | "special" as verb, start, end):
            act = actions.attack if verb == "attack" else actions.special
            return act(board, board.tile(start), board.tile(end), evade_to)
        case ("move", start, end):
            movement.move(board, board.tile(start), board.tile(end))
        case ("react", tile):
            actions.react(board, board.tile(tile))
        case ("react", tile, way) if way in grid.DIRECTIONS:
            actions.react(board, board.tile(tile), way)
        case ("repair", tile):
            actions.repair(board, board.tile(tile))
        case ("buy", type, tile) if type in TYPES:
            economy.buy(board, type, board.tile(tile))
        case ("build", kind, tile) if kind in KINDS:
            economy.build(board, kind, board.tile(tile))
        case ("demolish", tile):
            economy.demolish(board, board.tile(tile))
        case ("end-turn",):
            turns.end(board)
        case _:
            raise BadInput(f"{' '.join(order)!r} is not an order; `orders()` lists the legal ones.")
    return None


def actions_of(board: Board, tile: str) -> Iterator[Order]:
    """What the unit on a tile can spend its action on."""
    if actions.action_objection(board, tile, attacking=True):
        return
    unit = board.units[tile]
    special = actions.SPECIALS[unit["type"]]
    for other in board.within_reach(tile):
        is_friend = board.units[other]["side"] == unit["side"]
        if not is_friend and not actions.attack_objection(board, tile, other):
            yield "attack", tile, other
        if is_friend == special.helps and not actions.special_objection(board, tile, other):
            yield "special", tile, other
    if not actions.reaction_objection(board, tile):
        if REACTIONS[unit["type"]] == "overwatch":
            yield from [("react", tile, way) for way in grid.DIRECTIONS]
        else:
            yield "react", tile
    if not actions.repair_objection(board, tile):
        yield "repair", tile


def _works(board: Board, tile: str) -> Iterator[Order]:
    """What can be bought, built or demolished on a tile."""
    if not economy.muster_objection(board, tile):
        yield from [("buy", type, tile) for type in BUYABLE]
    if not economy.build_objection(board, "factory", tile):  # what bars a factory bars them all
        kinds = [kind for kind in KINDS if not economy.build_objection(board, kind, tile)]
        yield from [("build", kind, tile) for kind in kinds]
    if not economy.demolish_objection(board, tile):
        yield "demolish", tile


def legal(board: Board) -> list[Order]:
    if board.state["over"]:
        return []
    own = board.units_of(board.side)
    found: list[Order] = [
        ("move", tile, end)
        for tile in own
        if not movement.mover_objection(board, tile)
        for end in movement.destinations(board, tile)
    ]
    for tile in own:
        found += actions_of(board, tile)
    for tile in board.sites("base", "city"):
        found += _works(board, tile)
    found.append(("end-turn",))
    return found

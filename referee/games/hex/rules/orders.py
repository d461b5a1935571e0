"""Orders as plain words, for bots: which are legal now, and carrying one out."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from referee.core.errors import BadInput, Illegal, objection
from referee.core.hexmap import Direction
from referee.games.hex.rules import actions, economy, grid, movement, turns
from referee.games.hex.rules.board import Board
from referee.games.hex.state import KINDS, REACTIONS, TYPES

Order = tuple[str, ...]


def _face(board: Board, tile: str, way: Direction) -> None:
    actions.react(board, tile, lambda: way)


def _arm(board: Board, tile: str) -> None:
    def unfaced() -> Direction:
        raise BadInput("Overwatch needs a direction.")

    actions.react(board, tile, unfaced)


_TILE: Sequence[str] = ()
# Each order's rule, and the words allowed for each of its arguments.
_ORDERS: list[tuple[str, Callable[..., object], list[Sequence[str]]]] = [
    ("move", movement.move, [_TILE, _TILE]),
    ("attack", actions.attack, [_TILE, _TILE]),
    ("special", actions.special, [_TILE, _TILE]),
    ("react", _arm, [_TILE]),
    ("react", _face, [_TILE, grid.DIRECTIONS]),
    ("repair", actions.repair, [_TILE]),
    ("buy", economy.buy, [TYPES, _TILE]),
    ("build", economy.build, [KINDS, _TILE]),
    ("demolish", economy.demolish, [_TILE]),
    ("end-turn", turns.end, []),
]


def carry_out(board: Board, order: Order) -> None:
    if board.state["over"]:
        raise Illegal(board.state.get("won_by", "H23"), "The game is over.")
    for verb, rule, allowed in _ORDERS:
        if order[:1] == (verb,) and len(order) == len(allowed) + 1:
            pairs = list(zip(order[1:], allowed, strict=True))
            if all(word in words for word, words in pairs if words):
                rule(board, *(word if words else board.tile(word) for word, words in pairs))
                return
    raise BadInput(f"{' '.join(order)!r} is not an order; `orders()` lists the legal ones.")


def _conceivable(board: Board) -> Iterator[Order]:
    """Everything but moves and ending the turn, legal or not, for units that can still act."""
    trial = board.trial()
    for tile in board.units_of(board.side):
        if objection(partial(actions.acting, attacking=True), trial, tile):
            continue
        for other in board.within_reach(tile):
            yield from (("attack", tile, other), ("special", tile, other))
        if REACTIONS.get(board.units[tile]["type"]) == "overwatch":
            yield from (("react", tile, way) for way in grid.DIRECTIONS)
        else:
            yield "react", tile
        yield "repair", tile
    for tile in board.sites("base", "city"):
        yield from (("buy", type, tile) for type in TYPES)
        yield from (("build", kind, tile) for kind in KINDS)
        yield "demolish", tile


def legal(board: Board) -> list[Order]:
    if board.state["over"]:
        return []
    trial = board.trial()
    moves = [
        ("move", tile, end)
        for tile in board.units_of(board.side)
        if not objection(movement.mobile, trial, tile)
        for end in movement.destinations(trial, tile)
    ]
    rest = [
        order for order in _conceivable(board) if not objection(carry_out, board.trial(), order)
    ]
    return [*moves, *rest, ("end-turn",)]

"""Orders as plain words, for bots: which are legal now, and carrying one out."""

from collections.abc import Callable, Iterator, Sequence

from referee.core.display import Direction
from referee.core.errors import BadInput, Illegal
from referee.games.hex.rules import actions, allowed, economy, grid, movement, turns
from referee.games.hex.rules.board import Board, Objection, uphold
from referee.games.hex.state import BUYABLE, KINDS, REACTIONS, TYPES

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


def game_objection(board: Board) -> Objection:
    """Why no order at all can be given."""
    if board.state["over"]:
        return lambda: Illegal(board.state.get("won_by", "H23"), "The game is over.")
    return None


def carry_out(board: Board, order: Order) -> None:
    uphold(game_objection(board))
    for verb, rule, choices in _ORDERS:
        if len(order) == len(choices) + 1 and order[0] == verb:
            pairs = list(zip(order[1:], choices, strict=True))
            if all(word in words for word, words in pairs if words):
                rule(board, *(word if words else board.tile(word) for word, words in pairs))
                return
    raise BadInput(f"{' '.join(order)!r} is not an order; `orders()` lists the legal ones.")


def actions_of(board: Board, tile: str) -> Iterator[Order]:
    """What the unit on a tile can spend its action on."""
    if allowed.action_objection(board, tile, attacking=True):
        return
    may_attack = not allowed.attacker_objection(board, tile)
    may_act = not allowed.action_objection(board, tile)
    for other in board.within_reach(tile):
        if may_attack and not allowed.target_objection(board, tile, other):
            yield "attack", tile, other
        if may_act and not allowed.range_objection(board, tile, other):
            yield "special", tile, other
    if not allowed.reaction_objection(board, tile):
        if REACTIONS[board.units[tile]["type"]] == "overwatch":
            yield from [("react", tile, way) for way in grid.DIRECTIONS]
        else:
            yield "react", tile
    if not allowed.repair_objection(board, tile):
        yield "repair", tile


def _works(board: Board, tile: str) -> Iterator[Order]:
    """What can be bought, built or demolished on a tile."""
    if not economy.muster_objection(board, tile):
        yield from [("buy", type, tile) for type in BUYABLE]
    for kind in KINDS:
        if not economy.build_objection(board, kind, tile):
            yield "build", kind, tile
    if not economy.demolish_objection(board, tile):
        yield "demolish", tile


def legal(board: Board) -> list[Order]:
    if game_objection(board):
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

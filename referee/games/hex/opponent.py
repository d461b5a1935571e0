"""The computer at the table: its turn as commands, in few words, and its Recons' retreats.

The player itself, in computer/, is imported only when it has to think.
"""

from typing import NamedTuple

from referee.core.result import Event, Move
from referee.games.hex.rules import actions, grid, orders
from referee.games.hex.rules.actions import Deed
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.orders import Order
from referee.games.hex.state import Level, enemy_of

_AIMED = ("from_tile", "to_tile")
_FIELDS = {
    "move": _AIMED,
    "attack": _AIMED,
    "special": _AIMED,
    "react": ("tile", "direction"),
    "repair": ("tile",),
    "buy": ("type", "tile"),
    "build": ("kind", "tile"),
    "demolish": ("tile",),
    "end-turn": (),
}
_RANGE_VERBS: dict[actions.Special, str] = {
    "give supply": "supplies",
    "fire": "fires on",
    "raid": "raids",
    "field repair": "repairs",
}


class Played(NamedTuple):
    order: Order
    words: str
    """What it did, short enough for a whole turn to fit under the map."""
    move: Move


def as_move(order: Order, label: str = "", key: str = "") -> Move:
    """The command that gives an order."""
    verb, *words = order
    return Move(label, f"hex.{verb}", dict(zip(_FIELDS[verb], words, strict=False)), key)


def defends(board: Board) -> bool:
    """Whether the side that is waiting for its turn is the computer's."""
    return board.state.get("computer") == enemy_of(board.side)


def refuge(board: Board, free: list[str]) -> str:
    """Where the computer's Recon evades to: out of reach, then onto supply, then into cover."""
    hunters = [
        tile for tile in board.units_of(board.side) if "acted" not in board.units[tile]["done"]
    ]
    supplied = board.connected(enemy_of(board.side))

    def risk(tile: str) -> tuple[int, bool, bool]:
        near = sum(grid.distance(each, tile) <= board.units[each]["moves"] for each in hunters)
        return near, tile not in supplied, not board.has_cover(tile)

    return min(free, key=risk)


def play_turn(board: Board, level: Level, seed: int) -> list[Played]:
    """Choose the rest of this turn's orders, and carry them out on the board."""
    from referee.games.hex.computer import plan_turn

    played, plan = [], plan_turn(board, level, seed)
    while plan:
        order = plan.pop(0)
        side, defending = board.side, defends(board)
        words, deed = _carry_out(board, order)
        move = as_move(order)
        if order == ("end-turn",):
            move = move._replace(given={"side": side})
        elif deed and deed.retreat and defending:  # the plan counted on the usual retreat
            move = move._replace(given={**move.given, "evade_to": deed.retreat})
            plan = plan_turn(board, level, seed)
        played.append(Played(order, words, move))
    return played


def replayed(board: Board, event: Event) -> Played:
    """Carry out on the board an order that the computer gave earlier."""
    verb, inputs = event["kind"].removeprefix("hex."), event["inputs"]
    order = (verb, *(inputs[name] for name in _FIELDS[verb] if name in inputs))
    return Played(order, _carry_out(board, order)[0], as_move(order))


def described(board: Board, order: Order) -> str:
    """What an order does, in few words. It is carried out on the board."""
    return _carry_out(board, order)[0] or "end the turn"


def _carry_out(board: Board, order: Order) -> tuple[str, Deed | None]:
    verb, *rest = order
    if verb in ("attack", "special"):
        return _aim(board, verb, *rest)
    orders.carry_out(board, order)
    match order:
        case ("move", start, end):
            words = f"{board.units[end]['type'].title()} {start} to {end}"
        case ("react", tile, *_):
            words = f"{_unit(board, tile)} arms {board.reaction(tile)}"
        case ("repair", tile):
            words = f"{_unit(board, tile)} repairs to {board.units[tile]['health']}"
        case ("buy", _, tile):
            words = f"buys {_unit(board, tile)}"
        case ("build", kind, tile):
            words = f"orders a {kind.replace('-', ' ')} at {tile}"
        case ("demolish", tile):
            words = f"demolishes {tile}"
        case _:
            words = ""
    return words, None


def _aim(board: Board, verb: str, start: str, end: str) -> tuple[str, Deed]:
    def retreat(free: list[str]) -> str:
        return refuge(board, free) if defends(board) else actions.usual_retreat(free)

    who, special = _unit(board, start), actions.SPECIALS[board.units[start]["type"]]
    act, does = (actions.attack, "attacks")
    if verb == "special":
        act, does = actions.special, _RANGE_VERBS[special]
    deed = act(board, start, end, retreat)
    outcome = f"it evades to {deed.retreat}" if deed.retreat else deed.harm
    return f"{who} {does} {end}" + (f" ({outcome})" if outcome else ""), deed


def _unit(board: Board, tile: str) -> str:
    return f"{board.units[tile]['type'].title()} {tile}"

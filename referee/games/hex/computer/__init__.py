"""A computer player for the hex wargame. It only chooses orders; the rules carry them out.

It scores each unit's choices and takes the best, so its work depends on the position and never on
a clock. A turn has four parts: attacks (strikes.py), moves (marching.py), the actions that are
left (strikes.py) and spending (spending.py). outlook.py is what they all know of the position.
"""

from collections.abc import Iterator

from referee.core.errors import BadInput, Remedy
from referee.games.hex.computer import marching, spending, strikes
from referee.games.hex.computer.outlook import STYLES, Outlook, Suggestion
from referee.games.hex.rules import orders
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.orders import Order
from referee.games.hex.state import LEVELS, TYPES, Level

__all__ = ["LEVELS", "Level", "Suggestion", "advise", "plan_turn"]

MOST_UNITS, MOST_REACH = 400, 10_000
"""Past these, a turn would take many seconds. A unit's reach is the square of its moves."""


def plan_turn(board: Board, level: Level = "normal", seed: int = 0) -> list[Order]:
    """The orders for the rest of this turn, ending with end-turn. The board is left as it is."""
    return [advice.order for advice in _turn(board, level, seed)]


def advise(board: Board, level: Level = "normal", seed: int = 0) -> Suggestion:
    """The first order of `plan_turn`, with a sentence that says why."""
    return next(_turn(board, level, seed))


def _turn(board: Board, level: Level, seed: int) -> Iterator[Suggestion]:
    """Each order is carried out on a copy of the board before the next is chosen."""
    orders.refuse_if_over(board)
    fastest = max(board.full(type).moves for type in TYPES)
    most = min(MOST_UNITS, MOST_REACH // max(1, fastest) ** 2)
    if len(board.units) > most:
        raise BadInput(
            f"With up to {fastest:,} moves a unit, the computer plays with at most {most} units.",
            Remedy("play both sides yourselves", "hex.adjust", "--computer none"),
        )
    outlook = Outlook(board.trial(), STYLES[level], seed)
    march = marching.March(outlook)
    for part in (
        strikes.attacks(outlook, march),
        march.moves(),
        strikes.support_actions(outlook),
        spending.purchases(outlook),
    ):
        for advice in part:
            yield advice
            orders.carry_out(outlook.board, advice.order)
    yield Suggestion(("end-turn",), "Nothing more is worth doing this turn.")

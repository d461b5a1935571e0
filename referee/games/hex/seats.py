"""The two sides as seats for phones. A seat's other orders come from the tiles that it taps."""

from referee.core.command import Ordering, Seating
from referee.core.explain import HouseRules
from referee.core.moves import Move
from referee.core.spotlight import Event
from referee.core.values import Data
from referee.games.hex.commands import orders
from referee.games.hex.commands.turns import SIDE
from referee.games.hex.state import HEX, SIDES, HexState, orders_as_they_come

_END_TURN = "hex.end-turn"
_WITHIN_A_TURN = {command.kind for command in orders.COMMANDS}


def _moves(state: Data, rules: HouseRules, seat: str) -> list[Move]:
    game = HEX.of(state)
    if game["over"] or game["to_play"] != seat:
        return []
    return [Move("End the turn", _END_TURN, {SIDE.name: seat}, seats=(seat,))]


def _whose(game: HexState, event: Event) -> str | None:
    if "by" in event:
        return None
    if event["kind"] == _END_TURN:
        return next((side for side in SIDES if side == event["inputs"].get(SIDE.name)), None)
    return game["to_play"] if event["kind"] in _WITHIN_A_TURN else None


SEATING = Seating(
    key="",
    named=lambda _: {side: side.title() for side in SIDES},
    moves=_moves,
    closed=lambda game: [side for side in SIDES if side == game.get("computer")],
    ordering=Ordering(orders_as_they_come, _whose),
)

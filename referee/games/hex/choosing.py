"""Asking for tiles. What a menu offers is found by trying the rule on a copy of the board."""

from collections.abc import Callable, Iterable

from referee.core.call import Call, objection, require_one
from referee.core.command import under_way
from referee.core.fields import Field, Form, Option
from referee.games.hex import grid
from referee.games.hex.board import Board

FROM = Field("from_tile", "Which unit?", grid.read_tile, Form.ARGUMENT, "TILE")
TO = Field("to_tile", "Where to, or at what?", grid.read_tile, Form.ARGUMENT, "TILE")
TILE = Field("tile", "Which tile?", grid.read_tile, Form.ARGUMENT, "TILE")

Attempt = Callable[[Board, str], object]
_LONGEST_MENU = 18


def playing(call: Call) -> Board:
    table = call.state.get("hex", {})
    return Board(under_way(call, "hex", table.get("won_by", "")), call.rules)


def refusal(board: Board, attempt: Attempt, tile: str) -> str:
    return objection(attempt, board.trial(), tile)


def described(board: Board, tile: str) -> str:
    unit = board.units.get(tile)
    if unit is None:
        return f"{tile} {board.building(tile) or board.terrain(tile)}"
    stats = f"health {unit['health']}, supply {unit['supply']}, moves {unit['moves']}"
    return f"{board.named(tile)}  {stats}"


def pick_tile(
    call: Call,
    board: Board,
    field: Field[str],
    candidates: Callable[[], Iterable[str]] = tuple,
    attempt: Attempt | None = None,
    text: str = "",
) -> str:
    """A tile on the map. A prompt offers the candidates on which the attempt is legal."""
    options: list[Option] = []
    if attempt and call.mode.prompting and not call.gave(field):
        options = [
            Option(t, described(board, t), out=refusal(board, attempt, t)) for t in candidates()
        ]
        require_one(options, "tile")
    menu = options if sum(not option.out for option in options) <= _LONGEST_MENU else []
    return call.ask(field._replace(parse=board.tile), text=text, options=menu, other="Type a tile")

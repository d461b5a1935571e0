"""Asking for tiles. What a menu offers is found by trying the rule on a copy of the board."""

from collections.abc import Callable, Iterable

from referee.core.call import Call, require_one
from referee.core.command import under_way
from referee.core.errors import objection
from referee.core.fields import Field, Form, Option, Takes, switch
from referee.core.hexmap import Side, Terrain
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board
from referee.games.hex.state import HEX


def tile_field(name: str, label: str, form: Form = Form.ARGUMENT) -> Field[str]:
    return Field(name, label, grid.read_tile, form, "TILE", takes=Takes.TILE)


FROM = tile_field("from_tile", "Which unit?")
TO = tile_field("to_tile", "Where to, or at what?")
TILE = tile_field("tile", "Which tile?")
SPECIAL = switch("special", "Use the unit's range action")

Attempt = Callable[[Board, str], object]
_LONGEST_MENU = 18


def playing(call: Call) -> Board:
    """The board of a game that is under way."""
    state = HEX.get(call.state)
    ended_by = state.get("won_by", "") if state else ""
    return Board(under_way(call, HEX, ended_by), call.rules)


def refusal(board: Board, attempt: Attempt, tile: str) -> str:
    return objection(attempt, board.trial(), tile)


def described(board: Board, tile: str) -> str:
    unit = board.units.get(tile)
    if unit is None:
        return f"{tile} {board.building(tile) or board.terrain(tile)}"
    stats = f"health {unit['health']}, supply {unit['supply']}, moves {unit['moves']}"
    return f"{board.named(tile)}  {stats}"


def pick_own_unit(call: Call, board: Board, field: Field[str], attempt: Attempt) -> str:
    """The tile of a unit of the side to play."""
    side = board.side
    return pick_tile(
        call, board, field, lambda: board.units_of(side), attempt, "Which unit?", seat=side
    )


def pick_site(call: Call, board: Board, attempt: Attempt, *terrains: Terrain) -> str:
    """A tile of one of these kinds that the side to play owns."""
    return pick_tile(call, board, TILE, lambda: board.sites(*terrains), attempt, seat=board.side)


def pick_tile(
    call: Call,
    board: Board,
    field: Field[str],
    candidates: Callable[[], Iterable[str]] = tuple,
    attempt: Attempt | None = None,
    text: str = "",
    *,
    seat: Side | None,
) -> str:
    """A tile on the map. A prompt offers the candidates on which the attempt is legal."""
    options: list[Option] = []
    if attempt and call.mode.prompting and not call.gave(field):
        options = [
            Option(t, described(board, t), out=refusal(board, attempt, t)) for t in candidates()
        ]
        require_one(options, "tile")
    menu = options if sum(not option.out for option in options) <= _LONGEST_MENU else []
    return call.ask(
        field._replace(parse=board.tile), text=text, options=menu, other="Type a tile", seat=seat
    )

"""Asking for tiles. What a menu offers is what the rule has no objection to."""

from collections.abc import Callable, Sequence
from functools import cache

from referee.core.command import begun, under_way
from referee.core.errors import Illegal, Remedy
from referee.core.fields import NO_KEY, Field, Option, Syntax, Takes
from referee.core.form import Form, require_one
from referee.core.table import Table
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board, Objection, reason, uphold
from referee.games.hex.rules.prospects import Survey
from referee.games.hex.state import HEX, Terrain, unit_title


def tile_field(name: str, label: str, syntax: Syntax = Syntax.ARGUMENT) -> Field[str]:
    return Field(name, label, grid.read_tile, syntax, "TILE", takes=Takes.TILE)


FROM = tile_field("from_tile", "Which unit?")
TO = tile_field("to_tile", "Where to, or at what?")
VIA = tile_field("via", "Move to this tile first, and attack from it", Syntax.OPTION)
TILE = tile_field("tile", "Which tile?")

_LONGEST_MENU = 18


def playing(table: Table) -> Board:
    """The board of a game that is under way."""
    state = begun(table, HEX)
    if state["over"] and state.get("won_by") == "H23":
        raise Illegal(
            "H23",
            f"This game is over: turn {state['turn']} was the last (hex.{keys.LAST_TURN.name}).",
            Remedy("begin another", "hex.start"),
            Remedy("reopen it", "undo"),
        )
    return Board(under_way(table, HEX, state.get("won_by", "")), table.rules)


def tile_option(tile: str, about: str) -> Option:
    """A tile is chosen by typing its name. A digit would mean another tile after every move."""
    return Option(tile, f"{tile}  {about}", key=NO_KEY)


def ground_option(board: Board, tile: str) -> Option:
    return tile_option(tile, board.building(tile) or board.terrain[tile])


def _option(board: Board, tile: str, out: str = "") -> Option:
    """A menu's line for a tile, which describes its unit or else its ground."""
    unit = board.units.get(tile)
    if unit is None:
        return ground_option(board, tile)._replace(out=out)
    stats = f"health {unit['health']}, supply {unit['supply']}, moves {unit['moves']}"
    return tile_option(tile, f"{unit_title(unit)}: {stats}")._replace(out=out)


def ask_own_unit(form: Form, board: Board, field: Field[str], survey: Survey) -> str:
    """The tile of a unit of the side to play. A prompt offers those that can obey now."""

    def options() -> list[Option]:
        own = board.units_of(board.side)
        return [_option(board, tile, survey(board, tile).locked) for tile in own]

    return ask_tile(form, board, field, options, "Which unit?", what="unit")


def ask_aim(
    form: Form, board: Board, survey: Survey, ready: Callable[[Board, str], Objection], text: str
) -> tuple[str, str]:
    """A unit that is `ready`, and the tile it aims at. A prompt shows how each aim would go."""
    start = ask_own_unit(form, board, FROM, survey)
    uphold(ready(board, start))

    def options() -> list[Option]:
        tiles, locked = survey(board, start)
        if locked:
            return [Option(start, out=locked)]
        return [
            tile_option(tile, deed.gist or deed.verdict) if deed.verdict else _option(board, tile)
            for tile, deed in tiles.items()
        ]

    return start, ask_tile(form, board, TO, options, text)


def site_options(
    board: Board, terrains: Sequence[Terrain], objection: Callable[..., Objection], *what: str
) -> list[Option]:
    """The side's tiles of these kinds, each marked out if the rule refuses `what` there."""
    tiles = [tile for terrain in terrains for tile in board.sites(terrain)]
    return [_option(board, tile, reason(objection(board, *what, tile))) for tile in tiles]


def ask_tile(
    form: Form,
    board: Board,
    field: Field[str],
    options: Callable[[], list[Option]],
    text: str = "",
    what: str = "tile",
) -> str:
    """Ask the side to play for a tile. A prompt lists those that are not out, unless many."""

    @cache
    def menu() -> list[Option]:
        found = options()
        require_one(found, what)
        return [option for option in found if not option.out]

    return form.ask(
        field.reading(board.tile),
        text=text,
        options=lambda: menu() if len(menu()) <= _LONGEST_MENU else (),
        other="Type a tile",
        seat=board.side,
        tiles=lambda: [option.value for option in menu()],
    )

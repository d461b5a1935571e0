"""Asking for tiles. What a menu offers is what the rule has no objection to."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from referee.core.command import begun, under_way
from referee.core.display import Side
from referee.core.errors import Illegal, Remedy
from referee.core.fields import NO_KEY, Field, Option, Syntax, Takes, switch
from referee.core.form import Form, require_one
from referee.core.table import Table
from referee.games.hex import keys
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board, Objection, reason
from referee.games.hex.rules.prospects import Survey
from referee.games.hex.state import HEX, Terrain, unit_title


def tile_field(name: str, label: str, syntax: Syntax = Syntax.ARGUMENT) -> Field[str]:
    return Field(name, label, grid.read_tile, syntax, "TILE", takes=Takes.TILE)


FROM = tile_field("from_tile", "Which unit?")
TO = tile_field("to_tile", "Where to, or at what?")
TILE = tile_field("tile", "Which tile?")
SPECIAL = switch("special", "Use the unit's range action")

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


def tile_option(tile: str, about: str, out: str = "") -> Option:
    """A tile is chosen by typing its name. A digit would mean another tile after every move."""
    return Option(tile, f"{tile}  {about}".strip(), key=NO_KEY, out=out)


def described(board: Board, tile: str) -> str:
    unit = board.units.get(tile)
    if unit is None:
        return board.building(tile) or board.terrain(tile)
    stats = f"health {unit['health']}, supply {unit['supply']}, moves {unit['moves']}"
    return f"{unit_title(unit)}: {stats}"


def ask_own_unit(form: Form, board: Board, field: Field[str], survey: Survey) -> str:
    """The tile of a unit of the side to play. A prompt offers those that can obey now."""

    def options() -> Iterable[Option]:
        for tile in board.units_of(board.side):
            yield tile_option(tile, described(board, tile), survey(board, tile).locked)

    return ask_tile(form, board, field, options, "Which unit?", what="unit", seat=board.side)


def ask_target(form: Form, board: Board, start: str, survey: Survey, text: str) -> str:
    """A tile that the unit's order is aimed at. A prompt shows how each would go."""

    def options() -> Iterable[Option]:
        prospect = survey(board, start)
        if prospect.locked:
            return [Option(start, out=prospect.locked)]
        return [
            tile_option(tile, deed.gist or deed.foreseen or deed.verdict or described(board, tile))
            for tile, deed in prospect.tiles.items()
        ]

    return ask_tile(form, board, TO, options, text, seat=board.side)


def site_options(
    board: Board, terrains: Sequence[Terrain], objection: Callable[..., Objection], *what: str
) -> list[Option]:
    """The side's tiles of these kinds, each marked out if the rule refuses `what` there."""
    return [
        tile_option(tile, described(board, tile), reason(objection(board, *what, tile)))
        for terrain in terrains
        for tile in board.sites(terrain)
    ]


def ask_tile(
    form: Form,
    board: Board,
    field: Field[str],
    options: Callable[[], Iterable[Option]] | None = None,
    text: str = "",
    *,
    what: str = "tile",
    seat: Side | None,
) -> str:
    """A tile on the map. A prompt lists the options that are not out, unless they are many."""

    @cache
    def menu() -> list[Option]:
        found = list(options()) if options else []
        if options:
            require_one(found, what)
        return [option for option in found if not option.out]

    return form.ask(
        field.reading(board.tile),
        text=text,
        options=lambda: menu() if len(menu()) <= _LONGEST_MENU else (),
        other="Type a tile",
        seat=seat,
        tiles=lambda: [option.value for option in menu()],
    )

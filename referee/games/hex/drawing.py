"""The map as text. Everything it shows is in the characters; colour only repeats it."""

from collections.abc import Collection

from referee.core.display import Block, Paragraph, Picture, Span
from referee.games.hex.rules import grid
from referee.games.hex.rules.board import Board
from referee.games.hex.state import SIDES

_CELL = 6
_ROWS_IN_A_WINDOW = 9
_COLOURS = {"red": "red", "blue": "bright_blue"}
_GROUND = {
    "plain": ("___", "dim"),
    "forest": ("for", "green"),
    "city": ("cty", "yellow"),
    "base": ("HQ_", "bold"),
}
REACTION_MARKS = {"overwatch": "!", "evade": "~", "self-destruct": "*"}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺"

LEGEND = (
    "rT7³ red Tank, health 7, supply 3 (Infantry, Recon, Sapper, Battery). ! overwatch and what "
    "it watches, ~ Evade, * armed Sapper. R B owner, r b cut off. for forest, cty city, HQ base, "
    "fac pow bat buildings, +fa ordered, -fa being demolished."
)


def ground(board: Board, tile: str) -> tuple[str, str]:
    state = board.state
    if tile in state["buildings"]:
        return state["buildings"][tile][:3], "bold yellow"
    for sign, pending in (("+", state["orders"]), ("-", state["demolishing"])):
        if tile in pending:
            return sign + pending[tile][:2], "bold yellow"
    return _GROUND[board.terrain(tile)]


def _top(board: Board, tile: str, marked: Collection[str]) -> list[Span]:
    unit = board.units.get(tile)
    if unit is None:
        name = tile.lower()
        return (
            [(f"[{name}]".center(5)[:5] if len(name) < 4 else f">{name}", "bold green")]
            if tile in marked
            else [(name.center(5), "dim")]
        )
    health = unit["health"] if unit["health"] < 100 else "++"
    text = f"{unit['side'][0]}{unit['type'][0].upper()}{health}{_RAISED[min(unit['supply'], 10)]}"
    mark = REACTION_MARKS.get(unit.get("reaction", ""), "")
    # An armed Sapper must show even where there is no room for its supply.
    text = text[:4] + mark if mark == "*" else text + mark
    return [(text.ljust(5)[:5], f"bold {_COLOURS[unit['side']]}")]


def _bottom(board: Board, tile: str, watchers: dict[str, str]) -> list[Span]:
    if board.terrain(tile) == "mountain":
        return [("^^^^^", "")]
    owner: Span = ("_", "dim")
    if side := board.owners.get(tile):
        owner = (side[0].upper() if tile in board.connected(side) else side[0], _COLOURS[side])
    watched = ("!", f"bold {_COLOURS[watchers[tile]]}") if tile in watchers else ("_", "dim")
    return [owner, ground(board, tile), watched]


def watchers(board: Board) -> dict[str, str]:
    return {
        near: side
        for side in SIDES
        for tile in board.units_of(side)
        for near in board.watched(tile)
    }


def _window(size: int, room: int, middle: int) -> range:
    first = max(0, min(middle - room // 2, size - room))
    return range(first, min(size, first + room))


def lines(board: Board, width: int, around: str, marked: Collection[str] = ()) -> list[list[Span]]:
    """Each tile is two lines, and shares its slanted sides with its neighbours."""
    column, row = grid.place(around)
    columns = _window(board.width, max(1, (width - 1) // _CELL), column)
    cropped = len(columns) < board.width
    rows = _window(board.height, _ROWS_IN_A_WINDOW if cropped else board.height, row)
    watching = watchers(board)
    cells: dict[tuple[int, int], list[Span]] = {}
    sides: dict[tuple[int, int], str] = {}
    for column in columns:
        cells[column % 2, column] = [(grid.letters(column).center(5, "_"), "dim")]
        for index, row in enumerate(rows):
            tile, line = grid.tile_at(column, row), 1 + 2 * index + column % 2
            mountain = board.terrain(tile) == "mountain"
            cells[line, column] = [(" /^\\ ", "")] if mountain else _top(board, tile, marked)
            cells[line + 1, column] = _bottom(board, tile, watching)
            sides[line, column], sides[line, column + 1] = "/", "\\"
            sides[line + 1, column], sides[line + 1, column + 1] = "\\", "/"
    drawn = []
    for line in range(max(line for line, _ in cells) + 1):
        spans: list[Span] = []
        for column in (*columns, columns.stop):
            spans += [
                (sides.get((line, column), " "), "dim"),
                *cells.get((line, column), [(" " * 5, "")]),
            ]
        while spans and not spans[-1][0].strip():
            spans.pop()
        drawn.append(spans)
    if cropped:
        corners = grid.tile_at(columns[0], rows[0]), grid.tile_at(columns[-1], rows[-1])
        drawn.append([(f"{corners[0]} to {corners[1]}; `hex show TILE` looks elsewhere.", "dim")])
    return drawn


def picture(board: Board, around: str, marked: Collection[str] = ()) -> list[Block]:
    return [Picture(lambda width: lines(board, width, around, marked)), Paragraph(LEGEND, "dim")]

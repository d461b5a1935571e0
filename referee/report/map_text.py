"""A hex map as text. Everything it shows is in the characters; colour only repeats it."""

from string import digits

from referee.core.display import HexMap, MapTile, MapUnit, window

Span = tuple[str, str]
"""Some characters, and their look in a terminal's words, such as "bold red"."""

_BESIDE_A_NAME = 3  # under a unit: the tile's owner, its ground and who watches it
_LINES_ABOVE_AND_BELOW = 2  # the columns' letters, and the lower half of the odd columns
_ROWS_IN_A_WINDOW = 9
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺"
_SIDES = {"red": "red", "blue": "bright_blue"}
_TINTS = {"sand": "dim", "green": "green", "grey": "", "tan": "yellow", "violet": "bold"}
_MARKED = "bold green"
_EDGE: Span = ("_", "dim")


def lines(hexmap: HexMap, width: int, height: int | None = None) -> list[list[Span]]:
    """As much of the map as fits in `width` characters and `height` lines, around its focus.

    A last line says which part that is. With no height, a map that is too wide shows nine rows.
    """
    across = max(1, (width - 1) // (_inside(hexmap) + 1))
    low_enough = height is None or 2 * hexmap.height + _LINES_ABOVE_AND_BELOW <= height
    if across >= hexmap.width and low_enough:
        return _drawn(hexmap, range(hexmap.width), range(hexmap.height))
    down = _ROWS_IN_A_WINDOW
    if height is not None:
        down = max(1, (height - 1 - _LINES_ABOVE_AND_BELOW) // 2)
    focus = next(tile for tile in hexmap.tiles if tile.name == hexmap.focus)
    columns = window(hexmap.width, focus.column, across)
    rows = window(hexmap.height, focus.row, down)
    first, last = hexmap.at(columns[0], rows[0]), hexmap.at(columns[-1], rows[-1])
    hint = f"{first.name} to {last.name}; `hex show TILE` looks elsewhere."
    if len(hint) > width:
        hint = f"{first.name} to {last.name}"
    return [*_drawn(hexmap, columns, rows), [(hint, "dim")]]


def whole(hexmap: HexMap) -> str:
    """All of the map, however wide, without styles."""
    drawn = _drawn(hexmap, range(hexmap.width), range(hexmap.height))
    return "\n".join("".join(text for text, _ in line) for line in drawn)


def _inside(hexmap: HexMap) -> int:
    """The characters between a tile's slanted sides. The last tile has the longest name."""
    return len(hexmap.tiles[-1].name) + _BESIDE_A_NAME


def _drawn(hexmap: HexMap, columns: range, rows: range) -> list[list[Span]]:
    """Each tile is two lines, and shares its slanted sides with its neighbours."""
    inside = _inside(hexmap)
    cells: dict[tuple[int, int], list[Span]] = {}
    sides: dict[tuple[int, int], str] = {}
    for column in columns:
        letters = hexmap.at(column, 0).name.rstrip(digits)
        cells[column % 2, column] = [(letters.center(inside, "_"), "dim")]
        for index, row in enumerate(rows):
            tile, line = hexmap.at(column, row), 1 + 2 * index + column % 2
            cells[line, column] = [_top(tile, inside)]
            cells[line + 1, column] = _bottom(tile, inside)
            sides[line, column], sides[line, column + 1] = "/", "\\"
            sides[line + 1, column], sides[line + 1, column + 1] = "\\", "/"
    drawn = []
    for line in range(max(line for line, _ in cells) + 1):
        spans: list[Span] = []
        for column in (*columns, columns.stop):
            spans.append((sides.get((line, column), " "), "dim"))
            spans += cells.get((line, column), [(" " * inside, "")])
        while spans and not spans[-1][0].strip():
            spans.pop()
        drawn.append(spans)
    return drawn


def _top(tile: MapTile, inside: int) -> Span:
    if tile.terrain.solid:
        return tile.terrain.word.center(inside), _TINTS[tile.terrain.tint]
    if tile.unit:
        return _unit(tile.unit, inside), f"bold {_SIDES[tile.unit.side]}"
    name = tile.name.lower()
    if tile.marked:
        return f"[{name}]".center(inside), _MARKED
    return name.center(inside), "dim"


def _unit(unit: MapUnit, inside: int) -> str:
    health = unit.health if unit.health < 100 else "++"
    text = f"{unit.side[0]}{unit.type[0].upper()}{health}{_RAISED[min(unit.supply, 10)]}"
    if unit.urgent:
        text = text[: inside - 1]
    return (text + unit.reaction_mark).ljust(inside)[:inside]


def _bottom(tile: MapTile, inside: int) -> list[Span]:
    """The tile's owner, ground and watchers. Under a unit, its name leaves the ground one sign."""
    ground, sign, style = tile.terrain.word, tile.terrain.sign, _TINTS[tile.terrain.tint]
    if tile.terrain.solid:
        return [(sign * (inside - 1), style), _watcher(tile) or (sign, style)]
    if building := tile.building:
        ground, sign = (building.change + building.kind)[:3], building.change or building.sign
        style = "bold yellow"
    owner = _EDGE
    if tile.owner:
        initial = tile.owner[0]
        owner = (initial.upper() if tile.connected else initial, _SIDES[tile.owner])
    if tile.unit:
        name = tile.name.lower().ljust(inside - _BESIDE_A_NAME, "_")
        middle = [(name, _MARKED if tile.marked else "dim"), (sign, style)]
    else:
        middle = [(ground.ljust(inside - 2, "_"), style)]
    return [owner, *middle, _watcher(tile) or _EDGE]


def _watcher(tile: MapTile) -> Span | None:
    if len(tile.watched_by) > 1:
        return "‼", "bold"
    return ("!", f"bold {_SIDES[tile.watched_by[0]]}") if tile.watched_by else None

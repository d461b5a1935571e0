"""A hex map as text. Everything it shows is in the characters; colour only repeats it."""

from string import digits

from referee.core.display import Style
from referee.core.hexmap import HexMap, MapTile, MapUnit, Side, Terrain

Span = tuple[str, Style]

LEGEND = (
    "rT7³ red Tank, health 7, supply 3 (Infantry, Recon, Sapper, Battery). ! overwatch and what "
    "it watches, ~ Evade, * armed Sapper. R B owner, r b cut off. for forest, cty city, HQ base, "
    "fac pow bat buildings, +fa ordered, -fa being demolished."
)

_INSIDE = 5  # characters between a tile's slanted sides
_ROWS_IN_A_WINDOW = 9
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺"
_OWNERS: dict[Side, Style] = {"red": Style.SIDE_RED, "blue": Style.SIDE_BLUE}
_FORCES: dict[Side, Style] = {"red": Style.FORCE_RED, "blue": Style.FORCE_BLUE}
_GROUND: dict[Terrain, Span] = {
    "plain": ("___", Style.FAINT),
    "forest": ("for", Style.FOREST),
    "city": ("cty", Style.CITY),
    "base": ("HQ_", Style.STRONG),
}
_EDGE: Span = ("_", Style.FAINT)
_NO_TILE: Span = (" " * _INSIDE, Style.PLAIN)


def lines(hexmap: HexMap, width: int) -> list[list[Span]]:
    """As much of the map as fits in `width` characters, around its focus."""
    focus = next(tile for tile in hexmap.tiles if tile.name == hexmap.focus)
    room = max(1, (width - 1) // (_INSIDE + 1))
    if room >= hexmap.width:
        return _drawn(hexmap, range(hexmap.width), range(hexmap.height))
    columns = _window(hexmap.width, room, focus.column)
    rows = _window(hexmap.height, _ROWS_IN_A_WINDOW, focus.row)
    first, last = hexmap.at(columns[0], rows[0]), hexmap.at(columns[-1], rows[-1])
    hint = f"{first.name} to {last.name}; `hex show TILE` looks elsewhere."
    return [*_drawn(hexmap, columns, rows), [(hint, Style.FAINT)]]


def whole(hexmap: HexMap) -> str:
    """All of the map, however wide, without styles."""
    drawn = _drawn(hexmap, range(hexmap.width), range(hexmap.height))
    return "\n".join("".join(text for text, _ in line) for line in drawn)


def _window(size: int, room: int, middle: int) -> range:
    first = max(0, min(middle - room // 2, size - room))
    return range(first, min(size, first + room))


def _drawn(hexmap: HexMap, columns: range, rows: range) -> list[list[Span]]:
    """Each tile is two lines, and shares its slanted sides with its neighbours."""
    cells: dict[tuple[int, int], list[Span]] = {}
    sides: dict[tuple[int, int], str] = {}
    for column in columns:
        letters = hexmap.at(column, 0).name.rstrip(digits)
        cells[column % 2, column] = [(letters.center(_INSIDE, "_"), Style.FAINT)]
        for index, row in enumerate(rows):
            tile, line = hexmap.at(column, row), 1 + 2 * index + column % 2
            cells[line, column] = [_top(tile)]
            cells[line + 1, column] = _bottom(tile)
            sides[line, column], sides[line, column + 1] = "/", "\\"
            sides[line + 1, column], sides[line + 1, column + 1] = "\\", "/"
    drawn = []
    for line in range(max(line for line, _ in cells) + 1):
        spans: list[Span] = []
        for column in (*columns, columns.stop):
            spans.append((sides.get((line, column), " "), Style.FAINT))
            spans += cells.get((line, column), [_NO_TILE])
        while spans and not spans[-1][0].strip():
            spans.pop()
        drawn.append(spans)
    return drawn


def _top(tile: MapTile) -> Span:
    if tile.terrain == "mountain":
        return " /^\\ ", Style.PLAIN
    if tile.unit:
        return _unit(tile.unit), _FORCES[tile.unit.side]
    name = tile.name.lower()
    if not tile.marked:
        return name.center(_INSIDE), Style.FAINT
    if len(name) + 2 > _INSIDE:
        return f">{name}", Style.MARKED
    return f"[{name}]".center(_INSIDE), Style.MARKED


def _unit(unit: MapUnit) -> str:
    health = unit.health if unit.health < 100 else "++"
    text = f"{unit.side[0]}{unit.type[0].upper()}{health}{_RAISED[min(unit.supply, 10)]}"
    if unit.reaction == "self-destruct":
        # An armed Sapper must show even where there is no room for its supply.
        text = text[: _INSIDE - 1]
    return (text + unit.reaction_mark).ljust(_INSIDE)[:_INSIDE]


def _bottom(tile: MapTile) -> list[Span]:
    if tile.terrain == "mountain":
        return [("^^^^^", Style.PLAIN)]
    owner = watcher = _EDGE
    if tile.owner:
        initial = tile.owner[0]
        owner = (initial.upper() if tile.connected else initial, _OWNERS[tile.owner])
    if tile.watched_by:
        watcher = ("!", _FORCES[tile.watched_by[-1]])
    return [owner, _ground(tile), watcher]


def _ground(tile: MapTile) -> Span:
    if tile.building is None:
        return _GROUND[tile.terrain]
    sign = {"working": "", "ordered": "+", "demolishing": "-"}[tile.building.status]
    return (sign + tile.building.kind)[:3], Style.BUILDING

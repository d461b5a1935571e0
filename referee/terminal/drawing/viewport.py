"""Fitting what is shown to the window: a map shrinks and pans, and long text scrolls."""

from collections.abc import Callable, Sequence

from rich.text import Text

from referee.core.display import Block, HexMap
from referee.terminal.drawing.layout import Layout, console, unspaced

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
LEGEND_KEY = "/"
Body = Callable[[Layout], list[Text]]
"""Something to show, as a function that can be asked again with less room for its map."""

_FEWEST_MAP_ROWS = 8
_TILES_A_PAN = 2
_FAR = 10**9


def compact(blocks: Sequence[Block]) -> Body:
    """These blocks with no blank lines."""
    return lambda layout: unspaced(layout.blocks(blocks))


class Viewport(Layout):
    """A layout that remembers where the referee has scrolled or panned to."""

    def __init__(self) -> None:
        super().__init__()
        self.hexmap: HexMap | None = None
        """The map in what was last drawn, if any."""
        self.page = 0
        """How many lines of that are in view, or 0 if it does not scroll."""
        self._map_rows: int | None = None
        self.reset()

    def reset(self) -> None:
        """Go back to the top, and to where the action is."""
        self._focus, self._top = "", 0
        self.legend = ""
        """The words of the legend, while the referee has it turned on."""

    def scroll_to(self, end: bool) -> None:
        self._top = _FAR if end else 0

    @property
    def has_legend(self) -> bool:
        return bool(self.hexmap or self.legend)

    @property
    def pans(self) -> bool:
        if self.hexmap is None or self.page:
            return False
        first, last = self.hexmap.tiles[0], self.hexmap.tiles[-1]
        return self._seen_from(self.hexmap, first.name) != self._seen_from(self.hexmap, last.name)

    def map(self, hexmap: HexMap, rows: int | None = None) -> list[Text]:
        """The map as the referee has panned it, in the rows that are left for it."""
        panned = any(tile.name == self._focus for tile in hexmap.tiles)
        focus = self._focus if panned else hexmap.focus
        self.hexmap = hexmap._replace(focus=focus, legend=hexmap.legend or bool(self.legend))
        return super().map(self.hexmap, self._map_rows)

    def fitted(self, body: Body, room: int, shrink: bool = True) -> list[Text] | None:
        """The body, if it fits. With `shrink` its map may be cut, while enough is left to read."""
        lines = self._drawn(body)
        excess = self.height(lines) - room
        if excess > 0 and shrink and self.hexmap:
            rows = len(self._seen_from(self.hexmap, self.hexmap.focus)) - excess
            if rows >= _FEWEST_MAP_ROWS:
                lines = self._drawn(body, rows)
        return lines if self.height(lines) <= room else None

    def scrolled(self, body: Body, room: int, keys: str = "↑↓") -> list[Text]:
        """As much of the body as fits, with a last line that says how to see the rest."""
        lines: list[Text] = []
        for line in self._drawn(body):
            is_long = line.cell_len > self.columns
            lines += line.wrap(self.console, self.columns) if is_long else [line]
        if len(lines) <= room:
            return lines
        self.page = max(room - 1, 1)
        self._top = max(0, min(self._top, len(lines) - self.page))
        end = self._top + self.page
        where = Text.assemble((keys, "bold cyan"), f" lines {self._top + 1}-{end} of {len(lines)}")
        return [*lines[self._top : end], where]

    def move(self, key: str) -> bool:
        """Scroll, pan or turn the legend on or off, and say whether this key does any of those."""
        steps = {"up": -1, "down": 1, "pageup": -self.page, "pagedown": self.page, " ": self.page}
        steps |= {"home": -_FAR, "end": _FAR}
        direction = ARROWS.get(key.removeprefix("page"))
        if self.page and key in steps:
            self._top += steps[key]
        elif self.hexmap and direction:
            self._pan(self.hexmap, *direction)
        elif self.has_legend and key == LEGEND_KEY:
            self.legend = self.hexmap.symbols.legend if self.hexmap and not self.legend else ""
        else:
            return False
        return True

    def _drawn(self, body: Body, map_rows: int | None = None) -> list[Text]:
        self.measure(console())
        self.page, self.hexmap, self._map_rows = 0, None, map_rows
        return body(self)

    def _seen_from(self, hexmap: HexMap, focus: str) -> list[Text]:
        return super().map(hexmap._replace(focus=focus, legend=False), self._map_rows)

    def _pan(self, hexmap: HexMap, right: int, down: int) -> None:
        """Near an edge the view stays put while the focus moves, so go on until it shifts."""
        tile = next(tile for tile in hexmap.tiles if tile.name == hexmap.focus)
        before = self._seen_from(hexmap, tile.name)
        while True:
            column = min(max(tile.column + right * _TILES_A_PAN, 0), hexmap.width - 1)
            row = min(max(tile.row + down * _TILES_A_PAN, 0), hexmap.height - 1)
            if (column, row) == (tile.column, tile.row):
                return
            tile = hexmap.at(column, row)
            if self._seen_from(hexmap, tile.name) != before:
                self._focus = tile.name
                return

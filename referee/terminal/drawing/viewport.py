"""Fitting what is shown to the window: a map shrinks and pans, and long text scrolls."""

from collections.abc import Callable, Mapping, Sequence

from rich.text import Text

from referee.core.display import HexMap, Paragraph
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout, rows_taken

ARROWS: Mapping[str, tuple[int, int]] = {
    "left": (-1, 0),
    "right": (1, 0),
    "up": (0, -1),
    "down": (0, 1),
}
LEGEND_KEY = "/"
Body = Callable[[Layout], list[Text]]
"""Something to show, as a function that can be asked again with less room for its map."""

_FEWEST_MAP_ROWS = 8
_TILES_A_PAN = 2
_FAR = 10**9


class _WindowLayout(Layout):
    """A layout whose map looks where the referee has panned to, and may be cut to a height."""

    def __init__(self, focus: str | None, legend: bool, rows: int | None = None) -> None:
        super().__init__(output.console())
        self.hexmap: HexMap | None = None
        """The map that it has drawn, if any."""
        self.rows = rows
        self._focus, self._legend = focus, legend

    def map(self, hexmap: HexMap, rows: int | None = None) -> list[Text]:
        self.hexmap = hexmap._replace(legend=hexmap.legend or self._legend)
        if any(tile.name == self._focus for tile in hexmap.tiles):
            self.hexmap = self.hexmap._replace(focus=str(self._focus))
        return super().map(self.hexmap, self.rows)


def height(lines: Sequence[Text]) -> int:
    """The rows that these lines take in the window as it is now."""
    return rows_taken(lines, output.console().width)


class Viewport:
    """Where the referee has scrolled or panned to, and what was last drawn there."""

    def __init__(self) -> None:
        self.legend = False
        self._legend_text = ""
        self._focus: str | None = None
        self._top = 0
        self._page = 0
        """How many lines are in view, if there are more than that."""
        self._layout = _WindowLayout(None, False)

    def reset(self) -> None:
        """Go back to the top, and to where the action is."""
        self._focus, self._top, self.legend = None, 0, False

    def scroll_to(self, end: bool) -> None:
        self._top = _FAR if end else 0

    @property
    def scrolls(self) -> bool:
        return bool(self._page)

    @property
    def has_map(self) -> bool:
        return self._layout.hexmap is not None

    @property
    def pans(self) -> bool:
        hexmap = self._layout.hexmap
        if hexmap is None or self.scrolls:
            return False
        corners = (hexmap.tiles[0], hexmap.tiles[-1])
        return self._seen_from(hexmap, corners[0].name) != self._seen_from(hexmap, corners[1].name)

    def whole(self, body: Body, room: int) -> list[Text] | None:
        """The body as it is, if it fits."""
        lines = self._drawn(body)
        return lines if height(lines) <= room else None

    def shrunk(self, body: Body, room: int) -> list[Text] | None:
        """The body with as much of its map as fits, if that is enough to read."""
        lines = self._drawn(body)
        hexmap, excess = self._layout.hexmap, height(lines) - room
        if excess <= 0:
            return lines
        if hexmap is None:
            return None
        rows = len(self._seen_from(hexmap, hexmap.focus)) - excess
        if rows < _FEWEST_MAP_ROWS:
            return None
        lines = self._drawn(body, rows)
        return lines if height(lines) <= room else None

    def scrolled(self, body: Body, room: int, keys: str = "↑↓") -> list[Text]:
        """As much of the body as fits, with a last line that says how to see the rest."""
        console = output.console()
        lines = [
            row
            for line in self._drawn(body)
            for row in (
                line.wrap(console, console.width) if line.cell_len > console.width else [line]
            )
        ]
        if len(lines) <= room:
            return lines
        self._page = max(room - 1, 1)
        self._top = max(0, min(self._top, len(lines) - self._page))
        end = self._top + self._page
        where = Text.assemble((keys, "bold cyan"), f" lines {self._top + 1}-{end} of {len(lines)}")
        return [*lines[self._top : end], where]

    def legend_alone(self, layout: Layout) -> list[Text]:
        """The legend by itself, for a window that has no room for it under the map."""
        return layout.blocks([Paragraph(self._legend_text)])

    def move(self, key: str) -> bool:
        """Scroll, pan or turn the legend on or off, and say whether this key does any of those."""
        page = self._page
        steps = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, " ": page}
        steps |= {"home": -_FAR, "end": _FAR}
        direction = ARROWS.get(key.removeprefix("page"))
        if self.scrolls and key in steps:
            self._top += steps[key]
        elif self._layout.hexmap and direction:
            self._pan(self._layout.hexmap, *direction)
        elif (self.has_map or self.legend) and key == LEGEND_KEY:
            self.legend = not self.legend
            if self._layout.hexmap:
                self._legend_text = self._layout.hexmap.symbols.legend
        else:
            return False
        return True

    def _drawn(self, body: Body, map_rows: int | None = None) -> list[Text]:
        self._page = 0
        self._layout = _WindowLayout(self._focus, self.legend, map_rows)
        return body(self._layout)

    def _seen_from(self, hexmap: HexMap, focus: str) -> list[Text]:
        looking = hexmap._replace(focus=focus, legend=False)
        return Layout(output.console()).map(looking, self._layout.rows)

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

"""Results as lines of styled text. Users' words are never read as markup or control codes."""

import io
import os
import sys
from collections.abc import Iterable, Mapping, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from referee.core.display import (
    Block,
    Brief,
    Grid,
    Heading,
    HexMap,
    Judgement,
    OpposedRoll,
    Paragraph,
    Phases,
    QuestionCard,
    Scoreboard,
    Style,
    Total,
    lettered,
    visible,
)
from referee.core.result import Change, Pasteable, Result, Standing
from referee.report import map_text

_MARKS = {
    Standing.RULING: ("our ruling", "yellow"),
    Standing.ASSUMED: ("assumed", "yellow"),
    Standing.HOUSE: ("house rule", "magenta"),
}
_STYLES = {
    Style.PLAIN: "",
    Style.STRONG: "bold",
    Style.ASIDE: "dim",
    Style.WARNING: "yellow",
    Style.ANSWER: "green",
    Style.HOUSE_RULE: "magenta",
}
_PROSE = (Judgement, Paragraph, QuestionCard, Phases)
_GAP = "  "
_NARROWEST_COLUMN = 4
NARROWEST = 20


def console() -> Console:
    """Standard output, at the size that its window has now."""
    # rich would take a pipe's width from whichever other stream is a terminal.
    piped = not (sys.stdout and sys.stdout.isatty()) and "COLUMNS" not in os.environ
    screen = Console(highlight=False, width=80 if piped else None)
    if screen.width < NARROWEST:
        screen.width = NARROWEST
    return screen


class Layout:
    """Turns things into lines for one console, which is standard output unless it is given."""

    def __init__(self, screen: Console | None = None) -> None:
        self.measure(screen or console())

    def measure(self, screen: Console) -> None:
        self.console = screen
        self.columns, self.rows = screen.size
        self.width = min(self.columns, 100)
        """The columns that prose may use."""

    def height(self, lines: Sequence[Text]) -> int:
        """How many rows these lines fill. A command is left to the terminal to wrap."""
        return sum(max(1, -(-line.cell_len // self.columns)) for line in lines)

    def prose(self, words: str, style: str = "", lead: str = "") -> list[Text]:
        """Anybody's words, made safe and wrapped."""
        return self.wrapped(Text(visible(words), style), lead)

    def wrapped(self, text: Text, lead: str | Text = "", lead_style: str = "") -> list[Text]:
        """Text under a hanging indent."""
        first = Text.assemble(lead, style=lead_style)
        indent = first.cell_len
        lines = self._folded(text, max(self.width - indent, 10))
        return [
            Text() + (Text(" " * indent) if i else first) + line for i, line in enumerate(lines)
        ]

    def _folded(self, text: Text, width: int) -> list[Text]:
        if text.cell_len <= width:
            return [text]
        lines = list(text.wrap(self.console, width, overflow="fold"))
        for line in lines:
            line.rstrip()
        return lines

    def keys(self, keys: Mapping[str, str]) -> list[Text]:
        """Keys with what they do, as many to a line as fit."""
        return self._packed(
            Text.assemble((key, "bold cyan"), f" {visible(label)}") for key, label in keys.items()
        )

    def _packed(self, items: Iterable[Text], between: str = _GAP, lead: str = "") -> list[Text]:
        lines: list[Text] = []
        for item in items:
            if lines and lines[-1].cell_len + len(between) + item.cell_len <= self.width:
                lines[-1].append(between).append(item)
            else:
                lines += self.wrapped(item, lead)
        return lines

    def result(self, result: Result, *, packed: bool = False, titled: bool = True) -> list[Text]:
        return spaced(
            self.verdict(result),
            self.table(result, packed=packed, titled=titled) + self.reminders(result),
            self.blocks(each for each in result.blocks if not isinstance(each, OpposedRoll)),
            self.working(result),
        )

    def verdict(self, result: Result) -> list[Text]:
        return self.prose(result.verdict, "bold") if result.verdict else []

    def table(self, result: Result, *, packed: bool = False, titled: bool = True) -> list[Text]:
        """What to change on the table: a row each or, if packed, as many to a line as fit."""
        rolls = [block for block in result.blocks if isinstance(block, OpposedRoll)]
        # A roll's sums end with each side's points, which need no second line.
        summed = {side.name for roll in rolls for side in roll.sides}
        changes = [each for each in result.shown_changes if each.label not in summed]
        if packed:
            rows = self._packed((_moved(each, 0) for each in changes), " | ", _GAP)
        else:
            widths = (cell_len(visible(change.label)) for change in changes)
            column = max((width for width in widths if width <= self.width // 2), default=0)
            rows = [row for each in changes for row in self.wrapped(_moved(each, column), _GAP)]
        title = [Text("On the table", "cyan")] if titled and result.shown_changes else []
        return title + self.blocks(rolls) + rows

    def reminders(self, result: Result) -> list[Text]:
        lines: list[Text] = []
        for reminder in result.reminders:
            if isinstance(reminder, Pasteable):
                lines += self._block(Paragraph(reminder, indent=4, pasteable=True))
            else:
                lines += self.prose(reminder, lead="  • ")
        return lines

    def working(self, result: Result) -> list[Text]:
        """Each step beside its rule, with a mark on those that the game does not print."""
        lines = [Text("Why", "cyan")] if result.shown_steps else []
        for step in result.shown_steps:
            text = Text(visible(step.text))
            if step.standing in _MARKS:
                mark, style = _MARKS[step.standing]
                keys = f": {', '.join(step.keys)}" if step.keys else ""
                text.append(f" [{mark}{keys}]", style)
            lines += self.wrapped(text, f"  {step.rule:<5} ", "dim")
        return lines

    def blocks(self, blocks: Iterable[Block]) -> list[Text]:
        lines: list[Text] = []
        previous: Block | None = None
        for block in blocks:
            if isinstance(block, Scoreboard) and not block.sides:
                continue
            running = isinstance(previous, _PROSE) and isinstance(block, _PROSE)
            if lines and not running and not isinstance(previous, Heading):
                lines.append(Text())
            lines += self._block(block)
            previous = block
            if isinstance(block, HexMap) and block.legend:
                previous = Paragraph(block.symbols.legend)
        return lines

    def _block(self, block: Block) -> list[Text]:
        if isinstance(block, Heading):
            return self.prose(block.text, "bold cyan")
        if isinstance(block, Paragraph) and block.pasteable:  # only the terminal may wrap it
            return [Text(" " * block.indent + visible(block.text), _STYLES[block.style])]
        if isinstance(block, Paragraph):
            return self.prose(block.text, _STYLES[block.style], " " * block.indent)
        if isinstance(block, Grid):
            return self._grid(block)
        if isinstance(block, Scoreboard):
            return self.blocks(block.grids or [block.as_grid()])
        if isinstance(block, QuestionCard):
            asked = [Paragraph(line, Style.STRONG, 2) for line in block.text.splitlines()]
            choices = [Paragraph(line, indent=4) for line in lettered(block.choices).values()]
            return self.blocks([*asked, *choices])
        if isinstance(block, Brief):
            return self._brief(block)
        if isinstance(block, Judgement):
            style = Style.ANSWER if block.right else Style.WARNING
            why = [Paragraph(block.explanation, indent=2)] if block.explanation else []
            return self.blocks([Paragraph(block.text, style), *why])
        if isinstance(block, Phases):
            return self._phases(block)
        if isinstance(block, OpposedRoll):
            return self._opposed_roll(block)
        return self.map(block)

    def _brief(self, brief: Brief) -> list[Text]:
        """Every line break is kept. A line that must be wrapped goes on under its own indent."""
        lines = self._block(Heading(brief.title)) if brief.title else []
        for line in brief.text.splitlines():
            words = visible(line.expandtabs()).rstrip()
            indent = min(len(words) - len(words.lstrip()), self.width // 2)
            lines += self.wrapped(Text(words[indent:]), _GAP + " " * indent) if words else [Text()]
        return lines

    def _phases(self, phases: Phases) -> list[Text]:
        names = [Text(visible(name), "dim") for name in phases.names]
        names[phases.current] = Text(f"[{visible(phases.names[phases.current])}]", "bold")
        return self.wrapped(Text(" › ").join(names), _GAP)

    def _opposed_roll(self, roll: OpposedRoll) -> list[Text]:
        """Each side's sums under its name, or beside it where there is room."""
        names = [visible(side.name) for side in roll.sides]
        column = max(map(cell_len, names), default=0)
        lines: list[Text] = []
        for name, side in zip(names, roll.sides, strict=True):
            style = "bold" if side.seat == roll.winner else ""
            rolled, points = _sums(side)
            if column > self.width // 3:
                lines += self.wrapped(Text.assemble((name, style), " ", rolled), _GAP)
                lines += self.wrapped(points, _GAP * 2)
            else:
                lead = _GAP + name + " " * (column - cell_len(name)) + _GAP
                lines += self.wrapped(rolled, lead, style)
                lines += self.wrapped(points, " " * cell_len(lead))
        return lines

    def map(self, hexmap: HexMap, rows: int | None = None) -> list[Text]:
        """A map takes the whole width of the window, even where prose would not."""
        drawing = [Text.assemble(*spans) for spans in map_text.lines(hexmap, self.columns, rows)]
        return spaced(drawing, self.prose(hexmap.symbols.legend, "dim") if hexmap.legend else [])

    def _grid(self, grid: Grid) -> list[Text]:
        """Columns without rules or trailing spaces, so that they read the same in a pipe.

        This does not use rich's Table, which takes 13 ms longer to load and lay out five rows,
        and seven times as long for a log of 5,000.
        """
        body = [(row, "") for row in grid.rows]
        styled = [(grid.headers, "cyan"), *body] if any(grid.headers) else body
        rows = [[Text(visible(str(cell)), style) for cell in row] for row, style in styled]
        widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
        if self.console.is_terminal or not grid.one_line_rows:
            widths = self._narrowed(widths)
        lines = self.prose(grid.title, "bold") if grid.title else []
        for row in rows:
            cells = [self._folded(cell, width) for cell, width in zip(row, widths, strict=True)]
            for index in range(max(map(len, cells))):
                line = Text()
                for parts, width in zip(cells, widths, strict=True):
                    part = parts[index] if index < len(parts) else Text()
                    line.append(_GAP).append(part).append(" " * (width - part.cell_len))
                line.rstrip()
                lines.append(line)
        return lines

    def _narrowed(self, widths: list[int]) -> list[int]:
        """The columns' widths, with the widest narrowed until they all fit."""
        room = self.width - len(_GAP) * len(widths)
        cap = min(max(widths, default=0), room)
        while cap > _NARROWEST_COLUMN and sum(min(width, cap) for width in widths) > room:
            cap -= 1
        return [min(width, cap) for width in widths]


def _moved(change: Change, column: int) -> Text:
    label = visible(change.label)
    return Text.assemble(
        label + " " * (column - cell_len(label)) + _GAP,
        f"{visible(change.before)} → ",
        (visible(change.after), "bold"),
    )


def _sums(side: Total) -> tuple[Text, Text]:
    """How a side came to its total, and to its points."""
    rolled = Text(f"rolled {side.die}")
    for name, amount in side.terms:
        rolled.append(f" {'−' if amount < 0 else '+'} {abs(amount)}")
        rolled.append(f" ({visible(name)})", "dim")
    if side.terms:
        rolled.append(" = ").append(str(side.total), "bold")
    points = Text.assemble(f"points {side.points_before} → ", (str(side.points_after), "bold"))
    moves = [f"{amount:+}".replace("-", "−") + f" {cause}" for cause, amount in side.movements]
    if moves:
        points.append(visible(f": {', '.join(moves)}"))
    return rolled, points


def spaced(*parts: list[Text]) -> list[Text]:
    """The parts that have anything in them, with a blank line between."""
    lines: list[Text] = []
    for part in parts:
        if lines and part:
            lines.append(Text())
        lines += part
    return lines


def unspaced(lines: Iterable[Text]) -> list[Text]:
    return [line for line in lines if line.plain]


def clipped(line: Text, width: int) -> Text:
    """The line, cut short to fit on one row."""
    line.truncate(width, overflow="ellipsis")
    return line


def qr_code(url: str) -> list[Text]:
    import segno  # few commands need it

    drawing = io.StringIO()
    segno.make_qr(url, error="l", boost_error=False).terminal(drawing, border=2, compact=True)
    # segno draws the light squares, so the ground must be dark even in a light terminal.
    return [Text(line, "bright_white on black") for line in drawing.getvalue().splitlines()]

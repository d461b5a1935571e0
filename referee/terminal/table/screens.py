"""The guided table's two screens: between rulings, and above an open prompt."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from referee.core.display import Block, visible, without_asides
from referee.core.result import Result
from referee.engine.secrecy import as_shown
from referee.engine.spelling import spelled
from referee.engine.walkthrough import Done
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.drawing.viewport import ARROWS, LEGEND_KEY, Viewport, height
from referee.terminal.input.editor import Shortcut, Surroundings
from referee.terminal.table import fitting, hints, keys
from referee.terminal.table.fitting import Fitted
from referee.terminal.table.state import TableState


def wrapped(text: Text) -> list[Text]:
    return Layout(output.console()).wrapped(text)


def _complaint(table: TableState, keyed: bool) -> list[Text]:
    error = table.message or table.trouble
    if error is None:
        return []
    said = output.complaint(error)
    lead = said[: len(said) - len(visible(str(error)))]
    words = hints.with_keys(table, str(error), "" if keyed else "Esc then ")
    return wrapped(lead + Text(visible(words)))


def _fitted(
    table: TableState, notices: list[Text], menu: list[Text], rows: int, keyed: bool
) -> Fitted:
    """The table between rulings. If `keyed`, its keys work now, and so its hints name them."""
    done, board = None if table.put_away else table.last, table.board()
    result = done and done.result
    if result and table.is_hiding:
        result = fitting.for_everybody(result, board)
    if result and keyed:
        result = hints.result_with_keys(table, result)
    page = fitting.page_of(board and hints.result_with_keys(table, board), result)
    page = page._replace(menu_rows=len(menu), echo=_echo(table, done) if done else ())
    notices = _complaint(table, keyed) + notices  # these never give way
    room = rows - len(notices)
    if done is None:
        page = page._replace(board=without_asides(page.board))
    trims = (
        fitting.BOARD_ALONE if done is None else fitting.RULING if done.event else fitting.LOOK_UP
    )
    lines, left = fitting.fit(table.view, page, trims, room)
    if done is None and not left.menu_rows:  # a long scoreboard scrolls above its keys
        lines, left = (
            fitting.fit(table.view, page._replace(menu_rows=0), trims, room - len(menu))[0],
            page,
        )
    table.crowded = left.menu_rows < len(menu) or len(left.board) < len(without_asides(page.board))
    menu = menu if left.menu_rows else []
    gap = [Text()] if 0 < height(lines) < room - len(menu) else []
    return Fitted([*lines, *gap, *notices, *menu], left)


def _echo(table: TableState, done: Done) -> list[Text]:
    """The one-line command that would have done the same, on one row. `w` has all of it."""
    is_secret = table.is_hiding and not done.result.audience.everyone
    if not done.entry or "by" in done.entry or is_secret:  # nobody would type the computer's order
        return []
    shown = as_shown(table.session.history if table.session else None, done.entry, done.event)
    echo = Text(visible(f"$ referee {spelled(table.catalog, shown)}"), "dim")
    echo.truncate(output.console().width, overflow="ellipsis")
    return [echo]


def _where(done: Done | None) -> str:
    if done and done.event:
        return f"Event {done.event}"
    return "Not recorded" if done and done.footer else ""


def _status(table: TableState, fitted: Fitted) -> Text:
    """The last line: where the ruling went, the timer, and the keys to whatever is out of sight."""
    done = None if table.put_away else table.last
    keys = {}
    if table.view.has_map or table.view.legend:
        keys[LEGEND_KEY] = "legend"
    if table.view.pans:
        keys["←↑↓→"] = "map"
    if done and (table.crowded or not done.event):
        keys["Enter"] = "scoreboard" if fitted.page.menu_rows else "menu"
    if done and not fitted.page.why and done.result.steps:
        keys["w"] = "why"
    line = Text.assemble(("› ", "cyan"), (_where(done), "dim"))
    if time_left := table.time_left():
        line.append("  " if line.cell_len > 2 else "").append(time_left, "bold yellow")
    for key, label in keys.items():
        line.append("  " if line.cell_len > 2 else "").append(key, "bold cyan").append(f" {label}")
    line.truncate(output.console().width, overflow="ellipsis")
    return line


def draw_table(table: TableState, notices: list[Text]) -> Text:
    """Draw all but the last line, which is returned for the keyboard to wait on."""
    offered, *menu = keys.rows(table)
    notices = fitting.key_lines([offered]) + notices
    console = output.console()
    fitted = _fitted(table, notices, fitting.key_lines(menu), console.height - 1, keyed=True)
    output.redraw(fitted.lines, console)
    return _status(table, fitted)


def view_shortcuts(view: Viewport) -> list[Shortcut]:
    """The keys that move what is above a prompt. A menu keeps the up and down arrows."""
    shortcuts = []
    if view.pans or view.scrolls:
        for key in ("pageup", "pagedown"):
            shortcuts.append(Shortcut(key, partial(view.move, key), always=True))
        for key in ARROWS:
            shortcuts.append(Shortcut(key, partial(view.move, key)))
    if view.pans:
        shortcuts[-1] = shortcuts[-1]._replace(label="map", name="arrows")
    if view.has_map or view.legend:
        shortcuts.append(Shortcut(LEGEND_KEY, partial(view.move, LEGEND_KEY), "legend"))
    return shortcuts


class BelowTable(Surroundings):
    """For a prompt that takes the menu's place, and leaves the last ruling on the screen."""

    def __init__(self, table: TableState, hint: str = "") -> None:
        self._table, self._hint = table, hint
        self._caption = ""

    def draw(self, wanted: int, least: int) -> int:
        table, console = self._table, output.console()
        table.catch_up()
        hint = wrapped(Text(self._hint, "dim")) if self._hint else []
        fitted = _fitted(table, [], hint, console.height - least, keyed=False)
        output.redraw(fitted.lines, console)
        done = None if table.put_away else table.last
        self._caption = _where(done)
        if done and not fitted.page.why and done.result.steps:
            self._caption += ": type why"
        self._caption = f"{table.time_left()}  {self._caption}".strip()
        return console.height - height(fitted.lines)

    def caption(self) -> str:
        return self._caption

    def shortcuts(self) -> Sequence[Shortcut]:
        return view_shortcuts(self._table.view)

    def changed(self) -> bool:
        return self._table.out_of_date_or_ticked()


class UnderScores(Surroundings):
    """For a long menu, which has all of the window but one row."""

    def __init__(self, table: TableState) -> None:
        self._table = table

    def draw(self, wanted: int, least: int) -> int:
        console, lines = output.console(), fitting.score_row(self._table.board())
        output.redraw(lines, console)
        return console.height - len(lines)


class AbovePrompt(Surroundings):
    """The scoreboard, the answers so far, and whatever the prompt has to say first."""

    def __init__(self, table: TableState, trail: list[Text], intro: Sequence[Block] = ()) -> None:
        self._table, self._trail, self._intro = table, trail, Result("", blocks=intro)
        self._hidden = table.hiding and fitting.for_everybody(self._intro) != self._intro
        self._news: list[Text] = []
        self._time_left = ""
        table.view.scroll_to(end=True)  # what a prompt says last is what it is about

    def draw(self, wanted: int, least: int) -> int:
        table, console = self._table, output.console()
        if table.catch_up() and table.last and table.last.event:
            is_secret = table.hiding and not table.last.result.audience.everyone
            summary = "hidden" if is_secret else table.last.entry["summary"]
            news = f"Recorded elsewhere, event {table.last.event}: {summary}"
            self._news = wrapped(Text(visible(news), "yellow"))
        self._time_left = table.time_left()
        intro = fitting.for_everybody(self._intro) if self._hidden else self._intro
        page = fitting.page_of(table.board(), hints.result_with_keys(table, intro, "Esc then "))
        rows = console.height - len(self._news)
        lines = fitting.fit_prompt(
            table.view, page._replace(trail=self._trail), rows, wanted, least
        )
        lines += self._news
        output.redraw(lines, console)
        return console.height - height(lines)

    def shortcuts(self) -> Sequence[Shortcut]:
        shortcuts = view_shortcuts(self._table.view)
        if self._hidden:
            shortcuts.append(Shortcut(" ", self._reveal))
        return shortcuts

    def caption(self) -> str:
        return self._time_left

    def changed(self) -> bool:
        return self._table.out_of_date_or_ticked()

    def _reveal(self) -> None:
        self._hidden = False

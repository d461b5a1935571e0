"""The guided table's two screens: between rulings, and above an open prompt."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from referee.core.display import Block, visible
from referee.engine.spelling import spelled
from referee.engine.walkthrough import Done
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.drawing.viewport import ARROWS, LEGEND_KEY, Viewport, height
from referee.terminal.input.editor import Shortcut, Surroundings
from referee.terminal.table import fitting, hints, keys
from referee.terminal.table.fitting import Contents, Fitted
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


def _contents(table: TableState, notices: list[Text], menu: list[Text], keyed: bool) -> Contents:
    """If `keyed`, the table's keys work now, and so its hints name them."""
    done = None if table.put_away else table.last
    board = table.board()
    if board and keyed:
        board = hints.result_with_keys(table, board)
    notices = _complaint(table, keyed) + notices
    if done is None:
        return Contents(board, None, False, [], notices, menu)
    result = hints.result_with_keys(table, done.result) if keyed else done.result
    if table.hiding and not table.revealed:
        result = result._replace(blocks=fitting.without_answers(result.blocks))
    echo = []
    if done.entry and "by" not in done.entry:  # nobody would type the computer's last order
        echo = [Text(visible(f"$ referee {spelled(table.catalog, done.entry)}"), "dim")]
    return Contents(board, result, bool(done.event), echo, notices, menu)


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
    if done and (fitted.partial or not done.event):
        keys["Enter"] = "menu" if fitted.crowded else "scoreboard"
    if done and not fitted.explained and done.result.steps:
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
    contents = _contents(table, notices, fitting.key_lines(menu), keyed=True)
    console = output.console()
    fitted = fitting.fit_table(table.view, contents, console.height - 1)
    table.crowded = fitted.partial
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
        contents = _contents(table, [], hint, keyed=False)
        fitted = fitting.fit_table(table.view, contents, console.height - least)
        output.redraw(fitted.lines, console)
        done = None if table.put_away else table.last
        self._caption = _where(done)
        if done and not fitted.explained and done.result.steps:
            self._caption += ": type why"
        self._caption = f"{table.time_left()}  {self._caption}".strip()
        return console.height - height(fitted.lines)

    def caption(self) -> str:
        return self._caption

    def shortcuts(self) -> Sequence[Shortcut]:
        return view_shortcuts(self._table.view)

    def changed(self) -> bool:
        return self._table.out_of_date_or_ticked()


class Alone(Surroundings):
    """For a long menu, which has the whole window."""

    def draw(self, wanted: int, least: int) -> int:
        console = output.console()
        output.redraw([], console)
        return console.height


class AbovePrompt(Surroundings):
    """The scoreboard, the answers so far, and whatever the prompt has to say first."""

    def __init__(self, table: TableState, trail: list[Text], intro: Sequence[Block] = ()) -> None:
        self._table, self._trail, self._intro = table, trail, intro
        self._hidden = table.hiding and fitting.holds_answer(intro)
        self._news: list[Text] = []
        self._time_left = ""
        table.view.scroll_to(end=True)  # what a prompt says last is what it is about

    def draw(self, wanted: int, least: int) -> int:
        table, console = self._table, output.console()
        if table.catch_up() and table.last and table.last.event:
            news = f"Recorded elsewhere, event {table.last.event}: {table.last.entry['summary']}"
            self._news = wrapped(Text(visible(news), "yellow"))
        self._time_left = table.time_left()
        intro = fitting.without_answers(self._intro) if self._hidden else self._intro
        lines = fitting.fit_prompt(
            table.view, table.board(), self._trail, intro, self._news, (wanted, least)
        )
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

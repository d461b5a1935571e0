"""The guided table's screens, and the order in which things give way on a short one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from rich.text import Text

from referee.core.display import (
    Block,
    Brief,
    Grid,
    Heading,
    HexMap,
    Paragraph,
    Scoreboard,
    Style,
    in_the_room,
    shortened,
    visible,
    without_asides,
)
from referee.core.result import Result
from referee.engine.requests import spelled
from referee.engine.secrecy import as_shown
from referee.engine.walkthrough import Done
from referee.terminal.drawing import last_screen, output
from referee.terminal.drawing.layout import Layout, spaced
from referee.terminal.drawing.viewport import ARROWS, LEGEND_KEY, Body, Viewport, height
from referee.terminal.input.editor import Shortcut, Surroundings
from referee.terminal.table import keys
from referee.terminal.table.state import TableState

_HIDDEN = Paragraph("Some of this is hidden. Space shows it.", Style.WARNING, 2)
_MOST_PROMPT_ROWS = 13
"""A longer menu scrolls, so that the scoreboard stays above it."""


class Page(NamedTuple):
    """All that could be on the screen, from the top down."""

    board: Sequence[Block]
    scores: list[Text]
    """One row that stands in for the scoreboard, once that has given way."""
    trail: Sequence[Text] = ()
    """The open command, and the answers so far."""
    result: Result | None = None
    """The last ruling, what the referee has looked up, or what a prompt has to say first."""
    echo: Sequence[Text] = ()
    menu_rows: int = 0
    """The rows to keep for the keys, or for a prompt's long menu."""
    why: bool = True
    tight: bool = False
    small_map: bool = False

    def lines(self, layout: Layout) -> list[Text]:
        has_scores = any(isinstance(block, Scoreboard) for block in self.board)
        top = ([] if has_scores else self.scores) + layout.blocks(self.board)
        result = self.result
        said = layout.result(result, why=self.why, packed=self.small_map) if result else []
        lines = spaced([top, list(self.trail), [*said, *self.echo]])
        return [line for line in lines if line.plain not in _SPACING] if self.tight else lines


_SPACING = ("", "On the table")
Trim = Callable[[Page], Page]


def _board_without(*kinds: type) -> Trim:
    return lambda page: page._replace(board=[b for b in page.board if not isinstance(b, kinds)])


def _no_why(page: Page) -> Page:
    return page._replace(why=False)


def _tighter(page: Page) -> Page:
    return page._replace(board=without_asides(page.board), tight=True)


def _short_trail(page: Page) -> Page:
    return page._replace(trail=page.trail[-1:], echo=())


def _small_map(page: Page) -> Page:
    result = page.result and page.result._replace(blocks=without_asides(page.result.blocks))
    return page._replace(small_map=True, result=result if _has_map(page.result) else page.result)


def _no_menu(page: Page) -> Page:
    return page._replace(menu_rows=0)


_NO_BRIEFS, _ONLY_A_MAP = _board_without(Brief), _board_without(Scoreboard, Paragraph, Grid)
_NO_BOARD = _board_without(object)

RULING: Sequence[Trim] = (
    _no_why,  # `w` brings it back
    _tighter,
    _NO_BRIEFS,
    _ONLY_A_MAP,  # the next move is read from the map
    _small_map,
    _short_trail,
    _no_menu,
    _NO_BOARD,
)
LOOK_UP: Sequence[Trim] = (_NO_BOARD, _short_trail, _no_menu, _tighter, _small_map)
"""The referee asked to see this, so everything else makes way for it."""
BOARD_ALONE: Sequence[Trim] = (_tighter, _small_map)


class Fitted(NamedTuple):
    lines: list[Text]
    page: Page
    """What was left of the page."""


def fit(view: Viewport, page: Page, trims: Sequence[Trim], rows: int, keys: str = "↑↓") -> Fitted:
    """Trim the page until it fits. If it never does, it scrolls under the scores."""
    grids = [b for b in page.result.blocks if isinstance(b, Grid)] if page.result else []
    may_fit = sum(len(grid.rows) for grid in grids) <= rows  # a long log is slow to lay out
    for tried in accumulate(trims, lambda so_far, trim: trim(so_far), initial=page):
        draw = view.shrunk if tried.small_map else view.whole
        if may_fit and (lines := draw(tried.lines, rows - tried.menu_rows)) is not None:
            break
    else:
        lines = tried.scores + view.scrolled(_scrolling(tried), rows - len(tried.scores), keys)
        tried = _no_menu(tried)
    if view.legend and (view.scrolls or not view.has_map):
        return Fitted(view.scrolled(view.legend_alone, rows, keys), _no_menu(tried))
    return Fitted(lines, tried)


def _scrolling(page: Page) -> Body:
    """A long ruling begins with its verdict and what to change on the table."""
    if not (result := page.result) or page.why or not result.verdict:
        return page._replace(scores=[], trail=()).lines
    return lambda layout: [
        line
        for line in last_screen.most_important_first(layout, result)
        if line.plain not in _SPACING
    ]


def page_of(board: Result | None, result: Result | None = None) -> Page:
    """Players can see this screen, so it has only the public board, less what a result repeats."""
    own = result.blocks if result else ()
    briefs = [block.text for block in own if isinstance(block, Brief)]
    blocks = [
        block
        for block in public_board(board)
        if block not in own and not (isinstance(block, Brief) and block.text in briefs)
    ]
    return Page([] if _has_map(result) else blocks, score_row(board), result=result)


def public_board(board: Result | None) -> list[Block]:
    return [Heading(board.verdict), *in_the_room(board.blocks)] if board else []


def score_row(board: Result | None) -> list[Text]:
    """Each side's main figures on one row. Names are cut, so that no figure is."""
    blocks = board.blocks if board else ()
    sides = [side for block in blocks if isinstance(block, Scoreboard) for side in block.sides]
    if not sides:
        return []
    most = 2 if len(sides) == 2 else 1
    figures = [" ".join(f"{f.label} {f.text}" for f in side.figures[:most]) for side in sides]
    width = output.console().width
    share = max(3, (width - sum(len(each) + 4 for each in figures)) // len(sides))
    row = Text(" | ").join(
        Text.assemble((shortened(visible(side.name), share), "bold"), f" {own}")
        for side, own in zip(sides, figures, strict=True)
    )
    row.truncate(width, overflow="ellipsis")
    return [row]


def _has_map(result: Result | None) -> bool:
    return any(isinstance(b, HexMap) for b in (result.blocks if result else ()))


def for_everybody(result: Result, board: Result | None = None) -> Result:
    """What the TV could be sent of a result, with a line in the place of the rest."""
    if not result.audience.everyone:
        return Result("", blocks=[_HIDDEN])
    on_board = [block.text for block in public_board(board) if isinstance(block, Brief)]
    blocks: list[Block] = []
    for block in result.blocks:
        if block.audience.everyone or (isinstance(block, Brief) and block.text in on_board):
            blocks.append(block)
        elif _HIDDEN not in blocks:
            blocks.append(_HIDDEN)
    return result._replace(blocks=blocks) if _HIDDEN in blocks else result


def fit_prompt(view: Viewport, page: Page, rows: int, wanted: int, least: int) -> list[Text]:
    """What goes above a prompt, which would like `wanted` rows and needs `least`."""
    spare = max(min(wanted, _MOST_PROMPT_ROWS) - least, 0)
    page = page._replace(board=without_asides(page.board), menu_rows=spare)
    return fit(view, page, RULING, rows - least, "PgUp PgDn").lines


def key_lines(groups: Sequence[Mapping[str, str]]) -> list[Text]:
    layout = Layout(output.console())
    return [line for group in groups for line in layout.keys(group)]


def wrapped(text: Text) -> list[Text]:
    return Layout(output.console()).wrapped(text)


def _complaint(table: TableState, keyed: bool) -> list[Text]:
    error = table.message or table.trouble
    if error is None:
        return []
    said = output.complaint(error)
    lead = said[: len(said) - len(visible(str(error)))]
    words = keys.with_keys(table, str(error), "" if keyed else "Esc then ")
    return wrapped(lead + Text(visible(words)))


def _fitted(
    table: TableState, notices: list[Text], menu: list[Text], rows: int, keyed: bool
) -> Fitted:
    """The table between rulings. If `keyed`, its keys work now, and so its hints name them."""
    done, board = None if table.put_away else table.last, table.board()
    result = done and done.result
    if result and table.is_hiding:
        result = for_everybody(result, board)
    if result and keyed:
        result = keys.result_with_keys(table, result)
    page = page_of(board and keys.result_with_keys(table, board), result)
    page = page._replace(menu_rows=len(menu), echo=_echo(table, done) if done else ())
    notices = _complaint(table, keyed) + notices  # these never give way
    room = rows - len(notices)
    if done is None:
        page = page._replace(board=without_asides(page.board))
    trims = BOARD_ALONE if done is None else RULING if done.event else LOOK_UP
    lines, left = fit(table.view, page, trims, room)
    if done is None and not left.menu_rows:  # a long scoreboard scrolls above its keys
        lines, left = (
            fit(table.view, page._replace(menu_rows=0), trims, room - len(menu))[0],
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
    notices = key_lines([offered]) + notices
    console = output.console()
    fitted = _fitted(table, notices, key_lines(menu), console.height - 1, keyed=True)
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
        console, lines = output.console(), score_row(self._table.board())
        output.redraw(lines, console)
        return console.height - len(lines)


class AbovePrompt(Surroundings):
    """The scoreboard, the answers so far, and whatever the prompt has to say first."""

    def __init__(self, table: TableState, trail: list[Text], intro: Sequence[Block] = ()) -> None:
        self._table, self._trail, self._intro = table, trail, Result("", blocks=intro)
        self._hidden = table.hiding and for_everybody(self._intro) != self._intro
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
        intro = for_everybody(self._intro) if self._hidden else self._intro
        page = page_of(table.board(), keys.result_with_keys(table, intro, "Esc then "))
        rows = console.height - len(self._news)
        lines = fit_prompt(table.view, page._replace(trail=self._trail), rows, wanted, least)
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

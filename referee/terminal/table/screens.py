"""The guided table's screens, and the order in which things give way on a short one."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, Literal, NamedTuple, get_args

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
from referee.core.fields import YES_NO, Prompt
from referee.core.result import Result
from referee.engine.requests import spelled
from referee.engine.secrecy import as_shown
from referee.engine.walkthrough import Done
from referee.terminal.drawing import output, results
from referee.terminal.drawing.layout import Layout, clipped, spaced, unspaced
from referee.terminal.drawing.viewport import ARROWS, LEGEND_KEY, Body, Viewport, compact
from referee.terminal.input import keyboard
from referee.terminal.input.editor import Editor, Shortcut, Surroundings
from referee.terminal.table import keys
from referee.terminal.table.state import TableState

_HIDDEN = Paragraph("Some of this is hidden. Space shows it.", Style.WARNING, 2)
_MOST_PROMPT_ROWS = 13
"""A longer menu scrolls, so that the scoreboard stays above it."""

Cut = Literal["why", "spacing", "briefs", "scores", "map size", "trail", "menu", "board"]
"""Something that can give way. Each screen has its own order for them."""
_RULING: Sequence[Cut] = get_args(Cut)
"""The working goes first, as `w` has it. The map goes last, as the next move is read from it."""
_LOOK_UP: Sequence[Cut] = ("board", "trail", "menu", "spacing", "map size")
"""The referee asked to see this, so everything else makes way for it."""
_BOARD_ALONE: Sequence[Cut] = ("spacing", "map size")


class Page(NamedTuple):
    """All that could be on the screen, from the top down, and what has given way."""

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
    cuts: Sequence[Cut] = ()

    def without(self, cut: Cut) -> "Page":
        """The page once one more thing has given way."""
        page, result = self._replace(cuts=[*self.cuts, cut]), self.result
        match cut:
            case "why" if result:
                return page._replace(result=result._replace(steps=()))
            case "spacing":
                return page._replace(board=without_asides(self.board))
            case "briefs" | "scores":
                gone = Brief if cut == "briefs" else (Scoreboard, Paragraph, Grid)
                return page._replace(board=[b for b in self.board if not isinstance(b, gone)])
            case "map size" if result and _has_map(result):
                return page._replace(result=result._replace(blocks=without_asides(result.blocks)))
            case "trail":
                return page._replace(trail=self.trail[-1:], echo=())
            case "menu":
                return page._replace(menu_rows=0)
            case "board":
                return page._replace(board=())
        return page

    def lines(self, layout: Layout) -> list[Text]:
        has_scores = any(isinstance(block, Scoreboard) for block in self.board)
        top = ([] if has_scores else self.scores) + layout.blocks(self.board)
        tight, packed = "spacing" in self.cuts, "map size" in self.cuts
        said = layout.result(self.result, packed=packed, titled=not tight) if self.result else []
        lines = spaced(top, list(self.trail), [*said, *self.echo])
        return unspaced(lines) if tight else lines

    def scrolling(self, layout: Layout) -> list[Text]:
        """The lines that scroll under the scores. A long ruling puts what matters most first."""
        if self.result and self.result.verdict and "why" in self.cuts:
            return results.most_important_first(self.result, layout)
        return self._replace(scores=[], trail=()).lines(layout)


def _fit(
    view: Viewport, page: Page, order: Sequence[Cut], rows: int, keys: str = "↑↓"
) -> tuple[list[Text], Page]:
    """Cut the page until it fits, or else scroll it. Give its lines, and what is left of it."""
    grids = [b for b in page.result.blocks if isinstance(b, Grid)] if page.result else []
    may_fit = sum(len(grid.rows) for grid in grids) <= rows  # a long log is slow to lay out
    for left in accumulate(order, Page.without, initial=page):
        room, shrink = rows - left.menu_rows, "map size" in left.cuts
        if may_fit and (lines := view.fitted(left.lines, room, shrink)) is not None:
            break
    else:
        lines = left.scores + view.scrolled(left.scrolling, rows - len(left.scores), keys)
    if view.legend and (view.page or not view.hexmap):  # no room for it under the map
        return view.scrolled(compact([Paragraph(view.legend)]), rows, keys), left.without("menu")
    return lines, left


def _page_of(board: Result | None, result: Result | None) -> Page:
    """A result under the public part of the board, since players can see this screen."""
    own = result.blocks if result else ()  # the board does not repeat these
    briefs = [block.text for block in own if isinstance(block, Brief)]
    blocks = [
        block
        for block in public_board(board)
        if block not in own and not (isinstance(block, Brief) and block.text in briefs)
    ]
    return Page([] if result and _has_map(result) else blocks, _score_row(board), result=result)


def public_board(board: Result | None) -> list[Block]:
    return [Heading(board.verdict), *in_the_room(board.blocks)] if board else []


def _score_row(board: Result | None) -> list[Text]:
    """Each side's main figures on one row. Names are cut, so that no figure is."""
    blocks = board.blocks if board else ()
    sides = [side for block in blocks if isinstance(block, Scoreboard) for side in block.sides]
    if not sides:
        return []
    most = 2 if len(sides) == 2 else 1
    figures = [" ".join(f"{f.label} {f.text}" for f in side.figures[:most]) for side in sides]
    width = Layout().columns
    share = max(3, (width - sum(len(each) + 4 for each in figures)) // len(sides))
    row = Text(" | ").join(
        Text.assemble((shortened(visible(side.name), share), "bold"), f" {own}")
        for side, own in zip(sides, figures, strict=True)
    )
    return [clipped(row, width)]


def _has_map(result: Result) -> bool:
    return any(isinstance(block, HexMap) for block in result.blocks)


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


def _between_rulings(
    table: TableState, notices: list[Text], menu: list[Text], rows: int, keyed: bool
) -> tuple[list[Text], Page]:
    """The table, and what is left of its page. If `keyed`, its keys work, so hints name them."""
    layout, done, board = Layout(), table.in_view, table.board()
    result = done and done.result
    if result and table.is_hiding:
        result = for_everybody(result, board)
    if result and keyed:
        result = keys.result_with_keys(table, result)
    page = _page_of(board and keys.result_with_keys(table, board), result)
    if error := table.message or table.trouble:
        reword = partial(keys.with_keys, table, first="" if keyed else "Esc then ")
        notices = layout.wrapped(output.complaint(error, reword)) + notices
    room = rows - len(notices)  # these never give way
    if done:
        page = page._replace(menu_rows=len(menu), echo=_echo(table, done))
        lines, left = _fit(table.view, page, _RULING if done.event else _LOOK_UP, room)
    else:  # a long scoreboard scrolls above its keys
        page = page._replace(board=without_asides(page.board))
        lines, left = _fit(table.view, page, _BOARD_ALONE, room - len(menu))[0], page
    shown = [] if "menu" in left.cuts else menu
    table.crowded = shown != menu or len(left.board) < len(without_asides(page.board))
    gap = [Text()] if 0 < layout.height(lines) < room - len(shown) else []
    return [*lines, *gap, *notices, *shown], left


def _echo(table: TableState, done: Done) -> list[Text]:
    """The one-line command that would have done the same, on one row. `w` has all of it."""
    is_secret = table.is_hiding and not done.result.audience.everyone
    if not done.entry or "by" in done.entry or is_secret:  # nobody would type the computer's order
        return []
    shown = as_shown(table.session.history if table.session else None, done.entry, done.event)
    echo = Text(visible(f"$ referee {spelled(table.catalog, shown)}"), "dim")
    return [clipped(echo, Layout().columns)]


def _where(done: Done | None) -> str:
    if done and done.event:
        return f"Event {done.event}"
    return "Not recorded" if done and done.footer else ""


def draw_table(table: TableState, notices: list[Text]) -> Text:
    """Draw all but the last line, which is returned for the keyboard to wait on.

    That says where the ruling went, and has the timer and the keys to whatever is out of sight.
    """
    layout, done = Layout(), table.in_view
    offered, own, shared = map(layout.keys, keys.rows(table))
    lines, left = _between_rulings(table, offered + notices, own + shared, layout.rows - 1, True)
    output.redraw(lines)
    hints = {LEGEND_KEY: "legend"} if table.view.has_legend else {}
    if table.view.pans:
        hints["←↑↓→"] = "map"
    if done and (table.crowded or not done.event):
        hints["Enter"] = "menu" if "menu" in left.cuts else "scoreboard"
    if done and done.result.steps and "why" in left.cuts:
        hints["w"] = "why"
    parts = [Text(_where(done), "dim"), Text(table.time_left(), "bold yellow")]
    parts += [Text.assemble((key, "bold cyan"), f" {label}") for key, label in hints.items()]
    return clipped(Text.assemble(("› ", "cyan"), Text("  ").join(unspaced(parts))), layout.columns)


def browse(view: Viewport, body: Body, hints: Mapping[str, str]) -> str:
    """Fill the window with something that may scroll, and return the first key that does not."""
    while True:
        layout = Layout()
        *lines, last_line = layout.keys(hints)
        output.redraw(view.scrolled(body, layout.rows - 1 - len(lines)) + lines)
        key = keyboard.key(last_line)
        if not view.move(key):
            return key


class _AtTable(Surroundings):
    """A prompt's surroundings that follow the session, and can be scrolled or panned."""

    def __init__(self, table: TableState) -> None:
        self._table = table

    def shortcuts(self) -> list[Shortcut]:
        """The keys that move what is above a prompt. A menu keeps the up and down arrows."""
        view, shortcuts = self._table.view, []
        if view.pans or view.page:
            for key in ("pageup", "pagedown", *ARROWS):
                shortcuts.append(Shortcut(key, partial(view.move, key), always=key not in ARROWS))
        if view.pans:
            shortcuts[-1] = shortcuts[-1]._replace(label="map", name="arrows")
        if view.has_legend:
            shortcuts.append(Shortcut(LEGEND_KEY, partial(view.move, LEGEND_KEY), "legend"))
        return shortcuts

    def changed(self) -> bool:
        return self._table.out_of_date()


class BelowTable(_AtTable):
    """For a prompt that takes the menu's place, and leaves the last ruling on the screen."""

    def __init__(self, table: TableState, hint: str = "") -> None:
        self._table, self._hint = table, hint

    def draw(self, wanted: int, least: int) -> int:
        table, layout = self._table, Layout()
        table.catch_up()
        hint = layout.prose(self._hint, "dim") if self._hint else []
        lines, left = _between_rulings(table, [], hint, layout.rows - least, keyed=False)
        done = table.in_view
        why = ": type why" if done and done.result.steps and "why" in left.cuts else ""
        self.caption = f"{table.time_left()}  {_where(done)}{why}".strip()
        return output.redraw(lines)


class UnderScores(Surroundings):
    """For a long menu, which has all of the window but one row."""

    def __init__(self, table: TableState) -> None:
        self._table = table

    def draw(self, wanted: int, least: int) -> int:
        return output.redraw(_score_row(self._table.board()))


class AbovePrompt(_AtTable):
    """The scoreboard, the answers so far, and whatever the prompt has to say first."""

    def __init__(self, table: TableState, prompt: Prompt, trail: Sequence[Text] = ()) -> None:
        self._table, self._trail, self._intro = table, trail, Result("", blocks=prompt.intro)
        self._shown = for_everybody(self._intro) if table.hiding else self._intro
        self._elsewhere: list[Text] = []
        table.view.scroll_to(end=True)  # what a prompt says last is what it is about

    def draw(self, wanted: int, least: int) -> int:
        table, layout = self._table, Layout()
        if table.catch_up() and table.last and table.last.event:
            is_secret = table.hiding and not table.last.result.audience.everyone
            summary = "hidden" if is_secret else table.last.entry["summary"]
            news = f"Recorded elsewhere, event {table.last.event}: {summary}"
            self._elsewhere = layout.prose(news, "yellow")
        self.caption = table.time_left()
        page = _page_of(table.board(), keys.result_with_keys(table, self._shown, "Esc then "))
        spare = max(min(wanted, _MOST_PROMPT_ROWS) - least, 0)
        page = page._replace(board=without_asides(page.board), trail=self._trail, menu_rows=spare)
        room = layout.rows - len(self._elsewhere) - least
        lines, _ = _fit(table.view, page, _RULING, room, "PgUp PgDn")
        return output.redraw(lines + self._elsewhere)

    def shortcuts(self) -> list[Shortcut]:
        reveal = [] if self._shown == self._intro else [Shortcut(" ", self._reveal)]
        return super().shortcuts() + reveal

    def _reveal(self) -> None:
        self._shown = self._intro


def ask(table: TableState, prompt: Prompt) -> Any:
    """Put one of the table's own questions, which belongs to no command."""
    return Editor(prompt, AbovePrompt(table, prompt)).run()


def confirmed(table: TableState, question: str, intro: Sequence[Block] = ()) -> bool:
    """Ask for a yes, where Enter alone says no."""
    return bool(ask(table, Prompt("", question, str, options=YES_NO[::-1], intro=intro)))


def pause() -> None:
    keyboard.key(Text("Any key returns to the table.", "dim"))

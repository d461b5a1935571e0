"""The guided table's one layout, and the order in which things give way in a small window."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from rich.text import Text

from referee.core.display import (
    Block,
    Brief,
    Grid,
    Heading,
    Paragraph,
    Scoreboard,
    Style,
    in_the_room,
    shortened,
    visible,
    without_asides,
)
from referee.core.hexmap import HexMap
from referee.core.result import Result
from referee.terminal.drawing import last_screen, output
from referee.terminal.drawing.layout import Layout, spaced
from referee.terminal.drawing.viewport import Body, Viewport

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
    for tried in accumulate(trims, lambda so_far, trim: trim(so_far), initial=page):
        draw = view.shrunk if tried.small_map else view.whole
        if (lines := draw(tried.lines, rows - tried.menu_rows)) is not None:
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

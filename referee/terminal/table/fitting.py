"""What the guided table shows, and what gives way when the window is too small for all of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.text import Text

from referee.core.audience import REFEREE
from referee.core.display import Block, Brief, Heading, Paragraph, Scoreboard, Style, without_asides
from referee.core.hexmap import HexMap
from referee.core.result import Result
from referee.terminal.drawing import last_screen, output
from referee.terminal.drawing.layout import Layout, spaced
from referee.terminal.drawing.viewport import Body, Viewport, height

_HIDDEN = Paragraph("The answer is hidden. Space shows it.", Style.WARNING, 2)
_MOST_PROMPT_ROWS = 13
"""A longer menu scrolls, so that the scoreboard stays above it."""


class Contents(NamedTuple):
    """The table between rulings."""

    board: Result | None
    result: Result | None
    """The last ruling, or the answer to what the referee last asked."""
    recorded: bool
    echo: list[Text]
    """The one-line command that would have done the same."""
    notices: list[Text]
    """Errors, proposals and follow-ups. They never give way."""
    menu: list[Text]


class Fitted(NamedTuple):
    lines: list[Text]
    explained: bool = True
    crowded: bool = False
    """There is no room for the menu."""
    partial: bool = False
    """A ruling has pushed out the menu or some of the scoreboard."""


def holds_answer(blocks: Sequence[Block]) -> bool:
    return any(_is_answer(block) for block in blocks)


def without_answers(blocks: Sequence[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        if not _is_answer(block):
            kept.append(block)
        elif kept[-1:] != [_HIDDEN]:
            kept.append(_HIDDEN)
    return kept


def _is_answer(block: Block) -> bool:
    secret = block.audience == REFEREE
    return secret and isinstance(block, Paragraph) and block.style is Style.ANSWER


def board_blocks(board: Result | None) -> list[Block]:
    """A scoreboard without secret briefs or the referee's notes: players can see this screen."""
    if board is None:
        return []
    return [Heading(board.verdict), *(each for each in board.blocks if not _is_secret(each))]


def _is_secret(block: Block) -> bool:
    return _is_answer(block) or (isinstance(block, Brief) and bool(block.audience.seats))


def without_briefs(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if not isinstance(block, Brief)]


def _has_map(blocks: Sequence[Block]) -> bool:
    return any(isinstance(block, HexMap) for block in blocks)


def _board_beside(board: Result | None, result: Result) -> list[Block]:
    """The scoreboard, without whatever a result shows too."""
    if _has_map(result.blocks):
        return []
    briefs = [block.text for block in result.blocks if isinstance(block, Brief)]
    return [
        block
        for block in board_blocks(board)
        if block not in result.blocks and not (isinstance(block, Brief) and block.text in briefs)
    ]


def _tight(lines: list[Text]) -> list[Text]:
    return [line for line in lines if line.plain not in ("", "On the table")]


def fit_table(view: Viewport, contents: Contents, rows: int) -> Fitted:
    room = rows - len(contents.notices)
    if contents.result is None:
        fitted = _board_alone(view, contents, room)
    elif contents.recorded:
        fitted = _ruling(view, contents, contents.result, room)
    else:
        fitted = _answer(view, contents, contents.result, room)
    if view.legend and (view.scrolls or not view.has_map):
        fitted = Fitted(view.scrolled(view.legend_alone, room), crowded=True)
    menu = [] if fitted.crowded else contents.menu
    gap = [Text()] if 0 < height(fitted.lines) < room - len(menu) else []
    return fitted._replace(lines=[*fitted.lines, *gap, *contents.notices, *menu])


def _board_alone(view: Viewport, contents: Contents, room: int) -> Fitted:
    blocks = without_asides(board_blocks(contents.board))
    beside_menu = room - len(contents.menu)
    lines = view.whole(lambda layout: layout.blocks(blocks), beside_menu)
    if lines is None:
        lines = view.shrunk(lambda layout: _tight(layout.blocks(blocks)), beside_menu)
    if lines is not None:
        return Fitted(lines)
    lines = view.scrolled(lambda layout: _tight(layout.blocks(blocks)) + contents.menu, room)
    return Fitted(lines, crowded=True)


def _answer(view: Viewport, contents: Contents, result: Result, room: int) -> Fitted:
    """The referee asked to see this, so the scoreboard makes way, and then the menu."""
    beside_menu = room - len(contents.menu)
    blocks = _board_beside(contents.board, result)
    bare = result._replace(blocks=without_asides(result.blocks))

    def alone(layout: Layout) -> list[Text]:
        return layout.result(result)

    def small_map(layout: Layout) -> list[Text]:
        return _tight(layout.result(bare))

    lines = view.whole(
        lambda layout: spaced([layout.blocks(blocks), alone(layout) + contents.echo]), beside_menu
    ) or view.whole(lambda layout: alone(layout) + contents.echo, beside_menu)
    if lines:
        return Fitted(lines)
    if _has_map(result.blocks):
        lines = view.whole(alone, room) or view.shrunk(small_map, room)
    return Fitted(lines or view.scrolled(alone, room), crowded=True)


def _ruling(view: Viewport, contents: Contents, result: Result, room: int) -> Fitted:
    """The explanation gives way first, since `w` brings it back, and the verdict never does."""
    full = _board_beside(contents.board, result)
    bare = without_asides(full)
    beside_menu = room - len(contents.menu)

    def roomy(board: list[Block], why: bool) -> Body:
        return lambda layout: spaced(
            [layout.blocks(board), layout.result(result, why=why) + contents.echo]
        )

    def tight(board: list[Block], echo: list[Text], packed: bool = False) -> Body:
        return lambda layout: (
            _tight(layout.blocks(board) + layout.result(result, why=False, packed=packed)) + echo
        )

    def top_first(layout: Layout) -> list[Text]:
        return _tight(last_screen.most_important_first(layout, result))

    if lines := view.whole(roomy(full, True), beside_menu):
        return Fitted(lines)
    for body in (roomy(full, False), roomy(bare, False), tight(bare, contents.echo)):
        if lines := view.whole(body, beside_menu):
            return Fitted(lines, explained=False)
    # A map is what the next move is read from, so it outlasts the scores, and then the menu.
    if _has_map(bare):
        lean: list[Block] = [block for block in bare if not isinstance(block, Scoreboard)]
        packed, least = tight(lean, contents.echo, packed=True), tight(lean, [], packed=True)
        if lines := (
            view.whole(tight(lean, contents.echo), beside_menu)
            or view.whole(packed, beside_menu)
            or view.whole(least, beside_menu)
            or view.shrunk(packed, beside_menu)
        ):
            return Fitted(lines, explained=False, partial=True)
        lines = view.shrunk(least, room)
    else:
        for board in (without_briefs(bare), bare[:1], []):
            if lines := view.whole(tight(board, contents.echo), beside_menu):
                return Fitted(lines, explained=False, partial=True)
    lines = lines or view.whole(tight([], contents.echo), room) or view.scrolled(top_first, room)
    return Fitted(lines, explained=False, crowded=True, partial=True)


def fit_prompt(
    view: Viewport,
    board: Result | None,
    trail: list[Text],
    intro: Sequence[Block],
    notices: list[Text],
    prompt_rows: tuple[int, int],
) -> list[Text]:
    """What goes above a prompt, which would like the first number of rows and needs the second.

    The trail is the command's title and the answers so far.
    """
    rows = output.console().height - len(notices)
    wanted, least = prompt_rows
    ample, scant = rows - max(min(wanted, _MOST_PROMPT_ROWS), least), rows - least
    blocks = [] if _has_map(intro) else without_asides(board_blocks(board))

    def roomy(layout: Layout) -> list[Text]:
        return spaced([layout.blocks(blocks), trail, layout.blocks(intro)])

    def tight(board: list[Block], trail: list[Text]) -> Body:
        return lambda layout: _tight(layout.blocks(board) + trail + layout.blocks(intro))

    lines = view.whole(roomy, ample) or view.whole(tight(blocks, trail), ample)
    if _has_map([*blocks, *intro]):
        with_map = tight(blocks, trail[-1:])
        lines = lines or view.whole(with_map, scant)
        lines = lines or view.shrunk(with_map, ample) or view.shrunk(with_map, scant)
        if view.legend and not lines:
            lines = view.scrolled(view.legend_alone, scant, "PgUp PgDn")
    lines = (
        lines
        or view.whole(tight(without_briefs(blocks), trail), ample)
        or view.whole(tight([], trail), ample)
        or view.whole(tight([], trail[-1:]), scant)
    )
    return (lines or view.scrolled(tight([], []), scant, "PgUp PgDn")) + notices


def key_lines(groups: Sequence[Mapping[str, str]]) -> list[Text]:
    layout = Layout(output.console())
    return [line for group in groups for line in layout.keys(group)]

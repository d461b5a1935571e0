"""Ending a ruling on the command line with its verdict still on the screen.

The working gives way first, since `referee why` has it. Whatever else does not fit is printed
before the verdict, the least important first, so that it scrolls away and the verdict does not.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import groupby
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from referee.core.display import (
    Block,
    Brief,
    Judgement,
    OpposedRoll,
    Paragraph,
    QuestionCard,
    Style,
    visible,
)
from referee.core.result import Result
from referee.terminal.drawing.layout import Layout, rows_taken, spaced

_SHELL_PROMPT_ROWS = 2
_SCROLL_UP = "↑ The rest of this ruling is above; scroll up for it."


class _Worth(IntEnum):
    """How much a part of a ruling matters, from the least to the most."""

    WORKING = auto()
    ASIDE = auto()
    DETAIL = auto()
    PUBLIC = auto()
    """Lines for the players, such as a debrief's questions or the computer's orders."""
    HINTS = auto()
    READ_ALOUD = auto()
    REMINDERS = auto()
    TABLE = auto()
    VERDICT = auto()


class _Part(NamedTuple):
    worth: _Worth
    lines: list[Text]


def fitted(
    screen: Console, result: Result, hints: list[Text], footer: list[Text], why: str
) -> list[Text]:
    """A ruling's lines. `why` is the command that shows its working, if it was recorded."""
    layout = Layout(screen)

    def fits(lines: Sequence[Text]) -> bool:
        return rows_taken(lines, screen.width) <= screen.height - _SHELL_PROMPT_ROWS

    whole = spaced([layout.result(result), hints, footer])
    if fits(whole):
        return whole
    if why and result.shown_steps:
        footer = [Text(visible(f"`{why}` has the working."), "dim"), *footer]
        result = result._replace(steps=())
    table = layout.table(result)
    if not fits([Text(_SCROLL_UP), *layout.verdict(result), *table, *footer]):
        table = layout.table(result, packed=True)
    parts = [
        _Part(_Worth.VERDICT, layout.verdict(result)),
        _Part(_Worth.TABLE, table),
        _Part(_Worth.REMINDERS, layout.reminders(result)),
        *_block_parts(layout, result.blocks),
        _Part(_Worth.WORKING, layout.working(result)),
        _Part(_Worth.HINTS, hints),
    ]
    for least in _Worth:
        moved = sorted((part for part in parts if part.worth < least), key=lambda part: part.worth)
        above = spaced(part.lines for part in moved)
        pointer = [Text(_SCROLL_UP, "dim")] if above else []
        kept = [pointer, *(part.lines for part in parts if part.worth >= least), footer]
        tight = [line for lines in kept for line in lines if line.plain]
        for lines in (spaced(kept), tight):
            if fits(lines):
                return above + lines
    return above + tight


def _block_parts(layout: Layout, blocks: Sequence[Block]) -> Iterator[_Part]:
    """Each run of blocks that matter alike. An opposed roll is drawn with the table."""
    others = (block for block in blocks if not isinstance(block, OpposedRoll))
    for worth, run in groupby(others, _worth):
        yield _Part(worth, layout.blocks(run))


def _worth(block: Block) -> _Worth:
    if isinstance(block, Brief | Judgement | QuestionCard):
        return _Worth.READ_ALOUD
    if isinstance(block, Paragraph) and block.style is Style.ASIDE:
        return _Worth.ASIDE
    if isinstance(block, Paragraph) and block.audience.everyone:
        return _Worth.PUBLIC
    return _Worth.DETAIL

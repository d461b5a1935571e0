"""Printing a result, so that a ruling ends with its verdict still on the screen.

The working gives way first, since `referee why` has it. On the command line, whatever else does
not fit is printed before the verdict, the least important first, so that it scrolls away and the
verdict does not. The guided table starts at the top, so there it comes last.
"""

import io
import sys
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from referee.core.command import Use
from referee.core.display import (
    Block,
    Brief,
    HexMap,
    Judgement,
    OpposedRoll,
    Paragraph,
    QuestionCard,
    Style,
    visible,
)
from referee.core.result import Result, Step
from referee.engine.requests import AnyCommand, Catalog, Request, SessionCommand, words_of
from referee.engine.walkthrough import Done
from referee.files import shell
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout, spaced, unspaced

_SHELL_PROMPT_ROWS = 2
_SCROLL_UP = "↑ The rest is above; scroll up for it."


class _Worth(IntEnum):
    """How much a part of a ruling matters, from the least to the most."""

    WORKING = auto()
    ASIDE = auto()
    DETAIL = auto()
    PUBLIC = auto()
    """Lines for the players, such as a debrief's questions or the computer's orders."""
    HINTS = auto()
    REMINDERS = auto()
    READ_ALOUD = auto()
    MAP = auto()
    TABLE = auto()
    VERDICT = auto()


class _Part(NamedTuple):
    worth: _Worth
    lines: list[Text]


def show(catalog: Catalog, request: Request, done: Done) -> None:
    """Print what came of a request: as JSON, as the file that it exports, or for people."""
    export = done.result.export
    if request.options.json:
        output.send(_as_json(done), sys.stdout)
    elif export and not export.path:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        output.send(export.text, sys.stdout)
    else:
        output.print_lines(_for_people(catalog, request, done))


def _as_json(done: Done) -> str:
    import json  # a calculator call never pays for this import

    result = done.result
    found: dict[str, Any] = {"verdict": result.verdict, **result.data}
    if "summary" in done.entry:
        found["steps"] = [_step(step) for step in result.steps]
        found["changes"] = [change._asdict() for change in result.changes]
        found["reminders"] = list(result.reminders)
        found["recorded"] = done.event
    return json.dumps(found, indent=2, default=_exact) + "\n"


def _step(step: Step) -> dict[str, str]:
    keys = f" (key: {', '.join(step.keys)})" if step.keys else ""
    return {"rule": step.rule, "text": step.text + keys, "standing": step.standing}


def _exact(value: object) -> str:
    if not isinstance(value, Fraction):
        raise TypeError(f"{type(value).__name__} has no JSON form")
    return str(value)


def _for_people(catalog: Catalog, request: Request, done: Done) -> list[Text]:
    """What the guided table would offer as keys is printed as commands, so a script goes on."""
    layout, hints = Layout(), []
    for move in done.result.follow_ups:
        if done.event and not move.locked:
            words = words_of(catalog, {"kind": move.kind, "inputs": move.given})
            hints += layout.prose(f"Next, if you like: {move.label}", "dim")
            # The command has a line to itself, unwrapped, so that it pastes.
            hints.append(Text(f"  {_command_line(request, words)}", "dim"))
    footer = _footer(done, layout.width)
    if sys.stdout and sys.stdout.isatty() and _is_like_a_ruling(request.command, done):
        why = _command_line(request, ["why"]) if done.event else ""
        return _fitted(layout, done.result, hints, footer, why)
    return spaced(layout.result(done.result), hints, footer)


def _command_line(request: Request, words: Sequence[str]) -> str:
    """Another command, to be typed against the same session as this request."""
    session = ["--session", request.options.session] if request.options.session else []
    end = words.index("--") if "--" in words else len(words)
    return visible(shell.join(["referee", *words[:end], *session, *words[end:]]))


def _footer(done: Done, width: int) -> list[Text]:
    """One line, so that the last line always says where; a long path loses its middle."""
    words = visible(done.footer)
    if cell_len(words) > width:
        head, tail = words[:30], words[30:]
        while tail and cell_len(head + tail) >= width:
            tail = tail[1:]
        words = f"{head}…{tail}"
    return [Text(words, "dim")] if words else []


def _is_like_a_ruling(command: AnyCommand, done: Done) -> bool:
    """Whether it has a verdict, a map or a public brief, which should stay in view.

    Any other look-up is a list or a text, and is printed in its own order.
    """
    if done.event or command.use in (Use.RULES, Use.TRACKS):
        return True
    if isinstance(command, SessionCommand):
        return command.simulates
    return bool(done.result.steps) or any(
        isinstance(block, HexMap) or (isinstance(block, Brief) and block.audience.everyone)
        for block in done.result.blocks
    )


def _fitted(
    layout: Layout, result: Result, hints: list[Text], footer: list[Text], why: str
) -> list[Text]:
    """A ruling's lines. `why` is the command that shows its working, if it was recorded."""

    def fits(lines: Sequence[Text]) -> bool:
        return layout.height(lines) <= layout.rows - _SHELL_PROMPT_ROWS

    whole = spaced(layout.result(result), hints, footer)
    if fits(whole):
        return whole
    if why and result.shown_steps:
        footer = [Text(f"`{why}` has the working.", "dim"), *footer]
        result = result._replace(steps=())
    packed = not fits([Text(_SCROLL_UP), *layout.verdict(result), *layout.table(result), *footer])
    parts = [
        *_parts(layout, result, layout.table(result, packed=packed)),
        _Part(_Worth.WORKING, layout.working(result)),
        _Part(_Worth.HINTS, hints),
    ]
    leaving = sorted(parts, key=lambda part: part.worth)
    for count in range(len(parts)):
        above = spaced(*(part.lines for part in leaving[:count]))
        pointer = [Text(_SCROLL_UP, "dim")] if above else []
        kept = spaced(pointer, *(part.lines for part in parts if part in leaving[count:]), footer)
        if fits(unspaced(kept)):
            break
    return above + (kept if fits(kept) else unspaced(kept))


def most_important_first(result: Result, layout: Layout) -> list[Text]:
    """A ruling without its working or spacing, for a screen that may show only the top of it."""
    parts = _parts(layout, result, layout.table(result, packed=True, titled=False))
    return unspaced(line for part in sorted(parts, key=lambda p: -p.worth) for line in part.lines)


def _parts(layout: Layout, result: Result, table: list[Text]) -> Iterator[_Part]:
    """A run of blocks that matter alike is one part. An opposed roll is drawn with the table."""
    yield _Part(_Worth.VERDICT, layout.verdict(result))
    yield _Part(_Worth.TABLE, table)
    yield _Part(_Worth.REMINDERS, layout.reminders(result))
    blocks = [block for block in result.blocks if not isinstance(block, OpposedRoll)]
    earlier_answers = [block for block in blocks if isinstance(block, Judgement)][:-1]
    for worth, run in groupby(blocks, lambda block: _worth(block, earlier_answers)):
        yield _Part(worth, layout.blocks(run))


def _worth(block: Block, earlier_answers: Sequence[Block]) -> _Worth:
    if block in earlier_answers:
        return _Worth.PUBLIC
    if isinstance(block, HexMap):
        return _Worth.MAP
    if isinstance(block, Brief | Judgement | QuestionCard):
        return _Worth.READ_ALOUD
    if isinstance(block, Paragraph) and block.style is Style.ASIDE:
        return _Worth.ASIDE
    if isinstance(block, Paragraph) and block.audience.everyone:
        return _Worth.PUBLIC
    return _Worth.DETAIL

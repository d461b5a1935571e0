"""The guided table's screen: scoreboard, last ruling and keys, fitted to the window."""

from collections.abc import Iterator

from rich.text import Text

from referee.core.display import Heading, Paragraph, Picture, visible
from referee.core.errors import RefereeError
from referee.core.result import Result
from referee.desk import Done
from referee.terminal import output
from referee.terminal.grammar import spelled
from referee.terminal.layout import Layout, spaced


def _keys(keys: dict[str, str], width: int) -> list[Text]:
    lines: list[Text] = []
    for key, label in keys.items():
        item = Text.assemble((key, "bold cyan"), f" {label}")
        if lines and lines[-1].cell_len + 2 + item.cell_len <= width:
            lines[-1].append("  ").append(item)
        else:
            lines.append(item)
    return lines


def _scoreboard(layout: Layout, board: Result | None, *, asides: bool) -> list[Text]:
    if board is None:
        return []
    blocks = [
        b for b in board.blocks if asides or not (isinstance(b, Paragraph) and b.style == "dim")
    ]
    return layout.blocks([Heading(board.verdict), *blocks])


def _said(layout: Layout, done: Done) -> list[Text]:
    """The one-line command for what was done, and where it went."""
    line = visible(f"$ referee {spelled(done.entry)}")
    where = f"  # event {done.event}" if done.event else "  # not recorded" * bool(done.footer)
    return layout.wrapped(Text(line + where, "dim"))


def _bodies(layout: Layout, board: Result | None, done: Done | None) -> Iterator[list[Text]]:
    """Ever shorter ways to fill the screen. The explanation goes first: `w` brings it back."""
    full, bare = (_scoreboard(layout, board, asides=asides) for asides in (True, False))
    if done is None:
        yield full
        yield bare
        return
    result, said = done.result, _said(layout, done)
    whole = layout.result(result)
    if not any(isinstance(block, Picture) for block in result.blocks):
        yield spaced([full, whole + said])
    if not done.event:  # the referee asked to see this, so it is shown whole
        yield whole + said
        return
    brief = layout.result(result, why=False)
    yield spaced([full, brief + said])
    yield spaced([bare, brief + said])
    tight = [line for line in brief if line.plain not in ("", "On the table")]
    yield [line for line in bare if line.plain] + [Text(), *tight, *said]
    yield bare + layout.result(Result(result.verdict, reminders=result.reminders)) + said


def draw(
    board: Result | None,
    done: Done | None,
    message: RefereeError | None,
    foot: list[dict[str, str]] | str,
) -> None:
    screen = output.console()
    layout = Layout(screen)
    if isinstance(foot, str):
        keys = layout.wrapped(Text(foot, "dim"))
    else:
        keys = [line for group in foot for line in _keys(group, layout.width)]
    below = [*(layout.wrapped(output.complaint(message)) if message else ()), *keys]
    room = screen.height - len(below) - 1
    for body in _bodies(layout, board, done):
        if len(body) <= room:
            break
    output.redraw(body + [Text()] * (0 < len(body) < room) + below, screen)

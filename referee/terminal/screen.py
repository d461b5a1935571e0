"""The guided table's screen: scoreboard, last ruling and keys, fitted to the window."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from referee.core.display import Block, Heading, visible, without_asides
from referee.core.errors import RefereeError
from referee.core.explain import Standing
from referee.core.hexmap import HexMap
from referee.core.result import Result
from referee.engine.requests import Catalog
from referee.engine.spelling import spelled
from referee.engine.walkthrough import Done
from referee.terminal import output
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


def _said(layout: Layout, catalog: Catalog, done: Done, hint: str = "") -> list[Text]:
    """The one-line command for what was done, and where it went."""
    where = ""
    if done.event:
        where = f"  # event {done.event}"
    elif done.footer:
        where = "  # not recorded"
    line = Text(visible(f"$ referee {spelled(catalog, done.entry)}{where}"), "dim")
    lines = layout.wrapped(line)
    if hint and lines[-1].cell_len + 2 + len(hint) > layout.width:
        lines.append(Text(hint, "yellow"))
    elif hint:
        lines[-1].append(f"  {hint}", "yellow")
    return lines


def _why_hint(result: Result) -> str:
    """Even unexplained, a result must not pass our guess off as the game's word."""
    ours = any(step.standing is not Standing.PRINTED for step in result.steps)
    return "w: why (partly our ruling)" if ours else "w: why"


def _has_map(blocks: Sequence[Block]) -> bool:
    return any(isinstance(block, HexMap) for block in blocks)


def _bodies(
    layout: Layout, catalog: Catalog, board: Result | None, done: Done | None
) -> Iterator[list[Text]]:
    """Ever shorter ways to fill the screen. The explanation goes first: `w` brings it back."""
    blocks = [Heading(board.verdict), *board.blocks] if board else []
    full, bare = layout.blocks(blocks), layout.blocks(without_asides(blocks))
    if done is None:
        yield bare
        return
    result = done.result
    whole = layout.result(result)
    if not _has_map(result.blocks):
        yield spaced([full, whole + _said(layout, catalog, done)])
    if not done.event:  # the referee asked to see this, so the scoreboard makes way
        said = _said(layout, catalog, done, "Enter: scoreboard" if board else "")
        yield whole + said
        if _has_map(result.blocks):
            yield layout.result(result._replace(blocks=without_asides(result.blocks))) + said
        return
    brief, said = layout.result(result, why=False), _said(layout, catalog, done, _why_hint(result))
    yield spaced([full, brief + said])
    yield spaced([bare, brief + said])
    tight = [line for line in brief if line.plain not in ("", "On the table")]
    yield [line for line in bare if line.plain] + [Text(), *tight, *said]
    # A map is what the next move is read from; any other scoreboard can scroll away.
    verdict = layout.result(Result(result.verdict, reminders=result.reminders))
    yield bare + (verdict if _has_map(blocks) else [Text(), *tight]) + said


def draw(
    catalog: Catalog,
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
    complaint = layout.wrapped(output.complaint(message)) if message else []
    below = complaint + keys
    room = screen.height - len(below) - 1
    for body in _bodies(layout, catalog, board, done):
        if len(body) <= room:
            break
    if 0 < len(body) < room:
        body.append(Text())
    output.redraw(body + below, screen)

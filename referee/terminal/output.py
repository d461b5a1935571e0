"""Printing: results, JSON, complaints and progress."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from referee.core.display import visible
from referee.core.errors import BadInput, NotAllowed, RefereeError
from referee.engine.walkthrough import Done
from referee.terminal.layout import Layout, spaced


def on_terminal() -> bool:
    """questionary gives wrong answers on a pipe, so both ends have to be a terminal."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def never_fail_to_encode() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def console() -> Console:
    # rich would take a pipe's width from whichever other stream is a terminal.
    piped = not sys.stdout.isatty() and "COLUMNS" not in os.environ
    return Console(highlight=False, width=80 if piped else None)


def write(text: str) -> None:
    """Print, without failing: by now the event is recorded, and the status must say so."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def styled(lines: Sequence[Text], screen: Console) -> str:
    if not screen.is_terminal:
        return "".join(f"{line.plain}\n" for line in lines)
    with screen.capture() as captured:
        screen.print(Text("\n").join(lines), soft_wrap=True)
    return captured.get() if lines else ""


def redraw(lines: Sequence[Text], screen: Console) -> None:
    write(("\x1b[H\x1b[2J" if screen.is_terminal else "\n") + styled(lines, screen))


def footer(done: Done, width: int) -> list[Text]:
    """One line, so that the last line always says where; a long path loses its middle."""
    words = visible(done.footer)
    if cell_len(words) > width:
        head, tail = words[:30], words[30:]
        while tail and cell_len(head + tail) >= width:
            tail = tail[1:]
        words = f"{head}…{tail}"
    return [Text(words, "dim")] if words else []


def show(done: Done) -> None:
    export = done.result.export
    if export and not export.path:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        write(export.text)
        return
    screen = console()
    layout = Layout(screen)
    write(styled(spaced([layout.result(done.result), footer(done, layout.width)]), screen))


def show_json(done: Done) -> None:
    from referee.report.as_json import text

    write(text(done))


def complaint(error: RefereeError) -> Text:
    lead = (
        "Not allowed: " if isinstance(error, NotAllowed) else "Error: " if error.status == 2 else ""
    )
    return Text.assemble((lead, "bold red"), visible(str(error)))


def complain(error: RefereeError) -> int:
    screen = Console(stderr=True, highlight=False)
    text = complaint(error)
    lines = Layout(screen).wrapped(text) if screen.is_terminal else [text]
    sys.stderr.write(styled(lines, screen))
    return error.status


def unforeseen(error: Exception) -> RefereeError:
    if os.environ.get("REFEREE_DEBUG"):
        raise error
    return BadInput(
        f"Something unforeseen went wrong ({error!r:.120}). If the session was edited by hand, "
        "run `referee verify`. REFEREE_DEBUG=1 shows the details."
    )


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A callback that puts up a bar once the work has taken a second."""
    with ExitStack() as stack:
        began = 0.0
        update: Callable[[int, int], None] | None = None

        def advance(done: int, total: int) -> None:
            nonlocal began, update
            began = began or time.monotonic()
            if update is None and time.monotonic() - began > 1 and sys.stderr.isatty():
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
                task = bar.add_task("Working")
                update = lambda done, total: bar.update(task, completed=done, total=total)  # noqa: E731
            if update:
                update(done, total)

        yield advance

"""Printing lines, complaints and progress, to any kind of terminal or pipe."""

import errno
import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from rich.console import Console
from rich.control import Control
from rich.text import Text

from referee.core.display import visible
from referee.core.errors import BadInput, NotAllowed, RefereeError
from referee.terminal.drawing.layout import NARROWEST, Layout, console


def on_terminal() -> bool:
    """Whether both ends are a terminal, since questionary gives wrong answers on a pipe."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def set_encodings() -> None:
    """A pipe or a file gets UTF-8. A console keeps its own, with ? for what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def send(text: str, stream: TextIO | None) -> None:
    """Print, or raise OSError. A reader that has gone away, as `head` does, is no error."""
    if stream is None:
        raise OSError(errno.EBADF, "it is closed")
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # What is left in the buffer would fail again as Python exits, and change the status.
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
            raise


def write(text: str) -> None:
    """Print on a screen that stays open, where there is nowhere to report a failure."""
    with suppress(OSError):
        send(text, sys.stdout)


def styled(lines: Sequence[Text], screen: Console) -> str:
    """The lines as text, with colour codes only for a terminal that reads them."""
    if not screen.is_terminal or screen.legacy_windows:
        return "".join(f"{line.plain}\n" for line in lines)
    with screen.capture() as captured:
        screen.print(Text("\n").join(lines), soft_wrap=True)
    return captured.get() if lines else ""


def print_lines(lines: Sequence[Text], screen: Console | None = None) -> None:
    screen = screen or console()
    if lines and screen.is_terminal and screen.legacy_windows:
        screen.print(Text("\n").join(lines), soft_wrap=True)  # rich colours it by console calls
    else:
        send(styled(lines, screen), sys.stderr if screen.stderr else sys.stdout)


def redraw(lines: Sequence[Text]) -> int:
    """Replace all that is on the screen with these lines, and say how many rows are left."""
    screen = console()
    if not screen.is_terminal:
        write("\n" + styled(lines, screen))
    elif screen.legacy_windows:
        from prompt_toolkit.shortcuts import clear  # rich cannot clear the classic console

        clear()
        print_lines(lines, screen)
    else:
        with screen.capture() as clearing:
            screen.control(Control.home(), Control.clear())
        write(clearing.get() + styled(lines, screen))
    return screen.height - Layout(screen).height(lines)


def warn(words: str) -> None:
    """Say something on standard error, by the plainest way there is."""
    with suppress(OSError):
        send(f"{visible(words)}\n", sys.stderr)


def complaint(error: RefereeError, reword: Callable[[str], str] = str) -> Text:
    """An error's message, after a word or two that say what kind it is."""
    lead = {NotAllowed.status: "Not allowed: ", BadInput.status: "Error: "}.get(error.status, "")
    return Text.assemble((lead, "bold red"), visible(reword(str(error))))


def complain(error: RefereeError) -> int:
    screen = Console(stderr=True, highlight=False)
    text = complaint(error)
    wraps = screen.is_terminal and screen.width >= NARROWEST
    with suppress(OSError):
        print_lines(Layout(screen).wrapped(text) if wraps else [text], screen)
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
        began, bar = 0.0, None

        def advance(done: int, total: int) -> None:
            nonlocal began, bar
            began = began or time.monotonic()
            if bar is None and time.monotonic() - began > 1 and sys.stderr.isatty():
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
                bar.add_task("Working")
            if bar:
                bar.update(bar.task_ids[0], completed=done, total=total)

        yield advance

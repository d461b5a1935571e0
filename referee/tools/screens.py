"""The two commands that stay open: `play` and `watch`."""

import time
from contextlib import suppress

from referee.catalog import Tool
from referee.core.display import without_asides
from referee.core.errors import BadInput, RefereeError
from referee.core.result import Result
from referee.desk import Job
from referee.terminal import output
from referee.terminal.layout import Layout

_POLL_SECONDS = 0.2


def play(job: Job) -> Result:
    """Run the night from one screen, a key at a time. `referee` alone does the same."""
    if not job.how.prompting:
        raise BadInput("`play` needs a terminal; elsewhere, use the commands in `referee --help`.")
    from referee.terminal.guided import open_table

    session = open_table(job.options)
    return Result(f"Everything is saved in {session.path}" if session else "Nothing was recorded.")


def watch(job: Job) -> Result:
    """Keep the scoreboard on a screen the players can see. Ctrl-C closes it."""
    from referee.tools.viewing import scoreboard

    session, seen = job.session, None
    with suppress(KeyboardInterrupt):
        while True:
            screen = output.console()
            now: object = screen.size
            with suppress(OSError):
                found = session.path.stat()
                now = (now, found.st_ino, found.st_mtime_ns, found.st_size)
            if now != seen:
                seen, layout = now, Layout(screen)
                try:
                    session.refresh()
                    with job.desk.blaming():
                        board = scoreboard(session)
                    lines = layout.result(board)
                    if len(lines) >= screen.height:
                        lines = layout.blocks(without_asides(board.blocks))
                except RefereeError as error:  # somebody may be mending the file
                    lines = layout.wrapped(output.complaint(error))
                output.redraw(lines, screen)
            time.sleep(_POLL_SECONDS)
    return Result("")


COMMANDS = (
    Tool("play", play, "play", opens=False, json=False),
    Tool("watch", watch, "watch", json=False),
)

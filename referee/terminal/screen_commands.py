"""The two commands that stay open: `play` and `watch`."""

import time
from contextlib import suppress

from referee.core.display import without_asides
from referee.core.errors import BadInput, RefereeError
from referee.core.result import Result
from referee.engine.checks import blaming
from referee.engine.requests import SessionCall, SessionCommand
from referee.terminal import output
from referee.terminal.layout import Layout

_POLL_SECONDS = 0.2


def play(night: SessionCall) -> Result:
    """Run the night from one screen, a key at a time. `referee` alone does the same."""
    if not night.mode.prompting:
        raise BadInput("`play` needs a terminal; elsewhere, use the commands in `referee --help`.")
    from referee.terminal.guided import open_table

    session = open_table(night.catalog, night.options)
    return Result(f"Everything is saved in {session.path}" if session else "Nothing was recorded.")


def watch(night: SessionCall) -> Result:
    """Keep the scoreboard on a screen the players can see. Ctrl-C closes it."""
    from referee.commands.log import scoreboard

    session, seen = night.session, None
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
                    with blaming(session):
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
    SessionCommand("play", play, "play", opens=False, json=False),
    SessionCommand("watch", watch, "watch", json=False),
)

"""The two commands that stay open: `play` and `watch`."""

from referee.core.errors import BadInput
from referee.core.result import Result
from referee.engine.requests import SessionCall, SessionCommand


def play(night: SessionCall) -> Result:
    """Run the night from one screen, a key at a time. `referee` alone does the same."""
    if not night.mode.prompting:
        raise BadInput("`play` needs a terminal; elsewhere, use the commands in `referee --help`.")
    from referee.terminal.guided import open_table

    session = open_table(night.catalog, night.options)
    return Result(f"Everything is saved in {session.path}" if session else "Nothing was recorded.")


def watch(night: SessionCall) -> Result:
    """Keep the scoreboard and the open question on a screen that the players can see.

    Ctrl-C closes it.
    """
    from referee.terminal.watch import keep_showing

    keep_showing(night.catalog, night.session)
    return Result("")


COMMANDS = (
    SessionCommand("play", play, "play", opens=False, json=False),
    SessionCommand("watch", watch, "watch", json=False),
)

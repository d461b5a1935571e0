"""The log as the referee's page shows it: newest first, a page at a time, and always up to date."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.commands.log import LogLine, listed_events
from referee.core.errors import BadInput
from referee.core.names import counted, folded
from referee.live.snapshot import Snapshot
from referee.web.served import Panel

LINES_A_PAGE = 30


class LogPage(NamedTuple):
    heading: str
    sought: str
    rows: Sequence[LogLine]
    number: int
    """From 0."""
    has_older: bool


def page_of(now: Snapshot, panel: Panel) -> LogPage | None:
    """The history of whatever has the name sought, or else the events with those words in them."""
    if panel.log is None:
        return None
    try:
        listing = listed_events(now.history, panel.log)
        heading, rows = listing.heading, listing.lines
    except BadInput:
        everything = listed_events(now.history).lines
        rows = [line for line in everything if folded(panel.log) in folded(line.words)]
        heading = f"{counted(len(rows), 'event')} with “{panel.log}”."
    start, end = panel.page * LINES_A_PAGE, (panel.page + 1) * LINES_A_PAGE
    return LogPage(heading, panel.log, rows[::-1][start:end], panel.page, len(rows) > end)

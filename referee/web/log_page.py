"""The `log` command's result as the referee's page shows it: newest first, a page at a time."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from referee.commands.catalog import CATALOG
from referee.core.display import Grid
from referee.core.errors import BadInput
from referee.core.names import counted, folded
from referee.engine.requests import Request
from referee.engine.walkthrough import Done, carry_out
from referee.session.store import Session
from referee.web.served import FRONT_END, Panel

LINES_A_PAGE = 30
_LOG = "log"


class LogPage(NamedTuple):
    heading: str
    sought: str
    rows: Sequence[Sequence[object]]
    """Each has the event's number first, then its time, and what happened last."""
    number: int
    """From 0."""
    has_older: bool


def search(session: Session, sought: str) -> Panel:
    """The history of whatever has this name, or else the events that have these words in them."""
    at = session.history.last_number
    with suppress(BadInput):
        return Panel(_log(session, {"name": sought} if sought else {}), at=at)
    return Panel(_log(session, {}), at=at, words=sought)


def _log(session: Session, given: dict[str, str]) -> Done:
    return carry_out(FRONT_END, session, Request(CATALOG[_LOG], given))


def page_of(panel: Panel) -> LogPage | None:
    """None unless it is the log that the referee is looking at."""
    if panel.done is None or panel.done.entry.get("kind") != _LOG:
        return None
    result, heading = panel.done.result, panel.done.result.verdict
    rows = [row for block in result.blocks if isinstance(block, Grid) for row in block.rows]
    if words := folded(panel.words):
        rows = [row for row in rows if words in folded(str(row[-1]))]
        heading = f"{counted(len(rows), 'event')} with “{panel.words}”."
    sought = panel.words or " ".join(panel.done.entry["inputs"].get("name", ()))
    start, end = panel.page * LINES_A_PAGE, (panel.page + 1) * LINES_A_PAGE
    return LogPage(heading, sought, rows[::-1][start:end], panel.page, len(rows) > end)

"""What waits for the referee between rulings: a phone's request, or an open walk-through."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.text import Text

from referee.core.display import shortened, visible
from referee.core.fields import Prompt
from referee.engine.requests import FrontEnd
from referee.live import proposals
from referee.live.access import AccessFile, access_of, requests_for_seats, seating, settle_request
from referee.live.noticeboard import Noticeboard
from referee.live.shared_walk import SharedWalk, open_walks
from referee.live.snapshot import scene_of
from referee.session.store import Session
from referee.terminal.input.following import proposed
from referee.terminal.table import fitting
from referee.terminal.table.screens import wrapped
from referee.terminal.table.state import TableState
from referee.terminal.table.walks import carry_on


class Waiting(NamedTuple):
    lines: list[Text]
    take: Callable[[], object]
    drop: Callable[[], object]


def left_open(table: TableState) -> SharedWalk | None:
    """The walk-through that another screen opened last, or that a crash left behind."""
    if table.session is None or table.options.dry_run:
        return None
    return next(iter(open_walks(FrontEnd(table.catalog), table.session)), None)


def waiting(table: TableState) -> Waiting | None:
    """The one thing that Tab would take up now."""
    session = table.session
    if session is None or table.options.dry_run:
        return None
    if requests := proposals.waiting_requests(Noticeboard(session).read()):
        first, line = requests[0], proposed(requests[0], "proposes")
        if len(requests) > 1:
            line.append(f"  ({len(requests) - 1} more waiting)", "dim")
        return Waiting(
            wrapped(line) + fitting.key_lines([{"Tab": "take it", "Del": "turn it down"}]),
            partial(_take, table, session, first["id"]),
            partial(proposals.decline, session, first["id"]),
        )
    if asking := _asking_for_a_seat(table, session):
        return asking
    walk = left_open(table)
    if walk is None or not isinstance(walk.current, Prompt):
        return None
    words = walk.request.command.kind.replace(".", " ")
    line = Text(visible(f"`{words}` is open at: {shortened(walk.current.text)}"), "yellow")
    return Waiting(
        wrapped(line) + fitting.key_lines([{"Tab": "answer it here", "Del": "drop it"}]),
        partial(carry_on, table, walk),
        walk.close,
    )


def _asking_for_a_seat(table: TableState, session: Session) -> Waiting | None:
    access = access_of(session)
    if access is None or not any("asks_for" in phone for phone in access["phones"].values()):
        return None
    scene = scene_of(table.catalog, session)
    token, phone = next(iter(requests_for_seats(access, scene.sides).items()), ("", None))
    if phone is None:
        return None

    def settle(admit: bool) -> None:
        with session.writing(), AccessFile(session).changing() as now:
            settle_request(now, token, scene.game, seating(now, scene.game, scene.sides), admit)

    words = f"{phone['name'] or 'Another phone'} asks to sit as {phone['asks_for']}."
    keys = fitting.key_lines([{"Tab": "let them in", "Del": "refuse"}])
    lines = wrapped(Text(visible(words), "yellow")) + keys
    return Waiting(lines, partial(settle, True), partial(settle, False))


def _take(table: TableState, session: Session, id: str) -> None:
    table.finished(proposals.take_request(FrontEnd(table.catalog), session, id))

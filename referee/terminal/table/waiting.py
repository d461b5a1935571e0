"""What waits for the referee between rulings: a phone's request, or an open walk-through."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.text import Text

from referee import games
from referee.core.display import shortened, visible
from referee.core.names import listed
from referee.engine.requests import FrontEnd
from referee.live import phones, proposals
from referee.live.noticeboard import Noticeboard
from referee.live.open_prompts import OpenPrompt
from referee.live.shared_walk import SharedWalk
from referee.live.snapshot import Snapshot, take_snapshot, tidy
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


def _snapshot(table: TableState) -> Snapshot | None:
    """None unless something is waiting, which on most nights nothing ever is."""
    if table.session is None or table.options.dry_run:
        return None
    notices = Noticeboard(table.session).read()
    if notices["phones"] or notices["walks"] or notices["proposals"] or "news" in notices:
        return take_snapshot(table.catalog, table.session)
    return None


def left_open(table: TableState) -> SharedWalk | None:
    """The walk-through that another screen moved last, or that a crash left behind."""
    now = _snapshot(table)
    return (
        _resumed(table, table.session, now.prompts[0])
        if table.session and now and now.prompts
        else None
    )


def _resumed(table: TableState, session: Session, at: OpenPrompt) -> SharedWalk:
    return SharedWalk.resumed(FrontEnd(table.catalog), session, at)


def waiting(table: TableState) -> Waiting | None:
    """The one thing that Tab would take up now."""
    session, now = table.session, _snapshot(table)
    if session is None or now is None:
        return None
    found = (
        kind(table, session, now)
        for kind in (_proposal, _seat_request, _open_walk, _news, _latecomer)
    )
    return next(filter(None, found), None)


def _lines(line: Text, take: str, drop: str) -> list[Text]:
    return wrapped(line) + fitting.key_lines([{"Tab": take, "Del": drop}])


def _proposal(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    if not now.notices["proposals"]:
        return None
    first, *others = now.notices["proposals"]
    is_sealed = games.seals(first["kind"])
    line = proposed(
        f"{now.sender_of(first['seat'])} proposes", "a sealed plan" if is_sealed else first["words"]
    )
    if others:
        line.append(f"  ({len(others)} more waiting)", "dim")

    def take() -> None:
        taken = proposals.take_request(FrontEnd(table.catalog), session, first["id"])
        if isinstance(taken, SharedWalk):
            carry_on(table, taken)
        else:
            table.finished(taken)

    drop = partial(proposals.decline, session, first["id"])
    return Waiting(_lines(line, "take it", "turn it down"), take, drop)


def _seat_request(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    if not (requests := phones.asking(now.notices, now.seats)):
        return None
    token, seat = next(iter(requests.items()))

    def rule(admit: bool) -> None:
        with Noticeboard(session).changing() as notices:
            phones.rule_on_request(notices, token, seat.id, now.seats, admit)

    who = phones.label(now.notices["phones"][token])
    line = Text(visible(f"{who} asks to sit as {now.title_of(seat.key)}."), "yellow")
    return Waiting(_lines(line, "let them in", "refuse"), partial(rule, True), partial(rule, False))


def _open_walk(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    if not now.prompts:
        return None
    at = now.prompts[0]
    words = at.request.command.kind.replace(".", " ")
    return Waiting(
        _lines(
            Text(visible(f"`{words}` is open at: {shortened(at.prompt.text)}"), "yellow"),
            "answer it here",
            "drop it",
        ),
        lambda: carry_on(table, _resumed(table, session, at)),
        lambda: _resumed(table, session, at).close(),
    )


def _news(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    if "news" not in now.notices:
        return None
    put_away = partial(tidy, table.catalog, session, told=now.notices["news"])
    lines = wrapped(Text(visible(now.notices["news"]), "yellow"))
    return Waiting(lines + fitting.key_lines([{"Tab": "got it"}]), put_away, put_away)


def _latecomer(table: TableState, session: Session, now: Snapshot) -> Waiting | None:
    names = phones.latecomers(now.notices, now.seats) if now.under_way else []
    if not names:
        return None
    line = Text(visible(f"Joined, with no seat: {listed(names)}"), "yellow")
    return Waiting(wrapped(line)[:1], lambda: None, lambda: None)

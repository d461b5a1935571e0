"""A seat's orders: when it may give one, how it is taken, and asking to have one taken back."""

from contextlib import suppress
from typing import Any

from referee import games
from referee.core.command import Ordering
from referee.core.errors import Cancelled, Stale
from referee.core.result import Move
from referee.core.values import plain
from referee.engine.requests import FrontEnd, Request
from referee.engine.stages import stage_of
from referee.engine.walkthrough import Progress, check_answer
from referee.live.noticeboard import Noticeboard
from referee.live.notices import Proposal, new_id
from referee.live.phones import Seat
from referee.live.proposals import as_put_to_seat
from referee.live.shared_walk import OpenPrompt, SharedWalk
from referee.live.snapshot import Snapshot
from referee.session.corrections import in_words
from referee.session.store import Session


def ordering(now: Snapshot) -> Ordering | None:
    """None unless the game in play is one whose seats give orders."""
    seating = games.load(now.game).seating if now.board else None
    return seating.ordering if seating else None


def taken_at_once(now: Snapshot) -> bool:
    how = ordering(now)
    return how is not None and how.at_once(now.history.state[now.game])


def _waiting(now: Snapshot, seat: Seat) -> list[Proposal]:
    return [each for each in now.notices["proposals"] if each["seat"] == seat.id]


def hindrance(now: Snapshot, seat: Seat) -> str:
    """Why a seat can give no order just now, or "" if it can."""
    to_play = next((side for side in now.sides if side.to_play), None)
    if to_play is None:
        return "The game is over."
    if now.playing:
        deciding = now.playing.prompt.seat
        if deciding == seat.key:
            return "The open question comes first."
        return f"{now.title_of(deciding) or 'The referee'} has a question to answer first."
    if to_play.seat != seat.key:
        return f"It is {to_play.name}'s turn."
    if any("progress" in each for each in _waiting(now, seat)):
        return "Your last order is still with the referee."
    return ""


def give(
    front_end: FrontEnd,
    session: Session,
    now: Snapshot,
    seat: Seat,
    move: Move,
    progress: Progress,
    words: str,
) -> None:
    """Carry out an order from the seat's answers, or else leave it for the referee to take."""
    if taken_at_once(now):
        request = Request(front_end.catalog[move.kind], move.given)
        SharedWalk.continuing(front_end, session, request, progress)
    else:
        with Noticeboard(session).changing() as notices:
            proposal = _proposal(now, seat, move, words)
            proposal["progress"] = progress
            notices["proposals"].append(proposal)


def answer_at_once(front_end: FrontEnd, session: Session, at: OpenPrompt, said: Any) -> None:
    """Take a seat's answer to its own prompt, without waiting for the referee."""
    check_answer(as_put_to_seat(at.prompt), said)
    with suppress(Cancelled):
        SharedWalk.resumed(front_end, session, at).answer(said)


def to_take_back(now: Snapshot, seat: Seat) -> str:
    """What `undo` would take back, if that is this seat's order and it may ask. Otherwise ""."""
    how, events = ordering(now), now.history.to_undo()
    if not (how and events) or now.playing or _waiting(now, seat):
        return ""
    whose = how.whose(now.history.state[now.game], events[0])
    return in_words(events) if whose == seat.key else ""


def ask_to_take_back(session: Session, now: Snapshot, seat: Seat) -> None:
    """This always waits for the referee, however orders are taken."""
    if not (order := to_take_back(now, seat)):
        raise Stale("You have no order that could be taken back now.")
    with Noticeboard(session).changing() as notices:
        notices["proposals"].append(_proposal(now, seat, Move("", "undo"), f"Take back {order}"))


def _proposal(now: Snapshot, seat: Seat, move: Move, words: str) -> Proposal:
    """It would mean something else after any other event, so it lasts only until the next."""
    return Proposal(
        id=new_id(),
        seat=seat.id,
        stage=stage_of(now.history, now.game),
        lasting=False,
        kind=move.kind,
        given=plain(dict(move.given)),
        words=words,
        after=now.history.last_number,
    )

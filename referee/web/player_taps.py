"""What each tap on a player's phone does.

None writes to the session, unless the referee has agreed to take a seat's orders as they come.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from referee.commands.catalog import CATALOG
from referee.core import values
from referee.core.errors import BadInput, Cancelled, NotAllowed, Stale
from referee.core.fields import Prompt, Takes
from referee.core.result import Move
from referee.engine.requests import Options, Request
from referee.engine.stages import stage_of
from referee.engine.walkthrough import Done, Walkthrough, check_answer
from referee.live import orders, phones, proposals
from referee.live.notices import Draft, KeptMove, new_id
from referee.live.phones import Seat
from referee.live.snapshot import Snapshot
from referee.web import menus
from referee.web.served import FRONT_END, ServedSession
from referee.web.taps import BadForm, Tap, answer_in, handle, move_handle


class Drafting(NamedTuple):
    """A phone's draft, as a dry run at its open prompt."""

    draft: Draft
    move: Move
    walk: Walkthrough
    prompt: Prompt


def obey(served: ServedSession, token: str, tap: Tap) -> None:
    if tap["act"] not in _ACTS:
        raise BadForm
    with served.acting(token) as edition:
        if edition.trouble:
            raise edition.trouble
        _ACTS[tap["act"]](served, edition.now, token, tap)
        if "news" in edition.now.notices["phones"].get(token, ()):
            with served.noticeboard().changing() as notices:
                phones.phone_of(notices, token).pop("news", None)


def point_in_game(now: Snapshot) -> str:
    """What a seat's move is meant for: its round or, for an order, the very position."""
    position = now.history.last_number if orders.ordering(now) else None
    return handle((now.history.night, stage_of(now.history, now.game), position))


def _require_current(now: Snapshot, tap: Tap) -> None:
    if tap["stage"] != point_in_game(now):
        raise Stale("The game had already moved on, so that tap did nothing.")


def drafting(now: Snapshot, token: str) -> Drafting | None:
    """The move that a phone is filling in, if it is still open to its seat."""
    seat = now.seated.get(token)
    draft = now.notices["phones"][token].get("draft") if seat else None
    if not (seat and draft and draft["seat"] == seat.id):
        return None
    with suppress(Exception):  # the rules may refuse it now, and its file may hold anything
        if kept := draft.get("kept"):
            move = Move(**kept, seats=(seat.key,))
        else:
            move = _offered(now, seat, draft["move"], draft.get("tile", ""))
        walk = _dry_run(now, move)
        walk.restore(draft["progress"])
        if isinstance(walk.current, Prompt) and walk.current.seat == seat.key:
            return Drafting(draft, move, walk, walk.current)
    return None


def _dry_run(now: Snapshot, move: Move) -> Walkthrough:
    request = Request(CATALOG[move.kind], move.given, Options(dry_run=True))
    return Walkthrough(FRONT_END, now.session, request)


def _offered(now: Snapshot, seat: Seat, sent: str, tile: str) -> Move:
    if orders.ordering(now) and (hindrance := orders.hindrance(now, seat)):
        raise NotAllowed(hindrance)
    moves = menus.seat_moves(now, seat.key, tile)
    move = next((move for move in moves if move_handle(move) == sent), None)
    if move is None:
        raise Stale("That is not open to you now.")
    if move.locked:
        raise NotAllowed(move.locked)
    return move


def _seat(now: Snapshot, token: str) -> Seat:
    if token not in now.seated:
        raise BadInput("You have no seat at this game; take one first.")
    return now.seated[token]


def _give_name(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    with served.noticeboard().changing() as notices:
        playing = now.under_way and token in now.seated
        phones.give_name(notices, token, values.name(tap["name"]), playing=playing)


def _sit(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    seat = next((seat for seat in now.seats.each if handle(seat.id) == tap["seat"]), None)
    if seat is None or not now.under_way:
        raise Stale("There is no such seat now.")
    with served.noticeboard().changing() as notices:
        phones.sit(notices, token, now.seats, seat)


def _leave(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    with served.noticeboard().changing() as notices:
        phones.leave(notices, token, now.seats)


def _begin(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    seat = _seat(now, token)
    _require_current(now, tap)
    move = _offered(now, seat, tap["move"], tap["tile"])
    if (begun := drafting(now, token)) and begun.move == move:
        return
    walk = _dry_run(now, move)
    walk.suggest(proposals.last_said(now.session, now.notices, seat, move))
    walk.step()
    _go_on(served, now, token, move, tap["tile"], walk, [])


def _take_back(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    seat = _seat(now, token)
    _require_current(now, tap)
    orders.ask_to_take_back(served.session, now, seat)


def _answer(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    seat = _seat(now, token)
    begun = drafting(now, token)
    if begun and begun.draft["id"] == tap["prompt"]:
        _answer_draft(served, now, token, begun, tap)
        return
    if now.playing is None or now.playing.id != tap["prompt"]:
        raise Stale("That question has closed, so nothing was sent.")
    if now.playing.prompt.seat != seat.key:
        raise BadInput("That decision is not yours, so nothing was sent.")
    said = answer_in(tap, proposals.as_put_to_seat(now.playing.prompt))
    if orders.taken_at_once(now):
        orders.answer_at_once(FRONT_END, served.session, now.playing, said)
    else:
        proposals.propose_answer(served.session, now.playing, seat.key, said)


def _answer_draft(
    served: ServedSession, now: Snapshot, token: str, begun: Drafting, tap: Tap
) -> None:
    walk, words = begun.walk, begun.draft["words"]
    try:
        if "cancel" in tap:
            raise Cancelled
        if "back" in tap:
            walk.back()
            words = words[:-1]
        else:
            prompt = proposals.as_put_to_seat(begun.prompt)
            answer = answer_in(tap, prompt)
            if prompt.options:
                check_answer(prompt, answer)
            walk.answer(answer)
            said = proposals.answer_in_words(prompt, answer)
            words = [*words, f"{prompt.text}: {said}" if prompt.takes is Takes.NUMBER else said]
    except Cancelled:
        _keep(served, token, None)
    else:
        _go_on(served, now, token, begun.move, begun.draft.get("tile", ""), walk, words)


def _go_on(
    served: ServedSession,
    now: Snapshot,
    token: str,
    move: Move,
    tile: str,
    walk: Walkthrough,
    words: list[str],
) -> None:
    """Keep the draft at the seat's next prompt or, if it has none, send it on."""
    seat, step = now.seated[token], walk.current
    said = ": ".join(filter(None, (tile, move.label, "; ".join(filter(None, words)))))
    if isinstance(step, Prompt) and step.seat == seat.key:
        draft = Draft(
            id=new_id(),
            seat=seat.id,
            stage=stage_of(now.history, now.game),
            move=move_handle(move),
            tile=tile,
            progress=walk.progress(),
            words=words,
        )
        if not orders.ordering(now):
            draft["kept"] = KeptMove(
                kind=move.kind,
                given=dict(move.given),
                label=move.label,
                single=move.single,
                lasting=move.lasting,
            )
        _keep(served, token, draft)
    elif orders.ordering(now):
        _keep(served, token, None)  # first, since an order may end the turn that the draft is for
        said = step.result.verdict if isinstance(step, Done) else said
        orders.give(FRONT_END, served.session, now, seat, move, walk.progress(), said)
    elif isinstance(step, Prompt):
        raise BadInput("That needs the referee; say it aloud.")
    else:
        proposals.propose_request(served.session, seat, move, walk.answers, said)
        _keep(served, token, None)


def _keep(served: ServedSession, token: str, draft: Draft | None) -> None:
    with served.noticeboard().changing() as notices:
        phone = phones.phone_of(notices, token)
        phone.pop("draft", None)
        if draft:
            phone["draft"] = draft


_ACTS: dict[str, Callable[[ServedSession, Snapshot, str, Tap], None]] = {
    "name": _give_name,
    "sit": _sit,
    "leave": _leave,
    "seen": lambda *_: None,  # any tap puts the news away
    "move": _begin,
    "take-back": _take_back,
    "answer": _answer,
}

"""What each tap on a player's phone does. None of them writes to the session."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from referee.commands.catalog import CATALOG
from referee.core import values
from referee.core.errors import BadInput, Cancelled, NotAllowed, RefereeError, Stale
from referee.core.fields import Prompt
from referee.core.moves import Move
from referee.core.names import folded
from referee.engine.requests import Options, Request
from referee.engine.walkthrough import Walkthrough
from referee.live import proposals
from referee.live.access import Draft, new_token, phone_of
from referee.session.store import Session
from referee.web import menus
from referee.web.served import FRONT_END, ServedSession, Snapshot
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
    with served.acting() as now:
        _ACTS[tap["act"]](served, now, token, tap)


def drafting(session: Session, now: Snapshot, token: str) -> Drafting | None:
    """The move that a phone is filling in, unless the game has left it behind."""
    seat = now.seated.get(token)
    draft = now.access["phones"][token].get("draft") if seat else None
    if not (seat and draft and draft["id"].startswith(now.history.id)):
        return None
    with suppress(RefereeError):
        move = _offered(now, seat, draft["move"])
        walk = _dry_run(session, move)
        walk.restore(draft["progress"])
        if isinstance(walk.current, Prompt) and walk.current.seat == seat:
            return Drafting(draft, move, walk, walk.current)
    return None


def _dry_run(session: Session, move: Move) -> Walkthrough:
    request = Request(CATALOG[move.kind], move.given, Options(dry_run=True))
    return Walkthrough(FRONT_END, session, request)


def _offered(now: Snapshot, seat: str, sent: str) -> Move:
    move = next((move for move in menus.seat_moves(now, seat) if move_handle(move) == sent), None)
    if move is None:
        raise Stale("That is not open to you now.")
    if move.locked:
        raise NotAllowed(move.locked)
    return move


def _seat(now: Snapshot, token: str) -> str:
    if token not in now.seated:
        raise BadInput("You have no seat at this game; take one first.")
    return now.seated[token]


def _give_name(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    if now.under_way:
        raise Stale("The game has begun; take a seat, or ask the referee to add you.")
    name = values.name(tap["name"])
    with served.changing_phones() as access:
        others = (phone["name"] for other, phone in access["phones"].items() if other != token)
        if folded(name) in map(folded, others):
            raise BadInput("Somebody has joined by that name; add a letter or two.")
        phone_of(access, token)["name"] = name


def _sit(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    sides = now.scene.sides if now.has_seats else ()
    seat = next((side.seat for side in sides if handle(side.seat) == tap["seat"]), None)
    if seat is None:
        raise Stale("There is no such seat now.")
    if now.seated.get(token) == seat:
        return
    if token in now.seated:
        raise BadInput("You have a seat already; the referee can free it.")
    with served.access.changing() as access:
        phone = phone_of(access, token)
        if seat in now.seated.values():
            phone["asks_for"] = seat
        else:
            phone["seats"][now.scene.game] = seat
            phone.pop("asks_for", None)


def _begin(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    seat = _seat(now, token)
    move = _offered(now, seat, tap["move"])
    if (begun := drafting(served.session, now, token)) and begun.move == move:
        return
    walk = _dry_run(served.session, move)
    walk.step()
    _go_on(served, token, seat, move, walk, [])


def _answer(served: ServedSession, now: Snapshot, token: str, tap: Tap) -> None:
    seat = _seat(now, token)
    begun = drafting(served.session, now, token)
    if begun and begun.draft["id"] == tap["prompt"]:
        _answer_draft(served, token, seat, begun, tap)
        return
    walk, prompt = now.scene.playing, now.prompt
    if walk is None or prompt is None or walk.prompt_id != tap["prompt"]:
        raise Stale("That question has closed, so nothing was sent.")
    if prompt.seat != seat:
        raise BadInput("That decision is not yours, so nothing was sent.")
    said = answer_in(tap, proposals.as_put_to_seat(prompt))
    proposals.propose_answer(served.session, walk, seat, said)


def _answer_draft(served: ServedSession, token: str, seat: str, begun: Drafting, tap: Tap) -> None:
    walk, words = begun.walk, begun.draft["words"]
    try:
        if "cancel" in tap:
            raise Cancelled
        if "back" in tap:
            walk.back()
            words = words[:-1]
        else:
            answer = answer_in(tap, begun.prompt)
            walk.answer(answer)
            words = [*words, proposals.answer_in_words(begun.prompt, answer)]
    except Cancelled:
        _keep(served, token, None)
    else:
        _go_on(served, token, seat, begun.move, walk, words)


def _go_on(
    served: ServedSession, token: str, seat: str, move: Move, walk: Walkthrough, words: list[str]
) -> None:
    """Keep the draft at its next prompt or, if it has none, send it to the referee."""
    if not isinstance(walk.current, Prompt):
        said = "; ".join(filter(None, words))
        said = f"{move.label}: {said}" if said else move.label
        given = values.plain({**move.given, **walk.answers})
        proposals.propose_request(served.session, seat, said, move.kind, given)
        _keep(served, token, None)
    elif walk.current.seat == seat:
        id = f"{served.session.history.id}.{new_token()[:8]}"
        draft = Draft(id=id, move=move_handle(move), progress=walk.progress(), words=words)
        _keep(served, token, draft)
    else:
        raise BadInput("That needs the referee; say it aloud.")


def _keep(served: ServedSession, token: str, draft: Draft | None) -> None:
    with served.access.changing() as access:
        phone = phone_of(access, token)
        phone.pop("draft", None)
        if draft:
            phone["draft"] = draft


_ACTS: dict[str, Callable[[ServedSession, Snapshot, str, Tap], None]] = {
    "name": _give_name,
    "sit": _sit,
    "move": _begin,
    "answer": _answer,
}

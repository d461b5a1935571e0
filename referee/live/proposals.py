"""Players propose and the referee rules: what a seat sends is no event until it is taken."""

import time
from itertools import takewhile
from typing import Any

from referee.core.errors import BadInput, Stale
from referee.core.fields import Prompt
from referee.core.result import Move
from referee.core.values import Data, note, plain
from referee.engine.requests import FrontEnd, Request
from referee.engine.stages import stage_of
from referee.engine.walkthrough import Done, Progress, check_answer
from referee.live.noticeboard import Noticeboard, send_back
from referee.live.notices import Notices, PromptNotes, Proposal, Sent, new_id
from referee.live.phones import Seat
from referee.live.shared_walk import OpenPrompt, SharedWalk
from referee.session.store import Session

MOST_A_SEAT = 5
"""How many whole requests one seat may have waiting."""


def propose_answer(session: Session, at: OpenPrompt, seat: str, said: Any) -> None:
    """Send what a seat says to an open prompt. Its first word stands until it is declined."""
    if at.prompt.seat != seat:
        raise BadInput("That decision is not yours, so nothing was sent.")
    asked = as_put_to_seat(at.prompt)
    check_answer(asked, said)
    if at.prompt.reply and said == []:
        raise BadInput("Tick your answers first.")
    with Noticeboard(session).changing() as notices:
        notes = notes_on(notices, at)
        if "sent" in notes:
            raise Stale("Your answer is already in, and the first one stands.")
        notes["sent"] = Sent(id=new_id(), said=plain(said), words=answer_in_words(asked, said))
        if "timer" in notes:
            notes["timer"]["stopped"] = time.time()


def ask_again(session: Session, at: OpenPrompt, id: str) -> None:
    """Send an answer back to its seat, which has whatever time was left when it answered."""
    with Noticeboard(session).changing() as notices:
        notes = notes_on(notices, at)
        if "sent" not in notes or notes.pop("sent")["id"] != id:
            raise Stale("That answer has already been dealt with.")
        notes["declined"] = True
        if timer := notes.get("timer"):
            timer["ends"] += time.time() - timer.pop("stopped", time.time())


def notes_on(notices: Notices, at: OpenPrompt) -> PromptNotes:
    for walk in notices["walks"]:
        if (walk["id"], walk["progress"]) == (at.walk, at.progress):
            depth = len(at.progress["steps"])
            return walk["notes"].setdefault(at.prompt.name, PromptNotes(depth=depth))
    raise Stale("That question has closed.")


def as_put_to_seat(prompt: Prompt) -> Prompt:
    """The prompt as its seat answers it: with its reply's choices in place of the judgement's.

    Only the referee may give an answer that is not on a menu.
    """
    prompt = prompt._replace(offers=(), suggested=None)
    if prompt.reply is None:
        return prompt._replace(other="")
    other = "Your answer" if prompt.reply.typed else ""
    return prompt._replace(
        options=prompt.reply.options,
        many=prompt.reply.many,
        other=other,
        check=_some_words,
        default=None,
    )


def _some_words(raw: object) -> str:
    if words := note(raw):
        return words
    raise BadInput("Type your answer first.")


def answer_in_words(prompt: Prompt, answer: Any) -> str:
    labels = {str(option.value): option.label or str(option.value) for option in prompt.options}
    answers = answer if isinstance(answer, list) else [answer]
    return ", ".join(labels.get(str(each), str(each)) for each in answers)


def proposed_answer(at: OpenPrompt) -> Any:
    """The answer that taking what was sent gives. None if nothing was, or it must be judged."""
    if at.sent is None:
        return None
    return at.prompt.reply.judge(at.sent["said"]) if at.prompt.reply else at.sent["said"]


def waiting(notices: Notices, seat: Seat) -> list[Proposal]:
    """What a seat has proposed that the referee has yet to take or decline."""
    return [each for each in notices["proposals"] if each["seat"] == seat.id]


def propose(
    session: Session,
    seat: Seat,
    move: Move,
    answers: Data,
    words: str,
    order: Progress | None = None,
) -> None:
    """Send a whole request, such as a purchase. For an order, `order` has the seat's answers."""
    given = plain({**move.given, **answers})
    with Noticeboard(session).changing() as notices:
        stage = stage_of(session.history, seat.game)
        for earlier in [each for each in waiting(notices, seat) if each["kind"] == move.kind]:
            if earlier["given"] == given:
                raise Stale("That is already with the referee.")
            is_same_move = move.given.items() <= earlier["given"].items()
            if move.single and earlier["stage"] == stage and is_same_move:
                notices["proposals"].remove(earlier)
        if len(waiting(notices, seat)) >= MOST_A_SEAT:
            raise BadInput(f"The referee has {MOST_A_SEAT} of yours to look at already.")
        proposal = Proposal(
            id=new_id(),
            seat=seat.id,
            stage=stage,
            lasting=move.lasting,
            kind=move.kind,
            given=given,
            words=words,
        )
        if seat.ordering:  # it would mean something else after any other event
            proposal["after"] = session.history.last_number
        if order:
            proposal["progress"] = order
        notices["proposals"].append(proposal)


def last_said(session: Session, notices: Notices, seat: Seat, move: Move) -> Data:
    """For a move that replaces the seat's last, the answers of that one, waiting or recorded."""
    began = stage_of(session.history, seat.game)["began"]
    recorded = takewhile(lambda event: event["n"] > began, reversed(session.history.timeline()))
    earlier = [(each["kind"], each["given"]) for each in waiting(notices, seat)]
    earlier += [(event["kind"], event["inputs"]) for event in recorded]
    for kind, inputs in earlier if move.single else ():
        if kind == move.kind and move.given.items() <= inputs.items():
            return inputs
    return {}


def take_request(front_end: FrontEnd, session: Session, id: str) -> Done | SharedWalk:
    """Carry out a proposed request. If the rules refuse it, it stays until it is declined.

    An order that needs somebody else's answer gives the walk-through that is now asking for it.
    """
    with session.writing():
        proposal = _with_id(Noticeboard(session).read(), id)
        command = front_end.catalog.find(proposal["kind"])
        if command is None:
            raise BadInput("That proposal makes no sense; decline it.")
        front_end = front_end._replace(interactive="progress" in proposal)
        walk = SharedWalk(front_end, session, Request(command, proposal["given"]))
        walk.proposal = id
        if "progress" in proposal:
            walk.restore(proposal["progress"])
        step = walk.step()
        return step if isinstance(step, Done) else walk


def decline(session: Session, id: str) -> None:
    with Noticeboard(session).changing() as notices:
        send_back(notices, _with_id(notices, id), "The referee declined")


def _with_id(notices: Notices, id: str) -> Proposal:
    for proposal in notices["proposals"]:
        if proposal["id"] == id:
            return proposal
    raise Stale("That proposal has been dealt with or replaced, or its round is over.")

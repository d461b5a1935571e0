"""Players propose and the referee rules: what a seat sends is no event until it is taken."""

import os
from typing import Any

from referee import games
from referee.core.display import shortened
from referee.core.errors import BadInput, RefereeError, Stale
from referee.core.fields import Prompt
from referee.core.values import Data, note, plain
from referee.engine.requests import FrontEnd, Request
from referee.engine.walkthrough import Done, carry_out, check_answer
from referee.live.noticeboard import Declined, Noticeboard, Notices, Proposal
from referee.live.shared_walk import SharedWalk
from referee.session.store import Session

MOST_A_SEAT = 5
"""How many whole requests one seat may have waiting."""


def propose_answer(session: Session, walk: SharedWalk, seat: str, said: Any) -> None:
    """Send what a seat says to the open prompt. Its first word stands until it is declined."""
    prompt = walk.current
    if not isinstance(prompt, Prompt) or prompt.seat != seat:
        raise BadInput("That decision is not yours.")
    asked = as_put_to_seat(prompt)
    check_answer(asked, said)
    with Noticeboard(session).changing() as notices:
        if walk.catch_up():
            raise Stale("That question has closed.")
        if walk.proposal():
            raise Stale("Your answer is already in, and the first one stands.")
        words = answer_in_words(asked, said)
        notices.get("declined", {}).pop(seat, None)
        notices["proposals"].append(
            Proposal(id=_new_id(), seat=seat, words=words, prompt=walk.prompt_id, said=plain(said))
        )


def as_put_to_seat(prompt: Prompt) -> Prompt:
    """The prompt as its seat answers it: with its reply's choices in place of the judgement's."""
    prompt = prompt._replace(offers=(), suggested=None)
    if prompt.reply is None:
        return prompt
    other = "Your answer" if prompt.reply.typed else ""
    return prompt._replace(
        options=prompt.reply.options, other=other, check=_some_words, default=None
    )


def _some_words(raw: object) -> str:
    if words := note(raw):
        return words
    raise BadInput("Type your answer first.")


def answer_in_words(prompt: Prompt, answer: Any) -> str:
    labels = {str(option.value): option.label or str(option.value) for option in prompt.options}
    answers = answer if isinstance(answer, list) else [answer]
    return shortened(", ".join(labels.get(str(each), str(each)) for each in answers), 400)


def proposed_answer(prompt: Prompt, proposal: Proposal) -> Any:
    """The answer that taking a proposal gives, or None where only the referee can judge it."""
    return prompt.reply.judge(proposal["said"]) if prompt.reply else proposal["said"]


def propose_request(session: Session, seat: str, words: str, kind: str, given: Data) -> None:
    """Send a whole request, such as a purchase, that a seat has put together by itself."""
    with Noticeboard(session).changing() as notices:
        own = [each for each in waiting_requests(notices) if each["seat"] == seat]
        if any((each["kind"], each["given"]) == (kind, given) for each in own):
            raise Stale("That is already with the referee.")
        if len(own) >= MOST_A_SEAT:
            raise BadInput(f"The referee has {MOST_A_SEAT} of yours to look at already.")
        notices.get("declined", {}).pop(seat, None)
        proposal = Proposal(id=_new_id(), seat=seat, words=words, kind=kind, given=given)
        if "round" not in given:  # a debrief says for itself which round it is about
            proposal["stage"] = _stage(session, kind)
        notices["proposals"].append(proposal)


def _stage(session: Session, kind: str) -> str:
    game = games.game_of(kind) or ""
    return games.load(game).stage(session.state[game]) if game in session.state else ""


def waiting_requests(notices: Notices) -> list[Proposal]:
    return [each for each in notices["proposals"] if "kind" in each]


def take_request(front_end: FrontEnd, session: Session, id: str) -> Done:
    """Carry out a proposed request. If the rules refuse it, it stays until it is declined."""
    board = Noticeboard(session)
    with session.writing():
        notices = board.read()
        proposal = _remove(notices, id)
        if (stage := proposal.get("stage")) and stage != _stage(session, proposal["kind"]):
            decline(session, id, f" (it was sent for {stage}, which is over)")
            raise Stale(f"That was sent for {stage}, which is over, so it has been sent back.")

        def committing() -> None:
            front_end.committing()
            board.write_with_next_event(notices)

        request = Request(front_end.catalog[proposal["kind"]], proposal["given"])
        try:
            return carry_out(front_end._replace(committing=committing), session, request)
        except RefereeError:
            board.write(board.read())  # the next event will not be this one
            raise


def decline(session: Session, id: str, why: str = "") -> Proposal:
    with Noticeboard(session).changing() as notices:
        proposal = _remove(notices, id)
        declined = Declined(
            words=shortened(proposal["words"]) + why, after=session.history.last_number
        )
        notices.setdefault("declined", {})[proposal["seat"]] = declined
        return proposal


def _remove(notices: Notices, id: str) -> Proposal:
    for proposal in notices["proposals"]:
        if proposal["id"] == id:
            notices["proposals"].remove(proposal)
            return proposal
    raise Stale("That proposal has already been dealt with.")


def _new_id() -> str:
    return os.urandom(6).hex()

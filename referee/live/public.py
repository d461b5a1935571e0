"""The one filter that decides what a TV, `watch` or a phone is sent of a snapshot."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core.display import Block, seen_by
from referee.core.fields import Prompt
from referee.core.result import Result
from referee.live.notices import Timer
from referee.live.proposals import as_put_to_seat
from referee.live.snapshot import Snapshot


class PublicView(NamedTuple):
    title: str
    heading: str
    board: Sequence[Block]
    last: Result | None
    """It holds nothing but a verdict, changes and blocks."""
    last_event: int
    under_way: Sequence[Block]
    """The open prompt's introduction."""
    deciding: str
    """The team or player whose decision is awaited, if it is not the referee's."""
    answered: bool
    """Whether they have sent their answer."""
    timer: Timer | None
    own_prompt: Prompt | None
    """The open prompt, if it is this seat's."""


def as_seen_by(now: Snapshot, seat: str | None) -> PublicView:
    """What the seat with this key may know; with no seat, what everybody may."""
    last = None
    if now.last and now.last.audience.admits(seat):
        last = Result(now.last.verdict, now.last.changes, blocks=seen_by(now.last.blocks, seat))
    prompt = now.playing.prompt if now.playing else None
    own = None
    if prompt and seat is not None and prompt.seat == seat:
        own = prompt_for(prompt, seat)
    return PublicView(
        title=now.title,
        heading=now.board.verdict if now.board else "",
        board=seen_by(now.board.blocks, seat) if now.board else (),
        last=last,
        last_event=now.last_event,
        under_way=seen_by(prompt.intro, seat) if prompt else (),
        deciding=now.title_of(prompt.seat) if prompt else "",
        answered=bool(now.playing and now.playing.sent),
        timer=now.timer,
        own_prompt=own,
    )


def prompt_for(prompt: Prompt, seat: str) -> Prompt:
    """A seat's own prompt, with nothing in it that is the referee's."""
    return as_put_to_seat(prompt)._replace(intro=seen_by(prompt.intro, seat), reply=None)

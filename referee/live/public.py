"""The one filter that decides what a TV, `watch` or a phone is sent of a snapshot."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core.display import EVERYONE, Block, Paragraph, seen_by
from referee.core.explain import Standing
from referee.core.fields import Prompt
from referee.core.result import Result
from referee.live.notices import Timer
from referee.live.proposals import as_put_to_seat
from referee.live.snapshot import Correction, Snapshot, last_correction, public_events


class PublicView(NamedTuple):
    title: str
    heading: str
    board: Sequence[Block]
    coming: bool
    """Whether the board's blocks are to be shown, apart from its scores and its map."""
    moment: Result | None
    """What to show large. It holds nothing but a verdict, changes and blocks."""
    moment_event: int
    passing: str
    """The verdict of a later event, such as a purchase."""
    last_event: int
    correction: Correction | None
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
    spotlight, moment, passing = now.spotlight, None, ""
    if (shown := spotlight.result) and shown.audience.admits(seat):
        blocks = [*seen_by(shown.blocks, seat), *_house_rules(shown)]
        moment = Result(shown.verdict, shown.changes, blocks=blocks)
    last, last_event = now.latest_public.result, now.latest_public.event
    is_news = [last_event] == [event["n"] for event in public_events(now.history)[-1:]]
    if last and is_news and last_event != spotlight.event and last.audience.admits(seat):
        passing = last.verdict
    prompt = now.playing.prompt if now.playing else None
    own = None
    if prompt and seat is not None and prompt.seat == seat:
        own = prompt_for(prompt, seat)
    return PublicView(
        title=now.title,
        heading=now.board.verdict if now.board else "",
        board=seen_by(now.board.blocks, seat) if now.board else (),
        coming=spotlight.coming,
        moment=moment,
        moment_event=spotlight.event,
        passing=passing,
        correction=last_correction(now.history),
        last_event=last_event,
        under_way=seen_by(prompt.intro, seat) if prompt and spotlight.prompted else (),
        deciding=now.title_of(prompt.seat) if prompt else "",
        answered=bool(now.playing and now.playing.sent),
        timer=now.timer,
        own_prompt=own,
    )


def _house_rules(ruling: Result) -> list[Block]:
    """Players who check a ruling against the printed rules must know if it went by others."""
    used = [step.text for step in ruling.steps if step.standing is Standing.HOUSE]
    return [Paragraph(f"By a house rule: {' '.join(used)}", audience=EVERYONE)] if used else []


def prompt_for(prompt: Prompt, seat: str) -> Prompt:
    """A seat's own prompt, with nothing in it that is the referee's."""
    return as_put_to_seat(prompt)._replace(intro=seen_by(prompt.intro, seat), reply=None)

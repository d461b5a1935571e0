"""The one filter that decides what a TV, `watch` or a phone is sent of a snapshot."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from referee import games
from referee.core.display import EVERYONE, Block, Paragraph, seen_by
from referee.core.errors import RefereeError
from referee.core.explain import Standing
from referee.core.fields import Prompt
from referee.core.result import Change, Event, Result
from referee.engine.rosters import table_changes
from referee.engine.stages import per_history
from referee.live.notices import Timer
from referee.live.proposals import as_put_to_seat
from referee.live.snapshot import Snapshot
from referee.session.history import BOOKKEEPING, History


class Correction(NamedTuple):
    """An undo, redo or amend, as everybody may be told of it. Its summary is the referee's."""

    event: int
    resets: Sequence[Change]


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
    is_news = [last_event] == [event["n"] for event in _public_events(now.history)[-1:]]
    if last and is_news and last_event != spotlight.event and last.audience.admits(seat):
        passing = last.verdict
    prompt = now.playing.prompt if now.playing else None
    own = None
    if prompt and seat is not None and prompt.seat == seat:
        own = prompt_for(prompt, seat)
    return PublicView(
        title=now.title,
        heading=now.board.verdict if now.board else "",
        board=seen_by(now.blocks, seat),
        coming=spotlight.coming,
        moment=moment,
        moment_event=spotlight.event,
        passing=passing,
        correction=_last_correction(now.history),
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


@per_history
def _public_events(history: History) -> Sequence[Event]:
    """The log, less any private events at its end and their corrections."""
    events = list(history.events)
    while events:
        is_correction = events[-1]["kind"] in BOOKKEEPING
        about = history.event(events[-1]["inputs"]["event"]) if is_correction else events[-1]
        if not (about and games.is_private(events[-1].get("replacement", about)["kind"])):
            break
        events.pop()
    return events


@per_history
def _last_correction(history: History) -> Correction | None:
    """None unless the very last public event was a correction."""
    events = _public_events(history)
    if not events or events[-1]["kind"] not in BOOKKEEPING:
        return None
    resets: Sequence[Change] = ()
    with suppress(RefereeError, LookupError):  # it may have mended a bad hand edit
        resets = table_changes(history.state_after(events[:-1]), history.state)
    return Correction(events[-1]["n"], resets)

"""The one filter that decides what a TV, `watch` or a phone is sent of a snapshot."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from referee import games
from referee.core.display import EVERYONE, Paragraph, seen_by
from referee.core.errors import RefereeError
from referee.core.fields import Prompt
from referee.core.result import Change, Event, Result, Standing
from referee.engine.rosters import table_changes
from referee.engine.stages import per_history
from referee.live.proposals import as_put_to_seat
from referee.live.snapshot import Snapshot
from referee.session.history import BOOKKEEPING, History


class Correction(NamedTuple):
    """An undo, redo or amend, as everybody may be told of it. Its summary is the referee's."""

    event: int
    resets: Sequence[Change]


class PublicView:
    """All that one audience is sent. It keeps no hold on the snapshot that it was made from."""

    def __init__(self, now: Snapshot, seat: str | None) -> None:
        """`seat` is the key of a seat, or None for a screen that everybody can see."""
        spotlight, latest = now.spotlight, now.latest_public
        prompt = now.playing.prompt if now.playing else None
        self.title, self.timer = now.title, now.timer
        self.heading = now.board.verdict if now.board else ""
        self.board = seen_by(now.blocks, seat)
        self.coming = spotlight.coming
        """Whether the board's blocks are to be shown, apart from its scores and its map."""
        self.moment = _moment(spotlight.result, seat)
        self.moment_event, self.last_event = spotlight.event, latest.event
        self.passing = _passing(now, seat)
        self.correction = _last_correction(now.history)
        self.under_way = seen_by(prompt.intro, seat) if prompt and spotlight.prompted else []
        """The open prompt's introduction."""
        self.deciding = now.title_of(prompt.seat) if prompt else ""
        """The team or player whose decision is awaited, if it is not the referee's."""
        self.answered = bool(now.playing and now.playing.sent)
        """Whether they have sent their answer."""
        self.own_prompt = None
        """The open prompt, if it is this seat's."""
        if prompt and seat is not None and prompt.seat == seat:
            self.own_prompt = prompt_for(prompt, seat)


def _moment(ruling: Result | None, seat: str | None) -> Result | None:
    """What to show large. It holds nothing but a verdict, changes and blocks."""
    if not (ruling and ruling.audience.admits(seat)):
        return None
    blocks = seen_by(ruling.blocks, seat)
    # Players who check a ruling against the printed rules must know if it went by others.
    if used := [step.text for step in ruling.steps if step.standing is Standing.HOUSE]:
        blocks.append(Paragraph(f"By a house rule: {' '.join(used)}", audience=EVERYONE))
    return Result(ruling.verdict, ruling.changes, blocks=blocks)


def _passing(now: Snapshot, seat: str | None) -> str:
    """The verdict of the very last public event, such as a purchase, unless it is the moment."""
    ruling, n = now.latest_public.result, now.latest_public.event
    if ruling is None or n == now.spotlight.event or not ruling.audience.admits(seat):
        return ""
    is_last = any(event["n"] == n for event in _public_events(now.history)[-1:])
    return ruling.verdict if is_last else ""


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

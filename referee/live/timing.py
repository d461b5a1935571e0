"""Setting the timer, from any of the referee's screens."""

from referee.engine.stages import stage_of
from referee.live.noticeboard import Noticeboard
from referee.live.notices import StageTimer, started
from referee.live.proposals import notes_on
from referee.live.snapshot import Snapshot
from referee.session.store import Session


def set_timer(session: Session, now: Snapshot, seconds: int) -> None:
    """Time the open question or else the round, and every question from now on. 0 turns it off."""
    with Noticeboard(session).changing() as notices:
        notices["timer_seconds"] = seconds
        notices.pop("timer", None)
        notes = notes_on(notices, now.playing) if now.playing else None
        if notes and "sent" in notes:  # its own timer says whether the answer was late
            return
        if notes and seconds:
            notes["timer"] = started(seconds)
        elif notes:
            notes.pop("timer", None)
        elif seconds:
            stage = stage_of(session.history, now.game)
            notices["timer"] = StageTimer(**started(seconds), stage=stage)

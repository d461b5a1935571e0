"""The moment that the screens show: the game's spotlight, a passing line, and any correction."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from referee import games
from referee.core.errors import RefereeError
from referee.core.hexmap import HexMap
from referee.core.result import Change, Result
from referee.core.spotlight import Cue, Event, Spotlight
from referee.engine.recall import ruled_again
from referee.engine.requests import Catalog
from referee.engine.rosters import table_changes
from referee.engine.settings import house_rules
from referee.engine.stages import game_logs, per_history, stage_of
from referee.engine.walkthrough import Done
from referee.live.noticeboard import Noticeboard
from referee.live.notices import Notices
from referee.live.open_prompts import OpenPrompt
from referee.session.corrections import place
from referee.session.history import BOOKKEEPING, History
from referee.session.store import Session


class Correction(NamedTuple):
    """An undo, redo or amend, as everybody may be told of it. Its summary is the referee's."""

    event: int
    resets: Sequence[Change]


@per_history
def public_events(history: History) -> Sequence[Event]:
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
def last_correction(history: History) -> Correction | None:
    """None unless the very last public event was a correction."""
    events = public_events(history)
    if not events or events[-1]["kind"] not in BOOKKEEPING:
        return None
    resets: Sequence[Change] = ()
    with suppress(RefereeError, LookupError):  # it may have mended a state that a hand had bent
        resets = table_changes(history.state_after(events[:-1]), history.state)
    return Correction(events[-1]["n"], resets)


def spotlight_of(
    catalog: Catalog,
    history: History,
    notices: Notices,
    game: str,
    playing: OpenPrompt | None,
    last: Spotlight,
) -> Spotlight:
    """`last` shows the latest ruling, which will do for a game that does not choose."""
    log = next((log for log in reversed(game_logs(history)) if log.name == game), None)
    choose = games.load(game).spotlight if log else None
    if not (log and choose):
        return last

    def ruling(event: Event) -> Result:
        if last.result and event["n"] == last.event:
            return last.result
        return ruled_again(catalog, history, place(history, event["n"])).result

    cue = Cue(
        state=history.state,
        events=[event for event in log.events if not games.is_private(event["kind"])],
        ruling=ruling,
        before=lambda event: place(history, event["n"]).before,
        rules=house_rules(game, history.state, {}),
        asking=playing.request.command.kind if playing else "",
        answers={**playing.request.given, **playing.answers} if playing else {},
        opened=notices.get("opened") == stage_of(history, game),
    )
    with suppress(RefereeError):  # `verify` reports an event that today's rules refuse
        return choose(cue)
    return last


def with_arrows(board: Result, spotlight: Spotlight) -> Result:
    blocks = [
        block._replace(arrows=spotlight.arrows) if isinstance(block, HexMap) else block
        for block in board.blocks
    ]
    return board._replace(blocks=blocks)


def open_stage(session: Session, done: Done) -> None:
    """Tell the screens that the referee has opened the coming round, with this look-up."""
    stage = stage_of(session.history, games.game_of(done.entry["kind"]) or "")
    # A look-up must work even where nothing can be written.
    with suppress(RefereeError), Noticeboard(session).changing() as notices:
        notices["opened"] = stage

"""`status`: the scoreboards, now or just after an earlier event."""

from collections.abc import Sequence

from referee.core.audience import EVERYONE
from referee.core.display import (
    Block,
    Brief,
    Heading,
    Paragraph,
    Style,
    in_the_room,
    shortened,
)
from referee.core.fields import AT
from referee.core.result import Result
from referee.engine import running
from referee.engine.about import about_night
from referee.engine.bad_events import naming_bad_events
from referee.engine.recall import game_in_play, last_played
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand
from referee.session.store import Session


def scoreboard(session: Session, at: int | None = None) -> Result:
    history = session.history
    if at is None:
        events, state = history.timeline(), history.state
    else:
        events = history.timeline_up_to(at)
        state = history.state_after(events)
    boards = running.boards(state)
    blocks: list[Block] = []
    # The game in play goes last, where a short screen still shows it.
    recency = {event["kind"].partition(".")[0]: index for index, event in enumerate(events)}
    for name in sorted(boards, key=lambda name: recency.get(name, 0)):
        public = in_the_room(boards[name].blocks)
        blocks.append(Heading(boards[name].verdict, EVERYONE))
        blocks += [block for block in public if not isinstance(block, Brief)]
    if not boards:
        blocks.append(Paragraph("No game is being tracked yet.", audience=EVERYONE))
    if latest := last_played(events):
        blocks.append(Paragraph(f"Last: {latest['summary']}", Style.ASIDE))
    title = about_night(history.header.get("title", ""), state, [game_in_play(events)]).get(
        "title", ""
    )
    verdict = shortened(title, 200) or session.path.name
    if at is not None:
        verdict += f", just after event {at}"
    data = {"title": title, **{name: dict(board.data) for name, board in boards.items()}}
    return Result(verdict, data=data, blocks=blocks)


def status(night: SessionCall) -> Result:
    """Show the scoreboard of every game begun, now or just after an earlier event."""
    with naming_bad_events(night):
        return scoreboard(night.session, night.form.value(AT))


COMMANDS: Sequence[AnyCommand] = (SessionCommand("status", status, "status", (AT,)),)

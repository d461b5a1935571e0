"""`status` and `log`: how things stand, and what happened."""

from collections.abc import Sequence
from typing import NamedTuple

from referee import games
from referee.core import values
from referee.core.display import (
    EVERYONE,
    Block,
    Brief,
    Grid,
    Heading,
    Paragraph,
    Style,
    in_the_room,
    shortened,
)
from referee.core.errors import BadInput
from referee.core.fields import AT, named, several, switch
from referee.core.result import Result
from referee.core.values import Data, counted, folded, listed
from referee.engine import running
from referee.engine.bad_events import naming_bad_events
from referee.engine.night import about_night
from referee.engine.requests import SessionCall, game_in_play, last_played, session_command
from referee.engine.rosters import Cast, Followed, Part, part_in_words
from referee.session.format import Event
from referee.session.history import History


@session_command("status", "", (AT,))
def status(night: SessionCall) -> Result:
    """Show the scoreboard of every game begun, now or just after an earlier event."""
    history = night.history
    with naming_bad_events(night):
        at = night.form.value(AT)
        events = history.timeline() if at is None else history.timeline_up_to(at)
        state = history.state if at is None else history.state_after(events)
        boards = running.boards(state)
        about = about_night(history.header.get("title", ""), state, [game_in_play(events)])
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
    title = about.get("title", "")
    verdict = shortened(title, 200) or night.session.path.name
    if at is not None:
        verdict += f", just after event {at}"
    data = {"title": title, **{name: dict(board.data) for name, board in boards.items()}}
    return Result(verdict, data=data, blocks=blocks)


ALL = switch("all", "Also list what was undone, corrected or struck out")
NAME = several(named("name", "A player, team, unit, Facility, item, tile or game"))


class LogLine(NamedTuple):
    n: int
    time: str
    words: str
    facts: Data
    """Its JSON."""


class Listing(NamedTuple):
    heading: str
    lines: Sequence[LogLine]
    namesakes: Sequence[str] = ()
    """How to ask for earlier pieces that had the name that was sought."""


@session_command("log", "--all", (NAME, ALL), key="l")
def log(night: SessionCall) -> Result:
    """List what has happened, or only what happened to one game, player or piece.

    With a name, each event shows how that player or piece stood before and after it.
    """
    name = " ".join(night.form.value(NAME) or ())
    with naming_bad_events(night):
        listing = listed_events(night.history, name, everything=night.form.value(ALL, False))
    rows = [(line.n, line.time, line.facts["kind"], line.words) for line in listing.lines]
    grid = Grid(("", "Time", "Kind", "What happened"), rows, one_line_rows=True)
    others = listed([f'"{each}"' for each in listing.namesakes], "or")
    return Result(
        listing.heading,
        data={"events": [line.facts for line in listing.lines]},
        blocks=[grid] if rows else [],
        reminders=[f"For an earlier piece of that name, ask for {others}."] if others else [],
    )


def listed_events(history: History, name: str = "", *, everything: bool = False) -> Listing:
    """The log's lines: all of them, or those of the game, player or piece that is named."""
    events = history.events if everything else history.timeline()
    extent, followed = "" if everything else " in force", Followed("", {})
    if name:
        cast, game = Cast(history.in_force()), folded(name)
        if game in games.GAMES and game not in map(folded, cast.names):
            events = [event for event in events if games.game_of(event["kind"]) == game]
            extent = f" of the {game} game{extent}"
        elif everything:
            raise BadInput("A name is followed only through the events in force.")
        else:
            followed = cast.follow(name)
            events = [event for event in events if event["n"] in followed.parts]
            extent = f" in which {followed.name} took part"
    fates = history.fates()
    lines = [_line(each, followed.parts.get(each["n"]), fates.get(each["n"])) for each in events]
    return Listing(f"{counted(len(events), 'event')}{extent}.", lines, followed.namesakes)


def _line(event: Event, part: Part | None, fate: str | None) -> LogLine:
    n, at, line = event["n"], event["at"], event["summary"]
    facts: Data = {"n": n, "at": at.isoformat(), "kind": event["kind"], "summary": line}
    if "by" in event:
        line = f"[{event['by']}] {line}"
        facts["by"] = event["by"]
    if part:
        if words := part_in_words(part):
            line += f" [{words}]"
        facts["before"] = {fact.title: values.plain(fact.value) for fact in part.before}
        facts["after"] = {fact.title: values.plain(fact.value) for fact in part.after}
    if "note" in event:
        line += f" Note: {event['note']}"
        facts["note"] = event["note"]
    if fate:
        line += f" [{fate}]"
        facts["fate"] = fate
    return LogLine(n, f"{at:%H:%M}", line, facts)

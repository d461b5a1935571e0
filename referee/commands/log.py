"""`log`: what happened, to everybody or to one player or piece."""

from collections.abc import Mapping, Sequence
from typing import Any

from referee import games
from referee.core import values
from referee.core.display import Grid
from referee.core.errors import BadInput
from referee.core.fields import Field, Syntax, Takes, each, switch
from referee.core.names import counted, folded, listed
from referee.core.result import Result
from referee.core.values import Data
from referee.engine.bad_events import naming_bad_events
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand
from referee.engine.rosters import Cast, Part, part_in_words
from referee.session.history import History

ALL = switch("all", "Also list what was undone, corrected or struck out")
NAME = Field(
    "name",
    "A player, team, unit, Facility, item, tile or game",
    each(values.name),
    Syntax.ARGUMENTS,
    takes=Takes.NAME,
)


def log(night: SessionCall) -> Result:
    """List what has happened, or only what happened to one game, player or piece.

    With a name, each event shows how that player or piece stood before and after it.
    """
    history, everything = night.history, night.form.value(ALL, False)
    events = history.events if everything else history.timeline()
    name = " ".join(night.form.value(NAME) or ())
    extent = "" if everything else " in force"
    if not name:
        return _listing(history, events, extent)
    with naming_bad_events(night):
        cast = Cast(history.in_force())
        if folded(name) in games.GAMES and folded(name) not in map(folded, cast.names):
            own = [event for event in events if games.game_of(event["kind"]) == folded(name)]
            return _listing(history, own, f" of the {folded(name)} game{extent}")
        if everything:
            raise BadInput("A name is followed through the events in force; leave out --all.")
        name, parts, namesakes = cast.follow(name)
    own = [event for event in events if event["n"] in parts]
    result = _listing(history, own, f" in which {name} took part", parts)
    if namesakes:
        others = listed([f'"{each}"' for each in namesakes], "or")
        return result._replace(reminders=[f"For an earlier piece of that name, ask for {others}."])
    return result


def _listing(
    history: History,
    events: Sequence[Mapping[str, Any]],
    extent: str,
    parts: Mapping[int, Part] | None = None,
) -> Result:
    fates = history.fates()
    rows, described = [], []
    for event in events:
        n, line = event["n"], event["summary"]
        facts: Data = {"n": n, "at": event["at"].isoformat()}
        facts |= {"kind": event["kind"], "summary": event["summary"]}
        if "by" in event:
            line = f"[{event['by']}] {line}"
            facts["by"] = event["by"]
        if parts:
            part = parts[n]
            if words := part_in_words(part):
                line += f" [{words}]"
            facts["before"] = {fact.title: values.plain(fact.value) for fact in part.before}
            facts["after"] = {fact.title: values.plain(fact.value) for fact in part.after}
        if "note" in event:
            line += f" Note: {event['note']}"
            facts["note"] = event["note"]
        if n in fates:
            line += f" [{fates[n]}]"
            facts["fate"] = fates[n]
        rows.append((n, f"{event['at']:%H:%M}", event["kind"], line))
        described.append(facts)
    grid = Grid(("", "Time", "Kind", "What happened"), rows, one_line_rows=True)
    return Result(
        f"{counted(len(events), 'event')}{extent}.",
        data={"events": described},
        blocks=[grid] if rows else [],
    )


COMMANDS: Sequence[AnyCommand] = (SessionCommand("log", log, "log --all", (NAME, ALL), key="l"),)

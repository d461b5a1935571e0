"""Looking back: `status`, `log` and `why`."""

from collections.abc import Mapping, Sequence
from typing import Any

from referee.core import values
from referee.core.audience import EVERYONE
from referee.core.display import Block, Grid, Heading, Paragraph, Style, shortened
from referee.core.errors import BadInput
from referee.core.fields import Form, number, switch
from referee.core.names import counted
from referee.core.result import Result
from referee.engine import running
from referee.engine.requests import AnyCommand, Catalog, SessionCall, SessionCommand
from referee.engine.spelling import spelled
from referee.session import corrections
from referee.session.history import History
from referee.session.store import Session

ALL = switch("all", "Also list what was undone, corrected or struck out")
EVENT = number("event", "The event's number", values.whole(1, 10**9), Form.ARGUMENT)


def scoreboard(session: Session) -> Result:
    """The picture that `status` shows once and `watch` keeps showing."""
    history = session.history
    boards = running.boards(history.state)
    blocks: list[Block] = []
    timeline = history.timeline()
    # The game in play goes last, where a short screen still shows it.
    recency = {event["kind"].partition(".")[0]: index for index, event in enumerate(timeline)}
    for name in sorted(boards, key=lambda name: recency.get(name, 0)):
        blocks += [Heading(boards[name].verdict, EVERYONE), *boards[name].blocks]
    if not boards:
        blocks.append(Paragraph("No game is being tracked yet.", audience=EVERYONE))
    # Notes are the referee's own, and the players can see this screen.
    if latest := next((e for e in reversed(timeline) if e["kind"] != "note"), None):
        blocks.append(Paragraph(f"Last: {latest['summary']}", Style.ASIDE, audience=EVERYONE))
    title = history.header.get("title", "")
    data = {"title": title, **{name: dict(board.data) for name, board in boards.items()}}
    return Result(shortened(title, 200) or str(session.path.name), data=data, blocks=blocks)


def status(night: SessionCall) -> Result:
    """Show the scoreboard of every game begun."""
    return scoreboard(night.session)


def _standings(history: History) -> dict[int, str]:
    """For each event that no longer stands as it was written, what became of it."""
    done = {event["n"] for event in history.done}
    fates = {
        e["n"]: "undone"
        for e in history.events
        if e["kind"] not in ("undo", "redo") and e["n"] not in done
    }
    for event in history.done:
        if event["kind"] == "amend" and event["inputs"]["mode"] != "before":
            verb = "struck out" if event["inputs"]["mode"] == "void" else "corrected"
            fates[event["inputs"]["event"]] = f"{verb} by {event['n']}"
    return fates


def log(night: SessionCall) -> Result:
    """List the events in force, or with --all everything that happened."""
    history = night.history
    everything = night.call.value(ALL, False)
    events = history.events if everything else history.timeline()
    fates = _standings(history)

    def line(event: Mapping[str, Any]) -> str:
        note = f" Note: {shortened(event['note'])}" if "note" in event else ""
        fate = f" [{fates[event['n']]}]" if event["n"] in fates else ""
        return f"{event['summary']}{note}{fate}"

    rows = [(e["n"], f"{e['at']:%H:%M}", e["kind"], line(e)) for e in events]
    listed = [
        {"n": e["n"], "at": e["at"].isoformat(), "kind": e["kind"], "summary": e["summary"]}
        | ({"note": e["note"]} if "note" in e else {})
        | ({"fate": fates[e["n"]]} if e["n"] in fates else {})
        for e in events
    ]
    return Result(
        f"{counted(len(events), 'event')}{'' if everything else ' in force'}.",
        data={"events": listed},
        blocks=[Grid(("", "Time", "Kind", "What happened"), rows)] if rows else [],
    )


def explained(
    catalog: Catalog, history: History, n: int | None = None
) -> tuple[Result, Mapping[str, Any]]:
    """An event in force (the last, unless one is named), ruled on again for its explanation."""
    if n is None:
        timeline = history.timeline()
        if not timeline:
            raise BadInput("Nothing has been recorded yet.")
        n = timeline[-1]["n"]
    event, before, _, earlier = corrections.place(history, n)
    copies = history.state.get("data", {})
    return running.replay(catalog.recorder_of(event), event, before, earlier, copies).result, event


def why(night: SessionCall) -> Result:
    """Explain an event again, step by step: the last one, unless you give a number."""
    result, event = explained(night.catalog, night.history, night.call.value(EVENT))
    command = Paragraph(f"Event {event['n']}: referee {spelled(night.catalog, event)}", Style.ASIDE)
    return result._replace(blocks=[*result.blocks, command])


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand("status", status, "status"),
    SessionCommand("log", log, "log --all", (ALL,), key="l"),
    SessionCommand("why", why, "why 1", (EVENT,), key="w"),
)

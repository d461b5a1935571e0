"""`note`: words for the record, and follow-up actions."""

from collections.abc import Sequence
from datetime import date

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command
from referee.core.dates import read_day
from referee.core.display import shortened
from referee.core.fields import Field, Syntax, Takes, stored, switch
from referee.core.moves import as_action
from referee.core.result import Result
from referee.engine.actions import day_in_words, last_action_id
from referee.engine.requests import AnyCommand


def _read_due(raw: object) -> str:
    return read_day(raw, date.today()).isoformat() if raw else ""


TEXT = Field("text", "The note", values.remark, Syntax.ARGUMENT)
ACTION = switch("action", "Is it a follow-up action for the report?")
OWNER = Field(
    "owner",
    "Who will see to it",
    lambda raw: raw and values.name(raw),
    metavar="NAME",
    takes=Takes.NAME,
)
DUE = Field("due", "When it is due, as 1 Feb 2026 or friday", _read_due, metavar="DATE")
ID = stored("id", "the action's id", int)
REWORD = switch("reword", "Offer the text to be reworded", Syntax.PASSING)
WORDING = Field("wording", "What is to be done", values.remark, Syntax.PASSING)


def note(call: Call) -> Result:
    """Record a note. With --action, it stays open until somebody has done it."""
    words = call.ask(TEXT)
    if call.gave(OWNER) or call.gave(DUE):
        action = True
    elif call.mode.reopening:
        action = call.ask(ACTION, False)
    else:
        action = call.value(ACTION, False)
    if not action:
        return Result("Noted.", summary=shortened(words, 200), follow_ups=[as_action(words)])
    if call.mode.prompting and call.value(REWORD):
        words = call.ask(WORDING, suggested=words)
        call.keep(TEXT, words)
    call.keep(ACTION, True)
    owner = call.ask(OWNER, "")
    due = call.value(DUE, "") if call.flagged(OWNER) else call.ask(DUE, "")
    id = _action_id(call)
    lead = f"Action {id}" if id else "Action"
    if owner:
        lead += f" for {owner}"
    by = f", due {day_in_words(due)}" if due else ""
    return Result(
        f"{lead} noted{by}.",
        data={"id": id} if id else {},
        summary=f"{lead}{by}: {shortened(words, 200)}",
    )


def _action_id(call: Call) -> int | None:
    """A correction keeps the id."""
    mode = call.mode
    if mode.replaying:
        return call.value(ID)
    if call.corrected(ACTION):
        id: int | None = call.corrected(ID)
    else:
        id = last_action_id(mode.timeline(), mode.past(True)) + 1
    if id:
        call.keep(ID, id)
    return id


COMMANDS: Sequence[AnyCommand] = (
    Command(
        "note",
        note,
        'note "Rotate the VPN keys" --action --owner Sam --due friday',
        (TEXT, ACTION, OWNER, DUE, ID, REWORD),
        key="n",
    ),
)

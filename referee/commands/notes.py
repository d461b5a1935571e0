"""`note`: words for the record, and follow-up actions."""

from collections.abc import Sequence
from datetime import date

from referee.core import values
from referee.core.audience import REFEREE
from referee.core.command import Command
from referee.core.dates import read_day
from referee.core.display import shortened
from referee.core.fields import Field, Inputs, Syntax, Takes, asking, stored, switch
from referee.core.form import Form
from referee.core.moves import as_action
from referee.core.result import Result
from referee.core.table import Table
from referee.engine.actions import day_in_words, last_action_id
from referee.engine.requests import AnyCommand


def _read_due(raw: object) -> str:
    return read_day(raw, date.today()).isoformat() if raw else ""


TEXT = Field("text", "The note", values.remark, Syntax.ARGUMENT)
ACTION = switch("action", "Is it a follow-up action for the report?")._replace(reopens=True)
OWNER = Field(
    "owner",
    "Who will see to it",
    lambda raw: raw and values.name(raw),
    metavar="NAME",
    takes=Takes.NAME,
    default="",
)
DUE = Field("due", "When it is due, as 1 Feb 2026 or friday", _read_due, metavar="DATE", default="")
ID = stored("id", "the action's id", int)


def ask_note(form: Form) -> None:
    is_action = form.gave(OWNER) or form.gave(DUE)
    form.ask(TEXT, text="What is to be done" if form.gave(asking(TEXT)) else "")
    if not (is_action or form.value(ACTION)):
        return
    form.keep(ACTION, True)
    form.ask(OWNER)
    form.also_ask(DUE)
    # A correction keeps the id that the action had.
    form.keep(ID, form.value(ID) or last_action_id(form.timeline(), form.session.past(True)) + 1)


def note(table: Table, inputs: Inputs) -> Result:
    """Record a note, or an action that stays open until somebody has done it."""
    words = inputs[TEXT]
    if not inputs[ACTION]:
        return Result(
            "Noted.", summary=shortened(words, 200), follow_ups=[as_action(words)], audience=REFEREE
        )
    lead = f"Action {inputs[ID]}"
    if inputs[OWNER]:
        lead += f" for {inputs[OWNER]}"
    by = f", due {day_in_words(inputs[DUE])}" if inputs[DUE] else ""
    return Result(
        f"{lead} noted{by}.",
        data={"id": inputs[ID]},
        summary=f"{lead}{by}: {shortened(words, 200)}",
    )


COMMANDS: Sequence[AnyCommand] = (
    Command(
        "note",
        note,
        'note "Rotate the VPN keys" --action --owner Sam --due friday',
        (TEXT, ACTION, OWNER, DUE, ID, asking(TEXT)),
        key="n",
        ask=ask_note,
    ),
)

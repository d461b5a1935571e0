"""`note`: words for the record, and follow-up actions."""

from collections.abc import Sequence

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command
from referee.core.display import shortened
from referee.core.fields import Field, Form, Takes, switch
from referee.core.result import Result
from referee.engine.requests import AnyCommand

TEXT = Field("text", "The note", values.remark, Form.ARGUMENT)
ACTION = switch("action", "Is it a follow-up action for the report?")
OWNER = Field(
    "owner",
    "Who will see to it",
    lambda raw: raw and values.name(raw),
    metavar="NAME",
    takes=Takes.NAME,
)


def note(call: Call) -> Result:
    """Record a note, or with --action a follow-up for the report."""
    walking = not call.flagged(TEXT)
    words = call.ask(TEXT)
    action = call.gave(OWNER) or (call.ask(ACTION, False) if walking else call.value(ACTION, False))
    if not action:
        return Result("Noted.", summary=shortened(words, 200))
    call.keep(ACTION, True)
    owner = call.ask(OWNER, "")
    lead = f"Action for {owner}" if owner else "Action"
    return Result(f"{lead} noted.", summary=f"{lead}: {shortened(words, 200)}")


COMMANDS: Sequence[AnyCommand] = (
    Command(
        "note",
        note,
        'note "Rotate the VPN keys" --action --owner Sam',
        (TEXT, ACTION, OWNER),
        key="n",
    ),
)

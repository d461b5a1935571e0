"""`about`: the night's title, objective and people, for the report."""

import re
from collections.abc import Sequence
from typing import Any

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import Grid, shortened
from referee.core.errors import BadInput
from referee.core.fields import Field, Syntax, Takes, switch
from referee.core.moves import Move
from referee.core.nights import ABOUT, About
from referee.core.result import Result, changed
from referee.engine.about import about_night
from referee.engine.requests import AnyCommand


def _read_names(raw: object) -> list[str]:
    typed = raw if isinstance(raw, list) else re.split(r"[,;\n]", values.note(raw))
    return [values.name(name) for name in typed if str(name).strip()]


TITLE = Field("title", "A title for the night", values.note, metavar="TEXT")
OBJECTIVE = Field("objective", "What the night is meant to practise", values.note, metavar="TEXT")
FACILITATOR = Field(
    "facilitator",
    "Who runs it",
    lambda raw: values.name(raw) if raw else "",
    metavar="NAME",
    takes=Takes.NAME,
)
ATTENDEES = Field(
    "attendees", "Who is there, with commas between", _read_names, metavar="NAMES", spell=", ".join
)
ASK_ALL = switch("ask_all", "Ask for each of them", Syntax.PASSING)
_FIELDS: Sequence[Field[Any]] = (TITLE, OBJECTIVE, FACILITATOR, ATTENDEES)


def about(call: Call) -> Result:
    """Record the night's title, objective, facilitator or attendees. With no flag, show them."""
    before = about_night(call.mode.timeline().title, call.state)
    stated = call.section(ABOUT, About())
    asking = call.value(ASK_ALL, False) or call.mode.reopening
    for field in _FIELDS:
        old = before.get(field.name)
        if asking:
            call.ask(field, old or field.parse(""))
        if (value := call.value(field)) is not None:
            stated[field.name] = value  # type: ignore[literal-required]
    after = before | stated
    data = {field.name: after.get(field.name) for field in _FIELDS}
    if call.inputs:
        given = [name for name in data if name in call.inputs]
        changes = [
            change
            for name in given
            for change in changed(name.title(), _worded(before.get(name)), _worded(data[name]))
        ]
        said = "; ".join(f"{name} {shortened(_worded(data[name])) or 'cleared'}" for name in given)
        return Result(f"About the night: {said}", changes, data=dict(call.inputs))
    if asking:
        raise BadInput("Nothing was changed, so nothing was recorded.")
    rows = [(name.title(), _worded(value) or "Not given") for name, value in data.items()]
    return Result(
        "About the night",
        data=data,
        blocks=[Grid((), rows)],
        follow_ups=[Move("change these", "about", {ASK_ALL.name: True}, key="C")],
    )


def _worded(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value or "")


COMMANDS: Sequence[AnyCommand] = (
    Command(
        "about",
        about,
        'about --objective "Practise the call-back" --attendees "Ann, Bo"',
        (*_FIELDS, ASK_ALL),
        Use.SHOWS_OR_TRACKS,
    ),
)

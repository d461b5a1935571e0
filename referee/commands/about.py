"""`about`: the night's title, objective and people, for the report."""

import re
from collections.abc import Sequence
from typing import Any, cast

from referee.core import values
from referee.core.command import Command, Use
from referee.core.display import Grid, shortened
from referee.core.errors import BadInput
from referee.core.fields import Field, Inputs, Takes, asking
from referee.core.form import Form
from referee.core.moves import Move
from referee.core.nights import ABOUT, About
from referee.core.result import Result, changed
from referee.core.table import Table
from referee.core.values import Data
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
_FIELDS: Sequence[Field[Any]] = [
    field._replace(reopens=True) for field in (TITLE, OBJECTIVE, FACILITATOR, ATTENDEES)
]
_ASK_ALL = {asking(field).name: True for field in _FIELDS}


def ask_about(form: Form) -> None:
    before: Data = dict(about_night(form.timeline().title, form.state))
    for field in _FIELDS:
        form.value(field, before.get(field.name) or field.parse(""))
    if form.session.records and not form.inputs:
        raise BadInput("Nothing was changed, so nothing was recorded.")


def about(table: Table, inputs: Inputs) -> Result:
    """Record the night's title, objective, facilitator or attendees. With no flag, show them."""
    before = about_night(table.timeline().title, table.state)
    if given := {field.name: inputs[field] for field in _FIELDS if inputs.has(field)}:
        table.section(ABOUT, About()).update(cast(About, given))
        changes = [
            change
            for name, value in given.items()
            for change in changed(name.title(), _worded(before.get(name)), _worded(value))
        ]
        said = [f"{name} {shortened(_worded(value)) or 'cleared'}" for name, value in given.items()]
        return Result(f"About the night: {'; '.join(said)}", changes, data=given)
    data = {field.name: before.get(field.name) for field in _FIELDS}
    rows = [(name.title(), _worded(value) or "Not given") for name, value in data.items()]
    return Result(
        "About the night",
        data=data,
        blocks=[Grid((), rows)],
        follow_ups=[Move("change these", "about", _ASK_ALL, key="C")],
    )


def _worded(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value or "")


COMMANDS: Sequence[AnyCommand] = (
    Command(
        "about",
        about,
        'about --objective "Practise the call-back" --attendees "Ann, Bo"',
        (*_FIELDS, *map(asking, _FIELDS)),
        Use.SHOWS_OR_TRACKS,
        ask=ask_about,
    ),
)

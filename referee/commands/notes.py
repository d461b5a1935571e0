"""`about`, `note` and `actions`: words for the record, and what is to be done afterwards."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any, cast

from referee.core import values
from referee.core.command import Use, command
from referee.core.display import REFEREE, Grid, shortened
from referee.core.errors import BadInput, Cancelled, Orphaned, Remedy
from referee.core.fields import Field, Inputs, Option, Syntax, asking, named, number, stored, switch
from referee.core.form import Form
from referee.core.result import Move, Repeated, Result, as_action, changed
from referee.core.table import ABOUT, About, Table
from referee.core.values import Data, counted
from referee.engine.night import (
    Action,
    about_night,
    action_grids,
    actions_in,
    by_urgency,
    day_in_words,
    last_action_id,
    read_actions,
)
from referee.engine.requests import SessionCall, session_command
from referee.session.dates import read_day


def _read_names(raw: object) -> list[str]:
    typed = raw if isinstance(raw, list) else re.split(r"[,;\n]", values.note(raw))
    return [values.name(name) for name in typed if str(name).strip()]


TITLE = Field("title", "A title for the night", values.note, metavar="TEXT")
OBJECTIVE = Field("objective", "What the night is meant to practise", values.note, metavar="TEXT")
FACILITATOR = named("facilitator", "Who runs it", Syntax.OPTION).reading(values.name_or_none)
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


@command(
    "about",
    '--objective "Practise the call-back" --attendees "Ann, Bo"',
    (*_FIELDS, *map(asking, _FIELDS)),
    Use.SHOWS_OR_TRACKS,
    ask=ask_about,
)
def about(table: Table, inputs: Inputs) -> Result:
    """Record the night's title, objective, facilitator or attendees. With no flag, show them."""
    before = about_night(table.timeline().title, table.state)
    if given := {field.name: inputs[field] for field in _FIELDS if inputs.has(field)}:
        table.section(ABOUT, About()).update(cast(About, given))
        changes, said = [], []
        for name, value in given.items():
            words = values.as_words(value)
            changes += changed(name.title(), values.as_words(before.get(name)), words)
            said.append(f"{name} {shortened(words) or 'cleared'}")
        return Result(f"About the night: {'; '.join(said)}", changes, data=given)
    data = {field.name: before.get(field.name) for field in _FIELDS}
    rows = [(name.title(), values.as_words(value) or "Not given") for name, value in data.items()]
    return Result(
        "About the night",
        data=data,
        blocks=[Grid((), rows)],
        follow_ups=[Move("change these", "about", _ASK_ALL, key="C")],
    )


def _read_due(raw: object) -> str:
    return read_day(raw, date.today()).isoformat() if raw else ""


TEXT = Field("text", "The note", values.remark, Syntax.ARGUMENT)
ACTION = switch("action", "Is it a follow-up action for the report?")._replace(reopens=True)
OWNER = (
    named("owner", "Who will see to it", Syntax.OPTION)
    .reading(values.name_or_none)
    ._replace(default="")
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
    form.value(DUE, also_ask=True)
    # A correction keeps the id that the action had.
    form.keep(ID, form.value(ID) or last_action_id(form.timeline(), form.session.past(True)) + 1)


@command(
    "note",
    '"Rotate the VPN keys" --action --owner Sam --due friday',
    (TEXT, ACTION, OWNER, DUE, ID, asking(TEXT)),
    key="n",
    ask=ask_note,
)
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


ALL = switch("all", "Also list those that are done")
DONE = number("id", "Which action is done?", values.whole(1, 10**9), Syntax.ARGUMENT)
EDITED = DONE._replace(label="Which action changes?")
NEW_TEXT = Field("text", "What is to be done", values.remark, metavar="TEXT")
_PARTS = (NEW_TEXT, OWNER, DUE)


@session_command("actions", "--all", (ALL,))
def actions(night: SessionCall) -> Result:
    """List the open follow-up actions, overdue first.

    `referee note TEXT --action` adds one, `referee actions edit ID` changes one, and
    `referee actions done ID` closes one.
    """
    every = by_urgency(actions_in(night.history.in_force()))
    still_open = [action for action in every if not action.done]
    listed = every if night.form.value(ALL) else still_open
    moves = [
        Move("mark one done", "actions.done", key="D"),
        Move("change one", "actions.edit", key="C"),
    ]
    verdict = counted(len(still_open), "open action")
    if overdue := sum(action.overdue(date.today()) for action in still_open):
        verdict += f", {overdue} overdue"
    return Result(
        f"{verdict}.",
        data={"actions": [action.facts() for action in listed]},
        blocks=action_grids(listed),
        follow_ups=moves if still_open else [],
    )


def _find(table: Table, id: int) -> Action:
    for action in read_actions(table.timeline())[0]:
        if action.id == id:
            return action
    raise Orphaned(f"There is no action {id}.", Remedy("list the open ones", "actions"))


def ask_which(form: Form, field: Field[int] = DONE) -> Action:
    """Ask which action is meant, from a menu of the open ones."""
    known = by_urgency(read_actions(form.timeline())[0])
    options = [Option(each.id, f"#{each.id} {each.text}") for each in known if not each.done]
    if not options and not form.gave(field):
        raise BadInput("No action is open.")
    return _find(form, form.ask(field, options=options))


@command("actions.done", "1", (DONE,), ask=ask_which)
def done(table: Table, inputs: Inputs) -> Result:
    """Mark a follow-up action as done.

    `referee actions` lists their ids.
    """
    action = _find(table, inputs[DONE])
    if action.done:
        raise BadInput(f"Action {action.id} is already done.")
    return Result(
        f"Action {action.id} is done: {shortened(action.text, 200)}",
        [Repeated(f"Action {action.id}", "open", "done")],
        data={"id": action.id},
    )


def ask_edit(form: Form) -> None:
    """With no part given, ask for all three, filled in as they stand, and keep what changes."""
    action = ask_which(form, EDITED)
    old = {field.name: getattr(action, field.name) or "" for field in _PARTS}
    if form.gave(OWNER) or form.gave(DUE):
        form.value(NEW_TEXT)
    else:
        form.ask(
            NEW_TEXT, suggested=action.text, needs="Say what changes: --text, --owner or --due."
        )
    for field in (OWNER, DUE):
        new = form.value(field, suggested=old[field.name] or None, also_ask=True)
        if form.gave(field):
            form.keep(field, new)
    if all(map(form.gave, _PARTS)):
        same = [field for field in _PARTS if form.inputs[field.name] == old[field.name]]
        if len(same) == len(_PARTS):
            raise Cancelled("The action is as it was.")
        for field in same:
            form.keep(field, None)


@command("actions.edit", "1 --owner Ann --due friday", (EDITED, *_PARTS), ask=ask_edit)
def edit(table: Table, inputs: Inputs) -> Result:
    """Change a follow-up action's words, owner or due date, even if it is from an earlier night.

    An empty value clears the owner or the date, as in --owner "".
    """
    action = _find(table, inputs[EDITED])
    changes, said = [], []
    for field in filter(inputs.has, _PARTS):
        name, value = field.name, inputs[field]
        now = _worded(name, value)
        changes += changed(name.title(), _worded(name, getattr(action, name)), now)
        said.append(now if field is NEW_TEXT else f"{name} {now if value else 'cleared'}")
    return Result(f"Action {action.id} changed: {'; '.join(said)}", changes, data={"id": action.id})


def _worded(name: str, value: str) -> str:
    if not value:
        return "none"
    return day_in_words(value) if name == DUE.name else shortened(value, 200)

"""`actions`, `actions done` and `actions edit`."""

from collections.abc import Sequence
from datetime import date

from referee.commands.notes import DUE, OWNER
from referee.core import values
from referee.core.command import Command
from referee.core.display import Block, Grid, shortened
from referee.core.errors import BadInput, Cancelled, Orphaned, Remedy
from referee.core.fields import Field, Inputs, Option, Syntax, number, switch
from referee.core.form import Form
from referee.core.moves import Move
from referee.core.names import counted
from referee.core.result import Repeated, Result, changed
from referee.core.table import Table
from referee.engine.actions import Action, actions_in, by_urgency, day_in_words, read_actions
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand

ALL = switch("all", "Also list those that are done")
ID = number("id", "Which action is done?", values.whole(1, 10**9), Syntax.ARGUMENT)
EDITED = ID._replace(label="Which action changes?")
TEXT = Field("text", "What is to be done", values.remark, metavar="TEXT")
_PARTS = (TEXT, OWNER, DUE)


def action_blocks(actions: Sequence[Action], title: str = "") -> list[Block]:
    rows = []
    for action in by_urgency(actions):
        due = day_in_words(action.due) if action.due else ""
        standing = "done" if action.done else "OVERDUE" if action.overdue(date.today()) else ""
        rows.append((action.id, action.text, action.owner or "", due, standing))
    return [Grid(("Id", "Action", "Owner", "Due", ""), rows, title)] if rows else []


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
        blocks=action_blocks(listed),
        follow_ups=moves if still_open else [],
    )


def _find(table: Table, id: int) -> Action:
    for action in read_actions(table.timeline())[0]:
        if action.id == id:
            return action
    raise Orphaned(f"There is no action {id}.", Remedy("list the open ones", "actions"))


def ask_which(form: Form, field: Field[int] = ID) -> Action:
    """Ask which action is meant, from a menu of the open ones."""
    known = by_urgency(read_actions(form.timeline())[0])
    options = [Option(each.id, f"#{each.id} {each.text}") for each in known if not each.done]
    if not options and not form.gave(field):
        raise BadInput("No action is open.")
    return _find(form, form.ask(field, options=options))


def done(table: Table, inputs: Inputs) -> Result:
    """Mark a follow-up action as done.

    `referee actions` lists their ids.
    """
    action = _find(table, inputs[ID])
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
        form.value(TEXT)
    else:
        form.ask(TEXT, suggested=action.text, needs="Say what changes: --text, --owner or --due.")
    for field in (OWNER, DUE):
        new = form.also_ask(field, suggested=old[field.name] or None)
        if form.gave(field):
            form.keep(field, new)
    if all(map(form.gave, _PARTS)):
        same = [field for field in _PARTS if form.inputs[field.name] == old[field.name]]
        if len(same) == len(_PARTS):
            raise Cancelled("The action is as it was.")
        for field in same:
            form.keep(field, None)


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
        said.append(now if field is TEXT else f"{name} {now if value else 'cleared'}")
    return Result(f"Action {action.id} changed: {'; '.join(said)}", changes, data={"id": action.id})


def _worded(name: str, value: str) -> str:
    if not value:
        return "none"
    return day_in_words(value) if name == DUE.name else shortened(value, 200)


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand("actions", actions, "actions --all", (ALL,)),
    Command("actions.done", done, "actions done 1", (ID,), ask=ask_which),
    Command(
        "actions.edit",
        edit,
        "actions edit 1 --owner Ann --due friday",
        (EDITED, *_PARTS),
        ask=ask_edit,
    ),
)

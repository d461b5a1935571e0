"""`actions`, `actions done` and `actions edit`."""

from collections.abc import Sequence
from datetime import date

from referee.commands.notes import DUE, OWNER
from referee.core import values
from referee.core.call import Call
from referee.core.command import Command
from referee.core.display import Block, Grid, shortened
from referee.core.errors import BadInput, Cancelled, Orphaned
from referee.core.fields import Field, Option, Syntax, number, switch
from referee.core.moves import Move
from referee.core.names import counted
from referee.core.result import Repeated, Result, changed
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
    listed = every if night.call.value(ALL, False) else still_open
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


def _chosen(call: Call, field: Field[int]) -> Action:
    """The action that is meant. A menu lists the open ones."""
    known = {action.id: action for action in by_urgency(read_actions(call.mode.timeline())[0])}
    options = [
        Option(each.id, f"#{each.id} {each.text}") for each in known.values() if not each.done
    ]
    if not options and not call.gave(field):
        raise BadInput("No action is open.")
    id = call.ask(field, options=options)
    if id not in known:
        raise Orphaned(f"There is no action {id}; `referee actions` lists the open ones.")
    return known[id]


def done(call: Call) -> Result:
    """Mark a follow-up action as done. `referee actions` lists their ids."""
    action = _chosen(call, ID)
    if action.done:
        raise BadInput(f"Action {action.id} is already done.")
    return Result(
        f"Action {action.id} is done: {shortened(action.text, 200)}",
        [Repeated(f"Action {action.id}", "open", "done")],
        data={"id": action.id},
    )


def edit(call: Call) -> Result:
    """Change a follow-up action's words, owner or due date, even if it is from an earlier night.

    An empty value clears the owner or the date, as in --owner "".
    """
    action = _chosen(call, EDITED)
    old = {TEXT.name: action.text, OWNER.name: action.owner or "", DUE.name: action.due or ""}
    if call.mode.prompting and not any(map(call.flagged, _PARTS)):
        new = _asked_changes(call, old)
    else:
        new = {field.name: call.ask(field) for field in _PARTS if call.gave(field)}
    if not new:
        raise BadInput("Say what changes, with --text, --owner or --due.")
    changes, said = [], []
    for name, value in new.items():
        now = _worded(name, value)
        changes += changed(name.title(), _worded(name, old[name]), now)
        said.append(now if name == TEXT.name else f"{name} {now if value else 'cleared'}")
    return Result(f"Action {action.id} changed: {'; '.join(said)}", changes, data={"id": action.id})


def _asked_changes(call: Call, old: dict[str, str]) -> dict[str, str]:
    """Ask for each part, filled in as it stands. Only those that change are recorded."""
    new = {}
    for field in _PARTS:
        answer = call.ask(field, None if field is TEXT else "", suggested=old[field.name] or None)
        if answer == old[field.name]:
            call.inputs.pop(field.name, None)
        else:
            call.keep(field, answer)
            new[field.name] = answer
    if not new:
        raise Cancelled("The action is as it was.")
    return new


def _worded(name: str, value: str) -> str:
    if not value:
        return "none"
    return day_in_words(value) if name == DUE.name else shortened(value, 200)


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand("actions", actions, "actions --all", (ALL,)),
    Command("actions.done", done, "actions done 1", (ID,)),
    Command("actions.edit", edit, "actions edit 1 --owner Ann --due friday", (EDITED, *_PARTS)),
)

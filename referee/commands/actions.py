"""`actions` and `actions done`."""

from collections.abc import Sequence
from datetime import date

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command
from referee.core.display import Block, Grid, shortened
from referee.core.errors import BadInput, Orphaned
from referee.core.fields import Form, Option, number, switch
from referee.core.moves import Move
from referee.core.names import counted
from referee.core.result import Change, Result
from referee.engine.actions import Action, actions_in, by_urgency, day_in_words
from referee.engine.bad_events import naming_bad_events
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand

ALL = switch("all", "Also list those that are done")
ID = number("id", "Which action is done?", values.whole(1, 10**9), Form.ARGUMENT)


def action_blocks(actions: Sequence[Action], title: str = "") -> list[Block]:
    rows = []
    for action in by_urgency(actions):
        due = day_in_words(action.due) if action.due else ""
        standing = "done" if action.done else "OVERDUE" if action.overdue(date.today()) else ""
        rows.append((action.id, action.text, action.owner or "", due, standing))
    return [Grid(("Id", "Action", "Owner", "Due", ""), rows, title)] if rows else []


def actions(night: SessionCall) -> Result:
    """List the open follow-up actions, overdue first.

    `referee note TEXT --action` adds one, and `referee actions done ID` closes one.
    """
    with naming_bad_events(night):
        every = by_urgency(actions_in(night.history.in_force()))
        still_open = [action for action in every if not action.done]
        listed = every if night.call.value(ALL, False) else still_open
        blocks = action_blocks(listed)
    verdict = counted(len(still_open), "open action")
    if overdue := sum(action.overdue(date.today()) for action in still_open):
        verdict += f", {overdue} overdue"
    return Result(
        f"{verdict}.",
        data={"actions": [action.facts() for action in listed]},
        blocks=blocks,
        follow_ups=[Move("mark one done", "actions.done", key="D")] if still_open else [],
    )


def done(call: Call) -> Result:
    """Mark a follow-up action as done. `referee actions` lists their ids."""
    known = {action.id: action for action in by_urgency(actions_in(call.mode.timeline()))}
    options = [
        Option(each.id, f"#{each.id} {each.text}") for each in known.values() if not each.done
    ]
    if not options and not call.gave(ID):
        raise BadInput("No action is open.")
    id = call.ask(ID, options=options)
    if id not in known:
        raise Orphaned(f"There is no action {id}; `referee actions` lists the open ones.")
    if known[id].done:
        raise BadInput(f"Action {id} is already done.")
    return Result(
        f"Action {id} is done: {shortened(known[id].text, 200)}",
        [Change(f"Action {id}", "open", "done")],
        data={"id": id},
    )


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand("actions", actions, "actions --all", (ALL,)),
    Command("actions.done", done, "actions done 1", (ID,)),
)

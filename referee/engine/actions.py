"""Follow-up actions: those carried into a night, those noted in it, and which are done."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from referee.core.story import Timeline
from referee.core.values import Data


class Action(NamedTuple):
    id: int
    text: str
    owner: str | None
    due: str | None
    """An ISO date."""
    done: bool = False
    night: str | None = None
    """The id of the earlier night that it was carried from, if it was."""
    event: int | None = None
    """The number of the note that made it on this night, or None if it was carried."""

    def overdue(self, today: date) -> bool:
        return not self.done and self.due is not None and self.due < today.isoformat()

    def facts(self) -> Data:
        return {key: getattr(self, key) for key in ("id", "text", "owner", "due", "done")}


def actions_in(timeline: Timeline) -> list[Action]:
    found = {
        each["id"]: Action(
            each["id"], each["text"], each.get("owner"), each.get("due"), night=each["night"]
        )
        for each in timeline.carried.get("actions", ())
    }
    for event in timeline.events:
        inputs = event["inputs"]
        if event["kind"] == "note" and inputs.get("action"):
            # The first release stored no id, so such an action goes by its event's number.
            id = inputs.get("id", event["n"])
            owner, due = inputs.get("owner") or None, inputs.get("due")
            found[id] = Action(id, inputs["text"], owner, due, event=event["n"])
        elif event["kind"] == "actions.done" and inputs["id"] in found:
            found[inputs["id"]] = found[inputs["id"]]._replace(done=True)
    return list(found.values())


def last_action_id(timeline: Timeline, past: Iterable[tuple[str, Data]]) -> int:
    """The highest id ever given out. `past` has the undone and voided events too."""
    numbered = enumerate(reversed(list(past)), 1)
    given = [inputs.get("id", n) for n, (_, inputs) in numbered if inputs.get("action")]
    standing = [action.id for action in actions_in(timeline)]
    return max([timeline.carried.get("last_action", 0), *given, *standing])


def by_urgency(actions: Iterable[Action]) -> list[Action]:
    """Open before done; then by the day they are due, which puts the overdue first."""
    return sorted(actions, key=lambda each: (each.done, each.due is None, each.due or "", each.id))


def day_in_words(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day:%a} {day.day} {day:%b %Y}"

"""What belongs to a night and to no game: its title, its people and its follow-up actions."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from referee import games
from referee.core.result import Move
from referee.core.table import ABOUT, About, Timeline
from referee.core.values import Data, quoted
from referee.engine.checks import BadValue, require_fit


def about_night(header_title: str, state: Data, told_by: Iterable[str] = games.GAMES) -> About:
    """`referee about` outranks the title given to `new`, which outranks a game's own.

    `told_by` names the games that may give the night their title and objective.
    """
    found = About()
    for name in told_by:
        if name in state:
            found.update(games.load(name).about(state))
    if header_title:
        found["title"] = header_title
    stated = ABOUT.get(state) or About()
    require_fit([ABOUT.name], stated, ABOUT.shape)
    found.update(stated)
    return found


def before_a_report(state: Data) -> list[Move]:
    """An exercise's report names who was there, so offer to add them if nobody is recorded."""
    is_exercise = any(games.load(name).about(state) for name in games.GAMES if name in state)
    if not is_exercise or about_night("", state).get("attendees"):
        return []
    return [Move("add who was present", "about", {"ask_attendees": True}, key="P")]


_KEYS = {
    "carried": ("text", "owner", "due", "night"),
    "note": ("text", "owner", "due"),
    "actions.edit": ("text", "owner", "due"),
    "actions.done": (),
}
"""What each kind of mention may say about an action."""
_REQUIRED = {"carried": ("text", "night"), "note": ("text",)}
"""The kinds that bring an action into the night, and what each must say."""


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


class _Mention(NamedTuple):
    """A table of the session that carries, makes, changes or closes an action."""

    kind: str
    table: Any
    event: int | None
    path: tuple[str | int, ...]

    def fault(self, key: str, wanted: str) -> BadValue:
        found = f"is {quoted(self.table[key])}" if key in self.table else "is missing"
        fault = f"An action's `{key}` {found}; it must be {wanted}."
        return BadValue(self.event, (*self.path, key), fault)


def actions_in(timeline: Timeline) -> list[Action]:
    """Every action as it now stands. It raises BadValue if part of one makes no sense."""
    actions, faults = read_actions(timeline)
    if faults:
        raise faults[0]
    return actions


def read_actions(timeline: Timeline) -> tuple[list[Action], list[BadValue]]:
    """The actions without the values that make no sense, and what is wrong with those.

    A bad value stops counting once `actions edit` has replaced it.
    """
    found: dict[int, Action] = {}
    faults: dict[object, BadValue] = {}
    for mention in _mentions(timeline):
        kind, table, event, path = mention
        if not isinstance(table, dict):
            faults[path] = BadValue(event, path, "The carried `actions` must be a list of tables.")
            continue
        id = table.get("id")
        if type(id) is not int:
            faults[event, path] = mention.fault("id", "a whole number")
            continue
        if kind in _REQUIRED:
            found[id] = Action(id, "", None, None, event=event)
        if id not in found:
            continue
        if kind == "actions.done":
            found[id] = found[id]._replace(done=True)
        for key in _KEYS[kind]:
            if key not in table and key not in _REQUIRED.get(kind, ()):
                continue
            faults.pop((id, key), None)
            if wanted := _wanted(key, table.get(key)):
                faults[id, key] = mention.fault(key, wanted)
            else:
                change: Data = {key: table[key] or None}
                found[id] = found[id]._replace(**change)
    return list(found.values()), list(faults.values())


def _mentions(timeline: Timeline) -> Iterator[_Mention]:
    carried: object = timeline.carried.get("actions", [])
    for index, table in enumerate(carried if isinstance(carried, list) else [None]):
        yield _Mention("carried", table, None, ("carried", "actions", index))
    for event in timeline.events:
        kind, inputs = event["kind"], event["inputs"]
        if kind in ("actions.done", "actions.edit") or (kind == "note" and inputs.get("action")):
            yield _Mention(kind, inputs, event["n"], ("inputs",))


def _wanted(key: str, value: object) -> str:
    """What a stored value should have been, or "" if it will do."""
    if key == "due" and value != "":
        with suppress(ValueError):
            if date.fromisoformat(str(value)).isoformat() == value:
                return ""
        return 'one certain day, like "2026-02-01"'
    fits = isinstance(value, str) and (value or key in ("owner", "due"))
    return "" if fits else "some text in quotes"


def last_action_id(timeline: Timeline, past: Iterable[tuple[str, Data]]) -> int:
    """The highest id ever given out. `past` has the undone and voided events too."""
    given = [inputs.get("id") for _, inputs in past if inputs.get("action")]
    standing = [action.id for action in read_actions(timeline)[0]]
    ids = [0, timeline.carried.get("last_action"), *given, *standing]
    return max(id for id in ids if isinstance(id, int))


def by_urgency(actions: Iterable[Action]) -> list[Action]:
    """Open before done; then by the day they are due, which puts the overdue first."""
    return sorted(actions, key=lambda each: (each.done, each.due is None, each.due or "", each.id))


def day_in_words(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day:%a} {day.day} {day:%b %Y}"

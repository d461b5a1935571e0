"""What belongs to a night and to no game: its title, its people and its follow-up actions."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from referee import games
from referee.core.display import Grid
from referee.core.result import Move
from referee.core.shapes import hints_of, mismatch_in
from referee.core.table import ABOUT, About, CarriedAction, Timeline
from referee.core.values import Data, quoted
from referee.engine.checks import BadValue, require_fit


def about_night(header_title: str, state: Data, told_by: Iterable[str] = games.GAMES) -> About:
    """The night's title, objective and people.

    `referee about` outranks the title given to `new`, which outranks a game's own.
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


_SHAPES = hints_of(CarriedAction) | {"due": date}
"""The type of each value that is stored about an action, in the header or in an event."""
_WANTED = {"id": "a whole number", "due": 'one certain day, like "2026-02-01"'}
_REQUIRED = {"carried": ("text", "night"), "note": ("text",)}
"""The kinds of mention that bring an action into the night, and what each must say."""


class Action(NamedTuple):
    id: int
    text: str = ""
    owner: str | None = None
    due: str | None = None
    """An ISO date."""
    done: bool = False
    night: str | None = None
    """The id of the earlier night that it was carried from, if it was."""

    def overdue(self, today: date) -> bool:
        return not self.done and self.due is not None and self.due < today.isoformat()

    def facts(self) -> Data:
        return {key: getattr(self, key) for key in ("id", "text", "owner", "due", "done")}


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
    found: dict[int, Data] = {}
    faults: dict[object, BadValue] = {}
    for kind, table, event, path in _mentions(timeline):
        if not isinstance(table, dict):
            faults[path] = BadValue(event, path, "The carried `actions` must be a list of tables.")
            continue
        if fault := _fault(table, "id"):
            faults[event, path] = BadValue(event, (*path, "id"), fault)
            continue
        id = table["id"]
        if kind in _REQUIRED:
            found[id] = {}
        if id not in found:
            continue
        if kind == "actions.done":
            found[id]["done"] = True
        for key in ("text", "owner", "due", "night"):
            if key in table or key in _REQUIRED.get(kind, ()):
                faults.pop((id, key), None)
                if fault := _fault(table, key):
                    faults[id, key] = BadValue(event, (*path, key), fault)
                else:
                    found[id][key] = str(table[key]) or None
    return [Action(id, **said) for id, said in found.items()], list(faults.values())


def _mentions(timeline: Timeline) -> Iterator[tuple[str, object, int | None, Sequence[str | int]]]:
    """Each table that carries, makes, changes or closes an action, with its kind and its place."""
    carried: object = timeline.carried.get("actions", [])
    for index, table in enumerate(carried if isinstance(carried, list) else [None]):
        yield "carried", table, None, ("carried", "actions", index)
    for event in timeline.events:
        kind, inputs = event["kind"], event["inputs"]
        if kind in ("actions.done", "actions.edit") or (kind == "note" and inputs.get("action")):
            yield kind, inputs, event["n"], ("inputs",)


def _fault(table: Data, key: str) -> str:
    """What is wrong with one stored value of an action, or "" if it will do."""
    value, wanted = table.get(key), _WANTED.get(key, "some text in quotes")
    fits = key in ("owner", "due") if value == "" else not mismatch_in(value, _SHAPES[key])
    found = f"is {quoted(value)}" if key in table else "is missing"
    return "" if fits else f"An action's `{key}` {found}; it must be {wanted}."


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


def action_grids(actions: Sequence[Action], title: str = "") -> list[Grid]:
    """A table of these actions with the most urgent first, or no table if there are none."""
    rows = []
    for action in by_urgency(actions):
        due = day_in_words(action.due) if action.due else ""
        when = f"{due} (overdue)" if action.overdue(date.today()) else due
        rows.append((action.id, action.text, action.owner or "", "Done" if action.done else when))
    return [Grid(("No.", "What", "Who", "When"), rows, title)] if rows else []

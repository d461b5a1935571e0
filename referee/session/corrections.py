"""Undo, redo and amend, for any game: they see only inputs, results and changes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

from referee.core.errors import BadInput, RefereeError, Remedy
from referee.core.sections import apply, copied, difference
from referee.core.table import Timeline
from referee.core.values import Data
from referee.session.format import OUTCOME_KEYS, Entry, Event, Mode
from referee.session.history import History

Rerun = Callable[[Event, Data, Timeline], Entry]
"""Runs an event again from its own inputs, given the state and the events before it."""


class Correction(NamedTuple):
    entry: Entry
    """The event to record."""
    target: Event
    after: Data
    revised: list[tuple[Event, Entry]]
    """Later events that now come out differently: as they were, and as they are."""
    voided: Sequence[tuple[Event, RefereeError]] = ()
    """Later events that can no longer stand, each with the reason. The entry strikes them out."""


def _correction(
    history: History, kind: str, summary: str, target: Event, after: Data, **more: object
) -> Entry:
    entry = {"kind": kind, "summary": summary, "inputs": {"event": target["n"]}, **more}
    return cast(Entry, {**entry, **difference(history.state, after)})


def numbered(group: Sequence[Event]) -> str:
    """Such as "event 5", or "events 5 to 9" for several that were saved at once."""
    first, last = group[0]["n"], group[-1]["n"]
    return f"event {first}" if first == last else f"events {first} to {last}"


def in_words(group: Sequence[Event]) -> str:
    """Their numbers, and what the first of them was."""
    rest = " With it go the computer's orders." if len(group) > 1 else ""
    return f"{numbered(group)}: {group[0]['summary']}{rest}"


def undo(history: History) -> Correction:
    if not history.done:
        raise BadInput("There is nothing to undo.")
    target, *_ = group = history.to_undo()
    after = history.state_after(history.done[: -len(group)])
    summary = f"Took back {in_words(group)}"
    return Correction(_correction(history, "undo", summary, target, after), target, after, [])


def redo(history: History) -> Correction:
    if not history.undone:
        raise BadInput("There is nothing to redo; a new event ends redo.")
    target, *_ = group = history.to_redo()
    after = history.state_after([*history.done, *group])
    summary = f"Put back {in_words(group)}"
    return Correction(_correction(history, "redo", summary, target, after), target, after, [])


class Place(NamedTuple):
    """An event as it stands, the state just before it, and the events after it."""

    event: Event
    before: Data
    later: list[Event]
    earlier: Timeline


def place(history: History, n: int) -> Place:
    whole, timeline = history.in_force(), history.timeline()
    for index in reversed(range(len(timeline))):  # a screen asks about the latest
        if (event := timeline[index])["n"] == n:
            earlier = whole._replace(events=timeline[:index])
            return Place(event, history.state_before(index), timeline[index + 1 :], earlier)
    raise BadInput(f"Event {n} is not an ordinary event in force.", Remedy("list those", "log"))


def amend(history: History, at: Place, mode: Mode, new: Entry | None, rerun: Rerun) -> Correction:
    """Replace or void an event, or slip `new` in before it, and resolve the rest again."""
    target, later = at.event, at.later
    n, state = target["n"], copied(at.before)
    if mode == "before":
        later = [target, *later]
    earlier = list(at.earlier.events)
    if new:
        apply(state, new)
        earlier.append({**new, "n": history.last_number + 1 if mode == "before" else n})
    revised, voided = [], []
    for event in later:
        try:
            again = rerun(event, state, at.earlier._replace(events=earlier))
        except RefereeError as error:
            voided.append((event, error))
            continue
        if _outcome(again) != _outcome(event):
            revised.append((event, again))
        apply(state, again)
        earlier.append({**again, "inputs": event["inputs"], "n": event["n"]})
    summary = {
        "void": f"Struck out event {n}",
        "replace": f"Corrected event {n}",
        "before": f"Slipped in before event {n}",
    }[mode] + f": {(new or target)['summary']}"
    more: Data = {"inputs": {"event": n, "mode": mode}}
    if new:
        more["replacement"] = new
    if revised:
        more["revised"] = [{"n": old["n"], **_outcome(again)} for old, again in revised]
    if voided:
        more["voided"] = [event["n"] for event, _ in voided]
    entry = _correction(history, "amend", summary, target, state, **more)
    return Correction(entry, target, state, really_changed(at, revised, rerun), voided)


def really_changed(
    at: Place, revised: Sequence[tuple[Event, Entry]], rerun: Rerun
) -> list[tuple[Event, Entry]]:
    """Leave out an event that would be worded differently even without the amend."""
    again = {old["n"]: new for old, new in revised}
    state, earlier, changed = copied(at.before), list(at.earlier.events), []
    for event in (at.event, *at.later):
        if new := again.get(event["n"]):
            unamended = None
            if event.get("result", {}).items() <= new.get("result", {}).items():
                with suppress(RefereeError):
                    unamended = _told(rerun(event, state, at.earlier._replace(events=earlier)))
            if unamended != _told(new):
                changed.append((event, new))
        apply(state, event)
        earlier.append(event)
    return changed


def _told(entry: Entry) -> tuple[str, Data]:
    return entry["summary"], entry.get("result", {})


def _outcome(entry: Mapping[str, Any]) -> Data:
    return {key: entry[key] for key in OUTCOME_KEYS if key in entry}

"""An event's place in the log, and what a correction there does to the events after it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

from referee.core.errors import BadInput, RefereeError, Remedy
from referee.core.result import Result
from referee.core.sections import apply, copied
from referee.core.table import Timeline
from referee.core.values import Data
from referee.session.format import OUTCOME_KEYS, Entry, Event, Mode
from referee.session.history import History


def numbered(group: Sequence[Event]) -> str:
    """Such as "event 5", or "events 5 to 9" for several that were saved at once."""
    first, last = group[0]["n"], group[-1]["n"]
    return f"event {first}" if first == last else f"events {first} to {last}"


def in_words(group: Sequence[Event]) -> str:
    """Their numbers, and what the first of them was."""
    rest = " With it go the computer's orders." if len(group) > 1 else ""
    return f"{numbered(group)}: {group[0]['summary']}{rest}"


class Place(NamedTuple):
    """An event as it stands, with the state and the events just before it."""

    event: Event
    before: Data
    earlier: Timeline


def place(history: History, n: int) -> Place:
    whole, timeline = history.in_force(), history.timeline()
    for index in reversed(range(len(timeline))):  # a screen asks about the latest
        if (event := timeline[index])["n"] == n:
            earlier = whole._replace(events=timeline[:index])
            return Place(event, history.state_before(index), earlier)
    raise BadInput(f"Event {n} is not an ordinary event in force.", Remedy("list those", "log"))


def places(history: History, start: int = 0) -> Iterator[Place]:
    """Each place from this index of the timeline on. One is good only until the next is taken."""
    state, earlier = copied(history.state_before(start)), history.timeline()[:start]
    so_far = history.in_force()._replace(events=earlier)
    for event in history.timeline()[start:]:
        yield Place(event, state, so_far)
        apply(state, event)
        earlier.append(event)


Rerun = Callable[[Place], tuple[Result, Entry]]
"""Rules on an event again, from its own inputs."""
_LEADS = {"void": "Struck out", "replace": "Corrected", "before": "Slipped in before"}


class Amendment(NamedTuple):
    entry: Entry
    """The event to record, but for its change to the state."""
    after: Data
    changed: list[tuple[Event, Entry]]
    """Later events that now come out differently: as they were, and as they are."""
    voided: list[tuple[Event, RefereeError]]
    """Later events that can no longer stand, each with the reason. The entry strikes them out."""
    reminders: list[str]
    """What the changed events have to say about that."""


def amend(history: History, at: Place, mode: Mode, new: Entry | None, rerun: Rerun) -> Amendment:
    """Replace or void an event, or slip `new` in before it, and resolve the rest again."""
    n, state, earlier = at.event["n"], copied(at.before), list(at.earlier.events)
    index = len(earlier)
    if new:
        apply(state, new)
        earlier.append({**new, "n": history.last_number + 1 if mode == "before" else n})
    revised, notes, voided = {}, {}, []
    for event in history.timeline()[index if mode == "before" else index + 1 :]:
        try:
            result, again = rerun(Place(event, state, at.earlier._replace(events=earlier)))
        except RefereeError as error:
            voided.append((event, error))
            continue
        if _outcome(again) != _outcome(event):
            revised[event["n"]] = again
            notes[event["n"]] = result.if_amended(event.get("result", {}))
        apply(state, again)
        earlier.append({**again, "inputs": event["inputs"], "n": event["n"]})
    summary = f"{_LEADS[mode]} event {n}: {(new or at.event)['summary']}"
    entry: Data = {"kind": "amend", "summary": summary, "inputs": {"event": n, "mode": mode}}
    if new:
        entry["replacement"] = new
    if revised:
        entry["revised"] = [{"n": later, **_outcome(again)} for later, again in revised.items()]
    if voided:
        entry["voided"] = [event["n"] for event, _ in voided]
    changed = list(really_changed(places(history, index), revised, rerun))
    reminders = [note for old, _ in changed for note in notes[old["n"]]]
    return Amendment(cast(Entry, entry), state, changed, voided, reminders)


def really_changed(
    unamended: Iterable[Place], revised: Mapping[int, Entry], rerun: Rerun
) -> Iterator[tuple[Event, Entry]]:
    """Each revised event as it was and as it is, unless it would be worded so without the amend."""
    for at in unamended:
        if new := revised.get(at.event["n"]):
            anyway = None
            if at.event.get("result", {}).items() <= new.get("result", {}).items():
                with suppress(RefereeError):
                    anyway = _told(rerun(at)[1])
            if anyway != _told(new):
                yield at.event, new


def _told(entry: Entry) -> tuple[str, Data]:
    return entry["summary"], entry.get("result", {})


def _outcome(entry: Mapping[str, Any]) -> Data:
    return {key: entry[key] for key in OUTCOME_KEYS if key in entry}

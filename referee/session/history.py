"""Events in order: the state they add up to, which of them are in force, and each one's place."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from datetime import date
from itertools import takewhile
from typing import Any, NamedTuple, cast, get_args

from referee.core.errors import BadInput, Remedy
from referee.core.result import flattened
from referee.core.table import Timeline, applied, apply, copied
from referee.core.values import Data
from referee.session import upgrade
from referee.session.format import OUTCOME_KEYS, Damage, Event, Header, Mode

BOOKKEEPING = ("undo", "redo", "amend")
_STATES_KEPT = 4


def _top_group(stack: Sequence[Event]) -> list[Event]:
    """The events at the top of a stack that were saved at once, from the top down."""

    def group(event: Event) -> int:
        return event.get("together_with", event["n"])

    return list(takewhile(lambda event: group(event) == group(stack[-1]), reversed(stack)))


class History:
    """Once a Session has given one out it never changes, so any thread may read it."""

    def __init__(self, header: Header, events: Iterable[Event] = ()) -> None:
        self.header = header
        self.events: list[Event] = []
        self.done: list[Event] = []
        """The ordinary events and amends that have not been undone."""
        self.undone: list[Event] = []
        self.state = self.state_after(())
        self._slots: set[int] = set()
        """The numbers of the events that an amend may name."""
        self._timeline: list[Event] | None = None
        self._states_before: dict[int, Data] = {}
        """By place in the timeline, for the last few events: a live screen replays the latest."""
        self._endings: dict[str, dict[int, Data]] = {}
        for event in events:
            self.add(event)

    @property
    def last_number(self) -> int:
        return self.events[-1]["n"] if self.events else 0

    @property
    def id(self) -> str:
        """What tells this night from any other."""
        return self.header["id"]

    @property
    def night(self) -> str:
        """What the hidden files beside the session know this night by."""
        return self.header.get("night", self.id)

    @property
    def day(self) -> date | None:
        """The day it was played: that of its first event, or else the day the file was made."""
        began = self.events[0]["at"] if self.events else self.header.get("created")
        return began.date() if began else None

    def event(self, n: int) -> Event | None:
        """The event that was written with this number, whatever has become of it."""
        return next((event for event in reversed(self.events) if event["n"] == n), None)

    def source(self, n: int, path: Sequence[str | int]) -> tuple[int, Sequence[str | int]]:
        """Where the file holds a value of event `n` as it stands: an event's index, and a path.

        That is in an amend, if one has corrected the event or ruled it again.
        """
        holder, within = n, tuple[str | int, ...]()
        for amend in (event for event in self.done if event["kind"] == "amend"):
            inputs = amend["inputs"]
            placed = amend["n"] if inputs["mode"] == "before" else inputs["event"]
            if placed == n and "replacement" in amend:
                holder, within = amend["n"], ("replacement",)
            for place, revision in enumerate(amend.get("revised", ())):
                if revision["n"] == n and path and path[0] in OUTCOME_KEYS:
                    holder, within = amend["n"], ("revised", place)
        return [event["n"] for event in self.events].index(holder), (*within, *path)

    def follows(self, other: "History") -> bool:
        """Whether this is a later night of the same group."""
        return "follows" in self.header and other.id in self.header["follows"]["nights"]

    def to_undo(self) -> list[Event]:
        """What `undo` would take back, in order: the last event, and any saved together with it."""
        return _top_group(self.done)[::-1]

    def to_redo(self) -> list[Event]:
        return _top_group(self.undone)

    def add(self, event: Event) -> None:
        """Take the next event while a file is read, or raise Damage and change nothing."""
        self._file(event)
        apply(self.state, event)

    def followed_by(self, events: Iterable[Event]) -> "History":
        """A new history with these events at its end."""
        longer = copy(self)
        longer.events, longer.done = list(self.events), list(self.done)
        longer.undone, longer._slots = list(self.undone), set(self._slots)
        for event in events:
            timeline, known = longer._timeline, longer._states_before
            longer._file(event)
            if timeline is not None and event["kind"] not in BOOKKEEPING:
                longer._timeline = [*timeline, event]
                longer._states_before = dict(list(known.items())[-_STATES_KEPT:])
                longer._states_before[len(timeline)] = longer.state
            longer.state = applied(longer.state, event)
        return longer

    def _file(self, event: Event) -> None:
        if fault := self._fault(event):
            raise Damage(len(self.events), fault)
        kind = event["kind"]
        if kind == "undo":
            for _ in self.to_undo():
                self.undone.append(self.done.pop())
        elif kind == "redo":
            for _ in self.to_redo():
                self.done.append(self.undone.pop())
        else:
            self.done.append(event)
            self.undone.clear()
        if kind not in BOOKKEEPING or event["inputs"].get("mode") == "before":
            self._slots.add(event["n"])
        self.events.append(event)
        self._timeline, self._states_before, self._endings = None, {}, {}

    def _fault(self, event: Event) -> str:
        n, kind, last = event["n"], event["kind"], self.last_number
        if event.get("follows", n - 1) != last or n <= last:
            return f"event {n} is out of order: event {last + 1} should come here"
        if "remove" in event and not all(event["remove"]):
            return f"event {n} removes an empty path"
        for part in ("house", "data"):
            if not isinstance(event.get("set", {}).get(part, {}), dict):
                return f"event {n} sets `{part}` to something that is not a table"
        if kind not in BOOKKEEPING:
            return ""
        target = event["inputs"].get("event")
        if kind == "amend":
            mode = event["inputs"].get("mode")
            whole = mode in get_args(Mode) and (mode == "void") != ("replacement" in event)
            fits = whole and isinstance(target, int) and target in self._slots
        else:
            moved = self.to_undo() if kind == "undo" else self.to_redo()
            fits = bool(moved) and moved[0]["n"] == target
        return "" if fits else f"event {n} cannot {kind} event {target}"

    def state_after(self, changes: Iterable[Mapping[str, Any]]) -> Data:
        house = dict(flattened(self.header.get("house", {})))
        state: Data = copied({**self.header.get("carried", {}).get("state", {}), "house": house})
        for change in changes:
            apply(state, change)
        return state

    def timeline(self) -> list[Event]:
        """The ordinary events in force, as corrected, in the order they count.

        A corrected event keeps its number and time; one slipped in takes its amend's.
        """
        if self._timeline is None:
            self._timeline = upgrade.timeline(self._work_out_timeline())
        return self._timeline

    def state_before(self, index: int) -> Data:
        """The state just before the event at this place in the timeline."""
        if index not in self._states_before:
            self._states_before[index] = self.state_after(self.timeline()[:index])
        return self._states_before[index]

    def ruled_on(self, event: Event) -> Data:
        """The state that the next event was ruled on. For an amend, that is its target's."""
        if "replacement" not in event:
            return self.state
        numbers = [each["n"] for each in self.timeline()]
        return self.state_before(numbers.index(event["inputs"]["event"]))

    def end_of_game(self, start: str, n: int) -> Data:
        """The state in which the game of event `n` was left: just before the next `start`."""
        if start not in self._endings:
            endings: dict[int, Data] = {}
            waiting: list[int] = []
            for moment in self.in_force().moments():
                waiting.append(moment.event["n"])
                if moment.event["kind"] == start:
                    endings |= dict.fromkeys(waiting, moment.before)
                    waiting = []
            self._endings[start] = endings
        return self._endings[start].get(n, self.state)

    def _work_out_timeline(self) -> list[Event]:
        standing: dict[int, Event] = {}
        order: list[int] = []
        for event in self.done:
            if event["kind"] != "amend":
                standing[event["n"]] = event
                order.append(event["n"])
                continue
            target, mode = event["inputs"]["event"], event["inputs"]["mode"]
            if mode == "before" and target in order:
                order.insert(order.index(target), event["n"])
            slot = event if mode == "before" else standing.pop(target, None)
            if slot and "replacement" in event:
                placed = {**event["replacement"], "n": slot["n"], "at": slot["at"]}
                standing[slot["n"]] = cast(Event, placed)
            for revision in event.get("revised", ()):
                if old := standing.get(revision["n"]):
                    kept = {key: value for key, value in old.items() if key not in OUTCOME_KEYS}
                    standing[revision["n"]] = cast(Event, {**kept, **revision})
            for n in event.get("voided", ()):
                standing.pop(n, None)
        return [standing[n] for n in order if n in standing]

    def timeline_up_to(self, n: int) -> list[Event]:
        """The events in force that count no later than event `n`, which need not be in force."""
        if n > self.last_number:
            raise BadInput(f"There is no event {n}; the last is {self.last_number}.")
        timeline = self.timeline()
        numbers = [event["n"] for event in timeline]
        if n in numbers:
            return timeline[: numbers.index(n) + 1]
        older = [index for index, number in enumerate(numbers) if number < n]
        return timeline[: older[-1] + 1] if older else []

    def first_copy(self, game: str) -> Data:
        """A game's files from data/, as the first event in force copied them into the session."""
        copies = (event.get("set", {}).get("data", {}).get(game) for event in self.timeline())
        return next(filter(None, copies), {})

    def fates(self) -> dict[int, str]:
        """For each event that no longer stands as it was written, what became of it."""
        fates = {e["n"]: "undone" for e in self.events if e["kind"] not in ("undo", "redo")}
        for event in self.done:
            del fates[event["n"]]
            if event["kind"] != "amend":
                continue
            mode, target = event["inputs"]["mode"], event["inputs"]["event"]
            if mode == "replace":
                fates[target] = f"corrected by {event['n']}"
            elif mode == "void":
                fates[target] = f"struck out by {event['n']}"
            for n in event.get("voided", ()):
                fates[n] = f"struck out by {event['n']}"
        return fates

    def in_force(self) -> Timeline:
        title, carried = self.header.get("title", ""), self.header.get("carried", {})
        return Timeline(self.state_after(()), self.timeline(), title, carried)

    def past(self, with_undone: bool) -> Iterator[tuple[str, Data]]:
        """The kind and inputs of every command given, voided ones too, newest first."""
        for event in reversed(self.events if with_undone else self.done):
            entry = event.get("replacement", event)
            yield entry["kind"], entry["inputs"]

    def peoples_words(self) -> list[object]:
        """The parts of the file that hold what people wrote. No summary is among them."""
        notes = [event.get("note") for event in self.events]
        return [self.header, self.state, notes, *self.past(with_undone=True)]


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

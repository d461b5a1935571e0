"""The table that a command rules on: the state in its sections, and the events that change it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, Generic, NamedTuple, NotRequired, TypedDict, TypeVar, cast, overload

from referee.core.result import HouseRules
from referee.core.values import Data

T = TypeVar("T")


class Section(NamedTuple, Generic[T]):
    name: str
    shape: type[T]
    """The type that the section must fit, even after a hand edit."""

    def of(self, state: Mapping[str, Any]) -> T:
        """This section of a state that is known to have it."""
        return cast(T, state[self.name])

    def get(self, state: Mapping[str, Any]) -> T | None:
        return cast("T | None", state.get(self.name))


class GameState(TypedDict):
    """What the main section of every game has."""

    over: bool
    rules: NotRequired[dict[str, Any]]
    """House rules that hold for this game only, by their full keys."""


class BankSetup(TypedDict, total=False):
    """How a question file is read."""

    sha256: str
    format: str
    encoding: str
    columns: str
    answers_from: int | str
    domain: str
    tier: int


HOUSE: Section[Data] = Section("house", Data)
BANKS = Section("banks", dict[str, BankSetup])


def copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: item if type(item) is str else copied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [copied(item) for item in value]
    return value


def difference(before: Data, after: Data) -> Data:
    """The `set` and `remove` that turn one state into another; an empty one is left out."""
    merged: Data = {}
    removed = []
    for (*parents, last), new, _ in unlike(after, before):  # so that keys keep their new order
        if new is None:
            removed.append([*parents, last])
            continue
        table = merged
        for key in parents:
            table = table.setdefault(key, {})
        table[last] = copied(new)
    return {key: value for key, value in (("set", merged), ("remove", sorted(removed))) if value}


def apply(state: Data, change: Mapping[str, Any], *, shared: bool = False) -> None:
    """Make a change in place. The state never shares a table with the change.

    If its tables are `shared` with another state, each is copied before it is changed.
    """
    for *parents, last in change.get("remove", ()):
        table = state
        for key in parents:
            if not isinstance(table.get(key), dict):
                break
            if shared:
                table[key] = dict(table[key])
            table = table[key]
        else:
            table.pop(last, None)
    _merge(state, change.get("set", {}), shared)


def applied(state: Data, change: Mapping[str, Any]) -> Data:
    """A new state that shares with the old one every table the change leaves alone."""
    after = dict(state)
    apply(after, change, shared=True)
    return after


def _merge(table: Data, merged: Data, shared: bool) -> None:
    for key, value in merged.items():
        if not isinstance(value, dict):
            table[key] = value
            continue
        if not isinstance(table.get(key), dict):
            table[key] = {}
        elif shared:
            table[key] = dict(table[key])
        _merge(table[key], value, shared)


def unlike(
    before: Mapping[Any, Any], after: Mapping[Any, Any], path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    """Each value that differs, with its path and both values (None where it is absent)."""
    for key in {**before, **after}:
        old, new = before.get(key), after.get(key)
        if old is new or old == new:
            continue
        if isinstance(old, dict) and isinstance(new, dict):
            yield from unlike(old, new, (*path, key))
        else:
            yield (*path, key), old, new


class About(TypedDict, total=False):
    title: str
    objective: str
    facilitator: str
    attendees: list[str]


ABOUT = Section("about", About)


class CarriedAction(TypedDict):
    id: int
    night: str
    """The id of the night on which it was first noted."""
    text: str
    owner: NotRequired[str]
    due: NotRequired[str]


class Carried(TypedDict, total=False):
    """What a night took over from the one before it. It is part of the session's header."""

    actions: Any
    """A list of CarriedAction. `read_actions` checks it, so a bad one stops no other command."""
    last_action: int
    """The highest id that any earlier night gave to an action."""
    names: dict[str, list[str]]
    """By game, the names to suggest at setup."""
    files: list[str]
    """The files that earlier nights loaded, which no report may replace."""
    state: dict[str, Data]
    """The sections of the state that the night opens with."""


class Handover(NamedTuple):
    """The night that is ending, as a game sees it when it chooses what to hand on."""

    state: Data
    past: Callable[[bool], Iterable[tuple[str, Data]]]
    """The kind and inputs of its events, newest first. Given True, undone ones are included."""
    folder: PurePath
    new_folder: PurePath
    attendees: Sequence[str]
    spent: Collection[str] = ()
    """The questions whose answers were shown, by rulings that may never have been recorded."""


class HandedOn(NamedTuple):
    """What one game hands on to the next night."""

    sections: Mapping[str, Data]
    said: Sequence[str] = ()
    """The same in a few words each, such as "12 cards"."""
    names: Sequence[str] = ()


class Moment(NamedTuple):
    """An event in force, with the whole state on either side of it."""

    event: Mapping[str, Any]
    before: Data
    after: Data

    @property
    def verb(self) -> str:
        return str(self.event["kind"]).rpartition(".")[2]

    @property
    def inputs(self) -> Mapping[str, Any]:
        return cast(Data, self.event["inputs"])

    @property
    def result(self) -> Mapping[str, Any]:
        return cast(Data, self.event.get("result", {}))

    @property
    def summary(self) -> str:
        return str(self.event["summary"])


class Timeline(NamedTuple):
    """Events in force, in the order that they count, and the state before the first."""

    opening: Data
    events: Sequence[Mapping[str, Any]]
    title: str = ""
    """The title in the session's header."""
    carried: Carried = Carried()

    def moments(self) -> Iterator[Moment]:
        before = self.opening
        for event in self.events:
            after = applied(before, event)
            yield Moment(event, before, after)
            before = after


class Table:
    """`state` is for reading. `section` and `put` give the parts that a command may change."""

    def __init__(
        self,
        state: Data,
        rules: HouseRules,
        timeline: Callable[[], Timeline],
        latest: Callable[[], Data] = dict,
    ) -> None:
        self.state = dict(state)
        self.rules = rules
        self.timeline = timeline
        """Gives the events in force before this one, as corrected."""
        self.latest = latest
        """Gives the state as the log leaves it, and the game's own section as that game ended.

        It holds what referee was told only later, and what was played before a correction.
        """
        self._own: set[str] = set()

    @overload
    def section(self, section: Section[T]) -> T | None: ...
    @overload
    def section(self, section: Section[T], empty: T) -> T: ...
    def section(self, section: Section[T], empty: T | None = None) -> T | None:
        """A private copy of one part of the state. If there is none yet, it is `empty`."""
        found = self.state.get(section.name, empty)
        if found is not None and section.name not in self._own:
            self.put(section, copied(found))
        return section.get(self.state)

    def put(self, section: Section[T], value: T) -> T:
        self._own.add(section.name)
        self.state[section.name] = value
        return value

    def this_game(self, section: Section[Any]) -> Iterator[Mapping[str, Any]]:
        """The events in force, newest first, back to the one that began this section's game."""
        start = f"{section.name}.start"
        for event in reversed(self.timeline().events):
            yield event
            if event["kind"] == start:
                return

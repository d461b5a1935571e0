"""The table that a command rules on: the state, the house rules, and the night so far."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple, NotRequired, TypedDict, TypeVar, overload

from referee.core.display import ReportBlock
from referee.core.explain import HouseRules
from referee.core.sections import Section, applied, copied
from referee.core.values import Data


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
        inputs: Mapping[str, Any] = self.event["inputs"]
        return inputs

    @property
    def result(self) -> Mapping[str, Any]:
        result: Mapping[str, Any] = self.event.get("result", {})
        return result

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


class Play(NamedTuple):
    """One game from its start, or the quick rulings made with none."""

    moments: Sequence[Moment]
    rules: HouseRules

    @property
    def final(self) -> Data:
        """The whole state as its last event left it."""
        return self.moments[-1].after

    def of(self, *verbs: str) -> list[Moment]:
        return [moment for moment in self.moments if moment.verb in verbs]


class RoundTold(NamedTuple):
    """One round of a story, for the report's first page."""

    heading: str
    decision: str
    words: str
    """Its finding, or else its debrief."""
    rating: str = ""
    severity: int = -1
    """For a round with a finding: the higher, the worse."""


class Chapter(NamedTuple):
    result: str
    turning_points: Sequence[str]
    blocks: Sequence[ReportBlock]
    held: Sequence[tuple[str, str]] = ()
    """For the first page: what went well, each with a label."""
    failed: Sequence[tuple[str, str]] = ()
    appendix: Sequence[ReportBlock] = ()
    """What goes at the back, such as how the dice fell."""
    rounds: Sequence[RoundTold] = ()
    """For a made-up story. They take the place of the result on the first page."""
    ending: Sequence[tuple[str, str]] = ()


T = TypeVar("T")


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

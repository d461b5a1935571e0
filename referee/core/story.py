"""The night so far as a game sees it, and the chapter of the report that it gives back."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from referee.core.changes import applied
from referee.core.display import ReportBlock
from referee.core.explain import HouseRules
from referee.core.nights import Carried
from referee.core.values import Data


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
    name: str = ""
    objective: str = ""
    """These two are an exercise's own."""
    rounds: Sequence[RoundTold] = ()
    """For a made-up story. They take the place of the result on the first page."""
    ending: Sequence[tuple[str, str]] = ()

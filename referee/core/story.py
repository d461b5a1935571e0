"""What a game is given for its part of the report, and what it gives back."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from referee.core.display import ReportBlock
from referee.core.explain import HouseRules
from referee.core.values import Table


class Moment(NamedTuple):
    """An event in force, with the whole state on either side of it."""

    event: Mapping[str, Any]
    before: Table
    after: Table

    @property
    def verb(self) -> str:
        return str(self.event["kind"]).rpartition(".")[2]

    @property
    def inputs(self) -> Mapping[str, Any]:
        return dict(self.event["inputs"])

    @property
    def result(self) -> Mapping[str, Any]:
        return dict(self.event.get("result", {}))

    @property
    def summary(self) -> str:
        return str(self.event["summary"])


class Play(NamedTuple):
    """One game from its start, or the quick rulings made with none."""

    moments: Sequence[Moment]
    rules: HouseRules

    def of(self, *verbs: str) -> list[Moment]:
        return [moment for moment in self.moments if moment.verb in verbs]


class Chapter(NamedTuple):
    result: str
    turning_points: Sequence[str]
    blocks: Sequence[ReportBlock]
    takes_actions: bool = False
    """The night's follow-up actions belong at its end."""

"""What a game gives to the report and to a season: a chapter, and rows for tables."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from referee.core.display import Grid, Paragraph, ReportBlock, Style
from referee.core.result import HouseRules
from referee.core.table import Moment
from referee.core.values import Data, folded

R = TypeVar("R")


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


class Record(NamedTuple):
    """What is kept of one game that was played."""

    result: str
    """In a few words."""
    rows: Sequence[NamedTuple] = ()
    """The rows of all its tables. A row's class says which table it belongs to."""
    winner: str | None = None
    """By the name that they had at the end, as `first` is."""
    first: str | None = None
    """Who moved first, in a game where somebody does."""
    turns: int | None = None
    """The number of the last shift, turn or round that was begun."""
    players: int = 2
    draw: bool = False
    computer: bool = False
    """The computer had a side, or played a turn for one."""
    by_colour: bool = False
    """`first` and `winner` are sides such as "Red", which JSON spells in lower case."""

    def of(self, kind: type[R]) -> list[R]:
        return [row for row in self.rows if isinstance(row, kind)]


class SeasonNight(NamedTuple):
    """One night of a season, with the record of each game in the order that they began."""

    number: int
    day: str
    """In words, such as "3 Mar 2026" or "no date"."""
    file_stem: str
    records: Sequence[Record]

    def of(self, kind: type[R]) -> list[R]:
        return [row for record in self.records for row in record.of(kind)]


SeasonPart = tuple[Mapping[str, list[ReportBlock]], Data]
"""A game's sections by title, where an empty one is left out, and its keys for the JSON."""


def out_of(count: int, chances: int) -> str:
    """As "2 of 3", so that a figure shows how little it may rest on."""
    return f"{count} of {chances}" if chances else "–"


class Spellings(dict[str, str]):
    """Gives one spelling, the first that it met, for names that differ only in letter case."""

    def __call__(self, name: str) -> str:
        if name not in self:  # folding is slow, and a season meets the same names many times
            self[name] = self.setdefault(folded(name), name)
        return self[name]


def grid_if_any(
    headers: Sequence[str], rows: Sequence[Sequence[object]], title: str = "", legend: str = ""
) -> list[ReportBlock]:
    """A table with its legend under it, or nothing if it has no rows."""
    under = [Paragraph(legend, Style.ASIDE)] if legend else []
    return [Grid(headers, rows, title), *under] if rows else []


def any_noted(moments: Sequence[Moment]) -> bool:
    return any("note" in moment.event for moment in moments)


def event_grids(
    title: str, moments: Sequence[Moment], *, numbered: bool = False
) -> list[ReportBlock]:
    """One table with a row for each event, or no table if there are no events.

    It has a column of notes if any event has one.
    """
    columns: dict[str, list[object]] = {}
    if numbered:
        columns["Event"] = [moment.event["n"] for moment in moments]
    columns["What happened"] = [moment.summary for moment in moments]
    if any_noted(moments):
        columns["Note"] = [moment.event.get("note", "") for moment in moments]
    headers = list(columns) if len(columns) > 1 else []
    return grid_if_any(headers, list(zip(*columns.values(), strict=True)), title)

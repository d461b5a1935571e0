"""A game boiled down to rows, for the report's tables and for a season of many nights."""

from collections.abc import Sequence
from typing import NamedTuple


class RoundRow(NamedTuple):
    """The field names are the columns of `report --table rounds`."""

    event: int
    exercise: str
    round: int
    title: str
    outcome: str
    breach: bool
    margin: int
    attackers: str
    defenders: str
    attacker_die: int
    defender_die: int
    attacker_total: int
    defender_total: int
    attacker_points: int
    defender_points: int
    high_alert: int
    attacker_items: str
    defender_items: str
    attacker_plan: str
    defender_plan: str
    debrief: str
    note: str


class QuestionRow(NamedTuple):
    """The field names are the columns of `report --table questions`."""

    event: int
    player: str
    """Empty for a quick ruling on units that are not tracked."""
    phase: str
    domain: str
    tier: int
    right: bool
    question: str
    answer: str
    said: str


class Record(NamedTuple):
    result: str
    """In a few words."""
    rounds: Sequence[RoundRow] = ()
    questions: Sequence[QuestionRow] = ()
    winner: str | None = None

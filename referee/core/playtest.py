"""What a game supplies in order to be simulated, and what is kept of the games that are played."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from referee.core.display import ReportBlock
from referee.core.explain import HouseRules
from referee.core.intervals import Estimate, Score, rate, wilson
from referee.core.values import Data

COMPARED = 10_000
"""How many of a run's games are compared with one another, to see whether any repeat."""


class Played(NamedTuple):
    """One simulated game."""

    score: Score
    """Its part in the figure by which runs are compared."""
    course: object
    """How it went, as numbers and words in tuples and lists. Games that differ differ here."""
    counts: Mapping[Any, int]
    """Whatever else is to be added up."""


class Tally(NamedTuple):
    """The sums of a run's games. They are whole numbers, so the order of adding changes nothing."""

    games: int
    counts: Counter[Hashable]
    pairs: Counter[tuple[Score, Score]]
    """How many seeds gave each pair of scores: the first run's, and this run's."""
    changed: int
    """How many games went otherwise than the first run's game on the same seed."""
    courses: frozenset[int]
    """A fingerprint of each different game among the first `COMPARED`."""

    @staticmethod
    def empty() -> "Tally":
        return Tally(0, Counter(), Counter(), 0, frozenset())

    def plus(self, other: "Tally") -> "Tally":
        return Tally(
            self.games + other.games,
            self.counts + other.counts,
            self.pairs + other.pairs,
            self.changed + other.changed,
            self.courses | other.courses if other.courses else self.courses,
        )


class Run(NamedTuple):
    """The games that were played under one set of rules."""

    tally: Tally
    weight: float = 1
    """What each game is worth as evidence. It is less than 1 if the players repeat their games."""

    @property
    def games(self) -> int:
        return self.tally.games

    def count(self, *key: Hashable) -> int:
        return self.tally.counts[key]

    def mean(self, *key: Hashable) -> float:
        return self.count(*key) / self.games

    def share(self, *key: Hashable) -> Estimate:
        """The share of games in which something happened."""
        return wilson(self.mean(*key), self.games * self.weight)

    def spread(self, name: str) -> dict[Any, int]:
        """For the counts whose keys are (name, thing), the count of each thing, in order."""
        counts = self.tally.counts.items()
        return dict(sorted((k[1], n) for k, n in counts if isinstance(k, tuple) and k[0] == name))

    def scores(self) -> Counter[Score]:
        """How many games had each score."""
        scores: Counter[Score] = Counter()
        for (_, own), count in self.tally.pairs.items():
            scores[own] += count
        return scores

    def rate(self) -> Estimate:
        return rate(self.scores(), self.weight)


class Findings(NamedTuple):
    """What a game makes of one run."""

    verdict: str
    facts: Data
    """Its JSON keys."""
    charted: Mapping[str, Estimate]
    """One or two shares, to be drawn against the value that is varied."""
    summary: Mapping[str, str]
    """The rest of its row in the table of runs, by heading."""
    details: Sequence[ReportBlock]


class Trial(Protocol):
    """A map or an exercise, ready to play under one set of rules.

    It is pickled and sent to workers, which may have neither the session nor its file.
    """

    rules: HouseRules

    def play(self, seed: int) -> Played: ...


class Study(Protocol):
    """A map or an exercise and its players, and how to speak of their games."""

    game: str
    title: str
    players: str
    """A sentence that says who played."""
    measure: str
    """The name of the figure by which runs are compared, such as "the breach rate"."""
    usual_games: int
    batch: int
    """How many games are worth sending to a worker at once."""
    rolls_dice: bool
    """With dice, games that happen to be alike are still separate evidence."""

    def trial(self, rules: HouseRules) -> Trial: ...

    def findings(self, trial: Any, run: Run) -> Findings: ...

"""What a game supplies in order to be simulated, and the 95% intervals for what its games show."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from math import fsum, sqrt
from typing import Any, NamedTuple, Protocol

from referee.core.display import Chart, ReportBlock
from referee.core.result import HouseRules
from referee.core.values import Data

_Z = 1.959964
"""95% of a normal distribution lies within this many standard deviations of its mean."""

_FEW_GAMES = 30

Score = tuple[int, int]
"""What one game scored and what it could have, such as 2 breaches in 6 rounds."""


class Estimate(NamedTuple):
    """A figure, and the two ends of its 95% interval. The game is always the unit of evidence."""

    value: float
    low: float
    high: float


def wilson(share: float, games: float) -> Estimate:
    """Wilson's score interval for a share of some games."""
    pull = _Z**2 / games
    middle = (share + pull / 2) / (1 + pull)
    reach = _Z * sqrt(share * (1 - share) / games + pull / (4 * games)) / (1 + pull)
    low, high = middle - reach, middle + reach
    return Estimate(share, low if share > 0 else 0.0, high if share < 1 else 1.0)


def rate(scores: Mapping[Score, int], weight: float = 1) -> Estimate:
    """All that was scored over all that could have been. `scores` counts the games with each.

    The rounds of one game are not independent. So the variance is taken between games, and the
    interval is Wilson's for the number of independent trials that would have that variance.
    Each game counts as `weight` of a game.
    """
    games = sum(scores.values())
    share, possible = _rate(scores.items())
    squares = fsum(count * (won - share * of) ** 2 for (won, of), count in scores.items())
    if squares < 1e-9:  # games that all score alike say nothing of how games vary
        return wilson(share, games * weight)
    trials = share * (1 - share) * possible**2 / squares
    return wilson(share, min(trials, possible) * weight)


def _rate(scores: Collection[tuple[Score, float]]) -> tuple[float, float]:
    """The rate and the total that could have been scored, from each score and its games."""
    possible = fsum(of * count for (_, of), count in scores) or 1
    return fsum(won * count for (won, _), count in scores) / possible, possible


def _rates(pairs: Mapping[tuple[Score, Score], float]) -> list[tuple[float, float]]:
    """The same, for the first games of the pairs and for the second."""
    return [_rate([(pair[place], count) for pair, count in pairs.items()]) for place in (0, 1)]


def difference(pairs: Mapping[tuple[Score, Score], int], weight: float = 1) -> Estimate:
    """The second rate less the first, where each pair of games was played on one seed.

    Two pairs are added that differ as much as they can, one each way, so that a handful of games
    proves nothing. For games that are won or lost, that is Bonett and Price's interval.
    """
    most = max(of for pair in pairs for _, of in pair) or 1
    padded = {pair: count * weight for pair, count in pairs.items()}
    for extreme in (((0, most), (most, most)), ((most, most), (0, most))):
        padded[extreme] = padded.get(extreme, 0) + 1
    (first, first_of), (second, second_of) = _rates(padded)

    def pull(one: Score, other: Score) -> float:
        return (other[0] - second * other[1]) / second_of - (one[0] - first * one[1]) / first_of

    reach = _Z * sqrt(fsum(count * pull(*pair) ** 2 for pair, count in padded.items()))
    (before, _), (after, _) = _rates(pairs)
    middle, seen = second - first, after - before
    return Estimate(seen, max(-1, min(seen, middle - reach)), min(1, max(seen, middle + reach)))


def beyond_chance(leads: Mapping[float, float], weight: float = 1) -> bool:
    """Whether one side's lead is real. `leads` counts the games by how far it led or trailed.

    The total lead, less one ordinary game's, must be twice what chance would give it. When there
    is no real lead, that happens less than one time in twenty, with any number of games.
    """
    games = weight * sum(count for lead, count in leads.items() if lead)
    total = weight * fsum(lead * count for lead, count in leads.items())
    spread = sqrt(weight * fsum(lead**2 * count for lead, count in leads.items()))
    return games > 0 and abs(total) - spread / sqrt(games) > 2 * spread


def differs(pairs: Mapping[tuple[Score, Score], int], weight: float = 1) -> bool:
    """Whether two runs on the same seeds differ by more than chance."""
    (first, _), (second, _) = _rates(pairs)
    shared = (first + second) / 2
    leads: defaultdict[float, float] = defaultdict(float)
    for (one, other), count in pairs.items():
        leads[other[0] - one[0] - shared * (other[1] - one[1])] += count
    return beyond_chance(leads, weight)


def within_chance(games: float) -> str:
    """What to call a difference that chance could explain."""
    few = ", but there are too few games to tell" if games < _FEW_GAMES else ""
    return f"no larger than chance{few}"


def with_interval(share: Estimate, dash: str = "–") -> str:
    """As "57% (47–66)". A narrow interval gets a decimal place."""
    places = 1 if share.high - share.low < 0.05 else 0
    value, low, high = (_percent(each, places) for each in share)
    return f"{value}% ({low}{dash}{high})"


def _percent(share: float, places: int) -> str:
    """Only never is 0, and only always is 100."""
    least = 10**-places if 0 < share < 1 else 0
    return f"{min(max(100 * share, least), 100 - least):.{places}f}"


def lengths_chart(lengths: Mapping[int, int], axis: str) -> Chart:
    """A bar for each length, from how many games had it."""
    ticks = range(1, max(lengths) + 1)
    games = [lengths.get(length, 0) for length in ticks]
    return Chart("How long games last", axis, ticks, {"Games": games}, bars=True)


COMPARED = 10_000
"""How many of a run's games are compared with one another, to see whether any repeat."""


class Played(NamedTuple):
    """One simulated game."""

    score: Score
    """Its part in the figure by which runs are compared."""
    course: object
    """How it went, as numbers and words in tuples and lists. Games that differ differ here."""
    counts: Mapping[Any, int]
    """Whatever else is to be added up, under keys that are tuples."""


class Run(NamedTuple):
    """The games that were played under one set of rules."""

    counts: Counter[Any]
    """Their sums. These are whole numbers, so the order of adding changes nothing.

    To a game's own counts the engine adds "games" and "score". From the first run's game on the
    same seed, it adds the "pair" of their scores, and "changed" if this one went otherwise.
    """
    courses: set[int]
    """A fingerprint of each different game among the first `COMPARED`."""
    weight: float = 1
    """What each game is worth as evidence. It is less than 1 if the players repeat their games."""
    dash: str = "–"
    """What is written between the ends of an interval."""

    def plus(self, other: "Run") -> "Run":
        courses = self.courses | other.courses if other.courses else self.courses
        return Run(self.counts + other.counts, courses)

    @property
    def games(self) -> int:
        return self.count("games")

    def count(self, *key: Hashable) -> int:
        return self.counts[key]

    def mean(self, *key: Hashable) -> float:
        return self.count(*key) / self.games

    def share(self, *key: Hashable) -> Estimate:
        """The share of games in which something happened."""
        return wilson(self.mean(*key), self.games * self.weight)

    def spread(self, name: str) -> dict[Any, int]:
        """For the counts whose keys are (name, thing), the count of each thing, in order."""
        return dict(sorted((key[1], n) for key, n in self.counts.items() if key[0] == name))

    def rate(self) -> Estimate:
        return rate(self.spread("score"), self.weight)

    def worded(self, share: Estimate) -> str:
        return with_interval(share, self.dash)


class Findings(NamedTuple):
    """What a game makes of one run."""

    verdict: str
    facts: Data
    """Its JSON keys."""
    shares: Data
    """The estimates behind those keys, whose ends JSON gives under "intervals"."""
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

    def findings(self, run: Run) -> Findings: ...


class Study(Protocol):
    """A map or an exercise and its players."""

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

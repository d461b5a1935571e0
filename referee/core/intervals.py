"""95% intervals for what many games show. The game is always the unit of evidence."""

from collections import defaultdict
from collections.abc import Mapping
from math import fsum, sqrt
from typing import NamedTuple

_Z = 1.959964
"""95% of a normal distribution lies within this many standard deviations of its mean."""

_FEW_GAMES = 30

Score = tuple[int, int]
"""What one game scored and what it could have, such as 2 breaches in 6 rounds."""


class Estimate(NamedTuple):
    """A figure, and the two ends of its 95% interval."""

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
    share, possible = _rate(scores)
    squares = fsum(count * (won - share * of) ** 2 for (won, of), count in scores.items())
    if squares < 1e-9:  # games that all score alike say nothing of how games vary
        return wilson(share, games * weight)
    trials = share * (1 - share) * possible**2 / squares
    return wilson(share, min(trials, possible) * weight)


def _rate(scores: Mapping[Score, int]) -> tuple[float, int]:
    """The rate, and the total that could have been scored."""
    possible = sum(of * count for (_, of), count in scores.items()) or 1
    return sum(won * count for (won, _), count in scores.items()) / possible, possible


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


def _rates(pairs: Mapping[tuple[Score, Score], float]) -> list[tuple[float, float]]:
    """For the first games of the pairs and for the second, the rate and the total possible."""
    found = []
    for place in (0, 1):
        possible = fsum(pair[place][1] * count for pair, count in pairs.items()) or 1
        won = fsum(pair[place][0] * count for pair, count in pairs.items())
        found.append((won / possible, possible))
    return found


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


def with_interval(share: Estimate) -> str:
    """As "57% (47–66)". A narrow interval gets a decimal place."""
    places = 1 if share.high - share.low < 0.05 else 0
    value, low, high = (_percent(each, places) for each in share)
    return f"{value}% ({low}–{high})"


def _percent(share: float, places: int) -> str:
    """Only never is 0, and only always is 100."""
    least = 10**-places if 0 < share < 1 else 0
    return f"{min(max(100 * share, least), 100 - least):.{places}f}"

"""Exact chances, by running the rules' own functions over every pair of dice."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, product
from typing import NamedTuple

from referee.core.errors import BadInput
from referee.core.result import HouseRules
from referee.games.situation import keys
from referee.games.situation.rules import (
    FACES,
    STAKES,
    Budgets,
    Outcome,
    Roll,
    Side,
    attackers_after,
    defenders_after,
    margin_of,
    next_alert,
    outcome_of,
    stake,
    windfall,
)

PAIRS = len(FACES) ** 2
MOST_HOLDINGS = 400_000
"""How many pairs of High Alert and points a forecast follows with other printed numbers."""

Held = tuple[int, int]
"""The Attackers' points and the Defenders'. Those that are not being followed are 0."""
Whose = tuple[bool, bool]
"""Whose points are being followed."""
Swing = tuple[int, int, int]
"""What natural 20s pay the Attackers and the Defenders, and the points at stake."""
Swings = Callable[[int], dict[Swing, dict[int, int]]]
"""From a High Alert to each effect on the budgets, with its ways to each next High Alert."""


def _rolls(modifiers: tuple[int, int]) -> Iterator[tuple[Roll, Roll]]:
    for attack, defence in product(FACES, FACES):
        yield Roll(attack, modifiers[0]), Roll(defence, modifiers[1])


def round_chances(modifiers: tuple[int, int], high_alert: int) -> dict[Outcome, Fraction]:
    ways = Counter(outcome_of(margin_of(*pair, high_alert)) for pair in _rolls(modifiers))
    return {outcome: Fraction(ways[outcome], PAIRS) for outcome in Outcome}


class Spread(NamedTuple):
    """In how many of `total` equally likely games a side holds each number of points."""

    ways: dict[int, int]
    total: int

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(points * ways for points, ways in self.ways.items()), self.total)

    def chance(self, points: int) -> Fraction:
        return Fraction(self.ways.get(points, 0), self.total)

    def quantile(self, share: Fraction) -> int:
        points = sorted(self.ways)
        reached = list(accumulate(self.ways[each] for each in points))
        return points[bisect_left(reached, share * self.total)]


def forecast(
    start: Budgets,
    modifiers: tuple[int, int],
    rounds: int,
    rules: HouseRules,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[Side, list[Spread]]:
    """Each side's spread after every round.

    The two budgets are followed apart, which is far cheaper. Only SR2's key makes the Attackers'
    points depend on the Defenders', and only then are they followed together.
    """
    altered = any(map(rules.is_set, (*STAKES.values(), keys.NATURAL_20, keys.RETURN_DIVISOR)))

    def follow(side: int, followed: Whose, done_before: int) -> Iterator[Spread]:
        def advance(done: float) -> None:
            progress(int((done_before + done) * 100), rounds * 200)

        effects = _effects(modifiers, followed, rules)
        states = {start.high_alert: {(start.attackers, start.defenders): 1}}
        for played in range(1, rounds + 1):
            if altered and sum(map(len, states.values())) > MOST_HOLDINGS:
                raise BadInput(
                    "With these house rules the points can go too many ways; "
                    f"ask for {played - 1} rounds or fewer."
                )
            move = cache(partial(_moved, followed, rules))
            states = _play(states, effects, move, played, played == rounds, advance)
            ways: defaultdict[int, int] = defaultdict(int)
            for holdings in states.values():
                for held, count in holdings.items():
                    ways[held[side]] += count
            yield Spread(dict(ways), PAIRS**played)

    defenders = list(follow(1, (False, True), 0))
    attackers = list(follow(0, (True, rules[keys.GAIN_ONLY_WHAT_IS_LOST]), rounds))
    return {"attackers": attackers, "defenders": defenders}


def _moved(followed: Whose, rules: HouseRules, held: Held, effect: Swing) -> Held:
    attackers_natural, defenders_natural, at_stake = effect
    defended = defenders_after(held[1], defenders_natural, at_stake, rules)
    attackers = attackers_after(held[0], attackers_natural, at_stake, defended.lost, rules)
    return attackers * followed[0], defended.points * followed[1]


def _effects(modifiers: tuple[int, int], followed: Whose, rules: HouseRules) -> Swings:
    """Pairs of rolls that come to the same are worked out only once."""
    alike: defaultdict[tuple[int, int, int], list[tuple[Roll, Roll]]] = defaultdict(list)
    for attack, defence in _rolls(modifiers):
        naturals = windfall(attack, rules) * followed[0], windfall(defence, rules) * followed[1]
        alike[margin_of(attack, defence, 0), *naturals].append((attack, defence))

    @cache
    def under(alert: int) -> dict[Swing, dict[int, int]]:
        found: dict[Swing, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for (_, attackers, defenders), pairs in alike.items():
            margin = margin_of(*pairs[0], alert)
            ways = found[attackers, defenders, stake(outcome_of(margin), rules)]
            ways[next_alert(margin, alert, rules)] += len(pairs)
        return found

    return under


def _play(
    states: dict[int, dict[Held, int]],
    effects: Swings,
    move: Callable[[Held, Swing], Held],
    played: int,
    last: bool,
    advance: Callable[[float], None],
) -> dict[int, dict[Held, int]]:
    """One round, on ways counted by High Alert and holding.

    A stopped attack leads to up to 39 High Alerts with the same points. So the counts for all
    High Alerts sit side by side in one big integer, a slot each, and one multiplication does
    the work of 39. No count can outgrow its slot, which holds the number of all games so far.
    """
    reached = {a for alert in states for ways in effects(alert).values() for a in ways}
    alerts = [0] if last else sorted(reached)  # the last round's High Alert is never used
    size = (PAIRS**played).bit_length() // 8 + 1
    shift = dict.fromkeys(reached, 0) | {a: 8 * size * i for i, a in enumerate(alerts)}
    packed: defaultdict[Held, int] = defaultdict(int)
    for index, (alert, holdings) in enumerate(states.items()):
        for effect, ways in effects(alert).items():
            slots = sum(count << shift[following] for following, count in ways.items())
            for held, count in holdings.items():
                packed[move(held, effect)] += count * slots
        advance(played - 1 + index / len(states))
    after: dict[int, dict[Held, int]] = {alert: {} for alert in alerts}
    for held, slots in packed.items():
        digits = slots.to_bytes(slots.bit_length() // 8 + 1, "little")
        for alert, at in zip(alerts, range(0, len(digits), size), strict=False):
            if count := int.from_bytes(digits[at : at + size], "little"):
                after[alert][held] = count
    return after

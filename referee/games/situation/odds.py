"""Exact chances, by running the rules' own functions over every pair of dice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple, TypeVar

from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.games.situation import keys
from referee.games.situation.rules import (
    FACES,
    STAKES,
    Budgets,
    Outcome,
    Roll,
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

Held = TypeVar("Held", bound=Hashable)
Naturals = tuple[int, int]
"""What natural 20s pay the Attackers and the Defenders."""
Effect = tuple[Naturals, int]
"""That, and the points at stake."""
Pairs = list[tuple[Roll, Roll, Naturals, int]]
"""Pairs of rolls, each standing for a number of pairs that come to the same."""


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
        reached = 0
        for points in sorted(self.ways):
            reached += self.ways[points]
            if reached >= share * self.total:
                break
        return points


class Forecast(NamedTuple):
    """Each side's spread after every round."""

    attackers: list[Spread]
    defenders: list[Spread]


def forecast(
    start: Budgets,
    modifiers: tuple[int, int],
    rounds: int,
    rules: HouseRules,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Forecast:
    # The two budgets are followed apart, which is far cheaper. Only SR2's key makes the
    # Attackers' points depend on the Defenders', and only then are they followed together.
    tied = rules[keys.GAIN_ONLY_WHAT_IS_LOST]
    altered = any(map(rules.is_set, (*STAKES.values(), keys.NATURAL_20, keys.RETURN_DIVISOR)))

    def defenders(points: int, effect: Effect) -> int:
        naturals, at_stake = effect
        return defenders_after(points, naturals[1], at_stake, rules).points

    def attackers(held: tuple[int, int], effect: Effect) -> tuple[int, int]:
        naturals, at_stake = effect
        defended = defenders_after(held[1], naturals[1], at_stake, rules)
        points = attackers_after(held[0], naturals[0], at_stake, defended.lost, rules)
        return points, defended.points if tied else 0

    def follow(
        held: Held,
        move: Callable[[Held, Effect], Held],
        points: Callable[[Held], int],
        paid: tuple[bool, bool],
        first: int,
    ) -> list[Spread]:
        effects = _effects(_distinct_pairs(modifiers, paid, rules), rules)
        states = {start.high_alert: {held: 1}}
        spreads = []
        for played in range(1, rounds + 1):

            def advance(share: float, before: int = first + played - 1) -> None:
                progress(int((before + share) * 100), rounds * 200)

            if altered and sum(map(len, states.values())) > MOST_HOLDINGS:
                raise BadInput(
                    "With these house rules the points can go too many ways; "
                    f"ask for {played - 1} rounds or fewer."
                )
            states = _play(states, effects, cache(move), played, played == rounds, advance)
            ways: defaultdict[int, int] = defaultdict(int)
            for holdings in states.values():
                for each, count in holdings.items():
                    ways[points(each)] += count
            spreads.append(Spread(dict(ways), PAIRS**played))
        return spreads

    defended = follow(start.defenders, defenders, int, (False, True), 0)
    both = (start.attackers, start.defenders)
    return Forecast(follow(both, attackers, lambda held: held[0], (True, tied), rounds), defended)


def _distinct_pairs(
    modifiers: tuple[int, int], paid: tuple[bool, bool], rules: HouseRules
) -> Pairs:
    """`paid` says whose natural 20s matter."""
    alike: defaultdict[tuple[int, Naturals], list[tuple[Roll, Roll]]] = defaultdict(list)
    for attack, defence in _rolls(modifiers):
        naturals = (windfall(attack, rules) * paid[0], windfall(defence, rules) * paid[1])
        alike[margin_of(attack, defence, 0), naturals].append((attack, defence))
    return [(*pairs[0], naturals, len(pairs)) for (_, naturals), pairs in alike.items()]


def _effects(pairs: Pairs, rules: HouseRules) -> Callable[[int], dict[Effect, dict[int, int]]]:
    """From a High Alert to each effect on the budgets, with its ways to each next High Alert."""

    @cache
    def under(alert: int) -> dict[Effect, dict[int, int]]:
        found: dict[Effect, dict[int, int]] = {}
        for attack, defence, naturals, count in pairs:
            margin = margin_of(attack, defence, alert)
            ways = found.setdefault((naturals, stake(outcome_of(margin), rules)), {})
            following = next_alert(margin, alert, rules)
            ways[following] = ways.get(following, 0) + count
        return found

    return under


def _play(
    states: dict[int, dict[Held, int]],
    effects: Callable[[int], dict[Effect, dict[int, int]]],
    move: Callable[[Held, Effect], Held],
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
        advance(index / len(states))
    after: dict[int, dict[Held, int]] = {alert: {} for alert in alerts}
    for held, slots in packed.items():
        digits = slots.to_bytes(slots.bit_length() // 8 + 1, "little")
        for alert, at in zip(alerts, range(0, len(digits), size), strict=False):
            if count := int.from_bytes(digits[at : at + size], "little"):
                after[alert][held] = count
    return after

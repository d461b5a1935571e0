from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from referee import api
from tests.driving import pick

TIED = "situation.attackers_gain_only_what_is_lost"


def test_the_400_rolls_of_the_rule_page(calculator):
    ways = {"major": 55, "successful": 65, "minor": 70, "draw": 20, "stopped": 190}
    chances = calculator("situation odds")["chances"]
    assert chances == {outcome: str(Fraction(count, 400)) for outcome, count in ways.items()}


def test_odds_agree_with_icepool_and_start_from_the_sessions_alert(night):
    night("situation roll 5 11")
    found = night("situation odds --attacker-mod 3 --defender-mod -1")
    margin = (icepool.d20 + 3) - (icepool.d20 - 1 + 6)
    assert Fraction(found["chances"]["major"]) == margin.probability(">=", 10)
    assert Fraction(found["chances"]["stopped"]) == margin.probability("<", 0)
    assert Fraction(found["plus_one"]["attackers"]["breach"]) == margin.probability(0)
    assert Fraction(found["plus_one"]["defenders"]["breach"]) == -margin.probability(1)


def test_expected_points(calculator):
    # 55 × 25 + 65 × 15 + 70 × 5 in 400 rolls, and 5 for a natural 20 one time in 20.
    assert Fraction(calculator("situation odds")["expected"]["attackers"]) == 7


@pytest.mark.parametrize("house", [{}, {TIED: True}, {"situation.alert_counts_toward_next": False}])
def test_a_forecast_agrees_with_playing_every_roll(calculator, house):
    ways = Counter({api.Budgets(10, 12, 3): 1})
    for _ in range(2):
        ways, earlier = Counter(), ways
        for (before, count), a, d in product(earlier.items(), range(1, 21), range(1, 21)):
            ruled = api.situation_round(before, api.Roll(a, 2), api.Roll(d, -1), house=house)
            ways[ruled.after] += count
    rules = " ".join(f"--rule {key}={value}" for key, value in house.items())
    found = calculator(
        "situation forecast --rounds 2 --attackers 10 --defenders 12 --high-alert 3 "
        f"--attacker-mod 2 --defender-mod -1 {rules}"
    )
    expected = [
        sum(measure(after) * count for after, count in ways.items())
        for measure in (lambda b: b.attackers, lambda b: b.defenders, lambda b: b.defenders == 0)
    ]
    keys = ("attackers_mean", "defenders_mean", "defenders_broke")
    assert pick(found, *keys) == tuple(str(Fraction(total, 400**2)) for total in expected)


def icepool_defenders(points, rounds):
    """The Defenders' budget as the rule page has it, worked by icepool on the 58-outcome die."""
    die = icepool.map(lambda a, d: (a - d, d == 20), icepool.d20, icepool.d20)

    def play(state, roll):
        (held, alert), (margin, natural) = state, roll
        margin -= alert
        stake = 25 if margin >= 10 else 15 if margin >= 5 else 5 if margin >= 1 else 0
        left = max(0, held + 5 * natural - stake)
        return left + (left + 3) // 4, max(0, -margin)

    assert len(die) == 58
    return icepool.map(play, icepool.Die([(points, 0)]), die, repeat=rounds, star=False).marginals[
        0
    ]


def test_a_forecast_agrees_with_icepool(calculator):
    spread = calculator("situation forecast --rounds 4 --defenders 30")["defenders_spread"]
    theirs = icepool_defenders(30, 4)
    assert spread == {str(points): str(theirs.probability(points)) for points in theirs.outcomes()}


def test_forecast_limits(calculator):
    assert "1 to 10" in calculator.fails("situation forecast --rounds 11")
    assert "at most 6" in calculator.fails(f"situation forecast --rounds 7 --rule {TIED}=true")
    assert "--rounds" in calculator.fails("situation forecast")

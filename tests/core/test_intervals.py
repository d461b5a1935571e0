from collections import Counter
from math import comb
from random import Random

import pytest
from pytest import approx

from referee.core.playtest import beyond_chance, difference, differs, rate, wilson, with_interval

WON, LOST = (1, 1), (0, 1)


def test_wilsons_interval_is_the_textbook_one():
    assert wilson(0.5, 100) == approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 20) == approx((0, 0, 3.8415 / 23.8415), abs=1e-4)
    assert wilson(1, 20).high == 1


def test_games_that_are_won_or_lost_have_wilsons_interval():
    assert rate({WON: 57, LOST: 3}) == approx(wilson(57 / 60, 60))


def test_rounds_that_always_go_together_are_one_piece_of_evidence():
    assert rate({(6, 6): 50, (0, 6): 50}) == approx(wilson(0.5, 100))


def test_the_interval_of_a_rate_holds_the_truth_about_95_times_in_100():
    dice, held = Random(1), 0
    for _ in range(400):
        luck = (dice.choice((0.1, 0.7)) for _ in range(60))
        scores = Counter((sum(dice.random() < each for _ in range(6)), 6) for each in luck)
        held += rate(scores).low <= 0.4 <= rate(scores).high
    assert 368 <= held <= 394


def test_a_paired_difference_is_bonett_and_prices():
    found = difference({(WON, WON): 40, (LOST, LOST): 48, (LOST, WON): 9, (WON, LOST): 1})
    reach = 1.96 * ((0.10 + 0.02 - 0.08**2) / 100) ** 0.5
    assert found == approx((8 / 98, 0.08 - reach, 0.08 + reach), abs=1e-4)


def test_a_handful_of_games_proves_nothing():
    assert not differs({(LOST, WON): 3})
    assert not beyond_chance({1: 5})
    assert beyond_chance({1: 6})


def test_a_fair_coin_seems_unfair_at_most_one_time_in_twenty():
    for games in range(1, 400):
        false = (wins for wins in range(games + 1) if beyond_chance({1: wins, -1: games - wins}))
        assert 20 * sum(comb(games, wins) for wins in false) <= 2**games


@pytest.mark.parametrize("games", [4, 10, 20, 40])
def test_streaky_rounds_seem_unbalanced_at_most_one_time_in_twenty(games):
    dice, false = Random(games), 0
    for _ in range(2000):
        luck = (dice.choice((0.1, 0.7, 0.7)) for _ in range(games))
        false += beyond_chance(Counter(sum(dice.random() < p for _ in range(6)) - 3 for p in luck))
    assert false <= 100


def test_a_share_is_never_rounded_to_a_certainty():
    assert with_interval(wilson(0.57, 100)) == "57% (47–66)"
    assert with_interval(wilson(1, 10_000)) == "100.0% (99.9–100.0)"

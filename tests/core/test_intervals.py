from collections import Counter
from random import Random

from pytest import approx

from referee.core.intervals import difference, rate, wilson, with_interval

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
        held += not rate(scores).excludes(0.4)
    assert 368 <= held <= 394


def test_a_paired_difference_is_bonett_and_prices():
    found = difference({(WON, WON): 40, (LOST, LOST): 48, (LOST, WON): 9, (WON, LOST): 1})
    reach = 1.96 * ((0.10 + 0.02 - 0.08**2) / 100) ** 0.5
    assert found == approx((8 / 98, 0.08 - reach, 0.08 + reach), abs=1e-4)


def test_three_games_prove_nothing():
    assert not difference({(LOST, WON): 3}).excludes(0)


def test_a_share_is_never_rounded_to_a_certainty():
    assert with_interval(wilson(0.57, 100)) == "57% (47–66)"
    assert with_interval(wilson(1, 10_000)) == "100.0% (99.9–100.0)"

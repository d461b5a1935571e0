"""The rules list the same orders and make the same rulings as those of release 1.1.0."""

import pytest

from tests.games.hex.traces import fingerprint

# Made by running traces.py against release 1.1.0.
RELEASED = {
    ("skirmish", "usual"): "628185c892bda6f0",
    ("skirmish", "slow woods"): "0083fde2cb2fb60f",
    ("skirmish", "cheap"): "a99e02bbd20ae718",
    ("passes", "usual"): "3f36e4f88357da7c",
    ("passes", "slow woods"): "87894c3a2ff3f898",
    ("passes", "cheap"): "37872ca2d132b7b1",
    ("frontier", "usual"): "8815ed3ac70c3666",
    ("frontier", "slow woods"): "1fdb49cbda1223c4",
    ("frontier", "cheap"): "6cd7d59f3cc339e3",
}


@pytest.mark.parametrize(("name", "house"), RELEASED)
def test_a_random_game_has_the_released_orders_steps_and_refusals(name, house):
    assert fingerprint(name, house, 1, 150) == RELEASED[name, house]

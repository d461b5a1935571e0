"""A declared stat, as a game's author uses it."""

import pytest

from referee.core.errors import BadInput
from referee.core.result import Change
from referee.core.stats import Profile, count

PLAYER = Profile("{name}'s {label}", count("morale", "Morale", most=10))


def test_a_number_that_an_older_game_lacks_is_zero():
    ann = {}
    assert [fact.value for fact in PLAYER.facts("Ann", ann)] == [0]
    assert PLAYER.add("Ann", ann, "morale", 2) == [Change("Ann's Morale", "0", "2")]
    assert ann == {"morale": 2}


@pytest.mark.parametrize(
    ("held", "amount", "refusal"), [(9, 2, "above 10"), (1, -2, "below 0"), (None, 1, "not known")]
)
def test_a_command_is_held_to_the_bounds_of_adjust(held, amount, refusal):
    ann = {"morale": held}
    with pytest.raises(BadInput, match=refusal):
        PLAYER.add("Ann", ann, "morale", amount)
    assert ann == {"morale": held}

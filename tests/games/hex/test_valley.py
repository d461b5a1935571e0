"""The built-in map that has rules of its own. benchmarks/maps.py checks its balance."""

from referee import api
from referee.games.hex import scenario


def test_its_rules_and_money_hold_for_that_game_only(night):
    found = night("hex start valley", "hex buy tank A3", "hex show")
    assert found["units"]["A3"]["health"] == 6
    assert found["money"] == {"red": 100 + 50 + 20 - 150, "blue": 100}
    found = night("hex start skirmish --again", "hex buy tank A3", "hex show")
    assert found["units"]["A3"]["health"] == 10
    assert found["money"]["red"] == 100 + 50 + 20 - 100


def test_seeded_games_finish_by_its_last_turn():
    (run,) = api.hex_simulate("valley", games=4, seed=1)["runs"]
    assert sum(run["wins"].values()) == 4
    assert run["turns"]["longest"] <= 20
    assert run["endings"]["conquest"] > 0


def test_the_menu_has_every_map_and_the_older_ones_keep_their_places():
    offered = [option.value for option in scenario.menu()]
    assert offered == ["skirmish", "passes", "frontier", "valley"]
    assert set(offered) == set(scenario.built_in())

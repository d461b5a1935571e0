"""A scenario's [rules] table."""

import pytest

from referee import api
from tests.games.hex.positions import scenario

RULES = "rules = { hex.tank.health = 14, hex.start_money = 5 }"


def tank(facts):
    return facts["units"]["C3"]["health"]


def test_they_set_up_the_map_are_shown_and_hold_for_that_game_only(night):
    started = night(scenario("red tank C3", more=RULES))
    assert started["money"]["blue"] == 5
    assert "hex.tank.health = 14" in started["reminders"][0]
    assert tank(night("hex adjust C3 --health 13", "hex show")) == 13
    assert tank(night(scenario("red tank C3") + " --again", "hex show")) == 10
    assert night("verify")["disagreements"] == []


def test_the_referees_own_rule_outranks_them(night):
    started = night("rules set hex.tank.health=8", scenario("red tank C3", more=RULES))
    assert tank(night("hex show")) == 8
    assert "hex.tank.health" not in started["reminders"][0]
    assert "outrank" in started["reminders"][1]


def test_a_saved_position_keeps_them(night):
    night(scenario("red tank C3", more=RULES), "hex show -o saved.toml")
    assert tank(night("hex start saved.toml --again", "hex show")) == 14


def test_python_gets_them_under_its_own_house_rules():
    scenario("red tank C3", more=RULES)
    assert tank(api.HexGame("map.toml").facts()) == 14
    assert tank(api.HexGame("map.toml", house={"hex.tank.health": 8}).facts()) == 8


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ("{ hex.covr = 2 }", "hex.cover"),
        ("{ hex.cover = 'lots' }", "lots"),
        ("{ quiz.miss_hp = 1 }", "another game"),
        ("3", "[rules]"),
    ],
)
def test_a_fault_is_named(night, rules, named):
    message = night.fails(scenario(more=f"rules = {rules}"))
    assert all(words in message for words in ("map.toml", "`rules`", named))


def test_the_group_s_money_outranks_a_scenario_s_but_not_a_saved_position_s(night):
    usual = night("hex start skirmish")["money"]
    night("hex show -o saved.toml", "rules set hex.start_money=7")
    assert night("hex start skirmish --again")["money"]["blue"] == 7
    assert night("hex start saved.toml --again")["money"] == usual

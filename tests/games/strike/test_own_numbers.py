"""A group's own limits, Base Load and HEAT, changes that end with a shift, and cards' text."""

import shutil

import pytest

from referee import api
from referee.core.display import Figure
from referee.core.errors import BadInput
from referee.engine.running import board
from referee.engine.walkthrough import Done
from tests.driving import ROOT, pick, standings
from tests.games.strike.test_menus import begin, state

RAT = "strike deploy Ann 'Rat atk=2 hp=2 raider hack=2' --ready"


@pytest.fixture
def game(night):
    night("strike start Ann Bo --meltdown-heat 500 --hack-limit 2", RAT)
    return night


def rat(game):
    return pick(game.status("strike")["players"]["Ann"]["units"]["Rat 1"], "atk", "hp")


@pytest.mark.parametrize(
    "last",
    [
        "strike resolve rat reactor",
        "strike resolve rat reactor --hack",
        "strike base-load Bo --heat 200",
        "strike adjust Bo --heat-by 200",
        "strike adjust Bo --hack 3",
    ],
)
def test_whatever_reaches_a_limit_loses(game, last):
    assert "winner" not in game("strike adjust Bo --heat 300")
    found = game(last)
    assert found["winner"] == "Ann"
    assert ("KR12", "house") in standings(found)
    assert pick(game.status("strike"), "over", "winner") == (True, "Ann")
    assert "Bo reached the" in game.text("report --format md")
    assert game("verify")["disagreements"] == []
    game("undo")
    assert not game.status("strike")["over"]


def test_without_a_limit_nobody_loses(night):
    assert "winner" not in night("strike start Ann Bo", "strike adjust Bo --heat 6050 --hack 99")


def test_corrections_end_and_reopen_the_game(game):
    game("strike adjust Bo --heat 499")
    assert game("amend 3 strike adjust Bo --heat 500")["winner"] == "Ann"
    assert "winner" not in game("undo")
    assert game("redo")["winner"] == "Ann"
    assert game.status("strike")["winner"] == "Ann"
    game("strike adjust Bo --name Bodil", "strike adjust Bodil --heat-by -1")
    assert pick(game.status("strike"), "over", "winner") == (False, None)
    game("strike end --winner Bodil", "strike adjust Bodil --heat 900")
    assert game.status("strike")["winner"] == "Bodil"
    assert game("verify")["disagreements"] == []


def test_a_limit_lowered_under_both_players_leaves_no_winner(game):
    game("strike adjust Bo --heat 200", "strike adjust Ann --heat 300")
    assert "Both lose" in game("rules set strike.meltdown_heat=200", "strike shift")["verdict"]
    assert pick(game.status("strike"), "over", "winner") == (True, None)


def test_the_scoreboard_shows_each_reactor_against_its_limits(game):
    game("strike adjust Bo --heat 300")
    assert "Bo: HEAT 300/500 K, HACK 0/2" in game.text("status")
    side = board("strike", state()).blocks[0].sides[1]
    assert list(side.figures) == [Figure("HEAT", 300, 500, True), Figure("HACK", 0, 2, True)]


def test_setup_offers_the_limits_until_one_is_agreed(night):
    walk = begin("start")
    for answer in ("Ann", "Bo", 0, 0):
        walk.answer(answer)
    assert night("strike end", "status")["strike"]["limits"] == {"heat": 0, "hack": 0}
    walk = begin("start")
    for answer in ("Ann", "Bo", "6,000 K", 0):
        walk.answer(answer)
    night("next")
    walk = begin("start")
    walk.answer("Ann")
    assert isinstance(walk.answer("Bo"), Done)
    assert night.status("strike")["limits"] == {"heat": 6000, "hack": 0}


@pytest.mark.parametrize("typed", ["1000", "1000 K", "1,000 K", "1 000k", "+1,000"])
def test_heat_may_be_typed_as_it_is_shown(night, typed):
    night("strike start Ann Bo", "strike raid Bo", ["rules", "set", f"strike.base_load={typed}"])
    assert night(f"strike base-load Bo --heat '{typed}' --raid '{typed}'")["heat"] == 2000
    night("strike base-load Bo", f"strike adjust Bo --heat-by '-{typed.lstrip('+')}'")
    assert night.status("strike")["players"]["Bo"]["heat"] == 2000


@pytest.mark.parametrize("typed", ["1,00 K", "1.5 K", "K", "100 C"])
def test_an_unclear_heat_is_refused(game, typed):
    assert typed in game.fails(f"strike base-load Bo --heat '{typed}'")


def test_a_shift_offers_the_base_load_when_it_is_set_or_raided(game):
    assert not begin("shift").current.result.follow_ups
    game("strike raid Ann")
    (move,) = begin("shift").current.result.follow_ups
    assert (move.kind, move.given) == ("strike.base-load", {"player": "Ann"})
    game("rules set strike.base_load=120")
    move, other = begin("shift").current.result.follow_ups
    assert begin("base-load", **move.given).current.result.data["heat"] == 120
    assert begin("base-load", **other.given).answer("150").result.data["heat"] == 150
    assert game.events()[-1]["inputs"] == {"player": "Bo", "heat": 150}
    assert game("strike base-load Bo --heat 0")["heat"] == 0


def test_heat_per_atk(calculator):
    strike = "strike resolve 'atk=3 hp=1 raider' reactor"
    assert ("K14", "printed") in standings(calculator(strike))
    found = calculator(f"{strike} --rule strike.heat_per_atk=50")
    assert found["heat"] == 150
    assert ("K14", "house") in standings(found)
    raider = api.Personnel("Rat", 3, 1, raider=True)
    assert api.strike(raider, api.Reactor(), house={"strike.heat_per_atk": 50}).heat == 150


def test_a_change_ends_with_its_shift_and_a_lasting_one_outlives_it(game):
    game("strike adjust rat --atk 5 --stats raider=no --until Ann")
    game("strike adjust rat --hp-by 2 --until Bo", "strike adjust rat --atk-by 1")
    assert rat(game) == (6, 4)
    game.forbids("strike resolve rat reactor", "K2")
    game("strike shift")
    assert rat(game) == (3, 4)
    assert game("strike resolve rat reactor")["heat"] == 300
    game("strike shift")
    assert rat(game) == (3, 2)
    assert game("verify")["disagreements"] == []


def test_a_grant_that_ends_may_kill(game):
    game("strike facility Ann Clinic --integrity 2", "strike grant clinic --atk 1")
    game("strike grant clinic --hp 1 --until ann", "strike adjust rat --damage 2")
    found = game("strike shift")
    assert "Rat 1 (Ann) is destroyed" in found["verdict"]
    assert ("KR7", "ruling") in standings(found)
    assert game.status("strike")["facilities"]["Clinic"]["grants"] == [{"adds": {"atk": 1}}]


@pytest.mark.parametrize("what", ["Bo --heat 1", "rat --damage 1", "rat --stats exhausted"])
def test_only_a_units_stats_end_with_a_shift(game, what):
    game.fails(f"strike adjust {what} --until Ann")


def test_a_prompt_offers_the_end_of_a_shift(game):
    walk = begin("adjust", name="rat")
    walk.take_offer("until")
    for answer in ("Bo", "atk_by", "2"):
        walk.answer(answer)
    assert game.status("strike")["effects"]["Rat 1"] == [{"stats": {"atk": 2}, "until": 2}]
    walk = begin("adjust", name="rat")
    walk.answer("damage")
    walk.take_offer("until")
    with pytest.raises(BadInput, match="does not apply to a change that ends with a shift"):
        walk.answer("Bo")


def test_a_cards_text_is_a_reminder_whenever_it_takes_part(game):
    game("strike card Rat --text Gnaws.", "strike card 'Vest hp=1' --gear --text Itches.")
    game("strike card Clinic --facility --text Heals.")
    assert "Vest says: Itches." in game.text("strike equip rat vest")
    for _ in range(2):
        assert "Clinic says: Heals." in game.text("strike facility Bo Clinic --integrity 1")
    shown = game.text("strike resolve rat 'Clinic 2'")
    assert all(text in shown for text in ("Gnaws.", "Itches.", "Heals."))
    assert "Rat says: Gnaws." in game.text("strike deploy Bo rat")


def test_a_frozen_night_with_limits_and_a_class_ability(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-told-once.toml", calculator.file)
    found = calculator("status")
    assert pick(found["strike"], "winner", "ended_by") == ("Ann", "heat")
    assert found["strike"]["players"]["Bo"]["heat"] == 100 + 4 * 100
    assert found["quiz"]["players"]["Ann"]["units"]["Security 1"]["abilities"] == ["zero_day"]
    assert calculator("verify")["disagreements"] == []

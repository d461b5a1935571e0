"""A unit is one thing from its purchase to its end, in the log and in corrections."""

import shutil

from tests.driving import ROOT
from tests.games.hex.positions import scenario
from tests.games.hex.test_records import numbers

NEXT_TURN = ("hex end-turn", "hex end-turn")


def test_a_unit_that_moved_twice_is_one_unit_under_any_of_its_names(night):
    night(scenario("red recon B2", "red tank F1"), "hex move B2 B3", "hex move F1 F2")
    night("hex move B3 C3", "hex adjust C3 --move-to E5")
    for name in ("red recon", "Red Recon B2", "recon b3", "red recon e5"):
        assert numbers(night, name) == [1, 2, 4, 5]
    text = night.text("log red recon")
    assert "tile B2 → B3" in text
    assert text.count("not in play") == 1  # before the game began


def test_a_unit_is_followed_through_an_advance_and_an_evade(night):
    night(
        scenario(
            "red tank C2", "blue sapper C3 health=1", "blue recon E2 armed=true", "red infantry E1"
        )
    )
    night("hex attack C2 C3", "hex attack E1 E2", "hex adjust C3 --health 9")
    night("hex adjust E3 --health 1")
    assert numbers(night, "red tank") == [1, 2, 4]
    assert numbers(night, "blue recon") == [1, 3, 5]
    assert numbers(night, "blue sapper") == [1, 2]


def test_two_tanks_that_stood_on_one_tile_are_told_apart(night):
    night(scenario("red tank D3", "red tank D2"), "hex adjust D3 --remove", "hex move D2 D3")
    assert numbers(night, "Red Tank D3") == [1, 3]
    earlier = "Red Tank D3 (gone in event 2)"
    assert earlier in night.text("log Red Tank D3")
    assert numbers(night, earlier) == [1, 2]
    assert earlier in night.fails("log red tank")


def test_a_bought_unit_is_followed_from_its_purchase_and_not_into_the_next_game(night):
    night(scenario(), "hex buy tank A1", *NEXT_TURN, "hex move A1 A2")
    assert numbers(night, "tank") == [2, 3, 4, 5]
    night(scenario("red tank A2") + " --again", "hex move A2 A3")
    assert numbers(night, "Red Tank A2") == [6, 7]
    assert numbers(night, "Red Tank A1") == [2, 3, 4, 5]


def test_a_battery_is_the_same_after_it_changes_sides(night):
    night(scenario(), "hex adjust C3 --terrain city --owner red --building battery")
    night("hex adjust C3 --owner blue", "hex adjust C3 --health 2")
    assert numbers(night, "red battery") == numbers(night, "battery") == [2, 3, 4]
    assert "side red → blue" in night.text("log battery")


def test_an_amended_move_is_followed_as_corrected(night):
    night(scenario("red recon B2"), "hex move B2 B3", "amend 2 hex move B2 C3", "hex move C3 C4")
    assert numbers(night, "recon") == [1, 2, 4]
    night.fails("log red recon b3")


def test_undoing_a_move_puts_the_unit_back(night):
    night(scenario("red recon B2"), "hex move B2 B3")
    changes = night("undo")["changes"]
    assert {"label": "Red Recon", "before": "B3", "after": "B2"} in changes
    assert "not in play" not in str(changes)


def test_units_are_followed_in_a_session_of_an_earlier_release(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-hex.toml", calculator.file)
    assert numbers(calculator, "blue tank") == [1, 4, 5, 6]

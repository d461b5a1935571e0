"""H1, H4 to H13, H22 and H23."""

import pytest

from referee.commands.catalog import CATALOG
from referee.engine.requests import FrontEnd
from referee.engine.walkthrough import carry_out
from referee.session.finding import find_session
from referee.terminal.grammar import parse
from tests.driving import pick, standings
from tests.games.hex.positions import random_game, scenario
from tests.games.hex.test_fighting import ground

ROUND = ("hex end-turn red", "hex end-turn blue")
CITIES = ground(A2="C", A3="C", A4="C", E1="C")
COLUMN = ["r...r..", "r......", "r......", "r......", "......b"]  # E1 is cut off
RING = [".......", ".rrr...", "rr.r...", "r.r....", "......b"]  # all round C3


def test_h1_h5_hr13_hr16_income(night):
    buildings = 'buildings = { A3 = "Power Plant", A4 = "battery" }'
    found = night(scenario(terrain=CITIES, owners=COLUMN, more=buildings))
    assert found["money"] == {"red": 100 + 50 + 20 + 50, "blue": 100}
    assert night(*ROUND, *ROUND)["money"] == {"red": 460, "blue": 200}
    assert night("status", "hex show")["money"]["red"] == 460  # reopening pays nothing
    assert night(*ROUND)["money"]["red"] == 500


def test_h6_h10_supply(night):
    starving = ["red tank A1", "red infantry A2", "red recon A3", "red infantry A4", "red recon E1"]
    night(
        scenario(*(f"{unit} supply=0" for unit in starving), terrain=ground(A2="C"), owners=COLUMN)
    )

    def supplies():
        return [unit["supply"] for unit in night("hex show")["units"].values()]

    assert supplies() == [2, 3, 1, 2, 0]
    warnings = night("hex end-turn")["reminders"]
    assert supplies() == [1, 2, 0, 1, 0]
    assert "Recon A3" in warnings[0]
    night("hex end-turn")
    assert supplies() == [3, 4, 1, 3, 0]


def test_h8_capture_waits_for_the_end_of_the_turn(night):
    night(scenario("red recon C3"), "hex move C3 C4", "hex move C4 C5")
    assert night("hex show")["owners"] == {"A1": "red", "G5": "blue"}
    night.forbids("hex end-turn blue", "HR16")
    assert night("hex end-turn")["captured"] == ["C5"]


@pytest.mark.parametrize(
    ("units", "marks", "owner"),
    [((), {}, "red"), (("blue recon C3",), {}, None), ((), {"C3": "M"}, None)],
)
def test_h9_surrounding(night, units, marks, owner):
    night(scenario(*units, terrain=ground(**marks), owners=["r......", *RING[1:]]), "hex end-turn")
    assert night("hex show")["owners"].get("C3") == owner


def test_h9_mountains_help_but_not_alone(night):
    walls = dict.fromkeys(("C2", "D2", "D3", "C4", "B3"), "M")
    night(scenario("red recon B1", terrain=ground(**walls)), "hex move B1 B2")
    assert night("hex end-turn")["captured"] == ["B2", "C3"]
    night(scenario(terrain=ground(**walls, B2="M")) + " --again")
    assert night("hex end-turn")["captured"] == []


def test_hr17_and_its_key(night):
    blue_ring = ["r......", *(row.replace("r", "b") for row in RING[1:])]
    night(scenario(owners=blue_ring))
    waiting = night("hex end-turn red --dry-run")
    assert waiting["captured"] == []
    assert ("HR17", "ruling") in standings(waiting)
    assert "hex.surround_on_either_turn" in str(waiting["steps"])
    either = night("hex end-turn red --rule hex.surround_on_either_turn=true")
    assert ("HR17", "house") in standings(either)
    assert night("hex show")["owners"]["C3"] == "blue"
    own_turn = night("undo", "hex end-turn red", "hex end-turn blue")
    assert own_turn["captured"] == ["C3"]
    assert {("H9", "printed"), ("HR17", "ruling")} <= standings(own_turn)


def test_hr11_and_its_key(night):
    night(scenario(owners=["r......", ".......", ".......", "rr.....", ".r....b"]))
    assert night("hex end-turn --dry-run")["captured"] == []
    assert night("hex end-turn --rule hex.edge_counts_as_mountain=true")["captured"] == ["A5"]


def test_h21_a_battery_changes_sides_with_its_city(night):
    owners = ["r......", RING[1], "rrbr...", *RING[3:]]
    night(scenario("blue battery C3", terrain=ground(C3="C"), owners=owners), "hex end-turn")
    assert pick(night("hex show")["units"]["C3"], "side", "supply") == ("red", 2)


def test_h11_hr10_buying(night):
    buildings = 'buildings = { A2 = "factory", E1 = "factory" }\nmoney = { red = 150 }'
    night(scenario(terrain=CITIES, owners=COLUMN, more=buildings))
    for tile in ("A3", "E1", "G5"):
        night.forbids(f"hex buy tank {tile}", "H11")
    assert night("hex buy tank A2")["money"] == 160
    night.forbids("hex buy recon A2", "H11")
    night.forbids("hex move A2 B2", "HR10")
    night("hex buy recon A1 --rule hex.new_units_act=true", "hex move A1 B1")
    assert "$100" in night.forbids("hex buy recon A1", "H11")
    night("hex end-turn")
    assert pick(night("hex show")["units"]["A2"], "health", "supply") == (10, 2)


def test_h4_h12_building(night):
    night(
        scenario(
            "red recon A2",
            "blue tank F4",
            terrain=CITIES,
            owners=COLUMN,
            more="money = { red = 400 }",
        )
    )
    for words in ("factory E1", "factory A1", "battery A2"):
        night.forbids(f"hex build {words}", "H12")
    night("hex build power-plant A2", "hex build battery A3")
    night.forbids("hex build factory A3", "H12")
    night.forbids("hex move A2 A3", "H12")
    assert pick(night("hex show"), "orders", "buildings") == (
        {"A2": "power-plant", "A3": "battery"},
        {},
    )
    found = night(*ROUND, "hex show")
    assert found["buildings"] == {"A2": "power-plant", "A3": "battery"}
    assert (found["units"]["A3"]["health"], found["money"]["red"]) == (6, 300 + 50 + 50 + 20)


def test_h12_h13_what_an_enemy_captures(night):
    buildings = 'buildings = { A2 = "factory", A4 = "factory" }'
    night(scenario("blue recon B3", "blue recon B4", terrain=CITIES, owners=COLUMN, more=buildings))
    night("hex build battery A3", "hex demolish A2", "hex demolish A4")
    assert night("hex show")["buildings"] == {}
    night.forbids("hex buy tank A2", "H11")
    night.forbids("hex demolish A2", "H13")
    found = night("hex end-turn", "hex move B3 A3", "hex move B4 A4", "hex end-turn", "hex show")
    assert pick(found, "orders", "buildings", "demolishing") == ({}, {"A4": "factory"}, {})
    assert found["money"]["red"] == 110 + 50 + 20


def test_hr12_a_battery_being_demolished(night):
    night(
        scenario("red battery A2", "blue tank C2", terrain=CITIES, owners=COLUMN), "hex demolish A2"
    )
    night.forbids("hex special A2 C2", "H13")
    night("hex end-turn")
    night.forbids("hex move C2 A2", "HR1")
    assert "A2" not in night("hex end-turn", "hex show")["units"]


def test_a_game_that_ends_by_h22_after_hr15(night):
    night(scenario("red recon F4", "blue tank C1 supply=2"), "hex move F4 G5")
    found = night("hex end-turn")
    assert pick(found, "winner", "money") == (None, {"red": 150, "blue": 100})
    night.forbids("hex buy tank G5", "HR15")
    assert night("hex end-turn")["money"]["red"] == 200  # the held base pays nothing
    night.forbids("hex buy tank G5", "H11")
    assert night("hex end-turn", "hex end-turn")["winner"] == "red"  # blue's own upkeep ends it
    night.forbids("hex end-turn", "H22")
    assert night("verify")["disagreements"] == []


@pytest.mark.parametrize(
    ("units", "rules", "winner"),
    [
        (["red recon C3", "blue tank F2"], "", "red"),  # a cut-off city counts
        (["red recon D3", "blue tank F2"], "", "blue"),
        (["red recon D3", "blue sapper F2"], "", "draw"),
        (["red battery A2", "blue tank F2"], "", "blue"),
        (["red battery A2", "blue tank F2"], "hex.battery_city_scores=true", "red"),
    ],
)
def test_games_that_end_by_h23(night, units, rules, winner):
    battery = "battery" in units[0]
    owners = ["r......", "r......" if battery else ".......", ".......", ".......", "......b"]
    night(f"rules set hex.last_turn=2 {rules}")
    night(scenario(*units, terrain=ground(A2="C", C3="C"), owners=owners))
    assert night(*ROUND, "hex end-turn")["winner"] is None
    assert pick(night("hex end-turn"), "winner", "turn") == (winner, 2)
    night.forbids("hex end-turn", "H23")
    assert night("verify")["disagreements"] == []


def test_adjust_changes_anything_but_keeps_the_map_possible(night):
    night(scenario("red tank C3", terrain=ground(D3="M", B2="C")))
    night("hex adjust red --money-by -50", "hex adjust C3 --health 4 --facing SE --move-to C4")
    night("hex adjust B2 --owner blue --building battery", "hex adjust --to-play blue --turn 9")
    found = night("hex adjust E1 --unit 'blue recon' --supply 1", "hex show")
    assert (found["money"]["red"], found["turn"], found["to_play"], found["facing"]) == (
        100,
        9,
        "blue",
        {"C4": "SE"},
    )
    assert {tile: unit["health"] for tile, unit in found["units"].items()} == {
        "B2": 6,
        "C4": 4,
        "E1": 4,
    }
    for words in (
        "C4 --move-to D3",
        "C4 --health 11",
        "C4 --building factory",
        "B2 --owner none",
        "red --health 1",
    ):
        night.fails(f"hex adjust {words}")


@pytest.mark.parametrize(("seed", "name"), [(1, "skirmish"), (2, "passes"), (3, "frontier")])
def test_random_legal_play_reaches_the_end_and_verifies(night, seed, name):
    orders, final = random_game(seed, name)
    session = find_session()
    for words in (("start", name), *orders):
        carry_out(FrontEnd(CATALOG), session, parse(CATALOG, ["hex", *words]))
    assert final["winner"] in ("red", "blue", "draw")
    assert night.status("hex") == final
    assert night("verify")["disagreements"] == []

"""Movement and H14 to H21. On the open map, C3's neighbours are C2, D2, D3, C4, B3 and B2."""

import pytest

from tests.driving import pick, standings
from tests.games.hex.positions import OPEN, scenario

HEALTHS = ("attacker_health", "defender_health")


def ground(**marks):
    rows = [list(row) for row in OPEN]
    for tile, mark in marks.items():
        rows[int(tile[1]) - 1][ord(tile[0]) - ord("A")] = mark
    return ["".join(row) for row in rows]


def units(night):
    return night("hex show")["units"]


def test_hr1_paths(night):
    night(scenario("red tank C3", "red recon C4", "blue recon D3", terrain=ground(C2="M", B3="F")))
    for end in ("C2", "C4", "D3", "C1", "F3"):
        night.forbids(f"hex move C3 {end}", "HR1")
    assert night("hex move c3 c5 --dry-run")["moves"] == 0  # through a friend
    assert night("hex move C3 B3 --dry-run")["moves"] == 1
    assert night("hex move C3 B3 --rule hex.forest_moves=2")["moves"] == 0
    night.forbids("hex move D3 E3", "HR16")
    assert "off the map" in night.fails("hex move C4 Z9")
    assert "no unit" in night.fails("hex move A2 A3")


@pytest.mark.parametrize(("health", "damage"), [(1, 1), (5, 3), (9, 5)])
def test_h15_rounds_up(calculator, health, damage):
    assert calculator(f"hex fight 'tank {health}' tank")["defender_health"] == 10 - damage


def test_the_preview_is_the_result(night):
    night(scenario("red tank C3", "blue tank D3"))
    before = night.content()
    assert pick(night("hex preview C3 D3"), *HEALTHS) == (7, 5)
    assert night.content() == before
    assert pick(night("hex attack C3 D3"), *HEALTHS) == (7, 5)


def test_h14_hr2_one_action_and_the_moves_left(night):
    night(scenario("red tank C3", "red tank A3", "blue recon D3", "blue tank C2"))
    night("hex attack C3 D3")
    assert pick(units(night)["D3"], "side", "moves") == ("red", 1)  # it advanced
    night.forbids("hex react D3 N", "H14")
    night("hex move D3 E3", "hex move A3 C3")
    night.forbids("hex attack C3 C2", "H14")
    night("hex react C3 N")


@pytest.mark.parametrize("mark", "FC")
def test_h3_cover_helps_only_the_unit_attacked(night, mark):
    night(
        scenario(
            "red tank C3", "red tank D2 health=1", "blue tank D3", terrain=ground(C3=mark, D3=mark)
        )
    )
    assert pick(night("hex preview C3 D3"), *HEALTHS) == (7, 6)
    assert pick(night("hex preview C3 D3 --special"), *HEALTHS) == (10, 5)  # HR3: 5 + 1 - 1
    assert night("hex preview D2 D3")["defender_health"] == 9
    assert ("H3", "assumed") in standings(night("hex attack C3 D3"))


def test_h16_without_supply(night):
    night(scenario("red tank C3 supply=1", "blue tank D3 supply=0"))
    night.forbids("hex react C3 N", "H16")
    assert pick(night("hex attack C3 D3"), *HEALTHS) == (10, 5)


def test_h17_hr5_hr8_overwatch(night):
    night(scenario("red tank C3", "blue tank C2", "blue tank D2"), "hex react C3 north")
    night.forbids("hex move C3 C4", "HR2")
    night("hex end-turn")
    assert pick(night("hex preview C2 C3"), *HEALTHS) == (5, 7)
    assert pick(night("hex preview C2 C3 --rule hex.overwatch_also_counters=true"), *HEALTHS) == (
        1,
        7,
    )
    assert pick(night("hex preview D2 C3"), *HEALTHS) == (7, 5)  # unwatched
    assert pick(night("hex preview C2 C3 --special"), *HEALTHS) == (10, 4)
    night("hex end-turn")
    assert units(night)["C3"]["reaction"] is None


def test_hr6_infantry_joins_in_one_after_another(night):
    night(
        scenario(
            "red tank C3", "red infantry B2", "red infantry D2", "red infantry C4", "blue tank C2"
        )
    )
    night("hex react B2 N", "hex react D2 NW", "hex react C4 N", "hex end-turn")
    assert pick(night("hex preview C2 C3"), *HEALTHS) == (0, 8)  # 10 - 3 - 3, hits for 2, takes 4
    assert pick(night("hex preview C2 C3 --rule hex.infantry.watches=1"), *HEALTHS) == (4, 6)


def test_h18_hr7_evade(night):
    night(scenario("red recon C3", "red infantry B2", "blue tank C2", "blue recon D2"))
    night("hex react C3", "hex react B2 NE", "hex end-turn")
    assert night("hex preview C2 C3 --special")["evaded_to"] == "C4"
    assert night("hex preview C2 C3 --evade-to b3")["evaded_to"] == "B3"
    night.forbids("hex attack C2 C3 --evade-to B2", "HR7")
    night("hex special D2 C3", "hex adjust C4 --terrain mountain", "hex attack C2 C3")
    found = units(night)
    assert pick(found["D3"], "health", "supply", "reaction") == (4, 3, None)  # raided, then SE
    assert pick(found["C2"], "health", "moves") == (10, 1)


def test_hr7_a_cornered_recon_is_hit_and_attacking_cancels_evade(night):
    night(
        scenario(
            "red recon A5", "red recon D3", "blue tank A4", "blue recon E3", terrain=ground(B5="M")
        )
    )
    night("hex react A5", "hex react D3")
    night.forbids("hex special D3 E3", "H14")
    night("hex attack D3 E3")
    assert units(night)["D3"]["reaction"] is None
    night("hex end-turn")
    assert night("hex attack A4 A5")["defender_health"] == 0


def test_h19_self_destruct(night):
    night(
        scenario(
            "red sapper C3 supply=2",
            "red infantry B2",
            "blue tank C2 health=5",
            "blue recon D2",
            terrain=ground(C2="F"),
        )
    )
    night("hex react C3", "hex react B2 NE")
    night.forbids("hex move C3 C4", "H19")
    night("hex end-turn")
    assert "rS4¹*" in night.text("hex show")
    assert pick(night("hex preview C2 C3"), *HEALTHS, "advances") == (1, 0, True)
    assert pick(night("hex preview D2 C3"), *HEALTHS, "advances") == (0, 0, False)
    night("hex special C2 C3 --rule hex.tank.bonus=0")
    assert pick(units(night)["C3"], "health", "reaction") == (1, "self-destruct")
    night("hex special D2 C3")
    assert pick(units(night)["C3"], "supply", "reaction") == (0, None)


def test_a_tank_never_fires_and_moves(night):
    night(scenario("red tank C3", "red tank E2", "blue recon D3"), "hex move E2 E3")
    night.forbids("hex special E3 D3", "H14")
    night("hex special C3 D3")
    assert set(units(night)) == {"C3", "E3"}  # HR4: no advance
    night.forbids("hex move C3 D3", "HR2")


def test_h7_hr9_infantry_resupplies_a_stranded_unit(night):
    night(scenario("red tank C3 supply=0", "red infantry C4", "red recon B4"))
    night.forbids("hex move C3 C2", "H7")
    night.forbids("hex special C4 B4", "HR9")
    night("hex special C4 C3", "hex move C3 C2", "hex move C4 E4")
    assert (units(night)["C2"]["supply"], units(night)["E4"]["supply"]) == (1, 3)


def test_a_field_repair(night):
    night(scenario("red sapper C3", "red tank C4 health=7", "red recon C2"))
    night.forbids("hex special C3 C2", "H14")
    night("hex special C3 C4", "hex react C4 N")
    found = night("hex show")
    assert (
        found["units"]["C4"]["health"],
        found["units"]["C3"]["moves"],
        found["money"]["red"],
    ) == (9, 1, 130)


def test_h20_repair(night):
    hurt = [f"red tank {tile} health=5" for tile in ("A1", "A2", "B1", "E3")]
    night(scenario(*hurt, terrain=ground(B1="C", E3="C")))
    night.forbids("hex repair A2", "H20")
    night.forbids("hex repair E3", "H20")
    assert night("hex repair A1")["health"] == night("hex repair B1")["health"] == 8
    night.forbids("hex move B1 B2", "HR2")
    assert night("hex show")["money"]["red"] == 110


def test_h2_h21_hr12_a_battery(night):
    blue = ["blue tank " + tile for tile in ("B2", "B3", "D1", "F1")]
    owners = ["rr.....", *["......."] * 3, "......b"]
    night(
        scenario(
            "red battery B1 health=5", *blue, terrain=ground(B1="C", C1="M", C2="M"), owners=owners
        )
    )
    for line, rule in [
        ("special B1 B2", "H14"),
        ("special B1 F1", "H14"),
        ("special B1 D1", "H2"),
        ("attack B1 B2", "H14"),
        ("move B1 A1", "H21"),
        ("react B1", "H21"),
        ("buy battery A1", "H21"),
    ]:
        night.forbids(f"hex {line}", rule)
    assert (night("hex sight B1 D1")["clear"], night("hex sight B1 B3")["clear"]) == (False, True)
    assert pick(night("hex special B1 B3"), *HEALTHS) == (5, 6)
    night("hex end-turn")
    assert pick(night("hex attack B2 B1"), *HEALTHS) == (10, 1)
    night("hex move B2 A2", "hex move B3 B2", "hex attack B2 B1")
    found = night("hex show")
    assert ("B1" in found["units"], found["buildings"]) == (False, {})


@pytest.mark.parametrize(
    ("words", "healths"),
    [
        ("'tank 7' infantry --cover --armed", (4, 5)),
        ("tank infantry --special --armed --helper 6", (10, 0)),
        ("tank tank --helper 6 --helper 2 --no-supply", (6, 7)),
        ("tank recon --armed", (10, 4)),
        ("tank recon --armed --cornered", (10, 0)),
        ("infantry sapper --armed --cover", (2, 0)),
        ("battery tank", (6, 6)),
    ],
)
def test_a_fight_with_no_map(calculator, words, healths):
    assert pick(calculator(f"hex fight {words}"), *HEALTHS) == healths


def test_show_tells_what_a_unit_can_do(night):
    night(scenario("red tank A2", "blue tank A3", terrain=ground(B1="M", B2="M")))
    can = night("hex show A2")["can"]
    assert (can["move"]["tiles"], can["attack"]["tiles"], can["special"]["tiles"]) == (
        ["A1"],
        ["A3"],
        ["A3"],
    )
    assert "H20" in can["repair"]["locked"]


def test_h12_no_advance_into_ones_own_battery_site(night):
    owners = ["rr.....", ".rr....", ".......", ".......", "......b"]
    night(
        scenario(
            "blue recon C3", "red infantry C4", "red tank B2", terrain=ground(C2="C"), owners=owners
        )
    )
    night(
        "hex end-turn", "hex react C3", "hex end-turn", "hex build battery C2", "hex attack C4 C3"
    )
    assert pick(night("hex attack B2 C2"), "defender_health", "advances") == (0, False)
    night("hex end-turn", "hex end-turn")
    assert {tile: unit["type"] for tile, unit in units(night).items()} == {
        "B2": "tank",
        "C2": "battery",
        "C4": "infantry",
    }

"""Moving and attacking in one order, what menus and taps offer, and what a refusal names."""

from random import Random

import pytest

from referee import api
from referee.commands.catalog import CATALOG
from referee.core.errors import RefereeError
from referee.engine.requests import FrontEnd, Request
from referee.engine.rulebook import house_rules
from referee.engine.walkthrough import Walkthrough, carry_out
from referee.games.hex.game import GAME
from referee.session.finding import find_session
from referee.terminal.grammar import parse
from tests.driving import pick
from tests.games.hex.positions import scenario
from tests.games.hex.test_fighting import ground


def table():
    state = find_session().history.state
    return state, house_rules("hex", state, {})


def tapped(tile):
    return {move.label: move for move in GAME.tile_moves(*table(), tile)}


def walk(line):
    request = parse(CATALOG, line.split())
    return Walkthrough(FrontEnd(CATALOG), find_session(), request)


def offered(prompt):
    return [option.value for option in prompt.options if not option.out]


def test_a_distant_attack_needs_its_flag_and_is_one_event(night):
    before = night(scenario("red tank C2", "blue recon C4"), "hex show")["units"]
    assert "not next to C2" in night.forbids("hex attack C2 C4", "H15")
    seen = night("hex preview C2 C4 --approach")["verdict"]
    found = night("hex attack C2 C4 --approach")
    assert seen == f"Preview: {found['verdict']}"
    assert night.events()[-1]["inputs"] == {"from_tile": "C2", "to_tile": "C4", "via": "C3"}
    assert "moves to C3. Red Tank C3 attacks Blue Recon C4" in night.events()[-1]["summary"]
    assert pick(night("hex show")["units"]["C4"], "side", "moves") == ("red", 0)
    assert night("verify")["disagreements"] == []
    assert night("undo", "hex show")["units"] == before


def test_the_approach_keeps_a_move_for_the_attack(night):
    night(scenario("red tank C1", "blue recon C4"))
    assert "hex.tank.moves" in night.forbids("hex attack C1 C4 --approach", "H14")
    night.forbids("hex attack C1 C4 --via C3", "H14")
    night.forbids("hex attack C1 C4 --via C2", "H15")
    night.fails("hex preview C1 C4 --special --via C2")


def test_the_best_approach_avoids_overwatch_and_a_prompt_offers_each(night):
    night(scenario("red recon C1", "blue tank C4 health=2"), "hex adjust C4 --facing N")
    assert night("hex preview C1 C4 --via C3")["attacker_health"] == 3
    assert night("hex preview C1 C4 --approach")["attacker_health"] == 4
    asking = walk("hex attack C1 C4")
    prompt = asking.step()
    assert (offered(prompt), prompt.suggested) == (["B3", "D3", "C3"], "B3")
    assert prompt.options[2].label == "C3  Blue Tank destroyed, Red Recon 4 → 3 (from C3)"
    asking.answer("B3")
    assert night.events()[-1]["inputs"]["via"] == "B3"


def test_the_shorthand_moves_and_attacks_and_completes_only_what_is_legal(night):
    night(scenario("red tank C2", "red sapper A2", "blue recon C4", "blue tank G1"))
    expand, complete = GAME.shorthand.expand, GAME.shorthand.complete
    attack = ["attack", "--ask-first", "c2", "c4", "--via", "c3"]
    assert expand(*table(), ["c2", "c3", "c4"]) == attack
    assert complete(*table(), ["attack"]) == ["c2"]
    assert complete(*table(), ["attack", "c2"]) == ["c4"]
    assert complete(*table(), ["c2", "c3"]) == ["c4"]
    assert complete(*table(), ["buy", "tank"]) == ["a1"]
    assert complete(*table(), ["build"]) == []
    assert complete(*table(), ["buy", "tank", "a1"]) == []
    assert complete(*table(), ["react", "c2"]) == ["n", "ne", "se", "s", "sw", "nw"]
    assert complete(*table(), ["react", "g1"]) == []


def test_menus_offer_only_what_can_be_done_and_no_shifting_digits(night):
    night(scenario("red tank C3", "red infantry C2", "red sapper A5", "blue recon D3"))
    prompt = walk("hex attack").step()
    assert offered(prompt) == ["C2", "C3"]
    assert {option.key for option in prompt.options} == {" "}
    assert offered(walk("hex attack C3").step()) == ["D3"]
    assert offered(walk("hex special").step()) == ["C3"]
    night("hex adjust red --money 99")
    with pytest.raises(RefereeError, match=r"hex\.unit_cost"):
        walk("hex buy").step()


def test_a_preview_offers_the_range_action_as_a_key(night):
    night(scenario("red tank C3", "blue tank D3"))
    asking = walk("hex preview")
    assert asking.step().name == "from_tile"
    asking.take_offer("special")
    asking.answer("C3")
    assert asking.answer("D3").result.data["defender_health"] == 10 - 5 - 1


def test_overwatch_lists_every_tile_it_watches(night):
    night(scenario("red infantry C3", terrain=ground(D2="M")))
    assert walk("hex react C3").step().options[0].label == "N  watches B2, C2 and D2"
    assert night("hex react C3 N")["verdict"].endswith("watching B2, C2 and D2.")
    shown = night.text("hex show")
    assert "overwatch N on B2, C2 and D2" in shown
    assert (shown.count("_!/"), shown.count("^!/")) == (2, 1)


@pytest.mark.parametrize(
    ("setting", "order", "key"),
    [
        ("", "special A2 A3", "battery.min_range"),
        ("", "special A2 G1", "battery.max_range"),
        ("", "attack A2 A3", "battery.moves"),
        ("", "move D1 D4", "tank.moves"),
        ("rules set hex.forest_moves=3", "move D1 D2", "forest_moves"),
        ("hex move D1 D3", "move D3 D4", "tank.moves"),
        ("", "special C1 D1", "tank.supply"),
        ("hex buy tank A1", "move A1 B1", "new_units_act"),
        ("hex adjust red --money 0", "buy tank A1", "unit_cost"),
    ],
)
def test_a_refusal_names_the_key_that_decided(night, setting, order, key):
    units = ("red battery A2", "red tank D1", "red infantry C1", "blue tank A3", "blue tank G1")
    owners = ["r......", "r......", ".......", ".......", "......b"]
    night(scenario(*units, terrain=ground(A2="C", D2="F"), owners=owners), setting or "status")
    assert f"(hex.{key})" in night.fails(f"hex {order}", 1)


def test_a_tap_gives_targets_previews_and_buttons_with_reasons(night):
    night(scenario("red tank C2", "blue tank C4"))
    moves = tapped("C2")
    attack = moves["Attack Blue Tank C4"]
    assert (attack.target, attack.given["via"]) == ("C4", "C3")
    assert attack.preview.endswith("Blue Tank C4 drops to 5; Red Tank C3 drops to 7.")
    assert moves["Fire"].locked == "No enemy is in reach."
    assert "H20" in moves["Repair ($20)"].locked
    assert not moves["Overwatch"].locked
    done = carry_out(FrontEnd(CATALOG), find_session(), Request(CATALOG[attack.kind], attack.given))
    assert done.result.verdict == attack.preview
    assert all(move.locked for move in tapped("C3").values())
    assert all("red's turn" in move.locked for move in tapped("C4").values())
    assert tapped("F1") == {}


def test_a_tap_on_a_site_buys_builds_or_demolishes(night):
    owners = ["r......", "r......", "r......", ".......", "......b"]
    terrain = ground(A2="C", A3="C", E1="C")
    night(scenario("red battery A3", "blue tank C3", terrain=terrain, owners=owners))
    assert [move.locked for move in tapped("A1").values()] == [""] * 4
    assert [move.given["kind"] for move in tapped("A2").values()] == [
        "factory",
        "power-plant",
        "battery",
    ]
    assert "not red's" in tapped("E1")["Build factory ($100)"].locked
    assert not tapped("A3")["Demolish battery"].locked
    assert tapped("A3")["Fire on Blue Tank C3"].preview.startswith("Blue Tank C3 drops to 6")
    night("hex end")
    assert tapped("A1") == {}


def test_taps_offer_exactly_the_legal_orders_through_random_play(night):
    night("hex start skirmish")
    rng, game = Random(4), api.HexGame("skirmish")
    tiles = [f"{column}{row}" for column in "ABCDEFG" for row in range(1, 6)]
    for _ in range(40):
        now = table()
        taps = {
            (move.kind.removeprefix("hex."), *sorted(move.given.values()))
            for tile in tiles
            for move in GAME.tile_moves(*now, tile)
            if not move.locked and "via" not in move.given
        }
        legal = game.orders()
        # A button for a reaction or a range action leaves its aim to a prompt.
        expected = {
            (verb, words[0]) if verb in ("react", "special") else (verb, *sorted(words))
            for verb, *words in legal[:-1]
        }
        assert {tap for tap in taps if tap[0] != "special" or len(tap) == 2} == expected
        order = rng.choice(legal)
        game = game.after(*order)
        night(["hex", *order])


def test_the_map_says_who_is_idle_short_of_supply_or_cut_off(night):
    night(scenario("red tank C2 supply=1", "red recon E2", "blue tank C4"), "hex react E2")
    night("hex adjust E2 --owner red")
    hexmap = GAME.board(*table()).blocks[-1]
    units = {tile.name: tile.unit for tile in hexmap.tiles if tile.unit}
    assert [name for name, unit in units.items() if unit.yet_to_act] == ["C2"]
    assert [name for name, unit in units.items() if unit.low_supply] == ["C2"]
    assert [tile.name for tile in hexmap.tiles if tile.owner and not tile.connected] == ["E2"]


def test_ending_a_turn_names_the_idle_then_the_captures_and_income(night):
    night(scenario("red tank C2 supply=1", "red recon E2 supply=1", "red sapper F1"))
    night("hex react F1", "hex adjust E2 --supply-by 2")
    assert [block.text for block in walk("hex end-turn").step().intro] == [
        "Yet to act: Tank C2 and Recon E2.",
        "Red Tank C2 is on 1 supply and will be defenceless (H10).",
    ]
    found = night("hex end-turn")
    assert "Red captures C2, E2 and F1. Blue earns $50 (base $50)." in found["verdict"]
    assert found["reminders"] == ["Red Tank C2 has no supply, and is defenceless (H16)."]

"""Hex in the guided table."""

from tests.games.hex.positions import scenario
from tests.screen import ENTER, guided_table


def test_the_quick_prompt_asks_before_an_attack_that_destroys_the_attacker(night):
    night(scenario("red recon C2 health=1", "blue tank C3"))
    with guided_table(rows=24) as screen:
        screen.answer("", "x", "Turn 1, red:", "c2 c3\r").see("Red Recon C2 is destroyed")
        screen.answer("Attack anyway?", ENTER).see("Turn 1, red:")
        assert len(night.events()) == 1
        screen.answer("", "c2 c3\r", "Attack anyway?", "y").see("Event 2")
    assert night.events()[1]["inputs"] == {"from_tile": "C2", "to_tile": "C3"}


def test_a_hint_offers_its_order_and_the_reply_is_listed_under_the_map(night):
    order = night("hex start skirmish --computer blue --seed 1", "hex hint")["order"]
    with guided_table(rows=24) as screen:
        screen.answer("", "k", "give this order", "y", "Event 2", "t", "End red's turn", "y")
        assert "__A__" in screen.see("The computer, as blue:").text
    assert night.events()[1]["kind"] == f"hex.{order[0]}"


def test_a_reply_that_was_set_off_elsewhere_leaves_the_map_in_view(night):
    night("hex start skirmish --computer blue --seed 1", "hex end-turn")
    with guided_table(rows=24) as screen:
        assert "__A__" in screen.see("The computer, as blue: ").text


def test_a_turns_many_changes_leave_the_whole_valley_and_the_keys_in_view(night):
    red = ("move B2 C3", "move B3 D2", "move A2 C2", "build power-plant A1", "end-turn")
    blue = ("move G2 F2", "move G3 E4", "move H3 F3", "end-turn")
    changes = night("hex start valley", *(f"hex {order}" for order in (*red, *blue)))["changes"]
    assert len(changes) > 10
    with guided_table(rows=24) as screen:
        text = " ".join(screen.text.split())
    assert "a1" in text and "h4" in text and "looks elsewhere" not in text
    assert [each for each in changes if f"{each['before']} → {each['after']}" not in text] == []

"""Where `why` and `rules` send a player in the game's own rules."""

import pytest

from referee.core.result import Standing
from referee.engine import rulebook


@pytest.mark.parametrize(
    ("rule", "heading"),
    [
        ("S5", "Rolling & Resolving"),
        ("S6", "Resolve the Situation"),
        ("S7", "Defender Return Calculator"),
        ("K2", "Declaring a strike"),
        ("K5", "Blocking"),
        ("K6", "Protection"),
        ("K12", "Unblocked strikes"),
        ("K15", "A worked exchange"),
        ("Q2", "Range and cost"),
        ("Q9", "The three phases"),
        ("Q10", "Damage"),
        ("Q15", "Attacking a base"),
    ],
)
def test_a_printed_rule_is_given_with_its_heading(calculator, rule, heading):
    assert f"print {rule} under “{heading}”." in calculator.text(f"rules {rule}")
    assert calculator(f"rules {rule}")["rules"][0]["heading"] == heading


def test_hex_and_our_rulings_have_no_heading_and_every_other_rule_has(calculator):
    for rule in (
        rule for game in ("situation", "strike", "quiz", "hex") for rule in rulebook.rules(game)
    ):
        assert bool(rule.heading) == (rule.standing is Standing.PRINTED and rule.game != "hex")
    for topic in ("hex", "SR1"):
        assert "own rules print" not in calculator.text(f"rules {topic}")


def test_why_gives_the_headings_of_the_rules_that_it_used(night):
    night("situation roll 14 1")
    assert night("why")["headings"] == {
        "S1": "Rolling & Resolving",
        "S3": "Rolling & Resolving",
        "S6": "Resolve the Situation",
        "S7": "Defender Return Calculator",
    }
    assert "S1 and S3 under “Rolling & Resolving”;" in night.text("why")

"""Steps and rows that say nothing new, and hints that are commands."""

from referee.core.result import Standing, Step, obvious


def test_a_step_that_explains_nothing_is_only_in_json_and_why(night):
    dull = "The exercise gives the Attackers 100 points."
    assert dull in [
        step["text"] for step in night("situation start --exercise invoice --dry-run")["steps"]
    ]
    assert dull not in night.text("situation start --exercise invoice")
    assert dull in night.text("why")


def test_an_assumed_number_is_always_shown(night):
    assert "The Attackers start with 100 points. [assumed:" in night.text("situation start")


def test_only_a_printed_step_can_be_obvious():
    steps = [obvious(Step("S6", "Words.", standing)) for standing in Standing]
    assert [step.standing for step in steps if step.obvious] == [Standing.PRINTED]


def test_a_row_that_repeats_the_verdict_is_only_in_json(calculator):
    assert "On the table" not in calculator.text("budget 37")
    assert calculator("budget 37")["changes"] == [
        {"label": "Defenders", "before": "37", "after": "47"}
    ]


def test_the_next_brief_is_offered_as_a_command(night):
    night("situation start --exercise invoice")
    printed = night.text("situation roll 14 9")
    assert "open round 2 with its brief\n  referee situation brief\n" in printed
    assert "`situation brief`" not in printed

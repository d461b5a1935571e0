"""Endings that go by the merit of the choices, and the consequences that follow them."""

from pathlib import Path

import pytest

from tests.driving import ROOT

ROUND = """
[[round]]
brief = "So."
[[round.choice]]
name = "Sound {0}"
merit = 2
[[round.choice]]
name = "Rash {0}"
"""
CLOSE = """
[[ending]]
title = "Good"
when = { merit = 6 }
[[ending]]
title = "Poor"
[[consequence]]
text = "The vans were late."
when = { chose = "Rash 1" }
[[consequence]]
text = "Everybody went home."
"""


@pytest.fixture
def story(night):
    text = 'name = "Four"' + "".join(map(ROUND.format, range(1, 5))) + CLOSE
    Path("four.toml").write_text(text, encoding="utf-8")
    night("situation start --exercise four.toml")
    return night


@pytest.mark.parametrize(
    ("chosen", "ending"),
    [
        ("rash sound sound sound", "Good"),
        ("sound rash rash sound", "Poor"),
        ("sound sound", "Good"),  # 4 in half the rounds is as good as 8
        ("sound rash", "Poor"),
        ("", "Poor"),
    ],
)
def test_merit_decides_the_ending_and_is_scaled_in_a_short_game(story, chosen, ending):
    for choice in chosen.split():
        story(f"situation choose {choice}", "situation roll 10 10")
    found = story("situation end")
    late = ["The vans were late."] if chosen.startswith("rash") else []
    assert (found["ending"], found["consequences"]) == (ending, [*late, "Everybody went home."])


def test_the_report_and_the_pack_have_the_consequences_and_only_the_referee_has_merit(story):
    assert "merit" not in story.text("situation choose rash") + story.text("status")
    story("situation roll 10 10", "situation end", "situation exercises four.toml -o pack.html")
    assert "The vans were late." in story.text("report --format md")
    assert "The vans were late." in Path("pack.html").read_text(encoding="utf-8")
    assert story("situation exercises four.toml")["warnings"] == []


def test_an_ending_with_a_round_s_title_is_counted_apart(calculator):
    text = 'name = "X"' + ROUND.format(1).replace("brief", 'title = "Good"\nbrief') + CLOSE
    Path("x.toml").write_text(text, encoding="utf-8")
    (found,) = calculator("situation simulate x.toml --games 20 --jobs 1")["runs"]
    assert (found["reached"]["Good"], found["endings"]) == (1, {"Good": 0, "Poor": 1})


def test_the_frozen_exercise_with_merit_still_ends_by_it(night):
    night(["situation", "start", "--exercise", str(ROOT / "tests/formats/exercise-1-merit.toml")])
    night(
        "situation choose wait", "situation roll 3 9", "situation choose ring", "situation roll 3 9"
    )
    last = night("situation roll 3 9")
    assert last["ending"] == "A wet floor"
    assert last["consequences"] == ["The hospitals' orders went out two days late."]

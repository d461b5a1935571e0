"""SR9: a correction moves the rolls, and everything else stays with its own round."""

from pathlib import Path
from random import Random

import pytest

from referee.session.store import Session
from tests.driving import run

ROUNDS = 5
DICE = {"breach": "15 2", "draw": "10 10", "stop": "1 12"}


def write_exercise():
    """Each later round has one version for after a breach, and one for otherwise."""
    parts = ['name = "Forks"']
    for n in range(1, ROUNDS + 1):
        after = f"{{ breached = {[f'{n - 1}{version}' for version in 'ab'[: n - 1]]} }}"
        for version, key in (("a", "when"), ("b", "unless"))[: 1 + (n > 1)]:
            parts += ["[[round]]", f'title = "{n}{version}"', 'brief = "So."']
            parts += [f"{key} = {after}"] * (n > 1)
            parts += ["[[round.choice]]", f'name = "Pick {n}{version}"']
    Path("forks.toml").write_text("\n".join(parts), encoding="utf-8")


@pytest.fixture
def forks(night):
    write_exercise()
    night("situation start --exercise forks.toml")
    return night


def story(night):
    """The title and choice of each round that is played, coming or waiting."""
    game = Session(night.file).state["situation"]
    track = game["story"]
    coming = {"place": track["coming"], "choice": track["choice"]}
    rounds = [*track["played"].values(), coming, *game.get("waiting", {}).values()]
    titles = [each["title"] for each in game["exercise"]["rounds"]]
    return [(titles[each["place"] - 1], each["choice"]) for each in rounds if each["place"]]


def test_a_choice_counts_when_its_round_s_roll_is_struck_out(forks):
    forks("situation choose 1a", "situation roll 10 10", "situation roll 15 2", "amend 3 --void")
    assert story(forks) == [("1a", "Pick 1a"), ("2a", "")]


def test_a_roll_that_is_slipped_in_moves_the_next_one_on(forks):
    forks("situation roll 10 10", "situation choose 2b", "situation roll 11 11")
    forks("amend 3 --before situation roll 9 9")
    assert story(forks) == [("1a", ""), ("2b", "Pick 2b"), ("3b", ""), ("4b", "")]


def test_a_choice_is_slipped_into_the_round_that_was_really_played(forks):
    forks("situation roll 10 10", "situation roll 11 11", "amend 2 situation roll 15 2")
    assert "Pick 2b" in forks.fails("amend 3 --before situation choose 2a")
    forks("amend 3 --before situation choose 2b")
    assert story(forks)[:2] == [("1a", ""), ("2b", "Pick 2b")]


def test_a_seal_whose_round_would_be_over_is_named(forks):
    forks("situation seal attackers Wait")
    assert "event 2" in forks.forbids("amend 2 --before situation roll 9 9", "SR9")


def test_amending_a_purchase_says_that_the_roll_can_be_amended_first(night):
    night("situation buy defenders Net --cost 1 --bonus 2", "situation roll 9 9 --use Net")
    refusal = night.fails("amend 1 situation buy defenders Wall --cost 1 --bonus 2")
    assert "event 2" in refusal and "amend it first" in refusal


@pytest.mark.parametrize("seed", range(25))
def test_after_any_corrections_no_round_comes_twice_and_every_choice_counts(forks, seed):
    """The model is the number of rolls in force, and the choices in force."""
    dice, rolls, choices = Random(seed), [], {}
    for _ in range(14):
        roll = f"situation roll {dice.choice(list(DICE.values()))}"
        deed = dice.choice(["roll", "roll", "choose", "choose", "void", "slip", "replace"])
        target = dice.choice([*rolls, *choices] if deed == "slip" and rolls else rolls or [0])
        coming = story(forks)[len(rolls) :][:1]
        line = {
            "roll": roll,
            "choose": f"situation choose {coming[0][0] if coming else 'none'}",
            "void": f"amend {target} --void",
            "slip": f"amend {target} --before {roll}",
            "replace": f"amend {target} {roll}",
        }[deed]
        if run(line).status:
            assert not target or len(rolls) == ROUNDS, line
            continue
        n = forks.events()[-1]["n"]
        if deed == "choose":
            choices[n] = coming[0][0]
        elif deed == "void":
            rolls.remove(target)
        elif deed != "replace":
            rolls.append(n)
        found = story(forks)
        assert forks.status("situation")["round"] == len(rolls)
        assert len({title[0] for title, _ in found}) == len(found)
        assert {title for title, choice in found if choice} == set(choices.values())
    assert forks("verify")["disagreements"] == []

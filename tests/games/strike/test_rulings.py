"""Quick rulings, on untracked units."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import api
from tests.driving import pick, standings

UNHURT = {"damage_taken": 0, "destroyed": False}


def hit(damage, destroyed=False):
    return {"damage_taken": damage, "destroyed": destroyed}


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("'atk=1 raider exhausted' reactor", "K1"),
        ("'atk=1 raider orientation' reactor", "K1"),
        ("'atk=1 raider stationed' reactor", "K1"),
        ("atk=1 reactor", "K2"),
        ("atk=1 'facility integrity=4'", "K2"),
        ("'Senior Guard raider=no' reactor", "K2"),
        ("ranger 'facility integrity=4' --squad-leader", "K3"),
        ("ranger 'facility integrity=4' --blocker 'TRT Squad Leader'", "K3"),
        ("ranger reactor --lockdown", "K4"),
        ("ranger watchman --lockdown", "K4"),
        ("ranger reactor --blocker 'watchman unstationed'", "K5"),
        ("ranger reactor --blocker 'watchman exhausted'", "K5"),
        ("'operative raider' reactor --blocker 'Reactor Operator'", "K6"),
        ("conscript reactor --hack", "K14"),
        ("ranger 'facility integrity=4' --hack", "K14"),
    ],
)
def test_refusals_name_their_rule(night, words, rule):
    night.forbids(f"strike resolve {words}", rule)


@pytest.mark.parametrize(
    ("striker", "blocker", "to_striker", "to_blocker"),
    [
        pytest.param("atk=2 hp=2", "atk=2 hp=2", hit(2, True), hit(2, True), id="K8 both die"),
        pytest.param("atk=5 hp=2", "atk=2 hp=2 guard", hit(2, True), UNHURT, id="K9 kills first"),
        pytest.param("atk=5 hp=3", "atk=2 hp=2 guard", hit(2), hit(5, True), id="K9 survived"),
        pytest.param("atk=2 hp=2 amr", "atk=2 hp=2", UNHURT, hit(2, True), id="K10, KR4"),
        pytest.param(
            "atk=2 hp=2 amr", "atk=2 hp=2 guard", hit(2, True), hit(2, True), id="K10 tie"
        ),
        pytest.param(
            "atk=2 hp=2", "atk=2 hp=2 amr", hit(2, True), hit(2, True), id="blocker's AMR"
        ),
        pytest.param("atk=1 hp=2 armor", "atk=2 hp=1 armor", hit(2, True), UNHURT, id="K11"),
        pytest.param("atk=1 hp=3 pack", "atk=0 hp=5 armor", UNHURT, hit(2), id="K11 and a pack"),
        pytest.param("atk=1 hp=3 damage=2", "atk=1 hp=3", hit(1, True), hit(1), id="old damage"),
        pytest.param("atk=1 hp=3 slippery", "atk=1 hp=3", hit(1), hit(1), id="K6 met"),
    ],
)
def test_blocked_fights(calculator, striker, blocker, to_striker, to_blocker):
    found = calculator(f"strike resolve '{striker} raider' reactor --blocker '{blocker}'")
    assert pick(found, "striker", "blocker", "target", "heat") == (to_striker, to_blocker, None, 0)


def test_k7_a_dead_blocker_still_stops_everything(calculator):
    found = calculator("strike resolve 'ranger hp=3' reactor --hack --blocker 'atk=0 hp=1'")
    assert pick(found, "heat", "hack", "blocker") == (0, 0, hit(2, True))
    found = calculator("strike resolve 'atk=9 hp=3' 'atk=9 hp=1' --blocker 'atk=0 hp=1'")
    assert pick(found, "striker", "target") == (UNHURT, UNHURT)


def test_k12_a_target_hits_back_without_its_guard_or_amr(calculator):
    found = calculator("strike resolve 'atk=2 hp=2' 'atk=2 hp=2 guard amr exhausted'")
    assert pick(found, "striker", "target", "blocker") == (hit(2, True), hit(2, True), None)
    assert ("KR3", "ruling") in standings(found)


def test_k13_integrity(calculator):
    assert calculator("strike resolve ranger 'facility integrity=3'")["target"] == hit(2)
    assert calculator("strike resolve ranger 'facility integrity=2'")["target"] == hit(2, True)


def test_k14_heat_or_hack(calculator):
    assert pick(calculator("strike resolve ranger reactor --squad-leader"), "heat", "hack") == (
        200,
        0,
    )
    found = calculator("strike resolve 'Federal Ranger + Hacking Device' reactor --hack")
    assert pick(found, "heat", "hack") == (0, 2)


def test_the_examples_first_strike_marks_what_is_inferred(calculator):
    found = calculator("strike resolve 'WNAF Conscript pack' reactor --blocker 'watch + weston'")
    assert pick(found, "striker", "blocker") == (hit(2, True), UNHURT)
    assert {("K9", "printed"), ("cards", "ruling"), ("KR1", "ruling")} <= standings(found)


def test_a_card_whose_name_ends_in_a_word(calculator):
    found = calculator("strike resolve 'conscript + M80 AMR' 'Senior Guard atk=3 hp=1'")
    assert pick(found, "striker", "target") == (UNHURT, hit(1, True))
    assert calculator("strike resolve 'raider atk=3' reactor")["heat"] == 300


def test_an_unknown_stat_is_never_invented_and_is_kept_once_given(night):
    assert "raider=yes" in night.fails("strike resolve 'operative atk=1' reactor")
    assert "hp=3" in night.fails("strike resolve conscript ranger")
    night("strike resolve conscript 'ranger hp=1'")
    assert night("strike resolve conscript ranger")["target"] == hit(1, True)


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("'atk=1 hp=-1' conscript", "hp"),
        ("'atk=1 hp=2 damage=2' conscript", "no HP left"),
        ("'atk=1 hp=2 raidr' conscript", "raider"),
        ("'atk=1 atk=2' conscript", "two different"),
        ("'Federal Rangr' reactor", "Federal Ranger"),
        ("re reactor", "Reserve Enlisted or Reactor Operator"),
        ("'ranger + bazooka' reactor", "bazooka"),
        ("'ranger +' reactor", "gear"),
        ("ranger facility", "integrity=4"),
        ("ranger", "TARGET"),
    ],
)
def test_bad_input(night, words, says):
    assert says in night.fails(f"strike resolve {words}")


def personnel(**fixed):
    traits = dict.fromkeys(("guard", "armor", "amr", "pack"), st.booleans())
    numbers = {"atk": st.integers(0, 4), "hp": st.integers(1, 4), "hack": st.integers(0, 2)}
    return st.builds(lambda **stats: api.Personnel("card", **stats, **fixed), **numbers, **traits)


@given(personnel(raider=True), personnel(stationed=True), st.booleans())
def test_invariants_of_a_block(striker, blocker, hack):
    ruled = api.strike(striker, api.Reactor(), blocker, hack=hack)
    assert (ruled.heat, ruled.hack) == (0, 0)
    for taken, victim, source in (
        (ruled.striker, striker, blocker),
        (ruled.blocker, blocker, striker),
    ):
        assert taken.damage_taken in (0, source.atk + source.pack)
        assert taken.destroyed == (taken.damage_taken >= victim.hp)
    if striker.amr != blocker.guard:
        assert not (ruled.striker.destroyed and ruled.blocker.destroyed)


def test_kr6_goes_by_the_unit_and_not_by_the_python_object():
    striker = api.Personnel("Raider", atk=1, hp=3)
    target = api.Personnel("Watchman", atk=1, hp=3, stationed=True)

    def rules(blocker):
        return {step.rule for step in api.strike(striker, target, blocker=blocker).steps}

    assert {"KR6", "K7"} & rules(target) == {"KR6"}
    assert {"KR6", "K7"} & rules(api.Personnel(*target)) == {"KR6"}
    assert {"KR6", "K7"} & rules(target._replace(name="Watchman 2")) == {"K7"}

"""Quick rulings, on untracked units."""

from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import api
from tests.driving import pick, standings

HIT = "--answers right,wrong,right"
COSTS = ("bp_spent", "ap_lost", "attacker_hp")


def asked(found):
    return [(question["phase"], question["tier"]) for question in found["questions"]]


@pytest.fixture
def attack(calculator):
    return lambda flags: calculator(f"quiz attack --difficulty junior {flags}")


def test_the_rule_pages_examples(calculator, attack):
    found = calculator(
        f"quiz attack --difficulty senior --surge 7 --attacker-hp 2 --defender-hp 2 --size large {HIT}"
    )
    assert pick(found, "bp_spent", "defender_hp", "killed", "attacker_hp", "revenge_bp") == (
        2,
        0,
        True,
        3,
        3,
    )
    found = attack(f"--firewall {HIT}")
    assert pick(found, "outcome", *COSTS) == ("blocked", 1, 1, 3)
    assert pick(attack(f"--firewall --zero-day {HIT}"), "outcome", "defender_hp") == ("hit", 2)
    found = calculator(
        "quiz attack --difficulty medior --test-suite --firewall --answers y,y,n,n,n"
    )
    assert pick(found, "outcome", *COSTS) == ("payload-missed", 1, 1, 2.5)
    assert asked(found) == [
        (phase, 2) for phase in ("breach", "test-suite", "detection", "detection", "payload")
    ]


@pytest.mark.parametrize(
    ("difficulty", "cost", "tier", "base_tier"),
    [("junior", 1, 1, 2), ("medior", 1, 2, 3), ("senior", 2, 3, 3), ("ARCH", 2, 3, 3)],
)
def test_q2(calculator, difficulty, cost, tier, base_tier):
    found = calculator(f"quiz attack --difficulty {difficulty} --answers wrong --bp {cost}")
    assert (found["outcome"], found["bp_spent"], asked(found)) == (
        "breach-missed",
        cost,
        [("breach", tier)],
    )
    assert asked(calculator(f"quiz base --difficulty {difficulty} --answers y")) == [
        ("base", base_tier)
    ]
    for command in ("attack", "base"):
        calculator.forbids(
            f"quiz {command} --difficulty {difficulty} --answers back --bp {cost - 1}", "Q2"
        )


def test_backing_out_is_free(attack):
    assert pick(attack("--answers back"), "outcome", *COSTS) == ("backed-out", 0, 0, 3)


def test_qr3_and_qr4_tiers(attack):
    found = attack(
        "--test-suite --zero-day --hex-tier 3 --shift breach=1 --shift detection=-1 --shift payload=+2 --answers y,y,n,y"
    )
    assert [tier for _, tier in asked(found)] == [2, 1, 1, 3]
    assert asked(attack("--shift breach=9 --rule quiz.max_tier=5 --answers n")) == [("breach", 5)]
    assert attack("--test-suite --answers y,n")["outcome"] == "test-suite-missed"


@pytest.mark.parametrize(
    ("flags", "left"),
    [
        ("--surge 4", 9),
        ("--surge 5", 8),
        ("--surge 14", 7),
        ("--data-warehouse", 9.5),
        ("--firewall-node --surge 5", 8.5),
        ("--firewall-node --data-warehouse --surge 5", 8.5),
        ("--firewall-node --data-warehouse --surge 5 --rule quiz.reductions_stack=true", 9),
        ("--firewall-node --data-warehouse --rule quiz.reductions_stack=true", 9.5),
        ("--data-warehouse --rule quiz.reduction=2 --rule quiz.min_damage=0", 10),
        ("--firewall-node --data-warehouse --zero-day", 9),
        ("--privilege-escalation --data-warehouse", 0),
        ("--privilege-escalation --saved", 1),
        ("--privilege-escalation --saved --rule quiz.saved_hp=2.5", 2.5),
        ("--saved", 9),
    ],
)
def test_damage(attack, flags, left):
    assert attack(f"--defender-hp 10 {flags} {HIT}")["defender_hp"] == left


@pytest.mark.parametrize(
    ("size", "revenge"), [("tutorial", 1), ("small", 2), ("medium", 2), ("large", 3)]
)
def test_q14(attack, size, revenge):
    found = attack(f"--defender-hp 1 --attacker-hp 3.5 --attacker-cap 4 --size {size} {HIT}")
    assert pick(found, "killed", "attacker_hp", "revenge_bp") == (True, 4, revenge)


def test_an_unstated_hp_is_within_a_stated_cap(attack):
    assert attack("--attacker-cap 1 --answers n")["attacker_hp"] == 0.5


def test_qr7_a_save_is_no_kill(attack):
    found = attack(f"--defender-hp 0.5 --attacker-hp 1 --saved {HIT}")
    assert pick(found, "defender_hp", "killed", "attacker_hp", "revenge_bp") == (0.5, False, 1, 0)


def test_qr8_and_its_key(attack, calculator):
    miss, key = "--attacker-hp 0.5 --answers n", "--rule quiz.revenge_for_any_loss=true"
    assert pick(attack(miss), "attacker_hp", "killed", "revenge_bp") == (0, False, 0)
    assert attack(f"{miss} {key}")["revenge_bp"] == 2
    assert calculator(f"quiz base --difficulty junior --answers n {key}")["revenge_bp"] == 2


def test_what_is_ours_is_marked_with_its_key(attack):
    found = attack("--answers n")
    assert {("Q8", "printed"), ("QR1", "ruling"), ("setup", "assumed")} <= standings(found)
    assert any("quiz.miss_hp" in step["text"] for step in found["steps"])
    assert ("QR1", "house") in standings(attack("--answers n --rule quiz.miss_hp=1"))
    assert ("Q12", "assumed") in standings(attack(f"--data-warehouse {HIT}"))


@pytest.mark.parametrize(
    ("answer", "outcome", "spent"),
    [("right", "base-destroyed", 2), ("wrong", "unit-destroyed", 0), ("back", "backed-out", 0)],
)
def test_q15_to_q17(calculator, answer, outcome, spent):
    found = calculator(f"quiz base --difficulty senior --answers {answer}")
    assert pick(found, "outcome", "bp_spent") == (outcome, spent)


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--answers wrong,right", "over after 1 question"),
        ("--answers right", "Detection"),
        ("--answers maybe", "right, wrong or back"),
        ("--answers right,back", "only at Breach"),
        ("", "--answers"),
        ("--answers n --attacker-hp 0.3", "halves"),
        ("--answers n --defender-hp 0", "--defender-hp"),
        ("--answers n --attacker-hp nan", "halves"),
        ("--answers n --shift breech=1", "breach"),
        ("--answers n --shift base=1", "payload"),
        ("--answers n --shift breach", "breach=+1"),
        ("--answers n --hex-tier 4", "1 to 3"),
    ],
)
def test_bad_input(night, flags, says):
    assert says in night.fails(f"quiz attack --difficulty junior {flags}")


def test_a_missing_difficulty_names_its_flag(calculator):
    assert "--difficulty" in calculator.fails("quiz attack --answers wrong")


@pytest.mark.parametrize(
    ("firewall", "test_suite", "zero_day"), list(product((False, True), repeat=3))
)
def test_odds_agree_with_icepool(calculator, firewall, test_suite, zero_day):
    def ending(breach, test, detect, again, payload):
        if not breach:
            return "breach-missed"
        if test_suite and not test:
            return "test-suite-missed"
        if detect or (firewall and not zero_day and again):
            return "blocked"
        return "hit" if payload else "payload-missed"

    attacker, defender = icepool.coin(7, 10), icepool.coin(2, 5)
    theirs = icepool.map(ending, attacker, attacker, defender, defender, attacker)
    flags = "--firewall " * firewall + "--test-suite " * test_suite + "--zero-day " * zero_day
    found = calculator(
        f"quiz odds --difficulty junior {flags} --defender-hp 1 --attacker-knows 0.7 --defender-knows 40%"
    )
    assert found["chances"] == {name: str(theirs.probability(name)) for name in found["chances"]}
    assert sum(map(Fraction, found["chances"].values())) == 1
    assert found["kill"] == found["chances"]["hit"]


halves = st.integers(1, 8).map(lambda n: Fraction(n, 2))
abilities = (
    "firewall",
    "test_suite",
    "zero_day",
    "privilege_escalation",
    "data_warehouse",
    "saved",
)
units = st.builds(
    api.QuizUnit,
    halves,
    st.just(Fraction(4)),
    st.integers(0, 2),
    st.integers(0, 12),
    **dict.fromkeys(abilities, st.booleans()),
)


@given(units, units, st.lists(st.sampled_from(["right", "wrong"]), min_size=5, max_size=5))
def test_invariants(attacker, defender, answers):
    ruled = api.quiz_attack(
        api.Attack("senior", attacker, defender), lambda question: answers.pop()
    )
    assert ruled.bp_spent == 2
    assert 0 <= ruled.attacker.hp <= attacker.cap
    assert 0 <= ruled.defender.hp <= defender.hp
    assert ruled.attacker.ap >= 0
    assert ruled.outcome == "hit" or ruled.defender == defender
    assert bool(ruled.revenge_bp) == ruled.killed
    assert ruled.attacker.privilege_escalation == (
        attacker.privilege_escalation and ruled.outcome != "hit"
    )

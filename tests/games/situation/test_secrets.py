"""No correction opens a sealed plan or hands it to another team."""

import random

import pytest

from tests.driving import run
from tests.games.situation.walking import ruling, sent_to

START = "situation start --attacker-name Foxes --defender-name Hens"
SWAPPED = "situation start --attacker-name Hens --defender-name Foxes --again"
ROLL = "situation roll 10 9"
ONE = "situation seal attackers One"
SEAL = "situation seal defenders SECRET"
PLAN = "situation plan --defender-plan SECRET"


def readers(night, words="SECRET"):
    return [seat for seat in (None, "attackers", "defenders") if words in sent_to(night, seat)]


@pytest.mark.parametrize("secret", [SEAL, PLAN])
@pytest.mark.parametrize(
    ("between", "amend"),
    [
        (f"{START} --again", "amend 3 --void"),
        (ROLL, "amend 4 --before situation seal attackers One"),
    ],
)
def test_a_plan_stays_sealed_and_no_words_are_lost(night, secret, between, amend):
    night(START, ONE, between, secret)
    for line in (amend, "undo", "redo"):
        night(line)
        assert readers(night) == ["defenders"]
    assert "attackers" in readers(night, "One")
    assert night("verify")["disagreements"] == []
    assert night(ROLL)["plans"] == {"attackers": "One", "defenders": "SECRET"}


@pytest.mark.parametrize("forward", ["situation reveal", "situation seal attackers Two"])
def test_a_step_forward_opens_what_a_correction_kept_sealed(night, forward):
    night(START, ONE, f"{START} --again", SEAL, "amend 3 --void", forward)
    assert None in readers(night)


@pytest.mark.parametrize("secret", [SEAL, PLAN])
@pytest.mark.parametrize("amend", ["amend 3 --void", "amend 3 note Nothing"])
def test_a_plan_waits_in_secret_for_its_own_round(night, secret, amend):
    night(START, ONE, ROLL, secret, amend)
    assert readers(night) == []
    assert night(ROLL)["plans"] == {"attackers": "One"}
    assert readers(night) == ["defenders"]
    assert night(ROLL)["plans"] == {"defenders": "SECRET"}
    assert night("verify")["disagreements"] == []


@pytest.mark.parametrize("secret", [SEAL, PLAN])
@pytest.mark.parametrize(
    ("later", "amend"),
    [
        ([], "amend 2 --void"),
        ([], "amend 2 " + SWAPPED.replace("Hens", "Owls").replace("Foxes", "Hens")),
        ([], "amend 3 situation seal attackers SECRET"),
        ([], "amend 3 situation plan --attacker-plan One --defender-plan SECRET --void-illegal"),
        (["note Tea"], f"amend 4 --before {ONE}"),
        (["note Tea"], f"amend 4 {ROLL}"),
        (["note Tea"], "amend 4 situation reveal"),
        (["situation seal defenders Other", ROLL], "amend 4 --void"),
        (["situation seal defenders Other", "situation reveal"], "amend 4 --void"),
        ([f"{START} --again", ROLL], "amend 4 --void"),
    ],
)
def test_an_amend_shows_a_plan_to_nobody_new(night, secret, later, amend):
    night(START, SWAPPED, secret, *later)
    if secret == PLAN and "situation plan" in amend:
        night(amend)
        assert readers(night) == ["defenders"]
    else:
        assert "`referee amend 3 --void`" in night.fails(amend)
        night("amend 3 --void")


def test_a_misspelt_team_or_plan_can_be_corrected(night):
    night(START, SEAL, f"amend 1 {START}s", "amend 2 situation seal defenders SECRETS")
    assert readers(night, "SECRETS") == ["defenders"]


def test_a_plan_that_was_replaced_in_secret_is_not_in_the_changes(night):
    night(START, SEAL)
    result = ruling(night, "plan", attacker_plan="One", defender_plan="Two")
    assert "SECRET" not in sent_to(night, None, result)


@pytest.mark.parametrize("seed", range(6))
def test_no_correction_gives_a_plan_a_new_reader(night, seed):
    rng, seen, plans = random.Random(seed), set(), []
    night(START)

    def command():
        plans.append(f"P{len(plans)}x")
        side = rng.choice(["attacker", "defender"])
        giving = [f"seal {side}s {plans[-1]}", f"plan --{side}-plan {plans[-1]}"]
        return rng.choice(
            [*(f"situation {w}" for w in giving * 2), ROLL, "situation reveal", SWAPPED]
        )

    def shown():
        names = night.status("situation")["names"]
        sent = {names.get(seat): sent_to(night, seat) for seat in (None, *names)}
        return {(team, plan) for team, text in sent.items() for plan in plans if plan in text}

    for _ in range(30):
        n, old = rng.randint(2, len(night.events()) + 1), set(plans)
        line = command()
        if correcting := rng.random() < 0.5:
            amends = [f"amend {n} {how}" for how in ("--void", line, f"--before {line}")]
            line = rng.choice([*amends, "redo", "undo" if n > 3 else "redo"])
        ran = run(line)
        if "situation" not in night("status"):
            night("redo")
        if ran.status == 0 and line == ROLL:
            opened = night.events()[-1]["result"].get("plans", {}).values()
            seen |= {(team, plan) for team in (None, "Foxes", "Hens") for plan in opened}
        known = {plan for _, plan in seen}
        if correcting:
            assert {pair for pair in shown() - seen if pair[1] in old & known} == set(), line
        seen |= shown()
    assert night("verify")["disagreements"] == []

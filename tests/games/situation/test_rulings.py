import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import api
from referee.core.chapters import Play
from referee.core.display import EVERYONE, Figure, OpposedRoll, Total, seen_by
from referee.engine.rulebook import NO_RULES
from referee.engine.running import board
from referee.games.situation.game import GAME
from referee.session.store import Session
from tests.driving import pick, standings, stopped_at
from tests.games.situation.walking import ruling, walk

AFTER = ("attackers", "defenders", "high_alert")


@pytest.mark.parametrize(
    ("before", "rolls", "outcome", "after"),
    [
        ((100, 52, 0), "14+3 9+2", "successful", (115, 47, 0)),
        ((100, 100, 0), "5 11", "stopped", (100, 125, 6)),
        ((100, 125, 6), "16 10", "draw", (100, 157, 0)),
        ((10, 3, 0), "20+6 20", "successful", (30, 0, 0)),
    ],
)
def test_the_rule_pages_examples(calculator, before, rolls, outcome, after):
    flags = "--attackers {} --defenders {} --high-alert {}".format(*before)
    found = calculator(f"situation roll {rolls} {flags}")
    assert (found["outcome"], pick(found, *AFTER)) == (outcome, after)


@pytest.mark.parametrize(
    ("points", "gain"), [(37, 10), (0, 0), (1, 1), (4, 1), (5, 2), (10**14, 25 * 10**12)]
)
def test_s7_a_quarter_rounded_up(calculator, points, gain):
    assert pick(calculator(f"budget {points}"), "return", "total") == (gain, points + gain)


@pytest.mark.parametrize(
    ("attack", "outcome", "attackers", "debrief_by"),
    [
        (15, "major", 125, "defenders"),
        (14, "successful", 115, "defenders"),
        (10, "successful", 115, "defenders"),
        (9, "minor", 105, "defenders"),
        (6, "minor", 105, "defenders"),
        (5, "draw", 100, "both"),
        (4, "stopped", 100, "attackers"),
    ],
)
def test_s3_and_s6_at_every_boundary(calculator, attack, outcome, attackers, debrief_by):
    found = calculator(f"situation roll {attack} 5")
    assert pick(found, "outcome", "attackers", "debrief_by") == (outcome, attackers, debrief_by)


def test_a_minus_sign_is_neither_refused_nor_lost(calculator):
    assert pick(calculator("situation roll 2-5 1"), "outcome", "margin") == ("stopped", -4)
    assert calculator("situation roll '14 + 3 − 1' 9")["margin"] == 7


@pytest.mark.parametrize(
    ("said", "total", "attackers"),
    [
        ("14 + -1", 13, 100),
        ("14 - -1", 15, 100),
        ("nat 20", 20, 105),
        ("nat20+2", 22, 105),
        ("Natural 20 - 1", 19, 105),
        ("14 + 3 (honeypot)", 17, 100),
        ("14 + 3 (Zero-day 2) - 1 (tired)", 16, 100),
    ],
)
def test_rolls_as_people_say_them(night, said, total, attackers):
    found = night(["situation", "roll", said, "10+20"])
    assert pick(found, "margin", "attackers") == (total - 30, attackers)
    assert night("verify")["disagreements"] == []


def test_a_label_that_names_a_held_item_gets_a_reminder(night):
    night("situation buy defenders Honeypot --cost 1 --bonus 3")
    assert "still held" in night.text("situation roll 5 '14+3 (honeypot)'")
    assert "counted twice" in night.text("situation roll 5 '14+3 (honeypot)' --use honeypot")


def test_an_exact_team_name_wins(night):
    night("situation start --attacker-name Ann --defender-name Anna")
    assert pick(night("situation adjust ann --by 1"), *AFTER) == (101, 100, 0)
    assert pick(night("situation adjust Anna --by 2"), *AFTER) == (101, 102, 0)
    assert "could be" in night.fails("situation adjust An --by 1")


def test_adjust_adds_to_any_number_even_after_the_end(night):
    night("situation start --rounds 3", "situation roll 5 11", "situation end")
    night("situation adjust --high-alert-by -2 --rounds-by 2", "situation adjust att --by 1")
    assert pick(night.status("situation"), "high_alert", "rounds", "attackers") == (4, 5, 101)


def test_the_verdict_and_the_summary_show_their_sums(night):
    night("situation start --attacker-name Foxes --defenders 85", "situation adjust --high-alert 2")
    night("situation buy foxes Drone --cost 10 --bonus 1")
    result = ruling(night, "roll", attack="20-3 (noise)", defence="9+1", use=["drone"])
    assert result.blocks[0] == OpposedRoll(
        [
            Total("attackers", "Foxes (Attackers)", 20, [("noise", -3), ("Drone", 1)], 18, 90, [("natural 20", 5), ("breach", 15)], 110),
            Total("defenders", "Defenders", 9, [("modifier", 1), ("High Alert", 2)], 12, 85, [("breach", -15), ("return", 18)], 88),
        ],
        "attackers",
        EVERYONE,
    )  # fmt: skip
    assert f"{result.stage}: {result.summary}" == (
        "Round 1: Successful breach, Foxes (Attackers) 20-3 (noise)+1 (Drone) = 18 against "
        "Defenders 9+1+2 (High Alert) = 12; points 110 and 88"
    )


def test_a_held_item_is_asked_about_before_the_dice_if_it_suits_the_round(night):
    night("situation start")
    bare = walk(night, "roll").step()
    assert (bare.name, bare.offers) == ("attack", ())
    night("situation buy defenders Honeypot --cost 10 --bonus 2")
    rolling = walk(night, "roll")
    assert rolling.step().many
    rolling.answer(["Honeypot"])
    rolling.answer("14+3")
    assert rolling.answer("9").result.data["margin"] == 6


def test_a_high_alert_that_is_won_again_is_on_the_table(calculator):
    changes = calculator("situation roll 10 10 --high-alert 4")["changes"]
    assert {"label": "High Alert", "before": "4", "after": "4"} in changes


def test_a_group_s_starting_points_outrank_an_exercise_s(night):
    night("rules set situation.start_attackers=50")
    assert night("situation start --exercise invoice")["attackers"] == 50
    assert night("situation start --exercise invoice --attackers 7 --again")["attackers"] == 7


def test_the_log_follows_a_team_and_an_item(night):
    def events(name):
        return [event["n"] for event in night(["log", name])["events"]]

    night("situation start --attacker-name Foxes --defender-name Hens")
    night("situation buy hens MFA --cost 5 --bonus 2", "situation roll 15 5 --use mfa")
    night("situation debrief 'Foxes were quick'", "situation buy hens MFA")
    assert (events("foxes"), events("Hens"), events("MFA")) == ([1, 3], [1, 2, 3, 4, 5], [2, 3, 5])


@pytest.mark.parametrize("opening", [["situation start --defenders 100"], []])
def test_the_chart_starts_from_the_starting_points(night, opening):
    night(*opening, "situation buy defenders Honeypot --cost 20 --bonus 2", "situation roll 5 5")
    moments = list(Session(night.file).history.in_force().moments())
    chart = GAME.chapter(Play(moments, NO_RULES)).blocks[0]
    assert chart.series["Defenders"] == [100, 100]  # 80 returns 20


def test_s2_reads_the_die_and_not_the_total(calculator):
    assert calculator("situation roll 20-5 19")["attackers"] == 105
    assert calculator("situation roll 15+5 19+2")["attackers"] == 100


def test_sr1_and_its_key(calculator):
    assert calculator("situation roll 10 12 --high-alert 6")["high_alert"] == 8
    changed = "--rule situation.alert_counts_toward_next=false"
    assert calculator(f"situation roll 10 12 --high-alert 6 {changed}")["high_alert"] == 2
    assert calculator(f"situation roll 10 8 --high-alert 6 {changed}")["high_alert"] == 0


def test_sr2_and_its_key(calculator):
    found = calculator("situation roll 19 1 --defenders 7")
    assert pick(found, *AFTER) == (125, 0, 0)
    assert {("SR2", "ruling"), ("setup", "assumed"), ("S3", "printed")} <= standings(found)
    found = calculator(
        "situation roll 19 1 --defenders 7 --rule situation.attackers_gain_only_what_is_lost=true"
    )
    assert (found["attackers"], ("SR2", "house") in standings(found)) == (107, True)


def test_a_seed_repeats_a_rolled_die_and_the_log_keeps_it(night):
    first = night("situation roll d20+3 d20 --seed 7 --dry-run")
    assert night("situation roll d20+3 d20 --seed 7")["margin"] == first["margin"]
    inputs = night.events()[0]["inputs"]
    assert int(inputs["attack"].removesuffix("+3")) + 3 - int(inputs["defence"]) == first["margin"]


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("roll 21 5", "1 to 20"),
        ("roll 0 5", "1 to 20"),
        ("roll 14+ 5", "14+3"),
        ("roll 14+1001 5", "1,000"),
        ("roll ١٤ 5", "14+3"),
        ("roll 14+1d4 5", "give the number rolled"),
        ("roll '14 + d6' 5", "give the number rolled"),
        ("roll 'nat 21' 5", "1 to 20"),
        ("roll '17 (14+3)' 5", "not a roll"),
        ("roll '14+1 (honeypot +3)' 5", "label"),
        ("adjust --high-alert-by -1", "below 0"),
        ("adjust --rounds-by 1", "--rounds"),
        ("roll 14", "DEFENCE"),
        ("roll 14 5 --attackers -1", "--attackers"),
        ("roll 14 5 --defenders 1_000", "--defenders"),
        ("roll 14 5 --defenders 1000000000000001", "10^15"),
        ("roll 1 5 --defenders 1000000000000000", "10^15"),
        ("roll 14 5 --use shield", "shield"),
        ("adjust nobody --by 5", "nobody"),
        ("adjust attackers", "--by"),
        ("debrief late", "No round"),
    ],
)
def test_bad_input(night, words, says):
    assert says in night.fails(f"situation {words}")


def test_high_alert_lasts_one_round(night):
    alerts = [
        night(f"situation roll {rolls}")["high_alert"] for rolls in ("5 11", "14 10", "12 10")
    ]
    assert alerts == [6, 2, 0]


def test_a_tracked_fact_is_restated_only_in_a_dry_run(night):
    night("situation roll 5 5")
    assert "adjust" in night.fails("situation roll 5 5 --defenders 40")
    assert night("situation roll 5 5 --defenders 40 --dry-run")["defenders"] == 50
    assert night.status("situation")["defenders"] == 125


def test_a_whole_night(night):
    night(
        "situation start --attacker-name Foxes --defender-name Hens --attackers 30 --defenders 40 --rounds 3"
    )
    assert "--again" in night.fails("situation start")
    night.forbids("situation buy foxes Drone --cost 31 --bonus 4", "SR4")
    night(
        "situation buy foxes Drone --cost 20 --bonus 4",
        "situation buy hens Wire --cost 8 --bonus 2",
    )
    night("situation plan --attacker-plan 'Over the fence'")
    found = night("situation roll 10 9 --use drone --debrief 'Nobody looked up'")
    assert pick(found, "outcome", *AFTER) == ("successful", 25, 22, 0)  # 32 - 15 = 17, + 5
    assert found["plans"] == {"attackers": "Over the fence"}
    assert "drone" in night.fails("situation roll 10 9 --use drone")
    assert pick(night("situation roll 10 11 --use wire"), *AFTER) == (25, 28, 3)
    night("situation debrief 'Too loud' --round 2", "situation adjust foxes --by -5")
    night.forbids("situation adjust foxes --by -21", "SR2")
    assert pick(night("situation roll 20 17"), "outcome", *AFTER) == ("draw", 25, 35, 0)
    night.forbids("situation roll 5 5", "SR3")
    assert "1 breach in 3 rounds" in night("situation end")["verdict"]
    assert night("verify")["disagreements"] == []
    night("situation start")
    assert pick(night.status("situation"), "round", *AFTER) == (0, 100, 100, 0)


def test_a_second_copy_of_an_item_gets_a_number(night):
    night(*["situation buy attackers Drone --cost 1 --bonus 1"] * 2)
    assert night("situation roll 5 5 --use drone --use 'drone 2'")["margin"] == 2


dice = st.builds(api.Roll, st.integers(1, 20), st.integers(-30, 30))
budgets = st.builds(api.Budgets, st.integers(0, 200), st.integers(0, 200), st.integers(0, 40))


@given(budgets, dice, dice, st.booleans(), st.booleans())
def test_invariants(before, attack, defence, snowball, tied):
    house = {
        "situation.alert_counts_toward_next": snowball,
        "situation.attackers_gain_only_what_is_lost": tied,
    }
    ruled = api.situation_round(before, attack, defence, house=house)
    assert min(ruled.after) >= 0
    assert ruled.after.attackers >= before.attackers
    assert ruled.after.high_alert == 0 or ruled.outcome == "stopped"
    left = ruled.after.defenders - ruled.returned
    assert 4 * (ruled.returned - 1) < left <= 4 * ruled.returned


def test_more_rounds_reopen_only_a_game_that_ran_out_of_them(night):
    night("situation start --rounds 1", "situation roll 5 5", "situation adjust --rounds 3")
    night("situation roll 5 5", "situation end", "situation adjust --rounds 0")
    night.forbids("situation roll 5 5", "SR3")


def test_the_scoreboard_is_public_and_a_plan_is_secret_until_both_are_in(night):
    def seen(seat):
        return seen_by(board("situation", Session(night.file).state).blocks, seat)

    night("situation roll 5 11", "situation plan --attacker-plan Phish")
    (scoreboard,) = seen(None)
    assert [side.figures for side in scoreboard.sides] == [
        [Figure("Points", 100)],
        [Figure("Points", 125), Figure("High Alert", "+6")],
    ]
    assert (len(seen("attackers")), len(seen("defenders"))) == (2, 1)
    night("situation plan --defender-plan Watch")
    assert len(seen(None)) == 3


@pytest.mark.parametrize(
    ("command", "given", "field", "seat"),
    [
        ("roll", {}, "attack", "attackers"),
        ("roll", {"attack": "9"}, "defence", "defenders"),
        ("plan", {}, "attacker_plan", "attackers"),
        ("plan", {"attacker_plan": "Phish"}, "defender_plan", "defenders"),
        ("buy", {}, "side", None),
        ("buy", {"side": "defenders"}, "item", "defenders"),
    ],
)
def test_a_prompt_names_the_team_that_answers_it(night, command, given, field, seat):
    night("situation start")
    prompt = stopped_at(f"situation.{command}", Session(night.file).state, given).prompt
    assert (prompt.name, prompt.seat) == (field, seat)

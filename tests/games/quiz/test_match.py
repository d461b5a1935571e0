"""Setting a match up, keeping it, ending it and handing it on."""

import shutil
from pathlib import Path

import pytest

from referee.core.table import Handover
from referee.games.quiz.game import GAME
from referee.session.store import Session
from tests.driving import ROOT, not_on_windows, pick
from tests.games.quiz.test_questions import BANK, texts
from tests.games.quiz.test_table import HIT, MATCH, player


@pytest.fixture
def match(night):
    night(*MATCH)
    return night


@pytest.mark.parametrize(
    ("typed", "seated"),
    [
        ("Ann, Bo, Cy", ["Ann", "Bo", "Cy"]),
        ("Ann,Bo , Cy,", ["Ann", "Bo", "Cy"]),
        ("'Ann, Bo'", ["Ann", "Bo"]),
        ("Mary Ann, Bo", ["Mary Ann", "Bo"]),
        ("'Lee, Ann' Bo", ["Lee, Ann", "Bo"]),
    ],
)
def test_commas_part_names(night, typed, seated):
    night(f"quiz start {typed} --difficulty junior")
    assert list(night.status("quiz")["players"]) == seated


def test_a_night_of_the_first_release_verifies_and_can_be_mended(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-quiz.toml", calculator.file)
    assert calculator("verify")["disagreements"] == []
    assert list(calculator.status("quiz")["players"]) == ["Ann,", "Bo,", "Cy"]
    calculator("quiz adjust ann --name Ann")
    # A tier 1 question was wanted, and the bank had only one of tier 3.
    assert "| Frontend | – | – | 0 of 1 |" in calculator.text("report --format md")
    calculator(
        "bank drop q.csv", "quiz start Ann Bo --difficulty junior --unit ann=qa --unit bo=qa"
    )
    found = calculator("quiz attack ann bo --answers n")
    assert (texts(found) != [None], found["reminders"]) == (True, [])
    assert calculator("verify")["disagreements"] == []


def test_everything_follows_a_renamed_player(match):
    match("quiz attack ann tess --answers n", "quiz adjust ann --name Zoe")
    assert match.status("quiz")["to_play"] == "Zoe"
    assert player(match, "Zoe")["units"]["Security 1"]["owner"] == "Zoe"
    match("quiz attack zoe tess --answers n")
    assert player(match, "Zoe")["asked"] == 2
    assert [event["n"] for event in match("log Zoe")["events"]] == [1, 2, 5, 6, 7]
    assert "| Security | 0 of 2 |" in match.text("report --format md")
    assert "own name" in match.fails("quiz adjust zoe --name bo")
    assert "--name does not apply" in match.fails("quiz adjust tess --name Bess")
    assert match("verify")["disagreements"] == []


def test_the_log_follows_those_who_took_part(match):
    match(f"quiz attack backend tess {HIT}", "quiz base ann cy --answers y")
    assert [event["n"] for event in match("log Tess")["events"]] == [4, 5, 6]
    assert [event["n"] for event in match("log Bo")["events"]] == [1, 3, 5]
    assert "owner Cy, HP 2" in match.text("undo")


def test_a_summary_has_owners_and_totals(match):
    match("quiz attack ann tess --answers n", "quiz adjust tess --surge-by 2")
    assert [event["summary"] for event in match.events()[-2:]] == [
        "Turn 1: Breach missed against Tess (Cy): Security 1 (Ann) loses 0.5 HP. "
        "Ann's BP 3 → 2; Security 1, HP 3 → 2.5.",
        "Turn 1: Adjusted for Cy: Tess, Surge 0 → 2",
    ]


def test_a_note_stands_beside_its_event_in_the_report(match):
    match("quiz attack ann tess --answers n --note Guessed", "quiz turn --note Pizza")
    report = match.text("report --format md")
    assert "2.5. | Guessed |" in report
    assert "3 → 4. | Pizza |" in report


def test_two_misses_do_not_make_a_hit_impossible(match):
    match("quiz attack ann tess --answers n", "quiz attack ann tess --answers n")
    found = match("quiz odds ann tess --defender-knows 0.5")
    assert found["chances"]["hit"] == "1/32"
    assert "smoothed to (0 + 1) / (2 + 2) = 1/4" in found["reminders"][0]


def test_adding_to_a_units_numbers(match):
    match("quiz adjust tess --hp-by -1.5 --cap-by +1 --ap-by -9 --surge-by 5")
    assert pick(player(match, "Cy")["units"]["Tess"], "hp", "cap", "ap", "surge") == (1.5, 4, 0, 5)
    assert "--cap" in match.fails("quiz adjust tess --hp-by 3")
    assert "below 0.5" in match.fails("quiz adjust tess --cap-by -4")
    assert "1,000" in match.fails("quiz adjust tess --surge-by 1000")
    match("quiz adjust tess --hp-by -2")
    assert player(match, "Cy")["units"] == {}


def test_turn_bp_is_paid_from_the_first_turn(night):
    night("quiz start Ann Bo --difficulty junior --turn-bp 2")
    assert player(night, "Ann")["bp"] == 3
    night("quiz turn")
    assert player(night, "Bo")["bp"] == 5


@pytest.mark.parametrize("order", ["attack ann tess", "base ann cy"])
def test_a_player_who_cannot_pay_is_told_how_to_get_bp(match, order):
    match("quiz adjust ann --bp 0")
    assert "`referee quiz adjust Ann --bp-by 1`" in match.forbids(f"quiz {order} --answers n", "Q2")


@not_on_windows("sh")
def test_the_command_that_grants_bp_can_be_pasted_whatever_the_name(match):
    match(["quiz", "adjust", "ann", "--bp", "0", "--name", 'Ann "Red" Lee'])
    refusal = match.forbids("quiz attack ann tess --answers n", "Q2")
    match(refusal.split("`")[1].removeprefix("referee "))
    assert player(match, 'Ann "Red" Lee')["bp"] == 1


def test_qr13_and_adjusting_after_the_end(match):
    match("quiz player Di --bp 9", "quiz player Ed --bp 50", "quiz adjust ed --base no")
    ranked = [pick(each, "place", "player") for each in match("quiz end")["ranking"]]
    assert ranked == [(1, "Ann"), (1, "Cy"), (3, "Bo"), (4, "Di"), (5, "Ed")]
    match("quiz adjust cy --bp-by 1")
    assert "Cy comes first" in match("quiz end")["verdict"]


def test_what_is_handed_on_to_the_next_night(match):
    Path("bank.csv").write_text(BANK)
    match("bank add bank.csv", "quiz class Frontend")
    asked = texts(match("quiz attack ann tess --answers y,y"))
    history = Session(match.file).history
    state = history.state | {
        "banks": {"starter": {}, "bank.csv": {}},
        "quiz_asked": {"questions": [asked[1], "Long ago?"]},
    }
    kept = GAME.hand_on(Handover(state, history.past, Path(), Path("week-2"), ["Di"]))
    assert kept.sections["quiz_asked"] == {"questions": ["Long ago?", *asked]}
    assert list(kept.sections["banks"]) == ["starter", "../bank.csv"]
    assert kept.said == ["2 banks", "1 class", "3 questions already asked"]
    assert kept.names == ["Ann", "Bo", "Cy"]


def test_last_weeks_questions_come_last_and_oldest_first(match):
    Path("bank.csv").write_text(BANK)
    match("bank add bank.csv")
    last_week = texts(match("quiz attack ann tess --answers y,y"))
    match("next", *MATCH)
    tonight = texts(match("quiz attack ann tess --hex-domain security --answers y,n,n"))
    assert tonight == ["S hard?", *last_week]


def test_names_may_be_listed_as_they_are_said(night):
    night("quiz start Ann, Bo and Cy --difficulty junior", "quiz player Di,")
    assert list(night.status("quiz")["players"]) == ["Ann", "Bo", "Cy", "Di"]


def test_a_first_unit_may_have_an_equals_sign_in_either_name(night):
    night("quiz class e=mc2 --domain physics")
    night("quiz start Ann a=b --difficulty junior --unit Ann=e=mc2 --unit a=b=QA")
    assert night.events()[-1]["inputs"]["unit"] == [["Ann", "e=mc2"], ["a=b", "QA"]]

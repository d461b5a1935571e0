"""Each walk-through in a pseudo-terminal, going back once, against the same ruling by flags."""

from pathlib import Path

import pytest

from tests.driving import run
from tests.games.quiz.test_table import MATCH
from tests.screen import BACKSPACE, CTRL_C, ENTER, ESC, Screen

WALKS = {
    "situation roll 14+3 9+2 --defenders 52": (
        "Attackers' points", ENTER,
        "Defenders' points", "52\r",
        "Attackers' die", "21\r",
        "1 to 20", BACKSPACE * 2 + "14\r",
        "Defenders' die", ESC,
        "Attackers' die", "14+3\r",
        "Defenders' die", "9+2\r",
    ),
    "strike resolve 'Federal Ranger hp=3' reactor --blocker 'Junior Watchman + Weston SMG'": (
        "Who strikes?", "8",
        "At what?", "0",
        "Who blocks?", "0",
        "HEAT or HACK?", ESC,
        "Who blocks?", "watch + weston\r",
        "Federal Ranger's HP", "3\r",
    ),
    "strike resolve 'WNAF Conscript pack' reactor": (
        "Who strikes?", "7",
        "At what?", "1",
        "Integrity", ESC,
        "At what?", "0",
        "Who blocks?", "0",
    ),
    "quiz attack --difficulty medior --firewall --hex-tier 3 --surge 5 --defender-hp 2 --attacker-hp 1.5 --size large --answers y,n,n,y": (
        "Difficulty", "2",
        "Does any of this apply?", "1\r",
        "A miss costs the attacker 1 AP and 0.5 HP", "y",
        "Detection: The defender answers", "n",
        "Second Detection:", ESC,
        "Detection: The defender answers", "n",
        "Second Detection:", "n",
        "tier of the defender's hex", "3",
        "tier 3", "y",
        "bear on the damage", ENTER,
        "Surge", "5\r",
        "defender's HP", "2\r",
        "attacker's HP", "1.5\r",
        "Match size", "4",
    ),
    "quiz base --difficulty senior --answers wrong": (
        "Difficulty", "1",
        "tier 2", ESC,
        "Difficulty", "3",
        "tier 3", "n",
    ),
    "hex fight 'tank 7' infantry --cover": (
        "The attacker", "recon\r",
        "Its health", ESC,
        "The attacker", "tank\r",
        "Its health", "7\r",
        "The defender", "inf\r",
        "Its health", ENTER,
        "Does any of this apply?", "1\r",
    ),
}  # fmt: skip


def timeless(event):
    return {key: value for key, value in event.items() if key != "at"}


@pytest.mark.parametrize("line", WALKS, ids=lambda line: line[:30])
def test_the_prompts_give_the_event_that_the_flags_do(night, line):
    fresh = night.content()
    with Screen(*line.split()[:2]) as screen:
        assert screen.answer(*WALKS[line]).status() == 0
    (prompted,) = night.events()
    night.file.write_bytes(fresh)
    night(line)
    assert timeless(prompted) == timeless(night.events()[0])


def test_budget():
    with Screen("budget") as screen:
        assert screen.answer("points", "37\r").status() == 0
        assert "making 47" in screen.text


def test_ctrl_c_records_nothing(night):
    before = night.content()
    with Screen("situation", "roll", "14", "--attackers", "1", "--defenders", "1") as screen:
        assert screen.answer("Defenders' die", CTRL_C).status() == 130
    assert night.content() == before


def test_a_walk_through_never_records_from_a_stale_state(night):
    night("situation start")
    with Screen("situation", "roll") as screen:
        screen.answer("Attackers' die", "12\r").see("Defenders' die")
        night("situation roll 5 11")
        assert screen.press("10\r").answer("Go on with this", "y").status() == 0
        assert "session changed" in screen.text
    assert night.events()[-1]["result"]["margin"] == 12 - (10 + 6)


def test_several_matches_are_offered(night):
    night("strike start B A", *["strike deploy B conscript --ready"] * 2)
    with Screen("strike", "resolve", "conscript", "reactor") as screen:
        assert screen.answer("Which one?", "2").status() == 0
    assert night.events()[-1]["inputs"]["striker"] == "WNAF Conscript 2"


def test_bare_amend_reopens_the_prompts_filled_in(night):
    night("situation start", "situation roll 14+3 9+2 --debrief Slow", "situation roll 3 3")
    with Screen("amend") as screen:
        screen.answer(
            "#2 Round 1",
            "b",
            "Correct it",
            "c",
            "14+3",
            BACKSPACE + "9\r",
        )
        screen.answer("9+2", ENTER, "It was: Round 1", "", "Record this?", ENTER)
        assert screen.status() == 0
    assert night.events()[-1]["replacement"]["inputs"] == {
        "attack": "14+9",
        "defence": "9+2",
        "debrief": "Slow",
        "speaker": "defenders",
    }


def test_a_question_is_shown_with_its_answer_and_one_key_draws_another(night):
    Path("bank.csv").write_text("question,answer\nFirst?,Yes\nSecond?,Yes\n")
    night(*MATCH, "bank add bank.csv")
    with Screen("quiz", "attack", "ann", "tess") as screen:
        screen.answer("Draw another", "a", "Answer: Yes", "n")
        assert screen.status() == 0
    inputs = night.events()[-1]["inputs"]
    assert {*inputs["passed"], inputs["drawn"]["breach"]["text"]} == {"First?", "Second?"}


def test_unsettled_answer_numbers_are_asked_about(night):
    Path("bank.csv").write_text("question,a,b,c,answer\nSky?,Red,Blue,Green,1\n")
    with Screen("bank", "add", "bank.csv") as screen:
        assert screen.answer("Which is right?", "0").status() == 0
    assert night.events()[-1]["inputs"]["answers_from"] == 0


def test_ending_a_hex_turn_first_names_the_side_and_warns(night):
    night("hex start skirmish", "hex adjust D3 --supply 1")
    with Screen("hex", "end-turn") as screen:
        assert screen.see("defenceless").answer("End red's turn", "n").status() == 130
    assert run("hex end-turn red").status == 0


def test_a_yes_never_ends_a_turn_it_was_not_asked_about(night):
    night("hex start skirmish")
    with Screen("hex", "end-turn") as screen:
        screen.see("End red's turn")
        night("hex end-turn")
        assert screen.press("y").answer("new ruling (Turn 1, blue)", "n").status() == 130
    assert night.status("hex")["to_play"] == "blue"

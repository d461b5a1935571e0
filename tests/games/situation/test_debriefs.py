import shutil

import pytest

from tests.driving import ROOT
from tests.games.situation.walking import flowing, sent_to, walk

START = "situation start --attacker-name Foxes --defender-name Hens"
HENS, FOXES = "Hens (Defenders)", "Foxes (Attackers)"


def told(night):
    return flowing(night.text("report --format md"))


def debriefs(night):
    events = night("log")["events"]
    return [e["summary"] for e in events if e["kind"] == "situation.debrief"]


def test_the_round_is_on_disk_before_its_debrief_is_offered(night):
    night(START)
    rolling = walk(night, "roll", attack="15")
    assert rolling.step().name == "defence"
    done = rolling.answer("5")
    assert night.events()[-1]["result"]["outcome"] == "major"
    assert [move.kind for move in done.result.follow_ups] == ["situation.debrief"]
    assert f"{HENS} debrief" in sent_to(night, None, done.result)
    asked = walk(night, "debrief").step()
    assert (asked.name, asked.seat) == ("text", "defenders")


def test_a_debrief_follows_its_roll(night):
    night(START, "situation roll 15 5", "situation roll 5 6", "situation roll 19 1")
    night("situation debrief Loud --round 2", "amend 2 --void")
    assert debriefs(night) == [f"Round 1: Debrief by {FOXES}: Loud"]
    night("amend 3 --before situation roll 5 5", "amend 5 situation debrief Louder")
    assert debriefs(night) == [f"Round 2: Debrief by {FOXES}: Louder"]
    assert night("verify")["disagreements"] == []


def test_voiding_a_roll_voids_its_debriefs_and_says_so(night):
    night(START, "situation roll 15 5", "situation debrief Slow", "situation roll 5 5")
    assert "Event 3 is struck out too" in night.text("amend 2 --void")
    assert debriefs(night) == []
    night("undo")
    assert debriefs(night) == [f"Round 1: Debrief by {HENS}: Slow"]


@pytest.mark.parametrize(
    "words",
    [["situation roll 12 8 --debrief Slow"], ["situation roll 12 8", "situation debrief Slow"]],
)
@pytest.mark.parametrize("amend", ["amend 3 situation roll 2 8", "amend 2 situation roll 1 19"])
def test_words_keep_their_speaker_when_their_roll_flips(night, words, amend):
    night(START, "situation roll 5 5", *words)
    assert f"keeps its speaker, {HENS}, though now {FOXES} lost" in flowing(night.text(amend))
    assert f"Debrief by {HENS}: Slow" in told(night)
    assert night("verify")["disagreements"] == []


def test_new_words_in_an_amend_are_the_new_losers(night):
    night(START, "situation roll 12 8 --debrief Slow")
    assert "speaker" not in night.text("amend 2 situation roll 2 8 --debrief Loud")
    night("amend 2 situation roll 3 8")
    assert f"Debrief by {FOXES}: Loud" in told(night)
    assert night("verify")["disagreements"] == []


def test_after_a_draw_each_team_gives_its_own_account(night):
    night(START, "situation roll 5 5", "situation debrief Close --team hens")
    night("situation debrief Unlucky", "situation roll 15 5")
    assert debriefs(night) == [
        f"Round 1: Debrief by {HENS}: Close",
        f"Round 1: Debrief by {FOXES}: Unlucky",
    ]
    night.forbids("situation debrief Easy --team foxes", "S6")
    assert night("verify")["disagreements"] == []


@pytest.fixture
def old_night(calculator):
    """Rounds 5 to 5, 12 to 8 with a debrief, and 15 to 5, then a debrief of round 2."""
    shutil.copy(ROOT / "tests" / "formats" / "session-1-debriefs.toml", calculator.file)
    assert calculator("verify")["disagreements"] == []
    return calculator


def test_an_old_debrief_follows_its_roll(old_night):
    old_night("amend 2 --void")
    assert debriefs(old_night) == [f"Round 1: Debrief by {HENS}: Nobody looked"]


@pytest.mark.parametrize("amend", ["amend 3 situation roll 2 8", "amend 2 situation roll 1 19"])
def test_old_words_keep_their_speaker(old_night, amend):
    assert f"keeps its speaker, {HENS}" in flowing(old_night.text(amend))
    assert f"Debrief by {HENS}: Slow" in told(old_night)
    assert f"Debrief by {HENS}: Nobody looked" in told(old_night)
    assert old_night("verify")["disagreements"] == []


def test_an_item_bought_in_an_old_session_needs_no_price(old_night):
    before = old_night.status("situation")["defenders"]
    assert old_night("situation buy hens mfa")["defenders"] == before - 5


def test_a_second_finding_shows_the_first_and_keeps_its_words(night):
    night("situation roll 10 10", "situation finding 'Nobody led' --rating major-gaps")
    again = night("situation finding --rating good")
    assert (again["rating"], again["text"]) == ("good", "Nobody led")
    assert "major gaps: Nobody led" in again["reminders"][0]
    assert night("situation finding 'Led well' --rating good")["text"] == "Led well"

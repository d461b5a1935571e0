"""Playing an exercise that answers the players, and correcting it (SR8)."""

import shutil
from pathlib import Path

import pytest

from referee.commands.catalog import CATALOG
from referee.engine.requests import FrontEnd, Request
from referee.engine.rulebook import house_rules
from referee.engine.walkthrough import Walkthrough
from referee.games.situation.game import GAME
from referee.session.store import Session
from tests.driving import ROOT, pick
from tests.games.situation.walking import ruling, sent_to, walk

FORMATS = ROOT / "tests" / "formats"
START = "situation start --exercise depot.toml"
BREACH, STOP = "situation roll 19 2", "situation roll 5 9"


@pytest.fixture
def depot(night):
    shutil.copy(FORMATS / "exercise-1-story.toml", "depot.toml")
    night(START)
    yield night
    assert night("verify")["disagreements"] == []


def title(night, flags=""):
    return night(f"situation brief {flags}")["title"]


def reopen(night, event):
    request = Request(CATALOG["amend"], {"event": event})
    amending = Walkthrough(FrontEnd(CATALOG), Session(night.file), request)
    amending.step()
    amending.answer("replace")
    return amending


def test_breaches_and_stops_lead_to_other_rounds_and_endings(depot):
    assert pick(depot(BREACH), "story", "ending") == ("The copies are gone.", None)
    assert title(depot) == "The screens go dark"
    assert pick(depot("situation roll 10 10"), "margin", "story") == (3, "")
    assert depot(STOP)["ending"] == "Shut for a week"
    assert "The lorries stand still." in sent_to(depot, None)

    assert depot(START, STOP)["story"] == "The copies are safe."
    assert title(depot) == "One last door"
    assert depot(STOP)["ending"] == "Open on Tuesday"
    assert pick(depot.status("situation"), "over", "rounds") == (True, 2)


@pytest.mark.parametrize(
    ("choice", "use", "over"),
    [("declare", "--use offline", True), ("declare", "", False), ("fix", "--use offline", False)],
)
def test_every_key_of_a_condition_must_hold(depot, choice, use, over):
    depot("situation buy defenders offline", f"situation choose {choice}", f"{BREACH} {use}", STOP)
    assert depot.status("situation")["over"] is over


def test_a_length_that_the_referee_sets_outlasts_the_story_or_cuts_it_short(depot):
    assert depot("situation adjust --rounds 3", STOP, STOP)["ending"] is None
    assert depot(STOP)["ending"] == "Open on Tuesday"
    assert depot(f"{START} --rounds 1", BREACH)["ending"] == "Open on Tuesday"
    depot("situation adjust --rounds-by 2", BREACH)
    assert depot("situation end")["ending"] == "Shut for a week"


def test_a_later_brief_is_the_one_that_would_come_as_things_stand(depot):
    assert title(depot, "--round 2") == "One last door"
    assert "ends before round 3" in depot.fails("situation brief --round 3")
    depot(BREACH)
    assert (title(depot, "--round 1"), title(depot, "--round 3")) == ("The backups", "The demand")


def test_nothing_reaches_a_screen_early_or_beyond_its_audience(depot):
    def readers(words, result=None):
        seats = (None, "attackers", "defenders")
        return [seat for seat in seats if words in sent_to(depot, seat, result)]

    for words in ("DENIED", "backup log", "reporter", "woken", "copies", "depot stops", "lorries"):
        assert readers(words) == []
    handed = ruling(depot, "inject", title="log")
    assert readers("DENIED", handed) == readers("backup log", handed) == ["defenders"]
    assert len(readers("reporter", ruling(depot, "inject", title="paper"))) == 3
    chosen = ruling(depot, "choose", choice="declare")
    assert (len(readers("woken")), readers("hears of it", chosen)) == (3, [])
    assert readers("Psst", ruling(depot, "inject", text="Psst", to="att")) == ["attackers"]
    assert readers("DENIED") == ["defenders"]
    rolled = ruling(depot, "roll", attack="19", defence="2")
    assert readers("DENIED") == readers("are safe", rolled) == readers("lorries", rolled) == []
    found = ruling(depot, "finding", text="Poor", rating="unable")
    assert readers("Poor", found) == readers("unable", found) == []


def test_the_terminal_keeps_line_breaks_and_spacing(depot):
    assert "happened:\n  - The job failed.\n\n  - Nobody" in depot.text("situation brief")
    assert "    02:00  start\n    02:01  DENIED   svc" in depot.text("situation inject log")


def test_a_correction_never_hands_an_inject_to_another_team(depot):
    depot("situation adjust attackers --name Foxes", "situation inject --text Psst --to defenders")
    for to in ("attackers", "everybody"):
        assert "inject of event 3" in depot.fails(f"amend 3 situation inject --text Hush --to {to}")
    assert "inject of event 3" in depot.fails("amend 2 situation adjust defenders --name Foxes")
    depot("amend 3 situation inject --text Hush")
    assert "Hush" in sent_to(depot, "defenders")
    assert "Hush" not in sent_to(depot, "attackers")


def test_an_inject_at_prompts_is_prepared_or_the_referees_own(depot):
    handing = walk(depot, "inject")
    assert [o.value for o in handing.step().options] == ["The backup log", "The local paper", ""]
    handing.answer("")
    handing.answer("Psst")
    assert pick(handing.answer("attackers").result.data, "text", "to") == ("Psst", "attackers")
    amending = reopen(depot, 2)
    amending.answer("Hush")
    amending.answer("attackers")
    amending.answer(True)
    assert "Hush" in sent_to(depot, "attackers")


def test_the_defenders_phone_proposes_the_choice_and_a_roll_reminds_of_it(depot):
    def offered(seat):
        state = Session(depot.file).state
        moves = GAME.seating.moves(state, house_rules("situation", state, {}), seat)
        return "situation.choose" in [move.kind for move in moves]

    def reminded():
        return "No choice is recorded" in repr(walk(depot, "roll").step().intro)

    assert (offered("defenders"), offered("attackers"), reminded()) == (True, False, True)
    assert GAME.minutes(Session(depot.file).state["situation"]) == 8
    depot("situation choose fix")
    assert (offered("defenders"), reminded()) == (False, False)


def test_a_correction_moves_a_round_that_has_not_begun(depot):
    notes = depot(STOP, f"amend 2 {BREACH}")["reminders"]
    assert "to “The screens go dark”, not “One last door”" in notes[0]
    assert title(depot) == "The screens go dark"


@pytest.mark.parametrize("begun", ["choose cut", "inject --text Psst", "seal defenders Wait"])
def test_a_round_that_has_begun_keeps_its_brief(depot, begun):
    depot(BREACH, f"situation {begun}", f"amend 2 {STOP}")
    assert title(depot) == "The screens go dark"


def test_a_played_round_keeps_its_modifier_and_its_other_version_never_comes(depot):
    depot("situation roll 9 10", "situation roll 5 9", "amend 2 situation roll 19 2")
    assert title(depot, "--round 2") == "One last door"
    assert "Defenders 9+2 (this round)" in depot("log")["events"][2]["summary"]
    assert title(depot) == "The demand"


def test_what_was_played_stands_when_the_corrected_story_is_shorter(depot):
    depot(BREACH, STOP, "situation buy defenders offline", STOP)
    found = depot(f"amend 2 {STOP}")
    assert found["voided"] == []
    assert any("to the end, not “The demand”" in note for note in found["reminders"])
    assert pick(depot.status("situation"), "round", "over") == (3, True)


def test_an_exercises_rules_hold_for_its_game_and_give_way_to_the_referees(depot):
    def second_alert():
        return depot("situation roll 2 19", "situation roll 2 17")["high_alert"]

    assert second_alert() == 17  # 17 + 2 for the round - 2, with the old 17 taken off
    depot("situation start")
    assert second_alert() == 32
    depot("rules set situation.alert_counts_toward_next=true")
    assert "outrank" in depot(f"{START} --again")["reminders"][0]
    assert second_alert() == 34


def test_high_alert_follows_the_printed_words_unless_this_game_s_start_says_otherwise(night):
    for flag, alert in (("--snowball no", 0), ("", 4)):
        night(f"situation start --again {flag}", "situation roll 5 11")
        assert night("situation roll 10 8")["high_alert"] == alert


@pytest.mark.parametrize(("rolls", "warned"), [("1 19", False), ("1 20", True)])
def test_an_unwinnable_round_is_announced(night, rolls, warned):
    # Against High Alert 18, a 20 beats a 1. Against 19 it only draws.
    reminders = night(f"situation roll {rolls}")["reminders"]
    assert any("situation.alert_counts_toward_next" in each for each in reminders) is warned


def test_a_reopened_purchase_takes_the_new_items_own_numbers(depot):
    depot("situation buy defenders offline")
    amending = reopen(depot, 2)
    amending.answer("defenders")
    amending.answer("Master key")
    assert "Master key (+5) for 25" in amending.answer(True).result.verdict


def test_a_reopened_seal_leaves_the_other_teams_items_behind(depot):
    depot("situation buy defenders offline", "situation seal attackers Go")
    depot("situation seal defenders Wait --use offline")
    amending = reopen(depot, 4)
    amending.answer("attackers")
    amending.answer("Run")
    amending.answer(True)
    assert Session(depot.file).state["situation"]["sealed"] == {"attackers": []}


def test_a_finding_takes_two_keys_and_goes_with_its_roll(depot):
    depot(BREACH, STOP)
    offer = ruling(depot, "debrief", text="We slept", round=1).follow_ups[-1]
    rating = walk(depot, "finding", **offer.given)
    rating.step()
    assert rating.answer("good").result.data == {"round": 1, "rating": "good", "text": ""}
    depot("situation finding Slow --rating some")
    assert depot("amend 2 --void")["voided"] == [4, 5]
    assert "Round 1: Finding, some gaps: Slow" in depot.text("log")


def test_the_printed_numbers_follow_their_keys(night):
    night("rules set situation.breach.major=40 situation.natural_20=7 situation.return_divisor=10")
    found = night("situation roll 20 1")
    assert pick(found, "attackers", "defenders", "return") == (147, 66, 6)
    housed = [step["rule"] for step in found["steps"] if step["standing"] == "house"]
    assert housed == ["S2", "S3", "S7"]
    assert night("budget 37")["return"] == 4
    # Of 400 rolls, 55 are major, 65 successful and 70 minor, and 20 are a natural 20.
    assert night("situation odds")["expected"]["attackers"] == "733/80"
    assert night("situation forecast --rounds 1")["attackers_mean"] == "12493/80"
    night("situation exercises invoice -o pack.html")
    pack = Path("pack.html").read_text(encoding="utf-8")
    assert all(words in pack for words in ("40 for a major", "team 7 points", "gain 1/10 of"))


def test_the_answer_about_high_alert_is_said_back_in_words(night):
    for answer, words in (("no", "does not snowball"), ("yes", "snowballs")):
        said = night(f"situation start --again --snowball {answer}")["reminders"]
        assert said == [f"In this game High Alert {words}."]


@pytest.mark.parametrize(("attackers", "defenders"), [("Foxes", "Hens"), ("hens", "Foxes")])
def test_the_defenders_are_offered_the_name_that_the_attackers_left(night, attackers, defenders):
    front_end = FrontEnd(CATALOG, names=["Foxes", "Hens"])
    request = Request(CATALOG["situation.start"], {"exercise": "invoice"})
    starting = Walkthrough(front_end, Session(night.file), request)
    assert starting.step().suggested == "Foxes"
    assert starting.answer(attackers).suggested == defenders

"""Asking the log what happened, and how things stood."""

import shutil

import pytest

from tests.driving import ROOT, pick, run

STRIKES = (
    "strike start Bo Ann",  # 1
    "strike deploy Bo 'Wire Ghost atk=2 hp=3 raider' --ready",  # 2
    "strike deploy Ann 'Shift Boss atk=1 hp=4' --ready",  # 3
    "strike resolve ghost boss",  # 4: the Boss takes 2, the Ghost 1
    "strike shift",  # 5
    "strike shift",  # 6
    "strike resolve ghost boss --note 'Olga saw it coming'",  # 7: the Boss dies
)


def numbers(found):
    return [event["n"] for event in found["events"]]


def test_a_name_lists_the_events_it_took_part_in_and_not_those_that_mention_it(night):
    night(*STRIKES, "note 'Bo brought crisps'")
    bo = numbers(night("log Bo"))
    assert {2, 4, 7} <= set(bo)
    assert not {3, 8} & set(bo)
    night.fails("log Olga")


def test_a_dead_unit_is_followed_with_its_values_before_and_after(night):
    night(*STRIKES)
    events = {event["n"]: event for event in night("log shift boss")["events"]}
    assert {3, 4, 7} <= events.keys()
    assert events[3]["before"] == events[7]["after"] == {}
    damage = "Shift Boss 1, damage"
    assert (events[4]["before"][damage], events[4]["after"][damage]) == (0, 2)
    assert "damage 0 → 2" in night.text("log boss")


def test_a_games_name_lists_that_game_with_the_json_of_log(night):
    night("situation roll 5 11", *STRIKES[:2], "note Hello")
    assert night("log STRIKE")["events"] == night("log")["events"][1:3]


@pytest.mark.parametrize("name", ["Hens", "Honeypot", "Armory", "Ann", "Security 1", "E3", "red"])
def test_it_works_on_a_session_of_the_first_release(calculator, name):
    shutil.copy(ROOT / "tests" / "formats" / "session-1.toml", calculator.file)
    assert 0 < len(calculator(["log", name])["events"]) < len(calculator("log")["events"])


def test_piped_an_event_is_one_line_with_its_whole_note(night):
    note = "A long note, " * 20 + "and its end"
    night(*STRIKES, f"strike shift --note '{note}'")
    lines = [line for line in night.text("log").splitlines() if line.strip()]
    assert len(lines) == 2 + 8
    assert lines[-1].endswith(note)


def test_status_at_shows_the_table_just_after_an_event_with_corrections_applied(night):
    night("situation roll 14+3 9+2 --defenders 52", "situation roll 5 11")
    assert night("status --at 1")["situation"]["defenders"] == 47
    night("amend 1 situation roll 9 9 --defenders 52")  # a draw: 52 returns 13
    before = night.content()
    assert night("status --at 1")["situation"]["defenders"] == 65
    assert night("status --at 3")["situation"] == night.status("situation")
    assert "situation" not in night("status --at 0")
    assert "the last is 3" in night.fails("status --at 4")
    assert night.content() == before


def test_hex_show_at(night):
    night("hex start skirmish", "hex attack D3 E3")
    assert night("hex show --at 2")["units"]["E3"]["health"] == 5
    assert night("hex show --at 1")["units"]["E3"]["health"] > 5


def test_a_note_stays_with_its_event_in_why(night):
    night(*STRIKES)
    assert "Note: Olga saw it coming" in night.text("why 7")


def test_undoing_a_strike_resets_the_table_in_the_rulings_own_words(night):
    ruled = night(*STRIKES[:2], "strike resolve ghost reactor")["changes"]
    undone = night("undo")["changes"]
    assert {pick(c, "label", "after", "before") for c in undone} == {
        pick(c, "label", "before", "after") for c in ruled
    }


def test_a_revived_unit_is_given_its_whole_row(night):
    night(*STRIKES)
    (row,) = [c["after"] for c in night("undo")["changes"] if c["label"] == "Shift Boss 1"]
    assert all(words in row for words in ("ATK 1", "HP 4", "damage 2"))


def test_an_amend_names_every_event_it_would_make_illegal_and_can_strike_them_out(night):
    night(*STRIKES[:3], "strike deploy Bo ranger --ready", "strike resolve ghost reactor")
    night("note Between", "strike resolve ranger reactor")
    message = night.forbids("amend 5 --before strike lockdown Ann", "K4")
    assert all(words in message for words in ("event 5", "event 7", "--void-illegal"))

    assert night("amend 5 --before strike lockdown Ann --dry-run --void-illegal")["voided"] == [
        5,
        7,
    ]
    assert night("amend --void-illegal 5 --before strike lockdown Ann")["voided"] == [5, 7]
    assert night.status("strike")["players"]["Ann"]["heat"] == 0
    assert numbers(night("log")) == [1, 2, 3, 4, 8, 6]
    assert night("log --all")["events"][6]["fate"] == "struck out by 8"
    assert night("verify")["disagreements"] == []
    night("undo")
    assert night.status("strike")["players"]["Ann"]["heat"] == 400
    assert night("verify")["disagreements"] == []


@pytest.mark.parametrize("line", ["why", "why 3"])
def test_why_explains_an_amend(night, line):
    night("situation roll 5 11", "situation roll 16 10")
    amended = night("amend 1 situation roll 15 11")
    found = night.text(line)
    assert "Corrected event 1" in found
    assert all(words in found for words in ("What differs", "Margin 4"))
    assert all(change["after"] in found for change in amended["changes"])


def test_why_explains_a_void_and_an_undo(night):
    night("situation roll 5 11", "amend 1 --void")
    assert "Struck out event 1" in night.text("why")
    night("undo")
    assert "Took back event 2" in night.text("why 3")


def test_why_says_when_the_record_differs_from_todays_rules(night):
    night("situation roll 14+3 9+2")
    assert "verify" not in night.text("why 1")
    night.edit("margin = 6", "margin = 7")
    assert all(
        words in " ".join(night.text("why 1").split()) for words in ("margin is 7", "verify")
    )
    assert run("verify").status == 1

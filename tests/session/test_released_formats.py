"""Files that released versions wrote. They are never edited or regenerated."""

import shutil

import pytest

from referee.core.result import flattened
from referee.core.table import apply
from referee.files.toml import read_toml
from referee.session.store import Session
from tests.driving import ROOT, pick, run

SESSIONS = sorted((ROOT / "tests" / "formats").glob("session-*.toml"))


@pytest.mark.parametrize("file", SESSIONS, ids=lambda file: file.stem)
def test_every_frozen_session_opens_as_it_was_written_and_verifies(calculator, file):
    """The expected state is added up as docs/session-format.md tells another program to."""
    shutil.copy(file, calculator.file)
    document = read_toml(file)
    state = document.get("carried", {}).get("state", {})
    state["house"] = dict(flattened(document.get("house", {})))
    for event in document["event"]:
        apply(state, event)
    if "injects" in state.get("situation", ()):  # the changelog tells of this new key
        injects = enumerate(state["situation"].pop("injects"), 1)
        state["situation"]["handed"] = {str(n): inject for n, inject in injects}
    history = Session(calculator.file).history
    assert history.state | {"data": None} == state | {"data": None}
    assert [e["summary"] for e in history.events] == [e["summary"] for e in document["event"]]
    assert calculator("verify")["disagreements"] == []
    assert calculator.content() == file.read_bytes()


def test_an_unreadable_input_is_named_in_an_event_that_follows_an_old_rule(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-moved-seal.toml", calculator.file)
    calculator.edit("withhold = true", 'withhold = "x"')
    ran = run("verify")
    assert (ran.status, "Event 3" in ran.out) == (1, True)


def test_a_night_with_no_id_keeps_the_one_that_later_nights_know_it_by():
    assert Session(ROOT / "tests" / "formats" / "session-1.toml").history.id == "ef75a3e14add417f"


def test_format_1(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1.toml", calculator.file)
    found = calculator("status")
    assert pick(found["situation"], "round", "attackers", "defenders", "high_alert") == (
        3,
        115,
        58,
        0,
    )
    assert pick(found["strike"]["players"]["Ann"], "heat", "hack") == (200, 2)
    assert found["quiz"]["players"]["Bo"]["bp"] == 6
    assert found["hex"]["units"]["D3"]["health"] == 7
    assert calculator("verify")["disagreements"] == []
    assert "Sam" in calculator.text("report --format md")
    calculator("redo", "undo", "amend 2 --before note Early", "situation roll 5 5")


def test_card_scenario_and_house_rule_files_of_the_first_release(calculator):
    formats = ROOT / "tests" / "formats"
    assert calculator(["new", "--rules", str(formats / "house-1.toml")])["house"] == {
        "quiz.miss_hp": 1
    }
    assert calculator(["strike", "load", str(formats / "cards-1.toml")])["card"] == 1
    assert (
        calculator(["hex", "start", str(formats / "scenario-1.toml")])["money"]["red"]
        == 70 + 50 + 50
    )
    assert calculator(["bank", "add", str(formats / "bank-1.toml")])["added"] == 2


def test_a_night_that_follows_another(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-next-night.toml", calculator.file)
    actions = {
        each["id"]: pick(each, "owner", "done") for each in calculator("actions --all")["actions"]
    }
    assert (actions[1], actions[2][1], actions[3]) == (("Sam", False), True, ("Cy", False))
    assert pick(calculator("about"), "title", "attendees") == ("Week-two", ["Ann", "Bo"])
    assert calculator("status")["strike"]["players"]["Bo"]["heat"] == 0  # its strike was voided
    assert calculator("verify")["disagreements"] == []
    assert calculator("next")["house"] == {"quiz.miss_hp": 1}


def test_an_amend_does_not_list_old_events_that_are_only_worded_anew(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1.toml", calculator.file)
    assert calculator("amend 2 --before note Early")["changed"] == []
    assert "What differs" not in calculator.text("why")
    assert calculator("verify")["disagreements"] == []


def test_a_full_night_of_all_four_games_from_1_1_0(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-full-night.toml", calculator.file)
    found = calculator("status")
    assert found["situation"]["names"] == {"attackers": "Foxes", "defenders": "Geese"}
    assert pick(found["situation"], "round", "attackers", "defenders") == (3, 110, 90)
    assert pick(found["strike"]["players"]["Ann"], "heat", "hack") == (350, 2)
    assert found["quiz"]["players"]["Bob"]["bp"] == 6
    assert found["hex"]["money"] == {"red": 40, "blue": 170}
    assert [each["text"] for each in calculator("actions")["actions"]] == [
        "Call back before paying"
    ]
    assert calculator("verify")["disagreements"] == []
    assert calculator("amend 2 --before note Early")["changed"] == []
    assert "We named the director" in calculator.text("report --format md")
    assert calculator("next")["house"] == {"quiz.miss_hp": 1, "quiz.turn_bp": 1}

"""Follow-up actions, their dates, and what a night is about."""

import shutil
from datetime import date

import pytest

from referee.commands.dates import read_day
from referee.core.errors import BadInput
from tests.driving import ROOT, pick

WEDNESDAY = date(2026, 1, 14)


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        *[(typed, "2026-02-01") for typed in ("2026-02-01", "2026/2/1", "1 Feb 2026", "1-FEB-26")],
        *[(typed, "2026-02-01") for typed in ("Feb 1, 2026", "the 1st of February", "Sun 1 Feb")],
        *[(typed, "2026-12-25") for typed in ("25/12/2026", "12/25/26", "25.12.2026")],
        ("26-02-01", "2026-02-01"),
        ("this friday", "2026-01-16"),
        ("3/3/26", "2026-03-03"),
        ("5 Sept", "2026-09-05"),
        ("5 Jan", "2027-01-05"),
        ("friday", "2026-01-16"),
        ("Wed", "2026-01-21"),
        ("Tomorrow", "2026-01-15"),
        ("in 2 weeks", "2026-01-28"),
    ],
)
def test_dates_as_people_type_them(typed, day):
    assert read_day(typed, WEDNESDAY).isoformat() == day


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2/1/26", "2 January 2026 or 1 February 2026"),
        ("1.2.2026", "could be"),
        ("3/4", "could be"),
        ("30 Feb 2026", "not a date"),
        ("soon", "not a date"),
        ("Monday 1 Feb 2026", "is a Sunday"),
    ],
)
def test_a_date_that_is_ambiguous_or_wrong_is_refused(typed, cause):
    with pytest.raises(BadInput, match=cause):
        read_day(typed, WEDNESDAY)


def ids(found):
    return [action["id"] for action in found["actions"]]


def test_open_actions_are_listed_overdue_first(night):
    night("note Someday --action", "note Chatter", "note Later --due 2999-01-01")
    night("note Late --owner Sam --due '1 Feb 2020'")
    found = night("actions")
    assert ids(found) == [3, 2, 1]
    assert found["actions"][0] == {
        "id": 3,
        "text": "Late",
        "owner": "Sam",
        "due": "2020-02-01",
        "done": False,
    }
    assert pick(found["actions"][2], "owner", "due") == (None, None)
    assert "1 overdue" in found["verdict"]
    assert "could be" in night.fails("note Vague --due 2/1/26")


def test_done_is_an_event_like_any_other(night):
    night("note One --action", "note Two --action", "actions done 1")
    assert (ids(night("actions")), ids(night("actions --all"))) == ([2], [2, 1])
    assert "already done" in night.fails("actions done 1")
    assert "no action 9" in night.fails("actions done 9")
    night("amend 3 actions done 2")
    assert ids(night("actions")) == [1]
    night("undo", "undo")
    assert ids(night("actions")) == [1, 2]
    assert night("verify")["disagreements"] == []


def test_an_id_survives_a_correction_and_is_never_given_twice(night):
    night("note One --action", "note Two --action", "actions done 2")
    night("amend 1 note Uno --action")
    assert night("amend 2 --void")["voided"] == [3]
    night("note Three --action")
    assert [pick(each, "id", "text") for each in night("actions --all")["actions"]] == [
        (1, "Uno"),
        (3, "Three"),
    ]


def test_an_action_of_the_first_release_goes_by_its_events_number(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1.toml", calculator.file)
    assert ids(calculator("actions")) == [9]
    assert calculator("note New --action")["id"] == 10
    calculator("actions done 9")
    assert ids(calculator("actions")) == [10]
    assert calculator("verify")["disagreements"] == []


def test_about_records_what_it_is_given_and_otherwise_only_shows(calculator):
    assert "needs a session" in calculator.fails("about")
    calculator("new --title Friday", "about --attendees 'Ann, Bo;Cy,' --facilitator Di")
    before = calculator.content()
    shown = pick(calculator("about"), "title", "objective", "facilitator", "attendees")
    assert shown == ("Friday", None, "Di", ["Ann", "Bo", "Cy"])
    assert calculator.content() == before
    calculator("about --title Saturday")
    assert calculator("status")["title"] == "Saturday"
    assert calculator("verify")["checked"] == 2
    calculator("undo")
    assert calculator("about")["title"] == "Friday"


def test_an_action_slipped_in_before_one_of_the_first_release_gets_an_id_of_its_own(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1.toml", calculator.file)
    (old,) = calculator("actions")["actions"]
    for number in range(old["id"]):
        calculator(f"amend 2 --before note New-{number} --action")
    assert len(calculator("actions")["actions"]) == old["id"] + 1


def test_a_carried_due_date_that_is_no_date_is_named(night):
    night("note Call --due 2030-01-01", "next")
    night.edit("2030-01-01", "soon")
    assert "action 1 needs a `due`" in night.fails("actions")

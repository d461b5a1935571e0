"""Follow-up actions, their dates, and what a night is about."""

import shlex
import shutil
from datetime import date

import pytest

from referee.commands.catalog import CATALOG
from referee.core.errors import BadInput, Cancelled
from referee.core.result import as_action
from referee.engine.requests import FrontEnd, Request
from referee.engine.walkthrough import Walkthrough
from referee.session.dates import read_day
from referee.session.store import Session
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


def begin(night, kind, given):
    return Walkthrough(FrontEnd(CATALOG), Session(night.file), Request(CATALOG[kind], given))


def only(night, command="actions"):
    (action,) = night(command)["actions"]
    return pick(action, "text", "owner", "due")


@pytest.mark.parametrize("wording", ["Nobody rang back", "Write a call-back rule"])
def test_make_it_an_action_offers_the_words_to_keep_or_change(night, wording):
    move = as_action("Nobody rang back")
    walk = begin(night, move.kind, move.given)
    assert walk.step().suggested == "Nobody rang back"
    for answer in (wording, "Sam", ""):
        walk.answer(answer)
    assert only(night) == (wording, "Sam", None)
    assert set(night.events()[0]["inputs"]) == {"text", "action", "owner", "id"}


def test_the_hint_for_making_an_action_can_be_pasted(night):
    hint = night.text("note 'Nobody rang back'").partition("referee note")[2].splitlines()[0]
    night(["note", *shlex.split(hint)])
    assert only(night) == ("Nobody rang back", None, None)


def test_an_edit_changes_only_what_it_names_and_can_be_corrected(night):
    night("note Call --owner Sam --due 2030-01-01", "actions edit 1 --text 'Call back'")
    assert only(night) == ("Call back", "Sam", "2030-01-01")
    night("actions edit 1 --owner '' --due ''")
    assert only(night) == ("Call back", None, None)
    night("amend 3 actions edit 1 --due '2 Feb 2031'")
    assert only(night) == ("Call back", "Sam", "2031-02-02")
    night("undo", "undo")
    assert only(night) == ("Call back", "Sam", "2030-01-01")
    assert night("verify")["disagreements"] == []
    assert "Say what changes" in night.fails("actions edit 1")
    assert "few words" in night.fails("actions edit 1 --text ''")
    assert "no action 7" in night.fails("actions edit 7 --owner Bo")
    assert night("amend 1 --void")["voided"] == [2]


def test_an_edit_of_a_carried_action_reaches_the_report_the_season_and_the_next_night(night):
    night("note Call --owner Sam --due 2030-01-01", "next", "actions edit 1 --text Ring --due ''")
    assert "Ring" in night.text("report --format md")
    assert only(night, "season") == ("Ring", "Sam", None)
    night("next")
    assert only(night) == ("Ring", "Sam", None)


def test_an_edit_with_no_flag_asks_for_each_part_and_records_what_changed(night):
    night("note Call --owner Sam --due 2030-01-01")
    walk = begin(night, "actions.edit", {"id": 1})
    assert walk.step().suggested == "Call"
    assert walk.answer("Call").suggested == "Sam"
    assert walk.answer("").suggested == "2030-01-01"
    walk.answer("2030-01-01")
    assert night.events()[-1]["inputs"] == {"id": 1, "owner": ""}
    walk = begin(night, "actions.edit", {"id": 1})
    walk.step(), walk.answer("Call"), walk.answer("")
    with pytest.raises(Cancelled):
        walk.answer("2030-01-01")


def test_the_frozen_night_with_edited_actions(calculator):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-actions.toml", calculator.file)
    assert [pick(each, "text", "owner", "due") for each in calculator("actions")["actions"]] == [
        ("Buy dice", "Bo", "2027-03-01"),
        ("Rotate the VPN keys", None, None),
    ]
    assert calculator("verify")["disagreements"] == []

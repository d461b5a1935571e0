"""Stored values that somebody has changed in an editor."""

import re
import shutil
from pathlib import Path
from random import Random

import pytest

from tests.driving import ROOT, run

CALL = "note Call --owner Sam --due 2030-01-01"
HOLDERS = {
    "note": (CALL,),
    "header": (CALL, "next"),
    "edit": ("note Call --action", "actions edit 1 --due 2030-01-01"),
    "amend": ("note Cal --action", f"amend 1 {CALL}"),
}


def line_with(night, words):
    lines = night.file.read_text("utf-8").splitlines()
    return f"session.toml, line {1 + next(n for n, line in enumerate(lines) if words in line)}"


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize(
    "typed", ['"1 Feb 2027"', '"20270201"', "2027-02-01", "2027-02-01T09:00:00Z"]
)
def test_a_due_date_is_read_however_it_is_spelled(night, holder, typed):
    night(*HOLDERS[holder])
    night.edit('due = "2030-01-01"', f"due = {typed}")
    assert night("verify")["disagreements"] == []
    assert "1 Feb 2027" in night.text("report --format md")
    night("next")
    for command in ("actions", "season"):
        assert night(command)["actions"][0]["due"] == "2027-02-01"


@pytest.mark.parametrize("typed", ['"1 Feb 2027 19:40"', '"2027-02-01 19:40"', "2027-02-01"])
def test_a_time_is_read_and_a_due_date_with_no_year_counts_from_it(night, typed):
    night(CALL, "note Later")
    text = re.sub(
        "(?m)^(at|created) = .*", rf"\1 = {typed}", night.file.read_text("utf-8"), count=2
    )
    night.file.write_text(text.replace('"2030-01-01"', '"5 Jan"'), "utf-8")
    assert night("actions")["actions"][0]["due"] == "2028-01-05"
    assert night("next")["previous"] == "session-2027-02-01.toml"


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("typed", ['"soon"', '"1/2/2027"', "7"])
def test_a_due_date_that_makes_no_sense_stops_only_what_needs_it(night, holder, typed):
    night("new other.toml", *HOLDERS[holder])
    night.edit('due = "2030-01-01"', f"due = {typed}")
    line = line_with(night, f"due = {typed}")
    for command in ("actions", "report", "next", "new two.toml --after session.toml"):
        assert f"{line}: An action's `due`" in night.fails(command)
    verified = run("verify")
    assert verified.status != 0
    assert line in verified.out + verified.err
    assert line in " ".join(night.text("season").split())
    night("status", "log", "situation roll 5 5", "note Other --action", "actions done 2")
    night("actions edit 1 --due 2031-01-01", "next")
    assert night("actions")["actions"][0]["due"] == "2031-01-01"


def test_verify_names_the_line_of_an_input_of_the_wrong_kind(night):
    night("note 'text = 1'")
    night.edit('text = "text = 1"', "text = 12")
    verified = run("verify")
    assert verified.status == 1
    assert line_with(night, "text = 12") in verified.out


def test_verify_names_a_list_with_an_item_of_the_wrong_kind(night):
    night("about --attendees 'Ann, Bo'")
    night.edit('"Bo"]', "-7]")
    verified = run("verify")
    assert verified.status == 1
    assert line_with(night, "attendees = [") in verified.out


def test_a_stored_roll_that_is_no_roll_is_named_by_its_line(night):
    night("new other.toml", "situation roll 5 11")
    night.edit('attack = "5"', 'attack = "soon"')
    assert "session.toml, line" in night.fails("report --table rounds")
    assert "session.toml, line" in night.text("season")


def test_nonsense_is_not_carried_into_the_next_night(night):
    Path("bank.csv").write_text("question,answer\nFirst?,a\n", "utf-8")
    night("bank add bank.csv", "quiz attack --difficulty junior --answers wrong")
    night.edit('text = "First?"', "text = true")
    assert "in event 2" in night.fails("next")


@pytest.mark.parametrize("name", ["session-1-next-night.toml", "session-1-full-night.toml"])
def test_a_sample_of_stored_values_made_nonsense(calculator, name):
    sample = ROOT / "tests" / "formats" / name
    text, random = sample.read_text("utf-8"), Random(name)
    values = list(re.finditer(r"(?m)^\w+ = ([^\[\n].*)$", text))
    shutil.copy(ROOT / "tests" / "formats" / "session-1-debriefs.toml", "good.toml")
    for value in random.sample(values, 8):
        nonsense = random.choice(['"soon"', "-7", "[1]", "{ a = 1 }", "2027-02-01"])
        calculator.file.write_text(
            text[: value.start(1)] + nonsense + text[value.end(1) :], "utf-8"
        )
        calculator("season good.toml session.toml")
        faulty = run("verify").status != 0
        for command in ("actions", "report", "status", "log", "next --dry-run"):
            ran = run(command)
            assert ran.status == 0 or (faulty and ", line " in ran.err), (value[0], command)

"""Undo, redo, amend and verify."""

import json
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.session.store import Session
from tests.driving import Referee, pick, run

SCORE = ("attackers", "defenders", "high_alert")


def score(night):
    return pick(night.status("situation"), *SCORE)


def summaries(night, flags=""):
    return [event["summary"] for event in night(f"log {flags}")["events"]]


def test_undo_across_a_round_leaves_nothing_behind(night):
    night("situation roll 8 14 --attackers 40 --defenders 40", "situation roll 19 2")
    assert "Attackers 19 against Defenders 2" in night("undo")["verdict"]
    assert score(night) == (40, 50, 6)


def test_an_adjustment_is_an_event_of_its_own(night):
    night("situation roll 8 14", "situation adjust defenders --by -25", "undo")
    assert score(night) == (100, 125, 6)


def test_undone_work_stays_undone(night):
    night("note A", "undo", "note B", "note C", "undo")
    assert summaries(night) == ["B"]
    night("redo")
    assert summaries(night) == ["B", "C"]
    assert "nothing to redo" in night.fails("redo")
    assert len(summaries(night, "--all")) == 6
    night("undo", "undo")
    assert "nothing to undo" in night.fails("undo")


def test_reopening_never_pays_twice(night):
    night("situation roll 14+3 9+2 --defenders 52", "status", "log", "status")
    assert score(night) == (115, 47, 0)


@pytest.mark.parametrize(
    "line",
    [
        "budget 37",
        "status",
        "log --all",
        "why",
        "verify",
        "rules",
        "report",
        "report --format csv",
        "situation odds",
        "situation forecast --rounds 2",
        "situation roll 5 5 --dry-run",
        "situation roll 5 5 --no-session",
        "undo --dry-run",
        "amend 1 --void --dry-run",
        "hex show",
        "hex sight A1 B1",
        "hex preview D3 E3",
        "strike cards",
        "bank check starter",
    ],
)
def test_looking_never_changes_the_file(night, line):
    night("situation roll 8 14", "hex start skirmish")
    before = night.content()
    assert night.text(line)
    assert night.content() == before


def test_amend_resolves_later_events_from_their_own_inputs(night):
    night("situation roll 5 11 --debrief Seen --note Slow", "situation roll d20 10 --debrief Later")
    die = int(night.events()[1]["inputs"]["attack"])
    found = night("amend 1 situation roll 11 11")
    assert [change["n"] for change in found["changed"]] == [1, 2]
    first, second = Session(night.file).history.timeline()
    assert (first["inputs"]["debrief"], first["note"], second["inputs"]["debrief"]) == (
        "Seen",
        "Slow",
        "Later",
    )
    assert second["result"]["margin"] == die - 10
    night("undo")
    assert Session(night.file).history.timeline()[1]["result"]["margin"] == die - 16


def test_void_and_before_with_options_on_either_side_of_the_number(night):
    night("note A", "note B", "note C", "amend --void 2", "amend 3 --before note X")
    night("amend --before 5 note W", "amend 5 note Y")
    assert summaries(night) == ["A", "W", "Y", "C"]
    for number in (2, 4, 99):
        assert "in force" in night.fails(f"amend {number} --void")
    assert "records" in night.fails("amend 1 status")
    assert "--void" in night.fails("amend 1")


def test_a_note_before_the_number_is_the_amends_and_one_after_it_the_events(night):
    night("situation roll 14 9 --note Plan", "amend --note Typo 1 situation roll 12 9")
    assert [event["note"] for event in night("log --all")["events"]] == ["Plan", "Typo"]
    assert night("log")["events"][0]["note"] == "Plan"
    assert night("amend 1 situation roll 12 9 --note New", "log")["events"][0]["note"] == "New"


def test_a_later_event_that_would_be_illegal_stops_it(night):
    night("situation roll 19 1", "situation buy attackers Drone --cost 120 --bonus 1")
    assert "event 2" in night.forbids("amend 1 situation roll 1 19", "SR4")


def test_a_correction_says_which_flags_it_dropped(night):
    night("situation roll 8 14 --defenders 40")
    assert "--defenders" in night("amend 1 situation roll 9 14")["reminders"][0]


@pytest.mark.parametrize(
    ("old", "new", "numbers"),
    [
        ('attack = "14+3"', 'attack = "12+3"', [1]),
        ("{ round = 2, defenders = 59", "{ round = 2, defenders = 60", [2]),
        ('dice = "3 9", ', "", [2]),
        ('outcome = "stopped"', 'outcome = "draw"', [2]),
    ],
)
def test_verify_names_a_hand_edit_and_the_amend_that_settles_it(night, old, new, numbers):
    night("situation roll 14+3 9+2 --defenders 52", "situation roll 3 9")
    night.edit(old, new)
    ran = run("verify")
    assert (ran.status, f"referee amend {numbers[0]} situation roll" in ran.out) == (1, True)
    found = json.loads(run("verify --json").out)["disagreements"]
    assert [each["n"] for each in found] == numbers
    night(shlex.split(found[0]["amend"])[1:])
    assert night("verify")["disagreements"] == []


def test_verify_and_amend_work_on_a_state_bent_out_of_shape(night):
    night("situation roll 14 9")
    night.edit("rounds = 0", 'rounds = "many"')
    message = night.fails("status")
    assert "session.toml, line" in message
    assert "verify" in message
    assert run("verify").status == 1
    night("amend 1 situation roll 14 9")
    assert score(night) == (115, 107, 0)


def test_an_old_ruling_keeps_its_defaults_and_a_new_one_takes_todays(night):
    night("quiz attack --difficulty junior --answers y,y")
    night.edit("miss_hp = 0.5", "miss_hp = 2")  # as if a release had since changed the default
    miss = "quiz attack --difficulty junior --answers n"
    assert night(miss)["attacker_hp"] == 2.5
    assert night(f"amend 1 {miss}", "why 1")["attacker_hp"] == 1
    assert night("why 2")["attacker_hp"] == 2.5
    assert night("amend 1 --void", "verify", "why 2")["attacker_hp"] == 2.5


COMMANDS = [
    "situation roll 8 14",
    "situation roll 20+2 3",
    "situation buy attackers Drone --cost 60 --bonus 2",
    "situation roll 9 9 --use Drone",
    "situation adjust defenders --by -70",
    "rules set situation.alert_counts_toward_next=false quiz.miss_hp=1",
    "note Tea",
    "strike start A B",
    "strike shift",
    "strike adjust A --heat-by 100",
    "quiz attack --difficulty junior --answers n",
    "hex start skirmish",
    "hex attack D3 E3",
    "hex end-turn",
]
ONCE = COMMANDS[2]  # a copy's number depends on what was voided, by design
commands = st.sampled_from(COMMANDS)
moves = st.one_of(
    st.tuples(st.just("do"), commands, st.just(0)),
    st.tuples(st.just("do"), commands, st.just(0)),
    st.tuples(st.sampled_from(["undo", "redo"]), st.none(), st.just(0)),
    st.tuples(st.sampled_from(["replace", "--before", "--void"]), commands, st.integers(0, 30)),
)


def played(lines):
    """The state of a fresh session after these commands, or None if one is refused."""
    Path("fresh.toml").unlink(missing_ok=True)
    run("new fresh.toml")
    if all(run(f"{line} --session fresh.toml").status == 0 for line in lines):
        return Session(Path("fresh.toml")).state
    return None


@settings(max_examples=30)
@given(st.lists(moves, min_size=6, max_size=14))
def test_any_history_equals_playing_its_surviving_commands(moves):
    night = Referee()
    night.file.unlink(missing_ok=True)
    night("new")
    versions, undone = [[]], []  # each version is a list of (number, command)
    for count, (move, line, index) in enumerate(moves):
        if line == ONCE and any(earlier[1] == ONCE for earlier in moves[:count]):
            continue
        now, number = versions[-1], Session(night.file).history.last_number + 1
        if move in ("undo", "redo"):
            source, sink = (versions, undone) if move == "undo" else (undone, versions)
            possible = len(source) > (move == "undo")
            assert (run(move).status == 0) == possible
            sink += [source.pop()] if possible else []
            continue
        after, words = [*now, (number, line)], line
        if move != "do" and now:
            at = index % len(now)
            n = now[at][0]
            middle = {"replace": [(n, line)], "--before": [(number, line), now[at]], "--void": []}
            after = [*now[:at], *middle[move], *now[at + 1 :]]
            words = (
                f"amend {n} "
                + {"replace": line, "--before": f"--before {line}", "--void": move}[move]
            )
        if run(words).status == 0:
            versions, undone = [*versions, after], []
        elif not any(
            "end-turn" in command for _, command in after
        ):  # the log pins whose turn ended
            assert played(command for _, command in after) is None
    assert Session(night.file).state == played(line for _, line in versions[-1])
    assert [event["n"] for event in night("log")["events"]] == [n for n, _ in versions[-1]]
    assert night("verify")["disagreements"] == []

"""Checking an exercise's conditions, and where its paths go."""

from itertools import product
from pathlib import Path
from random import Random

import pytest

from referee.games.situation.exercise import exercises, story
from referee.games.situation.rules import Outcome
from tests.driving import ROOT
from tests.games.situation.walking import flowing

DEPOT = (ROOT / "tests" / "formats" / "exercise-1-story.toml").read_text(encoding="utf-8")
IDLE = "The choice in round 2 (“The screens go dark”) changes nothing that comes later."
CHECK = "situation exercises ours.toml"


def write(old="", new=""):
    assert old in DEPOT
    Path("ours.toml").write_text(DEPOT.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"the BACKUPS"', '"The backup"', ["Round 3 ('One last door'), `unless`", "Did you mean"]),
        ('"the BACKUPS"', '"The demand"', ["Round 3", "'The demand'", "only look back"]),
        ('breached = "The backups"', 'chose = "Cut the link"', ["Round 2", "only look back"]),
        ("breaches = 2", 'used = "Spare"', ["Ending 1", "no item's name"]),
        ("breaches = 2", 'won = "The backups"', ["Ending 1", "'won'"]),
        ("{ breaches = 2 }", '"always"', ["Ending 1", "in braces"]),
        ('"Fix it quietly"', '"declare an incident"', ["Round 1", "Two choices"]),
        (
            '"Cut the link"',
            '"Cut the link"\nminutes = 3',
            ["Round 2", "above the first [[round.choice]]"],
        ),
        ('to = "defenders"', 'to = "Sam"', ["inject 1", "`to`"]),
        ("situation.alert_counts_toward_next", "quiz.reductions_stack", ["another game's"]),
        ("alert_counts_toward_next", "alerts", ["[rules]", "no house rule"]),
    ],
)
def test_a_fault_is_refused_with_its_place(calculator, old, new, words):
    write(old, new)
    message = calculator.fails(CHECK)
    assert all(each in message for each in words), message


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("breaches = 1", "breaches = 3", "No path reaches round 4 (“The demand”)."),
        ("breaches = 2", "breaches = 4", "No path reaches ending 1 (“Shut for a week”)."),
        ("bonus = 5", 'bonus = 5\nkinds = "theft"', "“Master key” is for theft rounds"),
        ('on time."', 'on time."\nwhen = { breaches = 1 }', "no ending fits"),
    ],
)
def test_a_likely_slip_gets_a_warning(calculator, old, new, warning):
    write(old, new)
    (said,) = set(calculator(CHECK)["warnings"]) - {IDLE}
    assert warning in said


def test_a_choice_that_changes_nothing_and_a_title_that_two_rounds_share_get_warnings(calculator):
    write()
    assert calculator(CHECK)["warnings"] == [IDLE]
    write('title = "One last door"', 'title = "The backups"')
    assert any(
        "Several rounds have the title “The backups”" in w for w in calculator(CHECK)["warnings"]
    )


def test_the_outline_and_the_pack_say_where_each_round_leads(calculator):
    write()
    found = calculator(CHECK)
    assert (found["exercises"][0]["rounds"], found["warnings"]) == (3, [IDLE])
    assert "1 The backups 1 always 2 or 3" in flowing(calculator.text(CHECK))
    calculator(f"{CHECK} -o pack.html")
    pack = Path("pack.html").read_text(encoding="utf-8")
    for words in (
        "<li>Section 2, “The screens go dark”, if “The backups” was a breach.</li>",
        "<li>Otherwise, Section 3, “One last door”.</li>",
        "<li>The endings.</li>",
        "<pre>  02:00  start\n  02:01  DENIED   svc-backup</pre>",
    ):
        assert words in pack


def random_exercise(rng, length, items=("x", "y")):
    def conditions(before):
        names = {
            "breached": [f"r{n}" for n in range(before)],
            "stopped": [f"r{n}" for n in range(before)],
            "chose": [f"c{n}" for n in range(before)],
            "used": items,
        }
        found = {}
        for key in rng.sample(["when", "unless"], rng.randrange(3)):
            verbs = [verb for verb in rng.sample(list(names), 2) if names[verb]]
            found[key] = {verb: rng.choices(names[verb], k=2) for verb in verbs[: rng.randrange(3)]}
            found[key] |= {"breaches": rng.randrange(1, 3)} if rng.random() < 0.3 else {}
        return found

    rounds = [
        {"title": f"r{n}", "brief": "", "choices": [{"name": f"c{n}"}], **conditions(n)}
        for n in range(length)
    ]
    endings = [{"title": f"e{n}", **conditions(length)} for n in range(3)]
    return {"rounds": rounds, "endings": endings, "deck": [{"name": name} for name in items]}


@pytest.mark.parametrize("seed", range(40))
def test_the_survey_agrees_with_playing_every_path(seed):
    exercise = random_exercise(Random(seed), 4)
    reached, endings, lengths = set(), set(), set()
    games, played = {story.SoFar()}, 0
    while games:
        onward = set()
        for progress in games:
            if place := story.next_round(exercise, progress):
                reached.add((place, played))
                results = (Outcome.MAJOR, Outcome.DRAW, Outcome.STOPPED)
                for turn in product(results, ("", f"c{place - 1}"), ("", "x", "y", "xy")):
                    onward.add(story.after(exercise, progress, story.Turn(*turn)))
            else:
                lengths.add(played)
                endings.add((story.ending(exercise, progress) or {}).get("title"))
        games, played = onward, played + 1

    found = story.survey(exercise)
    assert {(p, n) for p, reach in enumerate(found.rounds, 1) for n in reach.played} == reached
    assert {f"e{n}" for n, reach in enumerate(found.endings) if reach.played} == endings - {None}
    assert (found.finish.played, found.no_ending) == (sorted(lengths), None in endings)


def test_a_survey_of_too_many_paths_still_finds_the_length_and_says_that_it_is_incomplete():
    first = [{"title": f"r{n}", "brief": ""} for n in range(30)]
    pairs = [
        {"brief": "", key: {"breached": [f"r{n}"]}} for n in range(30) for key in ("when", "unless")
    ]
    found = story.survey({"rounds": first + pairs, "deck": []})
    assert (found.complete, found.finish.played) == (False, [60])


@pytest.mark.parametrize(
    ("typed", "name"),
    [("in", "invoice"), ("l", "ransomware"), ("m", "dependency"), ("w", "ransomware")],
)
def test_an_abbreviation_of_a_released_exercise_still_picks_it(typed, name):
    assert exercises.locate(typed) == name

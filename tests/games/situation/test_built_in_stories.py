"""Every path through the built-in exercises, with draws and with rolls that had no choice."""

import re
from functools import cache
from itertools import product

import pytest

from referee.games.situation import exercises, story
from referee.games.situation.rules import Outcome
from referee.games.situation.story import Progress, Turn

LENGTHS = {"dependency": 6, "invoice": 6, "ransomware": 6, "boardroom": 4, "stolen-key": 6}
OUTCOMES = (Outcome.MINOR, Outcome.DRAW, Outcome.STOPPED)

# As released in 1.1.0. A round is the Attackers' modifier, the Defenders' modifier and its kinds.
RELEASED_TITLES = {
    "dependency": "A minor update",
    "invoice": "The Friday invoice",
    "ransomware": "The long weekend",
}
RELEASED_ROUNDS = {
    "dependency": [
        (0, 0, "intake"),
        (1, 0, "intake build"),
        (0, 1, "intake release"),
        (2, 0, "build secrets"),
        (0, 0, "release secrets"),
        (0, 1, "intake build"),
    ],
    "invoice": [
        (0, 0, "phone"),
        (1, 0, "email"),
        (0, 1, "email payment"),
        (2, 0, "phone payment"),
        (0, 0, "payment aftermath"),
        (0, 1, "phone aftermath"),
    ],
    "ransomware": [
        (0, 0, "access"),
        (1, 0, "access spread"),
        (0, 1, "spread recovery"),
        (2, 0, "spread"),
        (0, 0, "pressure"),
        (0, 1, "recovery pressure"),
    ],
}
RELEASED_DECKS = {
    "dependency": [
        ("attackers", "Release week", 5, 1, ""),
        ("attackers", "Good reputation", 15, 3, "intake"),
        ("attackers", "Wanted fix", 10, 2, "intake release"),
        ("attackers", "Enormous diff", 10, 2, "intake"),
        ("attackers", "Runs on install", 20, 4, "build"),
        ("attackers", "Sleeping code", 15, 3, "build release"),
        ("attackers", "Key to everything", 25, 5, "secrets"),
        ("attackers", "Spare key", 15, 3, "secrets"),
        ("attackers", "Stale cache", 15, 3, "release"),
        ("attackers", "Chorus of fans", 20, 3, ""),
        ("defenders", "Second reviewer", 5, 1, ""),
        ("defenders", "Lock files", 10, 2, "intake build"),
        ("defenders", "Waiting period", 15, 3, "intake"),
        ("defenders", "Sealed build", 20, 4, "build"),
        ("defenders", "Separate publishing", 15, 3, "build secrets"),
        ("defenders", "Short-lived keys", 20, 4, "secrets"),
        ("defenders", "Audit trail", 10, 2, "secrets"),
        ("defenders", "Bill of materials", 15, 3, "release intake"),
        ("defenders", "Rehearsed recall", 15, 3, "release"),
        ("defenders", "Stop-the-line rule", 15, 2, ""),
    ],
    "invoice": [
        ("attackers", "Staff list", 5, 1, ""),
        ("attackers", "Office gossip", 10, 2, "phone email"),
        ("attackers", "Lookalike address", 10, 2, "email"),
        ("attackers", "Real thread", 20, 4, "email"),
        ("attackers", "Familiar number", 15, 3, "phone"),
        ("attackers", "Borrowed voice", 25, 5, "phone"),
        ("attackers", "Perfect paperwork", 15, 3, "payment"),
        ("attackers", "Ticking clock", 10, 2, "payment aftermath"),
        ("attackers", "Shame and silence", 15, 3, "aftermath"),
        ("attackers", "Patient accomplice", 20, 3, ""),
        ("defenders", "Five-minute pause", 5, 1, ""),
        ("defenders", "Call-back rule", 15, 3, "phone payment"),
        ("defenders", "Two approvers", 20, 4, "payment"),
        ("defenders", "MFA", 15, 3, "email"),
        ("defenders", "Report button", 10, 2, "email"),
        ("defenders", "Reception script", 10, 2, "phone"),
        ("defenders", "Payee name check", 10, 2, "payment"),
        ("defenders", "No-blame promise", 15, 2, ""),
        ("defenders", "The boss's backing", 20, 4, "phone"),
        ("defenders", "First-hour card", 15, 3, "aftermath"),
    ],
    "ransomware": [
        ("attackers", "Holiday rota", 5, 1, ""),
        ("attackers", "Bought password", 10, 2, "access"),
        ("attackers", "Convincing caller", 15, 3, "access"),
        ("attackers", "Forgotten server", 20, 4, "access spread"),
        ("attackers", "Their own tools", 15, 3, "spread"),
        ("attackers", "Master key", 25, 5, "spread"),
        ("attackers", "Spoiled backups", 15, 3, "recovery"),
        ("attackers", "Stolen files", 20, 4, "pressure"),
        ("attackers", "Countdown", 10, 2, "pressure recovery"),
        ("attackers", "Seat in their chat", 20, 3, ""),
        ("defenders", "Printed contacts", 5, 1, ""),
        ("defenders", "Call-back rule", 10, 2, "access"),
        ("defenders", "Security keys", 20, 4, "access"),
        ("defenders", "Night watch", 15, 3, "access spread"),
        ("defenders", "Divided network", 20, 4, "spread"),
        ("defenders", "Right to unplug", 10, 2, "spread"),
        ("defenders", "Tested offline copy", 20, 4, "recovery"),
        ("defenders", "Paper fallback", 10, 2, "recovery pressure"),
        ("defenders", "Honest statement", 15, 3, "pressure"),
        ("defenders", "Response retainer", 20, 3, ""),
    ],
}

each_exercise = pytest.mark.parametrize("name", LENGTHS)
read = cache(exercises.read)


def coming(exercise, progress):
    place = story.next_round(exercise, progress)
    return exercise["rounds"][place - 1] if place else None


def choices(scene):
    return [choice["name"] for choice in scene["choices"]]


@cache
def stages(name):
    """Where the story can stand before round 1, and after each round, until no round is left.

    One path stands for all those that no condition can tell apart from it.
    """
    exercise = read(name)
    parts = [*exercise["rounds"], *exercise["endings"]]
    conditions = [part.get(key, {}) for part in parts for key in ("when", "unless")]
    assert not any("used" in each or "breaches" in each for each in conditions)
    clauses = list({clause for each in conditions for clause in story.clauses(each)})

    def steps(progress):
        scene = coming(exercise, progress)
        for outcome, choice in product(OUTCOMES, ["", *choices(scene)]) if scene else ():
            reached = story.after(exercise, progress, Turn(outcome, choice))
            yield (reached.behind, *map(reached.facts.isdisjoint, clauses)), reached

    found = [[Progress()]]
    while following := dict(step for progress in found[-1] for step in steps(progress)):
        found.append(list(following.values()))
    return found


@cache
def versions(name):
    """For each round of the meeting, the places in the file that can fill it."""
    return [{story.next_round(read(name), each) for each in stage} for stage in stages(name)[:-1]]


def scenes_played(name, turns):
    exercise = read(name)
    return [coming(exercise, story.follow(exercise, turns[:n])) for n in range(len(turns) + 1)]


def test_these_are_all_the_built_in_ones():
    assert set(exercises.built_in()) == set(LENGTHS)


@each_exercise
def test_every_path_plays_one_version_of_each_round_and_every_version_is_reached(name):
    assert len(versions(name)) == LENGTHS[name]
    places = [place for slot in versions(name) for place in sorted(slot)]
    assert places == list(range(1, len(read(name)["rounds"]) + 1))


@each_exercise
def test_an_ending_fits_wherever_the_game_stops_and_a_full_game_can_reach_each(name):
    exercise = read(name)
    assert all(story.ending(exercise, each) for stage in stages(name) for each in stage)
    reached = {story.ending(exercise, each)["title"] for each in stages(name)[-1]}
    assert reached == {each["title"] for each in exercise["endings"]}
    assert len(reached) >= 3


@each_exercise
def test_three_breaches_and_three_stops_differ_in_round_4_whatever_was_chosen(name):
    first_three = scenes_played(name, [Turn(Outcome.DRAW)] * 2)
    for chosen in product(*(["", *choices(scene)] for scene in first_three)):
        breached, stopped = (
            scenes_played(name, [Turn(outcome, choice) for choice in chosen])[3]
            for outcome in (Outcome.MAJOR, Outcome.STOPPED)
        )
        assert breached["brief"] != stopped["brief"]


@each_exercise
def test_the_choices_of_at_least_two_rounds_change_a_later_round_with_the_same_dice(name):
    turns = [Turn(Outcome.MINOR)] * (LENGTHS[name] - 1)
    usual = scenes_played(name, turns)
    telling = {
        n
        for n, scene in enumerate(usual[:-1])
        for choice in choices(scene)
        if scenes_played(name, [*turns[:n], Turn(Outcome.MINOR, choice), *turns[n + 1 :]]) != usual
    }
    assert len(telling) >= 2


SENSIBLE = {
    "dependency": (
        "Hold it and patch it ourselves; Pause and replace the keys; Halt the rollout; "
        "Revoke the key now; Tell the clinics today; Fix two things and name the risk",
        {"Trusted with bad news", "A dull release"},
    ),
    "invoice": (
        "Take a message and warn Accounts; Thank him and ring IT; Ring the number on file; "
        "Hang up and ring her; Ring the bank first; Tell all staff",
        {"An affordable lesson", "Paid to the right people"},
    ),
    "ransomware": (
        "Ring back and warn on-call; Disable the account; Declare an incident; Cut the link; "
        "Refuse and say what we know; Check each system",
        {"Bruised and believed", "The letters go out", "Open on Tuesday"},
    ),
    "boardroom": (
        "Name one leader; Close the site; Refuse and tell customers; Own it and fund the repair",
        {"A board that was believed"},
    ),
    "stolen-key": (
        "Disable the key now; Revoke sessions and hunt; Isolate and keep evidence; "
        "Lock the store; Tell the schools what we know; Retire long-lived keys",
        {"A small, true letter", "Keys that expire"},
    ),
}


@each_exercise
def test_sensible_decisions_end_well_whatever_the_dice_do(name):
    exercise, (decisions, good) = read(name), SENSIBLE[name]
    for dice in product(OUTCOMES, repeat=LENGTHS[name]):
        decided = story.follow(exercise, map(Turn, dice, decisions.split("; ")))
        undecided = story.follow(exercise, map(Turn, dice))
        assert story.ending(exercise, decided)["title"] in good
        assert story.ending(exercise, undecided)["title"] not in good


@each_exercise
def test_every_round_is_whole_and_fits_a_small_screen(name):
    for scene in read(name)["rounds"]:
        assert len(scene["brief"]) <= 450
        assert all(0 < len(story.aftermath(scene, outcome)) <= 250 for outcome in OUTCOMES)
        assert len(scene["choices"]) >= 2 and scene["injects"]
        for inject in scene["injects"]:
            lines = inject["text"].splitlines()
            assert len(lines) <= 14 and max(map(len, lines)) <= 70


@each_exercise
def test_addresses_are_reserved_for_examples(name):
    text = exercises.source(name)
    hosts = re.findall(r"(?:\w@|https?://)([\w.-]*\w)", text)
    assert hosts and all(host.endswith(".example") for host in hosts)
    networks = set(re.findall(r"\b(\d+\.\d+\.\d+)\.\d+\b", text))
    assert networks <= {"192.0.2", "198.51.100", "203.0.113"}
    assert "made up" in read(name)["credit"]


@pytest.mark.parametrize("name", RELEASED_ROUNDS)
def test_a_released_one_keeps_its_numbers_on_every_path(name):
    exercise = read(name)
    assert exercise["title"] == RELEASED_TITLES[name]
    assert (exercise["attackers"], exercise["defenders"]) == (100, 60)
    assert "rules" not in exercise
    assert RELEASED_DECKS[name] == [
        (card["side"], card["name"], card["cost"], card["bonus"], " ".join(card.get("kinds", [])))
        for card in exercise["deck"]
    ]
    for slot, released in zip(versions(name), RELEASED_ROUNDS[name], strict=True):
        for scene in (exercise["rounds"][place - 1] for place in slot):
            modifiers = scene.get("attacker_mod", 0), scene.get("defender_mod", 0)
            assert (*modifiers, " ".join(scene["kinds"])) == released


@pytest.mark.parametrize("name", ["boardroom", "stolen-key"])
def test_a_new_one_turns_the_snowball_off(night, name):
    night(f"situation start --exercise {name}", "situation roll 5 15", "situation roll 10 12")
    # The second margin is 11 with round 2's +1 to the Attackers, and 10 of it was High Alert.
    assert night.status("situation")["high_alert"] == 1


def test_the_boardrooms_timers_leave_a_third_of_its_half_hour_for_debriefs():
    rounds = read("boardroom")["rounds"]
    assert sum(max(rounds[n - 1]["minutes"] for n in slot) for slot in versions("boardroom")) <= 20


@pytest.mark.parametrize("name", RELEASED_TITLES)
def test_a_released_abbreviation_still_picks_its_exercise(name):
    for word in {name, *RELEASED_TITLES[name].lower().split()} - {"the"}:
        assert {exercises.locate(word[:n]) for n in (1, 2)} == {name}

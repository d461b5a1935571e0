"""Every path through the built-in exercises, with draws and with rolls that had no choice."""

import re
from collections import Counter
from functools import cache
from itertools import product

import pytest

from referee.games.situation.exercise import exercises, story
from referee.games.situation.exercise.story import SoFar, Turn
from referee.games.situation.rules import Outcome

LENGTHS = {"dependency": 6, "invoice": 6, "ransomware": 6, "boardroom": 4, "stolen-key": 6}
OUTCOMES = (Outcome.MINOR, Outcome.DRAW, Outcome.STOPPED)

each_exercise = pytest.mark.parametrize("name", LENGTHS)
read = cache(exercises.read)


def coming(exercise, progress):
    place = story.next_round(exercise, progress)
    return exercise["rounds"][place - 1] if place else None


def choices(scene):
    return [choice["name"] for choice in scene["choices"]]


def merits(scene):
    return [choice["merit"] for choice in scene["choices"]]


def play(name, outcomes, picks):
    """The rounds that are played, and where the story ends. A pick is a choice's merit."""
    exercise, progress, played = read(name), SoFar(), []
    for outcome, merit in zip(outcomes, picks, strict=True):
        played.append(scene := coming(exercise, progress))
        choice = choices(scene)[merits(scene).index(merit)]
        progress = story.after(exercise, progress, Turn(outcome, choice, (), merit))
    assert coming(exercise, progress) is None
    return played, progress


def rank(name, outcomes, picks):
    """The place of a path's ending, from 0 for the best."""
    exercise = read(name)
    return exercise["endings"].index(story.ending(exercise, play(name, outcomes, picks)[1]))


def all_picks(name):
    return list(product((0, 1, 2), repeat=LENGTHS[name]))


def steady_dice(name):
    return [[outcome] * LENGTHS[name] for outcome in OUTCOMES]


def test_these_are_all_the_built_in_ones():
    assert set(exercises.built_in()) == set(LENGTHS)


@each_exercise
def test_nothing_is_out_of_reach_or_idle_and_no_printed_rule_is_changed(calculator, name):
    assert calculator(f"situation exercises {name}")["warnings"] == []
    assert "rules" not in read(name)


@each_exercise
def test_the_soundest_play_ends_well_whatever_the_dice_do(name):
    for outcomes in product(OUTCOMES, repeat=LENGTHS[name]):
        assert rank(name, outcomes, [2] * LENGTHS[name]) <= 1


@each_exercise
def test_an_unsound_choice_bars_the_best_ending_and_is_heard_of_again(name):
    for outcomes, picks in product(steady_dice(name), all_picks(name)):
        played, progress = play(name, outcomes, picks)
        heard = [each for each in read(name)["consequences"] if story.fits(each, progress)]
        for scene, merit in zip(played, picks, strict=True):
            if merit == 0:
                unsound = choices(scene)[merits(scene).index(0)]
                assert any(unsound in each["when"].get("chose", ()) for each in heard)
                assert story.ending(read(name), progress) != read(name)["endings"][0]


@each_exercise
def test_each_round_s_choice_alone_can_change_the_ending(name):
    draws, soundest = [Outcome.DRAW] * LENGTHS[name], [2] * LENGTHS[name]
    for n in range(LENGTHS[name]):
        assert rank(name, draws, [*soundest[:n], 0, *soundest[n + 1 :]]) > rank(
            name, draws, soundest
        )


@each_exercise
def test_both_the_dice_and_the_choices_change_a_later_round(name):
    breaches, draws, stops = steady_dice(name)
    best, worst = [2] * LENGTHS[name], [0] * LENGTHS[name]
    assert play(name, breaches, best)[0] != play(name, stops, best)[0]
    assert play(name, draws, best)[0] != play(name, draws, worst)[0]


def test_neither_its_place_nor_its_length_gives_the_soundest_choice_away():
    places, lengths = Counter(), Counter()
    for name, length in LENGTHS.items():
        for scene in play(name, [Outcome.DRAW] * length, [2] * length)[0]:
            place = merits(scene).index(2)
            places[place] += 1
            lengths[sorted(choices(scene), key=len).index(choices(scene)[place])] += 1
    assert all(8 <= places[place] <= 11 for place in range(3))
    assert max(lengths.values()) <= 12


@each_exercise
def test_between_35_and_65_percent_of_rounds_are_breaches(calculator, name):
    (found,) = calculator(f"situation simulate {name} --games 300 --seed 7 --jobs 1")["runs"]
    assert 0.35 <= found["breach_rate"] <= 0.65


@each_exercise
def test_every_round_is_whole_and_fits_a_small_screen(name):
    for scene in read(name)["rounds"]:
        assert len(scene["brief"]) <= 450
        assert all(0 < len(story.aftermath(scene, outcome)) <= 250 for outcome in OUTCOMES)
        assert sorted(merits(scene)) == [0, 1, 2] and scene["injects"]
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


def test_the_boardrooms_timers_leave_a_third_of_its_half_hour_for_debriefs():
    played, _ = play("boardroom", [Outcome.DRAW] * 4, [2] * 4)
    assert sum(scene["minutes"] for scene in played) <= 20

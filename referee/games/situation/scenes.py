"""A game's place in its exercise's story, and how corrections leave it there (SR8 and SR9)."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypedDict, cast

from referee.core.command import under_way
from referee.core.fields import Inputs, stored
from referee.core.form import Form
from referee.core.table import Table
from referee.core.values import Data
from referee.games.situation.exercise import story
from referee.games.situation.exercise.exercises import Ending, Exercise, Scene
from referee.games.situation.rules import Outcome
from referee.games.situation.state import (
    SITUATION,
    Prepared,
    SituationState,
    Track,
    Visit,
    Waiting,
    choices,
    coming_scene,
    injects,
    scene,
    scene_at,
)


class Bookmark(TypedDict):
    """A round of an exercise's file."""

    exercise: str
    place: int
    title: str


ROUND = stored("round", "the round's number", int)
SCENE = stored("scene", "the exercise's round", Bookmark)
NEXT = "next_scene"
"""In a roll's result: the place in the file of the round that it led to, or 0 for none."""


class OwnRound(NamedTuple):
    """The round that a choice, an inject or a plan belongs to."""

    number: int
    scene: Scene | None
    prepared: Prepared | None
    """None if a correction has put the round's roll before it."""
    decided: Visit | Track | Waiting | None
    """Where the round's choice is kept, in a game with a story."""


def _title_at(exercise: Exercise, place: int) -> str:
    found = scene_at(exercise, place)
    return found.get("title", "") if found else ""


def _bookmark(exercise: Exercise, place: int) -> Bookmark:
    return Bookmark(exercise=exercise["title"], place=place, title=_title_at(exercise, place))


def _place_of(game: SituationState, mark: Bookmark | None) -> int | None:
    """Where a bookmark's round is. A correction of the start may have changed the file."""
    if mark is None or "story" not in game or mark["exercise"] != game["exercise"]["title"]:
        return None
    if not mark["place"]:
        return 0
    titles = [each.get("title", "") for each in game["exercise"]["rounds"]]
    places = [place for place, title in enumerate(titles, 1) if title == mark["title"]]
    return min(places, key=lambda place: abs(place - mark["place"]), default=None)


def _number_of(track: Track, place: int | None) -> int | None:
    """The round in which this part of the file was played, if it has been."""
    numbers = (int(number) for number, each in track["played"].items() if each["place"] == place)
    return next(numbers, None) if place else None


def ran_out(game: SituationState) -> bool:
    """Whether the game is over only because its story has no round left."""
    track = game.get("story")
    return bool(game["over"] and track and track["to_the_end"] and not track["coming"])


def _turn_to(game: SituationState, place: int | None) -> None:
    if place is None or _number_of(game["story"], place):
        return
    if place and ran_out(game):
        game["over"], game["rounds"] = False, game["round"] + 1
    game["story"]["coming"] = place
    if game["story"]["choice"] not in choices(coming_scene(game)):
        game["story"]["choice"] = ""


def stay_as_played(table: Table, game: SituationState) -> None:
    """Make the coming round the one really played or begun, wherever the story would now go."""
    real = SITUATION.get(table.latest()) if "story" in game else None
    if real is None or "story" not in real:
        return
    track, number = real["story"], game["round"] + 1
    found = track["played"].get(str(number)) or real.get("waiting", {}).get(str(number))
    is_begun = track["choice"] or injects(real) or real.get("sealed")
    if found or (is_begun and number == real["round"] + 1):
        place = found["place"] if found else track["coming"]
        _turn_to(game, _place_of(game, _bookmark(real["exercise"], place)))


def ask_round(form: Form, game: SituationState) -> OwnRound:
    """Store the round that an event belongs to: the coming one, unless it already has another."""
    stay_as_played(form, game)
    form.keep(ROUND, form.value(ROUND, game["round"] + 1))
    if "story" in game:
        form.keep(SCENE, form.value(SCENE, _bookmark(game["exercise"], game["story"]["coming"])))
    return own_round(form, game, Inputs(form.inputs))


def own_round(table: Table, game: SituationState, inputs: Inputs) -> OwnRound:
    """Find an event's own round, which it keeps although a correction may have moved the rolls."""
    number, track = inputs[ROUND], game.get("story")
    place = _place_of(game, inputs.get(SCENE))
    if track and place:
        is_coming = place == track["coming"]
        number = _number_of(track, place) or (game["round"] + 1 if is_coming else number)
    if number <= game["round"]:
        played = track["played"][str(number)] if track else None
        return OwnRound(number, scene(game, number), None, played)
    if number == game["round"] + 1:
        _turn_to(game, place)
        under_way(table, SITUATION, "SR3")
        return OwnRound(number, coming_scene(game), game, track)
    under_way(table, SITUATION, "SR3")
    begun = Waiting(place=place or 0, choice="", prepared=Prepared(plans={}))
    waiting = game.setdefault("waiting", {}).setdefault(str(number), begun)
    part = scene_at(game["exercise"], waiting["place"]) if track else scene(game, number)
    return OwnRound(number, part, waiting["prepared"], waiting if track else None)


def _progress(game: SituationState, *, with_coming: bool = False) -> story.SoFar:
    """The story followed from the top. The coming round may be taken as a draw, with its choice."""
    exercise, track, progress = game["exercise"], game["story"], story.SoFar()
    played = [track["played"][str(number)] for number in range(1, game["round"] + 1)]
    coming = Visit(place=track["coming"], outcome="draw", choice=track["choice"], used=[])
    for each in [*played, coming] if with_coming else played:
        merit = story.merit_of(scene_at(exercise, each["place"]), each["choice"])
        turn = story.Turn(Outcome(each["outcome"]), each["choice"], each["used"], merit)
        progress = story.after(exercise, progress, turn)
    return progress


def move_on(game: SituationState, outcome: Outcome, used: list[str]) -> None:
    """Close the round that has just been counted, and open the next."""
    for key in ("sealed", "revealed", "withheld", "handed"):
        cast(Data, game).pop(key, None)
    game["plans"] = {}
    if track := game.get("story"):
        track["played"][str(game["round"])] = Visit(
            place=track["coming"], outcome=outcome.value, choice=track["choice"], used=used
        )
        track["choice"] = ""
    find_next(game)


def find_next(game: SituationState) -> None:
    """Settle which round comes next. None comes twice, and one that is waiting has its turn."""
    track, waiting = game.get("story"), game.get("waiting", {})
    first = min(waiting, key=int, default="")
    is_due = first == str(game["round"] + 1)
    if track:
        progress = _progress(game)
        while _number_of(track, place := story.next_round(game["exercise"], progress)):
            progress = progress._replace(behind=place)
        track["coming"] = place
        is_due |= bool(first) and not 0 < place < waiting[first]["place"]
    if is_due:
        begun = waiting.pop(first)
        cast(Data, game).update(begun["prepared"])
        if track:
            track["coming"], track["choice"] = begun["place"], begun["choice"]
        if not waiting:
            del game["waiting"]
    if track and track["to_the_end"]:
        longer = max(game["rounds"], game["round"] + 1)
        game["rounds"] = longer if track["coming"] else game["round"]
    game["over"] = game["round"] == game["rounds"]


def as_things_stand(game: SituationState, number: int) -> Scene | None:
    """Any round's scene. Before a later one, the rounds are taken as draws with no new choice."""
    if "story" not in game or number <= game["round"] + 1:
        return scene(game, number)
    later = story.ahead(game["exercise"], _progress(game, with_coming=True))
    return dict(enumerate(later, game["round"] + 2)).get(number)


def ending(game: SituationState) -> tuple[Ending | None, list[str]]:
    """The ending of a game that is over, and the consequences that are read after it.

    A choice counts even if it was never rolled. In a game that was cut short, merit is scaled to
    the rounds that were played.
    """
    if "story" not in game or not game["over"]:
        return None, []
    exercise, chose = game["exercise"], bool(game["story"]["choice"])
    progress, played = _progress(game, with_coming=chose), game["round"] + chose
    whole = played + len(story.ahead(exercise, progress))
    progress = progress._replace(merit=progress.merit * whole // max(1, played))
    later = [each for each in exercise.get("consequences", ()) if story.fits(each, progress)]
    return story.ending(exercise, progress), [each["text"] for each in later]


def ending_facts(game: SituationState) -> Data:
    found, later = ending(game)
    return {"ending": found["title"] if found else None, "consequences": later}


def another_way(game: SituationState, recorded: Mapping[str, Any]) -> list[str]:
    """What an amend says if an event now leads somewhere other than its recorded result did."""
    if "story" not in game or not recorded:
        return []
    exercise, now, notes = game["exercise"], game["story"]["coming"], []

    def called(place: int) -> str:
        if title := _title_at(exercise, place):
            return f"“{title}”"
        return f"the file's round {place}" if place else "the end"

    is_same_round = recorded.get("round") == game["round"]
    if is_same_round and isinstance(was := recorded.get(NEXT), int) and was != now:
        notes = [
            f"The story would have gone another way after round {game['round']}: "
            f"to {called(now)}, not {called(was)}.",
            "A round that was played, or has a choice, inject or seal, stays as it was. Any "
            "other follows the corrected story (our ruling, SR8).",
        ]
    found, _ = ending(game)
    if found and recorded.get("ending", found["title"]) != found["title"]:
        notes.append(f"The story's ending is now “{found['title']}”, not “{recorded['ending']}”.")
    return notes

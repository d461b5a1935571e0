"""A game's place in its exercise's story: keeping it, moving it on, and looking ahead (SR8)."""

from collections.abc import Mapping
from typing import Any

from typing_extensions import TypedDict

from referee.core.call import Call
from referee.core.fields import stored
from referee.core.values import Data
from referee.games.situation import story
from referee.games.situation.rules import Outcome
from referee.games.situation.state import (
    Ending,
    Exercise,
    Played,
    Scene,
    SituationState,
    Track,
    choices,
    scene,
    scene_at,
)


class Bookmark(TypedDict):
    """The round of an exercise in which an event happened. A correction leaves it there."""

    exercise: str
    place: int
    title: str


SCENE = stored("scene", "the exercise's round", Bookmark)
NEXT = "next_scene"
"""In a roll's result: the place in the file of the round that it led to, or 0 for none."""


def _title_at(exercise: Exercise, place: int) -> str:
    found = scene_at(exercise, place)
    return found.get("title", "") if found else ""


def _place_of(exercise: Exercise, mark: Bookmark) -> int | None:
    """Where a bookmark's round is. A correction of the start may have changed the file."""
    if mark["exercise"] != exercise["title"]:
        return None
    if not mark["place"]:
        return 0
    titles = [each.get("title", "") for each in exercise["rounds"]]
    places = [place for place, title in enumerate(titles, 1) if title == mark["title"]]
    return min(places, key=lambda place: abs(place - mark["place"]), default=None)


def ran_out(game: SituationState) -> bool:
    """Whether the game is over only because its story has no round left."""
    track = game.get("story")
    return bool(game["over"] and track and track["to_the_end"] and not track["coming"])


def stay_in_round(call: Call, game: SituationState) -> None:
    """Bookmark the coming round. An event that is ruled again goes back to its own round."""
    if "story" not in game:
        return
    track, exercise = game["story"], game["exercise"]
    mark = call.earlier(SCENE)
    if mark and (place := _place_of(exercise, mark)) is not None:
        if place and ran_out(game):
            game["over"], game["rounds"] = False, game["round"] + 1
        track["coming"] = place
        if track["choice"] not in choices(game):
            track["choice"] = ""
    place = track["coming"]
    mark = Bookmark(exercise=exercise["title"], place=place, title=_title_at(exercise, place))
    call.keep_if_new(SCENE, mark)


def _turns(game: SituationState, track: Track) -> list[story.Turn]:
    played = (track["played"][str(number)] for number in range(1, game["round"] + 1))
    return [story.Turn(Outcome(each["outcome"]), each["choice"], each["used"]) for each in played]


def move_on(game: SituationState, outcome: Outcome, used: list[str]) -> None:
    """Add the round that has just been counted to the story, and find the next."""
    if "story" not in game:
        return
    track, exercise = game["story"], game["exercise"]
    track["played"][str(game["round"])] = Played(
        place=track["coming"], outcome=outcome.value, choice=track["choice"], used=used
    )
    track["choice"] = ""
    track["coming"] = story.next_round(exercise, story.follow(exercise, _turns(game, track)))
    if track["to_the_end"]:
        game["rounds"] = (
            max(game["rounds"], game["round"] + 1) if track["coming"] else game["round"]
        )


def as_things_stand(game: SituationState, number: int) -> Scene | None:
    """Any round. For a later one, the rounds between are taken to be draws with no new choice."""
    if "story" not in game or number <= game["round"] + 1:
        return scene(game, number)
    track, exercise = game["story"], game["exercise"]
    turns = [*_turns(game, track), story.Turn(Outcome.DRAW, track["choice"])]
    turns += [story.Turn(Outcome.DRAW)] * (number - 1 - len(turns))
    return scene_at(exercise, story.next_round(exercise, story.follow(exercise, turns)))


def ending(game: SituationState) -> Ending | None:
    """The ending of a game that is over. A choice counts even if its round was never rolled."""
    if "story" not in game or not game["over"]:
        return None
    track, exercise = game["story"], game["exercise"]
    turns = [*_turns(game, track), story.Turn(Outcome.DRAW, track["choice"])]
    return story.ending(exercise, story.follow(exercise, turns))


def ending_title(game: SituationState) -> str | None:
    found = ending(game)
    return found["title"] if found else None


def facts(game: SituationState) -> Data:
    """For a roll's result: where it has left the story."""
    if "story" not in game:
        return {"ending": None}
    return {"ending": ending_title(game), NEXT: game["story"]["coming"]}


def another_way(game: SituationState, recorded: Mapping[str, Any]) -> list[str]:
    """What an amend says if an event now leads somewhere other than its recorded result did."""
    if "story" not in game or not recorded:
        return []
    exercise, now, notes = game["exercise"], game["story"]["coming"], []

    def called(place: int) -> str:
        if title := _title_at(exercise, place):
            return f"“{title}”"
        return f"the file's round {place}" if place else "the end"

    if isinstance(was := recorded.get(NEXT), int) and was != now:
        notes = [
            f"The story would have gone another way after round {game['round']}: "
            f"to {called(now)}, not {called(was)}.",
            "A round that was played, or has a choice, inject or seal, stays as it was. Any "
            "other follows the corrected story (our ruling, SR8).",
        ]
    if (title := ending_title(game)) and recorded.get("ending", title) != title:
        notes.append(f"The story's ending is now “{title}”, not “{recorded['ending']}”.")
    return notes

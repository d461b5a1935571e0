"""What a session keeps of a Situation game."""

from enum import StrEnum
from typing import Literal, NotRequired, TypedDict

from referee.core.table import GameState, Section
from referee.core.values import in_order
from referee.games.situation.exercise.exercises import Card, Choice, Exercise, Inject, Scene
from referee.games.situation.rules import SIDES, Budgets, Side, Speaker


class Item(TypedDict):
    side: Side
    bonus: int
    of: NotRequired[str]
    """For a numbered copy, such as "MFA 2", the name on its card."""


class Names(TypedDict):
    attackers: str
    defenders: str


class Tally(TypedDict):
    """How many rounds had each Outcome."""

    major: int
    successful: int
    minor: int
    draw: int
    stopped: int


class Visit(TypedDict):
    """A round as it was played."""

    place: int
    """In the exercise's file, counted from 1. It is 0 for a round after the story's last."""
    outcome: Literal["major", "successful", "minor", "draw", "stopped"]
    choice: str
    used: list[str]


class Track(TypedDict):
    """The way that a game has taken through an exercise that answers the players."""

    played: dict[str, Visit]
    """By the round's number."""
    coming: int
    """The place in the file of the coming round, or 0 if none is left."""
    choice: str
    """What has been chosen in it, if anything."""
    to_the_end: bool
    """The referee has set no length, so the game ends when no round is left."""
    uneven: bool
    """Some paths have fewer rounds than others."""


class Prepared(TypedDict):
    """What has been said and handed out in a round, before its roll."""

    plans: dict[Side, str]
    sealed: NotRequired[dict[Side, list[str]]]
    """The items that each team has committed to the round."""
    revealed: NotRequired[bool]
    """The referee has opened the plans without waiting for both."""
    withheld: NotRequired[bool]
    """Both plans are in only because of a correction, so they wait for a step forward."""
    handed: NotRequired[dict[str, Inject]]
    """The injects, numbered from "1"."""


class Waiting(TypedDict):
    """A later round that has been begun, because a roll before it was struck out (SR9)."""

    place: int
    choice: str
    prepared: Prepared


class SituationState(GameState, Prepared):
    """Its plans and injects are those of the coming round."""

    round: int
    """How many rounds have been played."""
    rounds: int
    """The agreed number, or 0 for none."""
    attackers: int
    defenders: int
    high_alert: int
    names: Names
    items: dict[str, Item]
    tally: Tally
    exercise: NotRequired[Exercise]
    to_debrief: NotRequired[list[Side]]
    """The teams whose account of the last round has not been written down."""
    story: NotRequired[Track]
    waiting: NotRequired[dict[str, Waiting]]
    """By the round's number."""


SITUATION = Section("situation", SituationState)


def budgets(game: SituationState) -> Budgets:
    return Budgets(game["attackers"], game["defenders"], game["high_alert"])


def team(game: SituationState, side: Speaker) -> str:
    """Such as "Foxes (Attackers)", or just "Attackers" for a team that has chosen no name."""
    if side == "both":
        return "both teams"
    name = game["names"][side]
    return name if name == side.title() else f"{name} ({side.title()})"


def held(game: SituationState, side: Side) -> list[str]:
    return in_order(name for name, item in game["items"].items() if item["side"] == side)


def card_name(game: SituationState, name: str) -> str:
    return game["items"][name].get("of", name)


def item_name(game: SituationState, name: str) -> str:
    """A held item as people call it: "MFA 2" is plain MFA unless another MFA is held."""
    card = card_name(game, name)
    if card == name:
        return name
    others = (other for other in game["items"] if other != name)
    return name if any(card in (other, card_name(game, other)) for other in others) else card


def sealed_items(game: SituationState, side: Side) -> list[str]:
    sealed = game.get("sealed", {}).get(side, ())
    return [name for name in held(game, side) if name in sealed]


def plans_are_open(game: Prepared) -> bool:
    """A plan is its own team's secret until both are in or the referee reveals it."""
    if game.get("withheld"):
        return False
    return game.get("revealed", False) or all(side in game["plans"] for side in SIDES)


def injects(game: Prepared) -> list[Inject]:
    return list(game.get("handed", {}).values())


def deck(game: SituationState) -> list[Card]:
    return game["exercise"]["deck"] if "exercise" in game else []


def scene_at(exercise: Exercise, place: int) -> Scene | None:
    return exercise["rounds"][place - 1] if 0 < place <= len(exercise["rounds"]) else None


def scene(game: SituationState, number: int) -> Scene | None:
    """The exercise's part for a round that has been played or is coming, if it has one."""
    if "exercise" not in game or number < 1:
        return None
    if "story" not in game:
        return scene_at(game["exercise"], number)
    played = game["story"]["played"].get(str(number))
    return scene_at(game["exercise"], played["place"] if played else game["story"]["coming"])


def coming_scene(game: SituationState) -> Scene | None:
    return None if game["over"] else scene(game, game["round"] + 1)


def minutes(game: SituationState) -> int:
    """How long the coming round is meant to take, or 0 if its exercise does not say."""
    played = coming_scene(game)
    return played.get("minutes", 0) if played else 0


def choices(played: Scene | None) -> dict[str, Choice]:
    """A round's choices, by name."""
    return {each["name"]: each for each in played.get("choices", ())} if played else {}


def choice_in(game: SituationState, number: int) -> str:
    """What was chosen in a round that has been played or is coming, if anything."""
    if "story" not in game:
        return ""
    return game["story"]["played"].get(str(number), game["story"])["choice"]


def undecided(game: SituationState) -> list[str]:
    """The coming round's choices, for as long as none has been made."""
    return [] if choice_in(game, game["round"] + 1) else list(choices(coming_scene(game)))


def scene_modifier(played: Scene | None, side: Side) -> int:
    if played is None:
        return 0
    return played.get("attacker_mod", 0) if side == "attackers" else played.get("defender_mod", 0)


BEFORE_THE_ROLL = ("choose", "inject", "plan", "seal", "reveal")
"""The verbs of the events that begin a round which has not been rolled yet."""


class Rating(StrEnum):
    """The best comes first."""

    GOOD = "good"
    SOME_GAPS = "some-gaps"
    MAJOR_GAPS = "major-gaps"
    UNABLE = "unable"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()

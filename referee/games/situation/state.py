"""What a session keeps of a Situation game."""

from typing_extensions import TypedDict

from referee.core.names import in_order
from referee.core.sections import GameState, Section
from referee.games.situation.rules import Budgets, Side


class Item(TypedDict):
    side: Side
    bonus: int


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


class SituationState(GameState):
    round: int
    rounds: int
    """The agreed number, or 0 for none."""
    attackers: int
    defenders: int
    high_alert: int
    names: Names
    items: dict[str, Item]
    plans: dict[Side, str]
    tally: Tally


SITUATION = Section("situation", SituationState)


def budgets(game: SituationState) -> Budgets:
    return Budgets(game["attackers"], game["defenders"], game["high_alert"])


def team(game: SituationState, side: Side) -> str:
    name = game["names"][side]
    return name if name == side.title() else f"{name} ({side.title()})"


def held(game: SituationState, side: Side) -> list[str]:
    return in_order(name for name, item in game["items"].items() if item["side"] == side)

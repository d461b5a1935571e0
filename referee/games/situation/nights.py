"""What a Situation game tells the night's report, and what it hands on to the next night."""

from referee.core.nights import About, Handover, Keepsakes
from referee.core.values import Data
from referee.games.situation.rules import SIDES
from referee.games.situation.state import SITUATION


def about(state: Data) -> About:
    """An exercise gives the night its title and objective. A deck alone does not."""
    game = SITUATION.get(state)
    exercise = game.get("exercise") if game else None
    if not exercise or not exercise["rounds"]:
        return About()
    found = About(title=exercise["title"])
    if "objective" in exercise:
        found["objective"] = exercise["objective"]
    return found


def hand_on(handover: Handover) -> Keepsakes:
    """The teams' names, if they chose any."""
    game = SITUATION.get(handover.state)
    if game is None or all(game["names"][side] == side.title() for side in SIDES):
        return Keepsakes({})
    return Keepsakes({}, names=[game["names"][side] for side in SIDES])

"""A night's title, objective and people, from wherever they were given."""

from collections.abc import Iterable

from referee import games
from referee.core.moves import Move
from referee.core.nights import ABOUT, About
from referee.core.values import Data
from referee.engine.checks import require_fit


def about_night(header_title: str, state: Data, told_by: Iterable[str] = games.GAMES) -> About:
    """`referee about` outranks the title given to `new`, which outranks a game's own.

    `told_by` names the games that may give the night their title and objective.
    """
    found = About()
    for name in told_by:
        if name in state:
            found.update(games.load(name).about(state))
    if header_title:
        found["title"] = header_title
    stated = ABOUT.get(state) or About()
    require_fit([ABOUT.name], stated, ABOUT.shape)
    found.update(stated)
    return found


def before_a_report(state: Data) -> list[Move]:
    """An exercise's report names who was there, so offer to add them if nobody is recorded."""
    is_exercise = any(games.load(name).about(state) for name in games.GAMES if name in state)
    if not is_exercise or about_night("", state).get("attendees"):
        return []
    return [Move("add who was present", "about", {"ask_attendees": True}, key="P")]

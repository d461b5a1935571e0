"""A night's title, objective and people, from wherever they were given."""

from referee import games
from referee.core.nights import ABOUT, About
from referee.core.values import Data
from referee.engine.checks import require_fit


def about_night(header_title: str, state: Data) -> About:
    """`referee about` outranks the title given to `new`, which outranks a game's own."""
    found = About()
    for name in games.GAMES:
        if name in state:
            found.update(games.load(name).about(state))
    if header_title:
        found["title"] = header_title
    stated = ABOUT.get(state) or About()
    require_fit([ABOUT.name], stated, ABOUT.shape)
    found.update(stated)
    return found

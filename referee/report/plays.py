"""A night cut into its games."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from referee import games
from referee.core.command import Game
from referee.core.story import Moment, Play
from referee.engine import rulebook
from referee.engine.settings import house_rules


class Played(NamedTuple):
    title: str
    """Such as "Situations", or "Situations, game 2" where there was more than one."""
    game: Game
    play: Play


def plays_in(moments: Iterable[Moment]) -> list[Played]:
    by_game: defaultdict[str, list[list[Moment]]] = defaultdict(lambda: [[]])
    for moment in moments:
        if name := games.game_of(moment.event["kind"]):
            if name in moment.before and games.starts(moment.event["kind"]):
                by_game[name].append([])
            by_game[name][-1].append(moment)
    found = []
    for name, each in by_game.items():
        for number, played in enumerate(each, 1):
            title = rulebook.page(name)["title"]
            if len(each) > 1:
                title += f", game {number}"
            play = Play(played, house_rules(name, played[-1].after, {}))
            found.append(Played(title, games.load(name), play))
    return found

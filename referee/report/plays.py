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


class Span(NamedTuple):
    """When a game was played."""

    began: float
    """As a timestamp."""
    minutes: float
    over: bool


def span_of(played: Played) -> Span | None:
    """From a game's first event to the one that ended it, or else to its last.

    Quick rulings that were made with no game have no span.
    """
    name = played.game.name
    moments = [moment for moment in played.play.moments if name in moment.after]
    if not moments:
        return None
    last = len(moments) - 1
    while last and moments[last].before[name]["over"]:
        last -= 1
    # An event that `amend` slipped in has the amend's time, but it happened before those after it.
    times = [moment.event["at"].timestamp() for moment in moments]
    began, ended = min(times), min(times[last:])
    return Span(began, (ended - began) / 60, bool(moments[-1].after[name]["over"]))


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

"""Telling one game from another, and one round or turn from the next, by the events in the log."""

from collections.abc import Callable
from functools import cache, wraps
from typing import TYPE_CHECKING, NamedTuple, TypedDict, TypeVar
from weakref import WeakKeyDictionary

from referee import games

if TYPE_CHECKING:
    from referee.session.format import Event
    from referee.session.history import History

T = TypeVar("T")


class Stage(TypedDict):
    """A round or turn of one game. No other in the night has the same numbers."""

    game: str
    start: int
    """The event that began the game, or 0 if none has begun."""
    began: int
    """The event that began this round or turn, or that ended the game."""
    title: str
    """Such as "Round 3". Correcting an earlier round can change it, which makes another stage."""


class GameLog(NamedTuple):
    """One game's events in force. The first is the one that began it."""

    name: str
    events: list["Event"]

    @property
    def start(self) -> int:
        return self.events[0]["n"]


def per_history(work_out: "Callable[[History], T]") -> "Callable[[History], T]":
    """Work something out once for each history, which never changes."""
    known: WeakKeyDictionary[History, T] = WeakKeyDictionary()

    @wraps(work_out)
    def once(history: "History") -> T:
        if history not in known:
            known[history] = work_out(history)
        return known[history]

    return once


@per_history
def game_logs(history: "History") -> list[GameLog]:
    """Every game of the night, in the order that they began."""
    logs: list[GameLog] = []
    latest: dict[str, GameLog] = {}
    about = cache(lambda kind: (games.game_of(kind), games.starts(kind)))
    for event in history.timeline():
        name, starts = about(event["kind"])
        if name in latest and not starts:
            latest[name].events.append(event)
        elif name and (starts or name in event.get("set", ())):  # a first roll begins one too
            latest[name] = GameLog(name, [event])
            logs.append(latest[name])
    return logs


def stage_of(history: "History", game: str) -> Stage:
    """Where the latest game of this name stands."""
    log = next((log for log in reversed(game_logs(history)) if log.name == game), None)
    if log is None:
        return Stage(game=game, start=0, began=0, title="")
    keys = {"over", *games.load(game).stage_keys}
    passing = (
        event["n"]
        for event in reversed(log.events)
        if keys.intersection(event.get("set", {}).get(game, ()))
    )
    title = games.load(game).stage(history.state[game])
    return Stage(game=game, start=log.start, began=next(passing, log.start), title=title)


def is_present(history: "History", stage: Stage) -> bool:
    return stage_of(history, stage["game"]) == stage


def is_same_game(history: "History", stage: Stage) -> bool:
    """Whether the game that this stage was part of is still the latest of its name."""
    return stage_of(history, stage["game"])["start"] == stage["start"]

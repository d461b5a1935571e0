"""Finding a game's latest event, and running a recorded event again to get its whole result."""

from collections.abc import Sequence

from referee import games
from referee.engine import running
from referee.engine.requests import Catalog
from referee.session.corrections import Place
from referee.session.format import Event
from referee.session.history import History


def last_played(events: Sequence[Event]) -> Event | None:
    """The last of these events that belongs to a game. Its game is the one in play."""
    return next((event for event in reversed(events) if games.game_of(event["kind"])), None)


def game_in_play(events: Sequence[Event]) -> str:
    """The name of the game that these events played last, or "" if they played none."""
    event = last_played(events)
    return (event and games.game_of(event["kind"])) or ""


def ruled_again(catalog: Catalog, history: History, at: Place) -> running.Ruling:
    """The log keeps only an event's outcome. This gives its verdict, steps and blocks too."""
    return running.replay(catalog.recorder_of(at.event), at.event, at.before, at.earlier, history)

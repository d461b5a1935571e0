"""The seats of each game, worked out from the log. A rename leaves a seat's id alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee import games
from referee.core.changes import applied
from referee.core.values import Data
from referee.engine.stages import GameLog, game_logs, per_history
from referee.session.history import History


class Seat(NamedTuple):
    id: str
    """Its place, and the name that it was first given. Correcting that name makes another seat."""
    key: str
    """How prompts and audiences spell it."""
    name: str

    @property
    def is_named(self) -> bool:
        """Whether somebody chose its name. "Attackers" and "Red" say nothing of who sits there."""
        return self.name == self.key or self.name != self.key.title()


def place_of(seat_id: str) -> str:
    """The event that brought a seat into its game, and its position among the game's seats."""
    return seat_id.partition(" ")[0]


class Seats(NamedTuple):
    """One game's seats, as they stood after an event."""

    game: str
    start: int
    event: int
    each: Sequence[Seat]

    def with_id(self, id: str) -> Seat | None:
        return next((seat for seat in self.each if seat.id == id), None)

    def with_key(self, key: str | None) -> Seat | None:
        return next((seat for seat in self.each if seat.key == key), None)


NO_SEATS = Seats("", 0, 0, ())


@per_history
def seat_changes(history: History) -> list[Seats]:
    """The seats after each event that made or renamed any, game by game."""
    names: dict[str, Data] = {}
    return [seats for log in game_logs(history) for seats in _changes(log, names)]


def _changes(log: GameLog, names: dict[str, Data]) -> Iterator[Seats]:
    """An event stores only what it changed, so `names` is handed on from one game to the next."""
    seating = games.load(log.name).seating
    if seating is None:
        return
    ids: list[str] = []
    for event in log.events if seating.key else log.events[:1]:
        changed = event.get("set", {}).get(log.name, {})
        if seating.key in changed:
            change = {"set": {seating.key: changed[seating.key]}}
            names[log.name] = applied(names.get(log.name, {}), change)
        elif event is not log.events[0]:
            continue
        named = seating.named(names[log.name][seating.key] if seating.key else None)
        for place, name in list(enumerate(named.values()))[len(ids) :]:
            ids.append(f"{event['n']}.{place} {name}")
        each = [Seat(id, key, name) for id, (key, name) in zip(ids, named.items(), strict=False)]
        yield Seats(log.name, log.start, event["n"], each)


def present_seats(history: History) -> dict[str, Seats]:
    """By the game's name, the seats that phones can have in the latest game of each kind."""
    latest = {seats.game: seats for seats in seat_changes(history)}
    return {game: _without_closed(seats, history.state) for game, seats in latest.items()}


def _without_closed(seats: Seats, state: Data) -> Seats:
    seating = games.load(seats.game).seating
    closed = seating.closed(state[seats.game]) if seating else ()
    return seats._replace(each=[seat for seat in seats.each if seat.key not in closed])

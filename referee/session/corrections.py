"""An event's place in the log, and the words by which a correction names it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.core.errors import BadInput, Remedy
from referee.core.table import Timeline, apply, copied
from referee.core.values import Data
from referee.session.format import Event
from referee.session.history import History


def numbered(group: Sequence[Event]) -> str:
    """Such as "event 5", or "events 5 to 9" for several that were saved at once."""
    first, last = group[0]["n"], group[-1]["n"]
    return f"event {first}" if first == last else f"events {first} to {last}"


def in_words(group: Sequence[Event]) -> str:
    """Their numbers, and what the first of them was."""
    rest = " With it go the computer's orders." if len(group) > 1 else ""
    return f"{numbered(group)}: {group[0]['summary']}{rest}"


class Place(NamedTuple):
    """An event as it stands, with the state and the events just before it."""

    event: Event
    before: Data
    earlier: Timeline


def place(history: History, n: int) -> Place:
    whole, timeline = history.in_force(), history.timeline()
    for index in reversed(range(len(timeline))):  # a screen asks about the latest
        if (event := timeline[index])["n"] == n:
            earlier = whole._replace(events=timeline[:index])
            return Place(event, history.state_before(index), earlier)
    raise BadInput(f"Event {n} is not an ordinary event in force.", Remedy("list those", "log"))


def places(history: History, start: int = 0) -> Iterator[Place]:
    """Each place from this index of the timeline on. One is good only until the next is taken."""
    state, earlier = copied(history.state_before(start)), history.timeline()[:start]
    so_far = history.in_force()._replace(events=earlier)
    for event in history.timeline()[start:]:
        yield Place(event, state, so_far)
        apply(state, event)
        earlier.append(event)

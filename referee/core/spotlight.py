"""What the room should be looking at. The game says what that is, and a screen only draws it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from referee.core.explain import HouseRules
from referee.core.hexmap import MapArrow
from referee.core.result import Result
from referee.core.values import Data

Event = Mapping[str, Any]


class Cue(NamedTuple):
    """All that a game is given to choose from."""

    state: Data
    events: Sequence[Event]
    """Those of the game in play that are in force."""
    ruling: Callable[[Event], Result]
    """The whole result of one of them."""
    before: Callable[[Event], Data]
    """The state just before one of them."""
    rules: HouseRules
    asking: str
    """The kind of the command that is open, or ""."""
    answers: Data
    """What that command has been given so far."""
    opened: bool
    """Whether the referee has opened the coming round, as by asking for its brief."""

    def latest(self, *kinds: str) -> Event:
        """The last event of any of these kinds, or else the one that began the game."""
        return next((e for e in reversed(self.events) if e["kind"] in kinds), self.events[0])


class Spotlight(NamedTuple):
    """The moment. A later event than its own is shown only as a small passing line."""

    result: Result | None = None
    """A verdict to show large, with its changes and blocks."""
    event: int = 0
    """The event that this is the result of, if any."""
    coming: bool = True
    """Whether the rest of the board, such as the next round's brief, is shown with it."""
    prompted: bool = True
    """Whether an open prompt's introduction takes its place."""
    arrows: Sequence[MapArrow] = ()
    """What to draw on the map, in order."""

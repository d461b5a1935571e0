"""The table: the state that a command rules on, with the house rules and the events so far."""

from collections.abc import Callable
from typing import TypeVar, overload

from referee.core.changes import copied
from referee.core.explain import HouseRules
from referee.core.sections import Section
from referee.core.story import Timeline
from referee.core.values import Data

T = TypeVar("T")


class Table:
    """`state` is for reading. `section` and `put` give the parts that a command may change."""

    def __init__(
        self,
        state: Data,
        rules: HouseRules,
        timeline: Callable[[], Timeline],
        latest: Callable[[], Data] = dict,
    ) -> None:
        self.state = dict(state)
        self.rules = rules
        self.timeline = timeline
        """Gives the events in force before this one, as corrected."""
        self.latest = latest
        """Gives the state as the log leaves it, and the game's own section as that game ended.

        It holds what referee was told only later, and what was played before a correction.
        """
        self._own: set[str] = set()

    @overload
    def section(self, section: Section[T]) -> T | None: ...
    @overload
    def section(self, section: Section[T], empty: T) -> T: ...
    def section(self, section: Section[T], empty: T | None = None) -> T | None:
        """A private copy of one part of the state. If there is none yet, it is `empty`."""
        found = self.state.get(section.name, empty)
        if found is not None and section.name not in self._own:
            self.put(section, copied(found))
        return section.get(self.state)

    def put(self, section: Section[T], value: T) -> T:
        self._own.add(section.name)
        self.state[section.name] = value
        return value

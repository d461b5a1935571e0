"""The parts of a session's state, each as a key that carries its type."""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, NotRequired, TypedDict, TypeVar, cast

from referee.core.values import Data

T = TypeVar("T")


class Section(NamedTuple, Generic[T]):
    name: str
    shape: type[T]
    """The type that the section must fit, even after a hand edit."""

    def of(self, state: Mapping[str, Any]) -> T:
        """This section of a state that is known to have it."""
        return cast(T, state[self.name])

    def get(self, state: Mapping[str, Any]) -> T | None:
        return cast("T | None", state.get(self.name))


class GameState(TypedDict):
    """What the main section of every game has."""

    over: bool
    rules: NotRequired[dict[str, Any]]
    """House rules that hold for this game only, by their full keys."""


class Bank(TypedDict, total=False):
    """How a question file is read."""

    sha256: str
    format: str
    encoding: str
    columns: str
    answers_from: int | str
    domain: str
    tier: int


HOUSE: Section[Data] = Section("house", Data)
BANKS = Section("banks", dict[str, Bank])

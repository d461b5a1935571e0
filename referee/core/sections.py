"""A session's state: its typed sections, and the changes that events make to it."""

from collections.abc import Iterator, Mapping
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


def copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: item if type(item) is str else copied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [copied(item) for item in value]
    return value


def difference(before: Data, after: Data) -> Data:
    """The `set` and `remove` that turn one state into another; an empty one is left out."""
    merged: Data = {}
    removed = []
    for (*parents, last), new, _ in unlike(after, before):  # so that keys keep their new order
        if new is None:
            removed.append([*parents, last])
            continue
        table = merged
        for key in parents:
            table = table.setdefault(key, {})
        table[last] = copied(new)
    return {key: value for key, value in (("set", merged), ("remove", sorted(removed))) if value}


def apply(state: Data, change: Mapping[str, Any], *, shared: bool = False) -> None:
    """Make a change in place. The state never shares a table with the change.

    If its tables are `shared` with another state, each is copied before it is changed.
    """
    for *parents, last in change.get("remove", ()):
        table = state
        for key in parents:
            if not isinstance(table.get(key), dict):
                break
            if shared:
                table[key] = dict(table[key])
            table = table[key]
        else:
            table.pop(last, None)
    _merge(state, change.get("set", {}), shared)


def applied(state: Data, change: Mapping[str, Any]) -> Data:
    """A new state that shares with the old one every table the change leaves alone."""
    after = dict(state)
    apply(after, change, shared=True)
    return after


def _merge(table: Data, merged: Data, shared: bool) -> None:
    for key, value in merged.items():
        if not isinstance(value, dict):
            table[key] = value
            continue
        if not isinstance(table.get(key), dict):
            table[key] = {}
        elif shared:
            table[key] = dict(table[key])
        _merge(table[key], value, shared)


def unlike(
    before: Mapping[Any, Any], after: Mapping[Any, Any], path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    """Each value that differs, with its path and both values (None where it is absent)."""
    for key in {**before, **after}:
        old, new = before.get(key), after.get(key)
        if old is new or old == new:
            continue
        if isinstance(old, dict) and isinstance(new, dict):
            yield from unlike(old, new, (*path, key))
        else:
            yield (*path, key), old, new

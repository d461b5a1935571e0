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
    removed: list[list[str]] = []
    merged = _compare(before, after, [], removed)
    return {key: value for key, value in (("set", merged), ("remove", sorted(removed))) if value}


def _compare(before: Data, after: Data, path: list[str], removed: list[list[str]]) -> Data:
    removed += ([*path, key] for key in before if key not in after)
    merged: Data = {}
    for key, new in after.items():
        old = before.get(key)
        if old is new or old == new:
            continue
        if isinstance(old, dict) and isinstance(new, dict):
            if inner := _compare(old, new, [*path, key], removed):
                merged[key] = inner
        else:
            merged[key] = copied(new)
    return merged


def apply(state: Data, change: Mapping[str, Any]) -> None:
    """Make a change in place. The state never shares a table with the change."""
    for *parents, last in change.get("remove", ()):
        table: Any = state
        for key in parents:
            table = table.get(key) if isinstance(table, dict) else None
        if isinstance(table, dict):
            table.pop(last, None)
    _merge(state, change.get("set", {}))


def applied(state: Data, change: Mapping[str, Any]) -> Data:
    """A new state that shares with the old one every table the change leaves alone."""
    after = _unshared(state, change.get("set", {}))
    for *parents, _ in change.get("remove", ()):
        touched: Data = {}
        for key in reversed(parents):
            touched = {key: touched}
        after = _unshared(after, touched)
    apply(after, change)
    return after


def _unshared(table: Data, touched: Data) -> Data:
    inner = {
        key: _unshared(table[key], value)
        for key, value in touched.items()
        if isinstance(value, dict) and isinstance(table.get(key), dict)
    }
    return table | inner


def _merge(table: Data, merged: Data) -> None:
    for key, value in merged.items():
        if not isinstance(value, dict):
            table[key] = value
            continue
        if not isinstance(table.get(key), dict):
            table[key] = {}
        _merge(table[key], value)


def unlike(
    before: Any, after: Any, path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    """Each value that differs, with its path and both values (None where it is absent)."""
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from unlike(before.get(key), after.get(key), (*path, key))
    else:
        yield path, before, after

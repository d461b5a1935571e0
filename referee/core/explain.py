"""The steps of an explanation, and the house rules that steps depend on."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")
Setting = bool | int | float | str


class Standing(StrEnum):
    """A step's source: the printed rules, our ruling, an assumed number or a house rule."""

    PRINTED = "printed"
    RULING = "ruling"
    ASSUMED = "assumed"
    HOUSE = "house"


class Step(NamedTuple):
    rule: str
    text: str
    standing: Standing
    keys: tuple[str, ...] = ()
    """The house-rule keys that would change this step, with their game's prefix."""


class Key(NamedTuple, Generic[T]):
    """A house-rule key, without its game's prefix, and the type of its value."""

    name: str
    read: Callable[[Any], T]


class HouseRules:
    """One game's settings: its defaults, and what the group has changed."""

    def __init__(
        self,
        game: str,
        defaults: Mapping[str, Setting],
        house: Mapping[str, Setting],
        standings: Mapping[str, Standing],
    ) -> None:
        prefix = f"{game}."
        own = {key.removeprefix(prefix): v for key, v in house.items() if key.startswith(prefix)}
        self.settings: Mapping[str, Setting] = {**defaults, **own}
        self._prefix = prefix
        self._changed = {key for key, value in own.items() if value != defaults.get(key)}
        self._standings = standings

    def __getitem__(self, key: Key[T]) -> T:
        return key.read(self.settings[key.name])

    def step(self, rule: str, text: str, *keys: Key[Any], standing: Standing | None = None) -> Step:
        """A step with the standing that the rulebook gives its rule.

        A printed rule worked with a key's number is assumed. Any step becomes a house rule once
        the group has changed one of its keys.
        """
        names = [key.name for key in keys]
        if self._changed.intersection(names):
            standing = Standing.HOUSE
        elif standing is None:
            standing = self._standings[rule]
            if keys and standing is Standing.PRINTED:
                standing = Standing.ASSUMED
        return Step(rule, text, standing, tuple(self._prefix + name for name in names))


def flattened(table: Mapping[str, object], prefix: str = "") -> list[tuple[str, object]]:
    """Nested TOML tables as dotted keys."""
    pairs: list[tuple[str, object]] = []
    for key, value in table.items():
        if isinstance(value, dict):
            pairs += flattened(value, f"{prefix}{key}.")
        else:
            pairs.append((prefix + key, value))
    return pairs

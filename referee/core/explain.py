"""The steps of an explanation, and the house rules that steps depend on."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

Setting = bool | int | float | str


class Standing(StrEnum):
    """Whose word a step is."""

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


class HouseRules:
    """One game's settings: its defaults, and what the group has changed."""

    def __init__(
        self, game: str, defaults: Mapping[str, Setting], house: Mapping[str, Setting]
    ) -> None:
        prefix = f"{game}."
        own = {key.removeprefix(prefix): v for key, v in house.items() if key.startswith(prefix)}
        self._prefix = prefix
        self._values = {**defaults, **own}
        self._changed = {key for key, value in own.items() if value != defaults.get(key)}

    def setting(self, key: str) -> Setting:
        return self._values[key]

    def flag(self, key: str) -> bool:
        return bool(self._values[key])

    def whole(self, key: str) -> int:
        return int(self._values[key])

    def exact(self, key: str) -> Fraction:
        return Fraction(self._values[key])

    def word(self, key: str) -> str:
        return str(self._values[key])

    def step(self, rule: str, text: str, *keys: str, standing: Standing | None = None) -> Step:
        """A step whose standing follows from its rule and the keys it rests on.

        An id such as SR2 is our ruling. A printed rule worked with a key's number is assumed.
        Either becomes a house rule once the group has changed one of those keys.
        """
        if self._changed.intersection(keys):
            standing = Standing.HOUSE
        elif standing is None and rule[1:2] == "R":
            standing = Standing.RULING
        elif standing is None:
            standing = Standing.ASSUMED if keys else Standing.PRINTED
        return Step(rule, text, standing, tuple(self._prefix + key for key in keys))


def flattened(table: Mapping[str, object], prefix: str = "") -> list[tuple[str, object]]:
    """Nested TOML tables as dotted keys."""
    pairs: list[tuple[str, object]] = []
    for key, value in table.items():
        if isinstance(value, dict):
            pairs += flattened(value, f"{prefix}{key}.")
        else:
            pairs.append((prefix + key, value))
    return pairs

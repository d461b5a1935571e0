"""The steps of an explanation, and the house rules that steps depend on."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from referee.core.errors import BadInput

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
    obvious: bool = False
    """It explains nothing beyond the rest of its result, so only `why` and JSON give it."""


def obvious(step: Step) -> Step:
    """The step marked as obvious, unless it marks a ruling, an assumption or a house rule."""
    return step._replace(obvious=step.standing is Standing.PRINTED)


class Key(NamedTuple, Generic[T]):
    """A house-rule key, without its game's prefix, and the type of its value."""

    name: str
    read: Callable[[Any], T]
    printed: bool = False
    """Whether its default is the number that the rules print. A step names it only if changed."""


class HouseRules:
    """One game's settings: its defaults, under the game's own rules, under the group's.

    A game's own rules are those that came with its exercise or map, or were agreed at its start.
    """

    def __init__(
        self,
        game: str,
        defaults: Mapping[str, Setting],
        house: Mapping[str, Setting],
        standings: Mapping[str, Standing],
        read: Callable[[Mapping[str, object]], Mapping[str, Setting]],
        own: Mapping[str, Setting] = MappingProxyType({}),
    ) -> None:
        """`house` and `own` go by full keys. `read` checks such settings as a file gives them."""
        prefix = f"{game}."
        given = {**own, **house}
        chosen = {key.removeprefix(prefix): given[key] for key in given if key.startswith(prefix)}
        self.settings: Mapping[str, Setting] = {**defaults, **chosen}
        self.own = own
        self._game, self._defaults, self._house, self._read = game, defaults, house, read
        self._prefix = prefix
        self._chosen = chosen
        self._changed = {key for key, value in chosen.items() if value != defaults.get(key)}
        self._standings = standings

    def with_own(self, found: Mapping[str, object]) -> "HouseRules":
        """These rules, with a file's [rules] table added to the game's own.

        A command that starts a game stores the result's `own` as its state's `rules`.
        """
        own = {**self.own, **self._read(found)}
        for key in own:
            if not key.startswith(self._prefix):
                raise BadInput(f"{key} is another game's rule; give only {self._game} keys here.")
        return HouseRules(self._game, self._defaults, self._house, self._standings, self._read, own)

    def without_own(self) -> "HouseRules":
        """These rules as they would be for the next game."""
        return HouseRules(self._game, self._defaults, self._house, self._standings, self._read)

    def own_in_force(self) -> dict[str, Setting]:
        """The game's own rules, less those that give way to one that the referee has set."""
        return {key: value for key, value in self.own.items() if key not in self._house}

    def own_in_words(self, but: str = "") -> list[str]:
        """Reminders of the game's own rules. `but` is a key that the game words for itself."""
        in_force, said = self.own_in_force(), []
        if settings := [f"{key} = {str(in_force[key]).lower()}" for key in in_force if key != but]:
            said.append(f"For this game only: {', '.join(settings)}.")
        if outranked := [key for key in self.own if key not in in_force]:
            said.append(f"Your house rules outrank this game's own {', '.join(outranked)}.")
        return said

    def is_set(self, key: Key[Any]) -> bool:
        """Whether the group or the game's own rules give this key a value, even its default."""
        return key.name in self._chosen

    def set_by_group(self, key: Key[Any]) -> bool:
        """Whether the group has given this key a value. That outranks what a file starts with."""
        return self._prefix + key.name in self._house

    def __getitem__(self, key: Key[T]) -> T:
        return key.read(self.settings[key.name])

    def step(self, rule: str, text: str, *keys: Key[Any], standing: Standing | None = None) -> Step:
        """A step with the standing that the rulebook gives its rule.

        A printed rule worked with a number that it does not print is assumed. Any step becomes a
        house rule once one of its keys has been changed.
        """
        names = [key.name for key in keys if not key.printed or key.name in self._changed]
        if self._changed.intersection(names):
            standing = Standing.HOUSE
        elif standing is None:
            standing = self._standings[rule]
            if names and standing is Standing.PRINTED:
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

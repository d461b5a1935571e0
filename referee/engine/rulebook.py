"""The games' rules as text, their house-rule keys, and the house rules that are in force."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

from referee.core import values
from referee.core.errors import BadInput, Remedy, reading
from referee.core.result import HouseRules, Setting, Standing, flattened
from referee.core.values import Data, folded, measured, one_of, plain, quoted, suggestion
from referee.engine.checks import BadState, copied_data
from referee.files.toml import read_toml, shipped
from referee.games import DATA_FOLDERS, GAMES

_READERS: dict[str, Callable[[object], object]] = {
    "switch": values.yes_no,
    "points": values.points,
    "stat": values.stat,
    "positive": values.positive_stat,
    "halves": values.halves(),
    "hp": values.halves(Fraction(1, 2)),
}
_STANDINGS = (Standing.PRINTED, Standing.RULING, Standing.ASSUMED)


class Rule(NamedTuple):
    game: str
    id: str
    title: str
    text: str
    standing: Standing
    heading: str | None
    """The heading under which the game's own rules print it, if they have one."""


class KeyEntry(NamedTuple):
    """What the rulebook says about a house-rule key."""

    name: str
    rule: str
    means: str
    default: Setting


class Term(NamedTuple):
    """A word of the glossary. Its game is "referee" if it belongs to none."""

    game: str
    word: str
    means: str


def glossary() -> list[Term]:
    shelves = shipped("glossary").items()
    return [Term(game, word, means) for game, terms in shelves for word, means in terms.items()]


def page(game: str) -> Data:
    return shipped(f"rules/{game}", DATA_FOLDERS.get(game))


def rules(game: str) -> list[Rule]:
    headings = {id: title for title, ids in page(game).get("headings", {}).items() for id in ids}
    return [
        Rule(game, id, title, text, standing, headings.get(id))
        for standing in _STANDINGS
        for id, (title, text) in page(game).get(standing, {}).items()
    ]


@cache
def standings(game: str) -> dict[str, Standing]:
    return {rule.id: rule.standing for rule in rules(game)}


@cache
def defaults(game: str) -> Data:
    return dict(flattened(shipped("defaults", DATA_FOLDERS.get(game))[game]))


def keys(game: str) -> list[KeyEntry]:
    return [
        KeyEntry(f"{game}.{key}", about["rule"], about["means"], defaults(game)[key])
        for key, about in page(game)["keys"].items()
    ]


def setting(name: str, raw: object) -> tuple[str, Setting]:
    """A house rule under its full key, with a value that suits it."""
    full = folded(name).replace("-", "_")
    game, _, key = full.partition(".")
    if game not in GAMES or key not in defaults(game):
        known = [f"{game}.{key}" for game in GAMES for key in defaults(game)]
        hint = suggestion(full, known, "")
        listing = Remedy("list them", "rules", "keys")
        raise BadInput(f"There is no house rule {quoted(name)}. {hint}".strip(), listing)
    with reading(full):
        return full, plain(_reader(page(game)["keys"][key])(raw))


def _reader(about: Data) -> Callable[[object], object]:
    """The reader for a key, whose `type` names one or lists words. A number may have a `unit`."""
    kind = about["type"]
    if not isinstance(kind, str):
        return one_of(kind, "value")
    return measured(_READERS[kind], about["unit"]) if "unit" in about else _READERS[kind]


def typed_settings(typed: Iterable[str] | Mapping[str, object]) -> dict[str, Setting]:
    """House rules from KEY=VALUE words, or from a table such as an event stores."""
    found: dict[str, Setting] = {}
    for name, raw in flattened(typed) if isinstance(typed, Mapping) else list(map(_pair, typed)):
        key, value = setting(name, raw)
        if found.setdefault(key, value) != value:
            both = f"{spelled(found[key])} and {spelled(value)}"
            raise BadInput(f"{key} is given twice, as {both}; keep one.")
    return found


def _pair(words: str) -> tuple[str, object]:
    name, equals, raw = words.partition("=")
    if not equals:
        raise BadInput(f"{quoted(words)} needs a value: write KEY=VALUE, as in hex.cover=2.")
    return name, raw.strip().strip("\"'")


def file_settings(path: Path) -> dict[str, Setting]:
    document = read_toml(path)
    try:
        with reading(str(path)):
            found = typed_settings(document)
    except RecursionError:
        raise BadInput(f"{path}: a table is nested too deeply for house rules.") from None
    if not found:
        raise BadInput(f"{path} sets no house rule; write lines such as quiz.miss_hp = 1.")
    return found


def spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


NO_RULES = HouseRules("", {}, {}, {}, typed_settings)
"""For a command that belongs to no game."""


def house_rules(game: str, state: Data, rule: Data, *, starting: bool = False) -> HouseRules:
    """A game's rules in a state, under the values in `rule` that were given with --rule.

    A command that is `starting` a game does not get the own rules of the game before.
    """
    house = group_rules(state) | rule
    kept = {} if starting else state.get(game, {}).get("rules", {})
    own = dict(_setting((game, "rules", key), key, value) for key, value in kept.items())
    return HouseRules(game, _defaults(game, state), house, standings(game), typed_settings, own)


def _defaults(game: str, state: Data) -> Data:
    """Today's defaults, under those that the session copied when the game first appeared."""
    merged = dict(defaults(game))
    for key, value in copied_data(game, state).get("defaults", {}).items():
        if key in merged and value != merged[key]:
            merged[key] = _setting(("data", game, "defaults", key), f"{game}.{key}", value)[1]
    return merged


def group_rules(state: Data) -> Data:
    return dict(_setting(("house", key), key, v) for key, v in state.get("house", {}).items())


def _setting(path: Sequence[str], key: str, value: object) -> tuple[str, Setting]:
    try:
        return setting(key, value)
    except BadInput as error:
        raise BadState(path, str(error)) from None

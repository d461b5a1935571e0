"""The games' rules as text, and their house-rule keys: both from data/."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from referee import files
from referee.core import values
from referee.core.errors import BadInput
from referee.core.explain import Setting, Standing, flattened
from referee.core.names import folded, listed, one_of, suggestion
from referee.core.values import Table, plain, quoted
from referee.games import GAMES

_READERS: dict[str, Callable[[object], object]] = {
    "switch": values.yes_no,
    "points": values.points,
    "stat": values.stat,
    "positive": values.positive_stat,
    "halves": values.halves(),
    "hp": values.halves(Fraction(1, 2)),
}
_UNNUMBERED = {"setup": Standing.ASSUMED, "cards": Standing.RULING, "end": Standing.RULING}


class Rule(NamedTuple):
    game: str
    id: str
    title: str
    text: str

    @property
    def standing(self) -> Standing:
        numbered = Standing.RULING if self.id[1] == "R" else Standing.PRINTED
        return _UNNUMBERED.get(self.id, numbered)


class Key(NamedTuple):
    game: str
    name: str
    rule: str
    means: str
    default: Setting


def page(game: str) -> Table:
    return files.shipped(f"rules/{game}")


def rules(game: str) -> list[Rule]:
    return [Rule(game, id, title, text) for id, (title, text) in page(game)["rules"].items()]


@cache
def defaults(game: str) -> Table:
    return dict(flattened(files.shipped("defaults")[game]))


def keys(game: str) -> list[Key]:
    return [
        Key(game, f"{game}.{key}", about["rule"], about["means"], defaults(game)[key])
        for key, about in page(game)["keys"].items()
    ]


def setting(name: str, raw: object) -> tuple[str, Setting]:
    """A house rule under its full key, with a value that suits it."""
    full = folded(name).replace("-", "_")
    game, _, key = full.partition(".")
    if game not in GAMES or key not in defaults(game):
        known = [f"{game}.{key}" for game in GAMES for key in defaults(game)]
        hint = suggestion(full, known, "`referee rules keys` lists them.")
        raise BadInput(f"There is no house rule {quoted(name)}. {hint}")
    try:
        return full, plain(_reader(page(game)["keys"][key]["type"])(raw))
    except BadInput as error:
        raise BadInput(f"{full}: {error}") from None


def _reader(kind: Any) -> Callable[[object], object]:
    if isinstance(kind, str):
        return _READERS[kind]
    return lambda raw: type(kind[0])(one_of(kind, "value")(raw))


def settings(pairs: Iterable[tuple[str, object]]) -> dict[str, Setting]:
    found: dict[str, Setting] = {}
    for name, raw in pairs:
        key, value = setting(name, raw)
        if found.setdefault(key, value) != value:
            both = listed([spelled(found[key]), spelled(value)])
            raise BadInput(f"{key} is given twice, as {both}; keep one.")
    return found


def typed_settings(typed: Iterable[str] | Mapping[str, object]) -> dict[str, Setting]:
    """House rules from KEY=VALUE words, or as an event stores them."""
    if isinstance(typed, Mapping):
        return settings(flattened(typed))
    pairs = []
    for words in typed:
        name, equals, raw = words.partition("=")
        if not equals:
            raise BadInput(f"{quoted(words)} needs a value: write KEY=VALUE, as in hex.cover=2.")
        pairs.append((name, raw.strip().strip("\"'")))
    return settings(pairs)


def file_settings(path: Path) -> dict[str, Setting]:
    document = files.read_toml(path)
    try:
        found = settings(flattened(document))
    except RecursionError:
        raise BadInput(f"{path}: a table is nested too deeply for house rules.") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    if not found:
        raise BadInput(f"{path} sets no house rule; write lines such as quiz.miss_hp = 1.")
    return found


def spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)

"""A file's typed model: checking what referee stored, and reading what a person typed.

Each key is Annotated with its reader or with `Tables`, or else its type is another such TypedDict.
Keys are understood however they are spelled, and one that is left empty counts as left out.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import datetime
from functools import cache
from typing import (
    Annotated,
    Any,
    NamedTuple,
    NotRequired,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from referee.core import values
from referee.core.errors import BadInput, reading
from referee.core.values import Data, folded, quoted, suggestion


class Mismatch(NamedTuple):
    path: list[str]
    """The keys and list positions that lead to the value."""
    why: str

    @property
    def fault(self) -> str:
        return f"`{'.'.join(self.path)}` {self.why}" if self.path else f"it {self.why}"


def mismatch_in(value: object, shape: Any) -> Mismatch | None:
    """The first place where a value does not fit a type, if there is one."""
    import msgspec  # a calculator call never pays for this import

    try:
        msgspec.convert(value, shape, builtin_types=(datetime,))
    except msgspec.ValidationError as error:
        why = str(error).partition(" - at `")[0]
    else:
        return None
    # msgspec does not say under which key of a table it was, so each part is tried in turn.
    for key, part, its_shape in _parts(value, shape):
        if inner := mismatch_in(part, its_shape):
            return inner._replace(path=[key, *inner.path])
    required = getattr(shape, "__required_keys__", ())
    if isinstance(value, dict) and (missing := sorted(set(required) - set(value))):
        return Mismatch(missing[:1], "is missing")
    return Mismatch([], f"is wrong ({why[0].lower()}{why[1:]})")


def _parts(value: object, shape: Any) -> Iterator[tuple[str, object, Any]]:
    """Each entry of a table or a list, with its key and the type that it must have."""
    if get_origin(shape) is Annotated:
        shape = get_args(shape)[0]
    if isinstance(value, dict) and is_typeddict(shape):
        hints = hints_of(shape)
        yield from ((key, value[key], hints[key]) for key in hints if key in value)
    elif isinstance(value, dict) and get_origin(shape) is dict:
        yield from ((key, part, get_args(shape)[1]) for key, part in value.items())
    elif isinstance(value, list) and get_origin(shape) is list:
        yield from ((str(n), part, get_args(shape)[0]) for n, part in enumerate(value))


@cache
def hints_of(shape: Any) -> dict[str, Any]:
    """The type of each key of a TypedDict, with its annotations."""
    hints = get_type_hints(shape, include_extras=True)
    return {k: get_args(h)[0] if get_origin(h) is NotRequired else h for k, h in hints.items()}


_SAME_THING = ({"name", "title"}, {"cost", "price"}, {"bonus", "modifier"}, {"deck", "item"})


class Tables(NamedTuple):
    """Marks a list of tables."""

    header: str
    """What each begins with, such as "round.choice"."""
    most: int


def words(raw: object) -> str:
    if isinstance(raw, list | dict | bool):
        raise BadInput('it must be text in quotes, "like this".')
    return values.note(str(raw))


def name(raw: object) -> str:
    return values.name(words(raw))


def number(read_whole: Callable[[object], int]) -> Callable[[object], int]:
    """A reader of whole numbers that also takes 2.0."""
    return lambda raw: read_whole(int(raw) if isinstance(raw, float) and raw.is_integer() else raw)


def _house_rules(raw: object) -> Data:
    if not isinstance(raw, dict):
        raise BadInput("begin the house rules with a line that says [rules].")
    return raw


Words = Annotated[str, words]
Name = Annotated[str, name]
Points = Annotated[int, number(values.points)]
Count = Annotated[int, number(values.stat)]
Rules = Annotated[Data, _house_rules]


def read_model(
    table: object,
    model: Any,
    what: str,
    outer: tuple[Any, ...] = (),
    optional: Collection[str] = (),
) -> Any:
    """A table's values under their proper keys. `what` names the table in a refusal.

    `outer` has the models of the tables around it. The caller will fill in the `optional` keys.
    """
    hints = hints_of(model)
    if not isinstance(table, dict):
        raise BadInput(f"{what} must be a table in braces, with keys such as `{min(hints)}`.")
    proper = {_stem(key): key for key in hints}
    found: Data = {}
    for typed, raw in table.items():
        key = proper.get(_stem(typed))
        if key is None:
            hint = _misplaced(typed, model, outer) or suggestion(typed, hints)
            raise BadInput(f"{what} cannot take the key {quoted(typed)}. {hint}")
        if key in found:
            raise BadInput(f"{what} has `{key}` under two spellings; write it one way throughout.")
        if not isinstance(raw, str) or raw.strip():
            found[key] = _read(raw, hints[key], what, typed, (*outer, model))
    for key in hints:
        if key in model.__required_keys__ and key not in (*found, *optional):
            raise BadInput(f"{what} needs `{key}`.")
    return {key: found[key] for key in hints if found.get(key) not in (None, [], {})}


def _read(raw: object, hint: Any, what: str, key: str, outer: tuple[Any, ...]) -> object:
    where = f"{what}, `{key}`"
    if is_typeddict(hint):
        return read_model(raw, hint, where, outer)
    shape, *_, how = get_args(hint)
    with reading(where):
        if not isinstance(how, Tables):
            return how(raw)
        tables = _tables(raw, how)
    within, _, noun = how.header.rpartition(".")
    noun = f"{what}, {noun}" if within else noun.title()
    return [
        read_model(table, get_args(shape)[0], called(noun, place, table), outer)
        for place, table in enumerate(tables, 1)
    ]


def _tables(raw: object, how: Tables) -> list[Data]:
    tables: list[Any] = raw if isinstance(raw, list) else [raw]
    noun = how.header.rpartition(".")[2]
    if not all(isinstance(table, dict) for table in tables):
        raise BadInput(f"begin each {noun} with a line that says [[{how.header}]].")
    if len(tables) > how.most:
        raise BadInput(f"there are {len(tables):,} {noun}s, and the limit is {how.most:,}.")
    return [table for table in tables if table]


def called(noun: str, place: int, table: Mapping[str, object]) -> str:
    """Such as "Item 3 ('Honeypot')"."""
    names = [raw for key, raw in table.items() if _stem(key) in ("name", "at") and raw]
    return f"{noun} {place} ({quoted(names[0])})" if names else f"{noun} {place}"


def _stem(key: str) -> str:
    """What all spellings of a key share: "Attacker Brief" and attackers_brief give the same."""
    stem = "".join(word.removesuffix("s") for word in re.findall(r"[^\s_'’-]+", folded(key)))
    return next((min(group) for group in _SAME_THING if stem in group), stem)


def _headers(model: Any) -> Iterator[tuple[str, Any]]:
    """The lists of tables in a model: what each begins with, and its own model."""
    for shape, *_, how in filter(None, map(get_args, hints_of(model).values())):
        if isinstance(how, Tables):
            yield how.header, get_args(shape)[0]


def _misplaced(typed: str, model: Any, outer: tuple[Any, ...]) -> str:
    """Where a key belongs, if that is in a table around this one or inside it."""
    for each in reversed(outer):
        if folded(typed) in hints_of(each):
            firsts = " or ".join(f"[[{header}]]" for header, _ in list(_headers(each))[:2])
            where = "at the top of the file" if each is outer[0] else "further up"
            return f"It belongs {where}, above the first {firsts}."
    inner = (header for _, part in _headers(model) for header, _ in _headers(part))
    header = next((each for each in inner if each.endswith(f".{_stem(typed)}")), "")
    return header and f"Begin each one with [[{header}]]."

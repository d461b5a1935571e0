"""Checking that stored data has the shape that its type declares, and saying where it has not."""

from collections.abc import Iterator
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
    required = getattr(shape, "__required_keys__", ()) if isinstance(value, dict) else ()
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

"""Checking that what a file holds has the shape that its type declares."""

from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pydantic import TypeAdapter, ValidationError


class Limits:
    """Limits for `Annotated`, such as Limits(ge=0), that need no import of pydantic."""

    def __init__(self, **limits: object) -> None:
        self._limits = limits

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return {**handler(source), **self._limits}


class Misfit(NamedTuple):
    path: list[str]
    fault: str


def misfit_in(value: object, shape: Any) -> Misfit | None:
    """The first place where a value does not fit a type, if there is one."""
    from pydantic import ValidationError

    try:
        adapter(shape).validate_python(value, strict=True)
    except ValidationError as error:
        return Misfit([str(part) for part in error.errors()[0]["loc"]], described(error))
    return None


@cache
def adapter(shape: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(shape)


def described(error: "ValidationError", skip: int = 0) -> str:
    """The first fault in words. `skip` leaves out that many leading parts of its path."""
    first = error.errors()[0]
    where = ".".join(str(part) for part in first["loc"][skip:])
    if first["type"] == "missing":
        return f"`{where}` is missing"
    return f"`{where}`: {first['msg']}" if where else first["msg"]

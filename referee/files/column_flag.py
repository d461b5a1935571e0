"""The `--columns` flag, which says what each column or key of a host's file holds."""

import re
from collections.abc import Mapping, Sequence

from referee.core.errors import BadInput
from referee.files.rows import MAX_COLUMNS, column_number
from referee.files.sheets import name_key

Mapped = Mapping[str, Sequence[str]]
"""Each field's columns, as they were typed."""


def parse(flag: str, fields: Mapping[str, str], several: Sequence[str], example: str) -> Mapped:
    """`fields` gives the field for each name_key that may be typed. Some take `several` columns."""
    mapped: dict[str, list[str]] = {}
    for item in re.split(r",(?=[^,=]*=)", flag):  # a header may hold a comma
        name, equals, columns = item.partition("=")
        field = fields.get(name_key(name))
        if not equals or field is None or field in mapped:
            known = ", ".join(dict.fromkeys(fields.values()))
            raise BadInput(
                f"--columns cannot use {item.strip()!r}. "
                f"Name any of {known}, once each, as in {example}."
            )
        mapped[field] = [column.strip() for column in columns.split("+") if column.strip()]
        if field not in several and len(mapped[field]) > 1:
            raise BadInput(f"--columns takes one column for {field}; remove the others.")
    return mapped


def spelled(mapped: Mapped) -> str:
    return ",".join(f"{field}={'+'.join(columns)}" for field, columns in mapped.items())


def position(column: str) -> int | None:
    """The column that a letter or a number stands for, from 0."""
    if not re.fullmatch(r"[A-Za-z]{1,2}|[1-9][0-9]{0,3}", column):
        return None
    if column.isdigit():
        return int(column) - 1
    return column_number(column) - 1 if column_number(column) <= MAX_COLUMNS else None  # not "HP"


def headers_named(mapped: Mapped) -> list[str]:
    """The columns that can only be meant as headers, and not as letters or numbers."""
    return [c for columns in mapped.values() for c in columns if position(c) is None]


def located(names: Sequence[str], mapped: Mapped) -> dict[str, list[int]]:
    """Each field's columns under this header, from 0. A header that is missing is a KeyError."""
    headers = {name_key(name): n for n, name in reversed(list(enumerate(names))) if name}
    short = [c for columns in mapped.values() for c in columns if position(c) is not None]
    # All or none: in "question=A,answer=F" both are letters, even if a choice is headed "A".
    short_are_headers = all(name_key(column) in headers for column in short)

    def find(column: str) -> int:
        number = position(column)
        if number is not None and not short_are_headers:
            return number
        if name_key(column) not in headers:
            raise KeyError(column)
        return headers[name_key(column)]

    return {field: [find(column) for column in columns] for field, columns in mapped.items()}

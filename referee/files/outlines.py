"""A glimpse of a file's columns or keys, for when referee cannot tell which holds what."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.core.display import shortened
from referee.core.errors import BadInput
from referee.files import shell
from referee.files.column_flag import Mapped, spelled
from referee.files.rows import Row, column_letters
from referee.files.sheets import HEADER_ROWS

SAMPLE = 20
"""How many rows or entries are looked at."""

_LISTED = 30


class Column(NamedTuple):
    name: str
    """What --columns calls it: a key, or else a letter or a number."""
    values: Sequence[str]
    """In a sheet, the first of these may be its header."""


class Outline(NamedTuple):
    what: str
    """Either "column" or "key"."""
    columns: Sequence[Column]

    def listing(self) -> str:
        names = [c.name if self.what == "key" else c.values[0] for c in self.columns[:_LISTED]]
        return f"Its {self.what}s are {', '.join(repr(shortened(name, 40)) for name in names)}."


class UnknownColumns(BadInput):
    """A terminal asks which column is which. A script is told what was found, and the flag."""

    def __init__(self, fault: str, outline: Outline, guess: Mapped) -> None:
        flag = shell.quote(spelled(guess))
        super().__init__(f"{fault} {outline.listing()} Say which is which, as in --columns {flag}.")
        self.fault = fault
        self.outline = outline
        self.guess = guess


def outline_of_rows(rows: Sequence[Row], source: object) -> Outline | None:
    """The columns of a sheet, from below any title. None if it has only one."""
    top = rows[:HEADER_ROWS]
    widest = max((len(row.filled()) for row in top), default=0)
    if widest < 2:
        _refuse_unsplit(top, source)
        return None
    start = next(n for n, row in enumerate(top) if 2 * len(row.filled()) > widest)
    sample = [row for row in rows[start : start + SAMPLE] if len(row.filled()) > 1]
    # Under a header with the choices A, B and C, --columns would take letters for those.
    is_lettered = {"A", "B"} <= set(map(str.upper, sample[0].cells))
    columns = [
        Column(str(n + 1) if is_lettered else column_letters(n + 1), [r.cell(n) for r in sample])
        for n in sorted({n for row in sample for n in row.filled()})
    ]
    return Outline("column", columns)


def _refuse_unsplit(rows: Sequence[Row], source: object) -> None:
    unsplit = [row for row in rows if re.search("[,;\t]", "".join(row.cells))]
    if len(unsplit) > 1 and 2 * len(unsplit) > len(rows):
        raise BadInput(
            f"{source}: each row is one quoted cell, with its separators inside it. "
            "In a spreadsheet, split that column with Data > Text to Columns, and save it again."
        )


def outline_of_entries(entries: Sequence[Mapping[str, str]]) -> Outline | None:
    """The keys of a file's entries. None if they have only one."""
    keys = dict.fromkeys(key for entry in entries for key in entry)
    # --columns parts its names at these signs, and finds a key without them.
    columns = [
        Column(re.sub("[,+=]", " ", key), [entry.get(key, "") for entry in entries]) for key in keys
    ]
    return Outline("key", columns) if len(columns) > 1 else None

"""A glimpse of a file's columns or keys, for when referee cannot tell which holds what."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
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
_ROW_NUMBER = re.compile(r"#?([0-9]{1,6})[.)]?")
_YEARS = range(1100, 2100)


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

    def __init__(
        self, fault: str, outline: Outline, guess: Mapped, example: str, pattern: str
    ) -> None:
        """A script is given the `guess` with an `example` of what it reads, or else `pattern`."""
        advice = f"Say which is which with --columns {pattern}"
        if example:
            flag = shell.quote(spelled(guess))
            advice = f"Say which is which, as in --columns {flag}, which reads {example}."
        super().__init__(f"{fault} {outline.listing()} {advice}")
        self.fault = fault
        self.outline = outline
        self.guess = guess
        self.example = example


def are_row_numbers(cells: Sequence[str]) -> bool:
    """Whether a column counts upwards, mostly by one. A run of years does not count."""
    numbers = [int(found[1]) for cell in cells if (found := _ROW_NUMBER.fullmatch(cell))]
    if 2 * len(numbers) <= len(cells) or numbers[0] in _YEARS:
        return False
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    return 3 * steps.count(1) > 2 * len(steps) if steps else numbers == [1]


def table_of(rows: Sequence[Row]) -> list[Row]:
    """The first rows of a sheet's table, from below any title or notes."""
    top = rows[:HEADER_ROWS]
    widest = max((len(row.filled()) for row in top), default=0)
    start = next((n for n, row in enumerate(top) if 3 * len(row.filled()) > 2 * widest), 0)
    return [row for row in rows[start : start + SAMPLE] if len(row.filled()) > 1]


def outline_of_rows(rows: Sequence[Row], source: object) -> Outline | None:
    """The columns of a sheet. None if it has only one."""
    sample = table_of(rows)
    if not sample:
        _refuse_unsplit(rows[:HEADER_ROWS], source)
        return None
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

"""Numbered rows of text cells, which both text files and workbooks are read into."""

from datetime import datetime, time
from pathlib import Path
from typing import NamedTuple

from referee.core.errors import BadInput

MAX_ROWS = 100_000
MAX_COLUMNS = 200


class Row(NamedTuple):
    line: int
    cells: list[str]
    unshown: tuple[int, ...] = ()
    """The columns whose text is only the bare value, which the workbook shows in another way."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> tuple[int, ...]:
        """The columns that hold something."""
        return tuple(column for column, cell in enumerate(self.cells) if cell)


class Sheet(NamedTuple):
    name: str  # empty for a text file
    rows: list[Row]
    hidden: bool = False


def column_number(letters: str) -> int:
    """A is 1 and AA is 27."""
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def column_letters(number: int) -> str:
    """1 is A and 27 is AA."""
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def cell_text(value: object) -> str:
    """A typed value as a person would read it out."""
    if isinstance(value, float):
        return f"{value:.15g}"  # all that a spreadsheet shows; the rest is binary noise
    if isinstance(value, datetime):
        return f"{value.date()} {cell_text(value.time())}".removesuffix(" 00:00")
    if isinstance(value, time):
        return value.isoformat("seconds").removesuffix(":00")
    return str(value).strip()


def check_size(path: Path, rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise BadInput(f"{path} goes past the limit of {MAX_ROWS:,} rows; split or shorten it.")
    if columns > MAX_COLUMNS:
        raise BadInput(f"{path} goes past the limit of {MAX_COLUMNS} columns; delete some.")

"""Numbered rows of text cells, which both text files and workbooks are read into."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from referee.core.errors import BadInput

MAX_ROWS = 100_000
MAX_COLUMNS = 200
MAX_WIDTH = 16_384
"""How wide a sheet may be if --columns says which of its columns count. It is Excel's limit."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Row(NamedTuple):
    line: int
    cells: list[str]
    faults: Mapping[int, str] = MappingProxyType({})
    """By column, why a cell cannot be read as its workbook shows it."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> tuple[int, ...]:
        """The columns that hold something."""
        return tuple(column for column, cell in enumerate(self.cells) if cell)


class Sheet(NamedTuple):
    name: str  # empty for a text file
    rows: list[Row]
    hidden: bool = False
    hidden_lines: Sequence[int] = ()
    """The hidden rows that hold something. They are not among `rows`."""


def cell_text(value: object) -> str:
    """A typed value as a person would read it out."""
    if isinstance(value, float):
        digits = f"{value:.15g}"  # all that a spreadsheet shows; the rest is binary noise
        return f"{Decimal(digits):f}" if 1e-20 < abs(value) < 1e21 else digits
    if isinstance(value, datetime):
        return f"{value.date()} {cell_text(value.time())}".removesuffix(" 00:00")
    if isinstance(value, time):
        return value.isoformat("seconds").removesuffix(":00")
    return str(value).strip()


def raised_or_lowered(script: str, text: str) -> str:
    """Text that is set as "sup" or "sub", written so that ten cubed does not read as 103."""
    text = text.strip()
    if script == "sup" and text in ("", "st", "nd", "rd", "th", "er", "ème", "®", "™", "°"):
        return text
    if script == "sub" and re.fullmatch("[0-9]*", text):
        return text.translate(_SUBSCRIPTS)
    sign = "^" if script == "sup" else "_"
    return sign + (text if re.fullmatch(r"[-−]?([0-9]+|\w)", text) else f"({text})")


def check_size(path: Path, rows: int, columns: int = 0, widest: int = MAX_COLUMNS) -> None:
    if rows > MAX_ROWS:
        raise BadInput(f"{path} goes past the limit of {MAX_ROWS:,} rows; split or shorten it.")
    if columns > widest:
        advice = ", or name those to read with --columns" if widest == MAX_COLUMNS else ""
        raise BadInput(f"{path} goes past the limit of {widest:,} columns; delete some{advice}.")

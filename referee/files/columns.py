"""Which column or key of a file holds what: the --columns flag, and asking a host."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, NoReturn

from referee.core import values
from referee.core.display import Block, Heading, Paragraph, Style, shortened
from referee.core.errors import BadInput
from referee.core.fields import Field, Option, Syntax, each
from referee.core.form import Form
from referee.core.values import Data, column_letters, column_number
from referee.files import shell
from referee.files.rows import MAX_COLUMNS, Row
from referee.files.sheets import HEADER_ROWS, name_key

Mapped = Mapping[str, Sequence[str]]
"""Each field's columns, as they were typed."""


class NotUnderstood(BadInput):
    """A file is not read, and knowing which column or key holds what might mend that."""


def parse(flag: str, fields: Mapping[str, str], several: Sequence[str], example: str) -> Mapped:
    """Read --columns. `fields` has the field for each name_key; some take `several` columns."""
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


def headers_lacking(mapped: Mapped, cells: Iterable[str]) -> list[str]:
    """The headers that --columns names, and that are not among these cells."""
    keys = set(map(name_key, cells))
    return [name for name in headers_named(mapped) if name_key(name) not in keys]


def located(names: Sequence[str], mapped: Mapped) -> dict[str, list[int]]:
    """Each field's columns under this header, from 0."""
    headers = {name_key(name): n for n, name in reversed(list(enumerate(names))) if name}
    short = [c for columns in mapped.values() for c in columns if position(c) is not None]
    # All or none: in "question=A,answer=F" both are letters, even if a choice is headed "A".
    short_are_headers = all(name_key(column) in headers for column in short)

    def find(column: str) -> int:
        number = position(column)
        if number is not None and not short_are_headers:
            return number
        if name_key(column) not in headers:
            raise NotUnderstood(f"nothing is named {column!r}")
        return headers[name_key(column)]

    return {field: [find(column) for column in columns] for field, columns in mapped.items()}


SAMPLE = 20
"""How many rows or entries are looked at."""

_LISTED = 30
_ROW_NUMBER = re.compile(r"#?([0-9]{1,6})[.)]?")
_YEARS = range(1100, 2100)


class Preview(NamedTuple):
    what: str
    """Either "column" or "key"."""
    columns: Mapping[str, Sequence[str]]
    """The first values of each, by its name in --columns. A sheet's header is among them."""


class UnknownColumns(BadInput):
    """A terminal asks which column is which. A script is told what was found, and the flag."""

    def __init__(
        self, fault: str, outline: Preview, guess: Mapped, example: str, pattern: str
    ) -> None:
        """A script is given the `guess` with an `example` of what it reads, or else `pattern`."""
        advice = f"Say which is which with --columns {pattern}"
        if example:
            flag = shell.quote(spelled(guess))
            advice = f"Say which is which, as in --columns {flag}, which reads {example}."
        what, columns = outline
        names = [name if what == "key" else cells[0] for name, cells in columns.items()]
        listing = ", ".join(repr(shortened(name, 40)) for name in names[:_LISTED])
        super().__init__(f"{fault} Its {what}s are {listing}. {advice}")
        self.fault = fault
        self.outline = outline
        self.guess = guess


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


def outline_of_rows(rows: Sequence[Row], source: object) -> Preview | None:
    """The columns of a sheet. None if it has only one."""
    sample = table_of(rows)
    if not sample:
        top = rows[:HEADER_ROWS]
        unsplit = [row for row in top if re.search("[,;\t]", "".join(row.cells))]
        if len(unsplit) > 1 and 2 * len(unsplit) > len(top):
            raise BadInput(
                f"{source}: each row is one quoted cell, with its separators inside it. In a "
                "spreadsheet, split that column with Data > Text to Columns, and save it again."
            )
        return None
    # Under a header with the choices A, B and C, --columns would take letters for those.
    is_lettered = {"A", "B"} <= set(map(str.upper, sample[0].cells))
    used = sorted({n for row in sample for n in row.filled()})
    names = {n: str(n + 1) if is_lettered else column_letters(n + 1) for n in used}
    return Preview("column", {names[n]: [row.cell(n) for row in sample] for n in used})


_READING = Field("reading", "Is that right?", str, Syntax.PASSING)
_NONE = "-"
_ROWS = 3


class Wanted(NamedTuple):
    """A field of --columns that is asked for."""

    field: str
    what: str
    many: bool = False
    optional: bool = False


class Reading(NamedTuple):
    """One way to read a file."""

    flags: Data
    label: str
    example: Sequence[Block]


def columns_field(example: str) -> Field[str]:
    return Field("columns", f"Which column holds what, as in {example}", values.note, metavar="MAP")


def pick_columns(form: Form, doubt: UnknownColumns, parts: Sequence[Wanted]) -> Mapped:
    """Ask for each part in turn, with the best guess highlighted."""
    outline = doubt.outline
    firsts = {name: cells[:_ROWS] for name, cells in outline.columns.items()}
    intro = [Paragraph(doubt.fault)]
    if outline.what == "column":  # keys need no more than the menu, which has their values
        rows = zip(*firsts.values(), strict=True)
        intro += [Paragraph(_line(row), Style.ASIDE, indent=2) for row in rows]
    picked: dict[str, list[str]] = {}
    for part in parts:
        taken = {name for names in picked.values() for name in names}
        options = [Option(n, _line(firsts[n], f"{n}: ")) for n in firsts if n not in taken]
        guess = [name for name in doubt.guess.get(part.field, ()) if name not in taken]
        if not options:
            picked[part.field] = []
            continue
        if part.optional:
            options.append(Option(_NONE, "None of them", "0"))
        text = f"Which {outline.what} holds {part.what}?"
        if part.many:
            text = f"Tick the {outline.what}s that hold {part.what}, if any"
        names = form.ask(
            Field(f"column_of_{part.field}", text, each(str), Syntax.PASSING),
            options=options,
            suggested=guess if part.many else next(iter(guess), _NONE if part.optional else None),
            many=part.many,
            intro=tuple if picked else lambda: intro,
            needs=str(doubt),
        )
        picked[part.field] = [name for name in names if name != _NONE]
    return picked


def _line(cells: Iterable[str], lead: str = "") -> str:
    """Some cells, cut to fit one line."""
    return shortened(lead + " | ".join(shortened(cell, 28) for cell in cells), 70)


def refuse(form: Form, failure: BadInput, doubt: BadInput) -> NoReturn:
    """Say why the chosen columns cannot be read, while the host can still go back."""
    fault = failure.fault if isinstance(failure, UnknownColumns) else str(failure)
    stop = [Option("stop", "Stop here")]
    text = "Press Esc to choose again"
    form.ask(_READING, text=text, options=stop, intro=lambda: [Paragraph(fault)], needs=str(doubt))
    raise failure


def pick_reading(form: Form, readings: Sequence[Reading], doubt: BadInput) -> Data:
    """Ask which reading is right. Its flags are kept as inputs, as if they had been typed."""
    intro: list[Block] = []
    options = []
    for number, reading in enumerate(readings, 1):
        intro += [Heading(f"With {_typed(reading.flags)}"), *reading.example]
        key = reading.flags["answers_from"] if reading.flags.keys() == {"answers_from"} else number
        options.append(Option(_typed(reading.flags), reading.label, str(key)[0]))
    text = "Which is right?" if len(readings) > 1 else "Is that right? (Esc goes back)"
    chosen = form.ask(_READING, text=text, options=options, intro=lambda: intro, needs=str(doubt))
    for reading in readings:
        if _typed(reading.flags) == chosen:
            form.inputs |= reading.flags
            form.reminders.append(f"To read this file again with no questions, add {chosen}")
            return reading.flags
    raise BadInput("The file has changed since you were asked about it; try again.")


def _typed(flags: Data) -> str:
    return " ".join(
        f"--{name.replace('_', '-')} {shell.quote(str(value))}" for name, value in flags.items()
    )

"""Asking a host which column of a file is which, and showing what comes of the answers."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from referee.core import values
from referee.core.display import Block, Heading, Paragraph, Style, shortened
from referee.core.errors import BadInput
from referee.core.fields import Field, Option, Syntax, each
from referee.core.form import Form
from referee.core.values import Data
from referee.files import shell
from referee.files.column_flag import Mapped
from referee.files.outlines import Column, Outline, UnknownColumns

_READING = Field("reading", "Is that right?", str, Syntax.PASSING)
_NONE = "-"
_WIDTH = 70
_ROWS = 3


class Part(NamedTuple):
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


def pick_columns(form: Form, doubt: UnknownColumns, parts: Sequence[Part]) -> Mapped:
    """Ask for each part in turn, with the best guess highlighted."""
    outline = doubt.outline
    intro = [Paragraph(doubt.fault), *_glimpse(outline)]
    picked: dict[str, list[str]] = {}
    for part in parts:
        taken = {name for names in picked.values() for name in names}
        options = [_option(column) for column in outline.columns if column.name not in taken]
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


def _option(column: Column) -> Option:
    cells = " | ".join(shortened(value, 28) for value in column.values[:_ROWS])
    return Option(column.name, shortened(f"{column.name}: {cells}", _WIDTH))


def _glimpse(outline: Outline) -> list[Block]:
    """A sheet's first rows. An entry's keys need no more than the menu, which has their values."""
    if outline.what == "key":
        return []
    rows = zip(*(column.values[:_ROWS] for column in outline.columns), strict=True)
    lines = (" | ".join(shortened(cell, 28) for cell in row) for row in rows)
    return [Paragraph(shortened(line, _WIDTH), Style.ASIDE, indent=2) for line in lines]


def refuse(form: Form, failure: BadInput, doubt: BadInput) -> NoReturn:
    """Say why the chosen columns cannot be read, while the host can still go back."""
    fault = failure.fault if isinstance(failure, UnknownColumns) else str(failure)
    stop = [Option("stop", "Stop here")]
    text = "Press Esc to choose again"
    form.ask(_READING, text=text, options=stop, intro=lambda: [Paragraph(fault)], needs=str(doubt))
    raise failure


def pick_reading(form: Form, readings: Sequence[Reading], doubt: BadInput) -> Data:
    """The flags of the reading that the host agrees with."""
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
            return reading.flags
    raise BadInput("The file has changed since you were asked about it; try again.")


def how_to_repeat(flags: Data) -> list[str]:
    """A reminder of the flags that do what the host's answers did."""
    return [f"To read this file again with no questions, add {_typed(flags)}"] if flags else []


def _typed(flags: Data) -> str:
    return " ".join(
        f"--{name.replace('_', '-')} {shell.quote(str(value))}" for name, value in flags.items()
    )

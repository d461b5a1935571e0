"""The import templates of quiz sites, known by their shape. All count their answers from 1."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.banks.columns import usual
from referee.files.rows import Row
from referee.files.sheets import name_key

_CHOICES = "choices"
_CHOICE_COUNTS = (4, 5, 3, 2, 6)
"""The likeliest first."""
_MOST_LEADING_COLUMNS = 2


class _Column(NamedTuple):
    holds: str
    """Our own name for it, or "" if it is not read."""
    header: str
    """A pattern for the start of the name_key of the site's header, less a choice's number."""


class _Template(NamedTuple):
    columns: tuple[_Column, ...]
    signs: str
    """A pattern for the headers that tell it from a host's own sheet."""
    signs_needed: int


_TEMPLATES = {
    "Kahoot and Blooket": _Template(
        (
            _Column("question", "question(?!no)"),
            _Column(_CHOICES, "answer"),
            _Column("", "timelimit"),
            _Column("correct index", "correctanswer"),
        ),
        "timelimitsec|questionmax|answer[0-9]max|correctanswers(only|choose)",
        1,
    ),
    "Quizizz": _Template(
        (
            _Column("question", "questiontext"),
            _Column("type", "questiontype"),
            _Column(_CHOICES, "option"),
            _Column("correct index", "correctanswer"),
            _Column("", "timeinseconds"),
            _Column("image", "imagelink"),
        ),
        "questiontext|questiontype|timeinseconds|imagelink",
        2,
    ),
}


def usual_names(header: Sequence[str]) -> list[str] | None:
    """A template's header, with our own name over each of its columns; None for any other row."""
    keys = [name_key(cell) for cell in header]
    for template in _TEMPLATES.values():
        if sum(1 for key in keys if re.match(template.signs, key)) >= template.signs_needed:
            return _by_shape(header, template) or _by_name(header)
    return None


def _by_shape(header: Sequence[str], template: _Template) -> list[str] | None:
    """Some headers may have been typed over, but none may be in another's place."""
    keys = [name_key(cell) for cell in header]

    def in_place(shape: dict[int, _Column]) -> list[int]:
        return [n for n, each in shape.items() if n < len(keys) and re.match(each.header, keys[n])]

    best = max(_shapes(template), key=lambda shape: len(in_place(shape)))
    found = in_place(best)
    for number, key in enumerate(keys):
        is_the_templates = any(re.match(column.header, key) for column in template.columns)
        is_known = usual(header[number])[0] not in ("", "bare")
        if number not in found and number in best and (is_the_templates or is_known):
            return None
    if len(found) < 2 or max(n for n, column in best.items() if column.holds) > len(keys):
        return None
    names = [*header, *[""] * (max(best) + 1 - len(header))]
    for number, column in best.items():
        names[number] = "option" if column.holds == _CHOICES else column.holds
    return names


def _by_name(header: Sequence[str]) -> list[str]:
    """For a template whose columns have been moved, added to or deleted."""
    return ["correct index" if name_key(c).startswith("correctanswer") else c for c in header]


def _shapes(template: _Template) -> Iterator[dict[int, _Column]]:
    """A template by column number, with any number of choices and of columns before it."""
    for choices in _CHOICE_COUNTS:
        columns = []
        for column in template.columns:
            if column.holds == _CHOICES:
                columns += [_Column(_CHOICES, f"{column.header}{n + 1}") for n in range(choices)]
            else:
                columns.append(column)
        for first in range(_MOST_LEADING_COLUMNS + 1):
            yield dict(enumerate(columns, first))


def are_numbers(answers: Sequence[str]) -> bool:
    """A sheet that looks like a template, but spells out its answers, is a host's own."""
    given = [answer for answer in answers if answer]
    numbers = [answer for answer in given if re.fullmatch(r"[0-6](\W+[0-6])*\W?", answer)]
    return 4 * len(numbers) >= 3 * len(given)


def is_instructions(row: Row) -> bool:
    """Quizizz explains each column in the row under its header."""
    return sum(1 for cell in row.cells if re.search(r"\((required|optional)", cell, re.I)) > 1


def positions(cell: str) -> str:
    """Where the comma is the decimal sign, a spreadsheet takes 1,3 for the number 1.3."""
    return re.sub("[. ]", ",", cell) if re.fullmatch("[1-9]([. ][1-9])+", cell) else cell

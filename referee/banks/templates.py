"""The import templates of quiz sites, known by their shape. All count their answers from 1."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.banks.columns import Layout, lay_out, usual
from referee.banks.question import NotUnderstood
from referee.files.column_flag import Mapped
from referee.files.rows import Row
from referee.files.sheets import name_key


class _Column(NamedTuple):
    header: str
    """A pattern for the start of the name_key of the site's header, less a choice's number."""
    holds: str
    """Our own name for it, or "" if it is not read."""


class Template(NamedTuple):
    columns: tuple[_Column, ...]
    signs: str
    """A pattern for the headers that tell it from a host's own sheet."""
    signs_needed: int
    any_one: bool
    """Whether the site takes any one of several answers as right."""


_ANSWER = _Column("correctanswer", "correct index")
_TEMPLATES = {
    "Kahoot and Blooket": Template(
        (
            _Column("question(?!no)", "question"),
            _Column("answer", "option"),
            _Column("timelimit", ""),
            _ANSWER,
        ),
        "timelimitsec|questionmax|answer[0-9]max|correctanswers(only|choose)",
        1,
        any_one=True,
    ),
    "Quizizz": Template(
        (
            _Column("questiontext", "question"),
            _Column("questiontype", "type"),
            _Column("option", "option"),
            _ANSWER,
            _Column("timeinseconds", ""),
            _Column("imagelink", "image"),
        ),
        "questiontext|questiontype|timeinseconds|imagelink",
        2,
        any_one=False,
    ),
}
_CHOICE_COUNTS = (4, 5, 3, 2, 6)  # the likeliest first
_LEADING_COLUMNS = (0, 1, 2)
_EXTRA_CHOICES = ("answer5", "answer6", "option6")  # only their own headers prove them


def template_of(header: Row) -> Template | None:
    keys = [name_key(cell) for cell in header.cells]
    for template in _TEMPLATES.values():
        if sum(1 for key in keys if re.match(template.signs, key)) >= template.signs_needed:
            return template
    return None


def layout_of(template: Template, header: Row, below: list[Row], mapped: Mapped) -> Layout | None:
    """None if the sheet only looks like the template, and is a host's own."""
    try:
        names = _by_shape(header.cells, template.columns) or _by_name(header.cells)
        layout = lay_out(names, mapped)
    except NotUnderstood:
        return None  # it is then read as any other sheet, which names the doubt
    if not all(layout.fields[field] for field in ("question", "choices", "answer")):
        return None
    # A sheet that looks like a template, but spells out its answers, is a host's own.
    column = layout.fields["answer"][0]
    given = [row.cell(column) for row in below if row.cell(column) not in ("", header.cell(column))]
    numbers = [answer for answer in given if re.fullmatch(r"[0-6](\W+[0-6])*\W?", answer)]
    if 4 * len(numbers) < 3 * len(given):
        return None
    return layout._replace(counts_from=1 if layout.by_position else None, any_one=template.any_one)


def _by_shape(header: list[str], columns: Sequence[_Column]) -> list[str] | None:
    """Our name for each column. A header may be typed over, but not moved or put in."""
    keys = [name_key(cell) for cell in header]

    def in_place(shape: dict[int, _Column]) -> list[int]:
        return [n for n, key in enumerate(keys) if n in shape and re.match(shape[n].header, key)]

    best = max(_shapes(columns), key=lambda shape: len(in_place(shape)))
    found = in_place(best)
    others = {n: key for n, key in enumerate(keys) if n not in found}
    for number in best.keys() & others:
        start = best[number].header
        is_anothers = any(re.match(column.header, keys[number]) for column in columns)
        has_moved = any(re.match(start, key) and usual(header[n])[0] for n, key in others.items())
        is_known = usual(header[number])[0] not in ("", "bare")
        if is_anothers or has_moved or is_known:
            return None
    if len(found) < 2 or max(number for number in best if best[number].holds) > len(keys):
        return None
    names = dict(enumerate(header))
    for number, column in best.items():
        is_added = others.get(number) and column.header in _EXTRA_CHOICES
        names[number] = "" if is_added else column.holds
    return list(names.values())


def _by_name(header: list[str]) -> list[str]:
    """For a template whose columns have been moved, added to or deleted."""
    return [_ANSWER.holds if name_key(c).startswith(_ANSWER.header) else c for c in header]


def _shapes(columns: Sequence[_Column]) -> Iterator[dict[int, _Column]]:
    """A template by column number, with any number of choices and of columns before it."""
    at = [column.holds for column in columns].index("option")
    for count in _CHOICE_COUNTS:
        choices = [_Column(f"{columns[at].header}{n + 1}", "option") for n in range(count)]
        for first in _LEADING_COLUMNS:
            yield dict(enumerate((*columns[:at], *choices, *columns[at + 1 :]), first))


def without_instructions(rows: list[Row]) -> list[Row]:
    """Quizizz explains each column in the row under its header."""
    hints = [c for row in rows[:1] for c in row.cells if re.search(r"(?i)\((required|optional)", c)]
    return rows[1:] if len(hints) > 1 else rows

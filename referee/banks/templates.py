"""The import templates of quiz sites, known by their shape. All count their answers from 1."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.files.sheets import Row, name_key

_CHOICES = "choices"
_MOST_CHOICES = 6
_MOST_LEADING_COLUMNS = 2


class _Column(NamedTuple):
    holds: str
    """Our own name for it, or "" if it is not read."""
    header: str
    """A pattern for the start of the name_key of the site's header, less a choice's number."""


_TEMPLATES = {
    "Kahoot and Blooket": (
        _Column("question", "question(?!no)"),
        _Column(_CHOICES, "answer"),
        _Column("", "timelimit"),
        _Column("correct index", "correctanswer"),
    ),
    "Quizizz": (
        _Column("question", "questiontext"),
        _Column("type", "questiontype"),
        _Column(_CHOICES, "option"),
        _Column("correct index", "correctanswer"),
        _Column("", "timeinseconds"),
        _Column("image", "imagelink"),
    ),
}
_ANSWER_NUMBERS = "correctanswers(only|choose)"
_SIGNATURE = re.compile(
    f"timelimit|timeinseconds|imagelink|questionmax|answer[0-9]max|{_ANSWER_NUMBERS}"
)
"""Headers that only a template has. A host may have typed over any, but hardly over all."""


def usual_names(header: Sequence[str]) -> list[str] | None:
    """A template's header, with our own name over each of its columns; None for any other row."""
    keys = [name_key(cell) for cell in header]
    if not any(_SIGNATURE.match(key) for key in keys):
        return None

    def fit(shape: dict[int, _Column]) -> tuple[int, int]:
        found = sum(1 for n, c in shape.items() if n < len(keys) and re.match(c.header, keys[n]))
        return found, -len(shape)

    best = max(_shapes(), key=fit)
    # A header of the template's in the wrong place means that the columns have been rearranged.
    for number, key in enumerate(keys):
        own = [column for column in best.values() if re.match(column.header, key)]
        if own and best.get(number) not in own:
            return _rearranged(header)
    if fit(best)[0] < 3 or max(n for n, column in best.items() if column.holds) > len(keys):
        return None
    names = [*header, *[""] * (max(best) + 1 - len(header))]
    for number, column in best.items():
        names[number] = "option" if column.holds == _CHOICES else column.holds
    return names


def _rearranged(header: Sequence[str]) -> list[str] | None:
    """Its columns go by their names. Its answers are positions only if their header says so."""
    names = ["correct index" if re.match(_ANSWER_NUMBERS, name_key(c)) else c for c in header]
    return names if "correct index" in names else None


def _shapes() -> Iterator[dict[int, _Column]]:
    """Each template by column number, with any number of choices and of columns before it."""
    for template in _TEMPLATES.values():
        for choices in range(2, _MOST_CHOICES + 1):
            columns = []
            for column in template:
                if column.holds == _CHOICES:
                    columns += [
                        _Column(_CHOICES, f"{column.header}{n + 1}") for n in range(choices)
                    ]
                else:
                    columns.append(column)
            for first in range(_MOST_LEADING_COLUMNS + 1):
                yield dict(enumerate(columns, first))


def is_instructions(row: Row) -> bool:
    """Quizizz explains each column in the row under its header."""
    return sum(1 for cell in row.cells if re.search(r"\((required|optional)", cell, re.I)) > 1


def positions(cell: str) -> str:
    """Where the comma is the decimal sign, a spreadsheet takes 1,3 for the number 1.3."""
    return re.sub("[. ]", ",", cell) if re.fullmatch("[1-9]([. ][1-9])+", cell) else cell

"""What to suggest for a file whose columns are in doubt. A suggestion is never taken unasked."""

import re
from collections.abc import Sequence

from referee.banks.columns import usual
from referee.banks.doubts import are_codes, is_asking, is_letter, is_sentence, most, series_in
from referee.files.columns import Mapped, Outline

Columns = dict[str, Sequence[str]]
"""Each column's values, by the name that --columns has for it."""

_LIST = re.compile(r"\s*[;|\n]\s*")


def best_guess(outline: Outline) -> Mapped:
    """The question's column, and the answer's and the choices' where little else could be meant."""
    titles, columns = _candidates(outline)
    question = max(columns, key=lambda name: _likeness(columns[name]), default="")
    if not question:
        return {}
    names = list(columns)
    # What stands before a question is a category or a title, unless nothing follows it.
    rest = {n: columns[n] for n in names[names.index(question) + 1 :] or names[:-1]}
    listed = [name for name, cells in rest.items() if most(cells, _LIST.search)]
    series = [list(titles)[n] for n in series_in(list(titles.values()))]
    choices = listed[:1] or [name for name in series if name != question]
    rest = {name: cells for name, cells in rest.items() if name not in choices}
    offered = [columns[name] for name in choices if name in columns]
    named = [n for n in columns if usual(titles.get(n, "")).role in ("correct", "index", "answer")]
    pointing = [name for name in rest if _points(rest[name], offered or _others(rest, name))]
    varied = [name for name in rest if _varies(rest[name]) and name not in pointing[-1:]]
    numbers = [name for name in rest if _are_positions(rest[name], len(choices or varied))]
    guess = {"question": [question]}
    # Among several columns of small numbers, choices cannot be told from levels and points.
    is_numeric = sum(most(cells, str.isdigit) for cells in rest.values()) > 2
    if pointing and (choices or len(varied) > 1):
        return guess | {"answer": pointing[-1:], "choices": choices or varied}
    if choices and len(rest) == 1 and not varied:
        return guess | {"answer": list(rest), "choices": choices}
    if len(varied) == 1 and not (is_numeric or pointing or (choices and numbers)):
        return guess | {"answer": varied} | ({"wrong": choices} if choices else {"choices": []})
    if len(numbers) == 1 and not (choices and varied) and not set(named) - set(numbers):
        return guess | {"answer": numbers, "choices": choices or varied}
    return guess


def _candidates(outline: Outline) -> tuple[dict[str, str], Columns]:
    """The columns' titles, and the values of those that are neither row numbers nor formulas."""
    columns: Columns = dict(outline.columns)
    titles = {name: name for name in columns}
    if outline.what == "column":
        first = {name: cells[0] for name, cells in columns.items()}
        is_header = not any(is_asking(cell) or cell.isdigit() for cell in first.values())
        is_header &= len(outline.columns[0].values) > 1
        titles = first if is_header else {}
        columns = {n: cells[is_header:] for n, cells in columns.items() if titles.get(n, n)}
    return titles, {
        name: cells
        for name, cells in columns.items()
        if not are_codes(cells) and not most(cells, lambda cell: cell.startswith("="))
    }


def _likeness(cells: Sequence[str]) -> tuple[int, int, int]:
    """How much a column looks like questions."""
    texts = [cell for cell in cells if not _LIST.search(cell)]
    return sum(map(is_asking, cells)), sum(map(is_sentence, set(texts))), sum(map(len, texts))


def _others(columns: Columns, name: str) -> list[Sequence[str]]:
    return [cells for other, cells in columns.items() if other != name]


def _points(cells: Sequence[str], others: list[Sequence[str]]) -> bool:
    """Whether nearly every cell is a choice's letter, or a text that the other columns hold."""
    rows = zip(cells, *others, strict=True)
    fits = [is_letter(cell) or cell in _LIST.split("|".join(row)) for cell, *row in rows]
    return bool(others) and 4 * sum(fits) >= 3 * len(fits)


def _varies(cells: Sequence[str]) -> bool:
    """Whether a column is unlike categories, levels and points, which repeat."""
    filled = [cell for cell in cells if cell]
    is_small = all(cell.isdigit() and len(cell) < 2 for cell in filled)
    return not is_small and 5 * len(set(filled)) > 4 * len(filled)


def _are_positions(cells: Sequence[str], count: int) -> bool:
    """Whether a column's numbers reach each of so many choices. Points seldom do."""
    return count > 1 and set(cells) in ({str(n + base) for n in range(count)} for base in (0, 1))

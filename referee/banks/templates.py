"""The import templates of quiz sites, known by their shape. All count their answers from 1."""

import re
from collections.abc import Iterator, Sequence

from referee.banks.columns import Layout, Mapped, Unclear, lay_out, usual
from referee.files.rows import Row
from referee.files.sheets import name_key

_Column = tuple[str, str]
"""How the name_key of the site's header starts, and our own name for it if it is read."""

_ANSWER = ("correctanswer", "correct index")
# Each template: a pattern for the headers that tell it from a host's own sheet, and its columns.
_TEMPLATES: dict[str, tuple[str, tuple[_Column, ...]]] = {
    "Kahoot and Blooket": (
        r"\b(timelimitsec|questionmax|answer[0-9]max|correctanswers(only|choose))",
        (("question(?!no)", "question"), ("answer", "option"), ("timelimit", ""), _ANSWER),
    ),
    "Quizizz": (
        r"(\b(questiontext|questiontype|timeinseconds|imagelink).*?){2}",
        (
            ("questiontext", "question"),
            ("questiontype", "type"),
            ("option", "option"),
            _ANSWER,
            ("timeinseconds", ""),
            ("imagelink", "image"),
        ),
    ),
}
_CHOICE_COUNTS = (4, 5, 3, 2, 6)  # the likeliest first
_LEADING_COLUMNS = (0, 1, 2)
_EXTRA_CHOICES = ("answer5", "answer6", "option6")  # only their own headers prove them


def layout_of(header: Row, below: Sequence[Row], mapped: Mapped) -> Layout | None:
    """The layout of a template that has this header. None for a host's own sheet."""
    keys = [name_key(cell) for cell in header.cells]
    known = (columns for signs, columns in _TEMPLATES.values() if re.search(signs, " ".join(keys)))
    if not (columns := next(known, None)):
        return None
    # Where columns have been moved, added or deleted, only their headers are left to go by.
    by_name = [_ANSWER[1] if name_key(c).startswith(_ANSWER[0]) else c for c in header.cells]
    try:
        layout = lay_out(_by_shape(header.cells, keys, columns) or by_name, mapped)
    except Unclear:
        return None  # it is then read as any other sheet, which names the doubt
    if not all(layout.fields[field] for field in ("question", "choices", "answer")):
        return None
    # A sheet that looks like a template, but spells out its answers, is a host's own.
    column = layout.fields["answer"][0]
    given = [row.cell(column) for row in below if row.cell(column) not in ("", header.cell(column))]
    numbers = [answer for answer in given if re.fullmatch(r"[0-6](\W+[0-6])*\W?", answer)]
    if 4 * len(numbers) < 3 * len(given):
        return None
    return layout._replace(counts_from=1) if layout.by_position else layout


def _by_shape(header: list[str], keys: list[str], columns: Sequence[_Column]) -> list[str] | None:
    """Our name for each column. A header may be typed over, but not moved or put in."""

    def in_place(shape: dict[int, _Column]) -> list[int]:
        return [n for n, key in enumerate(keys) if n in shape and re.match(shape[n][0], key)]

    best = max(_shapes(columns), key=lambda shape: len(in_place(shape)))
    found = in_place(best)
    others = {n: key for n, key in enumerate(keys) if n not in found}
    for number in best.keys() & others:
        start = best[number][0]
        is_anothers = any(re.match(each, keys[number]) for each, _ in columns)
        has_moved = any(re.match(start, key) and usual(header[n])[0] for n, key in others.items())
        is_known = usual(header[number])[0] not in ("", "bare")
        if is_anothers or has_moved or is_known:
            return None
    if len(found) < 2 or max(number for number in best if best[number][1]) > len(keys):
        return None
    names = dict(enumerate(header))
    for number, (start, name) in best.items():
        is_added = others.get(number) and start in _EXTRA_CHOICES
        names[number] = "" if is_added else name
    return list(names.values())


def _shapes(columns: Sequence[_Column]) -> Iterator[dict[int, _Column]]:
    """A template by column number, with any number of choices and of columns before it."""
    at = [name for _, name in columns].index("option")
    for count in _CHOICE_COUNTS:
        choices = [(f"{columns[at][0]}{n + 1}", "option") for n in range(count)]
        for first in _LEADING_COLUMNS:
            yield dict(enumerate((*columns[:at], *choices, *columns[at + 1 :]), first))


def without_instructions(rows: list[Row]) -> list[Row]:
    """Quizizz explains each column in the row under its header."""
    hints = [c for row in rows[:1] for c in row.cells if re.search(r"(?i)\((required|optional)", c)]
    return rows[1:] if len(hints) > 1 else rows

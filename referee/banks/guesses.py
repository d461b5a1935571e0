"""What a file's columns seem to hold, going by their values and not by any language's words."""

import re
from collections.abc import Sequence

from referee.banks.columns import usual
from referee.banks.entry import is_asking
from referee.files.column_flag import Mapped
from referee.files.outlines import Outline
from referee.files.rows import Row
from referee.files.sheets import HEADER_ROWS, name_key

LIST_MARK = "; "
"""What parts the items of a list, in an outline."""

_NUMBER = re.compile(r"[Qq#]?[0-9]+[.)]?")
_LETTERS = re.compile(r"\(?[A-J][.)]?(?:[,; ]+[A-J])*", re.IGNORECASE)
_LONGEST_NAME = 4  # in words


def header_of(rows: Sequence[Row]) -> Row | None:
    """The first row of three cells or more, if it holds only names and is unlike those below."""
    full = [row for row in rows[:HEADER_ROWS] if len(row.filled()) > 2]
    if len(full) < 2:
        return None
    first, *below = full
    if any(is_asking(cell) or len(cell.split()) > _LONGEST_NAME for cell in first.cells):
        return None
    differs = False
    for column, cell in enumerate(first.cells):
        kind, kinds = _kind(first.cells, column), [_kind(row.cells, column) for row in below]
        commonest = max(sorted(set(kinds)), key=kinds.count)
        if kind in ("number", "repeat") or (kind and kind == commonest):
            return None
        if not kind and cell and 2 * sum(row.cell(column) == cell for row in below) > len(below):
            return None  # a category or a tag
        differs |= bool(commonest) and 5 * kinds.count(commonest) >= 4 * len(kinds)
    return first if differs else None


def _kind(cells: Sequence[str], column: int) -> str:
    """Whether a cell is a number, an answer's letter, a repeat of an earlier cell, or none."""
    cell = cells[column] if column < len(cells) else ""
    if _NUMBER.fullmatch(cell):
        return "number"
    if _LETTERS.fullmatch(cell):
        return "letter"
    return "repeat" if cell and cell in cells[:column] else ""


def series_in(titles: Sequence[str]) -> range:
    """The longest run of columns that are headed in order, as "Wahl A" and "Wahl B" are."""
    keys = [name_key(title) for title in titles]
    longest, start = range(0), 0
    for column in range(1, len(keys)):
        steps = [ord(b) - ord(a) for a, b in zip(keys[column - 1], keys[column], strict=False)]
        if len(keys[column - 1]) != len(keys[column]) or list(filter(None, steps)) != [1]:
            start = column
        elif column + 1 - start > len(longest):
            longest = range(start, column + 1)
    return longest


def likeliest_question(columns: Sequence[Sequence[str]]) -> int:
    """The column with the most question marks, or else with the most text."""

    def likeness(number: int) -> tuple[int, int]:
        cells = columns[number]
        return sum(map(is_asking, cells)), sum(len(cell) for cell in cells if LIST_MARK not in cell)

    return max(range(len(columns)), key=likeness)


def best_guess(outline: Outline) -> Mapped:
    """What to suggest to the host. It is never taken without asking."""
    names = [column.name for column in outline.columns]
    columns = [column.values for column in outline.columns]
    titles = names
    if outline.what == "column":
        titles = [values[0] for values in columns]
        columns = [values[1:] or values for values in columns]
    roles = [usual(title)[0] for title in titles]
    question = likeliest_question(columns)
    others = [*range(question + 1, len(names)), *reversed(range(question))]
    lists = [n for n in others if all(LIST_MARK in value for value in columns[n])]
    choices = lists[:1] or [n for n in series_in(titles) if n != question]
    rest = [n for n in others if n not in choices] or others
    rows = list(zip(*columns, strict=True))

    def points_at_a_choice(n: int) -> bool:
        return all(_kind(row, n) and (len(row[n]) < 3 or not row[n].isdigit()) for row in rows)

    named = [n for n in rest if roles[n] in ("correct", "index", "answer")]
    pointing = [n for n in rest if n > question and points_at_a_choice(n)]
    if not choices:
        pointing = pointing[-1:]  # the choices before it may be numbers too
    answer = (named or pointing or rest)[0]
    if not choices and answer in pointing and answer - question > 2:
        choices = list(range(question + 1, answer))
    guess = {"question": [names[question]], "answer": [names[answer]]}
    if choices := [n for n in choices if n != answer]:
        offered = {each for n in choices for each in columns[n][0].split(LIST_MARK)}
        is_among_them = columns[answer][0] in offered or points_at_a_choice(answer)
        guess["choices" if is_among_them else "wrong"] = [names[n] for n in choices]
    return guess

"""Sheets whose columns have no known names: the plain layouts, and the rows above them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from referee.banks import doubts
from referee.banks.doubts import (
    are_codes,
    are_labels,
    is_asking,
    is_code,
    is_letter,
    is_sentence,
    most,
    series_in,
)
from referee.banks.question import Entry, Found, Skipped, unreadable
from referee.files.columns import table_of
from referee.files.rows import Row
from referee.files.sheets import HEADER_ROWS

SPLIT_WRONGLY = "it has more cells than there are columns; quote any text that holds a separator"
TITLE = "it looks like a title or a header"

_LONGEST_NAME = 4  # in words
_FIRST_NOT_LATIN = "\u0370"  # where Unicode goes on to Greek


def read(rows: list[Row], *, tabs: bool) -> list[Found] | None:
    """A question and its answer, or a question, its choices and the answer. None if neither.

    Row numbers and categories may stand before the question. With `tabs`, as in an old Anki export,
    tags may follow an answer.
    """
    header, found, rows = below_header(rows)
    full = [row for row in rows[:HEADER_ROWS] if len(row.filled()) > 1]
    if not full:
        return None
    ((shape, _),) = Counter(row.filled() for row in full).most_common(1)
    question = _question_column({n: [row.cell(n) for row in full] for n in shape})
    answer, *more = shape[shape.index(question) + 1 :]
    series = series_in(header.cells) if header else None
    if more and most(full, lambda row: _has_choices(row, question)):
        if series and (series.start != question + 1 or series.stop < more[-1]):
            return None
        found += [_with_choices(row, question, more[-1]) for row in rows]
    elif len(more) <= (1 if tabs and not header else 0) and not series:
        titles = headings(rows, question, answer)
        found += [_with_answer(row, question, answer, answer + 1 + tabs, titles) for row in rows]
    else:
        return None
    doubts.check(found, (), has_header=bool(series))
    return found


def _question_column(columns: dict[int, list[str]]) -> int:
    """The first with question marks, or else the first that is neither numbers nor categories."""

    def is_phrase(cell: str) -> bool:
        return " " in cell or is_sentence(cell)

    *numbers, _ = columns
    asking = [n for n in numbers if most(columns[n], is_asking)]
    # One phrase in every row, such as "Pick one", is the question for each row's choices.
    phrases = [n for n in numbers if len(set(columns[n])) == 1 and is_phrase(columns[n][0])]
    plain = [n for n in numbers if not are_codes(columns[n]) and not are_labels(columns[n])]
    return (asking or sorted(phrases + plain) or numbers)[0]


def _choices_and_answer(row: Row, question: int) -> tuple[list[str], str]:
    """The answer is a row's last cell, since rows may have different numbers of choices."""
    *choices, answer = row.cells[question + 1 : max(row.filled(), default=0) + 1] or [""]
    return choices, answer


def _has_choices(row: Row, question: int) -> bool:
    """A number is no sign, since it may be a choice, a position or a score."""
    choices, answer = _choices_and_answer(row, question)
    is_sign = len(choices) > 1 and not answer.isdigit()
    return is_sign and doubts.place_of_answer(answer, choices) is not None


def _with_choices(row: Row, question: int, usual_last: int) -> Found:
    choices, answer = _choices_and_answer(row, question)
    where, text = f"line {row.line}", row.cell(question)
    runs_on = question + len(choices) >= usual_last or is_asking(row.cell(question + 1))
    if runs_on and not text.endswith(("?", ".", ":")):
        return Skipped(where, SPLIT_WRONGLY)
    entry = Entry(
        where, text, (answer,), tuple(choices), answered_by="either", needs_all=True, unheaded=True
    )
    return unreadable(row, range(question, len(row.cells))) or entry


def _with_answer(row: Row, question: int, answer: int, width: int, titles: set[int]) -> Found:
    where, text = f"line {row.line}", row.cell(question)
    if row.line in titles:
        return Skipped(where, TITLE)
    if overflows(row, width, question):
        return Skipped(where, SPLIT_WRONGLY)
    unread = tuple(row.cell(n) for n in range(width) if n not in (question, answer))
    entry = Entry(where, text, (row.cell(answer),), unread=unread)
    return unreadable(row, (question, answer)) or entry


def overflows(row: Row, width: int, question: int) -> bool:
    # A spare separator at the end is harmless, unless the question runs on into the next cell.
    extra = row.cells[width:]
    return any(extra) or (bool(extra) and row.cell(question + 1).endswith("?"))


def below_header(rows: list[Row]) -> tuple[Row | None, list[Found], list[Row]]:
    """A header whose words are not known, the notes above it, and the rows below it."""
    first, *below = table_of(rows) or [Row(0, [])]
    if len(first.filled()) < 3 or not below or not _is_header(first, below):
        return None, [], rows
    notes = [row for row in rows if row.line < first.line and len(row.filled()) > 1]
    skipped: list[Found] = [Skipped(f"line {row.line}", "it is above the header") for row in notes]
    return first, skipped, [row for row in rows if row.line > first.line]


def _is_header(first: Row, below: list[Row]) -> bool:
    """Whether a row holds only names, where the rows below have numbers, letters or repeats."""
    if any(is_asking(cell) or len(cell.split()) > _LONGEST_NAME for cell in first.cells):
        return False
    differs = False
    for column, cell in enumerate(first.cells):
        kind, kinds = _kind(first, column), Counter(_kind(row, column) for row in below)
        ((commonest, count),) = kinds.most_common(1)
        is_a_category = cell and 2 * sum(row.cell(column) == cell for row in below) > len(below)
        if kind in ("number", "repeat") or (kind and kind == commonest) or is_a_category:
            return False
        differs |= bool(commonest) and 5 * count >= 4 * len(below)
    return differs


def _kind(row: Row, column: int) -> str:
    """Whether a cell is a number, an answer's letter, a repeat of an earlier cell, or none."""
    cell = row.cell(column)
    if re.fullmatch(r"[Qq#]?[0-9]+[.)]?", cell):
        return "number"
    if is_letter(cell):
        return "letter"
    return "repeat" if cell and cell in row.cells[:column] else ""


def headings(rows: Sequence[Row], question: int, answer: int) -> set[int]:
    """The lines of first rows such as "Frage, Antwort", which are unlike the questions below."""
    full = [row for row in rows[:HEADER_ROWS] if row.cell(question) and row.cell(answer)]

    def traits(row: Row) -> set[str]:
        front, back = row.cell(question), row.cell(answer)
        found = {
            "ends": is_asking(front) or front.endswith((".", ":")),
            "sentence": is_sentence(front) or re.search("[0-9]", front),  # "2+2" is a question
            "number": back[0].isdigit(),
            "two scripts": _is_latin(front) != _is_latin(back),
        }
        return {trait for trait, has_it in found.items() if has_it}

    names = list(takewhile(lambda row: not traits(row), full))
    if not most(full[1:], lambda row: "sentence" in traits(row)):  # flash cards
        shared = set.intersection(*map(traits, full[1:])) if len(full) > 3 else set()
        names = names if shared else []
    unended = list(takewhile(lambda row: "ends" not in traits(row), full))
    rest = full[len(unended) :]
    is_title = len(rest) > 2 * len(unended) and all("ends" in traits(row) for row in rest)
    return {row.line for row in (unended if is_title else names)}


def _is_latin(text: str) -> bool:
    return all(each < _FIRST_NOT_LATIN for each in text if each.isalpha())


def without_round_headings(found: list[Found]) -> list[Found]:
    """Among questions that are sentences, a row such as "Round 2, Books" is skipped."""
    entries = [each for each in found[:HEADER_ROWS] if isinstance(each, Entry)]
    if not most(entries, lambda entry: is_sentence(entry.text)):
        return found
    return [
        Skipped(each.where, "it looks like the heading of a round")
        if isinstance(each, Entry) and is_code(each.text) and not each.choices
        else each
        for each in found
    ]

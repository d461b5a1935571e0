"""Sheets with no header: a question and its answer, or a question, choices and the answer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from referee.banks.columns import usual
from referee.banks.entry import Entry, Found
from referee.banks.question import Skipped, TwoReadings
from referee.files.rows import Row
from referee.files.sheets import HEADER_ROWS

SPLIT_WRONGLY = "it has more cells than there are columns; quote any text that holds a separator"


def read(rows: list[Row], source: object, *, tabs: bool) -> Iterator[Found] | None:
    """The questions, or None if the rows have no shape that is known."""
    filled = [row for row in rows if len(_used(row)) > 1]
    if not filled or any(usual(cell)[0] == "question" for cell in filled[0].cells if len(cell) > 4):
        return None  # a header after all, but with nothing that is known to be the answer
    ((shape, _),) = Counter(map(_used, filled)).most_common(1)
    if len(shape) > 2 and _is_a_label(filled, *shape[:3]):
        shape = shape[1:]
    if 2 * sum(1 for row in filled if _has_choices(row, shape[0])) > len(filled):
        return (_with_choices(row, shape[0], shape[-1]) for row in rows)
    question, answer, *more = shape
    asks = [sum(1 for row in rows if row.cell(column).endswith("?")) for column in shape]
    if more:  # an old Anki export has tabs, and a third column for its tags
        has_header = len(headings(rows, question, answer)) == 1
        if not tabs or len(more) > 1 or has_header or max(asks[1:]) > asks[0]:
            return None
        if _variety(filled, answer) < _variety(filled, more[0]):
            raise _two_readings(source, (question, more[0]), (question, answer))
    if not asks[0] and 2 * asks[1] > len(filled):
        raise _two_readings(source, (answer, question), (question, answer))
    titles = set() if more else headings(rows, question, answer)
    return _pairs(rows, question, answer, answer + (2 if tabs else 1), titles)


def _two_readings(source: object, *ways: tuple[int, int]) -> TwoReadings:
    flags = [f"question={question + 1},answer={answer + 1}" for question, answer in ways]
    return TwoReadings(
        f"{source} has no header, and it is not clear which column holds its answers. "
        f"Say which, as in --columns {flags[0]}.",
        flags,
    )


def _used(row: Row) -> tuple[int, ...]:
    return tuple(number for number, cell in enumerate(row.cells) if cell)


def _variety(rows: list[Row], column: int) -> int:
    return len({row.cell(column) for row in rows})


def _is_a_label(rows: list[Row], *columns: int) -> bool:
    """Whether the first of three columns is a number or a category, and the question comes next."""
    cells = [[row.cell(column) for row in rows] for column in columns]
    asks = [sum(1 for cell in column if cell.endswith("?")) for column in cells]
    sentences = [sum(1 for cell in column if len(cell.split()) > 2) for column in cells]
    worded = sentences[1] > max(sentences[0], sentences[2], len(rows) // 2)
    numbered = all(re.fullmatch(r"[Qq#]?[0-9]+[.)]?", cell) for cell in cells[0])
    return numbered or asks[1] > asks[0] or (not asks[0] and worded)


def _has_choices(row: Row, question: int) -> bool:
    """A number is no sign, since it may be either a choice or a choice's position."""
    *choices, answer = row.cells[question + 1 : _used(row)[-1] + 1] or [""]
    if len(choices) < 2 or answer.isdigit():
        return False
    letters = re.fullmatch(r"\(?([A-J])[.)]?(?:[,; ]+[A-J])*", answer.upper())
    return answer in choices or bool(letters and ord(letters[1]) - ord("A") < len(choices))


def _with_choices(row: Row, question: int, usual_last: int) -> Found:
    last, text = _used(row)[-1], row.cell(question)
    *choices, answer = row.cells[question + 1 : last + 1] or [""]
    runs_on = last > usual_last or row.cell(question + 1).endswith("?")
    if runs_on and not text.endswith(("?", ".", ":")):
        return Skipped(f"line {row.line}", SPLIT_WRONGLY)
    return Entry(f"line {row.line}", text, (answer,), tuple(choices), answered_by="either")


def _pairs(
    rows: list[Row], question: int, answer: int, width: int, titles: set[int]
) -> Iterator[Found]:
    for row in rows:
        where = f"line {row.line}"
        if row.line in titles:
            yield Skipped(where, "it looks like a header")
        elif overflows(row, width, question):
            yield Skipped(where, SPLIT_WRONGLY)
        else:
            yield Entry(where, row.cell(question), (row.cell(answer),))


def overflows(row: Row, width: int, question: int) -> bool:
    # A spare separator at the end is harmless, unless the question runs on into the next cell.
    extra = row.cells[width:]
    return any(extra) or (bool(extra) and row.cell(question + 1).endswith("?"))


def headings(rows: Sequence[Row], question: int, answer: int) -> set[int]:
    """The lines of first rows like "Frage, Antwort": mere names, where the rest are sentences."""
    full = [row for row in rows[:HEADER_ROWS] if row.cell(question) and row.cell(answer)]

    def is_name(row: Row) -> bool:
        text = row.cell(question)
        return len(text.split()) <= 2 and not re.search("[0-9?？]", text)  # "2+2" is a question

    if 2 * sum(1 for row in full if is_name(row)) > len(full):
        return set()  # flash cards
    return {row.line for row in takewhile(is_name, full)}

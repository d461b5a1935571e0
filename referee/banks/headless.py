"""Sheets with no header: a question and its answer, or a question, choices and the answer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from referee.banks.columns import usual
from referee.banks.entry import Entry, Found
from referee.banks.question import Skipped, TwoReadings
from referee.files.sheets import HEADER_ROWS, Row

SPLIT_WRONGLY = "it has more cells than there are columns; quote any text that holds a separator"


def read(rows: list[Row], source: object, *, tabs: bool) -> Iterator[Found] | None:
    """The questions, or None if the rows have no shape that is known."""
    filled = [row for row in rows if len(_used(row)) > 1]
    if not filled or any(usual(cell)[0] == "question" for cell in filled[0].cells if len(cell) > 4):
        return None  # a header after all, but with nothing that is known to be the answer
    if 2 * sum(1 for row in filled if _has_choices(row)) > len(filled):
        return map(_with_choices, rows)
    ((shape, _),) = Counter(map(_used, filled)).most_common(1)
    question, answer, *more = shape
    if more and not (tabs and len(more) == 1 and not headings(rows, question, answer)):
        return None
    asks = [sum(1 for row in rows if row.cell(column).endswith("?")) for column in shape]
    if more and max(asks[1:]) > asks[0]:
        return None
    if not asks[0] and 2 * asks[1] > len(filled):
        ways = [f"question={q + 1},answer={a + 1}" for q, a in (shape[::-1], shape)]
        raise TwoReadings(
            f"{source} has no header, and its questions seem to follow their answers. "
            f"Say which is which, as in --columns {ways[0]}.",
            ways,
        )
    # An old Anki export has tabs, and may have a third column for its tags.
    return _pairs(rows, question, answer, answer + (2 if tabs else 1))


def _used(row: Row) -> tuple[int, ...]:
    return tuple(number for number, cell in enumerate(row.cells) if cell)


def _parts(row: Row) -> list[str]:
    """The cells from the first in use to the last, less any that numbers the row."""
    used = _used(row)
    cells = row.cells[used[0] : used[-1] + 1]
    return cells[1:] if len(cells) > 1 and cells[0].rstrip(".").isdigit() else cells


def _has_choices(row: Row) -> bool:
    *choices, answer = _parts(row)[1:] or [""]
    if len(choices) < 2:
        return False
    letters = re.fullmatch(r"\(?([A-J])[.)]?(?:[,; ]+[A-J])*", answer.upper())
    return answer in choices or bool(letters and ord(letters[1]) - ord("A") < len(choices))


def _with_choices(row: Row) -> Found:
    text, *rest = _parts(row)
    *choices, answer = rest or [""]
    if choices and choices[0].endswith("?") and not text.endswith("?"):
        return Skipped(f"line {row.line}", SPLIT_WRONGLY)
    return Entry(f"line {row.line}", text, (answer,), tuple(choices), answered_by="either")


def _pairs(rows: list[Row], question: int, answer: int, width: int) -> Iterator[Found]:
    titles = headings(rows, question, answer)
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

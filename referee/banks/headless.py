"""Sheets with no header: a question and its answer, or a question, choices and the answer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from unicodedata import east_asian_width

from referee.banks.columns import usual
from referee.banks.entry import Entry, Found, fold, is_asking, unshown
from referee.banks.guesses import header_of, likeliest_question, series_in
from referee.banks.question import Skipped, TwoReadings
from referee.files.rows import Row
from referee.files.sheets import HEADER_ROWS

SPLIT_WRONGLY = "it has more cells than there are columns; quote any text that holds a separator"

_FIRST_NOT_LATIN = "\u0370"  # where Unicode goes on to Greek


def read(rows: list[Row], source: object, *, tabs: bool) -> Iterator[Found] | None:
    """The questions, or None if the rows have no shape that is known."""
    full = [row for row in rows if len(row.filled()) > 1]
    if not full or any(len(cell) > 4 for cell in question_headers(full[0], full[:HEADER_ROWS])):
        return None  # a header after all, but with nothing that is known to be the answer
    header = header_of(rows)
    rows, full = without(header, rows), without(header, full)
    ((shape, _),) = Counter(row.filled() for row in full).most_common(1)
    cells = {column: [row.cell(column) for row in full] for column in shape}
    if len(shape) > 2 and (header or not (tabs and _has_tags(*cells.values()))):
        shape = shape[_labels(list(cells.values())) :]
    kept = [cells[column] for column in shape]
    if len(cells) > 2 and (_are_categories(kept[0]) or _asks_later(kept, tabs=tabs)):
        return None
    if 2 * sum(_has_choices(row, shape[0]) for row in full) > len(full):
        if not _are_choices(header, cells, shape):
            return None
        return (_with_choices(row, shape[0], shape[-1]) for row in rows)
    question, answer, *more = shape
    asks = [_asking([row.cell(column) for row in rows]) for column in shape]
    titles = headings(rows, question, answer)
    if more:  # an old Anki export has tabs, and a third column for its tags
        if header or not tabs or len(more) > 1 or len(titles) == 1 or max(asks[1:]) > asks[0]:
            return None
        if len(set(cells[answer])) < len(set(cells[more[0]])):
            raise _two_readings(source, (question, more[0]), (question, answer))
    if not asks[0] and 2 * asks[1] > len(full):
        raise _two_readings(source, (answer, question), (question, answer))
    return _pairs(rows, question, answer, answer + (2 if tabs else 1), set() if more else titles)


def without(header: Row | None, rows: list[Row]) -> list[Row]:
    """The rows less their header, and less any title above it."""
    if header is None:
        return rows
    return [r for r in rows if r.line > header.line or (r is not header and len(r.filled()) > 1)]


def _are_categories(cells: list[str]) -> bool:
    """Whether a column holds a few short names, each several times, as questions do not.

    One phrase in every row, such as "Pick one", is the question for each row's choices.
    """
    if len(set(cells)) == 1 and " " in cells[0]:
        return False
    return not any(map(_is_sentence, cells)) and 2 * len(set(cells)) <= len(cells)


def _asks_later(columns: list[list[str]], *, tabs: bool) -> bool:
    """Whether the would-be questions are mere names, and one later column holds the sentences."""
    if len(columns) < 3 or (tabs and _has_tags(*columns)):
        return False
    first, *later, last = (sum(map(_is_sentence, column)) for column in columns)
    *others, most = sorted(later)
    return not first and 2 * most > len(columns[0]) + 2 * max([*others, last])


def _is_sentence(cell: str) -> bool:
    """Chinese and Japanese have no spaces, and about two characters to a word."""
    if is_asking(cell) or len(cell.split()) > 2:
        return True
    return not cell.isascii() and sum(east_asian_width(each) == "W" for each in cell[:40]) > 5


def _are_choices(header: Row | None, cells: dict[int, list[str]], shape: Sequence[int]) -> bool:
    """Whether nothing speaks against a question, then only its choices, then its answer."""
    question, *choices, answer = shape
    asking = [column for column in choices if 2 * _asking(cells[column]) > len(cells[column])]
    if len(asking) == 1 and not _asking(cells[question]):
        return False
    if header is None:
        return True
    if series := series_in(header.cells):
        return series.start == question + 1 and series.stop >= answer
    columns = list(cells)
    return question in (columns[0], columns[likeliest_question(list(cells.values()))])


def question_headers(row: Row, top: list[Row]) -> list[str]:
    """The cells that could head the questions. "Front" may instead be a question's choice."""

    def asks(column: int) -> int:
        return _asking([each.cell(column) for each in top])

    asking = [column for column, cell in enumerate(row.cells[:3]) if cell.endswith("?")]
    named = [(n, cell) for n, cell in enumerate(row.cells) if usual(cell)[0] == "question"]
    return [cell for n, cell in named if not any(k < n and asks(k) > asks(n) + 1 for k in asking)]


def _two_readings(source: object, *ways: tuple[int, int]) -> TwoReadings:
    flags = [f"question={question + 1},answer={answer + 1}" for question, answer in ways]
    return TwoReadings(
        f"{source} has no header, and it is not clear which column holds its answers. "
        f"Say which, as in --columns {flags[0]}.",
        flags,
    )


def _asking(cells: list[str]) -> int:
    return sum(map(is_asking, cells))


def _has_tags(first: list[str], second: list[str], third: list[str], *more: list[str]) -> bool:
    """Whether three columns are a card's front, its back and one of a few tags."""
    tags = set(map(fold, third))
    # Two words, such as Fact and Myth, are answers.
    are_verdicts = tags <= {"true", "t"} or (len(tags) == 2 and "".join(tags).isalpha())
    if more or _asking(second) or len(third) < 3 or are_verdicts:
        return False
    # A category would repeat, and a question's number or code has digits.
    fronts = {cell for cell in first if not re.search("[0-9]", cell)}
    return len(tags) == 1 or (len(fronts) > 0.8 * len(first) and 2 * len(tags) <= len(third) + 1)


def _labels(columns: list[list[str]]) -> int:
    """How many columns stand before the question, holding its number or its category."""
    asks, count = list(map(_asking, columns)), len(columns[0])
    sentences = [sum(len(cell.split()) > 2 for cell in column) for column in columns[:3]]
    if len(columns) > 3 and not any(asks[:2] + sentences[:2]) and 2 * asks[2] > count:
        return 2
    worded = sentences[1] > max(sentences[0], sentences[2], count // 2)
    worded = worded and not _needs_every_choice(columns)
    numbered = all(re.fullmatch(r"[Qq#]?[0-9]+[.)]?", cell) for cell in columns[0])
    return 1 if numbered or asks[1] > asks[0] or (not asks[0] and worded) else 0


def _needs_every_choice(columns: list[list[str]]) -> bool:
    """Whether some answer is among the choices only if these begin in the second column."""
    last_letter = chr(ord("A") + len(columns) - 3)
    return len(columns) > 3 and any(
        answer in (second, last_letter) and answer not in others
        for _, second, *others, answer in zip(*columns, strict=True)
    )


def _has_choices(row: Row, question: int) -> bool:
    """A number is no sign, since it may be either a choice or a choice's position."""
    *choices, answer = row.cells[question + 1 : row.filled()[-1] + 1] or [""]
    if len(choices) < 2 or answer.isdigit():
        return False
    letters = re.fullmatch(r"\(?([A-J])[.)]?(?:[,; ]+[A-J])*", answer.upper())
    return answer in choices or bool(letters and ord(letters[1]) - ord("A") < len(choices))


def _with_choices(row: Row, question: int, usual_last: int) -> Found:
    last, text = row.filled()[-1], row.cell(question)
    *choices, answer = row.cells[question + 1 : last + 1] or [""]
    runs_on = last > usual_last or row.cell(question + 1).endswith("?")
    if runs_on and not text.endswith(("?", ".", ":")):
        return Skipped(f"line {row.line}", SPLIT_WRONGLY)
    return unshown(row, range(question, last + 1)) or Entry(
        f"line {row.line}", text, (answer,), tuple(choices), answered_by="either", needs_all=True
    )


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
            entry = Entry(where, row.cell(question), (row.cell(answer),))
            yield unshown(row, (question, answer)) or entry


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

    if 2 * sum(1 for row in full if is_name(row)) > len(full):  # flash cards
        first, *below = (_marks(row.cell(question), row.cell(answer)) for row in full)
        stands_out = len(below) > 2 and not first and set.intersection(*below)
        return {full[0].line} if stands_out and is_name(full[0]) else set()
    return {row.line for row in takewhile(is_name, full)}


def _marks(question: str, answer: str) -> set[str]:
    """What all the cards of a deck may have in common, and its header would not."""
    marks = {
        "sentence": _is_sentence(question),
        "number": answer[0].isdigit(),
        "two scripts": _is_latin(question) != _is_latin(answer),
    }
    return {mark for mark, has_it in marks.items() if has_it}


def _is_latin(text: str) -> bool:
    return all(each < _FIRST_NOT_LATIN for each in text if each.isalpha())

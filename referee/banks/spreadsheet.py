"""Questions in CSV, TSV, xlsx and ods files."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from referee.banks import anki
from referee.banks.cells import make_entry
from referee.banks.columns import EXAMPLE, Layout, Mapped, Unclear, lay_out, position, usual
from referee.banks.entry import Found, quoted
from referee.banks.question import Skipped
from referee.core.errors import BadInput
from referee.files.sheets import HEADER_ROWS, Row, Sheet, name_key


class _Table(NamedTuple):
    layout: Layout
    header: int | None  # its index in the rows
    width: int | None  # a longer row has been split in the wrong place


def read(sheets: list[Sheet], mapped: Mapped, source: object) -> Iterator[Found]:
    if len(sheets) == 1 and anki.is_export(sheets[0].rows) and not mapped:
        yield from anki.read(sheets[0].rows)
        return
    shown = [sheet for sheet in sheets if not sheet.hidden]
    tables = {sheet.name: _headed(sheet, mapped, source) for sheet in shown}
    if not any(tables.values()):  # beside a headed sheet, two bare columns are notes or scores
        tables = {sheet.name: _headless(sheet.rows, mapped, source) for sheet in shown}
    if shown and not any(tables.values()):
        raise BadInput(_no_header(shown[0], mapped, source))
    for sheet in sheets:
        if table := tables.get(sheet.name):
            prefix = f"sheet {sheet.name!r}, " if len(sheets) > 1 else ""
            yield from _entries(sheet.rows, table, prefix)
        else:
            why = "it is hidden" if sheet.hidden else "it has no question and answer columns"
            yield Skipped(f"sheet {sheet.name!r}", why)


def _headed(sheet: Sheet, mapped: Mapped, source: object) -> _Table | None:
    named = _named(mapped)
    fault = ""
    for index, row in enumerate(sheet.rows[:HEADER_ROWS]):
        if not _could_be_header(row, named):
            continue
        try:
            layout = lay_out(row.cells, mapped)
        except Unclear as error:
            place = f"sheet {sheet.name!r}, " if sheet.name else ""
            fault = fault or f"{source}, {place}line {row.line}: {error}."
            continue
        if layout.fields["question"] and layout.fields["answer"]:
            # A row of group names, "Question, Answers", may stand over the real header.
            below = sheet.rows[index + 1 : index + 2]
            if not (below and _could_be_header(below[0], named) and _known(below[0]) > _known(row)):
                return _Table(layout, index, len(row.cells))
    if fault:
        raise BadInput(fault)
    return None


def _named(mapped: Mapped) -> list[str]:
    """The columns that --columns can only mean as headers."""
    return [c for columns in mapped.values() for c in columns if position(c) is None]


def _could_be_header(row: Row, named: list[str]) -> bool:
    if _filled(row) < 2:
        return False
    if named:
        return set(map(name_key, named)) <= set(map(name_key, row.cells))
    return any(usual(cell)[0] == "question" for cell in row.cells)


def _filled(row: Row) -> int:
    return sum(1 for cell in row.cells if cell)


def _known(row: Row) -> int:
    return sum(1 for cell in row.cells if usual(cell)[0])


def _headless(rows: list[Row], mapped: Mapped, source: object) -> _Table | None:
    if _named(mapped):
        return None
    if mapped.get("question") and mapped.get("answer"):
        return _Table(lay_out([], mapped), None, None)
    shapes = Counter(tuple(n for n, cell in enumerate(row.cells) if cell) for row in rows)
    full = Counter({shape: count for shape, count in shapes.items() if len(shape) > 1})
    shape = full.most_common(1)[0][0] if full else ()
    if len(shape) != 2 or mapped.keys() & {"question", "answer"}:
        return None
    first = next(row for row in rows if row.cell(shape[0]) and row.cell(shape[1]))
    if any(usual(cell)[0] == "question" for cell in first.cells if len(cell) > 4):
        return None  # a header, but with nothing that is known to be the answer
    left, right = (sum(row.cell(column).endswith("?") for row in rows) for column in shape)
    if not left and 2 * right > full[shape]:
        raise BadInput(
            f"{source} has no header, and its questions seem to follow their answers. "
            f"Say which is which, as in --columns question={shape[1] + 1},answer={shape[0] + 1}."
        )
    pair = {"question": [str(shape[0] + 1)], "answer": [str(shape[1] + 1)]}
    return _Table(lay_out([], {**pair, **mapped}), None, None if mapped else shape[1] + 1)


def _entries(rows: list[Row], table: _Table, prefix: str) -> Iterator[Found]:
    header = None if table.header is None else rows[table.header]
    headings = set() if header else _headings(rows, table.layout)
    question = table.layout.fields["question"][0]
    for row in rows:
        where = f"{prefix}line {row.line}"
        if header and row.line <= header.line:
            if row is not header and any(cell.endswith("?") for cell in row.cells):
                yield Skipped(where, "it is above the header")
        elif header and row.cells == header.cells:
            yield Skipped(where, "it repeats the header")
        elif row.line in headings:
            yield Skipped(where, "it looks like a header")
        elif row is rows[-1] and name_key(row.cell(question)) in ("total", "totals"):
            yield Skipped(where, "it looks like a row of totals")
        elif table.width and _overflows(row, table.width, question):
            why = "it has more cells than there are columns; quote any text that holds a separator"
            yield Skipped(where, why)
        else:
            yield make_entry(where, table.layout, row.cells)


def _overflows(row: Row, width: int, question: int) -> bool:
    # A spare separator at the end is harmless, unless the question runs on into the next cell.
    extra = row.cells[width:]
    return any(extra) or (bool(extra) and row.cell(question + 1).endswith("?"))


def _headings(rows: list[Row], layout: Layout) -> set[int]:
    """The lines of first rows like "Frage, Antwort": mere names, where the rest are sentences."""
    question, answer = layout.fields["question"][0], layout.fields["answer"][0]
    full = [row for row in rows[:HEADER_ROWS] if row.cell(question) and row.cell(answer)]

    def is_name(row: Row) -> bool:
        text = row.cell(question)
        return len(text.split()) <= 2 and not re.search("[0-9?？]", text)  # "2+2" is a question

    if 2 * sum(map(is_name, full)) > len(full):
        return set()  # flash cards
    return {row.line for row in takewhile(is_name, full)}


def _no_header(sheet: Sheet, mapped: Mapped, source: object) -> str:
    row = max(sheet.rows[:HEADER_ROWS], key=_filled)
    keys = set(map(name_key, row.cells))
    missing = [column for column in _named(mapped) if name_key(column) not in keys]
    if missing:
        lacking = f"no column is headed {missing[0]!r}"
    elif mapped.get("question") or any(usual(cell)[0] == "question" for cell in row.cells):
        lacking = "no column is known to hold the correct answer"
    else:
        lacking = "no column is known to hold the question"
    cells = ", ".join(map(quoted, row.cells[:12]))
    return f"{source}: {lacking} (line {row.line} has {cells}). Name the columns, as in {EXAMPLE}."

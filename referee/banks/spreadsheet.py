"""Questions in CSV, TSV, xlsx and ods files."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from referee.banks import anki
from referee.banks.cells import make_entry
from referee.banks.columns import EXAMPLE, Layout, Mapped, Unclear, lay_out, position, usual
from referee.banks.entry import Found, quoted
from referee.banks.question import Skipped
from referee.core.errors import BadInput
from referee.sheets import HEADER_ROWS, Row, Sheet, name_key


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
        tables = {sheet.name: _headless(sheet.rows, mapped) for sheet in shown}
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
    if sum(map(bool, row.cells)) < 2:
        return False
    if named:
        return set(map(name_key, named)) <= set(map(name_key, row.cells))
    return any(usual(cell)[0] == "question" for cell in row.cells)


def _known(row: Row) -> int:
    return sum(bool(usual(cell)[0]) for cell in row.cells)


def _headless(rows: list[Row], mapped: Mapped) -> _Table | None:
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
    pair = {"question": [str(shape[0] + 1)], "answer": [str(shape[1] + 1)]}
    return _Table(lay_out([], {**pair, **mapped}), None, None if mapped else shape[1] + 1)


def _entries(rows: list[Row], table: _Table, prefix: str) -> Iterator[Found]:
    start = 0 if table.header is None else table.header + 1
    header = rows[start - 1] if start else None
    suspect = None if header else _unknown_header(rows, table.layout)
    for index, row in enumerate(rows):
        where = f"{prefix}line {row.line}"
        if index < start:
            if row is not header and any(cell.endswith("?") for cell in row.cells):
                yield Skipped(where, "it is above the header")
        elif header and row.cells == header.cells:
            yield Skipped(where, "it repeats the header")
        elif row is suspect:
            yield Skipped(where, "it looks like a header")
        elif table.width and any(row.cells[table.width :]):
            why = (
                "it has more cells than there are columns; quote any text that holds the separator"
            )
            yield Skipped(where, why)
        else:
            yield make_entry(where, table.layout, row.cells)


def _unknown_header(rows: list[Row], layout: Layout) -> Row | None:
    """A first row like "Frage, Antwort": a mere name, where the rest are sentences."""
    question, answer = layout.fields["question"][0], layout.fields["answer"][0]
    full = [row for row in rows[:HEADER_ROWS] if row.cell(question) and row.cell(answer)]
    texts = [row.cell(question) for row in full]
    sentences = [text.endswith(("?", "？")) or len(text.split()) > 2 for text in texts]
    if full and not sentences[0] and 2 * sum(sentences) >= len(full):
        return None if any(map(str.isdigit, texts[0])) else full[0]  # "2+2" is a question
    return None


def _no_header(sheet: Sheet, mapped: Mapped, source: object) -> str:
    row = max(sheet.rows[:HEADER_ROWS], key=lambda row: sum(map(bool, row.cells)))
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

"""Questions in CSV, TSV, xlsx and ods files."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.banks import headless, templates
from referee.banks.cells import make_entry
from referee.banks.columns import EXAMPLE, Layout, Mapped, Unclear, lay_out, position, usual
from referee.banks.entry import Entry, Found, quoted
from referee.banks.question import Skipped, TwoReadings
from referee.core.errors import BadInput
from referee.files.rows import Row, Sheet
from referee.files.sheets import HEADER_ROWS, name_key


class _Table(NamedTuple):
    layout: Layout
    header: int | None  # its index in the rows
    width: int | None  # a longer row has been split in the wrong place


def read(sheets: list[Sheet], mapped: Mapped, source: object, *, tabs: bool) -> Iterator[Found]:
    shown = [sheet for sheet in sheets if not sheet.hidden]
    found = {sheet.name: _with_header(sheet, mapped, source) for sheet in shown}
    if not any(found.values()):  # beside a headed sheet, two bare columns are notes or scores
        found = {sheet.name: _without_header(sheet.rows, mapped, source, tabs) for sheet in shown}
    if shown and not any(found.values()):
        raise BadInput(_no_header(shown[0], mapped, source))
    for sheet in sheets:
        if entries := found.get(sheet.name):
            prefix = f"sheet {sheet.name!r}, " if len(sheets) > 1 else ""
            yield from (entry._replace(where=prefix + entry.where) for entry in entries)
        else:
            why = "it is hidden" if sheet.hidden else "it has no question and answer columns"
            yield Skipped(f"sheet {sheet.name!r}", why)


def _with_header(sheet: Sheet, mapped: Mapped, source: object) -> Iterator[Found] | None:
    if not mapped.keys() - {"domain", "tier"}:
        for index, row in enumerate(sheet.rows[:HEADER_ROWS]):
            names = templates.usual_names(row.cells)
            if names and (entries := _as_template(sheet.rows, index, names, mapped)):
                return entries
    table = _headed(sheet, mapped, source)
    return _entries(sheet.rows, table) if table else None


def _as_template(
    rows: list[Row], header: int, names: list[str], mapped: Mapped
) -> Iterator[Found] | None:
    try:
        layout = lay_out(names, mapped)
    except Unclear:
        return None  # it is then read as any other sheet, which names the doubt
    if not all(layout.fields[field] for field in ("question", "choices", "answer")):
        return None
    first = rows[header + 1 : header + 2]
    rows = [row for row in rows if not (row in first and templates.is_instructions(row))]
    given = [row.cell(layout.fields["answer"][0]) for row in rows[header + 1 :]]
    return _from_template(rows, header, layout) if templates.are_numbers(given) else None


def _from_template(rows: list[Row], header: int, layout: Layout) -> Iterator[Found]:
    for found in _entries(rows, _Table(layout, header, len(layout.names))):
        if isinstance(found, Entry) and found.answered_by == "position":
            answers = tuple(map(templates.positions, found.answers))
            found = found._replace(answers=answers, counts_from=1)
        yield found


def _headed(sheet: Sheet, mapped: Mapped, source: object) -> _Table | None:
    named = _named(mapped)
    fault = None
    for index, row in enumerate(sheet.rows[:HEADER_ROWS]):
        if not _could_be_header(row, named):
            continue
        try:
            layout = lay_out(row.cells, mapped)
        except Unclear as error:
            place = f"sheet {sheet.name!r}, " if sheet.name else ""
            fault = fault or TwoReadings(f"{source}, {place}line {row.line}: {error}.", error.ways)
            continue
        if layout.fields["question"] and layout.fields["answer"]:
            # A row of group names, "Question, Answers", may stand over the real header.
            below = sheet.rows[index + 1 : index + 2]
            if not (below and _could_be_header(below[0], named) and _known(below[0]) > _known(row)):
                return _Table(layout, index, len(row.cells))
    if fault:
        raise fault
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


def _without_header(
    rows: list[Row], mapped: Mapped, source: object, tabs: bool
) -> Iterator[Found] | None:
    if not mapped:
        return headless.read(rows, source, tabs=tabs)
    if _named(mapped):
        return None
    if not mapped.keys() & {"question", "answer"}:
        mapped = {"question": ["1"], "answer": ["2"], **mapped}
    if not (mapped.get("question") and mapped.get("answer")):
        return None
    return _entries(rows, _Table(lay_out([], mapped), None, None))


def _entries(rows: list[Row], table: _Table) -> Iterator[Found]:
    header = None if table.header is None else rows[table.header]
    question, answer = (table.layout.fields[field][0] for field in ("question", "answer"))
    headings = set() if header else headless.headings(rows, question, answer)
    for row in rows:
        where = f"line {row.line}"
        if header and row.line <= header.line:
            if row is not header and any(cell.endswith("?") for cell in row.cells):
                yield Skipped(where, "it is above the header")
        elif header and row.cells == header.cells:
            yield Skipped(where, "it repeats the header")
        elif row.line in headings:
            yield Skipped(where, "it looks like a header")
        elif row is rows[-1] and name_key(row.cell(question)) in ("total", "totals"):
            yield Skipped(where, "it looks like a row of totals")
        elif table.width and headless.overflows(row, table.width, question):
            yield Skipped(where, headless.SPLIT_WRONGLY)
        elif not _is_unused(row, question):
            yield make_entry(where, table.layout, row.cells)


def _is_unused(row: Row, question: int) -> bool:
    """A template's row that holds only its number, and perhaps its time limit."""
    return not row.cell(question) and _filled(row) <= 2 and "".join(row.cells).isdigit()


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

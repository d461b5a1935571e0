"""Questions in CSV, TSV, xlsx and ods files."""

from collections.abc import Iterator

from referee.banks import headless, templates
from referee.banks.cells import make_entry
from referee.banks.columns import Layout, Unclear, lay_out, usual
from referee.banks.entry import Found, unshown
from referee.banks.guesses import header_of
from referee.banks.question import NotUnderstood, Skipped, TwoReadings
from referee.core.errors import BadInput
from referee.files.column_flag import Mapped, headers_named
from referee.files.rows import Row, Sheet
from referee.files.sheets import HEADER_ROWS, name_key

_READ_ALOUD = ("question", "answer", "choices", "wrong")


def read(sheets: list[Sheet], mapped: Mapped, source: object, *, tabs: bool) -> Iterator[Found]:
    shown = [sheet for sheet in sheets if not sheet.hidden]
    found = {sheet.name: _with_header(sheet, mapped, source) for sheet in shown}
    if not any(found.values()):  # beside a headed sheet, two bare columns are notes or scores
        found = {sheet.name: _without_header(sheet.rows, mapped, source, tabs) for sheet in shown}
    if shown and not any(found.values()):
        raise NotUnderstood(_no_header(shown[0], mapped, source))
    for sheet in sheets:
        if entries := found.get(sheet.name):
            prefix = f"sheet {sheet.name!r}, " if len(sheets) > 1 else ""
            yield from (entry._replace(where=prefix + entry.where) for entry in entries)
        else:
            why = "it is hidden" if sheet.hidden else "it has no question and answer columns"
            yield Skipped(f"sheet {sheet.name!r}", why)


def _with_header(sheet: Sheet, mapped: Mapped, source: object) -> Iterator[Found] | None:
    rows, top = sheet.rows, sheet.rows[:HEADER_ROWS]
    if mapped.keys() <= {"domain", "tier"}:
        for index, row in enumerate(top):
            template = templates.template_of(row)
            if not template or any(above.cells == row.cells for above in top[:index]):
                continue
            below = templates.without_instructions(rows[index + 1 :])
            if layout := templates.layout_of(template, row, below, mapped):
                return _entries(rows[:index] + below, layout, row)
    fault: BadInput | None = None
    for row, under in zip(top, [*rows[1:], None], strict=False):
        if not _could_be_header(row, top, mapped):
            continue
        try:
            layout = lay_out(row.cells, mapped)
        except Unclear as error:
            place = f"sheet {sheet.name!r}, " if sheet.name else ""
            said = f"{source}, {place}line {row.line}: {error}."
            fault = fault or (TwoReadings(said, error.ways) if error.ways else NotUnderstood(said))
            continue
        # A row of group names, "Question, Answers", may stand over the real header.
        outranked = under and _could_be_header(under, top, mapped) and _known(under) > _known(row)
        if layout.fields["question"] and layout.fields["answer"] and not outranked:
            return _entries([each for each in rows if each is not row], layout, row)
    if fault:
        raise fault
    return None


def _could_be_header(row: Row, top: list[Row], mapped: Mapped) -> bool:
    if len(row.filled()) < 2:
        return False
    if named := headers_named(mapped):
        return set(map(name_key, named)) <= set(map(name_key, row.cells))
    return bool(headless.question_headers(row, top))


def _known(row: Row) -> int:
    return sum(1 for cell in row.cells if usual(cell)[0])


def _without_header(
    rows: list[Row], mapped: Mapped, source: object, tabs: bool
) -> Iterator[Found] | None:
    if not mapped:
        return headless.read(rows, source, tabs=tabs)
    if headers_named(mapped):
        return None
    if not mapped.keys() & {"question", "answer"}:
        mapped = {"question": ["1"], "answer": ["2"], **mapped}
    if not (mapped.get("question") and mapped.get("answer")):
        return None
    return _entries(headless.without(header_of(rows), rows), lay_out([], mapped), None)


def _entries(rows: list[Row], layout: Layout, header: Row | None) -> Iterator[Found]:
    question, answer = (layout.fields[field][0] for field in ("question", "answer"))
    headings = set() if header else headless.headings(rows, question, answer)
    read_aloud = {column for field in _READ_ALOUD for column in layout.fields[field]}
    if header and layout.counts_from and header.cell(question).endswith("?"):
        yield Skipped(f"line {header.line}", "it is typed over the header")
    for row in rows:
        where = f"line {row.line}"
        if header and row.line < header.line:
            if any(cell.endswith("?") for cell in row.cells):
                yield Skipped(where, "it is above the header")
        elif header and row.cells == header.cells:
            yield Skipped(where, "it repeats the header")
        elif row.line in headings:
            yield Skipped(where, "it looks like a header")
        elif row is rows[-1] and name_key(row.cell(question)) in ("total", "totals"):
            yield Skipped(where, "it looks like a row of totals")
        elif header and headless.overflows(row, len(layout.names), question):
            yield Skipped(where, headless.SPLIT_WRONGLY)
        elif row.cell(question) or not _is_unused(row, layout):
            yield unshown(row, read_aloud) or make_entry(where, layout, row.cells)


def _is_unused(row: Row, layout: Layout) -> bool:
    """A row that holds only what it came with: its number, its time limit or its type."""
    held = [column for column in row.filled() if column not in layout.fields["type"]]
    asked = {*layout.fields["question"], *layout.fields["choices"]}
    return all(row.cells[column].isdigit() and column not in asked for column in held)


def _no_header(sheet: Sheet, mapped: Mapped, source: object) -> str:
    row = max(sheet.rows[:HEADER_ROWS], key=lambda row: len(row.filled()))
    keys = set(map(name_key, row.cells))
    missing = [column for column in headers_named(mapped) if name_key(column) not in keys]
    if missing:
        lacking = f"no column is headed {missing[0]!r}"
    elif mapped.get("question") or any(usual(cell)[0] == "question" for cell in row.cells):
        lacking = "no column is known to hold the correct answer"
    else:
        lacking = "no column is known to hold the question"
    return f"{source}: {lacking}."

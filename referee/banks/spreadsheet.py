"""Questions in the rows of CSV, TSV, xlsx and ods files."""

from collections.abc import Iterator

from referee.banks import doubts, headless, templates
from referee.banks.cells import make_entry
from referee.banks.columns import Layout, lay_out, usual
from referee.banks.entry import Entry, Found, unreadable
from referee.banks.patterns import is_asking
from referee.banks.question import NotUnderstood, Skipped
from referee.files.column_flag import Mapped, headers_named
from referee.files.rows import Row, Sheet
from referee.files.sheets import HEADER_ROWS, name_key

_READ_ALOUD = ("question", "answer", "choices", "wrong")


def read(sheets: list[Sheet], mapped: Mapped, *, tabs: bool) -> tuple[list[Found], bool]:
    """Every sheet's entries, and whether they have choices that no header or flag named."""
    shown = [sheet for sheet in sheets if not sheet.hidden]
    found: dict[str, list[Found] | None] = {}
    doubted: dict[str, NotUnderstood] = {}
    for has_header in (True, False):
        for sheet in (each for each in shown if found.get(each.name) is None):
            try:
                found[sheet.name] = _read(sheet.rows, mapped, has_header=has_header, tabs=tabs)
            except NotUnderstood as doubt:
                doubted[sheet.name] = doubt
        if doubted or any(found.values()):  # beside a headed sheet, bare columns are notes
            break
    if shown and all(own is None for own in found.values()):
        raise next(iter(doubted.values()), None) or NotUnderstood(_lacking(shown[0], mapped))
    entries: list[Found] = []
    for sheet in sheets:
        if own := found.get(sheet.name):
            prefix = f"sheet {sheet.name!r}, " if len(sheets) > 1 else ""
            hidden = [Skipped(f"line {line}", "it is hidden") for line in sheet.hidden_lines]
            own = headless.without_round_headings(own) + hidden
            entries += [each._replace(where=prefix + each.where) for each in own] if prefix else own
        else:
            why = "it is hidden" if sheet.hidden else "it has no question and answer columns"
            entries.append(Skipped(f"sheet {sheet.name!r}", str(doubted.get(sheet.name, why))))
    has_choices = any(isinstance(each, Entry) and each.choices for each in entries)
    return entries, has_choices and not has_header and not mapped


def _read(rows: list[Row], mapped: Mapped, *, has_header: bool, tabs: bool) -> list[Found] | None:
    if has_header:
        found = _with_header(rows, mapped)
    elif mapped:
        found = _by_position(rows, mapped)
    else:
        first = next((row for row in rows if len(row.filled()) > 1), Row(0, []))
        # A header that names the question, but no answer, is not one of the plain layouts.
        is_header = any(len(cell) > 4 for cell in _question_headers(first, rows[:HEADER_ROWS]))
        return None if is_header else headless.read(rows, tabs=tabs)
    doubts.check(found or [], mapped)
    return found


def _with_header(rows: list[Row], mapped: Mapped) -> list[Found] | None:
    top = rows[:HEADER_ROWS]
    if mapped.keys() <= {"domain", "tier"}:
        for index, row in enumerate(top):
            template = templates.template_of(row)
            if not template or any(above.cells == row.cells for above in top[:index]):
                continue
            below = templates.without_instructions(rows[index + 1 :])
            if layout := templates.layout_of(template, row, below, mapped):
                return list(_entries(rows[:index] + below, layout, row))
    fault = None
    for row, under in zip(top, [*rows[1:], None], strict=False):
        if not _could_be_header(row, top, mapped):
            continue
        try:
            layout = lay_out(row.cells, mapped)
        except NotUnderstood as error:
            fault = fault or NotUnderstood(f"in line {row.line}, {error}")
            continue
        # A row of group names, "Question, Answers", may stand over the real header.
        outranked = under and _could_be_header(under, top, mapped) and _known(under) > _known(row)
        if layout.fields["question"] and layout.fields["answer"] and not outranked:
            doubts.check_header(row.cells, layout, mapped)
            return list(_entries([each for each in rows if each is not row], layout, row))
    if fault:
        raise fault
    return None


def _could_be_header(row: Row, top: list[Row], mapped: Mapped) -> bool:
    if len(row.filled()) < 2:
        return False
    if named := headers_named(mapped):
        return set(map(name_key, named)) <= set(map(name_key, row.cells))
    return bool(_question_headers(row, top))


def _question_headers(row: Row, top: list[Row]) -> list[str]:
    """The cells that could head the questions. "Front" may instead be a question's choice."""

    def asks(column: int) -> int:
        return sum(is_asking(each.cell(column)) for each in top)

    asking = [column for column, cell in enumerate(row.cells[:3]) if is_asking(cell)]
    named = [(n, cell) for n, cell in enumerate(row.cells) if usual(cell)[0] == "question"]
    return [cell for n, cell in named if not any(k < n and asks(k) > asks(n) + 1 for k in asking)]


def _known(row: Row) -> int:
    return sum(1 for cell in row.cells if usual(cell)[0])


def _by_position(rows: list[Row], mapped: Mapped) -> list[Found] | None:
    """A sheet with no known header, whose columns --columns gives by letter or number."""
    if not mapped.keys() & {"question", "answer"}:
        mapped = {"question": ["1"], "answer": ["2"], **mapped}
    if headers_named(mapped) or not (mapped.get("question") and mapped.get("answer")):
        return None
    _, notes, below = headless.below_header(rows)
    return [*notes, *_entries(below, lay_out([], mapped), None)]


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
            yield Skipped(where, headless.TITLE)
        elif row is rows[-1] and name_key(row.cell(question)) in ("total", "totals"):
            yield Skipped(where, "it looks like a row of totals")
        elif header and headless.overflows(row, len(layout.names), question):
            yield Skipped(where, headless.SPLIT_WRONGLY)
        elif row.cell(question) or not _is_unused(row, layout):
            yield unreadable(row, read_aloud) or make_entry(where, layout, row.cells)


def _is_unused(row: Row, layout: Layout) -> bool:
    """A row that holds only what it came with: its number, its time limit or its type."""
    held = [column for column in row.filled() if column not in layout.fields["type"]]
    asked = {*layout.fields["question"], *layout.fields["choices"]}
    return all(row.cells[column].isdigit() and column not in asked for column in held)


def _lacking(sheet: Sheet, mapped: Mapped) -> str:
    row = max(sheet.rows[:HEADER_ROWS], key=lambda row: len(row.filled()))
    keys = set(map(name_key, row.cells))
    if missing := [column for column in headers_named(mapped) if name_key(column) not in keys]:
        return f"no column is headed {missing[0]!r}"
    if mapped.get("question") or any(usual(cell)[0] == "question" for cell in row.cells):
        return "no column is known to hold the correct answer"
    return "it has no known header, and none of the plain layouts"

"""Questions in the rows of CSV, TSV, xlsx and ods files, and quiz sites' templates."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from referee.banks import doubts, headless
from referee.banks.columns import Layout, lay_out, make_entry, usual
from referee.banks.doubts import is_asking
from referee.banks.question import Found, NotUnderstood, Skipped, unreadable
from referee.files.columns import Mapped, headers_named
from referee.files.rows import Row, Sheet
from referee.files.sheets import HEADER_ROWS, name_key


class Template(NamedTuple):
    """A quiz site's import sheet, known by its shape. All count their answers from 1."""

    headers: str
    """How the name_key of each header begins. The one that ends in # is that of every choice."""
    signs: str
    """A pattern for the headers that tell it from a host's own sheet."""
    signs_needed: int
    any_one: bool
    """Whether the site takes any one of several answers as right."""


_TEMPLATES = {
    "Kahoot and Blooket": Template(
        "question answer# timelimit correctanswer",
        "timelimitsec|questionmax|answer[0-9]max|correctanswers(only|choose)",
        signs_needed=1,
        any_one=True,
    ),
    "Quizizz": Template(
        "questiontext questiontype option# correctanswer timeinseconds imagelink",
        "questiontext|questiontype|timeinseconds|imagelink",
        signs_needed=2,
        any_one=False,
    ),
}
_CHOICE_COUNTS = (4, 5, 3, 2, 6)  # the likeliest first
_LEADING_COLUMNS = (0, 1, 2)
_EXTRA_CHOICES = ("answer5", "answer6", "option6")  # only their own headers prove them


def template_of(header: Row) -> Template | None:
    keys = [name_key(cell) for cell in header.cells]
    for template in _TEMPLATES.values():
        if sum(1 for key in keys if re.match(template.signs, key)) >= template.signs_needed:
            return template
    return None


def layout_of(template: Template, header: Row, below: list[Row], mapped: Mapped) -> Layout | None:
    """None if the sheet only looks like the template, and is a host's own."""
    titles = _restored(header.cells, template) or header.cells
    names = ["correct index" if _begins(each, "correctanswer") else each for each in titles]
    try:
        layout = lay_out(names, mapped)
    except NotUnderstood:
        return None  # it is then read as any other sheet, which names the doubt
    if not all(layout.fields[field] for field in ("question", "choices", "answer")):
        return None
    # A sheet that looks like a template, but spells out its answers, is a host's own.
    column = layout.fields["answer"][0]
    given = [row.cell(column) for row in below if row.cell(column) not in ("", header.cell(column))]
    numbers = [answer for answer in given if re.fullmatch(r"[0-6](\W+[0-6])*\W?", answer)]
    if 4 * len(numbers) < 3 * len(given):
        return None
    return layout._replace(counts_from=1 if layout.by_position else None, any_one=template.any_one)


def _begins(title: str, start: str) -> bool:
    """ "Question #" numbers the questions, and is not their header."""
    return bool(re.match(f"{start}(?!no)", name_key(title)))


def _restored(titles: list[str], template: Template) -> list[str] | None:
    """The site's own header for each column. One may be typed over, but not moved or put in."""

    def in_place(shape: dict[int, str]) -> list[int]:
        return [n for n, title in enumerate(titles) if n in shape and _begins(title, shape[n])]

    best = max(_shapes(template), key=lambda shape: len(in_place(shape)))
    found = in_place(best)
    others = {n: title for n, title in enumerate(titles) if n not in found}
    starts = template.headers.replace("#", "").split()
    for number in best.keys() & others:
        is_anothers = any(_begins(titles[number], start) for start in starts)
        has_moved = any(
            _begins(each, best[number]) and usual(each).role for each in others.values()
        )
        is_known = usual(titles[number]).role not in ("", "bare")
        if is_anothers or has_moved or is_known:
            return None
    if len(found) < 2 or max(n for n in best if usual(best[n]).role) > len(titles):
        return None
    added = {n: "" for n in best if others.get(n) and best[n] in _EXTRA_CHOICES}
    return list((dict(enumerate(titles)) | best | added).values())


def _shapes(template: Template) -> Iterator[dict[int, str]]:
    """Its headers by column number, with any number of choices and of columns before them."""
    before, _, after = template.headers.partition("#")
    *leading, choice = before.split()
    for count, first in product(_CHOICE_COUNTS, _LEADING_COLUMNS):
        choices = [f"{choice}{n + 1}" for n in range(count)]
        yield dict(enumerate([*leading, *choices, *after.split()], first))


def without_instructions(rows: list[Row]) -> list[Row]:
    """Quizizz explains each column in the row under its header."""
    hints = [c for row in rows[:1] for c in row.cells if re.search(r"(?i)\((required|optional)", c)]
    return rows[1:] if len(hints) > 1 else rows


_READ_ALOUD = ("question", "answer", "choices", "wrong")


def read(sheets: list[Sheet], mapped: Mapped, *, tabs: bool) -> list[Found]:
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
        if (own := found.get(sheet.name)) is not None:
            prefix = f"sheet {sheet.name!r}, " if len(sheets) > 1 else ""
            hidden = [Skipped(f"line {line}", "it is hidden") for line in sheet.hidden_lines]
            own = headless.without_round_headings(own) + hidden
            entries += [each._replace(where=prefix + each.where) for each in own] if prefix else own
        else:
            why = "it is hidden" if sheet.hidden else "it has no question and answer columns"
            entries.append(Skipped(f"sheet {sheet.name!r}", str(doubted.get(sheet.name, why))))
    return entries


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
            template = template_of(row)
            if not template or any(above.cells == row.cells for above in top[:index]):
                continue
            below = without_instructions(rows[index + 1 :])
            if layout := layout_of(template, row, below, mapped):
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
    named = [(n, cell) for n, cell in enumerate(row.cells) if usual(cell).role == "question"]
    return [cell for n, cell in named if not any(k < n and asks(k) > asks(n) + 1 for k in asking)]


def _known(row: Row) -> int:
    return sum(1 for cell in row.cells if usual(cell).role)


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
    if mapped.get("question") or any(usual(cell).role == "question" for cell in row.cells):
        return "no column is known to hold the correct answer"
    return "it has no known header, and none of the plain layouts"

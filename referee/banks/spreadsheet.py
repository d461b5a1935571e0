"""Questions in the rows of CSV, TSV, xlsx and ods files.

A sheet is read as a quiz site's template, or by its header, or else as one of the plain layouts.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import product, takewhile
from typing import NamedTuple

from referee.banks import doubts
from referee.banks.columns import ColumnRoles, lay_out, make_entry, usual
from referee.banks.doubts import is_asking, is_sentence, most
from referee.banks.question import Found, Parsed, Skipped
from referee.core.values import column_letters
from referee.files.columns import Mapped, NotUnderstood, headers_lacking, headers_named, table_of
from referee.files.rows import Row, Sheet
from referee.files.sheets import HEADER_ROWS, name_key

_SPLIT_WRONGLY = "it has more cells than there are columns; quote any text that holds a separator"
_TITLE = "it looks like a title or a header"
_READ_ALOUD = ("question", "answer", "choices", "wrong")
_LONGEST_NAME = 4  # in words
_FIRST_NOT_LATIN = "\u0370"  # where Unicode goes on to Greek


def read(sheets: list[Sheet], mapped: Mapped, *, tabs: bool) -> list[Found]:
    """The questions in every sheet. A sheet that is hidden or has none is listed as skipped."""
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
            own = _without_round_headings(own) + hidden
            entries += [each._replace(where=prefix + each.where) for each in own] if prefix else own
        else:
            why = "it is hidden" if sheet.hidden else "it has no question and answer columns"
            entries.append(Skipped(f"sheet {sheet.name!r}", str(doubted.get(sheet.name, why))))
    return entries


def _read(rows: list[Row], mapped: Mapped, *, has_header: bool, tabs: bool) -> list[Found] | None:
    if not (has_header or mapped):
        return _plain_layout(rows, tabs)
    found = _with_header(rows, mapped) if has_header else _by_position(rows, mapped)
    doubts.check(found or [], mapped)
    return found


class _Template(NamedTuple):
    """A quiz site's import sheet, known by its shape. All count their answers from 1."""

    headers: str
    """How the name_key of each header begins. The one that ends in # is that of every choice."""
    signs: str
    """A pattern for the headers that tell it from a host's own sheet."""
    signs_needed: int
    any_one: bool
    """Whether the site takes any one of several answers as right."""


_KAHOOT_OR_BLOOKET = _Template(
    "question answer# timelimit correctanswer",
    "timelimitsec|questionmax|answer[0-9]max|correctanswers(only|choose)",
    signs_needed=1,
    any_one=True,
)
_QUIZIZZ = _Template(
    "questiontext questiontype option# correctanswer timeinseconds imagelink",
    "questiontext|questiontype|timeinseconds|imagelink",
    signs_needed=2,
    any_one=False,
)
_CHOICE_COUNTS = (4, 5, 3, 2, 6)  # the likeliest first
_LEADING_COLUMNS = (0, 1, 2)
_HINT = re.compile(r"\((required|optional)", re.IGNORECASE)
_EXTRA_CHOICES = ("answer5", "answer6", "option6")  # only their own headers prove them


def _as_template(rows: list[Row], mapped: Mapped) -> list[Found] | None:
    """The questions in a quiz site's template. None if the sheet is a host's own."""
    for index, header in enumerate(rows[:HEADER_ROWS]):
        keys = [name_key(cell) for cell in header.cells]
        templates = [
            each
            for each in (_KAHOOT_OR_BLOOKET, _QUIZIZZ)
            if sum(1 for key in keys if re.match(each.signs, key)) >= each.signs_needed
        ]
        above, below = rows[:index], rows[index + 1 :]
        if not templates or any(row.cells == header.cells for row in above):
            continue
        # Quizizz explains each column in the row under its header.
        if below and sum(1 for cell in below[0].cells if _HINT.search(cell)) > 1:
            below = below[1:]
        if layout := _template_layout(templates[0], header, below, mapped):
            return list(_entries(above + below, layout, header))
    return None


def _template_layout(
    template: _Template, header: Row, below: list[Row], mapped: Mapped
) -> ColumnRoles | None:
    """The fields under a template's header. None if the sheet only looks like the template."""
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
    """Whether a header begins so. "Question #" does not: it only numbers the questions."""
    return bool(re.match(f"{start}(?!no)", name_key(title)))


def _restored(titles: list[str], template: _Template) -> list[str] | None:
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


def _shapes(template: _Template) -> Iterator[dict[int, str]]:
    """Its headers by column number, with any number of choices and of columns before them."""
    before, _, after = template.headers.partition("#")
    *leading, choice = before.split()
    for count, first in product(_CHOICE_COUNTS, _LEADING_COLUMNS):
        choices = [f"{choice}{n + 1}" for n in range(count)]
        yield dict(enumerate([*leading, *choices, *after.split()], first))


def _with_header(rows: list[Row], mapped: Mapped) -> list[Found] | None:
    """The questions under a header that is known or that --columns names. None if there is none."""
    if mapped.keys() <= {"domain", "tier"} and (found := _as_template(rows, mapped)) is not None:
        return found
    top, fault = rows[:HEADER_ROWS], None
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
    if headers_named(mapped):
        return not headers_lacking(mapped, row.cells)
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
    _, notes, below = _below_header(rows)
    return [*notes, *_entries(below, lay_out([], mapped), None)]


def _entries(rows: list[Row], layout: ColumnRoles, header: Row | None) -> Iterator[Found]:
    question, answer = (layout.fields[field][0] for field in ("question", "answer"))
    headings = set() if header else _headings(rows, question, answer)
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
            yield Skipped(where, _TITLE)
        elif row is rows[-1] and name_key(row.cell(question)) in ("total", "totals"):
            yield Skipped(where, "it looks like a row of totals")
        elif header and _overflows(row, len(layout.names), question):
            yield Skipped(where, _SPLIT_WRONGLY)
        elif row.cell(question) or not _is_unused(row, layout):
            yield _unreadable(row, read_aloud) or make_entry(where, layout, row.cells)


def _unreadable(row: Row, columns: Container[int]) -> Skipped | None:
    """Why a row is skipped, if one of these cells cannot be read as the workbook shows it."""
    for column, fault in row.faults.items():
        if column in columns:
            cell = f"{column_letters(column + 1)}{row.line}"
            return Skipped(f"line {row.line}", f"cell {cell} {fault}")
    return None


def _is_unused(row: Row, layout: ColumnRoles) -> bool:
    """A row that holds only what it came with: its number, its time limit or its type."""
    held = [column for column in row.filled() if column not in layout.fields["type"]]
    asked = {*layout.fields["question"], *layout.fields["choices"]}
    return all(row.cells[column].isdigit() and column not in asked for column in held)


def _lacking(sheet: Sheet, mapped: Mapped) -> str:
    row = max(sheet.rows[:HEADER_ROWS], key=lambda row: len(row.filled()))
    if missing := headers_lacking(mapped, row.cells):
        return f"no column is headed {missing[0]!r}"
    if mapped.get("question") or any(usual(cell).role == "question" for cell in row.cells):
        return "no column is known to hold the correct answer"
    return "it has no known header, and none of the plain layouts"


def _plain_layout(rows: list[Row], tabs: bool) -> list[Found] | None:
    """A question and its answer, or a question, its choices and the answer. None if neither.

    Row numbers and categories may stand before the question. With `tabs`, as in an old Anki export,
    tags may follow an answer.
    """
    first = next((row for row in rows if len(row.filled()) > 1), Row(0, []))
    if any(len(cell) > 4 for cell in _question_headers(first, rows[:HEADER_ROWS])):
        return None  # its header names the question, but no answer
    header, found, rows = _below_header(rows)
    full = [row for row in rows[:HEADER_ROWS] if len(row.filled()) > 1]
    if not full:
        return None
    ((shape, _),) = Counter(row.filled() for row in full).most_common(1)
    question = _question_column({n: [row.cell(n) for row in full] for n in shape})
    answer, *more = shape[shape.index(question) + 1 :]
    series = doubts.series_in(header.cells) if header else None
    if more and most(full, lambda row: _has_choices(row, question)):
        if series and (series.start != question + 1 or series.stop < more[-1]):
            return None
        found += [_with_choices(row, question, more[-1]) for row in rows]
    elif len(more) <= (1 if tabs and not header else 0) and not series:
        titles = _headings(rows, question, answer)
        found += [_with_answer(row, question, answer, answer + 1 + tabs, titles) for row in rows]
    else:
        return None
    doubts.check(found, (), has_header=bool(series))
    return found


def _question_column(columns: dict[int, list[str]]) -> int:
    """The first with question marks, or else the first that is neither numbers nor categories."""
    *numbers, _ = columns
    asking = [n for n in numbers if most(columns[n], is_asking)]
    # One phrase in every row, such as "Pick one", is the question for each row's choices.
    repeated = {n: columns[n][0] for n in numbers if len(set(columns[n])) == 1}
    phrases = [n for n, cell in repeated.items() if " " in cell or is_sentence(cell)]
    plain = [
        n for n in numbers if not doubts.are_codes(columns[n]) and not doubts.are_labels(columns[n])
    ]
    return (asking or sorted(phrases + plain) or numbers)[0]


def _choices_and_answer(row: Row, question: int) -> tuple[list[str], str]:
    """A row's choices, and its last cell. Rows may have different numbers of choices."""
    *choices, answer = row.cells[question + 1 : max(row.filled(), default=0) + 1] or [""]
    return choices, answer


def _has_choices(row: Row, question: int) -> bool:
    """Whether a row ends in one of its choices. A number may be a score, so it does not count."""
    choices, answer = _choices_and_answer(row, question)
    is_sign = len(choices) > 1 and not answer.isdigit()
    return is_sign and doubts.place_of_answer(answer, choices) is not None


def _with_choices(row: Row, question: int, usual_last: int) -> Found:
    choices, answer = _choices_and_answer(row, question)
    where, text = f"line {row.line}", row.cell(question)
    runs_on = question + len(choices) >= usual_last or is_asking(row.cell(question + 1))
    if runs_on and not text.endswith(("?", ".", ":")):
        return Skipped(where, _SPLIT_WRONGLY)
    entry = Parsed(
        where, text, (answer,), tuple(choices), answered_by="either", needs_all=True, unheaded=True
    )
    return _unreadable(row, range(question, len(row.cells))) or entry


def _with_answer(row: Row, question: int, answer: int, width: int, titles: set[int]) -> Found:
    where, text = f"line {row.line}", row.cell(question)
    if row.line in titles:
        return Skipped(where, _TITLE)
    if _overflows(row, width, question):
        return Skipped(where, _SPLIT_WRONGLY)
    unread = tuple(row.cell(n) for n in range(width) if n not in (question, answer))
    entry = Parsed(where, text, (row.cell(answer),), unread=unread)
    return _unreadable(row, (question, answer)) or entry


def _overflows(row: Row, width: int, question: int) -> bool:
    # A spare separator at the end is harmless, unless the question runs on into the next cell.
    extra = row.cells[width:]
    return any(extra) or (bool(extra) and row.cell(question + 1).endswith("?"))


def _below_header(rows: list[Row]) -> tuple[Row | None, list[Found], list[Row]]:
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
    if doubts.is_letter(cell):
        return "letter"
    return "repeat" if cell and cell in row.cells[:column] else ""


def _headings(rows: Sequence[Row], question: int, answer: int) -> set[int]:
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


def _without_round_headings(found: list[Found]) -> list[Found]:
    """Among questions that are sentences, a row such as "Round 2, Books" is skipped."""
    entries = [each for each in found[:HEADER_ROWS] if isinstance(each, Parsed)]
    if not most(entries, lambda entry: is_sentence(entry.text)):
        return found
    return [
        Skipped(each.where, "it looks like the heading of a round")
        if isinstance(each, Parsed) and doubts.is_code(each.text) and not each.choices
        else each
        for each in found
    ]

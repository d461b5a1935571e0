"""The sheets of xlsx and ods files.

calamine reads the values, but it allocates the whole rectangle that the cells span and a copy of
every repeated text, which can be gigabytes for a tiny file. It gives a cell that shows 71% as 0.71,
and knows nothing of raised or struck-out text, errors and hidden rows. So a survey of the
workbook's XML comes first, which checks its size and notes how its cells look.
"""

import io
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from referee.core.errors import BadInput
from referee.core.values import column_number
from referee.files import number_formats
from referee.files.disk import read_bytes
from referee.files.rows import MAX_ROWS, Row, Sheet, cell_text, check_size, raised_or_lowered

MAX_UNZIPPED = 200_000_000
MAX_SPAN = 2_500_000
"""How many cells the sheets may span if most are empty."""

# How many of each thing a workbook may hold, in millions, and what to do if it has more.
_TEXT = (50, "characters in its cells; split or shorten it")
_MERGED = (2.5, "rows in merged cells; unmerge them")
_ELEMENTS = (
    10,
    "cells, values and styles, counting empty cells; delete its unused rows and columns",
)
_MAX_DEPTH = 100
_CHUNK = 1_000_000
_DAMAGE = (BadZipFile, zlib.error, expat.ExpatError, CalamineError, EOFError, OSError)


class _Look(NamedTuple):
    """How a cell looks: the code of its number format, its very text, or why it cannot be read."""

    code: str = number_formats.GENERAL
    text: str = ""
    fault: str = ""


_STRUCK = _Look(fault="is struck out")
_ERROR = _Look(fault="holds an error; correct its formula")
_UNCALCULATED = _Look(fault="holds a formula with no result; open the file and save it again")

_Run = tuple[str, str]
"""A stretch of a cell's text, after its effect: "sup", "sub", "strike" or none."""
_Content = tuple[int, _Look | None]
"""How many characters a cell or a text holds, and how it looks if it is not plain."""


class _Survey:
    """What has been found so far. It refuses the workbook as soon as a limit is passed."""

    def __init__(self, archive: ZipFile, path: Path, widest: int) -> None:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED:
            raise BadInput(f"{path} is over the limit of 200 MB unzipped; use a smaller file.")
        self.parts = {name.lower(): name for name in archive.namelist()}
        """The files of the archive that have yet to be read."""
        self.looks: dict[tuple[str, int], dict[int, _Look]] = {}
        """By sheet and line, and then by column. Both count from 1."""
        self.hidden: dict[str, set[int]] = defaultdict(set)
        """The hidden lines of each sheet."""
        self.totals: Counter[tuple[float, str]] = Counter()
        self._archive, self._path, self._widest = archive, path, widest
        self._corners: dict[str, tuple[int, int]] = {}
        self._in_use = 0

    def count(self, limit: tuple[float, str], more: int) -> None:
        millions, words = limit
        self.totals[limit] += more
        if self.totals[limit] > millions * 1_000_000:
            raise BadInput(f"{self._path} goes past the limit of {millions} million {words}.")

    def count_cell(self, sheet: str, line: int, column: int) -> None:
        self._in_use += 1
        bottom, right = self._corners.get(sheet, (0, 0))
        if line > bottom or column > right:
            check_size(self._path, line, column, self._widest)
            self._corners[sheet] = max(bottom, line), max(right, column)

    def check_span(self) -> None:
        spans = {sheet: bottom * right for sheet, (bottom, right) in self._corners.items()}
        if sum(spans.values()) > max(MAX_SPAN, 10 * self._in_use):
            sheet = max(spans, key=spans.__getitem__)
            bottom, right = self._corners[sheet]
            raise BadInput(
                f"{self._path}: sheet {sheet!r} is mostly empty, but reaches row {bottom:,} and "
                f"column {right}. Delete the stray cells far from the table, or save it as CSV."
            )

    def read(self, part: str, *whole: str) -> Iterator[Element]:
        """The `_elements` of one file of the archive. No two sheets may share a file."""
        with self._archive.open(self.parts.pop(part.lower())) as file:
            while chunk := file.read(_CHUNK):  # counting is far quicker than parsing
                self.count(_ELEMENTS, chunk.count(b"<") - chunk.count(b"</"))
                if len(chunk) == _CHUNK and b"<" not in chunk:
                    limit = "a million characters in one cell; shorten that cell"
                    raise BadInput(f"{self._path} goes past the limit of {limit}.")
            file.seek(0)
            yield from _elements(file, whole)


def read_workbook(path: Path, widest: int, *, as_shown: bool) -> list[Sheet]:
    """Every worksheet. Without `as_shown`, any number but a percentage is its bare value."""
    raw = read_bytes(path)
    sheets: list[Sheet] = []
    try:
        survey = _Survey(ZipFile(io.BytesIO(raw)), path, widest)
        is_ods = "content.xml" in survey.parts and "xl/workbook.xml" not in survey.parts
        (_survey_ods if is_ods else _survey_xlsx)(survey)
        survey.check_span()
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                rows = _rows(book, about.name, survey, as_shown)
                hidden = survey.hidden[about.name]
                shown = [row for row in rows if row.line not in hidden]
                unseen = [row.line for row in rows if row.line in hidden]
                is_hidden = about.visible != SheetVisibleEnum.Visible
                sheets.append(Sheet(about.name, shown, is_hidden, unseen))
                check_size(path, sum(len(each.rows) + len(each.hidden_lines) for each in sheets))
    except (*_DAMAGE, LookupError, OverflowError, RuntimeError, ValueError):
        raise BadInput(
            f"{path} is damaged, has a password or is not a workbook; "
            "save it again as xlsx, ods or CSV."
        ) from None
    return sheets


def _rows(book: CalamineWorkbook, name: str, survey: _Survey, as_shown: bool) -> list[Row]:
    """The rows of one sheet that hold something."""
    has_merges = survey.totals[_MERGED] > 0  # they are looked for only in xlsx
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
    rows = {
        line: _row(line, list(values), survey.looks.get((name, line), {}), survey, as_shown)
        for line, values in enumerate(sheet.to_python(skip_empty_area=False), 1)
        if values.count("") < len(values)
    }
    # A cell merged downwards, such as a category, belongs to each row beside it.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        for line in range(top + 2, min(bottom + 1, MAX_ROWS) + 1):
            if line in rows and top + 1 in rows and column < len(rows[line].cells):
                rows[line].cells[column] = rows[top + 1].cells[column]
                survey.count(_TEXT, len(rows[line].cells[column]))
    return [row for row in rows.values() if any(row.cells)]


def _row(
    line: int, values: list[object], looks: dict[int, _Look], survey: _Survey, as_shown: bool
) -> Row:
    # calamine leaves out the last columns if they hold only formulas with no result.
    values += [""] * (max(looks, default=0) - len(values))
    cells, faults = list(map(cell_text, values)), {}
    for number, look in looks.items():
        column, value = number - 1, values[number - 1]
        if look.fault:
            faults[column] = look.fault
        elif value != "" and (as_shown or isinstance(value, str) or "%" in look.code + look.text):
            if text := look.text or number_formats.shown(value, look.code):
                cells[column] = text
                survey.count(_TEXT, 0 if look.text else len(text))
            else:
                faults[column] = "has a number format that referee cannot show; type it as text"
    return Row(line, cells, faults)


def _elements(file: IO[bytes], whole: tuple[str, ...]) -> Iterator[Element]:
    """An XML file's elements in order, with no prefix on their names.

    Those named in `whole` come with their content. Any other comes bare, and its content follows
    it, so that the whole of a sheet is never held.
    """
    builder = TreeBuilder()
    found = builder.start("found", {})
    has_content = [False]  # for each element that is open, the innermost last

    def enter(tag: str, attributes: dict[str, str]) -> None:
        name = builder.start(tag.rpartition(":")[2], attributes).tag
        has_content.append(has_content[-1] or name in whole)
        if not has_content[-1]:
            builder.end(name)
        if len(has_content) > _MAX_DEPTH:
            raise ValueError("No workbook is nested so deeply.")

    def leave(tag: str) -> None:
        if has_content.pop():
            builder.end(tag.rpartition(":")[2])

    def refuse_entity(*declaration: object) -> None:
        raise ValueError("A workbook defines no entities.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse_entity
    while chunk := file.read(_CHUNK // 100):
        parser.Parse(chunk)
        yield from found[:-1]  # the last may be unfinished
        del found[:-1]
    parser.Parse(b"", True)
    yield from found


def _look_of(runs: list[_Run]) -> _Look | None:
    """Text without what is struck out, and with its powers marked. None if it is plain."""
    if not any(effect for effect, _ in runs):
        return None
    pieces = []
    for effect, alike in groupby(runs, key=lambda run: run[0]):
        text = "".join(text for _, text in alike)
        if effect != "strike":
            after = text[len(text.rstrip()) :]
            pieces.append(raised_or_lowered(effect, text) + after if effect else text)
    text = re.sub("  +", " ", "".join(pieces)).strip()
    return _Look(text=text) if text else _STRUCK


_PLACE = re.compile(r"([A-Za-z]{1,3})([0-9]+)")
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}


def _survey_xlsx(survey: _Survey) -> None:
    strings: list[_Content] = []
    if "xl/sharedstrings.xml" in survey.parts:
        shared = survey.read("xl/sharedstrings.xml", "si")
        strings = [_xlsx_text(node) for node in shared if node.tag == "si"]
    styles = _xlsx_styles(survey) if "xl/styles.xml" in survey.parts else {}
    links = survey.read("xl/_rels/workbook.xml.rels")
    targets = {link.get("Id"): link.get("Target") for link in links}
    for sheet in [node for node in survey.read("xl/workbook.xml") if node.tag == "sheet"]:
        for key, link in sheet.items():
            if key.endswith(":id") and (target := targets.get(link)):
                part = target[1:] if target[0] == "/" else f"xl/{target}"
                _survey_xlsx_sheet(survey, part, sheet.get("name", ""), strings, styles)


def _xlsx_effect(font: Iterable[Element]) -> str:
    settings = {each.tag: each.get("val", "true") for each in font}
    is_struck = settings.get("strike") in ("true", "1")
    return "strike" if is_struck else _SCRIPTS.get(settings.get("vertAlign", ""), "")


def _xlsx_text(node: Element) -> _Content:
    """One text, whether it is shared or stands in its cell. A pronunciation is passed over."""
    runs = [("", each.text) for each in node.findall("t") if each.text]
    for run in node.findall("r"):
        effect = _xlsx_effect(run.iterfind("rPr/*"))
        runs += [(effect, each.text) for each in run.findall("t") if each.text]
    return sum(len(text) for _, text in runs), _look_of(runs)


def _xlsx_styles(survey: _Survey) -> dict[str, _Look]:
    """By its number, each style that is struck out or changes how a number looks."""
    lists = {each.tag: each for each in survey.read("xl/styles.xml", "numFmts", "fonts", "cellXfs")}
    codes = {str(number): code for number, code in number_formats.BUILT_IN.items()}
    for each in lists.get("numFmts", ()):
        codes[each.attrib["numFmtId"]] = each.get("formatCode", "")
    effects = dict(enumerate(map(_xlsx_effect, lists.get("fonts", ()))))
    looks = {}
    for number, style in enumerate(lists.get("cellXfs", ())):
        code = codes.get(style.get("numFmtId", "0"), number_formats.UNKNOWN)
        if effects.get(int(style.get("fontId", 0))) == "strike":
            looks[str(number)] = _STRUCK
        elif code.lower() not in ("general", "@", ""):
            looks[str(number)] = _Look(code)
    return looks


def _survey_xlsx_sheet(
    survey: _Survey, part: str, name: str, strings: list[_Content], styles: dict[str, _Look]
) -> None:
    line = column = 0
    for node in survey.read(part, "c"):
        if node.tag == "row":
            line, column = int(node.get("r", line + 1)), 0
            if node.get("hidden") in ("1", "true") and line <= MAX_ROWS:
                survey.hidden[name].add(line)
        elif node.tag == "mergeCell":
            lines = [min(int(n), MAX_ROWS) for _, n in _PLACE.findall(node.get("ref", ""))]
            survey.count(_MERGED, max(lines, default=0) - min(lines, default=0))
        elif node.tag == "c":
            at = _PLACE.fullmatch(node.get("r", ""))
            line, column = (int(at[2]), column_number(at[1])) if at else (line, column + 1)
            if len(node):  # a cell that is only coloured in holds nothing
                survey.count_cell(name, line, column)
                length, look = _xlsx_cell(node, strings, styles.get(node.get("s", "0")))
                survey.count(_TEXT, length)
                if look:
                    survey.looks.setdefault((name, line), {})[column] = look


def _xlsx_cell(cell: Element, strings: list[_Content], style: _Look | None) -> _Content:
    kind, value, inline = cell.get("t", "n"), cell.findtext("v", "").strip(), cell.find("is")
    if kind == "s" and value:
        length, rich = strings[int(value)]
    else:
        length, rich = (len(value), None) if inline is None else _xlsx_text(inline)
    has_result = value or (kind == "str" and cell.find("v") is not None)
    if kind == "e":
        return length, _ERROR
    if not has_result and cell.find("f") is not None:
        return length, _UNCALCULATED
    has_style = (value or length) and (style is _STRUCK or kind in ("n", "d"))
    return length, style if has_style else rich


_ODS_CELLS = ("table-cell", "covered-table-cell")
_ODS_SPACES = {"p": "\n", "s": " "}  # a paragraph, and a run of spaces
_ODS_NUMBERS = ("float", "percentage", "currency", "date", "time")
_ODS_CONTENT = ("value", "value-type", "formula")
"""The ends of the names of the attributes that put something in a cell."""


def _survey_ods(survey: _Survey) -> None:
    """In ods, one row or cell may stand for any number of copies of itself."""
    effects: dict[str | None, str] = {}  # by the name of each style
    looks: dict[int, _Look] = {}  # of the present row
    name, lines, columns, is_hidden = "", range(1), range(1), False
    for node in survey.read("content.xml", "style", *_ODS_CELLS):
        if node.tag == "style":
            effects[node.get("style:name")] = _ods_effect(node.find("text-properties"))
        elif node.tag == "table":
            name, lines = node.get("table:name", ""), range(1)
        elif node.tag == "table-row":
            lines = _following(lines, node.get("table:number-rows-repeated"))
            columns, looks = range(1), {}
            is_hidden = node.get("table:visibility", "visible") != "visible"
        elif node.tag in _ODS_CELLS:
            columns = _following(columns, node.get("table:number-columns-repeated"))
            length, look = _ods_cell(node, effects)
            if length:
                survey.count_cell(name, lines[-1], columns[-1])
            spaces = sum(max(int(each.get("text:c", 1)), 0) for each in node.iter("s"))
            survey.count(_TEXT, (length + spaces) * len(lines) * len(columns))
            if length and is_hidden:
                survey.hidden[name].update(lines)
                is_hidden = False  # once is enough for a row
            if look and not looks:  # the row's copies all share its looks
                survey.looks |= {(name, line): looks for line in lines}
            if look:
                looks |= dict.fromkeys(columns, look)


def _following(last: range, repeated: str | None) -> range:
    return range(last.stop, last.stop + int(repeated or 1))


def _ods_effect(properties: Element | None) -> str:
    """A style's position is "super", "sub", or how far it is raised, as in "-33% 58%"."""
    settings = {} if properties is None else properties.attrib
    if settings.get("style:text-line-through-style", "none") != "none":
        return "strike"
    position = settings.get("style:text-position", "0")
    if position.startswith("0"):
        return ""
    return "sub" if position.startswith(("sub", "-")) else "sup"


def _ods_runs(node: Element, effect: str, effects: dict[str | None, str]) -> list[_Run]:
    """The text in a cell or a part of one. A span's own effect outranks the one around it."""
    if node.tag == "span":
        effect = effects.get(node.get("text:style-name")) or effect
    opening = _ODS_SPACES.get(node.tag, "") + (node.text or "")
    runs = [(effect, opening)] if opening else []
    for child in node:
        if child.tag != "annotation":
            runs += _ods_runs(child, effect, effects)
        if child.tail:
            runs.append((effect, child.tail))
    return runs


def _ods_cell(cell: Element, effects: dict[str | None, str]) -> _Content:
    effect, kind = effects.get(cell.get("table:style-name"), ""), cell.get("office:value-type")
    runs = _ods_runs(cell, effect, effects)
    written = "".join(text for _, text in runs)
    shown = written.strip()
    held = [text for key, text in cell.items() if key.endswith(_ODS_CONTENT)]
    if not (shown or held):
        return 0, None
    length = len(written) + sum(map(len, held)) or 1  # calamine makes room for an empty value too
    if cell.get("calcext:value-type") == "error":
        return length, _ERROR
    if "table:formula" in cell.attrib and not kind and not runs:
        return length, _UNCALCULATED
    if kind == "percentage" and not shown:
        shown = f"{cell_text(float(cell.get('office:value', 0)) * 100)}%"
    look = _look_of(runs)
    if look or kind not in _ODS_NUMBERS or not shown:
        return length, look
    is_cut_off = not shown.strip("#")  # its column is too narrow
    return length, _Look(number_formats.UNKNOWN) if is_cut_off else _Look(text=shown)

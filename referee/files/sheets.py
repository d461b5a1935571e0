"""CSV, TSV, xlsx and ods files as numbered rows of text cells."""

import csv
import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from xml.etree import ElementTree

from referee.core.errors import BadInput
from referee.files.text import decode, line_at, read_bytes

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_ROWS = 100_000
MAX_COLUMNS = 200
MAX_UNZIPPED = 200_000_000
HEADER_ROWS = 50  # how far down a header may be

# On a tie the first wins: prose is full of commas, and lists inside a cell use pipes.
_SEPARATORS = "\t;,|"
_ENCODING_ADVICE = "Save it as UTF-8, or name its encoding, as in --encoding windows-1252."
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    name: str  # empty for a text file
    rows: list[Row]
    hidden: bool = False


class _Block(NamedTuple):
    """Workbook cells that hold one value, counted from 1. Only ods has more than one a block."""

    sheet: str
    lines: range
    columns: range
    percent: bool


def read_rows(path: Path, encoding: str | None = None) -> list[Row]:
    """The rows of a file that holds one table, all of the same length."""
    sheets = read_sheets(path, encoding)
    if len(sheets) > 1:
        names = ", ".join(repr(sheet.name) for sheet in sheets)
        raise BadInput(f"{path} has several sheets ({names}); save the one to read on its own.")
    rows = sheets[0].rows if sheets else []
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def read_sheets(path: Path, encoding: str | None = None, format: str | None = None) -> list[Sheet]:
    """Every sheet that holds something. A text file's rows are as long as they were typed."""
    format = format or path.suffix.lower().removeprefix(".")
    if format in ("xls", "xlsb", "numbers"):
        raise BadInput(f"{path}: .{format} files cannot be read; save it as xlsx, ods or CSV.")
    if format in ("xlsx", "xlsm", "ods"):
        sheets = _workbook(path)
    else:
        sheets = [Sheet("", _text_rows(read_text(path, encoding), path, format == "tsv"))]
    return [sheet for sheet in sheets if sheet.rows]


def find_header(
    rows: list[Row], names: Mapping[str, Collection[str]], required: Collection[str]
) -> tuple[int, dict[str, int]] | None:
    """The first row that names every required field, and each field's leftmost column in it."""
    fields = {name_key(name): field for field, usual in names.items() for name in usual}
    for index, row in enumerate(rows[:HEADER_ROWS]):
        found: dict[str, int] = {}
        for column, cell in enumerate(row.cells):
            if cell and (field := fields.get(name_key(cell))):
                found.setdefault(field, column)
        if found and all(field in found for field in required):
            return index, found
    return None


def name_key(name: str) -> str:
    """A column's name without its case, spacing or punctuation."""
    # "Question #" numbers the questions, so it must not pass for "Question".
    folded = unicodedata.normalize("NFKC", name).casefold().replace("#", "no")
    return "".join(filter(str.isalnum, folded))


def column_number(letters: str) -> int:
    """A is 1 and AA is 27."""
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def cell_text(value: object) -> str:
    """A typed value as a person would read it out."""
    if isinstance(value, float):
        return f"{value:.15g}"  # all that a spreadsheet shows; the rest is binary noise
    if isinstance(value, datetime):
        return f"{value.date()} {cell_text(value.time())}".removesuffix(" 00:00")
    if isinstance(value, time):
        return value.isoformat("seconds").removesuffix(":00")
    return str(value).strip()


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, with every line ending in a line feed."""
    raw = read_bytes(path)
    if raw.startswith(b"PK\x03\x04"):
        raise BadInput(f"{path} is not text; if it is a workbook, name it .xlsx or .ods.")
    text = decode(raw, path, encoding or "utf-8", _ENCODING_ADVICE)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = line_at(text, text.index("\0"))
        raise BadInput(
            f"{path}, line {line}: a NUL character is not text. "
            "Remove it, or name the file's encoding, as in --encoding utf-16le."
        )
    return text


def _check_size(path: Path, rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise BadInput(f"{path} goes past the limit of {MAX_ROWS:,} rows; split or shorten it.")
    if columns > MAX_COLUMNS:
        raise BadInput(f"{path} goes past the limit of {MAX_COLUMNS} columns; delete some.")


# Text files


def _text_rows(text: str, path: Path, tabs: bool) -> list[Row]:
    if hint := re.match(r'"?sep=([^"\n])"?[,;\t ]*$', text, re.IGNORECASE | re.MULTILINE):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = "\t" if tabs and "\t" in text else separator_of(text)
    try:
        return _split(text, path, separator, '"')
    except csv.Error as error:
        if separator != "\t":
            raise BadInput(str(error)) from None
    # Tab-separated text is mostly written with no quoting, so a cell may just open with a quote.
    try:
        return _split(text, path, separator, None)
    except csv.Error as error:
        raise BadInput(str(error)) from None


def separator_of(text: str) -> str:
    """The one that splits the most rows, and the most evenly. csv.Sniffer trips on titles."""

    def fit(separator: str) -> tuple[int, int]:
        sample = io.StringIO(text[:100_000])  # under the csv module's limit for one cell
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(filter(None, rows), 200) if len(row) > 1)
        return widths.total(), max(widths.values(), default=0)

    best = max(_SEPARATORS, key=fit)
    return best if any(fit(best)) else ","


def _split(text: str, path: Path, separator: str, quote: str | None) -> list[Row]:
    # Without `strict`, one stray quote swallows the rows below it.
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quotechar=quote,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows: list[Row] = []
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells):
                rows.append(Row(line, cells[:MAX_COLUMNS]))
                _check_size(path, len(rows), len(cells) if any(cells[MAX_COLUMNS:]) else 0)
            line = reader.line_num + 1
    except csv.Error as error:
        fault = (
            "a cell is far too long. Shorten it, or close its quotation mark."
            if "limit" in str(error)
            else "a quotation mark is not closed at the end of its cell. "
            'Put the whole cell in quotes and double those inside it ("").'
        )
        raise csv.Error(f"{path}, line {line}: {fault}") from None
    return rows


# Workbooks


def _workbook(path: Path) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    raw = read_bytes(path)
    damage = (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, OSError)
    try:
        percents = _survey(zipfile.ZipFile(io.BytesIO(raw)), path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets: list[Sheet] = []
        total = 0
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                rows = _sheet_rows(book.get_sheet_by_name(about.name), percents)
                sheets.append(Sheet(about.name, rows, about.visible != SheetVisibleEnum.Visible))
                total += len(rows)
                _check_size(path, total, 0)
    except (*damage, CalamineError, LookupError, RuntimeError, ValueError):
        raise BadInput(
            f"{path} is damaged, has a password or is not a workbook; "
            "save it again as xlsx, ods or CSV."
        ) from None
    return sheets


def _sheet_rows(sheet: "CalamineSheet", percents: set[tuple[str, int, int]]) -> list[Row]:
    name = sheet.name
    rows: dict[int, list[str]] = {}
    for line, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        if values.count("") < len(values):
            rows[line] = [
                f"{cell_text(value * 100)}%"
                if isinstance(value, int | float) and (name, line, column) in percents
                else cell_text(value)
                for column, value in enumerate(values, 1)
            ]
    # A cell merged downwards, such as a category, belongs to each row beside it.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for line in range(top + 2, min(bottom + 1, MAX_ROWS) + 1):
            if line in rows and top + 1 in rows and column < len(rows[line]):
                rows[line][column] = rows[top + 1][column]
    return [Row(line, cells) for line, cells in rows.items() if any(cells)]


def _survey(archive: zipfile.ZipFile, path: Path) -> set[tuple[str, int, int]]:
    """Check a workbook's size, and find the cells that it shows as percentages.

    calamine does neither: it allocates the whole rectangle that the cells span, gigabytes for
    one stray cell, and gives a typed "71%" as 0.71.
    """
    if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED:
        raise BadInput(f"{path} is over the limit of 200 MB unzipped; use a smaller file.")
    percents: set[tuple[str, int, int]] = set()
    blocks = _ods_blocks if "content.xml" in archive.namelist() else _xlsx_blocks
    for sheet, lines, columns, percent in blocks(archive):
        _check_size(path, lines[-1], columns[-1])
        if percent:
            percents.update((sheet, line, column) for line in lines for column in columns)
    return percents


def _xlsx_blocks(archive: zipfile.ZipFile) -> Iterator[_Block]:
    percent_styles = _percent_styles(archive)
    for name, part in _xlsx_parts(archive):
        line = 0
        for _, row in ElementTree.iterparse(archive.open(part)):
            if not row.tag.endswith("}row"):
                continue
            line, column = int(row.get("r", line + 1)), 0
            for cell in row:
                if at := re.fullmatch(r"([A-Za-z]{1,3})([0-9]+)", cell.get("r", "")):
                    line, column = int(at[2]), column_number(at[1])
                else:
                    column += 1
                if len(cell):  # a cell that is only coloured in has no children
                    percent = cell.get("s") in percent_styles
                    yield _Block(name, range(line, line + 1), range(column, column + 1), percent)
            row.clear()


def _xlsx_parts(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Each sheet's name and its file in the archive."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("*/{*}sheet"):
        for key, link in sheet.items():
            if key.endswith("}id") and (target := targets.get(link)):
                yield sheet.get("name", ""), target[1:] if target[0] == "/" else f"xl/{target}"


def _percent_styles(archive: zipfile.ZipFile) -> set[str]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {"9", "10"} | {  # the two built in
        custom.get("numFmtId", "")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        if re.search(r"[0#] ?%", custom.get("formatCode", ""))
    }
    used = styles.iterfind("{*}cellXfs/{*}xf")
    return {str(number) for number, style in enumerate(used) if style.get("numFmtId") in formats}


def _ods_blocks(archive: zipfile.ZipFile) -> Iterator[_Block]:
    name, lines = "", range(1)
    for event, node in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start" and node.tag == f"{_ODS_TABLE}table":
            name, lines = node.get(f"{_ODS_TABLE}name", ""), range(1)
        elif event == "end" and node.tag == f"{_ODS_TABLE}table-row":
            lines, columns = _following(lines, node, "rows"), range(1)
            for cell in node:
                columns = _following(columns, cell, "columns")
                if len(cell) or cell.get(_ODS_TYPE):
                    yield _Block(name, lines, columns, cell.get(_ODS_TYPE) == "percentage")
            node.clear()


def _following(last: range, node: ElementTree.Element, kind: str) -> range:
    return range(last.stop, last.stop + int(node.get(f"{_ODS_TABLE}number-{kind}-repeated", 1)))

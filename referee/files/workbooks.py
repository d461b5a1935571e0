"""The sheets of xlsx and ods files."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from referee.core.errors import BadInput
from referee.files.rows import MAX_ROWS, Row, Sheet, cell_text, check_size, column_number
from referee.files.text import read_bytes

MAX_UNZIPPED = 200_000_000
MAX_SPAN = 2_500_000
"""How many cells the sheets may span if most are empty. Each costs about 40 bytes."""

_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class _Block(NamedTuple):
    """Workbook cells that hold one value, counted from 1. Only ods has more than one a block."""

    sheet: str
    lines: range
    columns: range
    percent: bool


def read_workbook(path: Path) -> list[Sheet]:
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
                check_size(path, total, 0)
    except (*damage, CalamineError, LookupError, RuntimeError, ValueError):
        raise BadInput(
            f"{path} is damaged, has a password or is not a workbook; "
            "save it again as xlsx, ods or CSV."
        ) from None
    return sheets


def _sheet_rows(sheet: CalamineSheet, percents: set[tuple[str, int, int]]) -> list[Row]:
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
    percents: list[_Block] = []
    blocks = _ods_blocks if "content.xml" in archive.namelist() else _xlsx_blocks
    corners: dict[str, tuple[int, int]] = {}
    in_use = 0
    for block in blocks(archive):
        check_size(path, block.lines[-1], block.columns[-1])
        bottom, right = corners.get(block.sheet, (0, 0))
        corners[block.sheet] = max(bottom, block.lines[-1]), max(right, block.columns[-1])
        in_use += 1
        if block.percent:
            percents.append(block)
    if sum(bottom * right for bottom, right in corners.values()) > max(MAX_SPAN, 10 * in_use):
        sheet, (bottom, right) = max(corners.items(), key=lambda each: each[1][0] * each[1][1])
        raise BadInput(
            f"{path}: sheet {sheet!r} is mostly empty, but reaches row {bottom:,} and column "
            f"{right}. Delete the stray cells far from the table, or save it as CSV."
        )
    return {(b.sheet, line, column) for b in percents for line in b.lines for column in b.columns}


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

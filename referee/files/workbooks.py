"""The sheets of xlsx and ods files."""

import io
import zipfile
import zlib
from pathlib import Path
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from referee.core.errors import BadInput
from referee.files import number_formats
from referee.files.rows import MAX_ROWS, Row, Sheet, cell_text, check_size
from referee.files.text import read_bytes
from referee.files.workbook_survey import Look, Survey, survey


def read_workbook(path: Path, *, as_shown: bool) -> list[Sheet]:
    """Without `as_shown`, a number is its bare value, unless it is a percentage."""
    raw = read_bytes(path)
    damage = (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, OSError, OverflowError)
    try:
        surveyed = survey(zipfile.ZipFile(io.BytesIO(raw)), path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets: list[Sheet] = []
        total = 0
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=surveyed.merges_down)
                rows = _sheet_rows(sheet, surveyed, as_shown)
                sheets.append(Sheet(about.name, rows, about.visible != SheetVisibleEnum.Visible))
                total += len(rows)
                check_size(path, total, 0)
    except (*damage, CalamineError, LookupError, RuntimeError, ValueError):
        raise BadInput(
            f"{path} is damaged, has a password or is not a workbook; "
            "save it again as xlsx, ods or CSV."
        ) from None
    return sheets


def _sheet_rows(sheet: CalamineSheet, surveyed: Survey, as_shown: bool) -> list[Row]:
    rows: dict[int, Row] = {}
    name = sheet.name
    for line, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        if values.count("") < len(values):
            looks = surveyed.looks.get((name, line), {})
            if not as_shown:
                looks = {n: look for n, look in looks.items() if "%" in look.code + look.text}
            rows[line] = _row(line, list(values), looks, surveyed)
    # A cell merged downwards, such as a category, belongs to each row beside it.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if surveyed.merges_down else ():
        for line in range(top + 2, min(bottom + 1, MAX_ROWS) + 1):
            if line in rows and top + 1 in rows and column < len(rows[line].cells):
                rows[line].cells[column] = rows[top + 1].cells[column]
                surveyed.count_text(len(rows[line].cells[column]))
    return [row for row in rows.values() if any(row.cells)]


def _row(line: int, values: list[object], looks: dict[int, Look], surveyed: Survey) -> Row:
    cells, unshown = list(map(cell_text, values)), []
    for column, value in enumerate(values):
        if value != "" and (look := looks.get(column + 1)):
            if text := look.text or number_formats.shown(value, look.code):
                cells[column] = text
                surveyed.count_text(0 if look.text else len(text))
            else:
                unshown.append(column)
    return Row(line, cells, tuple(unshown))

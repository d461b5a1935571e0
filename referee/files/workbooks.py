"""The sheets of xlsx and ods files."""

import io
import zipfile
import zlib
from collections.abc import Sequence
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
from referee.files.disk import read_bytes
from referee.files.rows import MAX_ROWS, Row, Sheet, cell_text, check_size
from referee.files.workbook_survey import Look, Survey, survey


def read_workbook(path: Path, widest: int, *, as_shown: bool) -> list[Sheet]:
    """Without `as_shown`, a number is its bare value, unless it is a percentage."""
    raw = read_bytes(path)
    damage = (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, OSError, OverflowError)
    try:
        surveyed = survey(zipfile.ZipFile(io.BytesIO(raw)), path, widest)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets: list[Sheet] = []
        total = 0
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=surveyed.merges_down)
                rows = _sheet_rows(sheet, surveyed, as_shown)
                hidden = [row.line for row in rows if (about.name, row.line) in surveyed.hidden]
                shown = [row for row in rows if (about.name, row.line) not in surveyed.hidden]
                is_hidden = about.visible != SheetVisibleEnum.Visible
                sheets.append(Sheet(about.name, shown, is_hidden, hidden))
                total += len(rows)
                check_size(path, total)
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
                looks = {n: look for n, look in looks.items() if _counts(look, values[n - 1 : n])}
            rows[line] = _row(line, list(values), looks, surveyed)
    # A cell merged downwards, such as a category, belongs to each row beside it.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if surveyed.merges_down else ():
        for line in range(top + 2, min(bottom + 1, MAX_ROWS) + 1):
            if line in rows and top + 1 in rows and column < len(rows[line].cells):
                rows[line].cells[column] = rows[top + 1].cells[column]
                surveyed.count_text(len(rows[line].cells[column]))
    return [row for row in rows.values() if any(row.cells)]


def _counts(look: Look, value: Sequence[object]) -> bool:
    """Whether a look matters where numbers are wanted bare."""
    is_text = all(isinstance(each, str) for each in value)
    return is_text or bool(look.fault) or "%" in look.code + look.text


def _row(line: int, values: list[object], looks: dict[int, Look], surveyed: Survey) -> Row:
    # calamine leaves out the last columns if they hold only formulas with no result.
    values += [""] * (max(looks, default=0) - len(values))
    cells, faults = list(map(cell_text, values)), {}
    for number, look in looks.items():
        column, value = number - 1, values[number - 1]
        if look.fault:
            faults[column] = look.fault
        elif value != "" and (text := look.text or number_formats.shown(value, look.code)):
            cells[column] = text
            surveyed.count_text(0 if look.text else len(text))
        elif value != "":
            faults[column] = "has a number format that referee cannot show; type it as text"
    return Row(line, cells, faults)

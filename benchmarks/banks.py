"""Reading 50,000 questions against 5,000, in every format."""

import json
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import openpyxl

from benchmarks.measuring import in_turns, peak_megabytes, referee, row, running

SIZES, TURNS = (5000, 50_000), 3
HEADER = ("question", "a", "b", "c", "answer")
_ODS = "urn:oasis:names:tc:opendocument:xmlns"

Sum = tuple[str, str, str, str]
"""A question and three choices, of which the second is right."""


def _rows(sums: list[Sum]) -> list[tuple[str, ...]]:
    return [HEADER, *((*each, "B") for each in sums)]


def _text(pattern: str, opening: str = "", closing: str = "") -> Callable[[Path, list[Sum]], None]:
    def write(path: Path, sums: list[Sum]) -> None:
        path.write_text(opening + "".join(pattern.format(*each) for each in sums) + closing)

    return write


def _json(path: Path, sums: list[Sum]) -> None:
    records = [{"question": text, "answers": choices, "solution": 1} for text, *choices in sums]
    path.write_text(json.dumps(records))


def _xlsx(path: Path, sums: list[Sum]) -> None:
    book = openpyxl.Workbook()
    for cells in _rows(sums):
        book.active.append(cells)
    book.save(path)


def _ods(path: Path, sums: list[Sum]) -> None:
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = ("".join(map(cell.format, cells)) for cells in _rows(sums))
    table = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    spaces = " ".join(f'xmlns:{name}="{_ODS}:{name}:1.0"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sums">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


_MOODLE = (
    '<question type="multichoice"><questiontext format="html"><text>{}</text></questiontext>'
    + "".join(f'<answer fraction="{n}"><text>{{}}</text></answer>' for n in (0, 100, 0))
    + "</question>\n"
)
WRITERS = {
    "csv": _text("{},{},{},{},B\n", ",".join(HEADER) + "\n"),
    "txt": _text("<b>{0}</b>\t{2}\n", "#separator:tab\n#html:true\n"),
    "xlsx": _xlsx,
    "ods": _ods,
    "toml": _text('[[question]]\ntext = "{0}"\nchoices = ["{1}", "{2}", "{3}"]\nanswer = "{2}"\n'),
    "json": _json,
    "gift": _text("{} {{~{} ={} ~{}}}\n\n"),
    "aiken": _text("{}\nA. {}\nB. {}\nC. {}\nANSWER: B\n\n"),
    "xml": _text(_MOODLE, "<quiz>", "</quiz>"),
}


def _checking(folder: str, extension: str, size: int) -> list[str]:
    path = Path(folder, f"{size}.{extension}")
    sums = [(f"What is {n} plus one?", f"{n}", f"{n + 1}", f"{n + 2}") for n in range(size)]
    WRITERS[extension](path, sums)
    words = [*referee("bank check"), str(path)]
    printed = subprocess.run(words, check=True, capture_output=True, text=True).stdout
    assert f"Read {size:,} questions" in printed, printed
    return words


def _stray_cell(folder: str, far: str, status: int) -> float:
    book, path = openpyxl.Workbook(), Path(folder, "stray.xlsx")
    for cells in (("question", "answer"), ("Capital of Peru?", "Lima")):
        book.active.append(cells)
    book.active[far] = "x"
    book.save(path)
    return peak_megabytes([*referee("bank check"), str(path)], status)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for extension in WRITERS:
            few, many = (_checking(folder, extension, size) for size in SIZES)
            small, large = in_turns([running(few), running(many)], TURNS)
            name = "Anki" if extension == "txt" else extension
            figure = f"{large:.1f} s, {large / small:.1f} × 5,000; {peak_megabytes(many):.0f} MB"
            row(f"`bank check` on 50,000 questions, {name}", figure, "≤ 12 ×", large <= 12 * small)
        strays = (("the farthest that is read", "Y100000", 0), ("refused", "GR100000", 2))
        for what, far, status in strays:
            peak = _stray_cell(folder, far, status)
            row(f"An xlsx with a stray cell, {what}", f"{peak:.0f} MB", "< 200 MB", peak < 200)

"""Small workbooks that would unfold into gigabytes."""

import subprocess
import sys
import zipfile

import pytest

from tests.driving import ROOT
from tests.files.test_sheets import cells, ods_file

LONG = "x" * 30_000
# Each cap is on reading the file, and starts from what the imports have used.
CAPPED = """
import math, resource, sys, time
from pathlib import Path
import referee.files.workbooks
from referee.banks.read import read_bank
from referee.core.errors import BadInput
seconds = math.ceil(time.process_time()) + 2
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
resource.setrlimit(resource.RLIMIT_AS, (200_000_000, 200_000_000))
try:
    read_bank(Path(sys.argv[1]))
except BadInput as refusal:
    print(refusal)
"""


def xlsx_file(folder, pieces, strings=""):
    link = '<Relationship Id="r1" Type="{}/worksheet" Target="worksheets/s.xml"/>'
    space = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    sheets = '<sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets>'
    book = f'<Relationship Id="r1" Type="{space}/officeDocument" Target="xl/workbook.xml"/>'
    with zipfile.ZipFile(folder / "t.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{book}</Relationships>")
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{space}">{sheets}</workbook>')
        links = f"<Relationships>{link.format(space)}</Relationships>"
        archive.writestr("xl/_rels/workbook.xml.rels", links)
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{strings}</t></si></sst>")
        with archive.open("xl/worksheets/s.xml", "w") as sheet:
            for piece in ["<worksheet>", *pieces, "</worksheet>"]:
                sheet.write(piece.encode())
    return folder / "t.xlsx"


SHARED = '<row><c t="s"><v>0</v></c></row>'


def repeated_cell(folder, text=LONG):
    return ods_file(
        folder,
        '<table:table-row table:number-rows-repeated="50000"><table:table-cell '
        f'office:value-type="string"><text:p>{text}</text:p></table:table-cell></table:table-row>',
    )


def repeated_spaces(folder):
    return repeated_cell(folder, '<text:s text:c="30000"/>')


def only_spaces(folder):
    cell = '<table:table-cell><text:p><text:s text:c="900000000"/></text:p></table:table-cell>'
    return ods_file(folder, f"<table:table-row>{cell}</table:table-row>")


def shared_string(folder):
    return xlsx_file(folder, ["<sheetData>", SHARED * 50_000, "</sheetData>"], LONG)


def empty_cells(folder):
    return xlsx_file(folder, ["<sheetData><row>", *["<c/>" * 100_000] * 200, "</row></sheetData>"])


def merged_ranges(folder):
    merged = '<mergeCell ref="A1:A100000"/>' * 20_000
    return xlsx_file(folder, [f"<sheetData>{SHARED}</sheetData><mergeCells>{merged}</mergeCells>"])


def merged_text(folder):
    rows = SHARED + "<row><c/><c><v>1</v></c></row>" * 5000
    merged = '<mergeCells><mergeCell ref="A1:A5001"/></mergeCells>'
    return xlsx_file(folder, [f"<sheetData>{rows}</sheetData>{merged}"], LONG)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (repeated_cell, "50 million characters"),
        (repeated_spaces, "50 million characters"),
        (only_spaces, "50 million characters"),
        (shared_string, "50 million characters"),
        (merged_text, "50 million characters"),
        (empty_cells, "10 million cells"),
        (merged_ranges, "2.5 million rows in merged cells"),
    ],
)
def test_it_is_refused_under_a_cap_on_memory_and_time(tmp_path, make, limit):
    command = [sys.executable, "-c", CAPPED, str(make(tmp_path))]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert f"limit of {limit}" in done.stdout


def test_a_carriage_return_is_not_left_as_its_escape(tmp_path):
    inline = '<row><c t="inlineStr"><is><t>c_x000D_\nd</t></is></c></row>'
    path = xlsx_file(tmp_path, [f"<sheetData>{SHARED}{inline}</sheetData>"], "a_x000D_\nb")
    assert cells(path) == [["a\r\nb"], ["c\r\nd"]]

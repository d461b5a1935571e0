import datetime
import zipfile
from pathlib import Path

import openpyxl  # type: ignore[import-untyped]
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from referee.core.errors import BadInput
from referee.files.rows import Row
from referee.files.sheets import read_sheets

TABLE = [["name", "cost"], ["Café, large", "4"]]


def text_file(folder: Path, text: str, name: str = "t.csv", encoding: str = "utf-8") -> Path:
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def saved(book: openpyxl.Workbook, folder: Path) -> Path:
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def ods_file(folder: Path, rows: str) -> Path:
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(folder / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return folder / "t.ods"


def read_rows(path, encoding=None):
    (sheet,) = read_sheets(path, encoding)
    return sheet.rows


def cells(path: Path, encoding: str | None = None) -> list[list[str]]:
    return [row.cells for row in read_rows(path, encoding)]


@pytest.mark.parametrize(
    "text",
    [
        'name,cost\n"Café, large",4\n',
        'name, cost\r\n "Café, large", 4 \r\n,\r\n',
        "name;cost\rCafé, large;4",
        "\ufeffname\tcost\n\nCafé, large\t4\n",
        "name|cost\nCafé, large|4\n",
        "sep=:\nname:cost\nCafé, large:4\n",
    ],
)
def test_separators_and_line_ends(tmp_path: Path, text: str) -> None:
    assert cells(text_file(tmp_path, text)) == TABLE


def test_rows_keep_the_line_they_start_on(tmp_path: Path) -> None:
    path = text_file(tmp_path, 'sep=,\nTitle\n\n"two\nlines",b\nc,d\n')
    assert read_rows(path) == [
        Row(2, ["Title"]),
        Row(4, ["two\nlines", "b"]),
        Row(6, ["c", "d"]),
    ]


def test_a_stray_quote_does_not_swallow_rows(tmp_path: Path) -> None:
    with pytest.raises(BadInput, match="line 2: a quotation mark"):
        read_rows(text_file(tmp_path, 'a,b\n"c,d\ne,f\n'))


def test_tab_separated_cells_may_open_with_a_quote(tmp_path: Path) -> None:
    assert cells(text_file(tmp_path, '"Hi" means?\tHello\n', "t.tsv")) == [['"Hi" means?', "Hello"]]


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16le"])
def test_other_encodings_must_be_named(tmp_path: Path, encoding: str) -> None:
    path = text_file(tmp_path, "name;cost\nCafé, large;4\n", encoding=encoding)
    with pytest.raises(BadInput, match="--encoding"):
        read_rows(path)
    assert cells(path, encoding) == TABLE


@pytest.mark.parametrize(
    ("text", "limit"),
    [("a,b\n" * 100_001, "100,000 rows"), ("a," * 200 + "a", "200 columns")],
    ids=["rows", "columns"],
)
def test_text_limits(tmp_path: Path, text: str, limit: str) -> None:
    with pytest.raises(BadInput, match=limit):
        read_rows(text_file(tmp_path, text))


def test_a_row_past_the_limit_is_not_tried_again_without_its_quotes(tmp_path: Path) -> None:
    text = "a\t" * 150 + '"two\nlines"' + "\ta" * 150
    with pytest.raises(BadInput, match="200 columns"):
        read_rows(text_file(tmp_path, text, "t.tsv"))


def test_workbook_values_read_as_shown(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    book.active.append([])
    book.active.append([None, 4.0, 2.5, True, datetime.date(1969, 7, 20), datetime.time(9), 0.71])
    book.active["G2"].number_format = "0%"
    book.active["XFD900000"].number_format = "0%"  # formatted, but empty
    assert read_rows(saved(book, tmp_path)) == [
        Row(2, ["", "4", "2.5", "True", "1969-07-20", "09:00", "71%"])
    ]


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    book.active.append(["Spells", "a"])
    book.active.append([None, "b"])
    book.active.merge_cells("A1:A2")
    assert cells(saved(book, tmp_path)) == [["Spells", "a"], ["Spells", "b"]]


def test_every_sheet_that_holds_something_is_read(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    book.active.append(["a"])
    book.create_sheet("Blank")
    assert cells(saved(book, tmp_path)) == [["a"]]
    book.create_sheet("More").append(["b"])
    path = saved(book, tmp_path)
    assert [sheet.name for sheet in read_sheets(path)] == ["Sheet", "More"]


@pytest.mark.parametrize(
    ("far", "limit"),
    [("ALL90000", "200 columns"), ("B100001", "100,000"), ("GR90000", "mostly empty")],
)
def test_a_small_workbook_with_a_huge_range(tmp_path: Path, far: str, limit: str) -> None:
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[far] = "x"
    with pytest.raises(BadInput, match=limit):
        read_rows(saved(book, tmp_path))


def test_ods(tmp_path: Path) -> None:
    rows = (
        '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell office:value-type="float" office:value="4"/>'
        '<table:table-cell office:value-type="percentage" office:value="0.5"/>'
        '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
    )
    assert read_rows(ods_file(tmp_path, rows)) == [Row(3, ["4", "50%"])]


def test_xlsx_text_keeps_its_powers_and_loses_what_is_struck_out(tmp_path: Path) -> None:
    raised, struck = InlineFont(vertAlign="superscript"), InlineFont(strike=True)
    book = openpyxl.Workbook()
    text = CellRichText("10", TextBlock(raised, "2"), TextBlock(struck, " or so"))
    book.active.append([text, "gone", "#DIV/0!", "=1+1"])
    book.active["B1"].font = Font(strike=True)
    (row,) = read_rows(saved(book, tmp_path))
    assert row.cells[0] == "10^2"
    for column, fault in enumerate(["struck out", "an error", "no result"], 1):
        assert fault in row.faults[column]


def test_ods_text_keeps_its_powers_and_its_hidden_rows_are_listed(tmp_path: Path) -> None:
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties style:{setting}/></style:style>'
        for name, setting in [("low", 'text-position="sub"'), ("x", 'text-line-through-style="s"')]
    )
    cell = (
        '<table:table-cell office:value-type="string"><text:p>H<text:span text:style-name="low">2'
        '</text:span>O<text:span text:style-name="x">?</text:span></text:p></table:table-cell>'
    )
    rows = "".join(
        f'<table:table-row table:number-rows-repeated="2" table:visibility="{visibility}">'
        f"{cell}</table:table-row>"
        for visibility in ("visible", "collapse")
    )
    (sheet,) = read_sheets(ods_file(tmp_path, styles + rows))
    assert (sheet.rows, sheet.hidden_lines) == ([Row(1, ["H₂O"]), Row(2, ["H₂O"])], [3, 4])


def test_a_small_ods_with_a_huge_range(tmp_path: Path) -> None:
    rows = (
        '<table:table-row table:number-rows-repeated="90000"><table:table-cell office:value="1" '
        'office:value-type="float" table:number-columns-repeated="1000"/></table:table-row>'
    )
    with pytest.raises(BadInput, match="200 columns"):
        read_rows(ods_file(tmp_path, rows))


def test_a_stray_ods_cell_counts_even_if_its_text_is_empty(tmp_path: Path) -> None:
    rows = (
        '<table:table-row table:number-rows-repeated="900000">'
        '<table:table-cell office:value-type="string"/></table:table-row>'
    )
    with pytest.raises(BadInput, match="100,000 rows"):
        read_rows(ods_file(tmp_path, rows))


def test_text_named_as_a_workbook(tmp_path: Path) -> None:
    with pytest.raises(BadInput, match="not a workbook"):
        read_rows(text_file(tmp_path, "a,b\n", "t.xlsx"))

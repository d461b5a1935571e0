from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from referee.banks.read import read_bank
from referee.files.number_formats import shown
from referee.games.strike.card_file.reading import read_cards
from tests.files.test_sheets import cells, ods_file, saved


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (2 / 3, "0%", "67%"),
        (0.125, "0.0 %", "12.5 %"),
        (3.1, "0.00", "3.10"),
        (2.675, "0.00", "2.68"),
        (2.5, "0", "3"),
        (7, "000", "007"),
        (0.5, "#.0#", ".5"),
        (1e15, "0", "1000000000000000"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-5, "0_);[Red]\\(0\\)", "(5)"),
        (5, "0.00\\ [$€-407]", "5.00 €"),
        (5, 'General" km"', "5 km"),
        (5, '0"%"', "5%"),
        (6.02e23, "0.00E+00", "6.02E+23"),
        (0.0009999, "0.0E+00", "1.0E-03"),
        (date(1969, 7, 20), "mmmm yyyy", "July 1969"),
        (date(1969, 7, 2), "[$-409]dd/mm/yy;@", "02/07/69"),
        (datetime(1969, 7, 20, 20, 17), "d mmm, h:mm AM/PM", "20 Jul, 8:17 PM"),
        (time(0, 3, 59), "mm:ss", "03:59"),
        (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
        (0.5, "# ?/?", None),
        (5, "[>1]0;0.0", None),
        (5551234, "000-0000", None),
        (5000, "0,", None),
        (date(1969, 7, 20), "[$-407]mmmm yyyy", None),
    ],
)
def test_a_value_in_its_format(value, code, text):
    assert shown(value, code) == text


def workbook(folder, header, *rows):
    """Each row is a text, a number and the number's format."""
    book = openpyxl.Workbook()
    book.active.append(header)
    for line, (text, number, code) in enumerate(rows, 2):
        book.active.append([text, number])
        book.active.cell(line, 2).number_format = code
    return saved(book, folder)


def test_an_answer_is_read_as_shown_or_its_cell_is_named(tmp_path):
    rows = [("Python?", 3.1, "0.00"), ("Half?", 0.5, "# ?/?"), ("Bond?", 7, "000")]
    bank = read_bank(workbook(tmp_path, ["Question", "Answer"], *rows))
    assert [question.answers for question in bank.questions] == [("3.10",), ("007",)]
    assert "cell B3" in bank.skipped[0].why and "type it as text" in bank.skipped[0].why


def test_a_cards_stat_is_its_value_however_it_is_shown(tmp_path):
    path = workbook(tmp_path, ["Name", "HP"], ("Mole", 3, '0" HP"'))
    assert read_cards(path).shelves["card"] == {"Mole": {"hp": 3}}


def test_ods_keeps_the_text_that_a_number_shows(tmp_path):
    cell = (
        '<table:table-cell office:value-type="float" office:value="3.1">'
        "<office:annotation><text:p>Sure?</text:p></office:annotation>"
        "<text:p>3,10</text:p></table:table-cell>"
    )
    assert cells(ods_file(tmp_path, f"<table:table-row>{cell}</table:table-row>")) == [["3,10"]]

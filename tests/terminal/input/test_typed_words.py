"""Commands and paths as they are typed, pasted or dragged into a prompt."""

from pathlib import Path

import pytest

from referee.core.errors import BadInput
from referee.terminal.input.typed_words import path, paths_beginning, split
from tests.driving import not_on_windows


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"report -o reports\night.html", ["report", "-o", r"reports\night.html"]),
        (r'bank add "C:\My Files\b.csv"', ["bank", "add", r"C:\My Files\b.csv"]),
        (r"bank add ..\b.csv", ["bank", "add", r"..\b.csv"]),
        ("bank add '/home/ann/my bank.csv' ", ["bank", "add", "/home/ann/my bank.csv"]),
        ("note it's #1", ["note", "it's", "#1"]),
        ("note ''", ["note", ""]),
    ],
)
def test_a_line_is_split_alike_on_every_system(line, words, windows):
    assert split(line, windows) == words


def test_a_backslash_escapes_a_sign_except_on_windows():
    assert split(r"/Users/ann/My\ Bank\ \(2\).csv", False) == ["/Users/ann/My Bank (2).csv"]
    assert split(r"'/home/ann'\''s.csv'", False) == ["/home/ann's.csv"]
    assert split(r"\\server\(old)\b.csv", True) == [r"\\server\(old)\b.csv"]


def test_an_open_quotation_mark_is_refused():
    with pytest.raises(BadInput, match="not closed"):
        split('note "Good night')


@pytest.mark.parametrize(
    "typed", ["my bank.csv", '"my bank.csv"', "'my bank.csv' ", "& 'my bank.csv'"]
)
def test_a_prompt_for_one_file_needs_no_quotes_and_drops_any(typed):
    assert path(typed) == "my bank.csv"


@not_on_windows("backslash escapes")
def test_a_file_that_exists_is_taken_as_typed():
    assert path(r"my\ bank.csv") == "my bank.csv"
    Path("Ann's_and_Bo's.csv").touch()
    assert path("Ann's_and_Bo's.csv") == "Ann's_and_Bo's.csv"


def test_tab_finds_files_in_any_letter_case():
    Path("banks").mkdir()
    Path("banks/Night.csv").touch()
    assert paths_beginning("banks/ni") == ["banks/Night.csv"]
    assert paths_beginning("nowhere/ni") == []

"""What the cells of a column look like, going by their values and not by any language's words."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar
from unicodedata import east_asian_width

from referee.files.outlines import are_row_numbers
from referee.files.sheets import name_key

T = TypeVar("T")

_CODE = re.compile(r"[^\W\d_]{1,8}[-_#. ]?[0-9]{1,6}(?:[-_.][0-9]+)?[.)]?")
_LETTERS = re.compile(r"\(?[A-J][.)]?(?:[,; ]+[A-J])*", re.IGNORECASE)


def most(items: Sequence[T], test: Callable[[T], object]) -> bool:
    """Whether more than half of the items pass a test."""
    return 2 * sum(1 for item in items if test(item)) > len(items)


def is_asking(cell: str) -> bool:
    return cell.endswith(("?", "？", "؟"))


def is_sentence(cell: str) -> bool:
    """Chinese and Japanese have no spaces, and about two characters to a word."""
    if is_asking(cell) or len(cell.split()) > 2:
        return True
    return not cell.isascii() and sum(east_asian_width(each) == "W" for each in cell[:40]) > 5


def is_letter(cell: str) -> bool:
    """Whether a cell could be the letters of one or more choices."""
    return _LETTERS.fullmatch(cell) is not None


def is_code(cell: str) -> bool:
    """Whether a cell is a word and a number, as "Q7" and "Round 2" are."""
    return _CODE.fullmatch(cell) is not None


def are_codes(cells: Sequence[str]) -> bool:
    """Whether a column numbers its rows. Codes share their words, as H2 and CO2 do not."""
    words = {re.sub("[0-9]", "", cell) for cell in cells}
    return are_row_numbers(cells) or (most(cells, is_code) and 2 * len(words) <= len(cells) + 1)


def repeats(cells: Sequence[str]) -> bool:
    """Whether a column holds a few values, each several times."""
    filled = [cell for cell in cells if cell]
    return 0 < 2 * len(set(filled)) <= len(filled)


def are_labels(cells: Sequence[str]) -> bool:
    """Whether a column holds a few categories or tags, which could not well be answers."""
    words = {word for cell in cells for word in cell.split()}
    is_few = repeats(cells) or 2 * len(words) <= len(cells) + 1
    # Two words, such as Fact and Myth, may be answers.
    are_verdicts = len(set(cells)) == 2 and all(map(str.isalpha, cells))
    are_marks = most(cells, lambda cell: cell.isdigit() or is_letter(cell) or cell == "True")
    return len(cells) > 1 and is_few and not (are_verdicts or are_marks or most(cells, is_asking))


def series_in(titles: Sequence[str]) -> range:
    """The longest run of columns that are headed in order, as "Wahl A" and "Wahl B" are."""
    keys = [name_key(title) for title in titles]
    longest, start = range(0), 0
    for column in range(1, len(keys)):
        steps = [ord(b) - ord(a) for a, b in zip(keys[column - 1], keys[column], strict=False)]
        if len(keys[column - 1]) != len(keys[column]) or list(filter(None, steps)) != [1]:
            start = column
        elif column + 1 - start > len(longest):
            longest = range(start, column + 1)
    return longest

"""Doubts about which column is which: the checks on a reading, and the reading to suggest instead.

A check never chooses another reading, and is left out once --columns names the field that it is
about. A suggestion is never taken unasked.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar
from unicodedata import east_asian_width

from referee.banks.columns import ColumnRoles, split_list, usual
from referee.banks.question import Found, Parsed, fold
from referee.core.values import quoted
from referee.files.columns import Mapped, NotUnderstood, Preview, are_row_numbers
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
    """Whether a cell asks or has three words. In Chinese and Japanese, two characters make one."""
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


_NO_CHOICES = "If it has none, add --columns choices= with nothing after it"
_SAMPLE = 500
_ENOUGH = 8
"""From this many questions up, the answers are expected to reach the first and last choices."""


def check(found: Sequence[Found], told: Collection[str], *, has_header: bool = True) -> None:
    """Raise NotUnderstood if the entries look as if their columns were mistaken."""
    entries = [each for each in found[:_SAMPLE] if isinstance(each, Parsed) and any(each.answers)]
    doubt = _about_rows(entries)
    if "question" not in told:
        doubt = _about_questions(entries, has_header) or doubt
    if not {"choices", "wrong"} & set(told):
        doubt = doubt or _about_missing_choices(entries)
    if not has_header:
        has_choices = most(entries, lambda entry: entry.choices)
        doubt = doubt or (_about_choices if has_choices else _about_other_columns)(entries)
    if doubt:
        raise NotUnderstood(doubt)


def check_header(titles: Sequence[str], layout: ColumnRoles, told: Collection[str]) -> None:
    """Raise NotUnderstood if unknown columns are headed in order, and no choices were found."""
    known = {column for columns in layout.fields.values() for column in columns}
    series = series_in(["" if n in known else title for n, title in enumerate(titles)])
    has_choices = layout.fields["choices"] or layout.fields["wrong"]
    if series and not has_choices and not {"choices", "wrong"} & set(told):
        first = quoted(titles[series[0]])
        raise NotUnderstood(f"{first} and the columns after it may be its choices. {_NO_CHOICES}")


def _columns(rows: Iterable[Sequence[str]]) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def _about_rows(entries: list[Parsed]) -> str:
    answers: dict[str, set[tuple[str, ...]]] = {}
    for entry in entries:
        answers.setdefault(entry.text, set()).add(() if entry.choices else entry.answers)
    if most(list(answers.values()), lambda given: len(given) > 1):
        return (
            "the same question stands on several rows, with different answers. "
            "If each row is one choice, put a question's choices side by side in one row"
        )
    return ""


def _about_questions(entries: list[Parsed], has_header: bool) -> str:
    texts = [entry.text for entry in entries]
    if are_codes(texts):
        return "what would be its questions are only row numbers or codes"
    rivals = _columns(entry.unread for entry in entries)
    if has_header:
        is_outdone = not most(texts, is_sentence) and any(most(c, is_asking) for c in rivals)
    else:
        choices = _columns(entry.choices for entry in entries)
        rivals += choices or [tuple(entry.answers[0] for entry in entries)]
        is_outdone = any(
            not most(texts, test) and sum(most(column, test) for column in columns) == 1
            for test, columns in ((is_asking, rivals), (is_sentence, choices))
        )
    return "another column looks more like its questions" if is_outdone else ""


def _about_missing_choices(entries: list[Parsed]) -> str:
    def others(entry: Parsed) -> list[str]:
        cells = () if entry.choices else filter(None, entry.unread)
        return [fold(item) for cell in cells for item in split_list(cell)]

    def is_a_mark(entry: Parsed) -> bool:
        answer, count = entry.answers[0], len(others(entry))
        is_number = answer.isdecimal() and len(answer) < 3 and int(answer) <= count
        return count > 1 and (is_letter(answer) or is_number)

    if most(entries, is_a_mark):
        return f"its answers are letters or small numbers, but no choices were found. {_NO_CHOICES}"
    if most(entries, lambda entry: fold(entry.answers[0]) in others(entry)):
        return "its answers also stand in columns that are not known, which may be its choices"
    return ""


def _about_choices(entries: list[Parsed]) -> str:
    """With no header, the doubt that a category or a score has passed for one of the choices."""
    columns = _columns(entry.choices for entry in entries)
    if any(map(repeats, columns)) and not all(map(repeats, columns)):
        return "a column of what would be its choices repeats itself, as a category does"
    places = {place_of_answer(entry.answers[0], entry.choices) for entry in entries}
    # A column too many moves every letter away from the last choice, wherever it stands.
    by_letter = most(entries, lambda entry: is_letter(entry.answers[0]))
    ends = {len(columns) - 1} if by_letter else {0, len(columns) - 1}
    if len(entries) >= _ENOUGH and not ends <= places:
        return "a column of what would be its choices is never the answer, so it may be no choice"
    return ""


def place_of_answer(answer: str, choices: Sequence[str]) -> int | None:
    """Which one of the choices an answer spells out or gives the letter of, from 0."""
    if is_letter(answer):
        place = max(ord(letter) for letter in answer.upper() if letter.isalpha()) - ord("A")
        if place < len(choices):
            return place
    return choices.index(answer) if choices.count(answer) == 1 else None


def _about_other_columns(entries: list[Parsed]) -> str:
    """With no header and no choices, the doubt that a column that is not read is the answer."""
    others = [column for column in _columns(entry.unread for entry in entries) if any(column)]
    are_harmless = all(are_codes(column) or are_labels(column) for column in others)
    if others and (not are_harmless or are_labels([entry.answers[0] for entry in entries])):
        return "it has no header, and more than one column could hold its answers"
    return ""


_Columns = dict[str, Sequence[str]]
"""Each column's values, by the name that --columns has for it."""

_LIST = re.compile(r"\s*[;|\n]\s*")


def best_guess(outline: Preview) -> Mapped:
    """The question's column, and the answer's and the choices' where little else could be meant."""
    titles, columns = _candidates(outline)
    question = max(columns, key=lambda name: _likeness(columns[name]), default="")
    if not question:
        return {}
    names = list(columns)
    # What stands before a question is a category or a title, unless nothing follows it.
    rest = {n: columns[n] for n in names[names.index(question) + 1 :] or names[:-1]}
    listed = [name for name, cells in rest.items() if most(cells, _LIST.search)]
    series = [list(titles)[n] for n in series_in(list(titles.values()))]
    choices = listed[:1] or [name for name in series if name != question]
    rest = {name: cells for name, cells in rest.items() if name not in choices}
    offered = [columns[name] for name in choices if name in columns]
    named = [n for n in columns if usual(titles.get(n, "")).role in ("correct", "index", "answer")]
    others = {name: offered or [rest[n] for n in rest if n != name] for name in rest}
    pointing = [name for name in rest if _points(rest[name], others[name])]
    varied = [name for name in rest if _varies(rest[name]) and name not in pointing[-1:]]
    numbers = [name for name in rest if _are_positions(rest[name], len(choices or varied))]
    guess = {"question": [question]}
    # Among several columns of small numbers, choices cannot be told from levels and points.
    is_numeric = sum(most(cells, str.isdigit) for cells in rest.values()) > 2
    if pointing and (choices or len(varied) > 1):
        return guess | {"answer": pointing[-1:], "choices": choices or varied}
    if choices and len(rest) == 1 and not varied:
        return guess | {"answer": list(rest), "choices": choices}
    if len(varied) == 1 and not (is_numeric or pointing or (choices and numbers)):
        return guess | {"answer": varied} | ({"wrong": choices} if choices else {"choices": []})
    if len(numbers) == 1 and not (choices and varied) and not set(named) - set(numbers):
        return guess | {"answer": numbers, "choices": choices or varied}
    return guess


def _candidates(outline: Preview) -> tuple[dict[str, str], _Columns]:
    """The columns' titles, and the values of those that are neither row numbers nor formulas."""
    columns = outline.columns
    titles = {name: name for name in columns}
    if outline.what == "column":
        first = {name: cells[0] for name, cells in columns.items()}
        is_header = not any(is_asking(cell) or cell.isdigit() for cell in first.values())
        is_header &= all(len(cells) > 1 for cells in columns.values())
        titles = first if is_header else {}
        columns = {n: cells[is_header:] for n, cells in columns.items() if titles.get(n, n)}
    return titles, {
        name: cells
        for name, cells in columns.items()
        if not are_codes(cells) and not most(cells, lambda cell: cell.startswith("="))
    }


def _likeness(cells: Sequence[str]) -> tuple[int, int, int]:
    """How much a column looks like questions."""
    texts = [cell for cell in cells if not _LIST.search(cell)]
    return sum(map(is_asking, cells)), sum(map(is_sentence, set(texts))), sum(map(len, texts))


def _points(cells: Sequence[str], others: list[Sequence[str]]) -> bool:
    """Whether nearly every cell is a choice's letter, or a text that the other columns hold."""
    rows = zip(cells, *others, strict=True)
    fits = [is_letter(cell) or cell in _LIST.split("|".join(row)) for cell, *row in rows]
    return bool(others) and 4 * sum(fits) >= 3 * len(fits)


def _varies(cells: Sequence[str]) -> bool:
    """Whether a column is unlike categories, levels and points, which repeat."""
    filled = [cell for cell in cells if cell]
    is_small = all(cell.isdigit() and len(cell) < 2 for cell in filled)
    return not is_small and 5 * len(set(filled)) > 4 * len(filled)


def _are_positions(cells: Sequence[str], count: int) -> bool:
    """Whether a column's numbers reach each of so many choices. Points seldom do."""
    return count > 1 and set(cells) in ({str(n + base) for n in range(count)} for base in (0, 1))

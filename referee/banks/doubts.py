"""The checks that a reading of a file must pass. They never choose another reading.

A check is left out once --columns names the field that it is about.
"""

from collections.abc import Collection, Sequence
from itertools import zip_longest

from referee.banks.cells import split_list
from referee.banks.columns import Layout
from referee.banks.entry import Entry, Found, fold
from referee.banks.patterns import (
    are_codes,
    are_labels,
    is_asking,
    is_letter,
    is_sentence,
    most,
    repeats,
    series_in,
)
from referee.banks.question import NotUnderstood
from referee.core.values import quoted

_NO_CHOICES = "If it has none, add --columns choices= with nothing after it"
_SAMPLE = 500
_ENOUGH = 8
"""From this many questions up, the answers are expected to reach the first and last choices."""


def check(found: Sequence[Found], told: Collection[str], *, has_header: bool = True) -> None:
    """Raise NotUnderstood if the entries look as if their columns were mistaken."""
    entries = [each for each in found[:_SAMPLE] if isinstance(each, Entry) and any(each.answers)]
    doubt = _about_rows(entries)
    if "question" not in told:
        doubt = _about_questions(entries, has_header) or doubt
    if not {"choices", "wrong"} & set(told):
        doubt = doubt or _about_missing_choices(entries)
    if not has_header and not told:
        has_choices = most(entries, lambda entry: entry.choices)
        doubt = doubt or (_about_choices if has_choices else _about_other_columns)(entries)
    if doubt:
        raise NotUnderstood(doubt)


def check_header(titles: Sequence[str], layout: Layout, told: Collection[str]) -> None:
    """Raise NotUnderstood if unknown columns are headed in order, and no choices were found."""
    known = {column for columns in layout.fields.values() for column in columns}
    series = series_in(["" if n in known else title for n, title in enumerate(titles)])
    has_choices = layout.fields["choices"] or layout.fields["wrong"]
    if series and not has_choices and not {"choices", "wrong"} & set(told):
        first = quoted(titles[series[0]])
        raise NotUnderstood(f"{first} and the columns after it may be its choices. {_NO_CHOICES}")


def _columns(rows: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def _about_rows(entries: list[Entry]) -> str:
    answers: dict[str, set[tuple[str, ...]]] = {}
    for entry in entries:
        answers.setdefault(entry.text, set()).add(() if entry.choices else entry.answers)
    if most(list(answers.values()), lambda given: len(given) > 1):
        return (
            "the same question stands on several rows, with different answers. "
            "If each row is one choice, put a question's choices side by side in one row"
        )
    return ""


def _about_questions(entries: list[Entry], has_header: bool) -> str:
    texts = [entry.text for entry in entries]
    if are_codes(texts):
        return "what would be its questions are only row numbers or codes"
    rivals = _columns([entry.unread for entry in entries])
    if has_header:
        is_outdone = not most(texts, is_sentence) and any(most(c, is_asking) for c in rivals)
    else:
        choices = _columns([entry.choices for entry in entries])
        rivals += choices or [tuple(entry.answers[0] for entry in entries)]
        is_outdone = any(
            not most(texts, test) and sum(most(column, test) for column in columns) == 1
            for test, columns in ((is_asking, rivals), (is_sentence, choices))
        )
    return "another column looks more like its questions" if is_outdone else ""


def _about_missing_choices(entries: list[Entry]) -> str:
    def others(entry: Entry) -> list[str]:
        cells = () if entry.choices else filter(None, entry.unread)
        return [fold(item) for cell in cells for item in split_list(cell)]

    def is_a_mark(entry: Entry) -> bool:
        answer, count = entry.answers[0], len(others(entry))
        is_number = answer.isdecimal() and len(answer) < 3 and int(answer) <= count
        return count > 1 and (is_letter(answer) or is_number)

    if most(entries, is_a_mark):
        return f"its answers are letters or small numbers, but no choices were found. {_NO_CHOICES}"
    if most(entries, lambda entry: fold(entry.answers[0]) in others(entry)):
        return "its answers also stand in columns that are not known, which may be its choices"
    return ""


def _about_choices(entries: list[Entry]) -> str:
    """With no header, a category or a score beside the choices would pass for one of them."""
    columns = _columns([entry.choices for entry in entries])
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


def _about_other_columns(entries: list[Entry]) -> str:
    """With no header and no choices, what is passed over must be unable to be the answer."""
    others = [column for column in _columns([entry.unread for entry in entries]) if any(column)]
    are_harmless = all(are_codes(column) or are_labels(column) for column in others)
    if others and (not are_harmless or are_labels([entry.answers[0] for entry in entries])):
        return "it has no header, and more than one column could hold its answers"
    return ""

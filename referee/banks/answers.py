"""Which choices an answer means: it may give their text, their letters or their numbers.

A lone "2" or "C" can be read both ways, so the rest of the file decides.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from string import ascii_lowercase
from typing import Literal, NamedTuple

from referee.banks.cells import split_list
from referee.banks.entry import Entry, Found, fold, quoted
from referee.banks.question import Skipped, TwoReadings
from referee.files.sheets import name_key

Kind = Literal["letter", "number"]
Habit = Literal["text", "marks", "mixed"]

_MARK = re.compile(
    r"(?:(?:option|choice|answer)[ _]?)?\(?(?:([a-z])|([0-9]{1,2})(?:\.0+)?(?:e\+0+)?)[.):]?"
)
_BETWEEN_MARKS = re.compile(r"""[,;|/&\[\]'"]| and |(?<![0-9]e)\+""")
_LABELLED = re.compile(r"\(?([A-Za-z]|[0-9]{1,2})(?:\)|[.:](?=\s)| -(?=\s))\s*(\S.*)", re.DOTALL)
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_NUMERIC = re.compile(r"[-+]?[0-9]{1,30}(?:\.[0-9]{1,30})?")


class _Reading(NamedTuple):
    entry: Entry
    by_text: list[int]  # positions of the choices it spells out, from 0
    kind: Kind | None  # None if it is no letter or number of a choice
    marks: list[int]  # letters from 0, numbers as written

    def by_marks(self, base: int) -> list[int]:
        choices = self.entry.choices
        at = [mark - base for mark in self.marks] if self.kind == "number" else self.marks
        return at if all(0 <= n < len(choices) and choices[n] for n in at) else []


def settle(found: Iterable[Found], answers_from: int | None, source: object) -> Iterator[Found]:
    """The same entries, each answered by the text of its choices, or skipped."""
    items = [_read(item) for item in found]
    readings = [item for item in items if isinstance(item, _Reading)]
    habits: dict[Kind | None, Habit] = {
        None: "text",
        "letter": _habit(readings, "letter", told=False),
        "number": _habit(readings, "number", told=answers_from is not None),
    }
    if answers_from is None:
        counted = [r for r in readings if r.kind == "number" and _counts(r, habits["number"])]
        answers_from = _base(counted, source)
    for item in items:
        yield _decide(item, habits[item.kind], answers_from) if isinstance(item, _Reading) else item


def looks_like_a_mark(entry: Entry) -> bool:
    """Whether an open question's answer could point into the values that were not read."""
    kind, marks = _marks(entry)
    return kind is not None and entry.unread > 1 and max(marks) <= entry.unread


def _read(item: Found) -> Found | _Reading:
    if isinstance(item, Skipped) or item.answered_by == "text" or not item.answers:
        return item
    entry = item._replace(choices=_unlabelled(item.choices))
    by_text = _spelled_out(entry.answers, entry.choices)
    if not by_text and entry.choices != item.choices:
        by_text = _spelled_out(item.answers, item.choices)
    reading = _Reading(entry, by_text, *_marks(entry))
    if not (reading.by_marks(0) or reading.by_marks(1)):
        no_such_position = entry.answered_by == "position" and reading.kind == "number"
        return _Reading(entry, [] if no_such_position else by_text, None, [])
    return reading._replace(by_text=[]) if entry.answered_by == "position" else reading


def _unlabelled(choices: tuple[str, ...]) -> tuple[str, ...]:
    """Without typed "A) " and "B) ", which would be wrong after a shuffle."""
    plain: list[str] = []
    for number, choice in enumerate(choices):
        match = _LABELLED.fullmatch(choice)
        if choice and not (match and _is_label(match[1], number)):
            return choices
        plain.append(match[2] if match else "")
    return tuple(plain)


def _is_label(label: str, number: int) -> bool:
    return label.lower() in (ascii_lowercase[number : number + 1], str(number + 1))


def _spelled_out(answers: Sequence[str], choices: Sequence[str]) -> list[int]:
    exact = {choice: number for number, choice in enumerate(choices) if choice}
    if all(answer in exact for answer in answers):
        return [exact[answer] for answer in answers]
    loose: dict[object, int | None] = {}
    for choice, number in exact.items():
        key = _loosely(choice)
        loose[key] = None if key in loose else number  # "TRUE" picks neither "True" nor "true"

    def find(text: str) -> int | None:
        number = exact.get(text, loose.get(_loosely(text)))
        if number is None and (match := _LABELLED.fullmatch(text)):
            number = exact.get(match[2], loose.get(_loosely(match[2])))
            return number if number is not None and _is_label(match[1], number) else None
        return number

    numbers: list[int | None] = []
    for answer in answers:
        whole = find(answer)
        if whole is not None:
            numbers.append(whole)
        else:
            numbers.extend(find(part) for part in split_list(answer) if part)
    return [] if None in numbers else [number for number in numbers if number is not None]


def _loosely(text: str) -> str | Decimal:
    folded = fold(text)
    digits = folded.replace(",", "") if _THOUSANDS.fullmatch(folded) else folded
    return Decimal(digits) if _NUMERIC.fullmatch(digits) else folded


def _marks(entry: Entry) -> tuple[Kind | None, list[int]]:
    kinds: set[Kind] = set()
    marks: list[int] = []
    for answer in entry.answers:
        if re.fullmatch("(?=..)A?B?C?D?E?F?", answer):  # "AC"
            answer = ",".join(answer)
        elif entry.counts_from == 1 and re.fullmatch("[1-9]([. ][1-9])+", answer):
            answer = re.sub("[. ]", ",", answer)  # a spreadsheet may take 1,3 for the number 1.3
        for word in filter(None, map(str.strip, _BETWEEN_MARKS.split(fold(answer)))):
            match = _MARK.fullmatch(word)
            key = "" if match and word[0].isdigit() else name_key(word)
            if key and key in entry.labels:
                kinds.add("letter")  # a column's own name is as sure as a letter
                marks.append(entry.labels.index(key))
            elif match:
                kinds.add("letter" if match[1] else "number")
                marks.append(ascii_lowercase.index(match[1]) if match[1] else int(match[2]))
            else:
                return None, []
    return (kinds.pop(), marks) if len(kinds) == 1 else (None, [])


def _habit(readings: list[_Reading], kind: Kind, told: bool) -> Habit:
    """How the file gives answers, going by the entries that can be read in one way only."""
    worded = [r for r in readings if r.kind is None]
    spelled = any(r.by_text for r in worded) or 2 * len(worded) > len(readings)
    marked = [r for r in readings if r.kind == kind and not r.by_text]
    if not spelled:
        return "marks" if marked or told else "text"
    # Among answers that are spelled out, a 2 beside the choices 1, 3 and 4 is a slip.
    return "mixed" if any(not _could_be_a_slip(r) for r in marked) else "text"


def _could_be_a_slip(reading: _Reading) -> bool:
    entry = reading.entry
    numbers = all(_NUMERIC.fullmatch(choice) for choice in entry.choices if choice)
    return numbers and reading.kind == "number" and entry.answered_by != "position"


def _counts(reading: _Reading, habit: Habit) -> bool:
    return habit == "marks" or (habit == "mixed" and not reading.by_text)


def _base(counted: list[_Reading], source: object) -> int:
    """Whether choices are counted from 0 or 1: by the numbers, or else by the kind of file."""
    usual = next((reading.entry.counts_from for reading in counted), None)
    if usual == 1:  # in a template, a 0 is a slip
        return usual
    fits = [base for base in (0, 1) if all(reading.by_marks(base) for reading in counted)]
    if len(fits) == 1 or not counted:
        return fits[-1]
    if usual is not None:
        return usual
    example = next((r for r in counted if r.by_marks(0) and r.by_marks(1)), counted[0])
    from_zero, from_one = (
        ", ".join(example.entry.choices[n] for n in example.by_marks(base)) or "no choice"
        for base in (0, 1)
    )
    doubt = (
        f"{source} does not settle whether its answer numbers count from 0 or 1: "
        f"{example.entry.text!r} is answered by {from_zero!r} with --answers-from 0, "
        f"or by {from_one!r} with --answers-from 1."
    )
    raise TwoReadings(doubt, (0, 1), "answers_from")


def _decide(reading: _Reading, habit: Habit, base: int) -> Found:
    entry, by_text, by_marks = reading.entry, reading.by_text, reading.by_marks(base)
    answer = quoted(", ".join(entry.answers))
    if habit == "mixed" and by_text and by_marks and set(by_text) != set(by_marks):
        why = f"its answer {answer} is one choice's text and another's {reading.kind}"
        return Skipped(entry.where, f"{why}; give every answer in the same way")
    meant = by_marks if _counts(reading, habit) else by_text
    if not meant:
        counting = f", counting from {base}" if reading.kind == "number" and habit != "text" else ""
        return Skipped(entry.where, f"its answer {answer} is none of its choices{counting}")
    has_words = len(meant) > 1 and not _marks(entry)[0] and any(map(str.isalpha, answer))
    return entry._replace(
        answers=tuple(entry.choices[n] for n in meant),
        answered_by="text",
        needs_all=entry.needs_all and not has_words,
    )

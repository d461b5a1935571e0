"""From a reader's entries to a bank: which choices each answer means, and the last checks.

A lone "2" or "C" can be read both ways, so the rest of the file decides, or else the host does.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from string import ascii_lowercase
from typing import Literal, NamedTuple

from referee.banks.columns import split_list, tier_named
from referee.banks.markup import readable
from referee.banks.question import (
    EVERY_CHOICE,
    Bank,
    BankQuestion,
    Found,
    Parsed,
    Skipped,
    TwoReadings,
    fold,
)
from referee.core.errors import BadInput
from referee.core.values import quoted
from referee.files.columns import NotUnderstood
from referee.files.rows import MAX_ROWS
from referee.files.sheets import name_key

Kind = Literal["letter", "number"]
Way = int | str
"""How a file gives its answers: as positions that count from 0 or from 1, or as TEXT."""
TEXT = "text"

_MARK = re.compile(
    r"(?:(?:option|choice|answer)[ _]?)?\(?(?:([a-z])|([0-9]{1,2})(?:\.0+)?(?:e\+0+)?)[.):]?"
)
_BETWEEN_MARKS = re.compile(r"""[,;|/&\[\]'"]| and |(?<![0-9]e)\+""")
_LABELLED = re.compile(
    r"\(?([A-Za-z]|[0-9]{1,2})(?:\)|[.:](?=\s)| -(?=\s)|(?<=[A-Z]) )\s*(\S.*)", re.DOTALL
)
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_NUMERIC = re.compile(r"[-+]?[0-9]{1,30}(?:\.[0-9]{1,30})?")


class Unanswered(Skipped):
    """An entry whose answer is none of its choices. Many of them show that a column is mistaken."""


class _Reading(NamedTuple):
    entry: Parsed
    by_text: list[int]  # positions of the choices it spells out, from 0
    kind: Kind | None  # None if it is no letter or number of a choice
    marks: list[int]  # letters from 0, numbers as written

    def meant(self, way: Way) -> list[int]:
        """The positions of the choices that it means, if the file gives its answers in this way."""
        if isinstance(way, str):
            return self.by_text
        choices = self.entry.choices
        at = [mark - way for mark in self.marks] if self.kind == "number" else self.marks
        return at if all(0 <= n < len(choices) and choices[n] for n in at) else []


def _settle(found: Iterable[Found], told: Way | None, source: object) -> Iterator[Found]:
    """The same entries, each answered by the text of its choices, or skipped."""
    items = [_read(item) for item in found]
    readings = [item for item in items if isinstance(item, _Reading)]
    ways: dict[Kind | None, Way] = {None: TEXT}
    for kind in ("letter", "number"):
        ways[kind] = _way_of(readings, kind, source) if told is None else told
    is_mixed = told is None and any(each.by_text and not each.kind for each in readings)
    for item in items:
        yield _decide(item, ways[item.kind], is_mixed) if isinstance(item, _Reading) else item


def _read(item: Found) -> Found | _Reading:
    if isinstance(item, Skipped) or item.answered_by == "text" or not item.answers:
        return item
    entry = item._replace(choices=_unlabelled(item.choices))
    by_text = _spelled_out(entry.answers, entry.choices)
    if not by_text and entry.choices != item.choices:
        by_text = _spelled_out(item.answers, item.choices)
    reading = _Reading(entry, by_text, *_marks(entry))
    if not (reading.meant(0) or reading.meant(1)):
        no_such_position = entry.answered_by == "position" and reading.kind == "number"
        return _Reading(entry, [] if no_such_position else by_text, None, [])
    return reading._replace(by_text=[]) if entry.answered_by == "position" else reading


def _unlabelled(choices: tuple[str, ...]) -> tuple[str, ...]:
    """The choices without a typed "A) " and "B) ", which would be wrong after a shuffle."""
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
    text = fold(text)
    digits = text.replace(",", "") if _THOUSANDS.fullmatch(text) else text
    return Decimal(digits) if _NUMERIC.fullmatch(digits) else text


def _marks(entry: Parsed) -> tuple[Kind | None, list[int]]:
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


def _way_of(readings: list[_Reading], kind: Kind, source: object) -> Way:
    """The way that fits the most answers. If a rival fits nearly as many, the host must say."""
    marked = [each for each in readings if each.kind == kind]
    usual = marked[0].entry.counts_from if marked else 1
    if usual == 1:  # in a template, a 0 is a slip
        return usual
    worded = sum(1 for each in readings if not each.kind and each.entry.answered_by != "position")
    ways: list[Way] = [1, TEXT] if kind == "letter" else [0, 1, TEXT]
    fits = {way: sum(1 for each in marked if each.meant(way)) for way in ways}
    fits[TEXT] += worded
    best = max(ways, key=lambda way: (fits[way], way == usual, way == TEXT and worded > 0))
    # One stray row rules no way out, unless it is half of the file.
    margin = 1 if len(marked) + worded <= 2 else 2
    close = [way for way in ways if fits[best] - fits[way] < margin]
    if usual is not None and usual in close:
        return usual
    close = [way for way in close if any(each.meant(way) for each in marked)]
    for reading in sorted(marked, key=lambda each: not all(map(each.meant, close))):
        meant = {way: reading.meant(way) for way in close}
        if len(set(map(tuple, meant.values()))) > 1 and (kind == "number" or all(meant.values())):
            raise _two_readings(reading.entry, meant, source)
    return best


def _two_readings(entry: Parsed, meant: dict[Way, list[int]], source: object) -> TwoReadings:
    doubt = "are texts or positions" if TEXT in meant else "count from 0 or 1"
    examples = (
        f"{', '.join(entry.choices[n] for n in places) or 'no choice'!r} with --answers-from {way}"
        for way, places in meant.items()
    )
    return TwoReadings(
        f"{source} does not settle whether its answers {doubt}: "
        f"{entry.text!r} is answered by {', or by '.join(examples)}.",
        list(meant),
    )


def _decide(reading: _Reading, way: Way, is_mixed: bool) -> Found:
    entry, by_text, meant = reading.entry, reading.by_text, reading.meant(way)
    answer = quoted(", ".join(entry.answers))
    if is_mixed and by_text and meant and set(by_text) != set(meant):
        why = f"its answer {answer} is one choice's text and another's {reading.kind}"
        return Skipped(entry.where, f"{why}; give every answer in the same way")
    if not meant and reading.kind == "letter":  # it can mean nothing else
        meant = reading.meant(1)
    if not meant:
        how = "as the file's other answers are texts" if way == TEXT else f"counting from {way}"
        counting = f", {how}" if reading.kind == "number" else ""
        return Unanswered(entry.where, f"its answer {answer} is none of its choices{counting}")
    has_words = len(meant) > 1 and not _marks(entry)[0] and any(map(str.isalpha, answer))
    return entry._replace(
        answers=tuple(entry.choices[n] for n in meant),
        answered_by="text",
        needs_all=entry.needs_all and not has_words,
    )


MAX_QUESTIONS = 50_000

_NO_VALUE = ("", "-", "–", "—", "n/a", "none", "null", "any")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def collect(found: Sequence[Found], format: str, source: object, answers_from: Way | None) -> Bank:
    """The questions that can be asked. If too few can, the file is not understood."""
    if len(found) > MAX_ROWS:
        raise BadInput(f"{source} is over the limit of {MAX_ROWS:,} entries; split it.")
    items = list(_questions(_settle(map(_checked, found), answers_from, source)))
    questions = [each for each in items if isinstance(each, BankQuestion)]
    skipped = [each for each in items if isinstance(each, Skipped)]
    if len(questions) > MAX_QUESTIONS:
        raise BadInput(f"{source} is over the limit of {MAX_QUESTIONS:,} questions; split it.")
    if not items:
        raise BadInput(f"{source} has no question to ask as {format}; add some, or use --format.")
    causes = [each for each in skipped if isinstance(each, Unanswered) or not questions]
    if not questions or len(causes) > len(questions) + 1:
        # Titles and notes come first, so the middle one is likelier to show the real cause.
        where, why = causes[len(causes) // 2]
        which = "most of its questions" if questions else "every entry"
        raise NotUnderstood(f"as {format}, {which} would be skipped, such as {where}: {why}")
    return Bank(questions, skipped, format)


def _checked(item: Found) -> Found:
    if isinstance(item, Parsed):
        item = readable(item)
    if isinstance(item, Skipped):
        return item
    entry = item._replace(
        text=_tidy(item.text),
        answers=tuple(filter(None, map(_tidy, item.answers))),
        choices=tuple(map(_tidy, item.choices)),
        domain=" ".join(_tidy(item.domain).split()),
        explanation=_tidy(item.explanation),
    )
    if not entry.text:
        return Skipped(entry.where, "it has no question")
    if not entry.answers:
        return Skipped(entry.where, "it has no answer")
    if _HALF_CHARACTER.search(entry.explanation):
        entry = entry._replace(explanation="")
    if _HALF_CHARACTER.search("".join((entry.text, entry.domain, *entry.answers, *entry.choices))):
        return Skipped(entry.where, "it holds half of a character (a lone surrogate)")
    return entry


def _tidy(text: str) -> str:
    """A text without the differences that nobody can see."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
        text = text.replace("\ufeff", "").replace("\u200b", "")
    return text.replace("\r\n", "\n").strip()


def _questions(items: Iterable[Found]) -> Iterator[BankQuestion | Skipped]:
    domains: dict[str, str | None] = dict.fromkeys(_NO_VALUE)  # the first spelling serves for all
    seen: dict[tuple[object, ...], str] = {}
    for item in items:
        if isinstance(item, Skipped):
            yield item
            continue
        tier = tier_named(item.tier)
        choices = tuple(dict.fromkeys(filter(None, item.choices)))
        # The same words with other choices are another question: "Which of these is prime?"
        options = frozenset(map(fold, choices))
        same = (fold(item.text), options, frozenset(map(fold, item.answers)))
        rival = (item.text, options)
        if tier is None and fold(item.tier) not in _NO_VALUE:
            why = f"its tier {quoted(item.tier)} is not 1 to 3, easy, medium or hard"
            yield Skipped(item.where, f"{why} (--columns tier= leaves tiers out)")
        elif len(choices) > 1 and set(choices) <= set(item.answers):
            yield Skipped(item.where, EVERY_CHOICE)
        elif same in seen:
            yield Skipped(item.where, f"it repeats {seen[same]}")
        elif rival in seen:
            yield Skipped(item.where, f"it repeats {seen[rival]}, with another answer")
        else:
            seen[same] = seen[rival] = item.where
            domain = domains.setdefault(fold(item.domain), item.domain)
            answers = tuple(dict.fromkeys(item.answers))
            yield BankQuestion(
                item.text,
                answers,
                choices if len(choices) > 1 else (),
                domain,
                tier,
                "" if fold(item.explanation) in _NO_VALUE else item.explanation,
                item.needs_all and len(answers) > 1,
                item.keeps_order,
            )

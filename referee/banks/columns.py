"""Which column or key holds which part of a question, and the entry that their values make."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, TypeVar

from referee.banks.markup import ENTITY, unescape
from referee.banks.question import PICTURE, Found, Parsed, Skipped, fold
from referee.files import columns
from referee.files.columns import Mapped, NotUnderstood
from referee.files.rows import MAX_COLUMNS, cell_text
from referee.files.sheets import name_key

T = TypeVar("T")

FIELDS = ("question", "answer", "choices", "wrong", "domain", "tier", "explanation")

_LABEL = r"(?P<label>[a-j]|[0-9]{1,2})"
_CHOICE = r"(?:(?:answer|possible)?(?:choice|option)|opt|alternative)"
# Patterns for a name_key. Where a field takes one column, its earliest pattern wins.
_USUAL = [
    (field, re.compile(pattern))
    for field, pattern in (
        ("question", r"question(?:text|stem|body|prompt)"),
        ("question", r"(?:quiz|trivia)?questions?"),
        ("question", r"q|ques|prompt|clue|stem"),
        ("question", r"text|front|term"),
        ("question", r"question(?:title|name)"),
        ("correct", r"(?:correct|right|accepted|true)(?:answers?|ans|responses?)(?:text)?"),
        ("correct", r"(?:correct|right)(?:options?|choices?|letter)?|answer(?:key|letter|correct)"),
        ("correct", r"correctanswer(?:key|letter)"),
        (
            "index",
            r"(?:correct|right|solution)?(?:answer|option|choice)?(?:index|indexes|indices|idx)",
        ),
        ("index", r"(?:correct|right)(?:answer|option|choice)?(?:no|number|position)"),
        ("answer", r"answers?(?:text)?|ans"),
        ("answer", r"solutions?|response|back|definition"),
        ("key", r"key"),
        ("also", r"(?:correct|right|accepted)answer[0-9]{1,2}|alsoaccept(?:ed)?|accept|aliases"),
        ("also", r"(?:alt|alternate|alternative|acceptable)answers?[0-9]{0,2}"),
        ("wrong", r"(?:incorrect|wrong|false)(?:answer|option|choice)?s?" + _LABEL + "?"),
        ("wrong", r"(?:distract[oe]r|decoy)s?" + _LABEL + "?"),
        ("list", _CHOICE + r"s|possibleanswers"),
        ("choices", _CHOICE + _LABEL + "?(?:text)?"),
        ("numbered", r"(?:answer|ans|response|a(?=[0-9]))" + _LABEL),
        ("bare", _LABEL),
        ("domain", r"domain"),
        ("domain", r"category(?:name)?|categories"),
        ("domain", r"topics?"),
        ("domain", r"subject|theme|deck"),
        ("tier", r"tier"),
        ("tier", r"difficulty(?:level)?"),
        ("tier", r"level"),
        ("explanation", r"(?:answer)?explanations?"),
        ("explanation", r"(?:general)?feedback|rationale"),
        ("type", r"(?:question)?type|typinganswer"),
        ("picture", r"(?:question)?(?:image|picture|img)(?:link|url)?"),
    )
]
# In the show's own words, the clue that is read out is the "answer".
_JEOPARDY = re.compile(r"\bdailydoublevalue (?:\w* ){0,4}answer question\b")

_TIER_WORDS = {
    **dict.fromkeys(("easy", "e", "beginner", "basic", "low", "i"), 1),
    **dict.fromkeys(("medium", "m", "med", "intermediate", "moderate", "normal", "ii"), 2),
    **dict.fromkeys(("hard", "h", "advanced", "difficult", "high", "iii"), 3),
}

_TIER_NUMBER = re.compile(
    r"(?:tier|level|t|l)?[ _-]?0?([123])(?:[.,]0+)?(?:e\+0+)?(?: ?[-–(:] ?[a-z]+\)?)?"
)


class ColumnRoles(NamedTuple):
    fields: dict[str, list[int]]  # FIELDS, "type" and "picture", each with its columns
    names: Sequence[str]
    labels: tuple[str, ...]  # the name_key of each choice's column
    by_position: bool  # the answer's column is called something like "correct index"
    unread: list[int]
    counts_from: int | None = None  # how this kind of file numbers its choices, if that is known
    any_one: bool = False  # of several answers in one cell, a player need give only one


class Title(NamedTuple):
    """A column's name, and what that usually means."""

    name: str
    role: str = ""  # empty if it is not a usual name
    rank: int = 0  # of several with one role, the lowest is the likeliest
    label: str = ""  # the "b" of "Option B"
    column: int = 0


def parse_columns(flag: str) -> Mapped:
    fields = {field: field for field in FIELDS}
    fields |= {"answers": "answer", "choice": "choices", "options": "choices"}
    several = [field for field in FIELDS if field not in ("domain", "tier")]
    return columns.parse(flag, fields, several, "--columns question=B,answer=F,choices=C+D+E")


@lru_cache(maxsize=1024)
def usual(name: str) -> Title:
    """What a column or a key with this name usually holds."""
    # Templates add hints: "Answer 1 - max 75 characters", "Answer 3 (Optional)".
    bare = re.split(r"\((?!s\))|\[|\n| [-–] ", name, maxsplit=1)[0]
    whole = re.sub(r"[0-9] ?[-–] ?[0-9]", "", name)  # "Answer (1-4)" is not answer 14
    # A match that needs its hint cut off ranks after every match of a whole name.
    for first_rank, key in ((0, name_key(whole)), (len(_USUAL), name_key(bare))):
        for rank, (role, pattern) in enumerate(_USUAL, first_rank):
            if key not in ("index", "idx") and (match := pattern.fullmatch(key)):
                return Title(name, role, rank, match.groupdict().get("label") or "")
    return Title(name)


@lru_cache(maxsize=256)
def tier_named(text: str) -> int | None:
    if number := _TIER_NUMBER.fullmatch(fold(text)):
        return int(number[1])
    return _TIER_WORDS.get(name_key(text))


def lay_out(names: Sequence[str], mapped: Mapped) -> ColumnRoles:
    """The fields of a header, by --columns and then by the usual names."""
    fields = columns.located(names, mapped)
    roles: dict[str, list[Title]] = defaultdict(list)
    taken = set(chain(*fields.values()))
    for column, title in enumerate(map(usual, names)):
        if column not in taken:
            roles[title.role].append(title._replace(column=column))
    for field in ("question", "domain", "tier", "explanation", "type", "picture"):
        if field not in fields:
            fields[field] = _best(roles[field], field)
    fields.setdefault("wrong", _in_order(roles["wrong"]))
    if "choices" not in fields:
        fields["choices"] = [] if mapped.get("wrong") else _choices(roles, "answer" in fields)
    if "answer" not in fields:
        fields["answer"] = _answer(roles, fields["choices"], bool(fields["wrong"]))
    if not mapped and _JEOPARDY.search(" ".join(map(name_key, names))):
        fields["question"], fields["answer"] = fields["answer"], fields["question"]
    labels = tuple(name_key(_at(names, column)) for column in fields["choices"])
    by_position = any(usual(_at(names, column)).role == "index" for column in fields["answer"])
    used = set(chain(*fields.values()))
    unread = [column for column in range(min(len(names), MAX_COLUMNS)) if column not in used]
    return ColumnRoles(fields, names, labels, by_position, unread)


def _at(cells: Sequence[T], column: int) -> T | str:
    return cells[column] if column < len(cells) else ""


def _best(titles: list[Title], field: str) -> list[int]:
    """The likeliest column for a field, if it has any."""
    ranked = sorted(titles, key=lambda title: title.rank)
    if field in ("question", "answer") and ranked[1:] and ranked[0].rank == ranked[1].rank:
        raise _could_both_be(field, ranked[0], ranked[1])
    return [title.column for title in ranked[:1]]


def _could_both_be(field: str, one: Title, other: Title) -> NotUnderstood:
    return NotUnderstood(f"{one.name!r} and {other.name!r} could both be the {field}")


def _by_label(title: Title) -> tuple[int, str]:
    return len(title.label), title.label


def _in_order(titles: list[Title]) -> list[int]:
    """The columns by label, so that answer B means option B wherever its column stands."""
    return [title.column for title in sorted(titles, key=_by_label)]


def _choices(roles: dict[str, list[Title]], is_answer_told: bool) -> list[int]:
    for role in ("choices", "numbered"):
        if len(roles[role]) > 1:
            return _whole_run(roles[role])
    has_key = bool(roles["correct"] or roles["index"])
    # A lone "Answer 2" may be a second right answer. Any other has lost the choices beside it.
    lone = [title for title in roles["numbered"] if title.label not in ("2", "b")]
    has_others = roles["wrong"] or roles["list"] or roles["bare"]
    if lone and has_key and not (is_answer_told or has_others):
        raise _missing_header(lone[0])
    for run in ("abcdefghij", "0123456789", "123456789"):
        bare = [title for title in roles["bare"] if title.label in run]
        if {run[0], run[1]} <= {title.label for title in bare}:
            return _in_order(bare)
    answers = [title for title in roles["answer"] if name_key(title.name) == "answers"]
    beside_a_key = answers if has_key or is_answer_told else []
    return _in_order(roles["list"] or roles["choices"] or beside_a_key)


def _whole_run(titles: list[Title]) -> list[int]:
    """The choices' columns. Between "Answer 1" and "Answer 3" is answer 2, whatever its header."""
    first, *_, last = sorted(titles, key=_by_label)
    span = list(range(first.column, last.column + 1))
    labelled = int(last.label or "0", 36) - int(first.label or "0", 36) + 1
    has_gap = len(last.label) < 2 and min(labelled, len(span)) > len(titles)
    # "Answer 2, Answer 3" with no "Answer 1" leaves their part unknown.
    if first.label not in ("", "0", "1", "01", "a") or (has_gap and labelled != len(span)):
        raise _missing_header(first)
    return span if has_gap else _in_order(titles)


def _missing_header(beside: Title) -> NotUnderstood:
    return NotUnderstood(f"a choice's header is missing beside {beside.name!r}")


def _answer(roles: dict[str, list[Title]], choices: list[int], has_wrong: bool) -> list[int]:
    def free(role: str) -> list[Title]:
        return [title for title in roles[role] if title.column not in choices]

    correct, answer = free("correct"), free("answer")
    # One row a choice, with "Correct" saying yes or no, looks just like this.
    is_open = not (choices or has_wrong)
    if is_open and correct and answer and correct[0].rank != usual("correct answer").rank:
        raise _could_both_be("answer", correct[0], answer[0])
    lone_a = [title for title in free("bare") if title.label == "a"]  # as in "Q, A"
    key = free("key") if choices else []  # with no choices, a key is an identifier
    others = free("also") + ([] if choices else free("numbered"))
    return _best(correct or answer or free("index") or key or lone_a, "answer") + _in_order(others)


Value = str | list[str]

_ABOUT_A_PICTURE = re.compile(r"\b(?:this|these|here|shown|pictured?|image|photo|diagram)\b", re.I)


def make_entry(where: str, layout: ColumnRoles, values: Sequence[Value]) -> Found:
    """The question that one row or record holds."""

    def read(field: str, is_list: bool = False) -> list[str]:
        found: list[str] = []
        for column in layout.fields[field]:
            value = _at(values, column)
            if isinstance(value, list):
                found += value
            else:
                found += split_list(value) if is_list else [value]
        return found

    def first(field: str) -> str:
        return next(filter(None, read(field)), "")

    text = " ".join(filter(None, read("question")))
    if first("picture") and _ABOUT_A_PICTURE.search(text):  # other pictures are decoration
        return Skipped(where, PICTURE)
    answers = tuple(filter(None, read("answer")))
    choices = read("choices", is_list=len(layout.fields["choices"]) == 1)
    wrong = [choice for choice in read("wrong", is_list=_wrong_is_a_list(layout)) if choice]
    explanation = " ".join(filter(None, read("explanation")))
    others = (_at(values, column) for column in layout.unread)
    unread = tuple(value if isinstance(value, str) else "\n".join(value) for value in others)
    entry = Parsed(where, text, answers, (), first("domain"), first("tier"), explanation, unread)
    kind = name_key(first("type"))
    if any(choices) and (kind == "typing" or (kind == "fillintheblank" and not answers)):
        return entry._replace(answers=tuple(filter(None, choices)))  # as Blooket and Quizizz do
    if any(choices):
        return entry._replace(
            choices=tuple(choices),
            answered_by="position" if layout.by_position else "either",
            labels=layout.labels if len(layout.labels) == len(choices) else (),
            counts_from=layout.counts_from,
            needs_all=not layout.any_one and _is_one_cell(layout, values),
        )
    if wrong:
        return entry._replace(choices=_together(answers, wrong))
    if layout.by_position and answers:
        return Skipped(where, "its answer is a position, but it has no choices")
    return entry


def _is_one_cell(layout: ColumnRoles, values: Sequence[Value]) -> bool:
    """Whether the answers stand in one cell, and are not a list of those that are accepted."""
    filled = [column for column in layout.fields["answer"] if _at(values, column)]
    if len(filled) != 1:
        return False
    name = name_key(_at(layout.names, filled[0]))
    return "accept" not in name and not (name == "answers" and isinstance(values[filled[0]], list))


def split_list(cell: str) -> list[str]:
    """Several values kept in one cell."""
    if cell.startswith("["):  # it may be a list as JSON or a data frame writes one
        not_one = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)
        with suppress(*not_one), warnings.catch_warnings(action="ignore"):
            if isinstance(items := ast.literal_eval(cell), list):
                return list(map(cell_text, items))
    # The ";" that ends "&amp;" parts nothing.
    held = ENTITY.sub(lambda e: e[0][:-1] + "\0" if e[0] != unescape(e[0]) else e[0], cell)
    for separator in ("\n", "|", ";", ", ", ",", " / "):
        if separator in held:
            return [item.strip().replace("\0", ";") for item in held.split(separator)]
    return [cell]


def _wrong_is_a_list(layout: ColumnRoles) -> bool:
    """A column called "Incorrect answers" holds several; "Incorrect answer" holds just one."""
    names = [_at(layout.names, column) for column in layout.fields["wrong"]]
    return len(names) == 1 and usual(names[0]).role == "wrong" and name_key(names[0]).endswith("s")


def _together(right: Sequence[str], wrong: Sequence[str]) -> tuple[str, ...]:
    """Choices in an order that does not give the answer away where they are not shuffled."""
    choices = [*right, *wrong]
    if sorted(map(fold, choices)) == ["false", "true"]:
        return tuple(sorted(choices, key=fold, reverse=True))
    if any("of the above" in choice.lower() for choice in choices):
        choices.sort(key=lambda choice: ("of the above" in choice.lower(), choice))
    return tuple(choices)

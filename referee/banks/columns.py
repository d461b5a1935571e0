"""Which column or key holds which part of a question, and the entry that their values make."""

import ast
import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from referee.banks.markup import ENTITY, unescape
from referee.banks.question import PICTURE, Entry, Found, NotUnderstood, Skipped, fold
from referee.files import columns
from referee.files.columns import Mapped
from referee.files.rows import MAX_COLUMNS, cell_text
from referee.files.sheets import name_key

FIELDS = ("question", "answer", "choices", "wrong", "domain", "tier", "explanation")
EXAMPLE = "--columns question=B,answer=F,choices=C+D+E"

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


class Layout(NamedTuple):
    fields: dict[str, list[int]]  # FIELDS, "type" and "picture", each with its columns
    names: Sequence[str]
    labels: tuple[str, ...]
    by_position: bool  # the answer's column is called something like "correct index"
    unread: list[int]
    counts_from: int | None = None  # how this kind of file numbers its choices, if that is known
    any_one: bool = False  # of several answers in one cell, a player need give only one


class _Column(NamedTuple):
    rank: int
    label: str
    number: int


def parse_columns(flag: str) -> Mapped:
    fields = {field: field for field in FIELDS}
    fields |= {"answers": "answer", "choice": "choices", "options": "choices"}
    several = [field for field in FIELDS if field not in ("domain", "tier")]
    return columns.parse(flag, fields, several, EXAMPLE)


@lru_cache(maxsize=1024)
def usual(name: str) -> tuple[str, int, str]:
    """A name's role, its rank in that role and its label; no role if it is not a usual name."""
    # Templates add hints: "Answer 1 - max 75 characters", "Answer 3 (Optional)".
    bare = re.split(r"\((?!s\))|\[|\n| [-–] ", name, maxsplit=1)[0]
    whole = re.sub(r"[0-9] ?[-–] ?[0-9]", "", name)  # "Answer (1-4)" is not answer 14
    # A match that needs its hint cut off ranks after every match of a whole name.
    for first_rank, key in ((0, name_key(whole)), (len(_USUAL), name_key(bare))):
        for rank, (role, pattern) in enumerate(_USUAL, first_rank):
            if key not in ("index", "idx") and (match := pattern.fullmatch(key)):
                return role, rank, match.groupdict().get("label") or ""
    return "", 0, ""


def lay_out(names: Sequence[str], mapped: Mapped) -> Layout:
    """The fields of a header, by --columns and then by the usual names."""
    try:
        fields = columns.located(names, mapped)
    except KeyError as error:
        raise NotUnderstood(f"nothing is named {error.args[0]!r}") from None
    taken = {column for columns in fields.values() for column in columns}
    roles: dict[str, list[_Column]] = {}
    for number, name in enumerate(names):
        role, rank, label = usual(name)
        if role and number not in taken:
            roles.setdefault(role, []).append(_Column(rank, label, number))
    for field in ("question", "domain", "tier", "explanation", "type", "picture"):
        if field not in fields:
            fields[field] = _best(roles.get(field, []), names, field)
    fields.setdefault("wrong", _in_order(roles.get("wrong", [])))
    if "choices" not in fields:
        fields["choices"] = (
            [] if mapped.get("wrong") else _choices(roles, names, "answer" in fields)
        )
    if "answer" not in fields:
        fields["answer"] = _answer(roles, names, fields["choices"], bool(fields["wrong"]))
    if not mapped and _JEOPARDY.search(" ".join(map(name_key, names))):
        fields["question"], fields["answer"] = fields["answer"], fields["question"]
    used = {column for columns in fields.values() for column in columns}
    return Layout(
        fields,
        names,
        tuple(name_key(names[c]) if c < len(names) else "" for c in fields["choices"]),
        any(usual(names[c])[0] == "index" for c in fields["answer"] if c < len(names)),
        [c for c in range(min(len(names), MAX_COLUMNS)) if c not in used],
    )


def _best(columns: list[_Column], names: Sequence[str], field: str) -> list[int]:
    if not columns:
        return []
    first, *rivals = sorted(columns)
    if field in ("question", "answer") and rivals and rivals[0].rank == first.rank:
        raise NotUnderstood(
            f"{names[first.number]!r} and {names[rivals[0].number]!r} could both be the {field}"
        )
    return [first.number]


def _in_order(columns: list[_Column]) -> list[int]:
    """By label, so that answer B means option B wherever its column stands."""
    return [c.number for c in sorted(columns, key=lambda c: (len(c.label), c.label, c.number))]


def _choices(roles: dict[str, list[_Column]], names: Sequence[str], answered: bool) -> list[int]:
    for role in ("choices", "numbered"):
        if len(roles.get(role, [])) > 1:
            return _whole_run(_in_order(roles[role]), names)
    # A lone "Answer 2" may be a second right answer. Any other has lost the choices beside it.
    lone = [c for c in roles.get("numbered", []) if c.label not in ("2", "b")]
    others = roles.keys() & {"wrong", "list", "bare"}
    if lone and not answered and roles.keys() & {"correct", "index"} and not others:
        raise _missing_header(names[lone[0].number])
    for run in ("abcdefghij", "0123456789", "123456789"):
        bare = [c for c in roles.get("bare", []) if c.label in run]
        if {run[0], run[1]} <= {c.label for c in bare}:
            return _in_order(bare)
    if lists := roles.get("list") or roles.get("choices"):
        return _in_order(lists)
    if answered or "correct" in roles or "index" in roles:
        return [c.number for c in roles.get("answer", []) if name_key(names[c.number]) == "answers"]
    return []


def _whole_run(columns: list[int], names: Sequence[str]) -> list[int]:
    """Between "Answer 1" and "Answer 3" stands answer 2, whatever has been typed over it."""
    first, last = (usual(names[column])[2] or "0" for column in (columns[0], columns[-1]))
    span = list(range(columns[0], columns[-1] + 1))
    labelled = int(last, 36) - int(first, 36) + 1
    has_gap = len(last) == 1 and min(labelled, len(span)) > len(columns)
    # "Answer 2, Answer 3" with no "Answer 1" leaves their part unknown.
    if first not in ("0", "1", "01", "a") or (has_gap and labelled != len(span)):
        raise _missing_header(names[columns[0]])
    return span if has_gap else columns


def _missing_header(beside: str) -> NotUnderstood:
    return NotUnderstood(f"a choice's header is missing beside {beside!r}")


def _answer(
    roles: dict[str, list[_Column]], names: Sequence[str], choices: list[int], wrong: bool
) -> list[int]:
    def free(role: str) -> list[_Column]:
        return [column for column in roles.get(role, []) if column.number not in choices]

    if free("correct") and free("answer") and not choices and not wrong:
        # One row a choice, with "Correct" saying yes or no, looks just like this.
        both = [free("correct")[0].number, free("answer")[0].number]
        if usual(names[both[0]])[1] != usual("correct answer")[1]:
            raise NotUnderstood(
                f"{names[both[0]]!r} and {names[both[1]]!r} could both be the answer"
            )
    lone_a = [column for column in free("bare") if column.label == "a"]  # as in "Q, A"
    key = free("key") if choices else []  # with no choices, a key is an identifier
    candidates = free("correct") or free("answer") or free("index") or key or lone_a
    others = free("also") + ([] if choices else free("numbered"))
    return _best(candidates, names, "answer") + _in_order(others)


Value = str | list[str]

_ABOUT_A_PICTURE = re.compile(r"\b(?:this|these|here|shown|pictured?|image|photo|diagram)\b", re.I)


def make_entry(where: str, layout: Layout, values: Sequence[Value]) -> Found:
    def read(field: str, lists: bool = False) -> list[str]:
        found: list[str] = []
        for column in layout.fields[field]:
            value = values[column] if column < len(values) else ""
            if isinstance(value, list):
                found += value
            else:
                found += split_list(value) if lists else [value]
        return found

    def first(field: str) -> str:
        return next(filter(None, read(field)), "")

    text = " ".join(filter(None, read("question")))
    if first("picture") and _ABOUT_A_PICTURE.search(text):  # other pictures are decoration
        return Skipped(where, PICTURE)
    answers = tuple(filter(None, read("answer")))
    choices = read("choices", lists=len(layout.fields["choices"]) == 1)
    wrong = [choice for choice in read("wrong", lists=_wrong_is_a_list(layout)) if choice]
    entry = Entry(where, text, answers, (), first("domain"), first("tier"))
    entry = entry._replace(explanation=" ".join(filter(None, read("explanation"))))
    kind = name_key(first("type"))
    unread = (values[column] if column < len(values) else "" for column in layout.unread)
    entry = entry._replace(unread=tuple(v if isinstance(v, str) else "\n".join(v) for v in unread))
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


def _is_one_cell(layout: Layout, values: Sequence[Value]) -> bool:
    """Whether the answers stand in one cell, and are not a list of those that are accepted."""
    filled = [n for n in layout.fields["answer"] if n < len(values) and values[n]]
    if len(filled) != 1:
        return False
    name = name_key(layout.names[filled[0]]) if filled[0] < len(layout.names) else ""
    return "accept" not in name and not (name == "answers" and isinstance(values[filled[0]], list))


def split_list(cell: str) -> list[str]:
    """Several values kept in one cell."""
    if cell.startswith("[") and (items := _list_literal(cell)) is not None:
        return items
    # The ";" that ends "&amp;" parts nothing.
    held = ENTITY.sub(lambda e: e[0][:-1] + "\0" if e[0] != unescape(e[0]) else e[0], cell)
    for separator in ("\n", "|", ";", ", ", ",", " / "):
        if separator in held:
            return [item.strip().replace("\0", ";") for item in held.split(separator)]
    return [cell]


def _list_literal(cell: str) -> list[str] | None:
    """A list as JSON or a data frame writes it into a cell."""
    try:
        with warnings.catch_warnings(action="ignore"):
            items = ast.literal_eval(cell)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None
    return [cell_text(item) for item in items] if isinstance(items, list) else None


def _wrong_is_a_list(layout: Layout) -> bool:
    """A column called "Incorrect answers" holds several; "Incorrect answer" holds just one."""
    columns = layout.fields["wrong"]
    if len(columns) != 1 or columns[0] >= len(layout.names):
        return False
    name = layout.names[columns[0]]
    return usual(name)[0] == "wrong" and name_key(name).endswith("s")


def _together(right: Sequence[str], wrong: Sequence[str]) -> tuple[str, ...]:
    """Choices in an order that does not give the answer away where they are not shuffled."""
    choices = [*right, *wrong]
    if sorted(map(fold, choices)) == ["false", "true"]:
        return tuple(sorted(choices, key=fold, reverse=True))
    if any("of the above" in choice.lower() for choice in choices):
        choices.sort(key=lambda choice: ("of the above" in choice.lower(), choice))
    return tuple(choices)

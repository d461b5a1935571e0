"""Questions kept as nested tables and lists, as JSON and TOML both keep them."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain
from string import ascii_lowercase
from typing import Any, NamedTuple

from referee.banks.columns import Layout, Value, lay_out, make_entry, usual
from referee.banks.doubts import is_asking
from referee.banks.question import (
    EVERY_CHOICE,
    Entry,
    Found,
    NotUnderstood,
    Skipped,
    fold,
    tier_named,
)
from referee.core.errors import BadInput
from referee.files.columns import SAMPLE, Column, Mapped, Outline
from referee.files.rows import MAX_COLUMNS, cell_text
from referee.files.sheets import name_key

MAX_DEPTH = 20

_WRAPPERS = {"results", "data", "items", "quiz", "cards", "rounds"}
_TEXT_KEYS = (
    "text",
    "answer",
    "answertext",
    "option",
    "choice",
    "content",
    "value",
    "name",
    "label",
)
_RIGHT_KEYS = ("correct", "iscorrect", "right", "isright", "isanswer")
_MARKS_ONE = re.compile("correct|solution|^right|^good|^(key|index|true)$")


class Numeral(str):
    """A number that was not in quotes, as it was written: Python 3.10 is not Python 3.1."""


class Record(NamedTuple):
    value: Any
    domain: str  # from the groups around it
    tier: str


def find_records(data: object, mapped: Mapped, source: object) -> list[Record]:
    """Whatever stands where a question should, however the file wraps and groups it."""
    asked = {name_key(name) for name in mapped.get("question", ())}
    found = _walk(Record(data, "", ""), asked, source, depth=0, listed=False)
    if mapped:
        keys = {key for record in found if isinstance(record.value, dict) for key in record.value}
        known = set(map(name_key, keys))
        for name in chain.from_iterable(mapped.values()):
            if name_key(name) not in known:
                raise NotUnderstood(f"it has no key named {name!r}")
    return found


def outline_of_records(data: object) -> Outline | None:
    """The keys of the tables that look most like questions, whatever those keys are called."""
    alike: dict[frozenset[str], list[dict[str, Any]]] = {}
    waiting = deque([data])
    while waiting:
        node = waiting.popleft()
        if isinstance(node, dict) and 1 < len(node) <= MAX_COLUMNS:
            alike.setdefault(frozenset(node), []).append(node)
        if isinstance(node, dict | list):
            waiting += node.values() if isinstance(node, dict) else node

    def likeness(tables: list[dict[str, Any]]) -> tuple[int, int]:
        texts = [value for table in tables for value in table.values() if isinstance(value, str)]
        return sum(map(is_asking, texts)), sum(map(len, texts))

    tables = max(alike.values(), key=likeness, default=[])[:SAMPLE]
    if not tables:
        return None
    # --columns parts its names at these signs, and finds a key without them.
    columns = [
        Column(re.sub("[,+=]", " ", key), ["; ".join(_texts(table[key])) for table in tables])
        for key in tables[0]
    ]
    return Outline("key", columns)


def _texts(value: object) -> list[str]:
    """Each of the things in a list, or in a table such as {"a": "Paris", "b": "Rome"}."""
    if isinstance(value, dict) and not _text(value):
        value = list(value.values())
    return list(map(_text, value)) if isinstance(value, list) else [_text(value)]


def too_deep(source: object) -> BadInput:
    return BadInput(f"{source} is nested too deeply; keep its questions in one list.")


def _walk(
    record: Record, asked: set[str], source: object, depth: int, listed: bool
) -> list[Record]:
    if depth > MAX_DEPTH:
        raise too_deep(source)
    node = record.value
    if isinstance(node, dict) and _is_question(node, asked):
        return [record]
    found: list[Record] = []
    if isinstance(node, list):
        for item in node:
            found += _walk(record._replace(value=item), asked, source, depth + 1, listed=True)
    elif isinstance(node, dict):
        for group in _groups(record):
            found += _walk(group, asked, source, depth + 1, listed=False)
    # A list's item that holds no question is kept, to be reported.
    return found or ([record] if listed else [])


def _is_question(table: dict[str, Any], asked: set[str]) -> bool:
    texts = [
        value
        for key, value in table.items()
        if (name_key(key) in asked if asked else usual(key)[0] == "question")
    ]
    return bool(texts) and not any(map(_holds_tables, texts))


def _groups(record: Record) -> Iterator[Record]:
    """In {"Science": {"easy": […], "hard": […]}, "Art": …} the keys are domains and tiers."""
    table = record.value
    domain = _setting(table, "domain") or record.domain
    tier = _setting(table, "tier") or record.tier
    groups = {k: v for k, v in table.items() if isinstance(v, dict) or _holds_tables(v)}
    named = {key for key, value in groups.items() if _holds_lists(value)}
    for key, value in groups.items():
        if key not in named or usual(key)[0] == "question" or name_key(key) in _WRAPPERS:
            yield Record(value, domain, tier)
        elif tier_named(key):
            yield Record(value, domain, key)
        else:
            yield Record(value, domain or (key if len(named) > 1 else ""), tier)


class Records:
    """Turns one file's records into entries, working out each set of keys once."""

    def __init__(self, mapped: Mapped) -> None:
        self._mapped = mapped
        self._choices = {name_key(key) for key in mapped.get("choices", ())}
        self._layouts: dict[tuple[str, ...], Layout] = {}

    def entry(self, where: str, record: Record) -> Found:
        if not isinstance(record.value, dict):
            return Skipped(where, "it has no named question and answer")
        if len(record.value) > MAX_COLUMNS:
            return Skipped(where, f"it has over {MAX_COLUMNS} keys")
        is_told = bool(self._mapped.keys() & {"answer", "wrong"})
        table = record.value if is_told else _with_usual_keys(record.value)
        table = {
            key: _told_choices(value) if is_told and name_key(key) in self._choices else value
            for key, value in table.items()
        }
        pairs = dict(pair for item in table.items() for pair in _flat(*item))
        numbered = not is_told and _name_the_solution(pairs, table)
        try:
            layout = self._layout(tuple(pairs))
        except NotUnderstood as error:
            return Skipped(where, str(error))
        for field in ("question", "answer"):
            if not layout.fields[field]:
                return Skipped(where, f"it has no {field}, or none under a usual name")
        found = make_entry(where, layout, list(pairs.values()))
        if not isinstance(found, Entry):
            return found
        unread = (name_key(layout.names[column]) for column in layout.unread)
        accepts_several = len(found.answers) > 1 and not found.choices
        if accepts_several and not is_told and any(map(_MARKS_ONE.search, unread)):
            return Skipped(where, f"{EVERY_CHOICE}; name it with --columns answer=…")
        return found._replace(
            domain=found.domain or record.domain,
            tier=found.tier or record.tier,
            counts_from=0 if numbered else None,
        )

    def _layout(self, keys: tuple[str, ...]) -> Layout:
        if keys not in self._layouts:
            # One record may lack a key that --columns names and the others have.
            present = set(map(name_key, keys))
            mapped = {
                field: [name for name in names if name_key(name) in present]
                for field, names in self._mapped.items()
            }
            self._layouts[keys] = lay_out(keys, mapped)
        return self._layouts[keys]


def _told_choices(value: Any) -> Any:
    """What --columns calls the choices, as a list. Those that are keyed by letter go by letter."""
    if isinstance(value, dict) and all(usual(key)[2] for key in value):
        return _texts(dict(sorted(value.items(), key=lambda item: (len(item[0]), item[0]))))
    if isinstance(value, dict) and "text" in value:
        return value["text"]
    return _texts(value) if isinstance(value, dict | list) else value


def _with_usual_keys(table: dict[str, Any]) -> dict[str, Any]:
    """Three known shapes have a key that would be misread. One that is renamed "" is not read."""
    renamed = {}
    if isinstance(table.get("correct_answers"), dict):  # QuizAPI also has an older key
        renamed = {"correct_answer": ""}
    elif isinstance(table.get("a"), list) and any(map(_is_right, table["a"])):
        renamed = {"a": "choices", "correct": ""}  # SlickQuiz praises the player in "correct"
    elif isinstance(table.get("answers"), list) and isinstance(table.get("answer"), Numeral):
        renamed = {"answer": "correct answer"}
    return {renamed.get(key, key): value for key, value in table.items()}


def _name_the_solution(pairs: dict[str, Value], written: dict[str, Any]) -> bool:
    """Beside a list of `answers`, a `solution` says which is right. Say whether it does so here."""
    keys = {name_key(key): key for key in pairs}
    key = keys.get("solution") or keys.get("solutions")
    offered = pairs.get(keys.get("answers", ""))
    if key is None or not isinstance(offered, list) or len(offered) < 2:
        return False
    value = pairs.pop(key)
    if isinstance(value, str) and " " in value and value not in offered:
        return False  # it explains the answers, which are all accepted
    raw = written[key] if isinstance(written[key], list) else [written[key]]
    is_index = all(isinstance(each, Numeral | int | float) for each in raw)
    pairs["correct index" if is_index else "correct answer"] = value
    return True


def _holds_tables(value: object) -> bool:
    if isinstance(value, dict):
        return bool(value) and all(isinstance(item, dict) for item in value.values())
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)


def _setting(table: dict[str, Any], role: str) -> str:
    plain = (v for key, v in table.items() if usual(key)[0] == role and isinstance(v, str | int))
    return cell_text(next(plain, ""))


def _holds_lists(value: object) -> bool:
    return all(map(_holds_tables, value.values() if isinstance(value, dict) else [value]))


def _flat(key: str, value: Any) -> Iterator[tuple[str, Value]]:
    """A key's value as one or more columns."""
    role = usual(key)[0]
    offers = role in ("list", "choices", "answer")
    if offers and isinstance(value, list) and any(isinstance(item, dict) for item in value):
        yield from _offered([(_text(item), _is_right(item)) for item in value])
    elif isinstance(value, dict) and value and (offers or role == "correct"):
        yield from _keyed(key, value, role)
    elif isinstance(value, list):
        yield key, [_text(item) for item in value]
    else:
        yield key, _text(value)


def _keyed(key: str, table: dict[str, Any], role: str) -> Iterator[tuple[str, Value]]:
    if all(isinstance(value, bool) for value in table.values()) and role != "correct":
        yield from _offered(list(table.items()))  # {"Paris": true, "Rome": false}
    elif all(usual(name)[2] for name in table) and role != "correct":
        for name, value in table.items():  # {"a": "Paris", "b": "Rome"}
            yield f"option {usual(name)[2]}", _text(value)
    elif role == "correct" and all(fold(_text(v)) in ("true", "false") for v in table.values()):
        right = [name for name, value in table.items() if fold(_text(value)) == "true"]
        yield "correct answer", [name.removesuffix("_correct") for name in right]
    else:  # {"text": ["Paris", "Rome"], "label": ["A", "B"]}
        texts = table.get("text")
        yield key, list(map(_text, texts)) if isinstance(texts, list) else _text(table)


def _offered(choices: list[tuple[str, bool]]) -> Iterator[tuple[str, Value]]:
    """Choices that may say for themselves whether they are right."""
    # By letter, since a right choice's text may look like another's number.
    letters = [
        letter for letter, (_, right) in zip(ascii_lowercase, choices, strict=False) if right
    ]
    yield "choices", [text for text, _ in choices]
    if letters:
        yield "correct index", letters


def _is_right(choice: object) -> bool:
    table = choice if isinstance(choice, dict) else {}
    flags = (value for key, value in table.items() if name_key(key) in _RIGHT_KEYS)
    return any(fold(_text(flag)) in ("true", "yes", "1") for flag in flags)


def _text(value: object) -> str:
    if isinstance(value, dict):
        keys = {name_key(key): item for key, item in value.items()}
        value = next((keys[key] for key in _TEXT_KEYS if key in keys), None)
    return "" if value is None or isinstance(value, dict | list) else cell_text(value)

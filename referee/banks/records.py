"""Question files in JSON and TOML: Open Trivia DB's, our own, and other lists of questions."""

import base64
import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import chain, compress
from string import ascii_lowercase
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

from referee.banks import doubts
from referee.banks.columns import ColumnRoles, Value, lay_out, make_entry, tier_named, usual
from referee.banks.markup import unescape
from referee.banks.question import EVERY_CHOICE, Found, Markup, Skipped, fold
from referee.core.errors import BadInput
from referee.core.values import quoted
from referee.files.columns import SAMPLE, Mapped, NotUnderstood, Preview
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
_OUR_KEYS = ("text", "answer", "answers", "choices", "domain", "tier")
_TABLE = re.compile(r"[ \t]*\[\[[ \t]*(\w+)[ \t]*\]\]")
_NOT_SPACE = re.compile(r"\S")
_URL_SAFE = re.compile(r"(?:[A-Za-z0-9._~!*'()/+-]|%[0-9A-Fa-f]{2})*+")
_BASE64_TYPES = ("bXVsdGlwbGU=", "Ym9vbGVhbg==")  # "multiple" and "boolean"


class Numeral(str):
    """A number that was not in quotes, as it was written: Python 3.10 is not Python 3.1."""


class _Record(NamedTuple):
    """What stands where a question should, with the domain and tier of the groups around it."""

    value: Any
    domain: str = ""
    tier: str = ""


def parse_json(text: str, source: object) -> object:
    """The file's value, or a list of them where several follow one another."""

    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if found.setdefault(key, value) != value:
                raise BadInput(f"{source} has the key {quoted(key)} twice in one object; keep one.")
        return found

    decoder = json.JSONDecoder(
        object_pairs_hook=table,
        parse_int=Numeral,
        parse_float=Numeral,
        parse_constant=lambda _: None,
    )
    values, at = [], 0
    try:
        while start := _NOT_SPACE.search(text, at):
            value, at = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        fault = f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})"
        raise BadInput(f"{source}, {fault}. Correct it there or just before.") from None
    except RecursionError:
        raise _too_deep(source) from None
    return values[0] if len(values) == 1 else values


def _too_deep(source: object) -> BadInput:
    return BadInput(f"{source} is nested too deeply; keep its questions in one list.")


def read(data: object, toml: str, source: object, mapped: Mapped) -> list[Found]:
    """The questions in a file, however it groups them. `toml` is its text, if it is TOML."""
    asked = {name_key(name) for name in mapped.get("question", ())}
    records = _walk(_Record(data), asked, source, depth=0)
    keys = {key for record in records if isinstance(record.value, dict) for key in record.value}
    if missing := [name for name in chain(*mapped.values()) if not _among([name], keys)]:
        raise NotUnderstood(f"it has no key named {missing[0]!r}")

    @cache
    def layout_of(keys: tuple[str, ...]) -> ColumnRoles:
        # One record may lack a key that --columns names and the others have.
        return lay_out(keys, {field: _among(names, keys) for field, names in mapped.items()})

    found: list[Found] = []
    for where, record in zip(_places(toml, len(records)), records, strict=True):
        try:
            found.append(_entry(where, record, mapped, layout_of, is_toml=bool(toml)))
        except NotUnderstood as why:
            found.append(Skipped(where, str(why)))
    doubts.check(found, mapped)
    return found


def _among(names: Iterable[str], keys: Iterable[str]) -> list[str]:
    """Those of the names that are among the keys, however either is spelled."""
    present = set(map(name_key, keys))
    return [name for name in names if name_key(name) in present]


def _places(toml: str, count: int) -> list[str]:
    """Each question's line. The parser keeps none, so they are found again if that is safe."""
    tables = [(n, m[1]) for n, line in enumerate(toml.split("\n"), 1) if (m := _TABLE.match(line))]
    if len(tables) == count and len({name for _, name in tables}) == 1:
        return [f"line {line}" for line, _ in tables]
    return [f"entry {number}" for number in range(1, count + 1)]


def outline(data: object) -> Preview | None:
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
        return sum(map(doubts.is_asking, texts)), sum(map(len, texts))

    tables = max(alike.values(), key=likeness, default=[])[:SAMPLE]
    if not tables:
        return None
    # --columns parts its names at these signs, and finds a key without them.
    names = {re.sub("[,+=]", " ", key): key for key in tables[0]}
    values = {name: ["; ".join(_texts(t[key])) for t in tables] for name, key in names.items()}
    return Preview("key", values)


def _texts(value: object) -> list[str]:
    """Each of the things in a list, or in a table such as {"a": "Paris", "b": "Rome"}."""
    if isinstance(value, dict) and not _text(value):
        value = list(value.values())
    return list(map(_text, value)) if isinstance(value, list) else [_text(value)]


def _walk(record: _Record, asked: set[str], source: object, depth: int) -> list[_Record]:
    """The questions in a value. `asked` has the keys that --columns names for their texts."""
    if depth > MAX_DEPTH:
        raise _too_deep(source)
    node, found = record.value, []
    if isinstance(node, list):
        for item in (record._replace(value=each) for each in node):
            # An item that holds no question is kept, so that it is named as skipped.
            found += _walk(item, asked, source, depth + 1) or [item]
    elif isinstance(node, dict):
        if _is_question(node, asked):
            return [record]
        for group in _groups(record):
            found += _walk(group, asked, source, depth + 1)
    return found


def _is_question(table: dict[str, Any], asked: set[str]) -> bool:
    texts = [
        value
        for key, value in table.items()
        if (name_key(key) in asked if asked else usual(key).role == "question")
    ]
    return bool(texts) and not any(map(_holds_tables, texts))


def _groups(record: _Record) -> Iterator[_Record]:
    """In {"Science": {"easy": […], "hard": […]}, "Art": …} the keys are domains and tiers."""
    table = record.value
    domain = _setting(table, "domain") or record.domain
    tier = _setting(table, "tier") or record.tier
    groups = {k: v for k, v in table.items() if isinstance(v, dict) or _holds_tables(v)}
    named = {key for key, value in groups.items() if _holds_lists(value)}
    for key, value in groups.items():
        if key not in named or usual(key).role == "question" or name_key(key) in _WRAPPERS:
            yield _Record(value, domain, tier)
        elif tier_named(key):
            yield _Record(value, domain, key)
        else:
            yield _Record(value, domain or (key if len(named) > 1 else ""), tier)


def _entry(
    where: str,
    record: _Record,
    mapped: Mapped,
    layout_of: Callable[[tuple[str, ...]], ColumnRoles],
    is_toml: bool,
) -> Found:
    if not isinstance(record.value, dict):
        return Skipped(where, "it has no named question and answer")
    # In TOML other keys are the author's notes, but a mistyped "teir" must not pass for one.
    if is_toml and not mapped and (slip := next(filter(_meant, record.value), None)):
        return Skipped(where, f"its key {quoted(slip)} is unknown; write {_meant(slip)!r}")
    table = record.value if is_toml else _decoded(record.value)
    if len(table) > MAX_COLUMNS:
        return Skipped(where, f"it has over {MAX_COLUMNS} keys")
    markup: Markup = "unknown" if table == record.value else "plain"  # a second layer is its own
    if is_told := bool(mapped.keys() & {"answer", "wrong"}):
        told = _among(table, mapped.get("choices", ()))
        table = table | {key: _told_choices(table[key]) for key in told}
    else:
        table = _with_usual_keys(table)
    pairs = {name: value for item in table.items() for name, value in _flat(*item).items()}
    counts_from = 0 if not is_told and _name_the_solution(pairs, table) else None
    layout = layout_of(tuple(pairs))
    for field in ("question", "answer"):
        if not layout.fields[field]:
            return Skipped(where, f"it has no {field}, or none under a usual name")
    found = make_entry(where, layout, list(pairs.values()))
    if isinstance(found, Skipped):
        return found
    unread = (name_key(layout.names[column]) for column in layout.unread)
    accepts_several = len(found.answers) > 1 and not found.choices
    if accepts_several and not is_told and any(map(_MARKS_ONE.search, unread)):
        return Skipped(where, f"{EVERY_CHOICE}; name it with --columns answer=…")
    domain, tier = found.domain or record.domain, found.tier or record.tier
    return found._replace(domain=domain, tier=tier, counts_from=counts_from, markup=markup)


@lru_cache(maxsize=1024)
def _meant(key: str) -> str:
    """The key of ours that an unknown one is probably a slip for, if any."""
    close = [] if usual(key).role else get_close_matches(key.lower(), _OUR_KEYS, 1, cutoff=0.75)
    return close[0] if close else ""


def _decoded(table: dict[str, Any]) -> dict[str, Any]:
    """An Open Trivia DB question with its one layer of encoding taken off. Any other is kept."""
    keys = {name_key(key): value for key, value in table.items()}
    if not keys.keys() >= {"question", "correctanswer", "incorrectanswers"}:
        return table
    # A percent-escaped question has no bare space or question mark; "100%" and "C++" alone prove
    # nothing, so the answers follow the question.
    question = keys["question"]
    is_escaped = isinstance(question, str) and "%" in question and _URL_SAFE.fullmatch(question)

    def decode(value: Any) -> Any:
        if not isinstance(value, str):
            return list(map(decode, value)) if isinstance(value, list) else value
        if table.get("type") in _BASE64_TYPES:
            return base64.b64decode(value, validate=True).decode()
        return unquote_plus(value, errors="strict") if is_escaped else unescape(value)

    try:
        return {key: decode(value) for key, value in table.items()}
    except ValueError:
        raise NotUnderstood("its escapes do not stand for UTF-8 text") from None


def _told_choices(value: Any) -> Any:
    """What --columns calls the choices, as a list. Those that are keyed by letter go by letter."""
    if isinstance(value, dict) and all(usual(key).label for key in value):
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
    plain = (v for key, v in table.items() if usual(key).role == role and isinstance(v, str | int))
    return cell_text(next(plain, ""))


def _holds_lists(value: object) -> bool:
    return all(map(_holds_tables, value.values() if isinstance(value, dict) else [value]))


def _flat(key: str, value: Any) -> dict[str, Value]:
    """A key's value as one or more columns."""
    role = usual(key).role
    offers = role in ("list", "choices", "answer")
    if isinstance(value, list):
        if offers and any(isinstance(item, dict) for item in value):
            return _offered(list(map(_text, value)), map(_is_right, value))
        return {key: list(map(_text, value))}
    if not (isinstance(value, dict) and value and (offers or role == "correct")):
        return {key: _text(value)}
    if offers and all(isinstance(each, bool) for each in value.values()):
        return _offered(list(value), value.values())  # {"Paris": true, "Rome": false}
    if offers and all(usual(name).label for name in value):  # {"a": "Paris", "b": "Rome"}
        return {f"option {usual(name).label}": _text(each) for name, each in value.items()}
    marks = {name.removesuffix("_correct"): fold(_text(each)) for name, each in value.items()}
    if role == "correct" and set(marks.values()) <= {"true", "false"}:
        return {"correct answer": [name for name in marks if marks[name] == "true"]}
    texts = value.get("text")  # {"text": ["Paris", "Rome"], "label": ["A", "B"]}
    return {key: list(map(_text, texts)) if isinstance(texts, list) else _text(value)}


def _offered(texts: list[str], are_right: Iterable[bool]) -> dict[str, Value]:
    """Choices that may say for themselves whether they are right."""
    # By letter, since a right choice's text may look like another's number.
    letters = list(compress(ascii_lowercase, are_right))
    return {"choices": texts, "correct index": letters} if letters else {"choices": texts}


def _is_right(choice: object) -> bool:
    table = choice if isinstance(choice, dict) else {}
    flags = (value for key, value in table.items() if name_key(key) in _RIGHT_KEYS)
    return any(fold(_text(flag)) in ("true", "yes", "1") for flag in flags)


def _text(value: object) -> str:
    if isinstance(value, dict):
        keys = {name_key(key): item for key, item in value.items()}
        value = next((keys[key] for key in _TEXT_KEYS if key in keys), None)
    return "" if value is None or isinstance(value, dict | list) else cell_text(value)

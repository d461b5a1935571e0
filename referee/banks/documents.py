"""Question files in JSON and TOML: Open Trivia DB's, our own, and other lists of questions."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Any
from urllib.parse import unquote_plus

from referee.banks.columns import usual
from referee.banks.markup import unescape
from referee.banks.question import Entry, Found, Skipped
from referee.banks.records import Numeral, Records, find_records, too_deep
from referee.core.errors import BadInput
from referee.core.values import quoted
from referee.files.columns import Mapped
from referee.files.sheets import name_key

_SPACE = re.compile(r"\s*")
_URL_SAFE = re.compile(r"(?:[A-Za-z0-9._~!*'()/+-]|%[0-9A-Fa-f]{2})*+")
_BASE64_TYPES = ("bXVsdGlwbGU=", "Ym9vbGVhbg==")  # "multiple" and "boolean"
_TRIVIA_KEYS = {"question", "correctanswer", "incorrectanswers"}


def read_json(data: object, text: str, mapped: Mapped, source: object) -> Iterator[Found]:
    records = Records(mapped)
    for number, record in enumerate(find_records(data, mapped, source), 1):
        where = f"entry {number}"
        try:
            decoded = record._replace(value=_decoded(record.value))
        except ValueError:
            yield Skipped(where, "its escapes do not stand for UTF-8 text")
        else:
            found = records.entry(where, decoded)
            if isinstance(found, Entry) and decoded.value != record.value:
                found = found._replace(markup="plain")  # a second layer is the question's own
            yield found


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
    values: list[object] = []
    at = 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = decoder.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        fault = f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})"
        raise BadInput(f"{source}, {fault}. Correct it there or just before.") from None
    except RecursionError:
        raise too_deep(source) from None
    return values[0] if len(values) == 1 else values


def _decoded(record: Any) -> Any:
    """An Open Trivia DB question with its one layer of encoding taken off."""
    if not isinstance(record, dict) or not set(map(name_key, record)) >= _TRIVIA_KEYS:
        return record
    decode = _encoding_of(record)

    def each(value: Any) -> Any:
        return decode(value) if isinstance(value, str) else value

    return {
        key: [each(item) for item in value] if isinstance(value, list) else each(value)
        for key, value in record.items()
    }


def _encoding_of(record: dict[str, Any]) -> Callable[[str], str]:
    if record.get("type") in _BASE64_TYPES:
        return lambda text: base64.b64decode(text, validate=True).decode()
    # A percent-escaped question has no bare space or question mark; "100%" and "C++" alone prove
    # nothing, so the answers follow the question.
    question = next(value for key, value in record.items() if name_key(key) == "question")
    if isinstance(question, str) and "%" in question and _URL_SAFE.fullmatch(question):
        return lambda text: unquote_plus(text, errors="strict")
    return unescape


_KEYS = ("text", "answer", "answers", "choices", "domain", "tier")
_TABLE = re.compile(r"[ \t]*\[\[[ \t]*(\w+)[ \t]*\]\]")


def read_toml(data: object, text: str, mapped: Mapped, source: object) -> Iterator[Found]:
    found = find_records(data, mapped, source)
    reader = Records(mapped)
    for where, record in zip(_places(text, len(found)), found, strict=True):
        keys = record.value if isinstance(record.value, dict) and not mapped else ()
        # Other keys are the author's notes, but a mistyped "teir" must not pass for one.
        if slip := next(filter(_meant, keys), None):
            yield Skipped(where, f"its key {quoted(slip)} is unknown; write {_meant(slip)!r}")
        else:
            yield reader.entry(where, record)


def _places(text: str, count: int) -> list[str]:
    """Each question's line. The parser keeps none, so they are found again if that is safe."""
    tables = [(n, m[1]) for n, line in enumerate(text.split("\n"), 1) if (m := _TABLE.match(line))]
    if len(tables) == count and len({name for _, name in tables}) == 1:
        return [f"line {line}" for line, _ in tables]
    return [f"entry {number}" for number in range(1, count + 1)]


@lru_cache(maxsize=1024)
def _meant(key: str) -> str:
    close = [] if usual(key)[0] else get_close_matches(key.lower(), _KEYS, 1, cutoff=0.75)
    return close[0] if close else ""

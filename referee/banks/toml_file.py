"""Our own format: a [[question]] table each, as in data/questions.toml."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from referee.banks.columns import usual
from referee.banks.entry import Found, quoted
from referee.banks.question import Skipped
from referee.banks.records import Records, find_records
from referee.files.column_flag import Mapped
from referee.files.toml import parse_toml

_KEYS = ("text", "answer", "answers", "choices", "domain", "tier")
_ADVICE = "Correct that line; look for missing or curly quotes and no-break spaces."
_TABLE = re.compile(r"[ \t]*\[\[[ \t]*(\w+)[ \t]*\]\]")


def read(data: object, text: str, mapped: Mapped, source: object) -> Iterator[Found]:
    found = find_records(data, mapped, source)
    reader = Records(mapped)
    for where, record in zip(_places(text, len(found)), found, strict=True):
        keys = record.value if isinstance(record.value, dict) and not mapped else ()
        # Other keys are the author's notes, but a mistyped "teir" must not pass for one.
        if slip := next(filter(_meant, keys), None):
            yield Skipped(where, f"its key {quoted(slip)} is unknown; write {_meant(slip)!r}")
        else:
            yield reader.entry(where, record)


def parse(text: str, source: object) -> object:
    return parse_toml(text, source, _ADVICE)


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

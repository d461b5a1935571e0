"""Reading a question file: finding its format and handing it to that format's reader."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from referee.banks import anki, moodle, records, spreadsheet
from referee.banks.collect import Unanswered, Way, collect
from referee.banks.columns import parse_columns
from referee.banks.doubts import best_guess
from referee.banks.question import Bank, Found, Parsed
from referee.core.errors import BadInput
from referee.core.values import listed, quoted
from referee.files.columns import Mapped, NotUnderstood, Preview, UnknownColumns, outline_of_rows
from referee.files.rows import MAX_ROWS, Sheet
from referee.files.sheets import read_sheets, read_text
from referee.files.toml import parse_toml

FORMATS = ("csv", "tsv", "xlsx", "ods", "toml", "json", "gift", "aiken", "xml")

_OTHER_NAMES = {"tab": "tsv", "xlsm": "xlsx", "jsonl": "json", "ndjson": "json", "opentdb": "json"}
_SIMPLEST_SHEET = (
    "Copy its questions into a spreadsheet with the columns Question and Answer, or Question, "
    "A, B, C, D and Answer, as in: Capital of Peru? | Quito | Lima | Cusco | Sucre | B. "
    "Then save that as xlsx or CSV"
)
_NAME_ONE = f"name one with --format: {', '.join(FORMATS)}"
_TOML_ADVICE = "Correct that line; look for missing or curly quotes and no-break spaces."
# The first that fits a line is that line's vote.
_SIGNS = (
    ("aiken", re.compile(r"(?:correct )?answer\s*[:：]|\(?[a-z][.)]\s", re.IGNORECASE)),
    (
        "gift",
        re.compile(r"::|\$CATEGORY:|[=~}]|.*\{\s*+(?:$|[=~#]|(?:T|F|TRUE|FALSE)\s*[#}])", re.I),
    ),
    ("tsv", re.compile(r".*\t")),
)


class _Opened(NamedTuple):
    entries: Callable[[Mapped], Iterable[Found]]
    outline: Callable[[], Preview | None] = lambda: None
    """Gives its columns or keys, if it is a format in which they could be mistaken."""


def read_bank(
    path: Path,
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    answers_from: Way | None = None,
) -> Bank:
    """The questions in a file, and what was left out. Every fault is a BadInput."""
    mapped = parse_columns(columns) if columns else {}
    format = _named_format(format) if format else _format_of(path, encoding)
    opened = _open(path, format, encoding, is_mapped=bool(mapped))

    def read(mapped: Mapped) -> Bank:
        entries = list(islice(opened.entries(mapped), MAX_ROWS + 1))
        bank = collect(entries, format, path, answers_from)
        is_unconfirmed = any(isinstance(each, Parsed) and each.unheaded for each in entries)
        return bank._replace(unconfirmed=opened.outline()) if is_unconfirmed else bank

    try:
        return read(mapped)
    except NotUnderstood as doubt:
        fault, outline = f"{path}: {doubt}.", opened.outline()
    if outline is None:
        raise BadInput(f"{fault} Correct the file, or check --format.")
    guess = best_guess(outline)
    raise UnknownColumns(fault, outline, guess, _example(read, guess), "question=…,answer=…")


def _example(read: Callable[[Mapped], Bank], guess: Mapped) -> str:
    """The first question as a suggestion would read it, or "" if it is not a good one."""
    try:
        bank = read(guess) if "answer" in guess else None
    except BadInput:
        return ""
    if bank is None or any(isinstance(each, Unanswered) for each in bank.skipped[-1:]):
        return ""
    first = bank.questions[0]
    choices = f", out of {listed(list(map(quoted, first.choices)))}" if first.choices else ""
    return f"{quoted(first.text)} with the answer {quoted(', '.join(first.answers))}{choices}"


def _named_format(name: str) -> str:
    format = _OTHER_NAMES.get(name.lower(), name.lower())
    if format not in FORMATS:
        raise BadInput(f"No format is called {name!r}; {_NAME_ONE}.")
    return format


def _format_of(path: Path, encoding: str | None) -> str:
    extension = path.suffix.lower().removeprefix(".")
    if extension in FORMATS or extension in _OTHER_NAMES:
        return _named_format(extension)
    if extension not in ("txt", ""):
        raise BadInput(f"{path} cannot be read as questions. {_SIMPLEST_SHEET}, or {_NAME_ONE}.")
    text = read_text(path, encoding)
    if anki.settings_of(text):
        return "tsv"
    votes = Counter(
        next((format for format, sign in _SIGNS if sign.match(line.strip())), "")
        for line in text.split("\n", 2000)[:2000]
    )
    del votes[""]
    if not votes:
        raise BadInput(f"{path} holds no GIFT, Aiken or tab-separated questions; {_NAME_ONE}.")
    return votes.most_common(1)[0][0]


def _open(path: Path, format: str, encoding: str | None, *, is_mapped: bool) -> _Opened:
    if format in ("csv", "tsv", "xlsx", "ods"):
        return _open_sheets(path, format, encoding, is_mapped)
    if is_mapped and format not in ("toml", "json"):
        raise BadInput(f"{path} is read as {format}, which has no columns; leave out --columns.")
    if format == "xml":
        return _Opened(lambda _: moodle.read_xml(path))
    text = read_text(path, encoding)
    if fence := re.match(r"```\w*(?=\n)", text):  # it comes along when a file is copied from a chat
        text = text[fence.end() :].rstrip().removesuffix("```")
    if format in ("gift", "aiken"):
        reader = moodle.read_gift if format == "gift" else moodle.read_aiken
        return _Opened(lambda _: reader(text))
    toml = text if format == "toml" else ""
    data = parse_toml(toml, path, _TOML_ADVICE) if toml else records.parse_json(text, path)
    return _Opened(partial(records.read, data, toml, path), partial(records.outline, data))


def _open_sheets(path: Path, format: str, encoding: str | None, is_mapped: bool) -> _Opened:
    text = read_text(path, encoding) if format in ("csv", "tsv") else ""
    if not anki.settings_of(text):
        sheets = read_sheets(path, encoding, format, any_width=is_mapped)
    elif is_mapped:
        sheets = [Sheet("", anki.rows_of(text, path))]
    else:
        return _Opened(lambda _: anki.read(text, path))
    longest = max((sheet.rows for sheet in sheets if not sheet.hidden), key=len, default=[])
    return _Opened(
        lambda mapped: spreadsheet.read(sheets, mapped, tabs=format == "tsv"),
        lambda: outline_of_rows(longest, path),
    )

"""Reading a question file: finding its format and handing it to that format's reader."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from referee.banks import anki
from referee.banks.collect import collect
from referee.banks.columns import parse_columns
from referee.banks.entry import Found
from referee.banks.guesses import best_guess
from referee.banks.question import Bank, NotUnderstood
from referee.core.errors import BadInput
from referee.files.column_flag import Mapped
from referee.files.outlines import Outline, UnknownColumns, outline_of_rows
from referee.files.rows import Sheet
from referee.files.sheets import read_sheets, read_text

FORMATS = ("csv", "tsv", "xlsx", "ods", "toml", "json", "gift", "aiken", "xml")

_OTHER_NAMES = {"tab": "tsv", "xlsm": "xlsx", "jsonl": "json", "ndjson": "json", "opentdb": "json"}
_DOCUMENTS = ("md", "markdown", "doc", "docx", "odt", "rtf", "pages", "pdf", "ppt", "pptx")
_SIMPLEST_SHEET = (
    "Copy its questions into a spreadsheet with the columns Question and Answer, or Question, "
    "A, B, C, D and Answer, as in: Capital of Peru? | Quito | Lima | Cusco | Sucre | B. "
    "Then save that as xlsx or CSV."
)
_NAME_ONE = f"name one with --format: {', '.join(FORMATS)}"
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
    entries: Iterator[Found]
    outline: Callable[[], Outline | None] | None = None
    """Gives its columns or keys, if it is a format in which they could be mistaken."""


def read_bank(
    path: Path,
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    answers_from: int | None = None,
    is_added: bool = False,
) -> Bank:
    """The questions in a file, and what was left out. Every fault is a BadInput.

    A file that `is_added` to a session, just as it is now, may have 1, 2 and 3 as its questions:
    earlier releases took such a deck without asking.
    """
    if answers_from not in (None, 0, 1):
        raise BadInput(f"--answers-from is 0 or 1, not {answers_from}.")
    mapped = parse_columns(columns) if columns else {}
    format = _named_format(format) if format else _format_of(path, encoding)
    entries, outline_of = _open(path, format, encoding, mapped)
    is_sure = is_added or outline_of is None or bool(mapped.get("question"))
    try:
        return collect(entries, format, path, answers_from, may_be_numbers=is_sure)
    except NotUnderstood as doubt:
        outline = outline_of() if outline_of else None
        if outline is None:
            raise
        raise UnknownColumns(doubt.fault, outline, best_guess(outline)) from None


def _named_format(name: str) -> str:
    format = _OTHER_NAMES.get(name.lower(), name.lower())
    if format not in FORMATS:
        raise BadInput(f"No format is called {name!r}; {_NAME_ONE}.")
    return format


def _format_of(path: Path, encoding: str | None) -> str:
    extension = path.suffix.lower().removeprefix(".")
    if extension in FORMATS or extension in _OTHER_NAMES:
        return _named_format(extension)
    if extension in _DOCUMENTS:
        raise BadInput(f"{path} is a document, and cannot be read as questions. {_SIMPLEST_SHEET}")
    if extension not in ("txt", ""):
        raise BadInput(f"{path}: the extension names no format. Save it as one, or {_NAME_ONE}.")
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


def _open(path: Path, format: str, encoding: str | None, mapped: Mapped) -> _Opened:
    if format in ("csv", "tsv", "xlsx", "ods"):
        return _open_sheets(path, format, encoding, mapped)
    if mapped and format not in ("toml", "json"):
        raise BadInput(f"{path} is read as {format}, which has no columns; leave out --columns.")
    if format == "xml":
        from referee.banks import moodle_xml

        return _Opened(moodle_xml.read(path))
    text = _unfenced(read_text(path, encoding))
    if format == "toml":
        from referee.banks import toml_file

        return _Opened(toml_file.read(text, mapped, path), lambda: toml_file.outline(text, path))
    if format == "json":
        from referee.banks import json_file

        return _Opened(json_file.read(text, mapped, path), lambda: json_file.outline(text, path))
    if format == "gift":
        from referee.banks import gift

        return _Opened(gift.read(text))
    from referee.banks import aiken

    return _Opened(aiken.read(text))


def _open_sheets(path: Path, format: str, encoding: str | None, mapped: Mapped) -> _Opened:
    from referee.banks import spreadsheet

    text = read_text(path, encoding) if format in ("csv", "tsv") else ""
    if not anki.settings_of(text):
        sheets = read_sheets(path, encoding, format)
    elif mapped:
        sheets = [Sheet("", anki.rows_of(text, path))]
    else:
        return _Opened(anki.read(text, path))
    longest = max((sheet.rows for sheet in sheets if not sheet.hidden), key=len, default=[])
    entries = spreadsheet.read(sheets, mapped, path, tabs=format == "tsv")
    return _Opened(entries, lambda: outline_of_rows(longest, path))


def _unfenced(text: str) -> str:
    """Without the code fence that comes along when a file is copied from a chat."""
    if fence := re.match(r"```\w*(?=\n)", text):
        return text[fence.end() :].rstrip().removesuffix("```")
    return text

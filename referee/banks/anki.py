"""Anki's text export: a table under lines like "#deck column:2" that describe it."""

import re
from collections.abc import Iterator
from pathlib import Path

from referee.banks.question import Found, Markup, Parsed, Skipped
from referee.files.rows import Row
from referee.files.sheets import text_rows

# Any other # line with a tab in it is a card, such as "#include does what?".
_OPENING = re.compile(r"(?:[ \t]*(?:#[a-z ]+:.*|#[^\t\n]*+\t*)?\n)*+", re.IGNORECASE)
_SETTING = re.compile(
    r"^#(separator|html|columns|(?:tags|deck|notetype|guid)(?: column)?):(.*)", re.I | re.M
)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_MARKUP: dict[str, Markup] = {"true": "html", "false": "plain"}
_CLOZE = re.compile(r"\{\{c[0-9]+::")


def settings_of(text: str) -> dict[str, str]:
    """What the # lines at the top say. Any other text has no settings."""
    return {name.lower(): value for name, value in _SETTING.findall(_opening(text))}


def _opening(text: str) -> str:
    found = _OPENING.match(text)
    return found[0] if found else ""


def rows_of(text: str, path: Path) -> list[Row]:
    named = settings_of(text).get("separator", "")
    separator = _SEPARATORS.get(named.strip().lower(), named[:1])
    opening = _opening(text)
    body = "\n" * opening.count("\n") + text[len(opening) :]  # the lines keep their numbers
    return text_rows(body, path, separator or ("\t" if "\t" in body else None))


def read(text: str, path: Path) -> Iterator[Found]:
    settings = {name: value.strip() for name, value in settings_of(text).items()}
    special = {
        name: int(value) - 1
        for name, value in settings.items()
        if name.endswith(" column") and re.fullmatch("[1-9][0-9]?", value)
    }
    front, back, *_ = (column for column in range(6) if column not in special.values())
    markup = _MARKUP.get(settings.get("html", "").lower(), "unknown")
    for row in rows_of(text, path):
        where = f"line {row.line}"
        deck = row.cell(special["deck column"]) if "deck column" in special else ""
        domain = (deck or settings.get("deck", "")).rpartition("::")[2]
        if _CLOZE.search(row.cell(front)):
            yield Skipped(where, "it is a cloze note, with its answers in its text")
        else:
            yield Parsed(where, row.cell(front), (row.cell(back),), domain=domain, markup=markup)

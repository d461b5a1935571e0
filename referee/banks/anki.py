"""Anki's text export: a table under lines like "#deck column:2" that describe it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from referee.banks.entry import PICTURE, Entry, Found
from referee.banks.markup import has_media, plain_text
from referee.banks.question import Skipped
from referee.files.sheets import Row

_SETTING = re.compile(r"#(separator|html|columns|(?:tags|deck|notetype|guid)(?: column)?):(.*)")
_CLOZE = re.compile(r"\{\{c[0-9]+::")


def is_export(rows: list[Row]) -> bool:
    return _SETTING.match(rows[0].cells[0]) is not None


def read(rows: list[Row]) -> Iterator[Found]:
    lines = list(takewhile(bool, (_SETTING.match(row.cells[0]) for row in rows)))
    settings = {line[1]: line[2].strip() for line in lines if line}
    special = {
        name: int(value) - 1
        for name, value in settings.items()
        if name.endswith(" column") and re.fullmatch("[1-9][0-9]?", value)
    }
    front, back, *_ = (column for column in range(6) if column not in special.values())
    for row in rows[len(lines) :]:
        where, text, answer = f"line {row.line}", row.cell(front), row.cell(back)
        deck = row.cell(special["deck column"]) if "deck column" in special else ""
        if settings.get("html") == "true":
            if has_media(text):
                yield Skipped(where, PICTURE)
                continue
            text, answer = plain_text(text), plain_text(answer)
        if _CLOZE.search(text):
            yield Skipped(where, "it is a cloze note, with its answers in its text")
        else:
            yield Entry(where, text, (answer,), domain=deck.rpartition("::")[2])

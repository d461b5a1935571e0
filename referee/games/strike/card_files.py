"""A group's card file, as TOML or a spreadsheet."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from referee.core.errors import BadInput
from referee.core.names import folded, listed, suggestion
from referee.core.values import quoted
from referee.files import sheets
from referee.files.toml import parse_toml
from referee.games.strike import cards
from referee.games.strike.cards import Kind, Stats
from referee.games.strike.state import OwnCards

MOST_CARDS = 2000
KINDS: dict[str, Kind] = {
    "card": "card",
    "cards": "card",
    "personnel": "card",
    "unit": "card",
    "gear": "gear",
    "equipment": "gear",
}
_COLUMNS: dict[str, tuple[str, ...]] = {
    "name": ("name", "card", "card name", "title"),
    "kind": ("kind", "type", "card type"),
    "atk": ("atk", "attack"),
    "hp": ("hp", "health", "hit points"),
    "hack": ("hack",),
    "traits": ("traits", "trait", "keywords", "keyword", "words"),
    **{trait: (trait,) for trait in cards.TRAITS},
    "armor": ("armor", "armour"),
}
FIELDS = {sheets.name_key(name): field for field, usual in _COLUMNS.items() for name in usual}
_BLANK = ("", "-", "–", "—", "?", "n/a")
_TICKS = ("x", "✓", "✔")

Entry = tuple[str, str, list[tuple[str, Any]]]
"""Where it is in the file, its kind as written, and its fields."""


def is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


class CardFile(NamedTuple):
    shelves: OwnCards
    """Under "card" and "gear", stats by name."""
    passed_over: list[str]


def read_cards(path: Path, encoding: str | None = None) -> CardFile:
    found = CardFile({"card": {}, "gear": {}}, [])
    places: dict[tuple[str, str], str] = {}
    others: dict[str, None] = {}
    entries = _tables(path, encoding) if is_toml(path) else _rows(path, encoding, found.passed_over)
    for where, kind, fields in entries:
        # A deck list holds Facilities and events too; only a TOML file is ours alone.
        if sheets.name_key(kind) not in ("", *KINDS) and not is_toml(path):
            others[quoted(kind)] = None
            continue
        try:
            shelf, name, stats = _read_entry(kind, fields)
            if earlier := places.get((shelf, folded(name))):
                raise BadInput(f"{name} is also at {earlier}; keep one of them.")
        except BadInput as error:
            raise BadInput(f"{path}, {where}: {error}") from None
        places[shelf, folded(name)] = where
        found.shelves[shelf][name] = stats
        if len(places) > MOST_CARDS:
            raise BadInput(f"{path} is past the limit of {MOST_CARDS:,} cards; split it.")
    if others:
        found.passed_over.append(
            f"Rows of kind {listed(list(others))} are neither personnel nor gear."
        )
    return found


def _read_entry(kind: str, fields: list[tuple[str, Any]]) -> tuple[Kind, str, Stats]:
    shelf = KINDS.get(sheets.name_key(kind) or "card")
    if shelf is None:
        raise BadInput(f"{quoted(kind)} is not a kind of card here; write personnel or gear.")
    name, pairs = "", []
    for field, value in fields:
        if field == "name":
            name = value
        elif str(value).strip().casefold() in _BLANK:
            continue
        elif field == "traits":
            pairs += _traits(" ".join(map(str, value)) if isinstance(value, list) else str(value))
        elif field in cards.TRAITS:
            pairs.append((field, str(value).casefold() in _TICKS or value))
        else:  # a spreadsheet may write 2 as 2.00
            pairs.append((field, re.sub(r"[.,]0{1,2}$", "", str(value))))
    stats = cards.read_stats(pairs, cards.readers_for(shelf))
    return shelf, cards.card_name(name), stats


def _traits(text: str) -> list[tuple[str, object]]:
    words = re.findall(r"([^\s,;|/=]+)(?:[ =]+([0-9]+|yes\b|no\b))?", text.casefold())
    return [(word, value or True) for word, value in words]


def _tables(path: Path, encoding: str | None) -> Iterator[Entry]:
    for kind, entries in parse_toml(sheets.read_text(path, encoding), path).items():
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise BadInput(
                f"{path}: {quoted(kind)} is out of place; begin each with [[card]] or [[gear]]."
            )
        for number, entry in enumerate(entries, 1):
            where, fields = f"{kind} {number}", []
            for key, value in entry.items():
                field = FIELDS.get(sheets.name_key(key))
                if field is None and key not in ("inferred", "note", "text"):
                    hint = suggestion(key, list(_COLUMNS))
                    raise BadInput(f"{path}, {where}: a card has no {quoted(key)}. {hint}")
                if field and field != "kind":
                    fields.append((field, value))
            yield where, str(entry.get("kind", entry.get("type", kind))), fields


def find_header(rows: list[sheets.Row]) -> tuple[int, dict[str, int]] | None:
    stats = ("atk", "hp", "traits", *cards.TRAITS, "hack")
    return next(
        filter(None, (sheets.find_header(rows, _COLUMNS, ("name", s)) for s in stats)), None
    )


def _rows(path: Path, encoding: str | None, passed_over: list[str]) -> Iterator[Entry]:
    tables = [(sheet, find_header(sheet.rows)) for sheet in sheets.read_sheets(path, encoding)]
    if not any(header for _, header in tables):
        raise BadInput(f"{path} has no header row; it needs a Name column, and ATK or HP.")
    for sheet, header in tables:
        if header is None or sheet.hidden:
            passed_over.append(f"Sheet {quoted(sheet.name)} is hidden or has no cards.")
            continue
        start, columns = header
        titles = sheet.rows[start].cells
        if unused := [quoted(t) for i, t in enumerate(titles) if t and i not in columns.values()]:
            passed_over.append(f"No stat is read from {listed(unused, 'or')}.")
        for row in sheet.rows[start + 1 :]:
            where = f"{sheet.name} line {row.line}".strip()
            cells = {field: row.cell(column) for field, column in columns.items()}
            statless = not any(value for field, value in cells.items() if field != "name")
            if statless or re.fullmatch(r"(grand |sub)?totals?:?|sum", folded(cells["name"])):
                passed_over.append(f"{quoted(cells['name'])} at {where} has no stats of its own.")
            elif row.cells != titles:
                usual = sheet.name if folded(sheet.name) in KINDS else ""
                yield where, cells.pop("kind", "") or usual, list(cells.items())

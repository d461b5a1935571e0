"""A group's card file, as TOML or a spreadsheet."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from referee.core.errors import BadInput
from referee.core.names import folded, listed, suggestion
from referee.core.values import quoted
from referee.files import sheets
from referee.files.rows import Row, Sheet
from referee.files.toml import parse_toml
from referee.games.strike import cards
from referee.games.strike.card_entries import EntryReader, FileKind
from referee.games.strike.state import OwnCards

MOST_CARDS = 2000
KINDS: dict[str, FileKind] = {
    "card": "card",
    "cards": "card",
    "personnel": "card",
    "unit": "card",
    "gear": "gear",
    "equipment": "gear",
    "facility": "facility",
    "facilities": "facility",
}
_COLUMNS: dict[str, tuple[str, ...]] = {
    "name": ("name", "card", "card name", "title"),
    "kind": ("kind", "type", "card type"),
    "atk": ("atk", "attack"),
    "hp": ("hp", "health", "hit points", "hp/integrity"),
    "hack": ("hack",),
    "traits": ("traits", "trait", "keywords", "keyword", "words"),
    "integrity": ("integrity",),
    "grants": ("grants", "grant"),
    **{
        trait: (trait, *(word for word, meant in cards.SYNONYMS.items() if meant == trait))
        for trait in cards.TRAITS
    },
}
_SECOND_CHOICES = {"power": "atk", "toughness": "hp", "healthpoints": "hp"}
"""Read only where the stat has no column of its own: beside ATK, Power is a card's cost."""
FIELDS = {sheets.name_key(name): field for field, usual in _COLUMNS.items() for name in usual}
_STATS = _COLUMNS.keys() - {"name", "kind"}

Entry = tuple[str, str, list[tuple[str, Any]]]
"""Where it is in the file, its kind as written, and its fields."""


def is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


class CardFile(NamedTuple):
    shelves: OwnCards
    passed_over: list[str]


def read_cards(path: Path, encoding: str | None = None) -> CardFile:
    shelves, reader = OwnCards(card={}, gear={}), EntryReader()
    passed_over: list[str] = []
    places: dict[tuple[str, str], tuple[str, object]] = {}
    others: dict[str, None] = {}
    entries = _tables(path, encoding) if is_toml(path) else _rows(path, encoding, passed_over)
    if not is_toml(path):
        entries = _with_foreign_personnel(list(entries), passed_over)
    for where, written_kind, fields in entries:
        kind = kind_of(written_kind)
        # A deck list holds events and orders too; only a TOML file is ours alone.
        if kind is None and not is_toml(path):
            others[quoted(written_kind)] = None
            continue
        try:
            if kind is None:
                raise BadInput(
                    f"{quoted(written_kind)} is not a kind of card here; "
                    "write personnel, gear or facility."
                )
            name = cards.card_name(dict(fields).get("name", ""))
            stats = [(field, value) for field, value in fields if field != "name"]
            if earlier := places.get((kind, folded(name))):
                if earlier[1] == stats and not is_toml(path):
                    continue  # a deck list may give each copy a row
                raise BadInput(f"{name} is also at {earlier[0]}; keep one of them.")
            if kind != "facility":
                shelves[kind][name] = reader.stats(kind, name, stats)
            elif facility := reader.facility(name, stats):
                shelves.setdefault("facility", {})[name] = facility
            else:
                raise BadInput(f"The Facility {name} has no Integrity or GRANTS.")
        except BadInput as error:
            if kind == "facility":  # its Integrity can be given when it is built
                passed_over.append(f"At {where}: {error}")
                continue
            raise BadInput(f"{path}, {where}: {error}") from None
        places[kind, folded(name)] = where, stats
        if len(places) > MOST_CARDS:
            raise BadInput(f"{path} is past the limit of {MOST_CARDS:,} cards; split it.")
    said = reader.passed_over()
    if others:
        said.append(f"Rows of kind {listed(list(others))} are not Personnel, gear or Facilities.")
    return CardFile(shelves, said + passed_over)


def _with_foreign_personnel(entries: list[Entry], said: list[str]) -> Iterator[Entry]:
    """Another game's list calls them creatures or minions. Its events have no stats."""
    known = {kind_of(kind) for _, kind, _ in entries} - {None}
    # Beside gear or Facilities, it takes both ATK and HP to tell a creature from a weapon.
    foreign = {
        kind
        for _, kind, fields in entries
        if "card" not in known and not kind_of(kind) and (not known or _fights(fields))
    }
    taken: dict[str, None] = {}
    for where, kind, fields in entries:
        if kind in foreign and any(value for field, value in fields if field in ("atk", "hp")):
            taken[quoted(kind)], kind = None, "card"
        yield where, kind, fields
    if taken:
        kinds = listed(list(taken))
        said.append(f"No row says Personnel, so those of kind {kinds} are read as Personnel.")


def _fights(fields: list[tuple[str, Any]]) -> bool:
    stats = dict(fields)
    return all(re.match("[1-9]", stats.get(field, "")) for field in ("atk", "hp"))


def kind_of(written: str) -> FileKind | None:
    return KINDS.get(sheets.name_key(written) or "card")


def field_of(key: str) -> str | None:
    """The field that a TOML key gives."""
    key = sheets.name_key(key)
    return FIELDS.get(key) or _SECOND_CHOICES.get(key)


def _tables(path: Path, encoding: str | None) -> Iterator[Entry]:
    for kind, entries in parse_toml(sheets.read_text(path, encoding), path).items():
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise BadInput(
                f"{path}: {quoted(kind)} is out of place; "
                "begin each with [[card]], [[gear]] or [[facility]]."
            )
        for number, entry in enumerate(entries, 1):
            where, fields = f"{kind} {number}", []
            for key, value in entry.items():
                field = field_of(key)
                if field is None and isinstance(value, bool):
                    fields.append(("traits", key if value else ""))
                elif field is None and key not in ("inferred", "note", "text"):
                    hint = suggestion(key, list(_COLUMNS))
                    raise BadInput(f"{path}, {where}: a card has no {quoted(key)}. {hint}")
                if field and field != "kind":
                    fields.append((field, value))
            yield where, str(entry.get("kind", entry.get("type", kind))), fields


def find_header(rows: list[Row]) -> tuple[int, dict[str, int]] | None:
    """The first row that names a card and a stat, and each field's column in it."""
    for index, row in enumerate(rows[: sheets.HEADER_ROWS]):
        columns = _columns(row.cells)
        if "name" not in columns:
            continue
        if "defense" in columns and _holds_numbers(rows[index + 1 :], columns["defense"]):
            del columns["defense"]  # another game's stat, not our yes or no
        if columns.keys() & _STATS:
            return index, columns
    return None


def _columns(titles: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for names in (FIELDS, _SECOND_CHOICES):
        for column, title in enumerate(titles):
            if field := names.get(sheets.name_key(title)):
                columns.setdefault(field, column)
    for column, title in enumerate(titles):  # with a hint, as in "Attack (ATK)"
        if (field := FIELDS.get(sheets.name_key(title.partition("(")[0]))) in ("atk", "hp"):
            columns.setdefault(field, column)
    return columns


def _holds_numbers(rows: list[Row], column: int) -> bool:
    return any(row.cell(column).isdigit() for row in rows)


def _without_header(path: Path, tables: list[Sheet]) -> BadInput:
    """The refusal for a file in which no row names both a card and a stat."""
    for row in (row for sheet in tables for row in sheet.rows[: sheets.HEADER_ROWS]):
        columns = _columns(row.cells)
        titles = [quoted(title) for title in row.cells if title]
        if "name" in columns:
            lack = "Name but no ATK or HP"
        elif "atk" in columns or "hp" in columns:
            lack = "stats but no Name"
        else:
            continue
        return BadInput(
            f"{path}, line {row.line}: the header has {lack}. "
            f"Its columns are {', '.join(titles[:30])}; rename the ones to read."
        )
    return BadInput(f"{path} has no header row; it needs a Name column, and ATK or HP.")


def _rows(path: Path, encoding: str | None, passed_over: list[str]) -> Iterator[Entry]:
    found = sheets.read_sheets(path, encoding)
    tables = [(sheet, find_header(sheet.rows)) for sheet in found]
    if not any(header for _, header in tables):
        raise _without_header(path, found)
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
            elif not cells["name"]:
                passed_over.append(f"The row at {where} has no name.")
            elif fault := _fault_of_name(cells["name"]):
                passed_over.append(f"At {where}: {fault}")
            elif row.cells != titles:
                usual = sheet.name if folded(sheet.name) in KINDS else ""
                yield where, cells.pop("kind", "") or usual, list(cells.items())


def _fault_of_name(name: str) -> str:
    try:
        cards.card_name(name)
    except BadInput as error:
        return str(error)
    return ""

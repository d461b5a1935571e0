"""A group's card file, as TOML or a spreadsheet: reading it, and adding to it."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from referee import files, sheets
from referee.core.errors import BadInput
from referee.core.names import folded, suggestion
from referee.core.values import Table, quoted
from referee.games.strike import cards

MOST_CARDS = 2000
_KINDS = {
    "card": "card",
    "cards": "card",
    "personnel": "card",
    "unit": "card",
    "gear": "gear",
    "equipment": "gear",
}
_COLUMNS = {
    "name": ("name", "card", "card name", "title"),
    "kind": ("kind", "type", "card type"),
    "atk": ("atk", "attack"),
    "hp": ("hp", "health", "hit points"),
    "hack": ("hack",),
    "traits": ("traits", "trait", "keywords", "keyword", "words"),
    **{trait: (trait,) for trait in cards.TRAITS},
    "armor": ("armor", "armour"),
}
_FIELDS = {sheets.name_key(name): field for field, usual in _COLUMNS.items() for name in usual}
_BLANK = ("", "-", "–", "—", "?", "n/a")
_TICKS = ("x", "✓", "✔")

Entry = tuple[str, str, list[tuple[str, Any]]]
"""Where it is in the file, its kind as written, and its fields."""


def _is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def read_cards(path: Path, encoding: str | None = None) -> dict[str, dict[str, Table]]:
    found: dict[str, dict[str, Table]] = {"card": {}, "gear": {}}
    places: dict[tuple[str, str], str] = {}
    for where, kind, fields in (_tables if _is_toml(path) else _rows)(path, encoding):
        try:
            shelf, name, stats = _read_entry(kind, fields)
            if earlier := places.get((shelf, folded(name))):
                raise BadInput(f"{name} is also at {earlier}; keep one of them.")
        except BadInput as error:
            raise BadInput(f"{path}, {where}: {error}") from None
        places[shelf, folded(name)] = where
        found[shelf][name] = stats
        if len(places) > MOST_CARDS:
            raise BadInput(f"{path} is past the limit of {MOST_CARDS:,} cards; split it.")
    if not places:
        raise BadInput(f"{path} holds no cards; give each a name and stats such as atk and hp.")
    return found


def _read_entry(kind: str, fields: list[tuple[str, Any]]) -> tuple[str, str, Table]:
    shelf = _KINDS.get(folded(kind) or "card")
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
    stats = cards.read_stats(pairs, cards.PRINTED if shelf == "card" else cards.ADDED)
    return shelf, cards.card_name(name), stats


def _traits(text: str) -> list[tuple[str, object]]:
    words = re.findall(r"([^\s,;|/=]+)(?:[ =]+([0-9]+|yes\b|no\b))?", text.casefold())
    return [(word, value or True) for word, value in words]


def _tables(path: Path, encoding: str | None) -> Iterator[Entry]:
    for kind, entries in files.parse_toml(sheets.read_text(path, encoding), path).items():
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise BadInput(
                f"{path}: {quoted(kind)} is out of place; begin each with [[card]] or [[gear]]."
            )
        for number, entry in enumerate(entries, 1):
            where, fields = f"{kind} {number}", []
            for key, value in entry.items():
                field = _FIELDS.get(sheets.name_key(key))
                if field is None and key not in ("inferred", "note", "text"):
                    hint = suggestion(key, list(_COLUMNS))
                    raise BadInput(f"{path}, {where}: a card has no {quoted(key)}. {hint}")
                fields += [(field, value)] if field and field != "kind" else []
            yield where, str(entry.get("kind", entry.get("type", kind))), fields


def _header(rows: list[sheets.Row], path: Path) -> tuple[int, dict[str, int]]:
    for stat in ("atk", "hp", "traits", *cards.TRAITS, "hack"):
        if header := sheets.find_header(rows, _COLUMNS, ("name", stat)):
            return header
    raise BadInput(
        f"{path} has no header row; it needs a Name column and others such as ATK and HP."
    )


def _rows(path: Path, encoding: str | None) -> Iterator[Entry]:
    rows = sheets.read_rows(path, encoding)
    start, columns = _header(rows, path)
    for row in rows[start + 1 :]:
        cells = {field: row.cell(column) for field, column in columns.items()}
        if row.cells == rows[start].cells:
            continue
        if not any(value for field, value in cells.items() if field != "name"):
            raise BadInput(
                f"{path}, line {row.line}: this row has no kind or stats; fill one in or delete it."
            )
        yield f"line {row.line}", cells.pop("kind", ""), list(cells.items())


def merged_text(path: Path, own: dict[str, dict[str, Table]]) -> str:
    """The file with these cards and stats in it, and all else it held left as it was."""
    if path.suffix.lower() not in (".toml", ".csv", ".tsv"):
        raise BadInput(f"Cards cannot be saved to {path}; name a .toml, .csv or .tsv file.")
    held = read_cards(path) if path.exists() else {"card": {}, "gear": {}}
    news = []
    for kind, shelf in own.items():
        there = {folded(name): stats for name, stats in held[kind].items()}
        for name, stats in shelf.items():
            old = there.get(folded(name))
            if old is None or not stats.items() <= old.items():
                news.append(
                    (kind, name, {k: v for k, v in stats.items() if (old or {}).get(k) != v})
                )
    return (_merged_toml if _is_toml(path) else _merged_rows)(path, news)


def _merged_toml(path: Path, news: list[tuple[str, str, Table]]) -> str:
    import tomlkit  # unlike tomli-w, it keeps the group's comments

    document: Any = tomlkit.parse(sheets.read_text(path) if path.exists() else "")
    for kind, name, stats in news:
        entries = [e for key, each in document.items() if _KINDS[folded(key)] == kind for e in each]
        keyed = [({_FIELDS.get(sheets.name_key(key)): key for key in e}, e) for e in entries]
        for keys, entry in keyed:
            if folded(str(entry[keys["name"]])) == folded(name):
                entry.update({keys.get(stat, stat): value for stat, value in stats.items()})
                break
        else:
            document.setdefault(kind, tomlkit.aot()).append({"name": name, **stats})
    return tomlkit.dumps(document)


def _merged_rows(path: Path, news: list[tuple[str, str, Table]]) -> str:
    read = (
        sheets.read_rows(path) if path.exists() else [sheets.Row(1, ["Name", "Kind", "ATK", "HP"])]
    )
    start, columns = _header(read, path)
    rows = [row.cells for row in read]

    def fill(row: list[str], field: str, value: object) -> None:
        if field not in columns:
            columns[field] = len(row)
            for index, each in enumerate(rows):
                each.append(field.title() if index == start else "")
        row[columns[field]] = (
            {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
        )

    for kind, name, stats in news:
        row = next(
            (r for r in rows[start + 1 :] if folded(r[columns["name"]]) == folded(name)), None
        )
        if row is None:
            rows.append(row := [""] * len(rows[0]))
            stats = {"name": name, "kind": "personnel" if kind == "card" else kind, **stats}
        for field, value in stats.items():
            fill(row, field, value)
    text = io.StringIO()
    csv.writer(text, delimiter="\t" if path.suffix.lower() == ".tsv" else ",").writerows(rows)
    return "\ufeff" + text.getvalue()  # the mark tells Excel that this is UTF-8

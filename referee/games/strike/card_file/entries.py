"""Finding the entries of a card file, and which column or key of each holds what."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from referee.core.errors import BadInput
from referee.core.values import column_letters, folded, listed, quoted, suggestion
from referee.files import sheets
from referee.files.columns import (
    SAMPLE,
    Mapped,
    NotUnderstood,
    UnknownColumns,
    are_row_numbers,
    headers_lacking,
    headers_named,
    located,
    outline_of_rows,
    parse,
)
from referee.files.rows import Row, Sheet
from referee.files.toml import parse_toml
from referee.games.strike import cards
from referee.games.strike.cards import FileKind

_COLUMNS: dict[str, tuple[str, ...]] = {
    "name": ("name", "card", "card name", "title"),
    "kind": ("kind", "type", "card type"),
    "atk": ("atk", "attack"),
    "hp": ("hp", "health", "hit points", "hp/integrity"),
    "hack": ("hack",),
    "traits": ("traits", "trait", "keywords", "keyword", "words"),
    "integrity": ("integrity",),
    "grants": ("grants", "grant"),
    "text": ("text", "card text", "rules text", "ability", "effect"),
    **{
        trait: (trait, *(word for word, meant in cards.SYNONYMS.items() if meant == trait))
        for trait in cards.TRAITS
    },
}
_SECOND_CHOICES = {"power": "atk", "toughness": "hp", "healthpoints": "hp"}
"""Read only where the stat has no column of its own: beside ATK, Power is a card's cost."""
_FIELDS = {sheets.name_key(name): field for field, usual in _COLUMNS.items() for name in usual}
STATS = _COLUMNS.keys() - {"name", "kind", "text"}

_KINDS: dict[str, FileKind] = {
    "card": "card",
    "cards": "card",
    "personnel": "card",
    "unit": "card",
    "gear": "gear",
    "equipment": "gear",
    "facility": "facility",
    "facilities": "facility",
}

Fields = Sequence[tuple[str, Any]]
CardEntry = tuple[str, FileKind, Fields]
"""Where a card is in the file, its kind, and its fields."""


def field_of(key: str) -> str | None:
    """The field that a TOML key gives."""
    key = sheets.name_key(key)
    return _FIELDS.get(key) or _SECOND_CHOICES.get(key)


def is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def kind_of(written: str) -> FileKind | None:
    return _KINDS.get(sheets.name_key(written) or "card")


def entries_in(
    path: Path, encoding: str | None, flag: str | None, passed_over: list[str]
) -> Iterator[CardEntry]:
    """A file's entries, by the columns that `flag` names. Other rows go in `passed_over`."""
    mapped = parse(flag, _FIELDS, (), "--columns name=A,atk=C,hp=def") if flag else {}
    if is_toml(path):
        return _tables(path, encoding, mapped)
    return _of_our_kinds(list(_rows(path, encoding, mapped, passed_over)), passed_over)


def _tables(path: Path, encoding: str | None, mapped: Mapped) -> Iterator[CardEntry]:
    told = {sheets.name_key(key): field for field, keys in mapped.items() for key in keys}
    for table, entries in parse_toml(sheets.read_text(path, encoding), path).items():
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise BadInput(
                f"{path}: {quoted(table)} is out of place; "
                "begin each with [[card]], [[gear]] or [[facility]]."
            )
        for number, entry in enumerate(entries, 1):
            where, fields = f"{table} {number}", []
            for key, value in entry.items():
                field = told.get(sheets.name_key(key)) or field_of(key)
                if field in mapped and sheets.name_key(key) not in told:
                    continue
                if field is None and isinstance(value, bool):
                    fields.append(("traits", key if value else ""))
                elif field is None and key not in ("inferred", "note"):
                    hint = suggestion(key, list(_COLUMNS))
                    raise BadInput(f"{path}, {where}: a card has no {quoted(key)}. {hint}")
                if field:
                    fields.append((field, value))
            word = str(dict(fields).get("kind", table))
            if (kind := kind_of(word)) is None:
                fault = "is not a kind of card here; write personnel, gear or facility"
                raise BadInput(f"{path}, {where}: {quoted(word)} {fault}.")
            yield where, kind, fields


def _rows(
    path: Path, encoding: str | None, mapped: Mapped, passed_over: list[str]
) -> Iterator[tuple[str, str, Fields]]:
    """Where each row of a card is, its kind as it is written, and its fields."""
    # Not as shown, since a stat that is shown as "3 HP" is 3.
    found = sheets.read_sheets(path, encoding, as_shown=False, any_width=bool(mapped))
    tables = [(sheet, find_header(sheet.rows, mapped)) for sheet in found]
    if not any(header for _, header in tables):
        raise _without_header(path, found, mapped)
    for sheet, header in tables:
        if header is None or sheet.hidden:
            passed_over.append(f"Sheet {quoted(sheet.name)} is hidden or has no cards.")
            continue
        start, places = header
        titles, below = sheet.rows[start].cells if start >= 0 else [], sheet.rows[start + 1 :]
        if unused := [quoted(t) for i, t in enumerate(titles) if t and i not in places.values()]:
            advice = _flag_for_missing_stat(titles, below, places)
            passed_over.append(f"No stat is read from {listed(unused, 'or')}.{advice}")
        for row in below:
            where = f"{sheet.name} line {row.line}".strip()
            cells = {field: row.cell(column) for field, column in places.items()}
            if fault := _why_no_card(where, cells):
                passed_over.append(fault)
            elif row.cells != titles:
                usual = sheet.name if folded(sheet.name) in _KINDS else ""
                yield where, cells.pop("kind", "") or usual, list(cells.items())


def _why_no_card(where: str, cells: dict[str, str]) -> str:
    """Why a row is passed over, if it is."""
    statless = not any(cells[field] for field in cells.keys() - {"name", "text"})
    if statless or re.fullmatch(r"(grand |sub)?totals?:?|sum", folded(cells["name"])):
        return f"{quoted(cells['name'])} at {where} has no stats of its own."
    try:
        cards.card_name(cells["name"])
    except BadInput as error:
        return f"At {where}: {error}" if cells["name"] else f"The row at {where} has no name."
    return ""


def _of_our_kinds(rows: list[tuple[str, str, Fields]], said: list[str]) -> Iterator[CardEntry]:
    """The rows of Personnel, gear and Facilities. A deck list holds events and orders too.

    Another game's list calls its Personnel creatures or minions, and its events have no stats.
    """
    known = {kind_of(word) for _, word, _ in rows} - {None}
    # Beside gear or Facilities, it takes both ATK and HP to tell a creature from a weapon.
    creatures = {word for _, word, fields in rows if not known or _fights(fields)}
    taken: dict[str, None] = {}
    others: dict[str, None] = {}
    for where, word, fields in rows:
        has_stats = any(value for field, value in fields if field in ("atk", "hp"))
        if kind := kind_of(word):
            yield where, kind, fields
        elif "card" not in known and word in creatures and has_stats:
            taken[quoted(word)] = None
            yield where, "card", fields
        else:
            others[quoted(word)] = None
    if others:
        said.insert(0, f"Rows of kind {listed([*others])} are not Personnel, gear or Facilities.")
    if taken:
        kinds = listed([*taken])
        said.append(f"No row says Personnel, so those of kind {kinds} are read as Personnel.")


def _fights(fields: Fields) -> bool:
    stats = dict(fields)
    return all(re.match("[1-9]", stats.get(field, "")) for field in ("atk", "hp"))


def find_header(rows: list[Row], mapped: Mapped) -> tuple[int, dict[str, int]] | None:
    """The first row that names a card and a stat, and each field's column in it.

    The row is -1 where --columns gives letters for a sheet that has no header.
    """
    for index, row in enumerate(rows[: sheets.HEADER_ROWS]):
        try:
            told = located(row.cells, mapped)
        except NotUnderstood:
            continue
        given = {field: found[0] for field, found in told.items() if found}
        columns = given | {
            field: column
            for field, column in _usual_columns(row.cells).items()
            if field not in told and column not in given.values()
        }
        if "name" not in columns or len(row.filled()) < 2:
            continue
        defenses = (below.cell(columns["defense"]) for below in rows[index + 1 :])
        if "defense" in columns.keys() - given and any(map(str.isdigit, defenses)):
            del columns["defense"]  # another game's stat, not our yes or no
        if stats := [row.cell(columns[field]) for field in columns.keys() & STATS]:
            if not any(stats):
                continue  # a title
            is_a_card = not headers_named(mapped) and any(map(str.isdigit, stats))
            return (index - 1, given) if is_a_card and "name" in given else (index, columns)
    return None


def _usual_columns(titles: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for names in (_FIELDS, _SECOND_CHOICES):
        for column, title in enumerate(titles):
            if field := names.get(sheets.name_key(title)):
                columns.setdefault(field, column)
    for column, title in enumerate(titles):  # with a hint, as in "Attack (ATK)"
        if (field := _FIELDS.get(sheets.name_key(title.partition("(")[0]))) in ("atk", "hp"):
            columns.setdefault(field, column)
    return columns


def _could_be_a_stat(cells: Sequence[str]) -> bool:
    return any(map(str.isdigit, cells)) and not are_row_numbers(cells)


def _flag_for_missing_stat(titles: list[str], below: list[Row], columns: dict[str, int]) -> str:
    """Where only one of ATK and HP has a column, the advice to name the nearest for the other."""
    lacking = [stat for stat in ("atk", "hp") if stat not in columns]
    spare = [
        column
        for column, title in enumerate(titles)
        if title
        and column not in columns.values()
        and _could_be_a_stat([row.cell(column) for row in below[:SAMPLE]])
    ]
    if len(lacking) != 1 or not spare:
        return ""
    (stat,) = lacking
    expected = columns["atk"] + 1 if stat == "hp" else columns["hp"] - 1
    column = min(spare, key=lambda each: abs(each - expected))
    name = titles[column] if titles[column].isalpha() else column_letters(column + 1)
    first = f"{quoted(below[0].cell(columns['name']))} {stat.upper()} {below[0].cell(column)}"
    return f" If {quoted(titles[column])} is {stat.upper()}, add --columns {stat}={name}: {first}."


def _without_header(path: Path, tables: list[Sheet], mapped: Mapped) -> BadInput:
    """The refusal for a file in which no row names both a card and a stat."""
    fault = f"{path} has no header row with a Name column, and ATK or HP."
    rows = tables[0].rows if tables else []
    for sheet, row in ((each, row) for each in tables for row in each.rows[: sheets.HEADER_ROWS]):
        columns = _usual_columns(row.cells)
        if columns.keys() & {"name", "atk", "hp"}:
            lack = "Name but no ATK or HP" if "name" in columns else "stats but no Name"
            fault, rows = f"{path}, line {row.line}: the header has {lack}.", sheet.rows
            break
    if mapped.keys() >= {"atk", "hp"} and not (mapped["atk"] or mapped["hp"]):
        fault = f"{path} needs a column for ATK or for HP."
    top = (cell for row in rows[: sheets.HEADER_ROWS] for cell in row.cells)
    if missing := headers_lacking(mapped, top):
        fault = f"{path}: no column is headed {missing[-1]!r}."
    outline = outline_of_rows(rows, path)
    if outline is None:
        return BadInput(fault)
    return UnknownColumns(fault, outline, *_guess(outline.columns), "name=…,atk=…,hp=…")


def _guess(columns: Mapping[str, Sequence[str]]) -> tuple[Mapped, str]:
    """The likeliest columns for a name, ATK and HP. With a good guess, its first card."""
    names, titles = list(columns), [cells[0] for cells in columns.values()]
    usual = {field: names[place] for field, place in _usual_columns(titles).items()}
    spare = [name for name in names if name not in usual.values()]
    numbers = [name for name in spare if _could_be_a_stat(columns[name][1:] or columns[name])]
    words = [name for name in spare if not any(map(str.isdigit, columns[name]))]
    # A cost usually stands before the stats. With one among them, this is only for a terminal.
    guess = {"name": words[:1], "atk": numbers[-2:][:1], "hp": numbers[-2:][1:]}
    guess |= {field: [usual[field]] for field in guess if field in usual}
    is_good = all(guess.values()) and len(numbers) == len({"atk", "hp"} - usual.keys())
    if is_good and len(columns[names[0]]) > 3:  # in fewer rows, a stat may pass for row numbers
        for name, atk, hp in zip(*(columns[each] for (each,) in guess.values()), strict=True):
            if atk.isdigit():
                return guess, f"{quoted(name)} with ATK {atk} and HP {hp}"
    return guess, ""

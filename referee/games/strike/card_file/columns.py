"""Which column of a card sheet, or which key of a TOML card, holds what."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from referee.core.errors import BadInput
from referee.core.values import quoted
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
)
from referee.files.rows import Row, Sheet, column_letters
from referee.games.strike import cards

COLUMNS: dict[str, tuple[str, ...]] = {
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
FIELDS = {sheets.name_key(name): field for field, usual in COLUMNS.items() for name in usual}
STATS = COLUMNS.keys() - {"name", "kind", "text"}


def field_of(key: str) -> str | None:
    """The field that a TOML key gives."""
    key = sheets.name_key(key)
    return FIELDS.get(key) or _SECOND_CHOICES.get(key)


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
    for names in (FIELDS, _SECOND_CHOICES):
        for column, title in enumerate(titles):
            if field := names.get(sheets.name_key(title)):
                columns.setdefault(field, column)
    for column, title in enumerate(titles):  # with a hint, as in "Attack (ATK)"
        if (field := FIELDS.get(sheets.name_key(title.partition("(")[0]))) in ("atk", "hp"):
            columns.setdefault(field, column)
    return columns


def _could_be_a_stat(cells: Sequence[str]) -> bool:
    return any(map(str.isdigit, cells)) and not are_row_numbers(cells)


def flag_for_missing_stat(titles: list[str], below: list[Row], columns: dict[str, int]) -> str:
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


def without_header(path: Path, tables: list[Sheet], mapped: Mapped) -> BadInput:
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

"""Adding to a group's card file. What the file already says is never changed."""

import csv
import io
from pathlib import Path
from typing import Any

from referee.core.errors import BadInput
from referee.core.result import Export, Result
from referee.core.values import Data, counted, folded, listed
from referee.files import sheets
from referee.files.rows import Row
from referee.games.strike import cards
from referee.games.strike.card_file.entries import field_of, find_header, is_toml, kind_of
from referee.games.strike.card_file.reading import FORMULA_SIGNS, is_blank, read_cards
from referee.games.strike.cards import FileKind
from referee.games.strike.state import OwnCards, by_kind

News = list[tuple[FileKind, str, Data]]
"""Each card's kind and name, and the stats that the file lacks."""


def saved(file: str, own: OwnCards, encoding: str | None) -> Result:
    """Export a file with the stats that it lacks, and name the cards on which it disagrees."""
    path = Path(file)
    if path.suffix.lower() not in (".toml", ".csv", ".tsv"):
        raise BadInput(f"Cards cannot be saved to {path}; name a .toml, .csv or .tsv file.")
    text = sheets.read_text(path, encoding) if path.exists() else ""
    held = read_cards(path, encoding).shelves if text.strip() else OwnCards(card={}, gear={})
    news: News = []
    disputed = []
    theirs = _entries(held)
    for kind, shelf in _entries(own).items():
        there = {folded(name): stats for name, stats in theirs[kind].items()}
        for name, stats in shelf.items():
            old = there.get(folded(name), {})
            if lacking := {key: value for key, value in stats.items() if key not in old}:
                news.append((kind, name, lacking))
            if any(old.get(key, value) != value for key, value in stats.items()):
                disputed.append(name)
    merged, kept = _toml(text, news) if is_toml(path) else _rows(path, text, encoding, news, held)
    gained = sum(len(stats) > kept.count(name) for _, name, stats in news)
    disputed = list(dict.fromkeys([*disputed, *kept]))
    differs = f"The file gives other stats for {listed(disputed)}, and keeps them."
    return Result(
        f"{file} gains stats for {counted(gained, 'card')}.",
        data={"saved": gained},
        reminders=[differs] if disputed else [],
        export=Export(file, merged, adds=True) if gained else None,
    )


def _entries(own: OwnCards) -> dict[FileKind, Data]:
    """Everything on the shelves, with its fields as a file holds them."""
    entries = cards.with_texts(by_kind(own), own.get("text", {}))
    for card in entries["facility"].values():
        if "grants" in card:
            card["grants"] = cards.written(card["grants"])
    return entries


def _toml(text: str, news: News) -> tuple[str, list[str]]:
    """The new text, and a card's name for each stat where the file has words of its own."""
    import tomlkit  # unlike tomli-w, it keeps the group's comments

    document: Any = tomlkit.parse(text)
    entries = {}
    for table, each in document.items():
        for entry in each:
            fields = {field_of(key): str(value) for key, value in entry.items()}
            kind = kind_of(fields.get("kind", table))
            entries[kind, folded(fields.get("name", ""))] = entry
    kept = []
    for kind, name, stats in news:
        if (entry := entries.get((kind, folded(name)))) is not None:
            keys = {field_of(key): key for key in entry}
            for field, value in stats.items():
                key = keys.get(field, field)
                if is_blank(entry.get(key, "")):
                    entry[key] = value
                else:
                    kept.append(name)
        else:
            document.setdefault(kind, tomlkit.aot()).append(dict([("name", name), *stats.items()]))
    return tomlkit.dumps(document), kept


def _rows(
    path: Path, text: str, encoding: str | None, news: News, held: OwnCards
) -> tuple[str, list[str]]:
    """A sheet's new text, and a card's name for each stat where it has words of its own."""
    fresh = [Row(1, ["Name", "Kind", "ATK", "HP"])]
    read = sheets.read_sheets(path, encoding)[0].rows if text.strip() else fresh
    start, columns = find_header(read, {}) or (0, {})
    width = max(len(row.cells) for row in read)
    rows = [[row.cell(column) for column in range(width)] for row in read]

    def fill(row: list[str], field: str, value: object) -> None:
        if field not in columns:
            columns[field] = len(row)
            for index, each in enumerate(rows):
                each.append(field.title() if index == start else "")
        if isinstance(value, bool):
            value = "yes" if value else "no"
        elif field == "text" and str(value)[0] in FORMULA_SIGNS:
            value = f"'{value}"
        row[columns[field]] = str(value)

    copies, word_for_personnel = _rows_by_card(rows[start + 1 :], columns, held)
    kept = []
    for kind, name, stats in news:
        its_rows = copies.get((kind, folded(name)))
        if its_rows is None:
            rows.append(row := [""] * len(rows[0]))
            fill(row, "name", name)
            fill(row, "kind", word_for_personnel if kind == "card" else kind)
            its_rows = [row]
        for field, value in stats.items():
            if field in columns and not is_blank(its_rows[0][columns[field]]):
                kept.append(name)
                continue
            for row in its_rows:
                fill(row, field, value)
    written = io.StringIO()
    separator = "\t" if path.suffix.lower() == ".tsv" else sheets.separator_of(text)
    csv.writer(written, delimiter=separator).writerows(rows)
    return "\ufeff" + written.getvalue(), kept  # the mark tells Excel that this is UTF-8


def _rows_by_card(
    rows: list[list[str]], columns: dict[str, int], held: OwnCards
) -> tuple[dict[tuple[str | None, str], list[list[str]]], str]:
    """Each card's rows, as a list may have one for each copy, and the file's word for Personnel.

    Another game's creatures are read as Personnel only while no row says Personnel, so a new
    card must be a creature too.
    """
    words = [row[columns["kind"]] if "kind" in columns else "" for row in rows]
    says_personnel = any(word and kind_of(word) == "card" for word in words)
    creatures = set() if says_personnel else set(map(folded, held["card"]))
    found: dict[tuple[str | None, str], list[list[str]]] = {}
    word_for_personnel = "personnel"
    for row, word in zip(rows, words, strict=True):
        kind, name = kind_of(word), folded(row[columns["name"]])
        if kind is None and name in creatures:
            kind, word_for_personnel = "card", word
        found.setdefault((kind, name), []).append(row)
    return found, word_for_personnel

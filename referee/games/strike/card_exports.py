"""Adding to a group's card file. What the file already says is never changed."""

import csv
import io
from pathlib import Path
from typing import Any, NamedTuple

from referee.core.errors import BadInput
from referee.core.names import folded
from referee.files import sheets
from referee.games.strike import cards
from referee.games.strike.card_files import FIELDS, KINDS, find_header, is_toml, read_cards
from referee.games.strike.cards import Kind, Stats
from referee.games.strike.state import OwnCards

News = list[tuple[Kind, str, Stats]]
"""Each card's kind and name, and the stats that the file lacks."""


class Merged(NamedTuple):
    text: str
    added: int
    disputed: list[str]
    """The cards for which the file and the session give different stats."""


def merge(path: Path, own: OwnCards, encoding: str | None) -> Merged:
    if path.suffix.lower() not in (".toml", ".csv", ".tsv"):
        raise BadInput(f"Cards cannot be saved to {path}; name a .toml, .csv or .tsv file.")
    text = sheets.read_text(path, encoding) if path.exists() else ""
    held = read_cards(path, encoding).shelves if text.strip() else OwnCards(card={}, gear={})
    news: News = []
    disputed = []
    for kind in cards.KINDS:
        there = {folded(name): stats for name, stats in held[kind].items()}
        for name, stats in own[kind].items():
            old = there.get(folded(name), {})
            if lacking := {key: value for key, value in stats.items() if key not in old}:
                news.append((kind, name, lacking))
            if any(old.get(key, value) != value for key, value in stats.items()):
                disputed.append(name)
    merged = _toml(text, news) if is_toml(path) else _rows(path, text, encoding, news)
    return Merged(merged, len(news), disputed)


def _toml(text: str, news: News) -> str:
    import tomlkit  # unlike tomli-w, it keeps the group's comments

    document: Any = tomlkit.parse(text)
    entries = {}
    for table, each in document.items():
        for entry in each:
            fields = {FIELDS.get(sheets.name_key(key)): str(value) for key, value in entry.items()}
            kind = KINDS[sheets.name_key(fields.get("kind", table)) or "card"]
            entries[kind, folded(fields["name"])] = entry
    for kind, name, stats in news:
        if (kind, folded(name)) in entries:
            entries[kind, folded(name)].update(stats)
        else:
            document.setdefault(kind, tomlkit.aot()).append(dict([("name", name), *stats.items()]))
    return tomlkit.dumps(document)


def _rows(path: Path, text: str, encoding: str | None, news: News) -> str:
    fresh = [sheets.Row(1, ["Name", "Kind", "ATK", "HP"])]
    read = sheets.read_rows(path, encoding) if text.strip() else fresh
    start, columns = find_header(read) or (0, {})
    rows = [row.cells for row in read]

    def fill(row: list[str], field: str, value: object) -> None:
        if field not in columns:
            columns[field] = len(row)
            for index, each in enumerate(rows):
                each.append(field.title() if index == start else "")
        if isinstance(value, bool):
            value = "yes" if value else "no"
        row[columns[field]] = str(value)

    def identity(row: list[str]) -> tuple[str | None, str]:
        kind = row[columns["kind"]] if "kind" in columns else ""
        return KINDS.get(sheets.name_key(kind) or "card"), folded(row[columns["name"]])

    existing = {identity(row): row for row in rows[start + 1 :]}
    for kind, name, stats in news:
        row = existing.get((kind, folded(name)))
        if row is None:
            rows.append(row := [""] * len(rows[0]))
            fill(row, "name", name)
            fill(row, "kind", "personnel" if kind == "card" else kind)
        for field, value in stats.items():
            fill(row, field, value)
    written = io.StringIO()
    separator = "\t" if path.suffix.lower() == ".tsv" else sheets.separator_of(text)
    csv.writer(written, delimiter=separator).writerows(rows)
    return "\ufeff" + written.getvalue()  # the mark tells Excel that this is UTF-8

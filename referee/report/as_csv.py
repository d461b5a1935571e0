"""The night as CSV: a row for each event, or one of the tables that `--table` names."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from referee import games
from referee.core.display import visible
from referee.engine.night import actions_in
from referee.engine.secrecy import as_shown
from referee.report.outline import plays_in
from referee.session.history import History


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    shown = visible(value)
    return "'" + shown if shown.lstrip().startswith(tuple("=+-@＝＋－＠")) else shown


def _text(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    # Every cell is quoted, so that a spreadsheet set to semicolons cannot split one.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(headers)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def events(history: History) -> str:
    rows = []
    for event in history.timeline():
        note = [event["inputs"].get("text", "")] if event["kind"] == "note" else []
        words = (event["kind"], event["summary"], " ".join([*note, event.get("note", "")]).strip())
        shown = as_shown(history, event, event["n"])
        parts = (shown.get("inputs", {}), shown.get("result", {}))
        data = (json.dumps(part, ensure_ascii=False, default=str) for part in parts)
        rows.append((event["n"], event["at"].isoformat(), *words, *data))
    return _text(("n", "at", "kind", "summary", "note", "inputs", "result"), rows)


def table(history: History, name: str) -> str:
    """The night's actions or one of a game's tables, with a column for each fact."""
    timeline = history.in_force()
    if name == "actions":
        actions = [list(action.facts().values()) for action in actions_in(timeline)]
        return _text(("id", "text", "owner", "due", "done"), actions)
    kind = games.load(games.TABLES[name]).tables[name]
    records = [game.record(play) for game, play in plays_in(timeline.moments())]
    return _text(kind._fields, (row for record in records for row in record.of(kind)))

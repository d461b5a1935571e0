"""The events in force as CSV, a row each."""

import csv
import io
import json

from referee.core.display import visible
from referee.session.history import History


def _cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    shown = visible(text)
    return "'" + shown if shown.lstrip().startswith(tuple("=+-@＝＋－＠")) else shown


def table(history: History) -> str:
    text = io.StringIO()
    # Every cell is quoted, so that a spreadsheet set to semicolons cannot split one.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(("n", "at", "kind", "summary", "note", "inputs", "result"))
    for event in history.timeline():
        note = [event["inputs"].get("text", "")] if event["kind"] == "note" else []
        words = (event["kind"], event["summary"], " ".join([*note, event.get("note", "")]).strip())
        data = (
            json.dumps(event.get(key, {}), ensure_ascii=False, default=str)
            for key in ("inputs", "result")
        )
        writer.writerow((event["n"], event["at"].isoformat(), *map(_cell, (*words, *data))))
    return text.getvalue()

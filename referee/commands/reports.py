"""`report`."""

from collections.abc import Sequence
from pathlib import Path

from referee.core.errors import BadInput
from referee.core.fields import choice, path
from referee.core.result import Export, Result
from referee.engine.bad_events import naming_bad_events
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand
from referee.games import TABLES

FORMAT = choice("format", "The kind of file to write", ("html", "md", "csv"))
TABLE = choice("table", "For a CSV, what each row is", (*TABLES, "actions"))
OUTPUT = path("output", "The file to write", short="-o")
_BY_SUFFIX = {".md": "md", ".markdown": "md", ".csv": "csv"}
_OTHER_PROGRAMS = (
    *(".pdf", ".xps", ".rtf", ".doc", ".docx", ".docm", ".odt", ".pages"),
    *(".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".numbers"),
    *(".ppt", ".pptx", ".pptm", ".odp", ".key"),
)


def report(night: SessionCall) -> Result:
    """Write up the night as a page, as Markdown, or as CSV.

    Without -o, it goes to standard output; on a terminal, to a file named after the session.
    """
    session, target = night.session, night.call.value(OUTPUT, "")
    suffix = Path(target).suffix.lower()
    if suffix in _OTHER_PROGRAMS and night.call.value(FORMAT) is None:
        raise BadInput(
            f"A report is html, md or csv, and cannot be a {suffix} file. For paper or a PDF, "
            "write night.html and print the page from a browser."
        )
    table = night.call.value(TABLE)
    form = night.call.value(FORMAT, _BY_SUFFIX.get(suffix, "csv" if table else "html"))
    if table and form != "csv":
        raise BadInput("--table goes with --format csv.")
    if suffix == ".toml":
        raise BadInput(
            f"A .toml file is never overwritten by a report; name one like night.{form}."
        )
    if target == "-":
        target = ""
    elif night.front_end.interactive and not target:
        target = f"{session.path.with_suffix('')}-{table or 'report'}.{form}"
    with naming_bad_events(night):
        text = _text(night, form)
    if form == "csv" and target:
        text = "\ufeff" + text  # the mark tells Excel that the file is UTF-8
    return Result(f"Wrote the report to {target}", export=Export(target, text))


def _text(night: SessionCall, form: str) -> str:
    if form == "csv":
        from referee.report import as_csv

        table = night.call.value(TABLE)
        return as_csv.table(night.history, table) if table else as_csv.events(night.history)
    from referee.report import as_html, as_markdown
    from referee.report.outline import outline

    story = outline(night.history, night.session.path)
    return as_html.page(story) if form == "html" else as_markdown.page(story)


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand(
        "report", report, "report -o night.html", (FORMAT, TABLE, OUTPUT), key="R", json=False
    ),
)

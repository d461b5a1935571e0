"""`report`."""

from collections.abc import Sequence
from pathlib import Path

from referee.core.errors import BadInput
from referee.core.fields import choice, path
from referee.core.result import Export, Result
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand

FORMAT = choice("format", "The report's form", ("html", "md", "csv"))
OUTPUT = path("output", "The file to write", short="-o")
_BY_SUFFIX = {".md": "md", ".markdown": "md", ".csv": "csv"}


def report(night: SessionCall) -> Result:
    """Write up the night as a page, as Markdown, or its events as CSV.

    Without -o, it goes to standard output; on a terminal, to a file named after the session.
    """
    session, target = night.session, night.call.value(OUTPUT, "")
    form = night.call.value(FORMAT, _BY_SUFFIX.get(Path(target).suffix.lower(), "html"))
    if Path(target).suffix.lower() == ".toml":
        raise BadInput(
            f"A .toml file is never overwritten by a report; name one like night.{form}."
        )
    if target == "-":
        target = ""
    elif night.front_end.interactive and not target:
        target = f"{session.path.with_suffix('')}-report.{form}"
    if form == "csv":
        from referee.report.as_csv import table

        # The mark tells Excel that the file is UTF-8.
        mark = "\ufeff" if target else ""
        text = mark + table(night.history)
    else:
        from referee.report import as_html, as_markdown
        from referee.report.outline import outline

        story = outline(night.history, session.path.stem.capitalize())
        text = (as_html if form == "html" else as_markdown).page(story)
    return Result(f"Wrote the report to {target}", export=Export(target, text))


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand("report", report, "report -o night.html", (FORMAT, OUTPUT), key="R", json=False),
)

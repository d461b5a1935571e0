"""`report`."""

from pathlib import Path

from referee.catalog import Tool
from referee.core.errors import BadInput
from referee.core.fields import choice, path
from referee.core.result import Export, Result
from referee.desk import Job

FORMAT = choice("format", "The report's form", ("html", "md", "csv"))
OUTPUT = path("output", "The file to write", short="-o")
_BY_SUFFIX = {".md": "md", ".markdown": "md", ".csv": "csv"}


def report(job: Job) -> Result:
    """Write up the night as a page, as Markdown, or its events as CSV.

    Without -o, it goes to standard output; on a terminal, to a file named after the session.
    """
    session, target = job.session, job.call.value(OUTPUT, "")
    form = job.call.value(FORMAT, _BY_SUFFIX.get(Path(target).suffix.lower(), "html"))
    if Path(target).suffix.lower() == ".toml":
        raise BadInput(
            f"A .toml file is never overwritten by a report; name one like night.{form}."
        )
    if target == "-":
        target = ""
    elif job.desk.ask and not target:
        target = f"{session.path.with_suffix('')}-report.{form}"
    if form == "csv":
        from referee.report.as_csv import table

        # The mark tells Excel that the file is UTF-8.
        text = "\ufeff" * bool(target) + table(session.history)
    else:
        from referee.report import as_html, as_markdown
        from referee.report.outline import outline

        night = outline(session.history, session.path.stem.capitalize())
        text = (as_html if form == "html" else as_markdown).page(night)
    return Result(f"Wrote the report to {target}", export=Export(target, text))


COMMANDS = (Tool("report", report, "report -o night.html", (FORMAT, OUTPUT), key="R", json=False),)

"""`report` and `season`."""

from datetime import date
from pathlib import Path

from referee.core.display import Block, Grid, Heading, Paragraph
from referee.core.errors import BadInput
from referee.core.fields import FORCE, Syntax, choice, path, several, switch
from referee.core.result import Export, Result
from referee.engine.bad_events import naming_bad_events
from referee.engine.night import before_a_report
from referee.engine.requests import SessionCall, session_command
from referee.games import TABLES

FORMAT = choice("format", "The kind of file to write", ("html", "md", "csv"))
TABLE = choice("table", "For a CSV, what each row is", (*TABLES, "actions"))
SUMMARY = switch("summary", "Write only the first page, to send on")
OUTPUT = path("output", "The file to write", short="-o")
_BY_SUFFIX = {".md": "md", ".markdown": "md", ".csv": "csv"}
_OTHER_PROGRAMS = (
    *(".pdf", ".xps", ".rtf", ".doc", ".docx", ".docm", ".odt", ".pages"),
    *(".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".numbers"),
    *(".ppt", ".pptx", ".pptm", ".odp", ".key"),
)


@session_command(
    "report", "-o night.html", (FORMAT, SUMMARY, TABLE, OUTPUT, FORCE), key="R", json=False
)
def report(night: SessionCall) -> Result:
    """Write up the night as a page, as Markdown, or as CSV.

    Without -o, it goes to standard output; on a terminal, to a file with the night's date.
    """
    session, target = night.session, night.form.value(OUTPUT, "")
    suffix = Path(target).suffix.lower()
    if suffix in _OTHER_PROGRAMS and night.form.value(FORMAT) is None:
        raise BadInput(
            f"A report is html, md or csv, and cannot be a {suffix} file. For paper or a PDF, "
            "write night.html and print the page from a browser."
        )
    table = night.form.value(TABLE)
    form = night.form.value(FORMAT, _BY_SUFFIX.get(suffix, "csv" if table else "html"))
    if table and form != "csv":
        raise BadInput("--table goes with --format csv.")
    if (is_summary := night.form.value(SUMMARY)) and form == "csv":
        raise BadInput("--summary is a page: write it as html or md.")
    if suffix == ".toml":
        raise BadInput(
            f"A .toml file is never overwritten by a report; name one like night.{form}."
        )
    if target == "-":
        target = ""
    elif night.front_end.interactive and not target:
        stem, day = str(session.path.with_suffix("")), str(night.history.day or date.today())
        what = table or ("summary" if is_summary else "report")
        target = f"{stem if day in session.path.name else f'{stem}-{day}'}-{what}.{form}"
    with naming_bad_events(night):
        text = _text(night, form)
    if form == "csv" and target:
        text = "\ufeff" + text  # the mark tells Excel that the file is UTF-8
    return Result(
        f"Wrote the report to {target}",
        export=Export(target, text, has_comments=form != "csv"),
        follow_ups=before_a_report(night.state) if form != "csv" else (),
    )


def _text(night: SessionCall, form: str) -> str:
    if form == "csv":
        from referee.report import as_csv

        table = night.form.value(TABLE)
        return as_csv.table(night.history, table) if table else as_csv.events(night.history)
    from referee.report import as_html, as_markdown
    from referee.report.outline import outline

    story = outline(night.history, night.session.path)
    if night.form.value(SUMMARY):
        story = story._replace(sections=())
    return as_html.page(story) if form == "html" else as_markdown.page(story)


PLACES = several(path("files", "Session files, or folders that hold them", Syntax.ARGUMENT))
SEASON_OUTPUT = path("output", "Write it to this .html or .md file", short="-o")


@session_command("season", ". -o season.html", (PLACES, SEASON_OUTPUT, FORCE), opens=False)
def season(night: SessionCall) -> Result:
    """Compare any number of nights and tables. No session is changed.

    In a folder it reads every session, and passes over other files. A damaged session is named,
    and a copy of a night is counted once.
    """
    from referee.report.season import write_up

    places, target = night.form.ask(PLACES, ["."]), night.form.value(SEASON_OUTPUT, "")
    suffix = Path(target).suffix.lower()
    if target and suffix not in (".html", ".htm", ".md"):
        raise BadInput("A season is written as a page or as Markdown; name it like season.html.")
    outline, data = write_up(night.catalog, map(Path, places), night.info.progress)
    if target:
        from referee.report import as_html, as_markdown

        text = (as_markdown if suffix == ".md" else as_html).page(outline)
        return Result(
            f"Wrote the season to {target}: {outline.subtitle}.",
            data=data,
            reminders=[each["why"] for each in data["damaged"]],
            export=Export(target, text),
        )
    blocks: list[Block] = []
    for section in outline.sections:
        blocks.append(Heading(section.title))
        blocks += [block for block in section.blocks if isinstance(block, Grid | Paragraph)]
    return Result(f"{outline.title}: {outline.subtitle}.", data=data, blocks=blocks)

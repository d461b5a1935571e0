"""`season`: many nights and tables together."""

from collections.abc import Sequence
from pathlib import Path

from referee.core import values
from referee.core.display import Block, Grid, Heading, Paragraph
from referee.core.errors import BadInput
from referee.core.fields import FORCE, Field, Syntax, Takes, each, path
from referee.core.result import Export, Result
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand

PLACES = Field(
    "files",
    "Session files, or folders that hold them",
    each(values.file_name),
    Syntax.ARGUMENTS,
    takes=Takes.FILE,
)
OUTPUT = path("output", "Write it to this .html or .md file", short="-o")


def season(night: SessionCall) -> Result:
    """Compare any number of nights and tables. No session is changed.

    In a folder it reads every session, and passes over other files. A damaged session is named,
    and a copy of a night is counted once.
    """
    from referee.core.errors import NONSENSE
    from referee.report import season as writing
    from referee.report.nights import Season, read_season, without_bad_nights
    from referee.report.outline import Outline

    places, target = night.form.ask(PLACES, ["."]), night.form.value(OUTPUT, "")
    suffix = Path(target).suffix.lower()
    if target and suffix not in (".html", ".htm", ".md"):
        raise BadInput("A season is written as a page or as Markdown; name it like season.html.")

    def written(found: Season) -> tuple[Outline, values.Data]:
        return writing.outline(found), writing.facts(found)

    found = read_season(night.catalog, map(Path, places), night.info.progress)
    try:
        outline, data = written(found)
    except (BadInput, *NONSENSE):
        found = without_bad_nights(night.catalog, found, written)
        outline, data = written(found)
    if target:
        from referee.report import as_html, as_markdown

        text = (as_markdown if suffix == ".md" else as_html).page(outline)
        return Result(
            f"Wrote the season to {target}: {outline.subtitle}.",
            data=data,
            reminders=[why for _, why in found.damaged],
            export=Export(target, text),
        )
    blocks: list[Block] = []
    for section in outline.sections:
        blocks.append(Heading(section.title))
        blocks += [block for block in section.blocks if isinstance(block, Grid | Paragraph)]
    return Result(f"{outline.title}: {outline.subtitle}.", data=data, blocks=blocks)


COMMANDS: Sequence[AnyCommand] = (
    SessionCommand(
        "season", season, "season . -o season.html", (PLACES, OUTPUT, FORCE), opens=False
    ),
)

"""The report as Markdown. Charts become tables, and maps their terminal drawings."""

import re
from collections.abc import Iterable, Sequence

from referee.core.display import Brief, Chart, Grid, Heading, Paragraph, ReportBlock, visible
from referee.report import map_text
from referee.report.outline import Outline, Topic

# Marks that mean something anywhere; those that do at the start of a line; and what GitHub
# would turn into a link, a mention or an emoji.
_MARKUP = re.compile(r"[\\`*_\[\]|~#$@]|^[-+=]|:(?=//|[\w+-]+:)|(?<=www)\.", re.I)
_LIST_NUMBER = re.compile(r"^([0-9]+)([.)])(?= |$)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escaped(value: object) -> str:
    line = visible(" / ".join(str(value).splitlines())).strip()
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line)).translate(_ENTITIES)


def _lines(value: object) -> str:
    """Text within a list's item, which keeps its line breaks."""
    if isinstance(value, Brief):  # as indented code, which keeps its columns too
        lines = (f"      {visible(line.expandtabs())}" for line in value.text.splitlines())
        return "\n".join([escaped(value.title), "", *lines, ""])
    return "  \n  ".join(escaped(line) for line in str(value).splitlines() if line.strip())


def _table(headers: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [[escaped(cell) for cell in row] for row in (headers, *rows)]
    lines.insert(1, ["---"] * len(headers))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _block(block: ReportBlock) -> list[str]:
    if isinstance(block, Heading):
        return [f"### {escaped(block.text)}"]
    if isinstance(block, Paragraph):
        return [escaped(block.text)]
    if isinstance(block, Chart):
        rows = zip(block.ticks, *block.series.values(), strict=True)
        return [f"#### {escaped(block.title)}", _table((block.axis, *block.series), rows)]
    if isinstance(block, Grid):
        listing = "\n".join("- " + ": ".join(map(_lines, row)) for row in block.rows)
        body = _table(block.headers, block.rows) if block.headers else listing
        return [f"#### {escaped(block.title)}", body] if block.title else [body]
    return [f"#### {escaped(block.caption)}", f"```\n{map_text.whole(block.hexmap)}\n```"]


def _sections(sections: Iterable[Topic]) -> list[str]:
    parts = []
    for section in sections:
        parts.append(f"## {escaped(section.title)}")
        parts += [part for block in section.blocks for part in _block(block)]
    return parts


def page(night: Outline) -> str:
    parts = [f"# {escaped(night.title)}", escaped(night.caution), escaped(night.subtitle)]
    parts += [f"**{label}:** {escaped(value)}" for label, value in night.facts]
    parts += _sections(night.findings)
    for title, chapter in night.results:
        parts.append(f"**{escaped(title)}.** {escaped(chapter.result)}")
        parts.append("\n".join(f"- {escaped(point)}" for point in chapter.turning_points))
    parts += _sections([*night.summary, *night.sections])
    return "\n\n".join(filter(None, parts)) + "\n"

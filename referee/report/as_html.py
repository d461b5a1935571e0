"""The report as one page that needs nothing else."""

from collections.abc import Sequence
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from referee.core.display import CaptionedMap, ReportBlock, visible
from referee.core.hexmap import HexMap
from referee.files import map_svg
from referee.files.direction import theirs
from referee.report import charts
from referee.report.outline import Outline


def _shown(value: object) -> object:
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return "\n".join(visible(line) for line in value.splitlines())


def _written(value: object) -> Markup:
    """Text that may quote somebody, with each line in its own direction."""
    return Markup("\n").join(theirs(line.expandtabs()) for line in str(value).splitlines())


def _runs(blocks: Sequence[ReportBlock]) -> list[tuple[str, list[ReportBlock]]]:
    return [(kind, list(run)) for kind, run in groupby(blocks, lambda block: type(block).__name__)]


def _shapes(night: Outline) -> Markup:
    """The definitions that the night's maps refer to, each once."""
    blocks = (block for section in night.sections for block in section.blocks)
    maps = (block.hexmap for block in blocks if isinstance(block, CaptionedMap))
    return Markup("".join(dict.fromkeys(map_svg.shapes(each.symbols) for each in maps)))


def _drawn(hexmap: HexMap) -> Markup:
    return Markup(map_svg.picture(hexmap))


def page(night: Outline) -> str:
    environment = Environment(
        loader=PackageLoader("referee.report", ""),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["written"] = _written
    helpers = {"plotted": charts.plot, "runs": _runs, "drawn": _drawn, "shapes": _shapes(night)}
    template = environment.get_template("page.html.jinja")
    return template.render(night=night, width=charts.WIDTH, height=charts.HEIGHT, **helpers)

"""The report as one page that needs nothing else."""

from collections.abc import Sequence
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from referee.core.display import ReportBlock, visible
from referee.core.hexmap import HexMap
from referee.files import map_svg
from referee.report import charts
from referee.report.outline import Outline


def _shown(value: object) -> object:
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return "\n".join(visible(line) for line in value.splitlines())


def _runs(blocks: Sequence[ReportBlock]) -> list[tuple[str, list[ReportBlock]]]:
    return [(kind, list(run)) for kind, run in groupby(blocks, lambda block: type(block).__name__)]


def _drawn(hexmap: HexMap) -> Markup:
    """The map's SVG, whose text is already escaped. Inside a page it needs no namespace."""
    return Markup(map_svg.svg(hexmap).replace(' xmlns="http://www.w3.org/2000/svg"', "", 1))


def page(night: Outline) -> str:
    environment = Environment(
        loader=PackageLoader("referee.report", ""),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    helpers = {"plotted": charts.plot, "runs": _runs, "drawn": _drawn}
    template = environment.get_template("page.html.jinja")
    return template.render(night=night, width=charts.WIDTH, height=charts.HEIGHT, **helpers)

"""The report as one page that needs nothing else, with its charts."""

import math
from collections.abc import Sequence
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from referee.core.display import CaptionedMap, Chart, ReportBlock, visible
from referee.files import map_svg
from referee.report.outline import Outline

WIDTH, HEIGHT = 420, 210
_TOP, _RIGHT, _BOTTOM = 10, 12, 40
_MOST_DOTS = 40


def _step(span: int, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20… that covers a span in at most so many steps."""
    power = 1
    while True:
        for step in (power, 2 * power, 5 * power):
            if span <= step * most:
                return step
        power *= 10


class Plot:
    """Where each part of a chart is drawn."""

    right, floor = WIDTH - _RIGHT, HEIGHT - _BOTTOM

    def __init__(self, chart: Chart) -> None:
        tops = ([high for _, high in each] for each in chart.intervals)
        highest = math.ceil(max(max(series) for series in (*chart.series.values(), *tops)))
        step = _step(highest, 5)
        self._chart, self._top = chart, max(step, (highest + step - 1) // step * step)
        self.left = 14 + 7 * len(f"{self._top:,}")
        widest = 0.8 * (self.right - self.left) / len(chart.ticks) / len(chart.series)
        self.bar_width = round(min(60, widest), 2) if chart.bars else 0
        self.dotted = len(chart.ticks) <= _MOST_DOTS
        self.levels = [(self._y(value), f"{value:,}") for value in range(0, self._top + 1, step)]
        """The height and label of each grid line."""
        every = _step(len(chart.ticks), 11)
        ticks = enumerate(zip(chart.ticks, chart.labels or chart.ticks, strict=True))
        self.ticks = [(self._x(n), label) for n, (tick, label) in ticks if tick % every == 0]
        self.lines = [
            (name, [(self._beside(n, place), self._y(value)) for n, value in enumerate(series)])
            for place, (name, series) in enumerate(chart.series.items())
        ]
        self.whiskers = [
            [(self._beside(n, place), *map(self._y, ends)) for n, ends in enumerate(intervals)]
            for place, intervals in enumerate(chart.intervals)
        ]
        """For each line, the place of each interval and the heights of its two ends."""

    def _x(self, index: int) -> float:
        chart, across = self._chart, self.right - self.left
        if chart.bars or chart.labels:  # these need room at both ends
            return round(self.left + across * (index + 0.5) / len(chart.ticks), 1)
        return round(self.left + across * index / max(1, len(chart.ticks) - 1), 1)

    def _beside(self, index: int, place: int) -> float:
        """The series stand a little apart, so that one hides no other."""
        apart = self.bar_width or (6 if self._chart.intervals else 0)
        return round(self._x(index) + apart * (place - (len(self._chart.series) - 1) / 2), 1)

    def _y(self, value: float) -> float:
        return round(self.floor - (self.floor - _TOP) * value / self._top, 1)


def _shown(value: object) -> object:
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return "\n".join(visible(line) for line in value.splitlines())


def _runs(blocks: Sequence[ReportBlock]) -> list[tuple[str, list[ReportBlock]]]:
    return [(kind, list(run)) for kind, run in groupby(blocks, lambda block: type(block).__name__)]


def _shapes(night: Outline) -> Markup:
    """The definitions that the night's maps refer to, each once."""
    blocks = (block for section in night.sections for block in section.blocks)
    maps = (block.hexmap for block in blocks if isinstance(block, CaptionedMap))
    return Markup("".join(dict.fromkeys(map_svg.shapes(each.symbols) for each in maps)))


def page(night: Outline) -> str:
    environment = Environment(
        loader=PackageLoader("referee.report", ""),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["set_apart"] = night.quotations.in_lines
    helpers = {"plotted": Plot, "runs": _runs, "drawn": map_svg.picture, "shapes": _shapes(night)}
    template = environment.get_template("page.html.jinja")
    return template.render(night=night, width=WIDTH, height=HEIGHT, **helpers)

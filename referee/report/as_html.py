"""The report as one page that needs nothing else, with its charts."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from referee.core.display import CaptionedMap, Chart, HexMap, ReportBlock, visible
from referee.files import map_svg
from referee.files.direction import written
from referee.report.outline import Outline

WIDTH, HEIGHT = 420, 210
_TOP, _RIGHT, _BOTTOM = 10, 12, 40
_MOST_DOTS = 40


class Plot(NamedTuple):
    left: int
    right: int
    levels: list[tuple[float, str]]
    """The height and label of each grid line."""
    ticks: list[tuple[float, str]]
    lines: list[tuple[str, list[tuple[float, float]]]]
    dotted: bool
    whiskers: list[list[tuple[float, float, float]]]
    """For each line, the place of each interval and the heights of its two ends."""
    bar_width: float
    floor: int


def _step(span: int, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20… that covers a span in at most so many steps."""
    power = 1
    while True:
        for step in (power, 2 * power, 5 * power):
            if span <= step * most:
                return step
        power *= 10


def plot(chart: Chart) -> Plot:
    tops = ([high for _, high in each] for each in chart.intervals)
    highest = math.ceil(max(max(series) for series in (*chart.series.values(), *tops)))
    step = _step(highest, 5)
    top = max(step, (highest + step - 1) // step * step)
    left = 14 + 7 * len(f"{top:,}")
    across, count = WIDTH - _RIGHT - left, len(chart.series)
    bar_width = round(min(60, 0.8 * across / len(chart.ticks) / count), 2) if chart.bars else 0
    apart = bar_width or (6 if chart.intervals else 0)  # so that one series hides no other

    def x(index: int) -> float:
        if chart.bars or chart.labels:  # these need room at both ends
            return round(left + across * (index + 0.5) / len(chart.ticks), 1)
        return round(left + across * index / max(1, len(chart.ticks) - 1), 1)

    def beside(index: int, place: int) -> float:
        return round(x(index) + apart * (place - (count - 1) / 2), 1)

    def y(value: float) -> float:
        return round(HEIGHT - _BOTTOM - (HEIGHT - _BOTTOM - _TOP) * value / top, 1)

    def line(place: int, series: Sequence[float]) -> list[tuple[float, float]]:
        return [(beside(index, place), y(value)) for index, value in enumerate(series)]

    every = _step(len(chart.ticks), 11)
    labels = chart.labels or [str(tick) for tick in chart.ticks]
    return Plot(
        left,
        WIDTH - _RIGHT,
        [(y(value), f"{value:,}") for value in range(0, top + 1, step)],
        [(x(index), labels[index]) for index, tick in enumerate(chart.ticks) if tick % every == 0],
        [(name, line(place, each)) for place, (name, each) in enumerate(chart.series.items())],
        len(chart.ticks) <= _MOST_DOTS,
        [
            [(beside(index, place), y(low), y(high)) for index, (low, high) in enumerate(each)]
            for place, each in enumerate(chart.intervals)
        ],
        bar_width,
        HEIGHT - _BOTTOM,
    )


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
    environment.filters["written"] = written
    helpers = {"plotted": plot, "runs": _runs, "drawn": _drawn, "shapes": _shapes(night)}
    template = environment.get_template("page.html.jinja")
    return template.render(night=night, width=WIDTH, height=HEIGHT, **helpers)

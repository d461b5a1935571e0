"""Where a line chart's parts go. The page's template draws them."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core.display import Chart

WIDTH, HEIGHT = 420, 210
_TOP, _RIGHT, _BOTTOM = 10, 12, 40
_MOST_DOTS = 40


class Plot(NamedTuple):
    left: int
    right: int
    levels: list[tuple[float, str]]
    """The height and label of each grid line."""
    ticks: list[tuple[float, int]]
    lines: list[tuple[str, list[tuple[float, float]]]]
    dotted: bool


def _step(span: int, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20… that covers a span in at most so many steps."""
    power = 1
    while True:
        for step in (power, 2 * power, 5 * power):
            if span <= step * most:
                return step
        power *= 10


def plot(chart: Chart) -> Plot:
    highest = max(max(series) for series in chart.series.values())
    step = _step(highest, 5)
    top = max(step, (highest + step - 1) // step * step)
    left = 14 + 7 * len(f"{top:,}")

    def x(index: int) -> float:
        return round(left + (WIDTH - _RIGHT - left) * index / max(1, len(chart.ticks) - 1), 1)

    def y(value: int) -> float:
        return round(HEIGHT - _BOTTOM - (HEIGHT - _BOTTOM - _TOP) * value / top, 1)

    def line(series: Sequence[int]) -> list[tuple[float, float]]:
        return [(x(index), y(value)) for index, value in enumerate(series)]

    every = _step(len(chart.ticks), 11)
    return Plot(
        left,
        WIDTH - _RIGHT,
        [(y(value), f"{value:,}") for value in range(0, top + 1, step)],
        [(x(index), tick) for index, tick in enumerate(chart.ticks) if tick % every == 0],
        [(name, line(series)) for name, series in chart.series.items()],
        len(chart.ticks) <= _MOST_DOTS,
    )

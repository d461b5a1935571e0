"""A strike game in the report."""

from collections.abc import Sequence

from referee.core.display import Chart, Grid, ReportBlock
from referee.core.names import counted
from referee.core.story import Chapter, Moment, Play
from referee.games.strike import view
from referee.games.strike.state import STRIKE, StrikeState


def chapter(play: Play) -> Chapter:
    strikes = play.of("resolve")
    blocks: list[ReportBlock] = []
    result = f"{counted(len(strikes), 'strike')} ruled, with no table tracked."
    table = STRIKE.get(play.moments[-1].after)
    if table:
        result = "; ".join(view.score(table, name) for name in table["order"]) + "."
        blocks += _charts(play, table["order"])
    if rows := _losses(strikes, table):
        blocks.append(Grid(("Shift", "By", "Destroyed", "Whose"), rows, "Who destroyed what"))
    if strikes:
        blocks.append(Grid((), [(strike.summary,) for strike in strikes], "Every strike"))
    return Chapter(result, _turning_points(strikes), blocks)


def _charts(play: Play, players: Sequence[str]) -> list[Chart]:
    tables = [STRIKE.get(moment.after) for moment in play.of("start", "resolve", "adjust")]
    scores = [table["players"] for table in tables if table]
    axis, ticks = "Strikes and adjustments", range(len(scores))
    return [
        Chart(
            "HEAT (K)",
            axis,
            ticks,
            {name: [each[name]["heat"] for each in scores] for name in players},
        ),
        Chart(
            "HACK counters",
            axis,
            ticks,
            {name: [each[name]["hack"] for each in scores] for name in players},
        ),
    ]


def _losses(strikes: Sequence[Moment], table: StrikeState | None) -> list[tuple[object, ...]]:
    owners = table["fallen"] if table else {}
    rows: list[tuple[object, ...]] = []
    for strike in strikes:
        then = STRIKE.get(strike.after)
        shift = then["shift"] if then else ""
        for loss in strike.result.get("destroyed", ()):
            rows.append((shift, loss["by"], loss["name"], owners.get(loss["name"], "")))
    return rows


def _turning_points(strikes: Sequence[Moment]) -> list[str]:
    """The first strike to destroy something, and those that did the most HEAT and HACK."""
    deadly = [index for index, strike in enumerate(strikes) if strike.result.get("destroyed")]
    chosen = set(deadly[:1])
    for key in ("heat", "hack"):
        amounts = [strike.result[key] for strike in strikes]
        if any(amounts):
            chosen.add(amounts.index(max(amounts)))
    return [strikes[index].summary for index in sorted(chosen)]

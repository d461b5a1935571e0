"""A strike game in the report."""

from referee.core.display import Chart, Grid, ReportBlock
from referee.core.names import counted
from referee.core.story import Chapter, Play
from referee.games.strike import view
from referee.games.strike.state import Table


def chapter(play: Play) -> Chapter:
    strikes = play.of("resolve")
    fallen = [(m, loss) for m in strikes for loss in m.result.get("destroyed", ())]
    blocks: list[ReportBlock] = []
    result = f"{counted(len(strikes), 'strike')} ruled, with no table tracked."
    table: Table | None = play.moments[-1].after.get("strike")
    if table:
        result = "; ".join(view.score(table, name) for name in table["order"]) + "."
        tracked = [
            m.after["strike"] for m in play.of("start", "resolve", "adjust") if "strike" in m.after
        ]
        for key, title in (("heat", "HEAT (K)"), ("hack", "HACK counters")):
            series = {
                name: [each["players"][name][key] for each in tracked] for name in table["order"]
            }
            blocks.append(
                Chart(title, "Strikes and adjustments", range(len(tracked)), dict(series))
            )
    owners = table["fallen"] if table else {}
    rows = [
        (
            m.after.get("strike", {}).get("shift", ""),
            loss["by"],
            loss["name"],
            owners.get(loss["name"], ""),
        )
        for m, loss in fallen
    ]
    if rows:
        blocks.append(Grid(("Shift", "By", "Destroyed", "Whose"), rows, "Who destroyed what"))
    if strikes:
        blocks.append(Grid((), [(m.summary,) for m in strikes], "Every strike"))
    turning = [m for m, _ in fallen[:1]]
    for key in ("heat", "hack"):
        turning += (
            [max(strikes, key=lambda m: m.result[key])]
            if any(m.result[key] for m in strikes)
            else []
        )
    return Chapter(
        result, [m.summary for m in strikes if any(m is each for each in turning)], blocks
    )

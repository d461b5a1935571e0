"""A strike game in the report."""

from collections.abc import Sequence

from referee.core.display import Chart, Grid, ReportBlock
from referee.core.event_grids import event_grids
from referee.core.names import counted, listed
from referee.core.records import Record
from referee.core.story import Chapter, Moment, Play
from referee.games.strike import records, state, view
from referee.games.strike.state import STRIKE, StrikeState


def chapter(play: Play) -> Chapter:
    strikes = play.of("resolve")
    blocks: list[ReportBlock] = []
    result = f"{counted(len(strikes), 'strike')} ruled, with no table tracked."
    game = STRIKE.get(play.moments[-1].after)
    if game:
        result = view.outcome(game)
        blocks += _charts(play, game["order"])
    if rows := _losses(strikes, game):
        blocks.append(Grid(("Shift", "By", "Destroyed", "Whose"), rows, "Who destroyed what"))
    if game:
        blocks += _shifts(play)
    else:
        blocks += event_grids("Every strike", strikes, numbered=True)
    return Chapter(result, _turning_points(strikes), blocks)


def record(play: Play) -> Record:
    game, rows = STRIKE.get(play.moments[-1].after), records.rows(play)
    if game is None:
        return Record(f"{counted(len(play.of('resolve')), 'strike')} ruled.", rows)
    return Record(
        f"Strikes: {view.outcome(game)}",
        rows,
        winner=game.get("winner"),
        first=game["order"][0],
        turns=int(game["shift"]),
    )


def _shifts(play: Play) -> list[Grid]:
    """Each shift's events, under a title that says whose it was and who was under LOCKDOWN."""
    shifts: dict[int, list[tuple[Moment, StrikeState]]] = {}
    for moment in play.moments:
        # The event that ends a shift belongs to that shift.
        if game := STRIKE.get(moment.before if moment.verb == "shift" else moment.after):
            shifts.setdefault(game["shift"], []).append((moment, game))
    grids = []
    for number, events in shifts.items():
        states = [game for _, game in events]
        title = f"Shift {number}: {state.on_shift(states[0])}"
        locked = [
            name
            for seat, name in enumerate(states[0]["order"])
            if any(game["players"][game["order"][seat]]["lockdown"] for game in states)
        ]
        if locked:
            title += f" ({listed(locked)} under LOCKDOWN)"
        moments = [moment for moment, _ in events]
        grids += event_grids(title, moments, numbered=True, stage=f"Shift {number}: ")
    return grids


def _charts(play: Play, players: Sequence[str]) -> list[Chart]:
    states = [
        STRIKE.get(moment.after) for moment in play.of("start", "resolve", "base-load", "adjust")
    ]
    scores = [  # by seat, since a player may have been renamed
        {name: game["players"][then] for name, then in zip(players, game["order"], strict=True)}
        for game in states
        if game
    ]
    axis, ticks = "Strikes, Base Loads and adjustments", range(len(scores))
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


def _losses(strikes: Sequence[Moment], game: StrikeState | None) -> list[tuple[object, ...]]:
    owners = game["fallen"] if game else {}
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

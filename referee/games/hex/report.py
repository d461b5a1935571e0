"""A hex game in the report."""

from itertools import pairwise

from referee.core.chapters import Chapter, Play, Record, any_noted, event_grids
from referee.core.display import CaptionedMap, Chart, Heading, ReportBlock, Side
from referee.core.values import counted
from referee.games.hex import view
from referee.games.hex.rules import turns
from referee.games.hex.rules.board import Board
from referee.games.hex.state import HEX, SIDES, HexState, enemy_of


def chapter(play: Play) -> Chapter:
    fights = play.of("fight")
    noted = [each for each in play.moments if "note" in each.event and each.verb != "fight"]
    blocks: list[ReportBlock] = [
        *event_grids("Events with a note", noted, numbered=True),
        *event_grids("Fights ruled off the map", fights, numbered=any_noted(fights)),
    ]
    final = HEX.get(play.final)
    if final is None:
        return Chapter(f"{counted(len(fights), 'fight')} ruled, with no map tracked.", [], blocks)
    # The map as each turn begins, and as it was left.
    turned = [HEX.of(moment.after) for moment in play.of("start", "end-turn")]
    states = [state for state in turned if state["to_play"] == "red" and not state["over"]]
    captions = [f"Start of turn {state['turn']}" for state in states]
    if not states or states[-1] != final:
        states, captions = [*states, final], [*captions, "At the end"]
    boards = [Board(state, play.rules) for state in states]
    cities = {side: [turns.cities(board, side) for board in boards] for side in SIDES}
    measures = {
        "Cities": cities,
        "Money ($)": {side: [state["money"][side] for state in states] for side in SIDES},
        "Supply, all units together": {
            side: [board.total(side, "supply") for board in boards] for side in SIDES
        },
    }
    axis, ticks = "Turn (as it began; last, the final position)", range(1, len(states) + 1)
    charts = [
        Chart(title, axis, ticks, {side.title(): series[side] for side in SIDES})
        for title, series in measures.items()
    ]
    maps = map(CaptionedMap, captions, map(view.hex_map, boards))
    how = {"H22": " by conquest", "H23": " after the last turn"}.get(final.get("won_by", ""), "")
    result = (
        f"{final['name']}, turn {final['turn']}: {_ending(final)}{how}. "
        f"Cities: red {cities['red'][-1]}, blue {cities['blue'][-1]}."
    )
    blocks = [*charts, Heading("The map, turn by turn"), *maps, *blocks]
    return Chapter(result, _turning_points(boards, cities), blocks)


def record(play: Play) -> Record:
    final = HEX.get(play.final)
    if final is None:
        return Record(f"Hex: {counted(len(play.of('fight')), 'fight')} ruled.")
    winner = final.get("winner")
    computer = "computer" in final or any("by" in moment.event for moment in play.moments)
    return Record(
        f"Hex{' with the computer' if computer else ''}: {final['name']}, {_ending(final)}.",
        winner=winner.title() if winner and winner != "draw" else None,
        first=_at_first_order(play, final)["to_play"].title(),
        turns=int(final["turn"]),
        draw=winner == "draw",
        computer=computer,
        by_colour=True,
    )


def _at_first_order(play: Play, final: HexState) -> HexState:
    """The game as its first order found it. Until then the referee may change who is to play."""
    orders = (each for each in play.moments if each.verb not in ("start", "adjust", "fight"))
    return next(filter(None, (HEX.get(order.before) for order in orders)), final)


def _ending(final: HexState) -> str:
    return view.outcome(final) if final["over"] else "unfinished"


def _turning_points(boards: list[Board], cities: dict[Side, list[int]]) -> list[str]:
    points = []
    for index, (before, after) in enumerate(pairwise(boards)):
        for side in SIDES:
            base, enemy = after.state["bases"][enemy_of(side)], enemy_of(side)
            was, now = (cities[side][i] - cities[enemy][i] for i in (index, index + 1))
            if before.owners.get(base) != side == after.owners.get(base):
                points.append(f"Turn {before.state['turn']}: {side} took {enemy}'s main base.")
            elif was <= 0 < now:
                points.append(f"Turn {before.state['turn']}: {side} went ahead on cities.")
    return points[-3:]

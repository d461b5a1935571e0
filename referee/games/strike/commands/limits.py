"""The HEAT and HACK at which a group has agreed that a player loses (KR12)."""

from functools import wraps

from referee.core.command import Command, Lookup
from referee.core.fields import Inputs
from referee.core.result import Change, Result
from referee.core.table import Table
from referee.games.strike import keys, state
from referee.games.strike.rules import Gauge, limit_reached
from referee.games.strike.state import STRIKE, StrikeState


def enforced(command: Command | Lookup) -> Command | Lookup:
    """The same command, after which a player who is at a limit loses."""
    if isinstance(command, Lookup):
        return command

    @wraps(command.run)
    def run(table: Table, inputs: Inputs) -> Result:
        before = STRIKE.get(table.state)
        result: Result = command.run(table, inputs)
        if before is None or not _is_open(before, STRIKE.of(table.state)):
            return result
        return _judged(table, result)

    return command._replace(run=run)


def _is_open(before: StrikeState, after: StrikeState) -> bool:
    """A game that has ended is judged again only if a score moves, and nobody named its winner."""
    if "winner" in after and "ended_by" not in after:
        return False
    return not before["over"] or _scores(before) != _scores(after)


def _scores(game: StrikeState) -> list[tuple[int, int]]:
    return [
        (game["players"][name]["heat"], game["players"][name]["hack"]) for name in game["order"]
    ]


def _judged(table: Table, result: Result) -> Result:
    game = STRIKE.of(table.state)
    losers: dict[str, Gauge] = {}
    for name, (heat, hack) in zip(game["order"], _scores(game), strict=True):
        if gauge := limit_reached(heat, hack, table.rules):
            losers[name] = gauge
    if "winner" in game and state.opponent(game, game["winner"]) in losers:
        return result
    if losers:
        return _lost(table, losers, result)
    return _reopened(table, result) if "ended_by" in game else result


def _lost(table: Table, losers: dict[str, Gauge], result: Result) -> Result:
    game = table.section(STRIKE, STRIKE.of(table.state))
    game["over"], game["ended_by"] = True, next(iter(losers.values()))
    said, steps, data = [], list(result.steps), dict(result.data)
    for name, gauge in losers.items():
        key = keys.LIMITS[gauge]
        limit = f"{table.rules[key]} K" if gauge == "heat" else str(table.rules[key])
        said.append(f"{name} has reached the {gauge.upper()} limit of {limit}.")
        steps.append(table.rules.step("KR12", f"A player loses at {gauge.upper()} {limit}.", key))
    if len(losers) == 1:
        game["winner"] = data["winner"] = state.opponent(game, next(iter(losers)))
        said.append(f"{game['winner']} wins!")
    else:
        said.append("Both lose.")
    return _followed_by(result, " ".join(said))._replace(steps=steps, data=data, follow_ups=())


def _reopened(table: Table, result: Result) -> Result:
    game = table.section(STRIKE, STRIKE.of(table.state))
    game["over"] = False
    game.pop("winner", None)
    del game["ended_by"]
    result = result._replace(changes=[*result.changes, Change("The game", "over", "under way")])
    return _followed_by(result, "Nobody is at a limit now, so the game goes on.")


def _followed_by(result: Result, sentence: str) -> Result:
    summary = result.summary and f"{result.summary.removesuffix('.')}. {sentence}"
    return result._replace(verdict=f"{result.verdict} {sentence}", summary=summary)

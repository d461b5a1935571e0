"""The HEAT and HACK at which a group has agreed that a player loses (KR12)."""

from functools import wraps
from typing import Any, cast

from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.result import Change, Result
from referee.games.strike import keys, state
from referee.games.strike.rules import Gauge, limit_reached
from referee.games.strike.state import STRIKE, StrikeState


def enforced(command: Command) -> Command:
    """The same command, after which a player who is at a limit loses."""
    if command.use is Use.LOOKS:
        return command

    @wraps(command.run)
    def run(call: Call) -> Result:
        before = STRIKE.get(call.state)
        result: Result = cast(Any, command.run)(call)
        if before is None or not _is_open(before, STRIKE.of(call.state)):
            return result
        return _judged(call, result)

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


def _judged(call: Call, result: Result) -> Result:
    game = STRIKE.of(call.state)
    losers: dict[str, Gauge] = {}
    for name, (heat, hack) in zip(game["order"], _scores(game), strict=True):
        if gauge := limit_reached(heat, hack, call.rules):
            losers[name] = gauge
    if "winner" in game and state.opponent(game, game["winner"]) in losers:
        return result
    if losers:
        return _lost(call, losers, result)
    return _reopened(call, result) if "ended_by" in game else result


def _lost(call: Call, losers: dict[str, Gauge], result: Result) -> Result:
    game = call.section(STRIKE, STRIKE.of(call.state))
    game["over"], game["ended_by"] = True, next(iter(losers.values()))
    said, steps, data = [], list(result.steps), dict(result.data)
    for name, gauge in losers.items():
        key = keys.LIMITS[gauge]
        limit = f"{call.rules[key]} K" if gauge == "heat" else str(call.rules[key])
        said.append(f"{name} has reached the {gauge.upper()} limit of {limit}.")
        steps.append(call.rules.step("KR12", f"A player loses at {gauge.upper()} {limit}.", key))
    if len(losers) == 1:
        game["winner"] = data["winner"] = state.opponent(game, next(iter(losers)))
        said.append(f"{game['winner']} wins!")
    else:
        said.append("Both lose.")
    return _followed_by(result, " ".join(said))._replace(steps=steps, data=data, follow_ups=())


def _reopened(call: Call, result: Result) -> Result:
    game = call.section(STRIKE, STRIKE.of(call.state))
    game["over"] = False
    game.pop("winner", None)
    del game["ended_by"]
    result = result._replace(changes=[*result.changes, Change("The game", "over", "under way")])
    return _followed_by(result, "Nobody is at a limit now, so the game goes on.")


def _followed_by(result: Result, sentence: str) -> Result:
    summary = result.summary and f"{result.summary.removesuffix('.')}. {sentence}"
    return result._replace(verdict=f"{result.verdict} {sentence}", summary=summary)

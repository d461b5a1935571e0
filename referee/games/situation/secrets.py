"""Who could read each plan and inject, at every moment of the night."""

from collections.abc import Iterator

from referee.core.secrets import Secret
from referee.core.story import Moment, Timeline
from referee.games.situation.commands.plans import PLANS
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import SITUATION, SituationState, plans_are_open


def kept(timeline: Timeline) -> Iterator[Secret]:
    yield from _plans(timeline)
    yield from _injects(timeline)


def _moments(timeline: Timeline) -> Iterator[tuple[Moment, SituationState, int]]:
    """Each Situation event, with the game as it left it and the event that began that game."""
    begun = 0
    for moment in timeline.moments():
        game = SITUATION.get(moment.after)
        if game is None or not moment.event["kind"].startswith(f"{SITUATION.name}."):
            continue
        if moment.verb == "start":
            begun = moment.event["n"]
        yield moment, game, begun


def _injects(timeline: Timeline) -> Iterator[Secret]:
    waiting: list[Moment] = []
    for moment, game, begun in _moments(timeline):
        if moment.verb == "inject":
            waiting.append(moment)
        elif "handed" not in game and "waiting" not in game:
            waiting = []
        for handed in waiting:
            to = handed.result["to"]
            names = {str(side): game["names"][side] for side in SIDES}
            yield Secret(
                what="inject",
                event=handed.event["n"],
                words="",  # so that a reworded inject is still the same secret
                public=to not in SIDES,
                game=begun,
                seat=to,
                team=names.pop(to, ""),
                rivals=list(names.values()),
                opener="situation.inject",
            )


def _plans(timeline: Timeline) -> Iterator[Secret]:
    written: dict[tuple[int, int, Side], int] = {}
    for moment, game, begun in _moments(timeline):
        rolled = moment.verb == "roll"
        standing = moment.result.get("plans", {}) if rolled else game["plans"]
        number = game["round"] if rolled else game["round"] + 1
        for side in SIDES:
            if _gives_plan(moment, side):
                written[begun, moment.inputs.get("round", number), side] = moment.event["n"]
            if side in standing and (begun, number, side) in written:
                yield Secret(
                    what="sealed plan",
                    event=written[begun, number, side],
                    words=standing[side],
                    public=rolled or plans_are_open(game),
                    game=begun,
                    seat=side,
                    team=game["names"][side],
                    rivals=[game["names"][other] for other in SIDES if other != side],
                    opener="situation.reveal",
                )


def _gives_plan(moment: Moment, side: Side) -> bool:
    if moment.verb == "seal":
        return moment.result.get("side") == side
    return bool(moment.inputs.get(PLANS[side].name))

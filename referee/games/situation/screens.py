"""A Situation on the screens: the likely keys, the TV's moments, the seats and their secrets."""

from collections.abc import Iterator
from functools import partial

from referee.core.command import Secret
from referee.core.result import GameSoFar, HouseRules, Move, Result, Spotlight
from referee.core.table import Moment, Timeline
from referee.core.values import Data
from referee.games.situation import view
from referee.games.situation.commands.preparations import DECK_ONLY
from referee.games.situation.participants import PLANS, ROLLS, read_roll
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import (
    BEFORE_THE_ROLL,
    SITUATION,
    Names,
    SituationState,
    coming_scene,
    deck,
    plans_are_open,
    team,
    undecided,
)


def likely(game: SituationState) -> list[str]:
    scene = coming_scene(game)
    secret = bool(game["plans"]) and not plans_are_open(game)
    fitting = {
        "roll": True,
        "brief": scene or secret,
        "choose": undecided(game),
        "inject": scene and scene.get("injects"),
        "seal": secret or not game["plans"],
        "reveal": secret,
        "buy": True,
        "debrief": game.get("to_debrief"),
        "finding": scene and game["round"],
        "odds": True,
        "plan": not game["plans"],
        "adjust": True,
        "end": True,
    }
    return [f"situation.{verb}" for verb, fits in fitting.items() if fits]


_ROLL = "situation.roll"
_OF_A_ROUND = [_ROLL, *(f"situation.{verb}" for verb in BEFORE_THE_ROLL)]


def spotlight(so_far: GameSoFar) -> Spotlight:
    """A verdict stays until the next round is begun, and the last until anything follows it."""
    game = SITUATION.of(so_far.state)
    if so_far.asking == _ROLL and not game["over"]:
        return _rolling(so_far, game)
    event = so_far.events[-1] if game["over"] else so_far.latest(*_OF_A_ROUND)
    if event["kind"] == _ROLL and (game["over"] or not so_far.opened):
        return Spotlight(so_far.ruling(event), event["n"], coming=False, prompted=False)
    if game["over"]:  # the breaches and the points are left to the board's heading
        ended = event["n"] if event["kind"] == "situation.end" else 0
        return Spotlight(Result("Game over.", blocks=[view.tally(game)]), ended, prompted=False)
    if coming_scene(game) or game["plans"]:
        return Spotlight(prompted=False)
    if event["kind"] == "situation.start":
        return Spotlight(so_far.ruling(event), event["n"], prompted=False)
    return Spotlight(Result(f"{view.stage(game)}: what will each team try?"), prompted=False)


def _rolling(so_far: GameSoFar, game: SituationState) -> Spotlight:
    if (typed := so_far.answers.get(ROLLS["attackers"].name)) is None:
        return Spotlight()
    said = read_roll(typed)
    rolled = f"roll {said}" if said.die else "leave their die to referee"
    return Spotlight(Result(f"{team(game, 'attackers')} {rolled}."), prompted=False)


def named(names: Names) -> dict[str, str]:
    return {side: names[side] for side in SIDES}


def moves(state: Data, rules: HouseRules, seat: str) -> list[Move]:
    """What a team may propose. Once it can see the other's plan, it cannot change its own."""
    game = SITUATION.get(state)
    side = next((side for side in SIDES if side == seat), None)
    if game is None or side is None:
        return []
    found, own = [], partial(Move, seats=(side,), single=True)
    if side in game.get("to_debrief", ()):
        given = {"round": game["round"], "team": side}
        found.append(own("Write the debrief", "situation.debrief", given, lasting=True))
    if side == "defenders" and undecided(game):
        found.append(own("Make your choice", "situation.choose"))
    if game["over"] or (side in game["plans"] and plans_are_open(game)):
        return found
    if prices := [card["cost"] for card in deck(game) if card["side"] == side]:
        locked = "" if min(prices) <= game[side] else "You cannot afford any item (SR4)."
        buying = {"side": side, DECK_ONLY.name: True}
        found.append(own("Buy an item", "situation.buy", buying, locked=locked, single=False))
    label = "Change the sealed plan" if side in game["plans"] else "Seal a plan"
    return [*found, own(label, "situation.seal", {"side": side})]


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

"""A Situation on the screens: the likely keys, the TV's moments, the seats and their secrets."""

from collections.abc import Iterator

from referee.core.command import Secret
from referee.core.explain import HouseRules
from referee.core.result import GameSoFar, Move, Result, Spotlight
from referee.core.table import Moment, Timeline
from referee.core.values import Data
from referee.games.situation import view
from referee.games.situation.commands.plans import PLANS
from referee.games.situation.commands.purchases import DECK_ONLY
from referee.games.situation.commands.rounds import ROLLS
from referee.games.situation.rolls import read_roll
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import (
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
_OPENING = tuple(f"situation.{verb}" for verb in ("plan", "seal", "reveal", "choose", "inject"))
"""The events that belong to the coming round, and so end the last one's verdict."""


def spotlight(so_far: GameSoFar) -> Spotlight:
    game, event = SITUATION.of(so_far.state), so_far.latest(_ROLL, *_OPENING)
    if game["over"]:
        return _ending(so_far, game)
    if so_far.asking == _ROLL:
        return _rolling(so_far, game)
    if event["kind"] == _ROLL and not so_far.opened:
        return Spotlight(so_far.ruling(event), event["n"], coming=False, prompted=False)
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


def _ending(so_far: GameSoFar, game: SituationState) -> Spotlight:
    """The last round's verdict stays for as long as nothing has followed it.

    The breaches and the points are left to the board's heading.
    """
    last = so_far.events[-1]
    if last["kind"] != _ROLL:
        ended = last["n"] if last["kind"] == "situation.end" else 0
        return Spotlight(Result("Game over.", blocks=[view.tally(game)]), ended, prompted=False)
    return Spotlight(so_far.ruling(last), last["n"], coming=False, prompted=False)


def named(names: Names) -> dict[str, str]:
    return {side: names[side] for side in SIDES}


def moves(state: Data, rules: HouseRules, seat: str) -> list[Move]:
    game = SITUATION.get(state)
    side = next((side for side in SIDES if side == seat), None)
    if game is None or side is None:
        return []
    found = []
    if side in game.get("to_debrief", ()):
        given = {"round": game["round"], "team": side}
        debrief = Move(
            "Write the debrief",
            "situation.debrief",
            given,
            seats=(side,),
            single=True,
            lasting=True,
        )
        found.append(debrief)
    if side == "defenders" and undecided(game):
        found.append(Move("Make your choice", "situation.choose", seats=(side,), single=True))
    if not game["over"]:
        found += _preparations(game, side)
    return found


def _preparations(game: SituationState, side: Side) -> list[Move]:
    """Once a team can see the other's plan, it is too late to change its own."""
    sealed = side in game["plans"]
    if sealed and plans_are_open(game):
        return []
    found = []
    if prices := [card["cost"] for card in deck(game) if card["side"] == side]:
        locked = "" if min(prices) <= game[side] else "You cannot afford any item (SR4)."
        buying = {"side": side, DECK_ONLY.name: True}
        found.append(Move("Buy an item", "situation.buy", buying, "", (side,), locked))
    label = "Change the sealed plan" if sealed else "Seal a plan"
    found.append(Move(label, "situation.seal", {"side": side}, seats=(side,), single=True))
    return found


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

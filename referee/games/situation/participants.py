"""From what was typed to the team, the game and the budgets that a command works on."""

from collections.abc import Callable

from referee.core import values
from referee.core.call import Call, tracked
from referee.core.command import under_way
from referee.core.explain import Step
from referee.core.fields import Field, Option, Syntax, Takes, number
from referee.core.names import folded, match
from referee.games.situation import keys, scenes
from referee.games.situation.rules import SIDES, Budgets, Side
from referee.games.situation.state import (
    SITUATION,
    Exercise,
    Names,
    SituationState,
    Tally,
    team,
)

POINTS = {side: number(side, f"The {side.title()}' points", values.points) for side in SIDES}
HIGH_ALERT = number("high_alert", "High Alert carried into the round", values.stat)
SIDE = Field("side", "Which team?", str, Syntax.ARGUMENT, takes=Takes.NAME)
STARTING_POINTS = {"attackers": keys.START_ATTACKERS, "defenders": keys.START_DEFENDERS}


def preset(call: Call, field: Field[int], usual: int) -> int:
    """A number that an exercise sets. If the referee set it instead, a correction asks again."""
    if call.reopened(field) is not None:
        return call.ask(field, usual)
    return call.value(field, usual)


def fresh(
    call: Call, *, ask: bool, exercise: Exercise | None = None
) -> tuple[SituationState, list[Step]]:
    """A game that has not begun, and a step for each starting budget that nobody stated."""
    points, steps = {}, []
    for side in SIDES:
        field = POINTS[side]
        if exercise and side in exercise:
            points[side] = preset(call, field, exercise[side])
            text = f"The exercise gives the {side.title()} {exercise[side]} points."
            # The number is the exercise's own, and the verdict names both.
            step: Step = call.rules.step("SR6", text)._replace(obvious=True)
        else:
            default = call.rules[STARTING_POINTS[side]]
            points[side] = call.ask(field, default) if ask else call.value(field, default)
            text = f"The {side.title()} start with {default} points."
            step = call.rules.step("setup", text, STARTING_POINTS[side])
        if field.name not in call.inputs:
            steps.append(step)
    game = SituationState(
        round=0,
        rounds=0,
        attackers=points["attackers"],
        defenders=points["defenders"],
        high_alert=0,
        names=Names(attackers="Attackers", defenders="Defenders"),
        items={},
        plans={},
        tally=Tally(major=0, successful=0, minor=0, draw=0, stopped=0),
        over=False,
    )
    if exercise:
        game["exercise"] = exercise
    return call.put(SITUATION, game), steps


def current(call: Call, *, ask: bool = False) -> tuple[SituationState, list[Step]]:
    """The game, begun with the default budgets if this is the first anyone has heard of it."""
    game = call.section(SITUATION)
    return (game, []) if game else fresh(call, ask=ask)


def open_game(call: Call) -> tuple[SituationState, list[Step]]:
    """The current game, which must not be over.

    What was recorded still stands when a correction makes the story run out sooner (SR8).
    """
    game, steps = current(call)
    if not (call.mode.replaying and scenes.ran_out(game)):
        under_way(call, SITUATION, "SR3")
    return game, steps


def in_round(call: Call) -> tuple[SituationState, list[Step]]:
    """The current game, for an event that fixes which of the exercise's rounds is being played."""
    game, steps = current(call)
    scenes.stay_in_round(call, game)
    under_way(call, SITUATION, "SR3")
    return game, steps


def side_reader(game: SituationState) -> Callable[[object], str]:
    """A reader for a side, by its role or its team's name. An exact one of either wins."""
    labels = {team(game, side): side for side in SIDES}
    exact = {folded(game["names"][side]): side for side in SIDES}

    def read(raw: object) -> str:
        if raw in SIDES:
            return str(raw)
        sought = folded(str(raw))
        if sought in exact or sought in SIDES:
            return exact.get(sought, sought)
        return labels[match(str(raw), labels, "team")]

    return read


def pick_side(call: Call, game: SituationState) -> Side:
    options = [Option(side, team(game, side), str(key)) for key, side in enumerate(SIDES, 1)]
    chosen = call.ask(SIDE._replace(parse=side_reader(game)), options=options)
    return "attackers" if chosen == "attackers" else "defenders"


def stated(call: Call, game: SituationState) -> Budgets:
    """The budgets to start from: those tracked, unless a flag may override them."""
    attackers, defenders = (tracked(call, POINTS[s], game[s], "situation adjust") for s in SIDES)
    alert = tracked(call, HIGH_ALERT, game["high_alert"], "situation adjust")
    return Budgets(attackers, defenders, alert)

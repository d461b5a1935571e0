"""From what was typed to the team, the game and the budgets that a command works on."""

from referee.core import values
from referee.core.call import Call, tracked
from referee.core.explain import Step
from referee.core.fields import Field, Form, Option, Takes, number
from referee.core.names import match
from referee.games.situation import keys
from referee.games.situation.rules import SIDES, Budgets, Side
from referee.games.situation.state import (
    SITUATION,
    Names,
    SituationState,
    Tally,
    team,
)

POINTS = {side: number(side, f"The {side.title()}' points", values.points) for side in SIDES}
HIGH_ALERT = number("high_alert", "High Alert carried into the round", values.stat)
SIDE = Field("side", "Which team?", str, Form.ARGUMENT, takes=Takes.NAME)
STARTING_POINTS = {"attackers": keys.START_ATTACKERS, "defenders": keys.START_DEFENDERS}


def fresh(call: Call, *, ask: bool) -> tuple[SituationState, list[Step]]:
    """A game that has not begun, and a step for each starting budget that nobody stated."""
    points, steps = {}, []
    for side in SIDES:
        default = call.rules[STARTING_POINTS[side]]
        field = POINTS[side]
        points[side] = call.ask(field, default) if ask else call.value(field, default)
        if field.name not in call.inputs:
            text = f"The {side.title()} start with {default} points."
            steps.append(call.rules.step("setup", text, STARTING_POINTS[side]))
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
    return call.put(SITUATION, game), steps


def current(call: Call, *, ask: bool = False) -> tuple[SituationState, list[Step]]:
    """The game, begun with the default budgets if this is the first anyone has heard of it."""
    game = call.section(SITUATION)
    return (game, []) if game else fresh(call, ask=ask)


def pick_side(call: Call, game: SituationState) -> Side:
    """A side, by its role or by its team's name."""
    roles = {team(game, side): side for side in SIDES}

    def read(raw: object) -> str:
        return str(raw) if raw in SIDES else roles[match(str(raw), roles, "team")]

    options = [Option(side, label, side[0]) for label, side in roles.items()]
    chosen = call.ask(SIDE._replace(parse=read), options=options)
    return "attackers" if chosen == "attackers" else "defenders"


def stated(call: Call, game: SituationState) -> Budgets:
    """The budgets to start from: those tracked, unless a flag may override them."""
    attackers, defenders = (tracked(call, POINTS[s], game[s], "situation adjust") for s in SIDES)
    alert = tracked(call, HIGH_ALERT, game["high_alert"], "situation adjust")
    return Budgets(attackers, defenders, alert)

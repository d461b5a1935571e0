"""What a team does between rolls: it plans, buys and debriefs."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.copies import COPY, new_copy
from referee.core.display import shortened
from referee.core.errors import BadInput
from referee.core.explain import Step
from referee.core.fields import Field, Form, named, number, spoken
from referee.core.result import Change, Result, changed
from referee.games.situation import participants
from referee.games.situation.participants import SIDE
from referee.games.situation.rules import SIDES, pay
from referee.games.situation.state import (
    SITUATION,
    Item,
    SituationState,
    budgets,
    team,
)

PLANS = {side: spoken(f"{side[:-1]}_plan", f"What the {side.title()} will try") for side in SIDES}
ITEM = named("item", "The item's name")
COST = number("cost", "Its price in points", values.points)
BONUS = number("bonus", "Its modifier", values.modifier)
TEXT = Field("text", "The team's account", values.remark, Form.ARGUMENT)
ROUND = number("round", "The round it is about", values.whole(1, 10**6))


def _open_game(call: Call) -> tuple[SituationState, list[Step]]:
    game, steps = participants.current(call)
    under_way(call, SITUATION, "SR3")
    return game, steps


def plan(call: Call) -> Result:
    """Note what each team says it will try in the coming round."""
    game, steps = _open_game(call)
    changes = []
    for side in SIDES:
        old = game["plans"].get(side, "")
        if words := call.ask(PLANS[side], old, seat=side):
            game["plans"][side] = words
            changes += changed(f"{side.title()}' plan", shortened(old), shortened(words))
    if not any(field.name in call.inputs for field in PLANS.values()):
        raise BadInput("Give a plan with --attacker-plan or --defender-plan.")
    return Result(
        f"Plans noted for round {game['round'] + 1}.", changes, steps, summary="Plans noted"
    )


def buy(call: Call) -> Result:
    """Buy an item, to be held until a roll uses it."""
    game, steps = _open_game(call)
    side = participants.pick_side(call, game)
    base, cost = call.ask(ITEM, seat=side), call.ask(COST, seat=side)
    before = game[side]
    game[side] = pay(before, cost, f"The {side.title()}")
    bonus = call.ask(BONUS, seat=side)
    name = new_copy(call, SITUATION.name, base, game["items"], bare=True)
    game["items"][name] = Item(side=side, bonus=bonus)
    steps.append(call.rules.step("SR4", "An item is paid for now and held until it is used."))
    return Result(
        f"{team(game, side)} buy {name} ({bonus:+}) for {cost}.",
        [*changed(team(game, side), before, game[side]), Change(name, "none", "held")],
        steps,
        {"item": name, **budgets(game)._asdict()},
    )


def debrief(call: Call) -> Result:
    """Add a team's account to the last round, or to an earlier one."""
    game = SITUATION.get(call.state)
    played = game["round"] if game else 0
    if not played:
        raise BadInput("No round has been played yet; a debrief follows a `situation roll`.")
    about = call.ask(ROUND, played) if played > 1 else call.value(ROUND, played)
    if about > played:
        raise BadInput(f"Round {about} has not been played; choose 1 to {played}.")
    words = call.ask(TEXT)
    return Result(
        f"Debrief added to round {about}.",
        data={"round": about},
        summary=f"Debrief of round {about}: {shortened(words)}",
    )


COMMANDS = (
    Command(
        "situation.plan",
        plan,
        'situation plan --attacker-plan "Phish the help desk"',
        tuple(PLANS.values()),
        key="p",
    ),
    Command(
        "situation.buy",
        buy,
        "situation buy defenders Honeypot --cost 20 --bonus 3",
        (SIDE, ITEM, COST, BONUS, COPY),
        key="b",
    ),
    Command(
        "situation.debrief",
        debrief,
        'situation debrief "Nobody read the alerts" --round 1',
        (TEXT, ROUND),
        key="d",
    ),
)

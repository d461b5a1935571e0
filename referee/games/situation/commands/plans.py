"""The commands for what the teams will try: `plan`, `seal` and `reveal`."""

from referee.core import values
from referee.core.audience import EVERYONE, REFEREE, only
from referee.core.call import Call
from referee.core.command import Command, begun
from referee.core.display import shortened
from referee.core.errors import BadInput
from referee.core.fields import Field, Syntax, spoken, stored
from referee.core.names import listed
from referee.core.result import Result, changed
from referee.games.situation import items, participants, view
from referee.games.situation.items import USE
from referee.games.situation.participants import SIDE
from referee.games.situation.rules import SIDES
from referee.games.situation.scenes import SCENE
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    held,
    plans_are_open,
    sealed_items,
    team,
)

PLANS = {side: spoken(f"{side[:-1]}_plan", f"What the {side.title()} will try") for side in SIDES}
PLAN = Field("plan", "What the team will try", values.remark, Syntax.ARGUMENT)
SECRET = stored("secret", "whether it stayed secret", bool)
WITHHOLD = stored("withhold", "whether a correction must keep it secret", bool)
"""Older events lack it, so that the amends recorded over them still replay as they did."""


def _settle_secrecy(call: Call, game: SituationState) -> None:
    """A plan that was secret when it was given stays so, whatever is corrected before it."""
    game.pop("withheld", None)
    if call.earlier(WITHHOLD) and plans_are_open(game):
        game["withheld"] = True
    if not plans_are_open(game):
        call.keep_if_new(WITHHOLD, True)


def plan(call: Call) -> Result:
    """Note what each team says it will try in the coming round."""
    game, steps = participants.open_game(call)
    old, were_open = dict(game["plans"]), plans_are_open(game)
    for side in SIDES:
        if words := call.ask(PLANS[side], old.get(side, ""), seat=side):
            game["plans"][side] = words
    planners = [side for side in SIDES if PLANS[side].name in call.inputs]
    if not planners:
        raise BadInput("Give a plan with --attacker-plan or --defender-plan.")
    _settle_secrecy(call, game)
    if plans_are_open(game):
        audience = EVERYONE
    else:
        audience = only(*game["plans"]) if len(game["plans"]) == 1 else REFEREE
    changes = []
    for side in planners:
        was, now = old.get(side, ""), game["plans"].get(side, "")
        if was not in ("", now) and audience.everyone and not were_open:
            was = "sealed"  # a plan that was replaced in secret is never shown
        changes += changed(f"{side.title()}' plan", shortened(was), shortened(now))
    return Result(
        f"Plans noted for round {game['round'] + 1}.",
        changes,
        steps,
        summary=f"Plans noted for {listed([team(game, side) for side in planners])}",
        audience=audience,
    )


def seal(call: Call) -> Result:
    """Commit a team to a plan and its items, in secret until both teams have.

    The next roll uses the sealed items. Sealing again replaces what the team sealed before.
    """
    game, steps = participants.in_round(call)
    side = participants.pick_side(call, game)
    if call.mode.replaying and call.value(SECRET) and plans_are_open(game):
        # An amend has struck out the roll between that exchange of plans and this one.
        game["plans"], game["sealed"], game["revealed"] = {}, {}, False
    game["plans"][side] = call.ask(PLAN, seat=side, intro=lambda: view.briefs(game, side))
    own = held(game, side)
    # A reopened seal that has changed teams must not bring the first team's items along.
    chosen = (
        items.chosen(call, game, own, ask=bool(own), seat=side) if own or call.gave(USE) else []
    )
    reminders = items.check_use(call, game, side, chosen)
    game.setdefault("sealed", {})[side] = chosen
    _settle_secrecy(call, game)
    if not plans_are_open(game):
        call.keep(SECRET, True)
    waiting = "The plans are open." if plans_are_open(game) else "It stays secret for now."
    return Result(
        f"{team(game, side)} have sealed a plan. {waiting}",
        steps=steps,
        data={"side": side, "items": sealed_items(game, side), "open": plans_are_open(game)},
        reminders=reminders,
        summary=f"{team(game, side)} seal a plan",
    )


def reveal(call: Call) -> Result:
    """Show a sealed plan to everybody, without waiting for the other team's."""
    begun(call, SITUATION)
    game, _ = participants.open_game(call)
    if not game["plans"] or plans_are_open(game):
        call.refuse_if_new("No plan is secret now, so there is nothing to reveal.")
    game["revealed"] = bool(game["plans"])
    game.pop("withheld", None)
    return Result(f"The referee reveals the plans for round {game['round'] + 1}.")


COMMANDS = (
    Command(
        "situation.plan",
        plan,
        'situation plan --attacker-plan "Phish the help desk"',
        (*PLANS.values(), WITHHOLD),
        key="p",
    ),
    Command(
        "situation.seal",
        seal,
        'situation seal defenders "Ring the supplier" --use Honeypot',
        (SIDE, PLAN, USE, SECRET, WITHHOLD, SCENE),
        key="s",
    ),
    Command("situation.reveal", reveal, "situation reveal", key="v"),
)

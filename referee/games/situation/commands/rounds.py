"""The commands that rule on a round: `situation roll` and `budget`."""

from referee.core import values
from referee.core.audience import EVERYONE
from referee.core.call import Call
from referee.core.command import Command, Use, under_way
from referee.core.display import Block, Paragraph, Style
from referee.core.errors import BadInput
from referee.core.explain import Step
from referee.core.fields import Field, Form, Option, Takes, each, number, spoken
from referee.core.names import in_order
from referee.core.result import Change, Result, changed
from referee.games.situation import participants, view
from referee.games.situation.commands.teams import PLANS
from referee.games.situation.notation import Said, read_roll
from referee.games.situation.participants import HIGH_ALERT, POINTS
from referee.games.situation.rules import (
    FACES,
    SIDES,
    Budgets,
    Roll,
    Side,
    budget_return,
    resolve_round,
    return_step,
)
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    budgets,
    held,
)

ROLLS = {
    "attackers": Field(
        "attack",
        "The Attackers' die and modifiers, as 14+3",
        read_roll,
        Form.ARGUMENT,
        takes=Takes.ROLL,
    ),
    "defenders": Field(
        "defence", "The Defenders' die and modifiers", read_roll, Form.ARGUMENT, takes=Takes.ROLL
    ),
}
USE = Field("use", "Items used this round", each(str), Form.REPEATED, "ITEM", takes=Takes.NAME)
SEED = number("seed", "Makes d20 roll the same again", values.signed_points)
DEBRIEF = spoken("debrief", "The losing team's account")
HELD = number("points", "The points the Defenders have left", values.points, Form.ARGUMENT)


def budget(call: Call) -> Result:
    """Work out the Defenders' return on some points. Never recorded."""
    points = call.ask(HELD)
    gain = budget_return(points)
    if points + gain > values.MAX_POINTS:
        raise BadInput("That would make more than the limit of 10^15 points; give fewer.")
    return Result(
        f"{points} points return {gain}, making {points + gain}.",
        changed("Defenders", points, points + gain),
        [return_step(points, call.rules)],
        {"return": gain, "total": points + gain},
    )


def roll(call: Call) -> Result:
    """Rule on a round from the two rolls.

    Give the die and then its modifiers (14, 14+3, "14 + 3 - 1"), never the total, or d20+3 to
    have it rolled. High Alert and the bonuses of used items are added for you.
    """
    game, before, steps = _opening(call)
    used = _items(call, game)
    bonus = {side: sum(game["items"][name]["bonus"] for name in used[side]) for side in SIDES}
    said = _rolls(call, bonus, before.high_alert)
    attack, defence = (Roll(said[s].die or 0, sum(said[s].modifiers) + bonus[s]) for s in SIDES)
    ruled = resolve_round(before, attack, defence, call.rules)
    for side, points in zip(SIDES, ruled.after, strict=False):
        values.within_limit(points, f"The {side.title()}' points")

    verdict, duty = view.verdict(game, ruled), view.debrief_duty(game, ruled)
    call.ask(
        DEBRIEF,
        "",
        text="Their words",
        intro=lambda: [
            Paragraph(verdict, Style.STRONG, audience=EVERYONE),
            Paragraph(duty, audience=EVERYONE),
        ],
        seat=None if ruled.debrief_by == "both" else ruled.debrief_by,
    )
    plans = {side: call.value(PLANS[side], game["plans"].get(side, "")) for side in SIDES}

    changes = view.moved(game, before, ruled.after)
    for side in SIDES:
        for name in used[side]:
            item = game["items"].pop(name)
            changes.append(Change(name, "held", "discarded"))
            text = (
                f"{name} is {item['bonus']:+} of the {side.title()}' modifiers, and is discarded."
            )
            steps.append(call.rules.step("S5", text))
    game["attackers"], game["defenders"], game["high_alert"] = ruled.after
    game["round"] += 1
    game["tally"][ruled.outcome.value] += 1
    game["plans"] = {}
    reminders = [duty]
    if ruled.after.defenders == 0:
        reminders.append("The Defenders have no points left. Play may go on (our ruling, SR3).")
    if game["round"] == game["rounds"]:
        game["over"] = True
        reminders.append(f"That was the last agreed round. {view.closing(game)}")
    data = {
        "outcome": ruled.outcome,
        "margin": ruled.margin,
        "return": ruled.returned,
        **ruled.after._asdict(),
        "debrief_by": ruled.debrief_by,
        "round": game["round"],
        "dice": f"{attack.die} {defence.die}",
    }
    if any(plans.values()):
        data["plans"] = {side: plan for side, plan in plans.items() if plan}
    summary = (
        f"Round {game['round']}: {ruled.outcome.label}, {said['attackers']} against "
        f"{said['defenders']}; points {ruled.after.attackers} and {ruled.after.defenders}"
    )
    return Result(verdict, changes, steps + ruled.steps, data, (), reminders, summary)


def _opening(call: Call) -> tuple[SituationState, Budgets, list[Step]]:
    if SITUATION.get(call.state) is None:
        game, steps = participants.fresh(call, ask=True)
        # A session's first round has no round before it to ask about.
        alert = call.ask(HIGH_ALERT, 0) if call.mode.trying else call.value(HIGH_ALERT, 0)
        return game, budgets(game)._replace(high_alert=alert), steps
    game = under_way(call, SITUATION, "SR3")
    return game, participants.stated(call, game), []


def _items(call: Call, game: SituationState) -> dict[Side, list[str]]:
    names = in_order(game["items"])
    field = USE._replace(parse=each(lambda raw: call.match(raw, names, "held item")))
    options = [Option(name, view.item_label(game, name)) for name in names]
    if names:
        used = call.ask(field, list[str](), options=options, many=True)
    else:
        used = call.value(field, list[str]())
    if len(set(used)) < len(used):
        raise BadInput("--use names the same item twice; name each copy.")
    return {side: [name for name in held(game, side) if name in used] for side in SIDES}


def _rolls(call: Call, bonus: dict[Side, int], alert: int) -> dict[Side, Said]:
    def odds() -> list[Block]:
        return [view.odds_line((bonus["attackers"], bonus["defenders"]), alert)]

    said = {
        "attackers": call.ask(ROLLS["attackers"], intro=odds, seat="attackers"),
        "defenders": call.ask(ROLLS["defenders"], seat="defenders"),
    }
    seed = call.value(SEED)
    rolled = {}
    for side in SIDES:
        die = said[side].die or call.once(f"{side}' die", lambda rng: rng.choice(FACES), seed)
        rolled[side] = said[side]._replace(die=die)
        call.keep(ROLLS[side], rolled[side])
    return rolled


COMMANDS = (
    Command(
        "situation.roll",
        roll,
        "situation roll 14+3 9+2 --defenders 52",
        (*ROLLS.values(), *POINTS.values(), HIGH_ALERT, USE, DEBRIEF, *PLANS.values(), SEED),
        Use.RULES,
        "r",
    ),
    Command("budget", budget, "budget 37", (HELD,), Use.LOOKS, "t"),
)

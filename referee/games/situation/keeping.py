"""The commands that keep the table between rounds."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way, under_way
from referee.core.copies import COPY, new_copy
from referee.core.display import shortened
from referee.core.errors import BadInput, Illegal
from referee.core.explain import Step
from referee.core.fields import Field, Form, Option, named
from referee.core.names import counted, distinct
from referee.core.result import Change, Result, adjusted, changed
from referee.games.situation import state, view
from referee.games.situation.rolling import PLANS
from referee.games.situation.rules import pay
from referee.games.situation.state import HIGH_ALERT, POINTS, SIDE, SIDES, Table

NAMES = {s: named(f"{s[:-1]}_name", f"The {s.title()}' team name", Form.OPTION) for s in SIDES}
ROUNDS = Field("rounds", "Rounds to play (0: until you say)", values.stat)
ITEM = named("item", "The item's name")
COST = Field("cost", "Its price in points", values.points)
BONUS = Field("bonus", "Its modifier", values.modifier)
BY = Field("by", "Points to add, or with a minus to take", values.signed_points)
TO = Field("to", "Points to set", values.points)
NAME = named("name", "The team's name", Form.OPTION)
DISCARD = named("discard", "An item to discard unused", Form.OPTION)
TEXT = Field("text", "The team's account", values.remark, Form.ARGUMENT)
ROUND = Field("round", "The round it is about", values.whole(1, 10**6))


def _open_table(call: Call) -> tuple[Table, list[Step]]:
    table, steps = state.current(call)
    under_way(call, "situation", "SR3")
    return table, steps


def start(call: Call) -> Result:
    """Begin a game with team names, budgets and a number of rounds."""
    make_way(call, "situation")
    names = {side: call.ask(NAMES[side], side.title()) for side in SIDES}
    distinct(names.values(), "teams")
    table, steps = state.fresh(call, ask=True)
    for side in SIDES:
        table["names"][side] = names[side]
    table["rounds"] = call.ask(ROUNDS, 0)
    length = f", over {counted(table['rounds'], 'round')}" if table["rounds"] else ""
    sides = " against ".join(f"{state.team(table, side)} on {table[side]}" for side in SIDES)
    return Result(f"A new game: {sides}{length}.", steps=steps, data=state.budgets(table)._asdict())


def plan(call: Call) -> Result:
    """Note what each team says it will try in the coming round."""
    table, steps = _open_table(call)
    changes = []
    for side in SIDES:
        old = table["plans"].get(side, "")
        if words := call.ask(PLANS[side], old):
            table["plans"][side] = words
            changes += changed(f"{side.title()}' plan", shortened(old), shortened(words))
    if not any(field.name in call.inputs for field in PLANS.values()):
        raise BadInput("Give a plan with --attacker-plan or --defender-plan.")
    return Result(
        f"Plans noted for round {table['round'] + 1}.", changes, steps, summary="Plans noted"
    )


def buy(call: Call) -> Result:
    """Buy an item, to be held until a roll uses it."""
    table, steps = _open_table(call)
    side = state.pick_side(call, table)
    base, cost = call.ask(ITEM), call.ask(COST)
    before, table[side] = table[side], pay(table[side], cost, f"The {side.title()}")
    bonus = call.ask(BONUS)
    name = new_copy(call, "situation", base, table["items"], bare=True)
    table["items"][name] = state.Item(side=side, bonus=bonus)
    steps.append(call.rules.step("SR4", "An item is paid for now and held until it is used."))
    return Result(
        f"{state.team(table, side)} buy {name} ({bonus:+}) for {cost}.",
        [*changed(state.team(table, side), before, table[side]), Change(name, "none", "held")],
        steps,
        {"item": name, **state.budgets(table)._asdict()},
    )


def adjust(call: Call) -> Result:
    """Change anything tracked: points, High Alert, a name, an item or the rounds."""
    table, steps = state.current(call)
    wanted = call.some([BY, TO, HIGH_ALERT, ROUNDS, NAME, _discard(call, table)])
    changes: list[Change] = []
    if "by" in wanted and "to" in wanted:
        raise BadInput("Give --by or --to, not both.")
    if wanted.keys() & {"by", "to", "name"}:
        side = state.pick_side(call, table)
        points = wanted.get("to", table[side] + wanted.get("by", 0))
        if points < 0:
            raise Illegal("SR2", f"The {side.title()} have {table[side]} and cannot go below 0.")
        values.within_limit(points, f"The {side.title()}' points")
        name = wanted.get("name", table["names"][side])
        changes += changed(state.team(table, side), table[side], points)
        changes += changed(f"{side.title()}' name", table["names"][side], name)
        table[side], table["names"][side] = points, name
        distinct([table["names"][each] for each in SIDES], "teams")
    elif call.gave(SIDE):
        state.pick_side(call, table)
    if "high_alert" in wanted:
        changes += changed("High Alert", table["high_alert"], wanted["high_alert"])
        table["high_alert"] = wanted["high_alert"]
    if "rounds" in wanted:
        changes += changed("Rounds", table["rounds"], wanted["rounds"])
        ended_early = table["over"] and not 0 < table["rounds"] <= table["round"]
        table["rounds"] = wanted["rounds"]
        over = ended_early or 0 < table["rounds"] <= table["round"]
        changes += changed("Game over", table["over"], over)
        table["over"] = over
    if "discard" in wanted:
        del table["items"][wanted["discard"]]
        changes.append(Change(wanted["discard"], "held", "discarded"))
    return adjusted(changes, steps, state.budgets(table)._asdict())


def _discard(call: Call, table: Table) -> Field[str]:
    names = [name for side in SIDES for name in state.held(table, side)]
    options = [Option(name, view.item_label(table, name)) for name in names]
    return DISCARD._replace(parse=lambda raw: call.match(raw, names, "held item"), options=options)


def debrief(call: Call) -> Result:
    """Add a team's account to the last round, or to an earlier one."""
    played = call.state.get("situation", {}).get("round", 0)
    if not played:
        raise BadInput("No round has been played yet; a debrief follows a `situation roll`.")
    number = call.ask(ROUND, played) if played > 1 else call.value(ROUND, played)
    if number > played:
        raise BadInput(f"Round {number} has not been played; choose 1 to {played}.")
    words = call.ask(TEXT)
    return Result(
        f"Debrief added to round {number}.",
        data={"round": number},
        summary=f"Debrief of round {number}: {shortened(words)}",
    )


def end(call: Call) -> Result:
    """Finish the game and sum it up."""
    table: Table = finish(call, "situation")
    why = "No winner is declared: the return compounds, so points favour the Defenders."
    return Result(
        f"Game over. {view.closing(table)}",
        steps=[call.rules.step("SR3", why)],
        data=view.facts(table),
        blocks=[view.tally(table)],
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
    Command(
        "situation.adjust",
        adjust,
        "situation adjust attackers --by -5",
        (SIDE, BY, TO, HIGH_ALERT, ROUNDS, NAME, DISCARD),
        key="j",
    ),
    Command(
        "situation.start",
        start,
        "situation start --attacker-name Red --defenders 40 --rounds 5",
        (*POINTS.values(), ROUNDS, *NAMES.values(), AGAIN),
        key="S",
    ),
    Command("situation.end", end, "situation end", key="E"),
)

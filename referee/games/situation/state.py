"""What a session keeps of a Situation game."""

from typing import Literal, cast

from typing_extensions import TypedDict

from referee.core import values
from referee.core.call import Call
from referee.core.explain import Step
from referee.core.fields import Field, Form, Option
from referee.core.names import in_order, match
from referee.games.situation.rules import Budgets, Outcome

Side = Literal["attackers", "defenders"]
SIDES: tuple[Side, Side] = ("attackers", "defenders")


class Item(TypedDict):
    side: Side
    bonus: int


class Names(TypedDict):
    attackers: str
    defenders: str


class Table(TypedDict):
    round: int
    rounds: int
    """The agreed number, or 0 for none."""
    attackers: int
    defenders: int
    high_alert: int
    names: Names
    items: dict[str, Item]
    plans: dict[str, str]
    tally: dict[str, int]
    over: bool


POINTS = {side: Field(side, f"The {side.title()}' points", values.points) for side in SIDES}
HIGH_ALERT = Field("high_alert", "High Alert carried into the round", values.stat)
SIDE = Field("side", "Which team?", str, Form.ARGUMENT)


def fresh(call: Call, *, ask: bool) -> tuple[Table, list[Step]]:
    """A game that has not begun, and a step for each starting budget that nobody stated."""
    points, steps = {}, []
    for side in SIDES:
        default = call.rules.whole(f"start_{side}")
        field = POINTS[side]
        points[side] = call.ask(field, default) if ask else call.value(field, default)
        if side not in call.inputs:
            text = f"The {side.title()} start with {default} points."
            steps.append(call.rules.step("setup", text, f"start_{side}"))
    table = Table(
        round=0,
        rounds=0,
        attackers=points["attackers"],
        defenders=points["defenders"],
        high_alert=0,
        names=Names(attackers="Attackers", defenders="Defenders"),
        items={},
        plans={},
        tally={outcome.value: 0 for outcome in Outcome},
        over=False,
    )
    return call.put("situation", table), steps


def current(call: Call, *, ask: bool = False) -> tuple[Table, list[Step]]:
    """The game, begun with the default budgets if this is the first anyone has heard of it."""
    table = call.section("situation")
    return (table, []) if table else fresh(call, ask=ask)


def budgets(table: Table) -> Budgets:
    return Budgets(table["attackers"], table["defenders"], table["high_alert"])


def team(table: Table, side: Side) -> str:
    name = table["names"][side]
    return name if name == side.title() else f"{name} ({side.title()})"


def held(table: Table, side: Side) -> list[str]:
    return in_order(name for name, item in table["items"].items() if item["side"] == side)


def pick_side(call: Call, table: Table) -> Side:
    """A side, by its role or by its team's name."""
    roles = {team(table, side): side for side in SIDES}

    def read(raw: object) -> str:
        return str(raw) if raw in SIDES else roles[match(str(raw), roles, "team")]

    options = [Option(side, label, side[0]) for label, side in roles.items()]
    return cast(Side, call.ask(SIDE._replace(parse=read), options=options))


def stated(call: Call, table: Table) -> Budgets:
    """The budgets to start from: the table's, unless a flag may override them."""
    attackers, defenders = (call.tracked(POINTS[s], table[s], "situation adjust") for s in SIDES)
    alert = call.tracked(HIGH_ALERT, table["high_alert"], "situation adjust")
    return Budgets(attackers, defenders, alert)

"""The commands for what the teams will try: `plan`, `seal` and `reveal`."""

from referee.core import values
from referee.core.command import Command, begun
from referee.core.display import shortened
from referee.core.errors import BadInput, Illegal, flag
from referee.core.fields import Field, Inputs, Syntax, spoken, stored
from referee.core.form import Form
from referee.core.names import in_order, listed
from referee.core.result import Result, changed
from referee.core.table import Table
from referee.games.situation import participants, scenes, view
from referee.games.situation.participants import SIDE, USE
from referee.games.situation.rules import SIDES
from referee.games.situation.scenes import ROUND, SCENE
from referee.games.situation.state import SITUATION, Prepared, held, plans_are_open, team

PLANS = {side: spoken(f"{side[:-1]}_plan", f"What the {side.title()} will try") for side in SIDES}
PLAN = Field("plan", "What the team will try", values.remark, Syntax.ARGUMENT)
WITHHOLD = stored("withhold", "whether a correction must keep it secret", bool)


def _unrolled(own: scenes.OwnRound) -> Prepared:
    if own.prepared is None:
        raise Illegal("SR9", f"It is a plan for round {own.number}, which would be rolled by then.")
    return own.prepared


def _ask_secrecy(form: Form, prepared: Prepared) -> None:
    """A plan that was secret when it was given stays so, whatever is corrected before it."""
    prepared.pop("withheld", None)
    form.keep(WITHHOLD, form.value(WITHHOLD) or not plans_are_open(prepared) or None)


def _settle_secrecy(inputs: Inputs, prepared: Prepared) -> None:
    prepared.pop("withheld", None)
    if inputs.get(WITHHOLD) and plans_are_open(prepared):
        prepared["withheld"] = True


def ask_plan(form: Form) -> None:
    game, _ = participants.current(form)
    prepared = _unrolled(scenes.ask_round(form, game))
    for side in SIDES:
        if words := form.ask(PLANS[side], prepared["plans"].get(side, ""), seat=side):
            prepared["plans"][side] = words
    _ask_secrecy(form, prepared)


def plan(table: Table, inputs: Inputs) -> Result:
    """Note what each team says it will try in the coming round."""
    game, steps = participants.current(table)
    own = scenes.own_round(table, game, inputs)
    prepared = _unrolled(own)
    plans = prepared["plans"]
    old, were_open = dict(plans), plans_are_open(prepared)
    planners = [side for side in SIDES if inputs.has(PLANS[side])]
    if not planners:
        raise BadInput("No plan was given.", flag("give one", "--attacker-plan or --defender-plan"))
    plans |= {side: inputs[PLANS[side]] for side in planners if inputs[PLANS[side]]}
    _settle_secrecy(inputs, prepared)
    is_open, changes = plans_are_open(prepared), []
    for side in planners if is_open else ():
        was, now = old.get(side, ""), plans.get(side, "")
        if was not in ("", now) and not were_open:
            was = "sealed"  # a plan that was replaced in secret is never shown
        changes += changed(f"{side.title()}' plan", shortened(was), shortened(now))
    who = listed([team(game, side) for side in planners])
    return Result(
        f"Plans noted for round {own.number}.{'' if is_open else ' It stays secret for now.'}",
        changes,
        steps,
        {"round": own.number},
        summary=f"Plans noted for {who}",
        stage=f"Round {own.number}",
    )


def ask_seal(form: Form) -> None:
    game, _ = participants.current(form)
    prepared = _unrolled(scenes.ask_round(form, game))
    side = participants.ask_side(form, game)
    prepared["plans"][side] = form.ask(PLAN, seat=side, intro=lambda: view.briefs(game, side))
    own = participants.among(game, held(game, side))._replace(default=[], depends_on=[SIDE.name])
    (form.ask if own.options else form.value)(own, many=True, seat=side)
    _ask_secrecy(form, prepared)


def seal(table: Table, inputs: Inputs) -> Result:
    """Commit a team to a plan and its items, in secret until both teams have.

    The round's roll uses the sealed items. Sealing again replaces what the team sealed before.
    """
    game, steps = participants.current(table)
    own = scenes.own_round(table, game, inputs)
    prepared, side = _unrolled(own), participants.side_in(inputs)
    chosen = participants.named_in(inputs, held(game, side))
    reminders = participants.check_use(table.rules, game, own.scene, side, chosen)
    prepared["plans"][side] = inputs[PLAN]
    prepared.setdefault("sealed", {})[side] = chosen
    _settle_secrecy(inputs, prepared)
    is_open = plans_are_open(prepared)
    waiting = "The plans are open." if is_open else "It stays secret for now."
    return Result(
        f"{team(game, side)} have sealed a plan. {waiting}",
        steps=steps,
        data={"round": own.number, "side": side, "items": in_order(chosen), "open": is_open},
        reminders=reminders if is_open else [],
        summary=f"{team(game, side)} seal a plan",
        stage=f"Round {own.number}",
    )


def ask_reveal(form: Form) -> None:
    prepared = scenes.ask_round(form, begun(form, SITUATION)).prepared
    if prepared is None or not prepared["plans"] or plans_are_open(prepared):
        raise BadInput("No plan is secret now, so there is nothing to reveal.")


def reveal(table: Table, inputs: Inputs) -> Result:
    """Show a sealed plan to everybody, without waiting for the other team's."""
    own = scenes.own_round(table, begun(table, SITUATION), inputs)
    if own.prepared:
        own.prepared["revealed"] = bool(own.prepared["plans"])
        own.prepared.pop("withheld", None)
    verdict = "The referee reveals the plans."
    return Result(verdict, data={"round": own.number})


COMMANDS = (
    Command(
        "situation.plan",
        plan,
        'situation plan --attacker-plan "Phish the help desk"',
        (*PLANS.values(), WITHHOLD, ROUND, SCENE),
        key="p",
        ask=ask_plan,
        sealed=list(PLANS.values()),
    ),
    Command(
        "situation.seal",
        seal,
        'situation seal defenders "Ring the supplier" --use Honeypot',
        (SIDE, PLAN, USE, WITHHOLD, ROUND, SCENE),
        key="s",
        ask=ask_seal,
        sealed=[PLAN, USE],
    ),
    Command(
        "situation.reveal", reveal, "situation reveal", (ROUND, SCENE), key="v", ask=ask_reveal
    ),
)

"""What a player does in a turn: `attack`, `base`, their `odds`, and `turn` to pass it on."""

from fractions import Fraction
from functools import partial

from referee.core import values
from referee.core.command import Use, command, lookup, under_way
from referee.core.display import EVERYONE, chances_grid, percent, shortened
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import Field, Inputs, Takes
from referee.core.form import Form
from referee.core.result import Change, Result, changed, obvious
from referee.core.table import Table
from referee.games.quiz import cards, keys, state, view
from referee.games.quiz.cards import DRAWN, Asked
from referee.games.quiz.commands import facts, questions
from referee.games.quiz.commands.questions import SAID, Asker, domain_of
from referee.games.quiz.participants import PLAYER, Lineup, ask_player, player_in
from referee.games.quiz.rules import (
    RULE_OF,
    Answer,
    Attack,
    Exchange,
    Outcome,
    Role,
    Unit,
    attack_odds,
    foreseen,
)
from referee.games.quiz.state import QUIZ, QuizState
from referee.games.quiz.view import Party

KNOWS = {
    role: Field(
        f"{role}_knows",
        f"How often the {role} answers right, as 0.7 or 70%",
        values.chance,
        metavar="CHANCE",
        spell=str,
        takes=Takes.NUMBER,
    )
    for role in facts.ABILITIES_OF
}


def ask_attack(form: Form, *, at_base: bool = False) -> None:
    lineup = facts.ask_before(form, at_base=at_base)
    Asker(form, lineup).ask_all()
    if not (at_base or lineup.scored_game or form.gave(facts.ANSWERS)):
        facts.ask_what_mattered(form, lineup)


@command(
    "quiz.attack",
    "--difficulty junior --firewall --answers right,wrong,right",
    (*facts.ON_A_UNIT, *questions.FIELDS, facts.UNMOVED),
    Use.RULES,
    "a",
    ask=ask_attack,
)
def attack(table: Table, inputs: Inputs) -> Result:
    """Rule on an attack, question by question.

    Name two tracked units, or none for a quick ruling from the flags. On a terminal each answer
    is one key, and so is a tier shift, a Firewall Node or a saving ability.
    """
    lineup = Lineup(table, inputs)
    setup, exchange = facts.attack_of(lineup), facts.exchange_of(lineup)
    result = _settled(lineup, setup, exchange)
    data = {
        **result.data,
        "ap_lost": exchange.ap_lost,
        "attacker_hp": values.plain(exchange.attacker.hp),
        "defender_hp": values.plain(exchange.defender.hp),
        "killed": exchange.killed,
    }
    assumed = facts.assumptions(lineup, setup, exchange.outcome, killed=exchange.killed)
    steps, reminders = [*assumed, *facts.remembered_hex(lineup), *result.steps], [*result.reminders]
    if _zero_day_would_count(setup, exchange):
        reminders += questions.without_zero_day(lineup, setup)
    return result._replace(steps=steps, data=data, reminders=reminders)


def _zero_day_would_count(setup: Attack, exchange: Exchange) -> bool:
    """Whether the attack met a Firewall's second Detection, or had its damage reduced."""
    if any(question.slot == "detection-2" for question, _ in exchange.asked):
        return True
    reduced = setup.defender.data_warehouse or setup.firewall_node
    return exchange.outcome is Outcome.HIT and reduced and not setup.attacker.privilege_escalation


@command(
    "quiz.base",
    "--difficulty junior --answers right",
    (*facts.ON_A_BASE, *questions.FIELDS),
    Use.RULES,
    "b",
    label="attack a base",
    ask=partial(ask_attack, at_base=True),
)
def base(table: Table, inputs: Inputs) -> Result:
    """Rule on an attack on a base. One question decides whether it or the attacker falls."""
    lineup = Lineup(table, inputs, at_base=True)
    exchange = facts.exchange_of(lineup)
    result = _settled(lineup, facts.attack_of(lineup), exchange)
    if exchange.outcome is not Outcome.BASE_DESTROYED:
        return result
    game = lineup.scored_game
    if game is None:
        fallen = Change("The base", "standing", "fallen")
        units = Change("Its owner's units", "in play", "eliminated")
        return result._replace(changes=[*result.changes, fallen, units])
    fall, steps = state.topple(game, lineup.defender.name, table.rules)
    wins = f" {game['winner']} wins the match!" if game["over"] else ""
    return result._replace(
        verdict=result.verdict + wins,
        summary=result.summary + wins,
        changes=[*result.changes, *fall],
        steps=[*result.steps, *steps],
    )


def _settled(lineup: Lineup, setup: Attack, exchange: Exchange) -> Result:
    """Carry an exchange out on the table, and tell of it."""
    game, attacker = lineup.scored_game, lineup.attacker
    drawn, said = lineup.inputs.get(DRAWN) or {}, lineup.inputs.get(SAID) or {}
    answered = [
        Asked(each, answer, lineup.side(each.by).player, drawn.get(each.slot), said.get(each.slot))
        for each, answer in exchange.asked
    ]
    changes, moved = _carried_out(lineup, setup, exchange)
    verdict = view.verdict(setup, exchange, attacker, lineup.defender)
    summary, steps, reminders = verdict + view.totals(moved), exchange.steps, []
    for each in answered:
        if game and each.player and each.answer is not Answer.BACK:
            game["players"][each.player]["asked"] += 1
            game["players"][each.player]["right"] += each.answer is Answer.RIGHT
        if each.card:
            rule = RULE_OF[each.question.slot]
            steps.append(obvious(lineup.rules.step(rule, cards.in_full(each, each.card))))
        if each.said:
            summary += f' {each.question.title}: "{shortened(each.said, 40)}" was {each.answer}.'
    if game and game.get("to_play", attacker.player) != attacker.player:
        passing = Remedy("pass the turn", "quiz.turn")
        reminders.append(Advice(f"The log has {game['to_play']} to play.", passing))
    data = {
        "outcome": exchange.outcome,
        "questions": [{"phase": each.phase, "tier": each.tier} for each, _ in exchange.asked],
        "bp_spent": exchange.bp_spent,
        "revenge_bp": exchange.revenge_bp,
        "asked": [_listed(lineup, each) for each in answered],
    }
    return Result(verdict, changes, steps, data, cards.all_revealed(answered), reminders, summary)


def _listed(lineup: Lineup, asked: Asked) -> object:
    """A question that was answered, as a result lists it."""
    question, answer, player, card, said = asked
    put = {"slot": question.slot, "tier": question.tier, "domain": domain_of(lineup, question)}
    text = card["text"] if card else None
    return values.plain({**put, "player": player, "answer": answer, "text": text, "said": said})


def _carried_out(
    lineup: Lineup, setup: Attack, exchange: Exchange
) -> tuple[list[Change], list[Change]]:
    """Pay the BP and change the units. Gives every change, and those that the log's line tells."""
    game = lineup.scored_game
    changes = _pay(game, lineup.attacker, -exchange.bp_spent, setup.bp)
    moved = list(changes) if setup.bp is not None else []
    for side, before, after in (
        (lineup.attacker, setup.attacker, exchange.attacker),
        (lineup.defender, setup.defender, exchange.defender),
    ):
        if after.hp:
            changes += _update(game, side, before, after)
            moved += changed(f"{side.name}, HP", before.hp, after.hp)
        else:
            revenge = _pay(game, side, exchange.revenge_bp, None)
            changes += [state.eliminate(game, side.name), *revenge]
            moved += revenge if game else []
    return changes, moved


def _update(game: QuizState | None, side: Party, before: Unit, after: Unit) -> list[Change]:
    """What the exchange did to a unit that is still in play."""
    changes = changed(f"{side.name}, HP", before.hp, after.hp)
    if game and side.player:
        state.store(game["units"][side.name], after._asdict())
        changes += changed(f"{side.name}, AP", before.ap, after.ap)
    elif after.ap < before.ap:  # nobody said how much an untracked unit has
        changes.append(Change(f"{side.name}, AP", "as it was", "-1"))
    label = f"{side.name}, Privilege Escalation"
    return changes + changed(label, before.privilege_escalation, after.privilege_escalation)


def _pay(game: QuizState | None, side: Party, bp: int, held: int | None) -> list[Change]:
    """Add BP to a side's player. `held` is what an untracked player has, if anybody said."""
    label = f"{side.player or side.name}'s BP"
    if game and side.player:
        held = game["players"][side.player]["bp"]
        game["players"][side.player]["bp"] += bp
    if held is None:
        return [Change(label, "as it was", f"{bp:+}")] if bp else []
    return changed(label, held, held + bp)


@lookup(
    "quiz.odds",
    "--difficulty senior --attacker-knows 0.7 --defender-knows 50%",
    (*facts.ON_A_UNIT, *KNOWS.values()),
    "o",
)
def odds(form: Form) -> Result:
    """Show the exact chance of each way that an attack can end, and of a kill.

    In a match, a player's record is the default for what they know. It is smoothed, as
    (right + 1) / (asked + 2), so that a short run of luck does not read as certainty.
    """
    lineup = facts.ask_before(form)
    setup = facts.attack_of(lineup)
    chances = attack_odds(setup, {role: _knows(form, lineup, role) for role in KNOWS}, form.rules)
    hit = foreseen(setup, form.rules)
    kill = chances[Outcome.HIT] if hit.killed else Fraction(0)
    rows = {view.ending(outcome): chance for outcome, chance in chances.items()}
    caveats = [step for step in hit.steps if step.keys or step.rule in ("QR2", "QR5")]
    return Result(
        f"The attack hits {percent(chances[Outcome.HIT])} of the time, and kills {percent(kill)}.",
        steps=[*facts.assumptions(lineup, setup, Outcome.HIT, killed=False), *caveats],
        data={"chances": chances, "kill": kill},
        blocks=[chances_grid(rows | {"Hit and kill": kill})._replace(audience=EVERYONE)],
    )


def _knows(form: Form, lineup: Lineup, role: Role) -> Fraction:
    """One side's chance of a right answer. A reminder is added if it comes from their record."""
    field, game, name = KNOWS[role], lineup.scored_game, lineup.side(role).player
    if not (game and name and game["players"][name]["asked"]):
        return form.ask(field)
    right, asked = game["players"][name]["right"], game["players"][name]["asked"]
    smoothed = Fraction(right + 1, asked + 2)
    chance = form.ask(field, smoothed, text=f"{field.label} (record, smoothed)")
    if field.name not in form.inputs:
        working = f"({right} + 1) / ({asked} + 2) = {smoothed}"
        form.reminders.append(f"{name}'s record, {right} of {asked}, is smoothed to {working}.")
    return chance


def ask_turn(form: Form) -> None:
    game = under_way(form, QUIZ)
    if form.value(PLAYER):
        ask_player(form, game, state.standing(game))


@command("quiz.turn", "", (PLAYER,), key="t", label="next turn", ask=ask_turn)
def turn(table: Table, inputs: Inputs) -> Result:
    """Begin the next player's turn, or a named player's, and refill their AP."""
    game = under_way(table, QUIZ)
    left = state.standing(game)
    if not left:
        raise BadInput("Nobody is playing yet.", Remedy("add a player", "quiz.player", "NAME"))
    if inputs.has(PLAYER):
        name = player_in(game, inputs)
    elif left[0] == game.get("to_play") and len(left) > 1:
        name = left[1]
    else:
        name = left[0]
    game["to_play"] = name
    game["turn"] += 1
    changes = []
    for unit_name in state.units_of(game, name):
        unit = game["units"][unit_name]
        changes += changed(f"{unit_name}, AP", unit["ap"], unit["turn_ap"])
        unit["ap"] = unit["turn_ap"]
    gain = table.rules[keys.TURN_BP]
    paid = state.PLAYER_STATS.add(name, game["players"][name], "bp", gain)
    step = table.rules.step("QR11", f"A new turn refills AP and adds {gain} BP.", keys.TURN_BP)
    return Result(
        f"Turn {game['turn']}: {name} to play.",
        changes + paid,
        [step],
        {"to_play": name},
        summary=f"The turn passes to {name}.{view.totals(paid)}",
    )

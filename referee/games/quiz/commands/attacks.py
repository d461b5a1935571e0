"""The commands that rule on an attack: `attack`, `base` and `odds`."""

from fractions import Fraction

from referee.core import values
from referee.core.command import Command, Lookup, Use
from referee.core.display import EVERYONE, chances_grid, percent, shortened
from referee.core.errors import Advice, Remedy
from referee.core.explain import obvious
from referee.core.fields import Field, Inputs, Takes
from referee.core.form import Form
from referee.core.result import Change, Result, changed
from referee.core.table import Table
from referee.games.quiz import cards, participants, state, view
from referee.games.quiz.cards import Asked
from referee.games.quiz.commands import facts, questions
from referee.games.quiz.commands.drawing import DRAWN
from referee.games.quiz.commands.questions import ANSWERS, SAID, Asker, as_answered
from referee.games.quiz.odds import attack_odds
from referee.games.quiz.participants import Lineup, Side, ask_lineup
from referee.games.quiz.rules import (
    RULE_OF,
    Answer,
    Attack,
    Exchange,
    Outcome,
    Role,
    Unit,
    resolve_attack,
    resolve_base,
    title_of,
)
from referee.games.quiz.state import QuizState

_ROLES: tuple[Role, ...] = ("attacker", "defender")
KNOWS = {
    role: Field(
        f"{role}_knows",
        f"How often the {role} answers right, as 0.7 or 70%",
        values.chance,
        metavar="CHANCE",
        spell=str,
        takes=Takes.NUMBER,
    )
    for role in _ROLES
}


def ask_attack(form: Form) -> None:
    walking = not form.gave(ANSWERS)
    lineup = ask_lineup(form, walking=walking)
    facts.ask_before(form, lineup, walking=walking)
    setup = facts.attack_on_unit(lineup)
    toggles = facts.that_could_matter(setup, form.rules) if walking and lineup.scored_game else []
    asker = Asker(form, lineup, setup, toggles)
    resolve_attack(setup, asker, form.rules)
    asker.finish()
    if walking and not lineup.scored_game:
        facts.ask_what_mattered(form, lineup, lambda: _exchange(lineup))


def _exchange(lineup: Lineup) -> Exchange:
    return resolve_attack(facts.attack_on_unit(lineup), as_answered(lineup.inputs), lineup.rules)


def attack(table: Table, inputs: Inputs) -> Result:
    """Rule on an attack, question by question.

    Name two tracked units, or none for a quick ruling from the flags. On a terminal each answer
    is one key, and so is a tier shift, a Firewall Node or a saving ability.
    """
    lineup = Lineup(table, inputs)
    setup, exchange = facts.attack_on_unit(lineup), _exchange(lineup)
    result = _settled(lineup, setup, exchange)
    data = {
        **result.data,
        "ap_lost": exchange.ap_lost,
        "attacker_hp": values.plain(exchange.attacker.hp),
        "defender_hp": values.plain(exchange.defender.hp),
        "killed": exchange.killed,
    }
    hit, missed = exchange.outcome is Outcome.HIT, exchange.outcome.missed
    assumed = facts.assumptions(lineup, setup, hit=hit, killed=exchange.killed, missed=missed)
    reminders = list(result.reminders)
    if _zero_day_would_count(setup, exchange):
        reminders += questions.without_zero_day(lineup, setup)
    return result._replace(
        steps=[*assumed, *facts.explained(lineup), *result.steps], data=data, reminders=reminders
    )


def _zero_day_would_count(setup: Attack, exchange: Exchange) -> bool:
    """Whether the attack met a Firewall's second Detection, or had its damage reduced."""
    if any(question.slot == "detection-2" for question, _ in exchange.asked):
        return True
    reduced = setup.defender.data_warehouse or setup.firewall_node
    return exchange.outcome is Outcome.HIT and reduced and not setup.attacker.privilege_escalation


def ask_base(form: Form) -> None:
    lineup = ask_lineup(form, walking=not form.gave(ANSWERS), at_base=True)
    facts.ask_attacking_side(form, lineup)
    facts.read_shifts(form, participants.BASE_SHIFT)
    setup = facts.attack_on_base(lineup)
    asker = Asker(form, lineup, setup)
    resolve_base(setup, asker, form.rules)
    asker.finish()


def base(table: Table, inputs: Inputs) -> Result:
    """Rule on an attack on a base. One question decides whether it or the attacker falls."""
    lineup = Lineup(table, inputs, at_base=True)
    setup = facts.attack_on_base(lineup)
    exchange = resolve_base(setup, as_answered(inputs), table.rules)
    result = _settled(lineup, setup, exchange)
    if exchange.outcome is not Outcome.BASE_DESTROYED:
        return result
    game = lineup.scored_game
    if game is None:
        fall = [
            Change("The base", "standing", "fallen"),
            Change("Its owner's units", "in play", "eliminated"),
        ]
        return result._replace(changes=[*result.changes, *fall])
    fall, steps = state.topple(game, lineup.defender.name, table.rules)
    wins = f" {game['winner']} wins the match!" if game["over"] else ""
    return result._replace(
        verdict=result.verdict + wins,
        summary=result.summary + wins,
        changes=[*result.changes, *fall],
        steps=[*result.steps, *steps],
    )


def _settled(lineup: Lineup, setup: Attack, exchange: Exchange) -> Result:
    """Carry an exchange out on the table."""
    game, attacker, defender = lineup.scored_game, lineup.attacker, lineup.defender
    drawn, said = lineup.inputs.get(DRAWN) or {}, lineup.inputs.get(SAID) or {}
    answered = [
        questions.asked(lineup, each, answer, drawn.get(each.slot), said.get(each.slot))
        for each, answer in exchange.asked
    ]
    paid = _pay(game, attacker, -exchange.bp_spent, setup.bp)
    changes, moved = list(paid), list(paid) if setup.bp is not None else []
    for side, before, after in (
        (attacker, setup.attacker, exchange.attacker),
        (defender, setup.defender, exchange.defender),
    ):
        changes += _update(game, side, before, after)
        if after.hp:
            moved += changed(f"{side.name}, HP", before.hp, after.hp)
        else:
            changes += (revenge := _pay(game, side, exchange.revenge_bp, None))
            moved += revenge if game else []
    reminders: list[str] = []
    if game:
        _count_answers(game, answered)
        if game.get("to_play", attacker.player) != attacker.player:
            passing = Remedy("pass the turn", "quiz.turn")
            reminders.append(Advice(f"The log has {game['to_play']} to play.", passing))
    data = {
        "outcome": exchange.outcome,
        "questions": [{"phase": each.phase, "tier": each.tier} for each, _ in exchange.asked],
        "bp_spent": exchange.bp_spent,
        "revenge_bp": exchange.revenge_bp,
        "asked": [values.plain(asked._asdict()) for asked in answered],
    }
    steps = exchange.steps + [
        obvious(lineup.rules.step(RULE_OF[each.slot], cards.in_full(each, drawn[each.slot])))
        for each in answered
        if each.slot in drawn
    ]
    verdict = view.verdict(setup, exchange, attacker.title, defender.title)
    summary = verdict + view.totals(moved) + _what_was_said(answered)
    blocks = cards.all_revealed(answered, drawn)
    return Result(verdict, changes, steps, data, blocks, reminders, summary)


def _what_was_said(answered: list[Asked]) -> str:
    return "".join(
        f' {title_of(asked.slot)}: "{shortened(asked.said, 40)}" was {asked.answer}.'
        for asked in answered
        if asked.said
    )


def _update(game: QuizState | None, side: Side, before: Unit, after: Unit) -> list[Change]:
    """What the exchange did to one side's unit."""
    if game and side.player:
        if after.hp == 0:
            return [state.eliminate(game, side.name)]
        state.store(game["units"][side.name], after)
        return view.unit_changes(side.name, before, after)
    if after.hp == 0:
        return [Change(side.name, "in play", "eliminated")]
    # Nobody said how much AP an untracked unit has, so only its loss is shown.
    changes = view.unit_changes(side.name, before, after._replace(ap=before.ap))
    if after.ap < before.ap:
        changes.append(Change(f"{side.name}, AP", "as it was", "-1"))
    return changes


def _pay(game: QuizState | None, side: Side, bp: int, held: int | None) -> list[Change]:
    """Add BP to a side's player. `held` is what an untracked player has, if anybody said."""
    label = f"{side.player or side.name}'s BP"
    if game and side.player:
        player = game["players"][side.player]
        held = player["bp"]
        player["bp"] += bp
    if held is None:
        return [Change(label, "as it was", f"{bp:+}")] if bp else []
    return changed(label, held, held + bp)


def _count_answers(game: QuizState, answered: list[Asked]) -> None:
    for asked in answered:
        if asked.player and asked.answer is not Answer.BACK:
            player = game["players"][asked.player]
            player["asked"] += 1
            if asked.answer is Answer.RIGHT:
                player["right"] += 1


def odds(form: Form) -> Result:
    """Show the exact chance of each way that an attack can end, and of a kill.

    In a match, a player's record is the default for what they know. It is smoothed, as
    (right + 1) / (asked + 2), so that a short run of luck does not read as certainty.
    """
    lineup = ask_lineup(form, walking=True)
    facts.ask_before(form, lineup, walking=True)
    setup = facts.attack_on_unit(lineup)
    knows = [_knows(form, lineup, role) for role in _ROLES]
    found = attack_odds(setup, knows[0], knows[1], form.rules)
    chances = {view.ending(outcome): chance for outcome, chance in found.chances.items()}
    grid = chances_grid(chances | {"Hit and kill": found.kill})._replace(audience=EVERYONE)
    assumed = facts.assumptions(lineup, setup, hit=True, killed=False, missed=False)
    return Result(
        f"The attack hits {percent(found.chances[Outcome.HIT])} of the time, "
        f"and kills {percent(found.kill)}.",
        steps=[*assumed, *found.caveats],
        data={"chances": found.chances, "kill": found.kill},
        blocks=[grid],
    )


def _knows(form: Form, lineup: Lineup, role: Role) -> Fraction:
    """One side's chance of a right answer. A reminder is added if it comes from their record."""
    field, player = KNOWS[role], lineup.player(role)
    if not (player and player["asked"]):
        return form.ask(field)
    right, asked = player["right"], player["asked"]
    chance = form.ask(field, state.smoothed(player), text=f"{field.label} (record, smoothed)")
    if field.name not in form.inputs:
        form.reminders.append(
            f"{lineup.side(role).player}'s record, {right} of {asked}, is smoothed to "
            f"({right} + 1) / ({asked} + 2) = {chance}."
        )
    return chance


COMMANDS = (
    Command(
        "quiz.attack",
        attack,
        "quiz attack --difficulty junior --firewall --answers right,wrong,right",
        (*participants.OF_AN_ATTACK, *questions.FIELDS, facts.UNMOVED),
        Use.RULES,
        "a",
        ask=ask_attack,
    ),
    Command(
        "quiz.base",
        base,
        "quiz base --difficulty junior --answers right",
        (
            participants.ATTACKER,
            participants.PLAYER,
            participants.DIFFICULTY,
            participants.SIZE,
            participants.ATTACKER_BP,
            participants.BASE_SHIFT,
            *questions.FIELDS,
        ),
        Use.RULES,
        "b",
        label="attack a base",
        ask=ask_base,
    ),
    Lookup(
        "quiz.odds",
        odds,
        "quiz odds --difficulty senior --attacker-knows 0.7 --defender-knows 50%",
        (*participants.OF_AN_ATTACK, *KNOWS.values()),
        "o",
    ),
)

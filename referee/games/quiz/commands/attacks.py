"""The commands that rule on an attack: `attack`, `base` and `odds`."""

from fractions import Fraction

from referee.core import values
from referee.core.audience import EVERYONE
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import chances_grid, percent, shortened
from referee.core.fields import Field, Takes
from referee.core.result import Change, Result, changed
from referee.games.quiz import fields, state, view
from referee.games.quiz.cards import Asked
from referee.games.quiz.commands import facts, intros, offers, questions
from referee.games.quiz.commands.questions import ANSWERS, Asker
from referee.games.quiz.odds import attack_odds
from referee.games.quiz.participants import Lineup, Side
from referee.games.quiz.rules import (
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


def attack(call: Call) -> Result:
    """Rule on an attack, question by question.

    Name two tracked units, or none for a quick ruling from the flags. On a terminal each answer
    is one key, and so is a tier shift, a Firewall Node or a saving ability.
    """
    lineup = Lineup(call, walking=not call.gave(ANSWERS))
    lineup.choose_defender()
    setup = facts.attack_on_unit(lineup)
    asker = Asker(lineup, setup, offers.that_could_matter(lineup, setup))
    exchange = resolve_attack(setup, asker, call.rules)
    facts.ask_what_mattered(lineup, exchange)
    result = _settled(lineup, setup, exchange, asker)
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
        reminders += intros.without_zero_day(lineup, setup)
    return result._replace(steps=[*assumed, *result.steps], data=data, reminders=reminders)


def _zero_day_would_count(setup: Attack, exchange: Exchange) -> bool:
    """Whether the attack met a Firewall's second Detection, or had its damage reduced."""
    if any(question.slot == "detection-2" for question, _ in exchange.asked):
        return True
    reduced = setup.defender.data_warehouse or setup.firewall_node
    return exchange.outcome is Outcome.HIT and reduced and not setup.attacker.privilege_escalation


def base(call: Call) -> Result:
    """Rule on an attack on a base. One question decides whether it or the attacker falls."""
    lineup = Lineup(call, walking=not call.gave(ANSWERS))
    lineup.choose_base()
    setup = facts.attack_on_base(lineup)
    asker = Asker(lineup, setup)
    exchange = resolve_base(setup, asker, call.rules)
    result = _settled(lineup, setup, exchange, asker)
    if exchange.outcome is not Outcome.BASE_DESTROYED:
        return result
    game = lineup.scored_game
    if game is None:
        fall = [
            Change("The base", "standing", "fallen"),
            Change("Its owner's units", "in play", "eliminated"),
        ]
        return result._replace(changes=[*result.changes, *fall])
    fall, steps = state.topple(game, lineup.defender.name, call.rules)
    wins = f" {game['winner']} wins the match!" if game["over"] else ""
    return result._replace(
        verdict=result.verdict + wins,
        summary=result.summary + wins,
        changes=[*result.changes, *fall],
        steps=[*result.steps, *steps],
    )


def _settled(lineup: Lineup, setup: Attack, exchange: Exchange, asker: Asker) -> Result:
    """Carry an exchange out on the table."""
    asker.finish()
    game, attacker, defender = lineup.scored_game, lineup.attacker, lineup.defender
    changes = _pay(game, attacker, -exchange.bp_spent, setup.bp)
    changes += _update(game, attacker, setup.attacker, exchange.attacker, exchange.revenge_bp)
    changes += _update(game, defender, setup.defender, exchange.defender, exchange.revenge_bp)
    reminders = list(asker.deck.warnings)
    if game:
        _count_answers(game, asker.asked)
        if game.get("to_play", attacker.player) != attacker.player:
            reminders.append(f"The log has {game['to_play']} to play; `quiz turn` passes the turn.")
    data = {
        "outcome": exchange.outcome,
        "questions": [{"phase": each.phase, "tier": each.tier} for each, _ in exchange.asked],
        "bp_spent": exchange.bp_spent,
        "revenge_bp": exchange.revenge_bp,
        "asked": [values.plain(asked._asdict()) for asked in asker.asked],
    }
    verdict = view.verdict(setup, exchange, attacker.title, defender.title)
    summary = verdict + view.totals(changes) + _what_was_said(asker.asked)
    return Result(verdict, changes, exchange.steps, data, asker.blocks(), reminders, summary)


def _what_was_said(answered: list[Asked]) -> str:
    return "".join(
        f' {title_of(asked.slot)}: "{shortened(asked.said, 40)}" was {asked.answer}.'
        for asked in answered
        if asked.said
    )


def _update(
    game: QuizState | None, side: Side, before: Unit, after: Unit, revenge_bp: int
) -> list[Change]:
    """What the exchange did to one side's unit."""
    if game and side.player:
        if after.hp == 0:
            return [state.eliminate(game, side.name), *_pay(game, side, revenge_bp, None)]
        state.store(game["units"][side.name], after)
        return view.unit_changes(side.name, before, after)
    if after.hp == 0:
        return [Change(side.name, "in play", "eliminated"), *_pay(game, side, revenge_bp, None)]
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


def odds(call: Call) -> Result:
    """Show the exact chance of each way that an attack can end, and of a kill.

    In a match, a player's record is the default for what they know. It is smoothed, as
    (right + 1) / (asked + 2), so that a short run of luck does not read as certainty.
    """
    lineup = Lineup(call, walking=True)
    lineup.choose_defender()
    setup = facts.attack_on_unit(lineup)
    reminders: list[str] = []
    knows = [_knows(lineup, role, reminders) for role in _ROLES]
    found = attack_odds(setup, knows[0], knows[1], call.rules)
    chances = {view.ending(outcome): chance for outcome, chance in found.chances.items()}
    grid = chances_grid(chances | {"Hit and kill": found.kill})._replace(audience=EVERYONE)
    assumed = facts.assumptions(lineup, setup, hit=True, killed=False, missed=False)
    return Result(
        f"The attack hits {percent(found.chances[Outcome.HIT])} of the time, "
        f"and kills {percent(found.kill)}.",
        steps=[*assumed, *found.caveats],
        data={"chances": found.chances, "kill": found.kill},
        blocks=[grid],
        reminders=reminders,
    )


def _knows(lineup: Lineup, role: Role, reminders: list[str]) -> Fraction:
    """One side's chance of a right answer. A reminder is added if it comes from their record."""
    call, field, player = lineup.call, KNOWS[role], lineup.player(role)
    if not (player and player["asked"]):
        return call.ask(field)
    right, asked = player["right"], player["asked"]
    chance = call.ask(field, state.smoothed(player), text=f"{field.label} (record, smoothed)")
    if field.name not in call.inputs:
        reminders.append(
            f"{lineup.side(role).player}'s record, {right} of {asked}, is smoothed to "
            f"({right} + 1) / ({asked} + 2) = {chance}."
        )
    return chance


COMMANDS = (
    Command(
        "quiz.attack",
        attack,
        "quiz attack --difficulty junior --firewall --answers right,wrong,right",
        (*fields.OF_AN_ATTACK, *questions.FIELDS),
        Use.RULES,
        "a",
    ),
    Command(
        "quiz.base",
        base,
        "quiz base --difficulty junior --answers right",
        (
            fields.ATTACKER,
            fields.PLAYER,
            fields.DIFFICULTY,
            fields.SIZE,
            fields.ATTACKER_BP,
            fields.BASE_SHIFT,
            *questions.FIELDS,
        ),
        Use.RULES,
        "b",
        label="attack a base",
    ),
    Command(
        "quiz.odds",
        odds,
        "quiz odds --difficulty senior --attacker-knows 0.7 --defender-knows 50%",
        (*fields.OF_AN_ATTACK, *KNOWS.values()),
        Use.LOOKS,
        "o",
    ),
)

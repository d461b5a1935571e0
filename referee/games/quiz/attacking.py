"""The commands that rule on an attack: `attack`, `base` and `odds`."""

from fractions import Fraction

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import Block, Paragraph, chances_grid, percent
from referee.core.errors import BadInput
from referee.core.fields import Field
from referee.core.result import Change, Result, changed
from referee.games.quiz import asking, lineup, state, view
from referee.games.quiz.asking import ANSWERS, Asker
from referee.games.quiz.lineup import Lineup, Side
from referee.games.quiz.odds import attack_odds
from referee.games.quiz.rules import Attack, Exchange, Outcome, resolve_attack, resolve_base

KNOWS = {
    role: Field(
        f"{role}_knows",
        f"How often the {role} answers right, as 0.7 or 70%",
        values.chance,
        metavar="CHANCE",
        spell=str,
    )
    for role in ("attacker", "defender")
}
_EVEN = Fraction(1, 2)


def _record(sides: Lineup, role: str) -> Fraction | None:
    player = sides.sides[role].player
    return state.record(sides.table["players"][player]) if sides.table and player else None


def _odds_line(sides: Lineup, setup: Attack) -> list[Block]:
    records = [_record(sides, role) for role in KNOWS]
    attacker, defender = (_EVEN if record is None else record for record in records)
    found = attack_odds(setup, attacker, defender, sides.call.rules)
    basis = "If each knows half" if records == [None, None] else "By their records"
    basis += " (or half)" if records.count(None) == 1 else ""
    hit, blocked = (percent(found.chances[each]) for each in (Outcome.HIT, Outcome.BLOCKED))
    return [Paragraph(f"{basis}: hit {hit}, kill {percent(found.kill)}, blocked {blocked}", "dim")]


def attack(call: Call) -> Result:
    """Rule on an attack, question by question.

    Name two tracked units, or none for a quick ruling from the flags. On a terminal each answer
    is one key, and other facts are asked for only if the ending turns on them.
    """
    sides = Lineup(call, walking=not call.gave(ANSWERS))
    sides.choose_defender()
    setup = sides.attack()
    asker = Asker(sides, setup, lambda: _odds_line(sides, setup))
    exchange = resolve_attack(setup, asker, call.rules)
    sides.ask_what_mattered(exchange)
    result = _settled(sides, setup, exchange, asker)
    data = {
        **result.data,
        "ap_lost": exchange.ap_lost,
        "attacker_hp": values.plain(exchange.attacker.hp),
        "defender_hp": values.plain(exchange.defender.hp),
        "killed": exchange.killed,
    }
    hit, missed = exchange.outcome is Outcome.HIT, exchange.outcome.missed
    assumed = sides.assumptions(setup, hit=hit, killed=exchange.killed, missed=missed)
    return result._replace(steps=[*assumed, *result.steps], data=data)


def base(call: Call) -> Result:
    """Rule on an attack on a player's base: one question, and something falls."""
    sides = Lineup(call, walking=not call.gave(ANSWERS))
    table = sides.table
    if table:
        owner = state.pick_player(call, table, sides.enemies(), "Whose base?")
        if owner == sides.sides["attacker"].player:
            raise BadInput(f"That is {owner}'s own base; name another player.")
    else:
        owner = call.value(state.PLAYER, "its owner")
    sides.sides["defender"] = Side(owner)
    setup = sides.attack(on_base=True)
    asker = Asker(sides, setup, tuple)
    exchange = resolve_base(setup, asker, call.rules)
    result = _settled(sides, setup, exchange, asker)
    if exchange.outcome is not Outcome.BASE_DESTROYED:
        return result
    if table is None:
        fall = [
            Change("The base", "standing", "fallen"),
            Change("Its owner's units", "in play", "eliminated"),
        ]
        return result._replace(changes=[*result.changes, *fall])
    fall, steps = state.topple(call, table, owner)
    wins = f" {table['winner']} wins the match!" if table["over"] else ""
    return result._replace(
        verdict=result.verdict + wins,
        changes=[*result.changes, *fall],
        steps=[*result.steps, *steps],
    )


def _settled(sides: Lineup, setup: Attack, exchange: Exchange, asker: Asker) -> Result:
    """Carry an exchange out on the table."""
    asker.finish()
    table, attacker, defender = sides.table, sides.sides["attacker"], sides.sides["defender"]
    changes = _pay(table, attacker, -exchange.bp_spent, setup.bp)
    for side, before, after in (
        (attacker, setup.attacker, exchange.attacker),
        (defender, setup.defender, exchange.defender),
    ):
        tracked = table if side.player else None
        if after.hp == 0:
            fell = (
                state.eliminate(tracked, side.name)
                if tracked
                else Change(side.name, "in play", "eliminated")
            )
            changes += [fell, *_pay(table, side, exchange.revenge_bp, None)]
        elif tracked:
            state.store(tracked["units"][side.name], after)
            changes += view.unit_changes(side.name, before, after)
        else:
            changes += view.unit_changes(side.name, before, after._replace(ap=before.ap))
            changes += [Change(f"{side.name}, AP", "as it was", "-1")] * (after.ap < before.ap)
    reminders = list(asker.warnings)
    if table:
        for asked in asker.record:
            player = table["players"][asked["player"]]
            player["asked"] += asked["answer"] != "back"
            player["right"] += asked["answer"] == "right"
        if table.get("to_play", attacker.player) != attacker.player:
            reminders.append(
                f"The log has {table['to_play']} to play; `quiz turn` passes the turn."
            )
    data = {
        "outcome": exchange.outcome,
        "questions": [{"phase": each.phase, "tier": each.tier} for each, _ in exchange.asked],
        "bp_spent": exchange.bp_spent,
        "revenge_bp": exchange.revenge_bp,
        "asked": asker.record,
    }
    verdict = view.verdict(setup, exchange, attacker.name, defender.name)
    return Result(verdict, changes, exchange.steps, data, asker.unseen(), reminders)


def _pay(table: state.Table | None, side: Side, bp: int, held: int | None) -> list[Change]:
    label = f"{side.player or side.name}'s BP"
    if table and side.player:
        player = table["players"][side.player]
        held, player["bp"] = player["bp"], player["bp"] + bp
    if held is None:
        return [Change(label, "as it was", f"{bp:+}")] * bool(bp)
    return changed(label, held, held + bp)


def odds(call: Call) -> Result:
    """Show the exact chance of each ending, and of a kill.

    In a match, a player's record so far is the default for what they know.
    """
    sides = Lineup(call, walking=True)
    sides.choose_defender()
    setup = sides.attack()
    knows, notes = [], list[Block]()
    for role, field in KNOWS.items():
        record = _record(sides, role)
        knows.append(call.ask(field, record))
        if field.name not in call.inputs:
            notes.append(Paragraph(f"The {role}'s chance is their record so far, {record}.", "dim"))
    found = attack_odds(setup, knows[0], knows[1], call.rules)
    chances = {view.ending(outcome): chance for outcome, chance in found.chances.items()}
    return Result(
        f"The attack hits {percent(found.chances[Outcome.HIT])} of the time, "
        f"and kills {percent(found.kill)}.",
        steps=[*sides.assumptions(setup, hit=True, killed=False, missed=False), *found.caveats],
        data={"chances": found.chances, "kill": found.kill},
        blocks=[chances_grid(chances | {"Hit and kill": found.kill}), *notes],
    )


COMMANDS = (
    Command(
        "quiz.attack",
        attack,
        "quiz attack --difficulty junior --firewall --answers right,wrong,right",
        (*lineup.FIELDS, *asking.FIELDS),
        Use.RULES,
        "a",
    ),
    Command(
        "quiz.base",
        base,
        "quiz base --difficulty junior --answers right",
        (
            lineup.ATTACKER,
            state.PLAYER,
            state.DIFFICULTY,
            state.SIZE,
            lineup.ATTACKER_BP,
            lineup.BASE_SHIFT,
            *asking.FIELDS,
        ),
        Use.RULES,
        "b",
        label="attack a base",
    ),
    Command(
        "quiz.odds",
        odds,
        "quiz odds --difficulty senior --attacker-knows 0.7 --defender-knows 50%",
        (*lineup.FIELDS, *KNOWS.values()),
        Use.LOOKS,
        "o",
    ),
)

"""The command with which the referee changes anything tracked."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command
from referee.core.errors import BadInput, Illegal
from referee.core.fields import Field, Option, Settled, Syntax, named, number
from referee.core.names import distinct
from referee.core.result import Change, Result, adjusted, changed
from referee.games.situation import items, participants, view
from referee.games.situation.commands.setup import ROUNDS
from referee.games.situation.participants import HIGH_ALERT, SIDE
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import (
    SituationState,
    budgets,
    held,
    item_name,
    team,
)

BY = number("by", "Points to add, or with a minus to take", values.signed_points)
TO = number("to", "Points to set", values.points)
HIGH_ALERT_BY = number(
    "high_alert_by", "High Alert to add, or with a minus to take", values.modifier
)
ROUNDS_BY = number("rounds_by", "Rounds to add, or with a minus to take", values.modifier)
NAME = named("name", "The team's name", Syntax.OPTION)
DISCARD = named("discard", "An item to discard unused", Syntax.OPTION)


def adjust(call: Call) -> Result:
    """Change anything tracked: points, High Alert, a name, an item or the rounds."""
    game, steps = participants.current(call)
    wanted = call.some(
        [BY, TO, HIGH_ALERT, ROUNDS, NAME, _discard(call, game), HIGH_ALERT_BY, ROUNDS_BY]
    )
    changes: list[Change] = []
    for by, to in ((BY, TO), (HIGH_ALERT_BY, HIGH_ALERT), (ROUNDS_BY, ROUNDS)):
        if wanted.has(by) and wanted.has(to):
            raise BadInput(f"Give {by.flag} or {to.flag}, not both.")
    if wanted.has(BY, TO, NAME):
        changes += _adjust_team(game, participants.pick_side(call, game), wanted)
    elif call.gave(SIDE):
        participants.pick_side(call, game)
    if wanted.has(HIGH_ALERT, HIGH_ALERT_BY):
        alert = _new_value(wanted, HIGH_ALERT, HIGH_ALERT_BY, game["high_alert"], "High Alert")
        changes += changed("High Alert", game["high_alert"], alert)
        game["high_alert"] = alert
    if wanted.has(ROUNDS, ROUNDS_BY):
        changes += _adjust_rounds(game, wanted)
    if wanted.has(DISCARD):
        changes.append(Change(item_name(game, wanted[DISCARD]), "held", "discarded"))
        del game["items"][wanted[DISCARD]]
    ending = view.ending_blocks(game) if wanted.has(ROUNDS, ROUNDS_BY) else []
    return adjusted(changes, steps, budgets(game)._asdict())._replace(blocks=ending)


def _new_value(wanted: Settled, to: Field[int], by: Field[int], now: int, what: str) -> int:
    value = wanted.get(to, now + wanted.get(by, 0))
    if not 0 <= value <= values.MAX_STAT:
        raise BadInput(f"{what} is {now}, and must stay from 0 to {values.MAX_STAT:,}.")
    return value


def _adjust_team(game: SituationState, side: Side, wanted: Settled) -> list[Change]:
    points = wanted.get(TO, game[side] + wanted.get(BY, 0))
    if points < 0:
        raise Illegal("SR2", f"The {side.title()} have {game[side]} and cannot go below 0.")
    values.within_limit(points, f"The {side.title()}' points")
    name = wanted.get(NAME, game["names"][side])
    changes = changed(team(game, side), game[side], points)
    changes += changed(f"{side.title()}' name", game["names"][side], name)
    game[side], game["names"][side] = points, name
    distinct([game["names"][each] for each in SIDES], "teams")
    return changes


def _adjust_rounds(game: SituationState, wanted: Settled) -> list[Change]:
    """More rounds reopen a game that ran out of them, but not one that the referee ended."""
    rounds = _new_value(wanted, ROUNDS, ROUNDS_BY, game["rounds"], "The number of rounds")
    if wanted.has(ROUNDS_BY) and not (game["rounds"] and rounds):
        raise BadInput("0 rounds means no agreed end, so give the number itself with --rounds.")
    ended_early = game["over"] and not 0 < game["rounds"] <= game["round"]
    over = ended_early or 0 < rounds <= game["round"]
    changes = changed("Rounds", game["rounds"], rounds) + changed("Game over", game["over"], over)
    game["rounds"], game["over"] = rounds, over
    if "story" in game:
        game["story"]["to_the_end"] = False
    return changes


def _discard(call: Call, game: SituationState) -> Field[str]:
    names = [name for side in SIDES for name in held(game, side)]
    options = [Option(name, view.item_label(game, name)) for name in names]
    return DISCARD._replace(
        parse=lambda raw: items.find_held(call, game, raw, names), options=options
    )


COMMANDS = (
    Command(
        "situation.adjust",
        adjust,
        "situation adjust attackers --by -5",
        (SIDE, BY, TO, HIGH_ALERT, HIGH_ALERT_BY, ROUNDS, ROUNDS_BY, NAME, DISCARD),
        key="j",
    ),
)

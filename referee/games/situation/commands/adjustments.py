"""The command with which the referee changes anything tracked."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command
from referee.core.errors import BadInput, Illegal
from referee.core.fields import Field, Form, Option, Settled, named, number
from referee.core.names import distinct
from referee.core.result import Change, Result, adjusted, changed
from referee.games.situation import participants, view
from referee.games.situation.commands.setup import ROUNDS
from referee.games.situation.participants import HIGH_ALERT, SIDE
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import (
    SituationState,
    budgets,
    held,
    team,
)

BY = number("by", "Points to add, or with a minus to take", values.signed_points)
TO = number("to", "Points to set", values.points)
NAME = named("name", "The team's name", Form.OPTION)
DISCARD = named("discard", "An item to discard unused", Form.OPTION)


def adjust(call: Call) -> Result:
    """Change anything tracked: points, High Alert, a name, an item or the rounds."""
    game, steps = participants.current(call)
    wanted = call.some([BY, TO, HIGH_ALERT, ROUNDS, NAME, _discard(call, game)])
    changes: list[Change] = []
    if wanted.has(BY) and wanted.has(TO):
        raise BadInput("Give --by or --to, not both.")
    if wanted.has(BY, TO, NAME):
        changes += _adjust_team(game, participants.pick_side(call, game), wanted)
    elif call.gave(SIDE):
        participants.pick_side(call, game)
    if wanted.has(HIGH_ALERT):
        changes += changed("High Alert", game["high_alert"], wanted[HIGH_ALERT])
        game["high_alert"] = wanted[HIGH_ALERT]
    if wanted.has(ROUNDS):
        changes += _adjust_rounds(game, wanted[ROUNDS])
    if wanted.has(DISCARD):
        del game["items"][wanted[DISCARD]]
        changes.append(Change(wanted[DISCARD], "held", "discarded"))
    return adjusted(changes, steps, budgets(game)._asdict())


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


def _adjust_rounds(game: SituationState, rounds: int) -> list[Change]:
    """More rounds reopen a game that ran out of them, but not one that the referee ended."""
    ended_early = game["over"] and not 0 < game["rounds"] <= game["round"]
    over = ended_early or 0 < rounds <= game["round"]
    changes = changed("Rounds", game["rounds"], rounds) + changed("Game over", game["over"], over)
    game["rounds"], game["over"] = rounds, over
    return changes


def _discard(call: Call, game: SituationState) -> Field[str]:
    names = [name for side in SIDES for name in held(game, side)]
    options = [Option(name, view.item_label(game, name)) for name in names]
    return DISCARD._replace(parse=lambda raw: call.match(raw, names, "held item"), options=options)


COMMANDS = (
    Command(
        "situation.adjust",
        adjust,
        "situation adjust attackers --by -5",
        (SIDE, BY, TO, HIGH_ALERT, ROUNDS, NAME, DISCARD),
        key="j",
    ),
)

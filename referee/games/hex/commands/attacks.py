"""The orders that are aimed at another unit: `attack`, `special` and their `preview`."""

from referee.core.audience import EVERYONE
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import Paragraph, Style
from referee.core.errors import BadInput, Cancelled
from referee.core.fields import Syntax, switch
from referee.core.result import Result
from referee.games.hex import opponent
from referee.games.hex.participants import (
    FROM,
    SPECIAL,
    TO,
    described,
    pick_own_unit,
    pick_target,
    playing,
    tile_field,
    tile_option,
)
from referee.games.hex.rules import actions, allowed, approach, prospects
from referee.games.hex.rules.actions import Deed, Retreat
from referee.games.hex.rules.board import Board
from referee.games.hex.rules.objections import uphold
from referee.games.hex.state import enemy_of
from referee.games.hex.view import fight_facts

EVADE_TO = tile_field("evade_to", "Where an evading Recon retreats", Syntax.OPTION)
VIA = tile_field("via", "Move to this tile first, and attack from it", Syntax.OPTION)
APPROACH = switch("approach", "Move next to a distant enemy first, by the best way")
ASK_FIRST = switch("ask_first", "On a terminal, ask first if the attacker would be destroyed")
_SURE = switch("attack anyway", "Attack anyway?", Syntax.PASSING)


def _retreat(call: Call, board: Board, attacked: str) -> Retreat:
    def chosen(free: list[str]) -> str:
        if len(free) == 1:
            return call.value(EVADE_TO, free[0])
        if opponent.defends(board) and not (call.gave(EVADE_TO) or call.mode.replaying):
            refuge = opponent.refuge(board, free)
            call.keep(EVADE_TO, refuge)
            return refuge
        return call.ask(
            EVADE_TO,
            free[0],
            text="It evades. Where to?",
            options=[tile_option(tile, described(board, tile)) for tile in free],
            intro=lambda: [Paragraph(f"{board.named(attacked)} is attacked.", audience=EVERYONE)],
            seat=enemy_of(board.side),
        )

    return chosen


def _ruled(call: Call, board: Board, deed: Deed) -> Result:
    data = fight_facts(deed.fight) | {"evaded_to": deed.retreat} if deed.fight else {}
    result = Result(deed.verdict, board.changes, board.steps, data, summary=deed.summary)
    if call.gave(EVADE_TO) and not deed.retreat:
        return result._replace(reminders=["Nobody evaded, so --evade-to was not used."])
    return result


def _via(call: Call, board: Board, start: str, end: str) -> str:
    """The tile to attack from. Only a flag or an answer makes it other than the unit's own."""
    field = VIA._replace(parse=board.tile)
    choose_for_me = call.value(APPROACH, False)
    call.inputs.pop(APPROACH.name, None)  # the event stores the tile that was chosen
    if call.gave(VIA) and (via := call.value(field)):
        return via
    if not (choose_for_me or call.mode.prompting):
        return start
    via = approach.usual_via(board, start, end)
    if via == start:
        return start
    if not choose_for_me:
        ways = approach.approaches(board, start, end)
        options = [tile_option(tile, deed.gist) for tile, deed in ways.items()]
        via = call.ask(field, via, text="Attack from where?", options=options, seat=board.side)
    call.keep(VIA, via)
    return via


def attack(call: Call) -> Result:
    """Attack an enemy directly, moving next to it first if you say so."""
    board = playing(call)
    start = pick_own_unit(call, board, FROM, prospects.attacks)
    uphold(allowed.action_objection(board, start, attacking=True))
    end = pick_target(call, board, start, prospects.attacks, "At which unit?")
    via = _via(call, board, start, end)
    deed = approach.attack_via(board, start, via, end, _retreat(call, board, end))
    if call.gave(ASK_FIRST) and call.mode.prompting and _is_fatal(deed):
        warning = Paragraph(f"Preview: {deed.verdict}", Style.WARNING)
        if not call.ask(_SURE, False, intro=lambda: [warning]):
            raise Cancelled
    return _ruled(call, board, deed)


def _is_fatal(deed: Deed) -> bool:
    return deed.fight is not None and not deed.fight.attacker_health


def special(call: Call) -> Result:
    """Use a unit's range action: tank or battery fire, a raid, a gift of supply, a field repair."""
    board = playing(call)
    start = pick_own_unit(call, board, FROM, prospects.specials)
    uphold(allowed.action_objection(board, start))
    end = pick_target(call, board, start, prospects.specials, "At which unit?")
    return _ruled(call, board, actions.special(board, start, end, _retreat(call, board, end)))


def _previews_special(call: Call) -> bool:
    """At a prompt a range action is on offer, and is taken for granted if nobody can attack."""
    if call.flagged(FROM) or call.flagged(SPECIAL) or not call.mode.prompting:
        return call.value(SPECIAL, False)
    board = playing(call)
    can_attack = any(prospects.attacks(board, tile).tiles for tile in board.units_of(board.side))
    if can_attack and not call.offer(SPECIAL, "+", "range action"):
        return False
    call.keep(SPECIAL, True)
    return True


def preview(call: Call) -> Result:
    """Show an attack's whole result without making it."""
    ranged = _previews_special(call)
    if ranged and (call.flagged(VIA) or call.value(APPROACH)):
        raise BadInput("Only a direct attack moves first; leave out --special, or move the unit.")
    result = special(call) if ranged else attack(call)
    return result._replace(verdict=f"Preview: {result.verdict}")


COMMANDS = (
    Command(
        "hex.attack",
        attack,
        "hex attack D3 E3",
        (FROM, TO, VIA, APPROACH, EVADE_TO, ASK_FIRST),
        key="a",
    ),
    Command("hex.special", special, "hex special D3 E3", (FROM, TO, EVADE_TO), key="s"),
    Command(
        "hex.preview",
        preview,
        "hex preview D3 E3 --special",
        (FROM, TO, SPECIAL, VIA, APPROACH, EVADE_TO),
        Use.LOOKS,
        "p",
    ),
)

"""The orders that are aimed at another unit: `attack`, `special` and their `preview`."""

from referee.core.audience import EVERYONE
from referee.core.command import Command, Lookup
from referee.core.display import Paragraph, Style
from referee.core.errors import BadInput, Cancelled
from referee.core.fields import Inputs, Option, Syntax, switch
from referee.core.form import Form
from referee.core.result import Result
from referee.core.table import Table
from referee.games.hex import opponent
from referee.games.hex.participants import (
    FROM,
    SPECIAL,
    TO,
    ask_own_unit,
    ask_target,
    described,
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
ASK_FIRST = switch("ask_first", "Ask first if the attacker would be destroyed")
_SURE = switch("attack anyway", "Attack anyway?", Syntax.PASSING)


def _ask_retreat(form: Form, board: Board, attacked: str) -> Retreat:
    def chosen(free: list[str]) -> str:
        if len(free) == 1:
            return form.value(EVADE_TO, free[0])
        if opponent.defends(board) and not form.gave(EVADE_TO):
            form.keep(EVADE_TO, opponent.refuge(board, free))
            return Inputs(form.inputs)[EVADE_TO]
        return form.ask(
            EVADE_TO,
            actions.usual_retreat(free),
            text="It evades. Where to?",
            options=[tile_option(tile, described(board, tile)) for tile in free],
            intro=lambda: [Paragraph(f"{board.named(attacked)} is attacked.", audience=EVERYONE)],
            seat=enemy_of(board.side),
        )

    return chosen


def _retreat(inputs: Inputs) -> Retreat:
    return lambda free: inputs.get(EVADE_TO, actions.usual_retreat(free))


def _note_unused_retreat(form: Form, deed: Deed) -> None:
    if form.gave(EVADE_TO) and not deed.retreat:
        form.reminders.append("Nobody evaded, so the tile to retreat to was not used.")


def _ruled(board: Board, deed: Deed) -> Result:
    data = fight_facts(deed.fight) | {"evaded_to": deed.retreat} if deed.fight else {}
    return Result(deed.verdict, board.changes, board.steps, data, summary=deed.summary)


def _ask_via(form: Form, board: Board, start: str, end: str) -> str:
    """The tile to attack from. Only a flag or an answer makes it other than the unit's own."""
    field = VIA.reading(board.tile)
    if form.gave(VIA):
        return form.ask(field, start)
    best = approach.usual_via(board, start, end)
    if best == start:
        return start
    if form.gave(APPROACH):
        form.keep(VIA, best)
        return best

    def ways() -> list[Option]:
        found = approach.approaches(board, start, end)
        return [tile_option(tile, deed.gist) for tile, deed in found.items()]

    text = "Attack from where?"
    return form.ask(field, start, text=text, options=ways, suggested=best, seat=board.side)


def ask_attack(form: Form) -> None:
    board = playing(form).trial()
    start = ask_own_unit(form, board, FROM, prospects.attacks)
    uphold(allowed.action_objection(board, start, attacking=True))
    end = ask_target(form, board, start, prospects.attacks, "At which unit?")
    via = _ask_via(form, board, start, end)
    deed = approach.attack_via(board, start, via, end, _ask_retreat(form, board, end))
    _note_unused_retreat(form, deed)
    if form.gave(ASK_FIRST) and deed.fight and not deed.fight.attacker_health:
        warning = Paragraph(f"Preview: {deed.verdict}", Style.WARNING)
        if not form.ask(_SURE, False, intro=lambda: [warning]):
            raise Cancelled


def attack(table: Table, inputs: Inputs) -> Result:
    """Attack an enemy directly, moving next to it first if you say so."""
    board = playing(table)
    start, end = board.tile(inputs[FROM]), board.tile(inputs[TO])
    uphold(allowed.action_objection(board, start, attacking=True))
    via = board.tile(inputs.get(VIA, start))
    return _ruled(board, approach.attack_via(board, start, via, end, _retreat(inputs)))


def ask_special(form: Form) -> None:
    board = playing(form).trial()
    start = ask_own_unit(form, board, FROM, prospects.specials)
    uphold(allowed.action_objection(board, start))
    end = ask_target(form, board, start, prospects.specials, "At which unit?")
    _note_unused_retreat(form, actions.special(board, start, end, _ask_retreat(form, board, end)))


def special(table: Table, inputs: Inputs) -> Result:
    """Use a unit's range action: tank or battery fire, a raid, a gift of supply, a field repair."""
    board = playing(table)
    start, end = board.tile(inputs[FROM]), board.tile(inputs[TO])
    return _ruled(board, actions.special(board, start, end, _retreat(inputs)))


def preview(form: Form) -> Result:
    """Show an attack's whole result without making it."""
    board = playing(form)
    units = board.units_of(board.side)
    if not (form.gave(FROM) or any(prospects.attacks(board, tile).tiles for tile in units)):
        form.ask(SPECIAL, text="No unit can attack. Preview a range action?", suggested=True)
    ranged = form.offer(SPECIAL, "+", "range action")
    if ranged and (form.gave(VIA) or form.gave(APPROACH)):
        raise BadInput("Only a direct attack moves first. For a range action, move the unit.")
    ask, rule = (ask_special, special) if ranged else (ask_attack, attack)
    ask(form)
    result = rule(form, Inputs(form.inputs))
    return result._replace(verdict=f"Preview: {result.verdict}")


COMMANDS = (
    Command(
        "hex.attack",
        attack,
        "hex attack D3 E3",
        (FROM, TO, VIA, APPROACH, EVADE_TO, ASK_FIRST),
        key="a",
        ask=ask_attack,
    ),
    Command(
        "hex.special", special, "hex special D3 E3", (FROM, TO, EVADE_TO), key="s", ask=ask_special
    ),
    Lookup(
        "hex.preview",
        preview,
        "hex preview D3 E3 --special",
        (FROM, TO, SPECIAL, VIA, APPROACH, EVADE_TO),
        "p",
    ),
)

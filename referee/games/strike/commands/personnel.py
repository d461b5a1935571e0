"""Personnel between strikes: `deploy`, `equip`, `station` and `unstation`."""

from collections.abc import Callable
from functools import partial

from referee.core import values
from referee.core.command import Command, under_way
from referee.core.display import shortened
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import (
    Field,
    Inputs,
    Option,
    Syntax,
    Takes,
    named,
    switch,
)
from referee.core.form import COPY, Form, ask_copy, copy_name
from referee.core.names import matches, suggestion
from referee.core.result import Change, Result, in_verdict
from referee.core.table import Table
from referee.games.strike import cards, menus, state, view
from referee.games.strike.cards import Stats
from referee.games.strike.commands.declarations import whole_card
from referee.games.strike.commands.effects import restated
from referee.games.strike.menus import PLAYER, pick_player, player_in
from referee.games.strike.notation import Typed, read_stored, read_unit
from referee.games.strike.rules import (
    Personnel,
    is_down,
)
from referee.games.strike.state import STRIKE, StrikeState

CARD = Field("unit", "The card, with any gear and stats", str, Syntax.ARGUMENT, takes=Takes.NAME)
READY = switch("ready", "Is it ready at once, with no ORIENTATION?")
UNIT = named("unit", "Which unit?")
GEAR = named("gear", "Which gear?")


def ask_deploy(form: Form) -> None:
    ready = form.offer(READY, "!", "under ORIENTATION" if form.value(READY) else "ready at once")
    player, library = pick_player(form), state.library(form.state)

    def read(raw: object) -> Typed:
        typed = read_unit(raw, library.cards, library.gear)
        if typed.name and not (typed.has_both_stats or matches(typed.name, library.cards)):
            miss = f"No card matches {values.quoted(typed.name)}."
            near = suggestion(typed.name, library.cards, "")
            new = f'Add one as "{shortened(typed.name, 30)} atk=1 hp=2".'
            raise BadInput(" ".join(filter(None, (miss, near, new))))
        return whole_card(form, typed, is_quick=False)

    which = "Which card, ready at once?" if ready else "Which card?"
    typed = form.ask(
        CARD.reading(read),
        text=f'{which} (with gear: "ranger + hacking")',
        options=[Option(name) for name in library.cards],
        other='Type a card, or a new one: "Plant Director atk=1 hp=4"',
        seat=player,
    )
    taken = state.names_taken(STRIKE.of(form.state))
    ask_copy(form, STRIKE, typed.name or "Unit", taken)


def deploy(table: Table, inputs: Inputs) -> Result:
    """Put Personnel into play, under ORIENTATION unless it is ready at once.

    A card that is not known yet needs both its stats: "Plant Director atk=1 hp=4".
    """
    game, library = under_way(table, STRIKE), state.library(table.state)
    player, typed = player_in(game, inputs), read_stored(inputs[CARD])
    reminders: list[str] = []
    card, gear = library.cards.spelling(typed.name), library.whole_gear(typed.gear)
    stats = dict(typed.stats)
    if card and card not in library.cards:
        if not typed.has_both_stats:
            raise BadInput(f"No card matches {values.quoted(card)}.")
        printed = {key: stats.pop(key) for key in cards.PRINTED if key in stats}
        state.own_cards(table)["card"][card] = printed
        reminders.append(
            Advice(
                f"{card} is a new card.", Remedy("keep it in a file", "strike.cards", "--save FILE")
            )
        )
    name = copy_name(inputs, state.names_taken(game))
    fresh: Stats = {
        "damage": 0,
        "exhausted": False,
        "stationed": False,
        "orientation": not inputs[READY],
    }
    own = fresh | state.teach(table, card, stats)
    game["units"][name] = state.Unit(owner=player, card=card, gear=list(gear), own=own)
    deployed = state.personnel(table.state, table.rules)[name]
    if is_down(deployed):
        raise BadInput(f"{name} would have no HP left; check its stats.")
    changes = [Change(name, "not in play", view.condition(deployed))]
    reminders += view.of_piece(table.state, name)
    return Result(
        f"{player} deploys {' + '.join([name, *gear])}.",
        changes,
        data={"unit": name},
        reminders=reminders,
    )


def _pick_unit(form: Form, out: Callable[[StrikeState, Personnel], str]) -> str:
    game, units = under_way(form, STRIKE), state.personnel(form.state, form.rules)

    def pieces(player: str) -> list[Option]:
        return [
            Option(name, view.label(units[name], player), out=out(game, units[name]))
            for name in state.units_of(game, player)
        ]

    return menus.pick_piece(form, UNIT, pieces, "unit in play", seat=state.on_shift(game))


def ask_equip(form: Form) -> None:
    unit = _pick_unit(form, lambda game, unit: "")
    known = state.library(form.state).gear
    options = [Option(name, f"{name}  {cards.written(stats)}") for name, stats in known.items()]
    form.pick(GEAR, options, "gear", seat=STRIKE.of(form.state)["units"][unit]["owner"])


def equip(table: Table, inputs: Inputs) -> Result:
    """Give a unit a piece of gear.

    `strike card --gear` describes new gear.
    """
    game = under_way(table, STRIKE)
    before = state.personnel(table.state, table.rules)
    unit = before[inputs.among(UNIT, before, "unit in play")]
    gear = inputs.among(GEAR, state.library(table.state).gear, "gear")
    state.add_to(game["units"][unit.name]["gear"], gear, "pieces of gear")
    reminders = view.of_piece(table.state, unit.name)
    verdict = f"{state.with_owner(game, unit.name)} takes up {gear}."
    return restated(table, game, before, verdict)._replace(reminders=reminders)


def _already(stationed: bool, game: StrikeState, unit: Personnel) -> str:
    """Why a unit cannot be stationed or unstationed, if it cannot."""
    word = "stationed" if stationed else "unstationed"
    is_so = unit.stationed == stationed
    return f"{state.with_owner(game, unit.name)} is already {word}." if is_so else ""


def _set_stationed(table: Table, inputs: Inputs, stationed: bool) -> Result:
    game, units = under_way(table, STRIKE), state.personnel(table.state, table.rules)
    unit = units[inputs.among(UNIT, units, "unit in play")]
    if already := _already(stationed, game, unit):
        raise BadInput(already)
    word = "stationed" if stationed else "unstationed"
    game["units"][unit.name]["own"]["stationed"] = stationed
    return Result(
        f"{state.with_owner(game, unit.name)} is {word}.",
        in_verdict(view.unit_changes(unit, unit._replace(stationed=stationed))),
        reminders=view.of_piece(table.state, unit.name),
    )


def station(table: Table, inputs: Inputs) -> Result:
    """Station a unit: it can block, and cannot strike."""
    return _set_stationed(table, inputs, True)


def unstation(table: Table, inputs: Inputs) -> Result:
    """Take a unit off its station."""
    return _set_stationed(table, inputs, False)


COMMANDS = (
    Command(
        "strike.deploy",
        deploy,
        'strike deploy Ann "Junior Watchman + Weston SMG" --ready',
        (PLAYER, CARD, READY, COPY),
        key="d",
        ask=ask_deploy,
    ),
    Command(
        "strike.station",
        station,
        "strike station watchman",
        (UNIT,),
        key="a",
        ask=lambda form: _pick_unit(form, partial(_already, True)),
    ),
    Command(
        "strike.unstation",
        unstation,
        "strike unstation watchman",
        (UNIT,),
        key="A",
        ask=lambda form: _pick_unit(form, partial(_already, False)),
    ),
    Command(
        "strike.equip",
        equip,
        'strike equip ranger "Hacking Device"',
        (UNIT, GEAR),
        key="e",
        ask=ask_equip,
    ),
)

"""Personnel between strikes: `deploy`, `equip`, `station` and `unstation`."""

from collections.abc import Callable

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.copies import COPY, new_copy
from referee.core.display import shortened
from referee.core.errors import BadInput
from referee.core.fields import (
    Field,
    Option,
    Syntax,
    Takes,
    named,
    switch,
)
from referee.core.names import matches, suggestion
from referee.core.result import Change, Result, in_verdict
from referee.games.strike import cards, state, texts, view
from referee.games.strike.cards import Stats
from referee.games.strike.commands.aftermath import restated
from referee.games.strike.menus import PLAYER, offered_switch, pick_piece, pick_player
from referee.games.strike.notation import Typed
from referee.games.strike.participants import (
    names_a_new_card,
    own_cards,
    read_card,
    restat,
)
from referee.games.strike.rules import (
    Personnel,
    is_down,
)
from referee.games.strike.state import STRIKE, StrikeState

CARD = Field("unit", "The card, with any gear and stats", str, Syntax.ARGUMENT, takes=Takes.NAME)
READY = switch("ready", "Is it ready at once, with no ORIENTATION?")
UNIT = named("unit", "Which unit?")
GEAR = named("gear", "Which gear?")


def deploy(call: Call) -> Result:
    """Put Personnel into play, under ORIENTATION unless --ready.

    A card that is not known yet needs both its stats: "Plant Director atk=1 hp=4".
    """
    game = under_way(call, STRIKE)
    ready = offered_switch(call, READY, "!", "ready at once", "under ORIENTATION")
    player = pick_player(call, game)
    library = state.library(call.state)

    def read(raw: object) -> Typed:
        typed = read_card(call, raw, library.cards, library.gear)
        gear = tuple(call.match(piece, list(library.gear), "gear") for piece in typed.gear)
        if not typed.name:
            return typed._replace(gear=gear)
        if names_a_new_card(call, typed, library.cards):
            return Typed(cards.card_name(typed.name), gear, typed.stats)
        if not matches(typed.name, library.cards):
            miss = f"No card matches {values.quoted(typed.name)}."
            near = suggestion(typed.name, library.cards, "")
            new = f'Add one as "{shortened(typed.name, 30)} atk=1 hp=2".'
            raise BadInput(" ".join(filter(None, (miss, near, new))))
        return Typed(call.match(typed.name, list(library.cards), "card"), gear, typed.stats)

    options = [Option(name) for name in library.cards]
    other = 'Type a card, or a new one: "Plant Director atk=1 hp=4"'
    field = Field(CARD.name, "Which card?", read, CARD.syntax, takes=CARD.takes)
    which = "Which card, ready at once?" if ready else "Which card?"
    text = f'{which} (with gear: "ranger + hacking")' if call.mode.prompting else ""
    typed = call.ask(field, text=text, options=options, other=other, seat=player)
    stats, reminders = dict(typed.stats), []
    if typed.name and typed.name not in library.cards:
        printed = {key: stats.pop(key) for key in cards.PRINTED if key in stats}
        own_cards(call)["card"][typed.name] = printed
        reminders.append(f"{typed.name} is a new card; `strike cards --save FILE` keeps it.")
    name = new_copy(call, state.STARTED_BY, typed.name or "Unit", state.names_taken(game))
    fresh: Stats = {
        "damage": 0,
        "exhausted": False,
        "stationed": False,
        "orientation": not ready,
    }
    unit = state.Unit(owner=player, card=typed.name, gear=list(typed.gear), own=fresh)
    game["units"][name] = unit
    restat(call, unit, stats)
    deployed = state.personnel(call.state, call.rules)[name]
    if is_down(deployed):
        raise BadInput(f"{name} would have no HP left; check its stats.")
    changes = [Change(name, "not in play", view.condition(deployed))]
    reminders += texts.of_piece(call.state, name)
    return Result(f"{player} deploys {name}.", changes, data={"unit": name}, reminders=reminders)


def _pick_unit(call: Call, game: StrikeState, out: Callable[[Personnel], str]) -> Personnel:
    units = state.personnel(call.state, call.rules)
    options = [
        Option(name, view.label(units[name], player), out=out(units[name]))
        for player in state.shift_first(game)
        for name in state.units_of(game, player)
    ]
    unit = units[pick_piece(call, UNIT, options, "unit in play", state.on_shift(game))]
    if out(unit):
        raise BadInput(out(unit))
    return unit


def equip(call: Call) -> Result:
    """Give a unit a piece of gear. `strike card --gear` describes new gear."""
    game = under_way(call, STRIKE)
    before = state.personnel(call.state, call.rules)
    unit = _pick_unit(call, game, lambda unit: "")
    known = state.library(call.state).gear
    options = [Option(name, f"{name}  {cards.written(stats)}") for name, stats in known.items()]
    gear = call.pick(GEAR, options, "gear", seat=game["units"][unit.name]["owner"])
    game["units"][unit.name]["gear"].append(gear)
    reminders = texts.of_piece(call.state, unit.name)
    verdict = f"{state.with_owner(game, unit.name)} takes up {gear}."
    return restated(call, game, before, verdict)._replace(reminders=reminders)


def _set_stationed(call: Call, stationed: bool) -> Result:
    game = under_way(call, STRIKE)
    word = "stationed" if stationed else "unstationed"

    def already(unit: Personnel) -> str:
        return (
            f"{state.with_owner(game, unit.name)} is already {word}."
            if unit.stationed == stationed
            else ""
        )

    unit = _pick_unit(call, game, already)
    game["units"][unit.name]["own"]["stationed"] = stationed
    return Result(
        f"{state.with_owner(game, unit.name)} is {word}.",
        in_verdict(view.unit_changes(unit, unit._replace(stationed=stationed))),
        reminders=texts.of_piece(call.state, unit.name),
    )


def station(call: Call) -> Result:
    """Station a unit: it can block, and cannot strike."""
    return _set_stationed(call, True)


def unstation(call: Call) -> Result:
    """Take a unit off its station."""
    return _set_stationed(call, False)


COMMANDS = (
    Command(
        "strike.deploy",
        deploy,
        'strike deploy Ann "Junior Watchman + Weston SMG" --ready',
        (PLAYER, CARD, READY, COPY),
        key="d",
    ),
    Command("strike.station", station, "strike station watchman", (UNIT,), key="a"),
    Command("strike.unstation", unstation, "strike unstation watchman", (UNIT,), key="A"),
    Command("strike.equip", equip, 'strike equip ranger "Hacking Device"', (UNIT, GEAR), key="e"),
)

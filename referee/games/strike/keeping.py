"""The commands that keep the table between strikes."""

from collections.abc import Callable

from referee.core import values
from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way, under_way
from referee.core.copies import COPY, new_copy
from referee.core.display import shortened
from referee.core.errors import BadInput
from referee.core.fields import Field, Form, Option, choice, named, switch
from referee.core.names import distinct, folded, in_order, matches, suggestion
from referee.core.result import Change, Result, changed
from referee.games.strike import cards, state, view
from referee.games.strike.cardbox import CARD_FILE, load_given
from referee.games.strike.notation import Typed, read_unit
from referee.games.strike.rules import Personnel, is_down
from referee.games.strike.state import PLAYER, Table

FIRST = named("first", "The player who begins")
SECOND = named("second", "The other player")
CARD = Field("unit", "The card, with any gear and stats", str, Form.ARGUMENT)
READY = switch("ready", "Is it ready at once, with no ORIENTATION?")
UNIT = named("unit", "Which unit?")
GEAR = named("gear", "Which gear?")
NAME = Field("name", "The Facility's name", cards.card_name, Form.ARGUMENT)
INTEGRITY = Field("integrity", "Its Integrity", values.positive_stat)
SITE = named("facility", "Which Facility grants it?")
TO = named("unit", "To which unit? (none: to all)")
ADDS = [Field(key, f"{key.upper()} to add", values.modifier) for key in cards.NUMBERS]
TRAIT = choice("trait", "A trait to add", cards.TRAITS)
OFF = switch("off", "Lift it")
_ALL = "all"


def start(call: Call) -> Result:
    """Begin a tracked game between two players. The first named has the first shift."""
    make_way(call, "strike")
    order = [call.ask(FIRST), call.ask(SECOND)]
    distinct(order, "players")
    reminders = load_given(call)
    players = {name: state.Player(heat=0, hack=0, lockdown=False) for name in order}
    table = Table(
        order=order, players=players, shift=1, units={}, facilities={}, fallen={}, over=False
    )
    call.put("strike", table)
    reminders.append("Next, deploy each player's Personnel.")
    return Result(
        f"A new game: {order[0]} against {order[1]}. {order[0]} begins.", reminders=reminders
    )


def _taken(table: Table) -> list[str]:
    return [*table["units"], *table["facilities"], *table["fallen"], *table["order"], "reactor"]


def deploy(call: Call) -> Result:
    """Put Personnel into play, under ORIENTATION unless --ready.

    A card that is not known yet needs both its stats: "Plant Director atk=1 hp=4".
    """
    table: Table = under_way(call, "strike")
    player = state.pick_player(call, table)
    library = cards.library(call.state)

    def read(raw: object) -> Typed:
        typed = read_unit(raw, library.cards, library.gear)
        gear = tuple(call.match(piece, list(library.gear), "gear") for piece in typed.gear)
        if not typed.name:
            return typed._replace(gear=gear)
        if {"atk", "hp"} <= typed.stats.keys() and not matches(typed.name, library.cards):
            return Typed(cards.card_name(typed.name), gear, typed.stats)
        if not matches(typed.name, library.cards):
            miss = f"No card matches {values.quoted(typed.name)}."
            near = suggestion(typed.name, library.cards, "")
            new = f'Add one as "{shortened(typed.name, 30)} atk=1 hp=2".'
            raise BadInput(" ".join(filter(None, (miss, near, new))))
        return Typed(call.match(typed.name, list(library.cards), "card"), gear, typed.stats)

    options = [Option(name) for name in list(library.cards)[:30]]
    other = "Type a card with its gear, or a new one: Plant Director atk=1 hp=4"
    typed = call.ask(Field(CARD.name, "Which card?", read, CARD.form), options=options, other=other)
    ready = call.ask(READY, False)
    stats, reminders = dict(typed.stats), []
    if typed.name and typed.name not in library.cards:
        printed = {key: stats.pop(key) for key in cards.PRINTED if key in stats}
        state.own_cards(call)["card"][typed.name] = printed
        reminders.append(f"{typed.name} is a new card; `strike cards --save FILE` keeps it.")
    name = new_copy(call, "strike", typed.name or "Unit", _taken(table))
    fresh: state.Stats = {
        "damage": 0,
        "exhausted": False,
        "stationed": False,
        "orientation": not ready,
    }
    unit = state.Unit(owner=player, card=typed.name, gear=list(typed.gear), own=fresh)
    table["units"][name] = unit
    state.restat(call, unit, stats)
    deployed = state.personnel(call.state, call.rules)[name]
    if is_down(deployed):
        raise BadInput(f"{name} would have no HP left; check its stats.")
    changes = [Change(name, "not in play", view.condition(deployed))]
    return Result(f"{player} deploys {name}.", changes, data={"unit": name}, reminders=reminders)


def _pick_unit(call: Call, table: Table, out: Callable[[Personnel], str]) -> Personnel:
    units = state.personnel(call.state, call.rules)
    options = [
        Option(name, view.label(units[name], player), out=out(units[name]))
        for player in state.shift_first(table)
        for name in state.units_of(table, player)
    ]
    unit = units[call.pick(UNIT, options, "unit in play")]
    if out(unit):
        raise BadInput(out(unit))
    return unit


def restated(call: Call, table: Table, before: dict[str, Personnel], verdict: str) -> Result:
    """The result of anything that may have changed units' stats, and so may have killed some."""
    changes = []
    for name, unit in state.personnel(call.state, call.rules).items():
        changes += view.unit_changes(before[name], unit)
    buried, steps, _ = state.bury(call, table)
    return Result(verdict, changes + buried, steps)


def equip(call: Call) -> Result:
    """Give a unit a piece of gear. `strike card --gear` describes new gear."""
    table: Table = under_way(call, "strike")
    before = state.personnel(call.state, call.rules)
    unit = _pick_unit(call, table, lambda unit: "")
    known = cards.library(call.state).gear
    gear = call.pick(
        GEAR, [Option(n, f"{n}  {cards.written(s)}") for n, s in known.items()], "gear"
    )
    table["units"][unit.name]["gear"].append(gear)
    return restated(call, table, before, f"{unit.name} takes up {gear}.")


def _post(call: Call, stationed: bool) -> Result:
    table: Table = under_way(call, "strike")
    word = "stationed" if stationed else "unstationed"
    unit = _pick_unit(
        call, table, lambda u: f"{u.name} is already {word}." * (u.stationed == stationed)
    )
    table["units"][unit.name]["own"]["stationed"] = stationed
    return Result(
        f"{unit.name} is {word}.", view.unit_changes(unit, unit._replace(stationed=stationed))
    )


def station(call: Call) -> Result:
    """Station a unit: it can block, and cannot strike."""
    return _post(call, True)


def unstation(call: Call) -> Result:
    """Take a unit off its station."""
    return _post(call, False)


def shift(call: Call) -> Result:
    """End one player's shift and begin the other's."""
    table: Table = under_way(call, "strike")
    before = state.personnel(call.state, call.rules)
    ending, beginning = state.shift_first(table)
    lifted = changed(f"{ending}'s LOCKDOWN", table["players"][ending]["lockdown"], False)
    table["players"][ending]["lockdown"] = False
    for unit in table["units"].values():
        unit["own"]["orientation" if unit["owner"] == ending else "exhausted"] = False
    table["shift"] += 1
    result = restated(call, table, before, f"{ending}'s shift ends and {beginning}'s begins.")
    why = f"{ending}'s LOCKDOWN and ORIENTATION end; {beginning}'s Personnel become ready."
    return result._replace(
        changes=[*lifted, *result.changes],
        steps=[call.rules.step("KR8", why)],
        data={"shift": table["shift"], "on_shift": beginning},
    )


def facility(call: Call) -> Result:
    """Put a Facility into play."""
    table: Table = under_way(call, "strike")
    player = state.pick_player(call, table)
    name = new_copy(call, "strike", call.ask(NAME), _taken(table), bare=True)
    integrity = call.ask(INTEGRITY)
    table["facilities"][name] = state.Site(owner=player, integrity=integrity, grants=[])
    changes = [Change(name, "not in play", f"Integrity {integrity}")]
    return Result(f"{player} builds {name}.", changes, data={"facility": name})


def grant(call: Call) -> Result:
    """Say what a Facility GRANTS to one unit, or to all its owner's. It ends with the Facility."""
    table: Table = under_way(call, "strike")
    before = state.personnel(call.state, call.rules)
    name = call.pick(SITE, [Option(name) for name in in_order(table["facilities"])], "Facility")
    site = table["facilities"][name]
    names = state.units_of(table, site["owner"])
    to = call.ask(
        TO._replace(
            parse=lambda raw: _ALL if folded(str(raw)) == _ALL else call.match(raw, names, "unit")
        ),
        _ALL,
        text="To whom?",
        options=[Option(_ALL, f"All of {site['owner']}'s Personnel", "a"), *map(Option, names)],
    )
    adds = call.some([*ADDS, TRAIT])
    if "trait" in adds:
        adds[adds.pop("trait")] = True
    given = state.Grant(adds=adds) if to == _ALL else state.Grant(adds=adds, to=to)
    site["grants"].append(given)
    return restated(call, table, before, f"{name} GRANTS {view.granted(given)}.")


def lockdown(call: Call) -> Result:
    """Put a player under LOCKDOWN until their next Shift End."""
    table: Table = under_way(call, "strike")
    player = state.pick_player(call, table)
    held, locked = table["players"][player], not call.value(OFF, False)
    changes = changed(f"{player}'s LOCKDOWN", held["lockdown"], locked)
    held["lockdown"] = locked
    if not locked:
        return Result(f"{player}'s LOCKDOWN is lifted.", changes)
    why = f"Until {player}'s next Shift End nothing of theirs can be struck or take HACK counters."
    return Result(
        f"{player} is under LOCKDOWN.",
        changes,
        [call.rules.step("K4", why)],
        reminders=[f"It costs {player} this shift's Power Order."],
    )


def end(call: Call) -> Result:
    """Finish the game and sum it up."""
    table: Table = finish(call, "strike")
    return Result(f"Game over. {'; '.join(view.score(table, name) for name in table['order'])}.")


COMMANDS = (
    Command("strike.shift", shift, "strike shift", key="t", label="end shift"),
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
    Command(
        "strike.facility",
        facility,
        "strike facility Ann Armory --integrity 4",
        (PLAYER, NAME, INTEGRITY, COPY),
        key="f",
    ),
    Command(
        "strike.grant",
        grant,
        "strike grant Armory watchman --hp 1",
        (SITE, TO, *ADDS, TRAIT),
        key="r",
    ),
    Command("strike.lockdown", lockdown, "strike lockdown Ann", (PLAYER, OFF), key="k"),
    Command(
        "strike.start", start, "strike start Ann Bo", (FIRST, SECOND, *CARD_FILE, AGAIN), key="S"
    ),
    Command("strike.end", end, "strike end", key="E"),
)

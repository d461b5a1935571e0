"""Putting Personnel and Facilities into play, and changing them between strikes."""

from collections.abc import Callable
from functools import partial

from referee.core import values
from referee.core.command import begun, command, under_way
from referee.core.display import shortened
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import Field, Inputs, Option, Syntax, Takes, choice, named, number, switch
from referee.core.form import COPY, Form, ask_copy, copy_name
from referee.core.result import Change, Result, in_verdict
from referee.core.table import Table
from referee.core.values import folded, match, matches, suggestion
from referee.games.strike import cards, menus, state, view
from referee.games.strike.cards import Stats, Typed, read_stored, read_unit
from referee.games.strike.menus import NEW, PLAYER, UNTIL
from referee.games.strike.rules import Personnel
from referee.games.strike.state import STRIKE

CARD = Field("unit", "The card, with any gear and stats", str, Syntax.ARGUMENT, takes=Takes.NAME)
READY = switch("ready", "Is it ready at once, with no ORIENTATION?")
UNIT = named("unit", "Which unit?")
GEAR = named("gear", "Which gear?")
NAME = Field("name", "The Facility's name", cards.card_name, Syntax.ARGUMENT, takes=Takes.NAME)
INTEGRITY = number("integrity", "Its Integrity", values.positive_stat)
SITE = named("facility", "Which Facility grants it?")
TO = named("unit", "To which unit? (none: to all)")
ADDS = {key: number(key, f"{key.upper()} to add", values.modifier) for key in cards.NUMBERS}
_TRAIT = choice("trait", "A trait to add", cards.TRAITS)
TRAIT = _TRAIT._replace(parse=lambda raw: _TRAIT.parse(cards.SYNONYMS.get(folded(str(raw)), raw)))
_ALL = "all"


def with_deaths(table: Table, before: dict[str, Personnel], result: Result) -> Result:
    """Add to a result what has changed in the units of `before`, and who has died of it (KR7)."""
    units, changes = state.personnel(table.state, table.rules), list(result.changes)
    for name, unit in before.items():
        changes += view.unit_changes(unit, units[name]) if name in units else []
    for name, unit in units.items():
        if unit.is_down():
            game = begun(table, STRIKE)
            changes.append(state.destroy(game, name))
            why = f"{name}'s HP no longer exceeds its {unit.damage} damage: it dies."
            said = f"{state.with_owner(game, name)} is destroyed."
            result = view.followed_by(result, said, table.rules.step("KR7", why))
    return result._replace(changes=changes)


def ask_deploy(form: Form) -> None:
    ready = form.offer(READY, "!", "under ORIENTATION" if form.value(READY) else "ready at once")
    player, library = menus.pick_player(form), state.library(form.state)

    def read(raw: object) -> Typed:
        typed = read_unit(raw, library.cards, library.gear)
        if typed.name and not (typed.has_both_stats or matches(typed.name, library.cards)):
            miss = f"No card matches {values.quoted(typed.name)}."
            near = suggestion(typed.name, library.cards, "")
            new = f'Add one as "{shortened(typed.name, 30)} atk=1 hp=2".'
            raise BadInput(" ".join(filter(None, (miss, near, new))))
        return menus.whole_card(form, typed, is_quick=False)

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


@command(
    "strike.deploy",
    'Ann "Junior Watchman + Weston SMG" --ready',
    (PLAYER, CARD, READY, COPY),
    key="d",
    ask=ask_deploy,
)
def deploy(table: Table, inputs: Inputs) -> Result:
    """Put Personnel into play, under ORIENTATION unless it is ready at once.

    A card that is not known yet needs both its stats: "Plant Director atk=1 hp=4".
    """
    game, library = under_way(table, STRIKE), state.library(table.state)
    player, typed = menus.player_in(game, inputs), read_stored(inputs[CARD])
    reminders: list[str] = []
    card, gear = library.spelling(typed.name), library.whole_gear(typed.gear)
    stats = dict(typed.stats)
    if card and card not in library.cards:
        if not typed.has_both_stats:
            raise BadInput(f"No card matches {values.quoted(card)}.")
        printed = {key: stats.pop(key) for key in cards.PRINTED if key in stats}
        state.own_cards(table)["card"][card] = printed
        saving = Remedy("keep it in a file", "strike.cards", "--save FILE")
        reminders.append(Advice(f"{card} is a new card.", saving))
    name = copy_name(inputs, state.names_taken(game))
    own: Stats = {"damage": 0, "exhausted": False, "stationed": False}
    own["orientation"] = not inputs[READY]
    own |= state.teach(table, card, stats)
    game["units"][name] = state.Unit(owner=player, card=card, gear=list(gear), own=own)
    deployed = state.personnel(table.state, table.rules, only=name)[name]
    if deployed.is_down():
        raise BadInput(f"{name} would have no HP left; check its stats.")
    return Result(
        f"{player} deploys {' + '.join([name, *gear])}.",
        [Change(name, "not in play", view.condition(deployed))],
        data={"unit": name},
        reminders=reminders + view.card_texts(table.state, name),
    )


def _pick_unit(form: Form, out: Callable[[Personnel], str]) -> str:
    game, units = under_way(form, STRIKE), state.personnel(form.state, form.rules)
    menu = menus.lines(game, units.values(), out)
    return menus.pick_piece(form, UNIT, menu, "unit in play", seat=state.on_shift(game))


def _already(stationed: bool, unit: Personnel) -> str:
    """Why a unit cannot be stationed or unstationed, if it cannot."""
    word = "stationed" if stationed else "unstationed"
    return f"{unit.name} is already {word}." if unit.stationed == stationed else ""


def ask_station(form: Form, stationed: bool = True) -> None:
    _pick_unit(form, partial(_already, stationed))


def _set_stationed(table: Table, inputs: Inputs, stationed: bool) -> Result:
    game, units = under_way(table, STRIKE), state.personnel(table.state, table.rules)
    unit = units[inputs.among(UNIT, units, "unit in play")]
    title = state.with_owner(game, unit.name)
    if already := _already(stationed, unit._replace(name=title)):
        raise BadInput(already)
    game["units"][unit.name]["own"]["stationed"] = stationed
    return Result(
        f"{title} is {'stationed' if stationed else 'unstationed'}.",
        in_verdict(view.unit_changes(unit, unit._replace(stationed=stationed))),
        reminders=view.card_texts(table.state, unit.name),
    )


@command("strike.station", "watchman", (UNIT,), key="a", ask=ask_station)
def station(table: Table, inputs: Inputs) -> Result:
    """Station a unit: it can block, and cannot strike."""
    return _set_stationed(table, inputs, True)


@command(
    "strike.unstation", "watchman", (UNIT,), key="A", ask=partial(ask_station, stationed=False)
)
def unstation(table: Table, inputs: Inputs) -> Result:
    """Take a unit off its station."""
    return _set_stationed(table, inputs, False)


def ask_equip(form: Form) -> None:
    unit = _pick_unit(form, lambda unit: "")
    known = state.library(form.state).gear
    options = [Option(name, f"{name}  {cards.written(stats)}") for name, stats in known.items()]
    form.pick(GEAR, options, "gear", seat=STRIKE.of(form.state)["units"][unit]["owner"])


@command("strike.equip", 'ranger "Hacking Device"', (UNIT, GEAR), key="e", ask=ask_equip)
def equip(table: Table, inputs: Inputs) -> Result:
    """Give a unit a piece of gear.

    `strike card --gear` describes new gear.
    """
    game = under_way(table, STRIKE)
    before = state.personnel(table.state, table.rules)
    name = inputs.among(UNIT, before, "unit in play")
    gear = inputs.among(GEAR, state.library(table.state).gear, "gear")
    state.add_to(game["units"][name]["gear"], gear, "pieces of gear")
    verdict = f"{state.with_owner(game, name)} takes up {gear}."
    return with_deaths(table, before, Result(verdict, reminders=view.card_texts(table.state, name)))


def ask_facility(form: Form) -> None:
    player, known = menus.pick_player(form), state.library(form.state).facilities
    form.value(NEW)
    title = form.ask(
        NAME.reading(lambda raw: menus.known_or_new(form, raw, known)),
        options=[Option(name, f"{name}  {view.facility_card(known[name])}") for name in known],
        other="Type another Facility's name" if known else "",
        seat=player,
    )
    if known and title not in known:
        form.reminders.append(f"{title} is a new Facility, with no GRANTS of its own.")
    ask_copy(form, STRIKE, title, state.names_taken(STRIKE.of(form.state)), bare=True)
    if "integrity" in known.get(title, {}):
        form.value(INTEGRITY)
    else:
        form.ask(INTEGRITY)


@command(
    "strike.facility",
    "Ann Armory --integrity 4",
    (PLAYER, NAME, INTEGRITY, NEW, COPY),
    key="f",
    ask=ask_facility,
)
def facility(table: Table, inputs: Inputs) -> Result:
    """Put a Facility into play. One from a card file brings its own Integrity and GRANTS."""
    game = under_way(table, STRIKE)
    before, player = state.personnel(table.state, table.rules), menus.player_in(game, inputs)
    card = state.library(table.state).facilities.get(inputs[NAME], {})
    name = copy_name(inputs, state.names_taken(game), bare=True)
    integrity = inputs.get(INTEGRITY) or card.get("integrity") or inputs[INTEGRITY]
    grants = [state.Grant(adds=dict(card["grants"]))] if card.get("grants") else []
    game["facilities"][name] = state.Site(owner=player, integrity=integrity, grants=grants)
    granting = "".join(f" It GRANTS {view.granted(grant)}." for grant in grants)
    result = Result(
        f"{player} builds {name}, with Integrity {integrity}.{granting}",
        [Change(name, "not in play", f"Integrity {integrity}")],
        data={"facility": name},
        reminders=view.card_texts(table.state, name),
    )
    return with_deaths(table, before, result)


def ask_grant(form: Form) -> None:
    game = under_way(form, STRIKE)
    sites = menus.lines(game, state.facilities_of(game, *game["order"]))
    owner = game["facilities"][menus.pick_piece(form, SITE, sites, "Facility")]["owner"]
    names, units = state.units_of(game, owner), state.personnel(form.state, form.rules)

    def read(raw: object) -> str:
        return _ALL if folded(str(raw)) == _ALL else match(str(raw), names, "unit")

    everyone = Option(_ALL, f"All of {owner}'s Personnel", "0")
    menu = menus.keyed(form, [everyone, *menus.lines(game, [units[name] for name in names])])
    form.ask(TO.reading(read), _ALL, text="To whom?", options=menu, seat=owner)
    menus.offer_until(form, game)
    form.some([*ADDS.values(), TRAIT])


@command(
    "strike.grant",
    "Armory watchman --hp 1",
    (SITE, TO, *ADDS.values(), TRAIT, UNTIL),
    key="r",
    label="GRANT",
    ask=ask_grant,
)
def grant(table: Table, inputs: Inputs) -> Result:
    """Record a bonus that a Facility GRANTS, to one unit or to all of its owner's units.

    With --until it ends by itself at that player's next Shift End.
    """
    game = under_way(table, STRIKE)
    before = state.personnel(table.state, table.rules)
    name = inputs.among(SITE, game["facilities"], "Facility")
    site = game["facilities"][name]
    given = state.Grant(adds={key: inputs[add] for key, add in ADDS.items() if inputs.has(add)})
    if inputs.has(TRAIT):
        given["adds"][inputs[TRAIT]] = True
    if inputs.get(TO, _ALL) != _ALL:
        given["to"] = inputs.among(TO, state.units_of(game, site["owner"]), "unit")
    if until := menus.last_shift(game, inputs):
        given["until"] = until
    state.add_to(site["grants"], given, "GRANTS")
    verdict = f"{state.with_owner(game, name)} GRANTS {view.granted(given)}."
    return with_deaths(table, before, Result(verdict, reminders=view.card_texts(table.state, name)))

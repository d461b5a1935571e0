"""Facilities and what they GRANT: `facility` and `grant`."""

from referee.core import values
from referee.core.command import Command, under_way
from referee.core.fields import (
    Field,
    Inputs,
    Option,
    Syntax,
    Takes,
    choice,
    named,
    number,
)
from referee.core.form import COPY, Form, ask_copy, copy_name
from referee.core.names import folded, match
from referee.core.result import Change, Result
from referee.core.table import Table
from referee.games.strike import cards, menus, state, view
from referee.games.strike.cards import Stats
from referee.games.strike.commands.effects import UNTIL, last_shift, offer_until, restated
from referee.games.strike.commands.library import NEW, known_or_new
from referee.games.strike.menus import PLAYER, pick_player, player_in
from referee.games.strike.state import STRIKE

NAME = Field("name", "The Facility's name", cards.card_name, Syntax.ARGUMENT, takes=Takes.NAME)
INTEGRITY = number("integrity", "Its Integrity", values.positive_stat)
SITE = named("facility", "Which Facility grants it?")
TO = named("unit", "To which unit? (none: to all)")
ADDS = {key: number(key, f"{key.upper()} to add", values.modifier) for key in cards.NUMBERS}
_TRAIT = choice("trait", "A trait to add", cards.TRAITS)
TRAIT = _TRAIT._replace(parse=lambda raw: _TRAIT.parse(cards.SYNONYMS.get(folded(str(raw)), raw)))
_ALL = "all"


def ask_facility(form: Form) -> None:
    player, known = pick_player(form), state.library(form.state).facilities
    is_new = form.value(NEW)

    def read(raw: object) -> str:
        return known_or_new(cards.card_name(raw), known, is_new=bool(is_new))

    title = form.ask(
        NAME.reading(read),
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


def facility(table: Table, inputs: Inputs) -> Result:
    """Put a Facility into play. One from a card file brings its own Integrity and GRANTS."""
    game = under_way(table, STRIKE)
    before, player = state.personnel(table.state, table.rules), player_in(game, inputs)
    card = state.library(table.state).facilities.get(inputs[NAME], {})
    name = copy_name(inputs, state.names_taken(game), bare=True)
    integrity = inputs.get(INTEGRITY) or card.get("integrity") or inputs[INTEGRITY]
    grants = [state.Grant(adds=dict(card["grants"]))] if card.get("grants") else []
    game["facilities"][name] = state.Site(owner=player, integrity=integrity, grants=grants)
    granting = "".join(f" It GRANTS {view.granted(grant)}." for grant in grants)
    result = restated(
        table, game, before, f"{player} builds {name}, with Integrity {integrity}.{granting}"
    )
    built = Change(name, "not in play", f"Integrity {integrity}")
    return result._replace(
        changes=[built, *result.changes],
        data={"facility": name},
        reminders=view.of_piece(table.state, name),
    )


def ask_grant(form: Form) -> None:
    game = under_way(form, STRIKE)

    def sites(player: str) -> list[Option]:
        return [menus.facility_option(game, name) for name in state.facilities_of(game, player)]

    owner = game["facilities"][menus.pick_piece(form, SITE, sites, "Facility")]["owner"]
    names, units = state.units_of(game, owner), state.personnel(form.state, form.rules)

    def read(raw: object) -> str:
        return _ALL if folded(str(raw)) == _ALL else match(str(raw), names, "unit")

    options = [Option(_ALL, f"All of {owner}'s Personnel", "0")]
    options += [Option(name, view.label(units[name], owner)) for name in names]
    form.ask(
        TO.reading(read), _ALL, text="To whom?", options=menus.keyed(form, options), seat=owner
    )
    offer_until(form, game)
    form.some([*ADDS.values(), TRAIT])


def grant(table: Table, inputs: Inputs) -> Result:
    """Record a bonus that a Facility GRANTS, to one unit or to all of its owner's units.

    With --until it ends by itself at that player's next Shift End.
    """
    game = under_way(table, STRIKE)
    before = state.personnel(table.state, table.rules)
    name = inputs.among(SITE, game["facilities"], "Facility")
    site, to, until = game["facilities"][name], inputs.get(TO, _ALL), last_shift(game, inputs)
    if to != _ALL:
        inputs.among(TO, state.units_of(game, site["owner"]), "unit")
    adds: Stats = {key: inputs[field] for key, field in ADDS.items() if inputs.has(field)}
    if inputs.has(TRAIT):
        adds[inputs[TRAIT]] = True
    given = state.Grant(adds=adds) if to == _ALL else state.Grant(adds=adds, to=to)
    if until:
        given["until"] = until
    state.add_to(site["grants"], given, "GRANTS")
    verdict = f"{state.with_owner(game, name)} GRANTS {view.granted(given)}."
    return restated(table, game, before, verdict)._replace(
        reminders=view.of_piece(table.state, name)
    )


COMMANDS = (
    Command(
        "strike.facility",
        facility,
        "strike facility Ann Armory --integrity 4",
        (PLAYER, NAME, INTEGRITY, NEW, COPY),
        key="f",
        ask=ask_facility,
    ),
    Command(
        "strike.grant",
        grant,
        "strike grant Armory watchman --hp 1",
        (SITE, TO, *ADDS.values(), TRAIT, UNTIL),
        key="r",
        label="GRANT",
        ask=ask_grant,
    ),
)

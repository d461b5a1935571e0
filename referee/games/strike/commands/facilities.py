"""Facilities and what they GRANT: `facility` and `grant`."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.copies import COPY, new_copy
from referee.core.fields import (
    Field,
    Option,
    Syntax,
    Takes,
    choice,
    named,
    number,
)
from referee.core.names import among, folded, in_order, matches
from referee.core.result import Change, Result
from referee.games.strike import cards, menus, state, texts, view
from referee.games.strike.cards import Stats
from referee.games.strike.commands.aftermath import restated
from referee.games.strike.commands.durations import UNTIL, last_shift
from referee.games.strike.menus import PLAYER, pick_player
from referee.games.strike.state import STRIKE

NAME = Field("name", "The Facility's name", cards.card_name, Syntax.ARGUMENT, takes=Takes.NAME)
INTEGRITY = number("integrity", "Its Integrity", values.positive_stat)
SITE = named("facility", "Which Facility grants it?")
TO = named("unit", "To which unit? (none: to all)")
ADDS = {key: number(key, f"{key.upper()} to add", values.modifier) for key in cards.NUMBERS}
_TRAIT = choice("trait", "A trait to add", cards.TRAITS)
TRAIT = _TRAIT._replace(parse=lambda raw: _TRAIT.parse(cards.SYNONYMS.get(folded(str(raw)), raw)))
_ALL = "all"


def facility(call: Call) -> Result:
    """Put a Facility into play. One from a card file brings its own Integrity and GRANTS."""
    game = under_way(call, STRIKE)
    before = state.personnel(call.state, call.rules)
    player = pick_player(call, game)
    known = state.library(call.state).facilities

    def read(raw: object) -> str:
        typed = cards.card_name(raw)
        fitting = matches(typed, known)
        if call.flagged(INTEGRITY) or call.exact_names:  # then it may well be a new one
            fitting = [name for name in fitting if folded(name) == folded(typed)]
        return among(typed, fitting) if fitting else typed

    options = [Option(name, f"{name}  {view.facility_card(known[name])}") for name in known]
    other = "Type another Facility's name" if known else ""
    title = call.ask(NAME._replace(parse=read), options=options, other=other, seat=player)
    card = known.get(title, {})
    name = new_copy(call, state.STARTED_BY, title, state.names_taken(game), bare=True)
    if "integrity" in card:
        integrity = call.value(INTEGRITY, card["integrity"])
    else:
        integrity = call.ask(INTEGRITY)
    grants = [state.Grant(adds=dict(card["grants"]))] if card.get("grants") else []
    game["facilities"][name] = state.Site(owner=player, integrity=integrity, grants=grants)
    granting = "".join(f" It GRANTS {view.granted(grant)}." for grant in grants)
    result = restated(call, game, before, f"{player} builds {name}.{granting}")
    built = Change(name, "not in play", f"Integrity {integrity}")
    return result._replace(
        changes=[built, *result.changes],
        data={"facility": name},
        reminders=texts.of_piece(call.state, name),
    )


def grant(call: Call) -> Result:
    """Record a bonus that a Facility GRANTS, to one unit or to all of its owner's units.

    With --until it ends by itself at that player's next Shift End.
    """
    game = under_way(call, STRIKE)
    before = state.personnel(call.state, call.rules)
    sites = [menus.facility_option(game, name) for name in in_order(game["facilities"])]
    name = menus.pick_piece(call, SITE, sites, "Facility")
    site = game["facilities"][name]
    names = state.units_of(game, site["owner"])

    def read(raw: object) -> str:
        return _ALL if folded(str(raw)) == _ALL else call.match(raw, names, "unit")

    units = [Option(unit, view.label(before[unit], site["owner"])) for unit in names]
    options = menus.keyed(call, [Option(_ALL, f"All of {site['owner']}'s Personnel", "0"), *units])
    field = TO._replace(parse=read)
    menus.settle_ambiguity(call, field, options)
    to = call.ask(field, _ALL, text="To whom?", options=options, seat=site["owner"])
    until = last_shift(call, game)
    wanted = call.some([*ADDS.values(), TRAIT])
    adds: Stats = {key: wanted[field] for key, field in ADDS.items() if wanted.has(field)}
    if wanted.has(TRAIT):
        adds[wanted[TRAIT]] = True
    given = state.Grant(adds=adds) if to == _ALL else state.Grant(adds=adds, to=to)
    if until:
        given["until"] = until
    site["grants"].append(given)
    verdict = f"{state.with_owner(game, name)} GRANTS {view.granted(given)}."
    return restated(call, game, before, verdict)._replace(
        reminders=texts.of_piece(call.state, name)
    )


COMMANDS = (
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
        (SITE, TO, *ADDS.values(), TRAIT, UNTIL),
        key="r",
    ),
)

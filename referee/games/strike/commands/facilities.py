"""Facilities and what they GRANT: `facility` and `grant`."""

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.copies import COPY, new_copy
from referee.core.fields import (
    Field,
    Form,
    Option,
    Takes,
    choice,
    named,
    number,
)
from referee.core.names import folded, in_order
from referee.core.result import Change, Result
from referee.games.strike import cards, state, view
from referee.games.strike.cards import Stats
from referee.games.strike.commands.aftermath import restated
from referee.games.strike.participants import (
    PLAYER,
    pick_player,
)
from referee.games.strike.state import STRIKE

NAME = Field("name", "The Facility's name", cards.card_name, Form.ARGUMENT, takes=Takes.NAME)
INTEGRITY = number("integrity", "Its Integrity", values.positive_stat)
SITE = named("facility", "Which Facility grants it?")
TO = named("unit", "To which unit? (none: to all)")
ADDS = {key: number(key, f"{key.upper()} to add", values.modifier) for key in cards.NUMBERS}
TRAIT = choice("trait", "A trait to add", cards.TRAITS)
_ALL = "all"


def facility(call: Call) -> Result:
    """Put a Facility into play."""
    table = under_way(call, STRIKE)
    player = pick_player(call, table)
    name = new_copy(
        call, STRIKE.name, call.ask(NAME, seat=player), state.names_taken(table), bare=True
    )
    integrity = call.ask(INTEGRITY)
    table["facilities"][name] = state.Site(owner=player, integrity=integrity, grants=[])
    changes = [Change(name, "not in play", f"Integrity {integrity}")]
    return Result(f"{player} builds {name}.", changes, data={"facility": name})


def grant(call: Call) -> Result:
    """Say what a Facility GRANTS to one unit, or to all its owner's. It ends with the Facility."""
    table = under_way(call, STRIKE)
    before = state.personnel(call.state, call.rules)
    name = call.pick(SITE, [Option(name) for name in in_order(table["facilities"])], "Facility")
    site = table["facilities"][name]
    names = state.units_of(table, site["owner"])

    def read(raw: object) -> str:
        return _ALL if folded(str(raw)) == _ALL else call.match(raw, names, "unit")

    options = [Option(_ALL, f"All of {site['owner']}'s Personnel", "a"), *map(Option, names)]
    to = call.ask(
        TO._replace(parse=read), _ALL, text="To whom?", options=options, seat=site["owner"]
    )
    wanted = call.some([*ADDS.values(), TRAIT])
    adds: Stats = {key: wanted[field] for key, field in ADDS.items() if wanted.has(field)}
    if wanted.has(TRAIT):
        adds[wanted[TRAIT]] = True
    given = state.Grant(adds=adds) if to == _ALL else state.Grant(adds=adds, to=to)
    site["grants"].append(given)
    return restated(call, table, before, f"{name} GRANTS {view.granted(given)}.")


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
        (SITE, TO, *ADDS.values(), TRAIT),
        key="r",
    ),
)

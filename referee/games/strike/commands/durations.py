"""GRANTS and changes of stats that last until a Shift End."""

from referee.core.explain import Step
from referee.core.fields import Inputs, Option, Syntax, named
from referee.core.form import Form
from referee.core.names import match
from referee.core.result import Change, changed
from referee.core.table import Table
from referee.games.strike import state, view
from referee.games.strike.menus import player_options
from referee.games.strike.state import StrikeState

UNTIL = named("until", "It lasts until this player's next Shift End", Syntax.OPTION)._replace(
    metavar="PLAYER"
)


def offer_until(form: Form, game: StrikeState) -> str | None:
    """The player at whose next Shift End a change is to end, if the referee names one."""
    options = [
        each._replace(label=f"{each.value}'s, shift {state.next_shift_of(game, each.value)}")
        for each in player_options(game)
    ]
    player = form.offer(
        UNTIL.reading(lambda raw: raw and match(str(raw), game["order"], "player")),
        "~",
        "until a Shift End",
        text="Until whose Shift End?",
        options=[*options, Option("", "It does not end", "0")],
        suggested=state.on_shift(game),
    )
    form.keep(UNTIL, player or None)
    return player or None


def last_shift(game: StrikeState, inputs: Inputs) -> int | None:
    """The shift with which a change is to end, if it is to."""
    if not inputs.has(UNTIL):
        return None
    return state.next_shift_of(game, inputs.among(UNTIL, game["order"], "player"))


def expire(table: Table, game: StrikeState) -> tuple[list[Change], list[Step]]:
    """End whatever was to last until the end of the present shift."""
    now, changes, ended = game["shift"], [], []
    for name, site in game["facilities"].items():
        kept = [each for each in site["grants"] if each.get("until", now + 1) > now]
        ended += [f"{name}'s GRANT of {view.granted(g)}" for g in site["grants"] if g not in kept]
        changes += changed(f"{name}, GRANTS", view.grants(site["grants"]), view.grants(kept))
        site["grants"] = kept
    for name, unit in game["units"].items():
        effects = unit.pop("effects", [])
        ended += [f"{name}'s {view.effect(each)}" for each in effects if each["until"] <= now]
        if lasting := [each for each in effects if each["until"] > now]:
            unit["effects"] = lasting
    return changes, [table.rules.step("KR8", f"This is over: {what}.") for what in ended]

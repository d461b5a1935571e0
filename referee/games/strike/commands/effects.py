"""What follows a change of stats: Personnel who die of it, and its end at a Shift End."""

from typing import NamedTuple

from referee.core.explain import Step
from referee.core.fields import Inputs, Option, Syntax, named
from referee.core.form import Form
from referee.core.names import match
from referee.core.result import Change, Result, changed
from referee.core.table import Table
from referee.games.strike import state, view
from referee.games.strike.menus import player_options
from referee.games.strike.rules import (
    Personnel,
    is_down,
)
from referee.games.strike.state import StrikeState


class Burial(NamedTuple):
    names: list[str]
    changes: list[Change]
    steps: list[Step]


def bury(table: Table, game: StrikeState) -> Burial:
    """Destroy the Personnel whose HP has fallen to their damage (KR7)."""
    burial = Burial([], [], [])
    for name, unit in state.personnel(table.state, table.rules).items():
        if is_down(unit):
            why = f"{name}'s HP no longer exceeds its {unit.damage} damage: it dies."
            burial.names.append(name)
            burial.changes.append(state.destroy(game, name))
            burial.steps.append(table.rules.step("KR7", why))
    return burial


def restated(table: Table, game: StrikeState, before: dict[str, Personnel], verdict: str) -> Result:
    """The result of anything that may have changed units' stats, and so may have killed some."""
    changes = []
    for name, unit in state.personnel(table.state, table.rules).items():
        changes += view.unit_changes(before[name], unit)
    burial = bury(table, game)
    verdict += view.deaths(game, burial.names)
    return Result(verdict, changes + burial.changes, burial.steps)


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

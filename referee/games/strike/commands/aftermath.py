"""What follows any change to stats: the lines for the table, and Personnel who die of it."""

from typing import NamedTuple

from referee.core.explain import Step
from referee.core.result import Change, Result
from referee.core.table import Table
from referee.games.strike import state, verdicts, view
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
    verdict += verdicts.deaths(game, burial.names)
    return Result(verdict, changes + burial.changes, burial.steps)

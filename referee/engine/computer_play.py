"""Turning the orders that a computer player chooses into ordinary events."""

from typing import TYPE_CHECKING

from referee.core.changes import applied
from referee.core.command import Command
from referee.core.result import ComputerPlay, Result
from referee.engine.requests import SessionCall
from referee.engine.running import Run
from referee.engine.settings import house_rules
from referee.games import game_of

if TYPE_CHECKING:
    from referee.session.format import Entry


def played(call: SessionCall, result: Result, play: ComputerPlay) -> "tuple[Result, list[Entry]]":
    """The result to show, and an entry for each order. Each is ruled as anybody's would be."""
    state = call.state if play.alone or not call.entry else applied(call.state, call.entry)
    rules = house_rules(game_of(call.request.command.kind) or "", state, call.rule)
    results, entries = [], []
    for move in play.orders(state, rules):
        command = call.catalog[move.kind]
        assert isinstance(command, Command)
        ruled, entry = Run(command, state, call.timeline, call.rule).rule_on(move.given)
        entry["by"] = "computer"
        state = applied(state, entry)
        results.append(ruled)
        entries.append(entry)
    return play.told(result, results), entries

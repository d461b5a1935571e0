"""Running one command on one state. Flags, prompts, amend and verify all come through here."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from referee import games
from referee.core.call import Call, RunMode
from referee.core.changes import applied, difference
from referee.core.command import Command, Game, Use
from referee.core.errors import BadInput
from referee.core.explain import Standing
from referee.core.result import Result
from referee.core.story import Timeline
from referee.core.values import Data, plain
from referee.engine import rulebook
from referee.engine.checks import check
from referee.engine.settings import NO_RULES, house_rules
from referee.files.builtin import shipped

if TYPE_CHECKING:
    from referee.session.format import Entry
    from referee.session.history import History


class Ruling(NamedTuple):
    result: Result
    entry: "Entry"


def run(
    command: Command,
    state: Data,
    given: Mapping[str, Any],
    mode: RunMode,
    *,
    rule: Data,
    drawn: Data,
    copy: Data | None = None,
) -> Ruling:
    """`copy` is given for an event that is replayed or corrected: see `copy_used`."""
    name = games.game_of(command.kind)
    game = games.load(name) if name else None
    working, rules = state, NO_RULES
    if game:
        working = _with_data(game, command, state, copy)
        rules = house_rules(game.name, working, rule, starting=command.kind == game.start)
    call = Call(working, given, rules, mode, drawn)
    result = command.run(call)
    summary = " ".join((result.summary or result.verdict).split())
    if game and game.name in state and command.kind not in (game.start, game.end):
        summary = _staged(summary, game.stage(state[game.name]))
    decided = {key for step in result.steps for key in step.keys}
    decided |= {s.text for s in result.steps if s.standing is Standing.ASSUMED and not s.keys}
    optional = {"rule": rule, "result": plain(dict(result.data)), "decided": sorted(decided)}
    entry = {"kind": command.kind, "summary": summary, "inputs": call.inputs}
    entry |= {key: value for key, value in optional.items() if value}
    return Ruling(result, cast("Entry", entry | difference(state, call.state)))


def _staged(summary: str, stage: str) -> str:
    """Put "Round 3: " before a summary, unless it names a round of its own, as a debrief does."""
    any_number = re.sub("[0-9]+", "[0-9]+", re.escape(stage))
    if summary.startswith(stage) or re.match(f"{any_number}: ", summary):
        return summary
    return f"{stage}: {summary}"


def _with_data(game: Game, command: Command, state: Data, copy: Data | None) -> Data:
    """The state, checked, with a copy of the game's files from data/ in it.

    A game that is under way keeps its copy. A new game or a quick ruling takes today's.
    """
    if copy is None and (table := state.get(game.name)) and command.kind != game.start:
        is_over = isinstance(table, dict) and table.get("over")
        if not (is_over and command.use is Use.RULES):
            copy = state.get("data", {}).get(game.name)
    if not copy:
        copy = {name: shipped(name) for name in game.data}
        copy["defaults"] = rulebook.defaults(game.name)
    state = {**state, "data": {**state.get("data", {}), game.name: copy}}
    check(game, state)
    return state


def copy_used(entry: "Entry", state: Data, history: "History") -> Data:
    """The copy of its game's files from data/ that a recorded event was ruled with."""
    game = games.game_of(entry["kind"]) or ""
    held = state.get("data", {}).get(game) or history.first_copy(game)
    change = {"set": {"data": entry.get("set", {}).get("data", {})}}
    copy: Data = applied({"data": {game: held}}, {**entry, **change})["data"].get(game, {})
    return copy


def replay(
    command: Command, entry: "Entry", state: Data, earlier: Timeline, history: "History"
) -> Ruling:
    """Run a recorded command again from its own inputs."""
    rule = rulebook.typed_settings(entry.get("rule", {}))
    mode = RunMode(
        replaying=True, timeline=lambda: earlier, recorded_result=entry.get("result", {})
    )
    copy = copy_used(entry, state, history)
    try:
        return run(command, state, entry["inputs"], mode, rule=rule, drawn={}, copy=copy)
    except LookupError as error:
        # Shapes are checked, but a hand edit can still name something that is not there.
        raise BadInput(f"Its inputs or the state before it make no sense ({error!r}).") from error


def board(name: str, state: Data) -> Result:
    game = games.load(name)
    check(game, state)
    return game.board(state, house_rules(name, state, {}))


def boards(state: Data) -> dict[str, Result]:
    """The scoreboard of each game begun."""
    return {name: board(name, state) for name in games.GAMES if name in state}

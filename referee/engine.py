"""Running one command on one state. Flags, prompts, amend and verify all come through here."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from referee import catalog, files, games, rulebook
from referee.core.call import Call, Circumstances
from referee.core.changes import difference
from referee.core.command import Command, Game, Use
from referee.core.errors import BadInput
from referee.core.explain import HouseRules, Standing
from referee.core.result import Result
from referee.core.values import Table, plain

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from referee.session.format import Entry


class Misfit(BadInput):
    """Part of the state is not what any command would have written."""

    def __init__(self, path: Sequence[str], fault: str) -> None:
        super().__init__(fault)
        self.path = path


class Ruling(NamedTuple):
    result: Result
    entry: "Entry"


def run(
    command: Command,
    state: Table,
    given: Mapping[str, Any],
    how: Circumstances,
    *,
    rule: Table,
    drawn: Table,
    copies: Table,
) -> Ruling:
    """`copies` is the game data the session holds, which outranks today's data/ even when
    `state` is from before it was copied in."""
    name = catalog.game_of(command.kind)
    game = games.load(name) if name else None
    working = state
    if game:
        check(game, state)
        if game.name not in state.get("data", {}):
            data = copies.get(game.name) or _shipped(game)
            working = {**state, "data": {**state.get("data", {}), game.name: data}}
    call = Call(working, given, house_rules(name or "", working, rule), how, drawn)
    result = command.run(call)
    summary = " ".join((result.summary or result.verdict).split())
    if game and game.name in state and not command.kind.endswith((".start", ".end")):
        stage = game.stage(state[game.name])
        summary = f"{stage}: {summary}" if stage and not summary.startswith(stage) else summary
    decided = {key for step in result.steps for key in step.keys}
    decided |= {s.text for s in result.steps if s.standing is Standing.ASSUMED and not s.keys}
    optional = {"rule": rule, "result": plain(dict(result.data)), "decided": sorted(decided)}
    entry = {"kind": command.kind, "summary": summary, "inputs": call.inputs}
    entry |= {key: value for key, value in optional.items() if value}
    return Ruling(result, cast("Entry", entry | difference(state, call.state)))


def rerun(entry: "Entry", state: Table, copies: Table) -> Ruling:
    """Run a recorded command again from its own inputs."""
    command = catalog.find(entry["kind"])
    if not isinstance(command, Command) or command.use is Use.LOOKS:
        raise BadInput(f"This referee knows no event of kind {entry['kind']!r}.")
    rule = rulebook.typed_settings(entry.get("rule", {}))
    how = Circumstances(replaying=True)
    try:
        return run(command, state, entry["inputs"], how, rule=rule, drawn={}, copies=copies)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        # A hand can put anything in a file, and `verify` has to name the event all the same.
        raise BadInput(f"Its inputs or the state before it make no sense ({error!r}).") from error


def _shipped(game: Game) -> Table:
    copied = {name: files.shipped(source) for name, source in game.data.items()}
    return {"defaults": rulebook.defaults(game.name), **copied}


def house_rules(game: str, state: Table, rule: Table) -> HouseRules:
    if not game:
        return HouseRules("", {}, {})
    shipped = rulebook.defaults(game)
    defaults = dict(shipped)
    for key, value in state.get("data", {}).get(game, {}).get("defaults", {}).items():
        if shipped.get(key, value) != value:
            defaults[key] = _setting(("data", game, "defaults", key), f"{game}.{key}", value)[1]
    return HouseRules(game, defaults, group_rules(state) | rule)


def group_rules(state: Table) -> Table:
    return dict(_setting(("house", key), key, v) for key, v in state.get("house", {}).items())


def _setting(path: Sequence[str], key: str, value: object) -> tuple[str, Any]:
    try:
        return rulebook.setting(key, value)
    except BadInput as error:
        raise Misfit(path, str(error)) from None


def check(game: Game, state: Table) -> None:
    """Refuse a state that a hand edit has bent out of the game's shape."""
    for section, shape in game.sections.items():
        if section in state:
            from pydantic import ValidationError

            from referee.session.format import described

            try:
                _adapter(shape).validate_python(state[section], strict=True)
            except ValidationError as error:
                path = [section, *map(str, error.errors()[0]["loc"])]
                raise Misfit(path, f"In {section}, {described(error)}.") from None


@cache
def _adapter(shape: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(shape)


def board(name: str, state: Table) -> Result:
    game = games.load(name)
    check(game, state)
    return game.board(state, house_rules(name, state, {}))


def boards(state: Table) -> dict[str, Result]:
    """The scoreboard of each game begun."""
    return {name: board(name, state) for name in games.GAMES if name in state}

"""Running one command on one state. Flags, prompts, amend and verify all come through here."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from referee import games
from referee.core.command import AGAIN, Command, Game, Lookup, Use
from referee.core.errors import BadInput, Remedy, flag
from referee.core.fields import Inputs
from referee.core.form import Form, Given, SessionInfo
from referee.core.result import Result, Standing
from referee.core.table import Table, Timeline, applied, difference
from referee.core.values import Data, plain
from referee.engine import rulebook
from referee.engine.checks import check
from referee.engine.rulebook import NO_RULES, house_rules
from referee.files.toml import shipped

if TYPE_CHECKING:
    from referee.session.format import Entry
    from referee.session.history import History, Place


class Ruling(NamedTuple):
    result: Result
    entry: "Entry"


class Runner:
    """One command on one state.

    `rule` holds the values given with --rule. `copy` is given for an event that is replayed or
    corrected: see `copy_used`.
    """

    def __init__(
        self,
        command: Command | Lookup,
        state: Data,
        timeline: Callable[[], Timeline],
        rule: Data,
        copy: Data | None = None,
        latest: Callable[[], Data] = dict,
    ) -> None:
        self._command, self._before, self._rule = command, state, rule
        name, starting = games.game_of(command.kind), games.starts(command.kind)
        self._game = games.load(name) if name else None
        self._drops_a_game = starting and games.is_under_way(name or "", state)
        rules = NO_RULES
        if self._game:
            state = _with_data(self._game, command, state, copy)
            rules = house_rules(self._game.name, state, rule, starting=starting)
        self._table = partial(Table, state, rules, timeline, latest)

    def ask_and_rule(self, given: Given, session: SessionInfo) -> Ruling:
        """Gather the inputs, which may stop at a prompt, and rule on them."""
        command, form = self._command, Form(self._table(), given, session)
        if isinstance(command, Lookup):
            result = _with_remarks(command.run(form), form)
            return Ruling(result, self._entry(result, form.inputs, self._before))
        if self._drops_a_game:
            # On a form of its own, since agreeing to this is no reason to ask for every setting.
            text = "A game is under way. Drop it and start again?"
            if not Form(self._table(), given, session).ask(AGAIN, text=text):
                raise self._in_the_way()
            form.keep(AGAIN, True)
        if command.ask:
            command.ask(form)
        else:
            form.gather(command.fields)
        result, entry = self.rule_on(form.inputs)
        return Ruling(_with_remarks(result, form), entry)

    def rule_on(self, stored: Mapping[str, Any]) -> Ruling:
        """Rule on inputs that are already whole."""
        command, table, inputs = self._command, self._table(), Inputs(stored)
        assert isinstance(command, Command)
        if self._drops_a_game and not inputs[AGAIN]:
            raise self._in_the_way()
        result = command.run(table, inputs)
        return Ruling(result, self._entry(result, dict(stored), table.state))

    def replay(self, stored: Data) -> Ruling:
        """Rule on an event's inputs. Each is read again, in case a hand has edited it."""
        inputs = dict(stored)
        for field in self._command.fields:
            if field.name in stored:
                try:
                    inputs[field.name] = plain(field.parse(stored[field.name]))
                except (TypeError, AttributeError):
                    raise BadInput(f"Its input `{field.name}` makes no sense.") from None
        return self.rule_on(inputs)

    def _in_the_way(self) -> BadInput:
        game = games.game_of(self._command.kind)
        return BadInput(
            "A game is under way.", Remedy("finish it", f"{game}.end"), flag("drop it", "--again")
        )

    def _entry(self, result: Result, inputs: Data, after: Data) -> "Entry":
        kind, game, before = self._command.kind, self._game, self._before
        summary = " ".join((result.summary or result.verdict).split())
        stage = result.stage
        starts_or_ends = games.starts(kind) or games.ends(kind)
        if not stage and game and game.name in before and not starts_or_ends:
            stage = game.stage(before[game.name])
        summary = f"{stage}: {summary}" if stage else summary
        decided = {key for step in result.steps for key in step.keys}
        decided |= {s.text for s in result.steps if s.standing is Standing.ASSUMED and not s.keys}
        data = plain(dict(result.data))
        optional = {"rule": self._rule, "result": data, "decided": sorted(decided)}
        entry = {"kind": kind, "summary": summary, "inputs": inputs}
        entry |= {key: value for key, value in optional.items() if value}
        return cast("Entry", entry | difference(before, after))


def _with_remarks(result: Result, form: Form) -> Result:
    return result._replace(
        reminders=[*form.reminders, *result.reminders], blocks=[*result.blocks, *form.blocks]
    )


def _with_data(game: Game, command: Command | Lookup, state: Data, copy: Data | None) -> Data:
    """The state, checked, with a copy of the game's files from data/ in it.

    A game that is under way keeps its copy. A new game or a quick ruling takes today's.
    """
    if copy is None and (table := state.get(game.name)) and not games.starts(command.kind):
        is_over = isinstance(table, dict) and table.get("over")
        if not (is_over and command.use is Use.RULES):
            copy = state.get("data", {}).get(game.name)
    check(game, {**state, "data": {game.name: copy} if copy else {}})
    if not copy:
        copy = {name: shipped(name) for name in game.data}
        copy["defaults"] = rulebook.defaults(game.name)
    return {**state, "data": {**state.get("data", {}), game.name: copy}}


def copy_used(entry: "Entry", state: Data, history: "History") -> Data:
    """The copy of its game's files from data/ that a recorded event was ruled with."""
    if (game := games.game_of(entry["kind"])) is None:
        return {}
    held = state.get("data", {}).get(game) or history.first_copy(game)
    change = {"set": {"data": entry.get("set", {}).get("data", {})}}
    copy: Data = applied({"data": {game: held}}, {**entry, **change})["data"].get(game, {})
    return copy


def run_at(
    command: Command, history: "History", at: "Place", rule: Data, copy: Data | None, told: Data
) -> Runner:
    """A command that stands where a recorded event does.

    What it was `told` about the state outranks any correction that has been made since.
    """

    def latest() -> Data:
        state = applied(history.state, {"set": told})
        if name := games.game_of(command.kind):
            state[name] = history.end_of_game(f"{name}.start", at.event["n"]).get(name)
        return state

    return Runner(command, at.before, lambda: at.earlier, rule, copy, latest)


def board(name: str, state: Data) -> Result:
    game = games.load(name)
    check(game, state)
    return game.board(state, house_rules(name, state, {}))


def boards(state: Data) -> dict[str, Result]:
    """The scoreboard of each game begun."""
    return {name: board(name, state) for name in games.GAMES if name in state}

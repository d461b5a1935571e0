"""The guided table: one screen, single keys, and the same commands as the command line."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.input import create_input
from rich.text import Text

from referee import catalog, engine, games
from referee.catalog import Tool
from referee.core import values
from referee.core.command import Command, Shorthand, Use
from referee.core.errors import BadInput, Cancelled, RefereeError
from referee.core.fields import Option, Prompt
from referee.core.names import counted
from referee.core.result import Result
from referee.desk import Back, Desk, Done, Options, Request, find_session, session_path
from referee.session.store import Session
from referee.terminal import grammar, output, prompts, screen
from referee.tools.viewing import explained

_QUIT = ("q", "c-c", "c-d")
_OWN_KEYS = {"g": "game", ".": "more", ":": "type a command", "q": "quit"}
_ALWAYS = ("undo", "redo", "amend", "note", "log", "why", "rules", "report")


def _choose(text: str, options: Sequence[Option]) -> str:
    try:
        return str(prompts.ask(Prompt("", text, str, options=options)))
    except Back:
        raise Cancelled from None


def _known(kind: str) -> Command | Tool:
    command = catalog.find(kind)
    assert command
    return command


def _opened(options: Options) -> Session | None:
    """Resume a session or start one."""
    found = find_session(options)
    if options.session or options.no_session:
        return found
    fresh = usual = session_path(options)
    number = 1
    while fresh.exists():
        number += 1
        fresh = usual.with_stem(f"{usual.stem}-{number}")
    menu = [Option("new", f"Start a new session, {fresh}", "n")]
    if found:
        events = counted(len(found.history.timeline()), "event")
        menu.insert(0, Option("resume", f"Resume {found.path} ({events})", "r"))
    others = sorted(usual.parent.glob(f"{usual.stem}-*.toml"))
    menu += [Option(str(path), f"Resume {path}") for path in others[-5:]]
    answer = _choose("Welcome to the table.", [*menu, Option("", "Just rule; record nothing", "c")])
    if answer == "new":
        Desk(None).perform(Request(_known("new"), {"file": str(fresh)}))
        return Session(fresh)
    return found if answer == "resume" else Session(Path(answer)) if answer else None


def open_table(options: Options) -> Session | None:
    # Held throughout, so that keys typed between prompts are neither echoed nor lost.
    with create_input().raw_mode():
        table = GuidedTable(_opened(options), options)
        table.run()
    return table.session


class GuidedTable:
    def __init__(self, session: Session | None, options: Options) -> None:
        self.session = session
        self.options = Options(dry_run=options.dry_run, rule=options.rule)
        self.game = ""
        self.last: Done | None = None
        self.message: RefereeError | None = None
        self.typed = InMemoryHistory()

    @property
    def state(self) -> values.Table:
        return self.session.state if self.session else {}

    def run(self) -> None:
        self._guarded(self._resume)
        if not self.game:
            self._guarded(self._change_game)
        while True:
            self._draw(self._menu())
            key = prompts.key()
            if key in _QUIT:
                return
            self._guarded(partial(self._press, key))

    def _guarded(self, action: Callable[[], object]) -> None:
        """Whatever goes wrong, the table stays open."""
        self.message = None
        try:
            action()
        except RefereeError as error:
            self.message = error
        except KeyboardInterrupt:
            self.message = Cancelled()
        except Exception as error:
            self.message = output.unforeseen(error)

    def _resume(self) -> None:
        timeline = self.session.history.timeline() if self.session else []
        played = (catalog.game_of(event["kind"]) for event in reversed(timeline))
        self.game = next(filter(None, played), "")
        if self.session and timeline:
            result, event = explained(self.session)
            self.last = Done(
                result, f"Event {event['n']} in {self.session.path}", event, event["n"]
            )

    def _under_way(self) -> bool:
        table = self.state.get(self.game)
        return isinstance(table, dict) and not table.get("over")

    def _change_game(self) -> None:
        self.game = _choose(
            "Which game?", [Option(name, about) for name, about in games.GAMES.items()]
        )
        self.last = None
        if self.session and self.game not in self.state:
            with suppress(Cancelled):
                self._perform(
                    Request(_known(f"{self.game}.start"), {}), "Esc skips this, for quick rulings."
                )

    def _commands(self) -> dict[str, Command | Tool]:
        own = games.load(self.game).commands if self.game else ()
        return {each.key: each for each in (*own, *map(_known, _ALWAYS)) if each.key}

    def _shorthand(self) -> Shorthand | None:
        return games.load(self.game).shorthand if self.game and self._under_way() else None

    def _menu(self) -> list[dict[str, str]]:
        """The game's keys and then everyone's. With no game under way, only what works then."""
        own: dict[str, str] = {}
        shared: dict[str, str] = {}
        if shorthand := self._shorthand():
            own[shorthand.key] = shorthand.label
        for key, command in self._commands().items():
            verb = command.kind.rpartition(".")[2]
            if command.kind in _ALWAYS:
                shared[key] = verb
            elif verb == "start" and not self._under_way():
                own = {key: verb} | own
            elif (self._under_way() and verb != "start") or command.use is Use.RULES:
                own[key] = getattr(command, "label", "") or verb
        return [own, shared | _OWN_KEYS]

    def _board(self) -> Result | None:
        board = None
        try:
            if self.session:
                self.session.refresh()
            with Desk(self.session).blaming():
                board = engine.board(self.game, self.state) if self.game in self.state else None
        except RefereeError as error:
            self.message = self.message or error
        except LookupError as error:
            self.message = self.message or output.unforeseen(error)
        return board

    def _draw(self, foot: list[dict[str, str]] | str) -> None:
        screen.draw(self._board(), self.last, self.message, foot)

    def _press(self, key: str) -> None:
        shorthand = self._shorthand()
        if command := self._commands().get(key):
            self._perform(Request(command, {}))
        elif shorthand and key == shorthand.key:
            self._take_shorthand(shorthand)
        elif key == "g":
            self._change_game()
        elif key == ".":
            self._perform(Request(_known(_choose("What else?", self._others())), {}))
        elif key == ":":
            with suppress(Back):
                self._type(_split(prompts.line("referee", grammar.following, self.typed)))
        elif key in ("escape", "c-m", "c-j", " ") and self.last and not self.last.event:
            self.last = None  # put a long answer away, to see the scoreboard again

    def _others(self) -> list[Option]:
        keyed = {command.kind for command in self._commands().values()} | {"play", "watch"}
        return [
            Option(command.kind, catalog.titled(command))
            for word in (self.game, *catalog.TOOLS)
            for command in catalog.under(word)
            if command.kind not in keyed
        ]

    def _take_shorthand(self, shorthand: Shorthand) -> None:
        game = self.game

        def following(words: list[str]) -> Sequence[str]:
            return shorthand.complete(self.state, engine.house_rules(game, self.state, {}), words)

        def carry_out(line: str) -> None:
            words = _split(line)
            if words and words[0] not in catalog.FIRST_WORDS:
                rules = engine.house_rules(game, self.state, {})
                words = [game, *shorthand.expand(self.state, rules, words)]
            self._type(words)

        with suppress(Back):
            while self.game == game and self._under_way():
                self._draw(shorthand.hint)
                line = prompts.line(
                    f"{games.load(game).stage(self.state[game])}:", following, self.typed
                )
                self._guarded(partial(carry_out, line))

    def _type(self, words: list[str]) -> None:
        words = words[1:] if words[:1] == ["referee"] else words
        if not words:
            self.last = None
        elif (request := grammar.parse(words)) is None:  # it printed help
            self._pause()
        elif request.command.kind in ("play", "watch"):
            raise BadInput(f"Run `referee {request.command.kind}` in another terminal.")
        else:
            self._perform(request)

    def _pause(self) -> None:
        output.write(
            output.styled([Text("Any key returns to the table.", "dim")], output.console())
        )
        prompts.key()

    def _perform(self, request: Request, hint: str = "") -> None:
        own = request.options
        options = grammar.merged(self.options, own)
        session = find_session(own) if own.session or own.no_session else self.session
        asked: list[Prompt] = []

        def ask(prompt: Prompt) -> object:
            if not asked:  # the last verdict and the menu's keys would only mislead now
                title = catalog.titled(request.command)
                screen.draw(self._board(), None, None, f"{title} {hint}".strip())
            asked.append(prompt)
            return prompts.ask(prompt)

        with output.progress() as progress:
            done = Desk(session, ask, progress).perform(request._replace(options=options))
        if options.json:
            output.show_json(done)
            self._pause()
        self.last = done
        self.game = catalog.game_of(request.command.kind) or self.game
        if request.command.kind in ("new", "recover") and not options.dry_run:
            self.session = Session(Path(done.result.data["file"]))


def _split(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        raise BadInput(
            "A quotation mark is not closed; put names with ' in double quotes."
        ) from None

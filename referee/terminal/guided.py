"""The guided table: one screen, single keys, and the same commands as the command line."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.input import create_input
from rich.text import Text

from referee import games
from referee.commands.catalog import SHARED_WORDS
from referee.commands.why import explained
from referee.core import values
from referee.core.command import Shorthand, Use
from referee.core.errors import BadInput, Cancelled, RefereeError
from referee.core.fields import Option, Prompt
from referee.core.names import counted
from referee.core.result import Result
from referee.engine import running
from referee.engine.checks import blaming
from referee.engine.requests import AnyCommand, Catalog, FrontEnd, Options, Request
from referee.engine.settings import house_rules
from referee.engine.spelling import titled
from referee.engine.walkthrough import Done, Walkthrough, carry_out
from referee.session.finding import find_session, session_path
from referee.session.store import Session
from referee.terminal import grammar, keyboard, output, prompts, screen
from referee.terminal.editor import Back, Surroundings, WordsEditor

_QUIT = ("q", "c-c", "c-d")
_OWN_KEYS = {"g": "game", ".": "more", ":": "type a command", "q": "quit"}
_ALWAYS = ("undo", "redo", "amend", "note", "log", "why", "rules", "report")


def _choose(text: str, options: Sequence[Option]) -> str:
    try:
        return str(prompts.ask(Prompt("", text, str, options=options)))
    except Back:
        raise Cancelled from None


def _opened(catalog: Catalog, options: Options) -> Session | None:
    """Resume a session or start one."""
    found = find_session(options.session, options.no_session)
    if options.session or options.no_session:
        return found
    fresh = usual = session_path(options.session)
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
        carry_out(FrontEnd(catalog), None, Request(catalog["new"], {"file": str(fresh)}))
        return Session(fresh)
    return found if answer == "resume" else Session(Path(answer)) if answer else None


def open_table(catalog: Catalog, options: Options) -> Session | None:
    # Held throughout, so that keys typed between prompts are neither echoed nor lost.
    with create_input().raw_mode():
        table = GuidedTable(catalog, _opened(catalog, options), options)
        table.run()
    return table.session


class GuidedTable:
    def __init__(self, catalog: Catalog, session: Session | None, options: Options) -> None:
        self.catalog = catalog
        self.session = session
        self.options = Options(dry_run=options.dry_run, rule=options.rule)
        self.game = ""
        self.last: Done | None = None
        self.message: RefereeError | None = None
        self.typed = InMemoryHistory()
        self.seen = 0
        """The number of the last event when the screen was drawn."""

    @property
    def state(self) -> values.Table:
        return self.session.state if self.session else {}

    def run(self) -> None:
        self._guarded(self._resume)
        if not self.game:
            self._guarded(self._change_game)
        while True:
            self._draw(self._menu())
            key = keyboard.key()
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
        played = (games.game_of(event["kind"]) for event in reversed(timeline))
        self.game = next(filter(None, played), "")
        if self.session and timeline:
            result, event = explained(self.catalog, self.session.history)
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
                    Request(self.catalog[f"{self.game}.start"], {}),
                    "Esc skips this, for quick rulings.",
                )

    def _commands(self) -> dict[str, AnyCommand]:
        own = games.load(self.game).commands if self.game else ()
        shared = [self.catalog[kind] for kind in _ALWAYS]
        return {each.key: each for each in (*own, *shared) if each.key}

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
                self.seen = self.session.history.last_number
            with blaming(self.session):
                board = running.board(self.game, self.state) if self.game in self.state else None
        except RefereeError as error:
            self.message = self.message or error
        except LookupError as error:
            self.message = self.message or output.unforeseen(error)
        return board

    def _draw(self, foot: list[dict[str, str]] | str) -> None:
        screen.draw(self.catalog, self._board(), self.last, self.message, foot)

    def _press(self, key: str) -> None:
        shorthand = self._shorthand()
        if command := self._commands().get(key):
            self._perform(Request(command, {}))
        elif shorthand and key == shorthand.key:
            self._take_shorthand(shorthand)
        elif key == "g":
            self._change_game()
        elif key == ".":
            self._perform(Request(self.catalog[_choose("What else?", self._others())], {}))
        elif key == ":":
            with suppress(Back):
                self._type(
                    _split(
                        WordsEditor(
                            "referee",
                            Surroundings(),
                            partial(grammar.following, self.catalog),
                            self.typed,
                        ).run()
                    )
                )
        elif key in ("escape", "c-m", "c-j", " ") and self.last and not self.last.event:
            self.last = None  # put a long answer away, to see the scoreboard again

    def _others(self) -> list[Option]:
        keyed = {command.kind for command in self._commands().values()}
        return [
            Option(command.kind, titled(command))
            for word in (self.game, *SHARED_WORDS)
            for command in self.catalog.under(word)
            if command.kind not in keyed
        ]

    def _take_shorthand(self, shorthand: Shorthand) -> None:
        game = self.game

        def following(words: list[str]) -> Sequence[str]:
            return shorthand.complete(self.state, house_rules(game, self.state, {}), words)

        def obey(line: str) -> None:
            words = _split(line)
            if words and words[0] not in self.catalog.words:
                rules = house_rules(game, self.state, {})
                words = [game, *shorthand.expand(self.state, rules, words)]
            self._type(words)

        with suppress(Back):
            while self.game == game and self._under_way():
                self._draw(shorthand.hint)
                line = WordsEditor(
                    f"{games.load(game).stage(self.state[game])}:",
                    Surroundings(),
                    following,
                    self.typed,
                ).run()
                self._guarded(partial(obey, line))

    def _type(self, words: list[str]) -> None:
        words = words[1:] if words[:1] == ["referee"] else words
        if not words:
            self.last = None
        elif (request := grammar.parse(self.catalog, words)) is None:  # it printed help
            self._pause()
        elif request.command.kind in ("play", "watch"):
            raise BadInput(f"Run `referee {request.command.kind}` in another terminal.")
        else:
            self._perform(request)

    def _pause(self) -> None:
        output.write(
            output.styled([Text("Any key returns to the table.", "dim")], output.console())
        )
        keyboard.key()

    def _perform(self, request: Request, hint: str = "") -> None:
        own = request.options
        options = grammar.merged(self.options, own)
        session = self.session
        if own.session or own.no_session:
            session = find_session(own.session, own.no_session)
        elif request.command.kind in ("undo", "redo"):
            request = request._replace(seen=self.seen)
        asked: list[Prompt] = []

        def ask(prompt: Prompt) -> object:
            if not asked:  # the last verdict and the menu's keys would only mislead now
                title = titled(request.command)
                screen.draw(self.catalog, self._board(), None, None, f"{title} {hint}".strip())
            asked.append(prompt)
            return prompts.ask(prompt)

        with output.progress() as progress:
            front_end = FrontEnd(self.catalog, progress=progress)
            walk = Walkthrough(front_end, session, request._replace(options=options))
            done = prompts.walk_through(walk, walk.step(), ask)
        if options.json:
            output.show_json(done)
            self._pause()
        self.last = done
        self.game = games.game_of(request.command.kind) or self.game
        if request.command.kind in ("new", "recover") and not options.dry_run:
            self.session = Session(Path(done.result.data["file"]))


def _split(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        raise BadInput(
            "A quotation mark is not closed; put names with ' in double quotes."
        ) from None

"""The guided table: one screen, single keys, and the same commands as the command line."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path

from prompt_toolkit.history import InMemoryHistory
from rich.text import Text

from referee import games
from referee.core import values
from referee.core.command import Shorthand
from referee.core.display import visible
from referee.core.errors import BadInput, Cancelled, EventsLost, RefereeError
from referee.core.fields import Option, Prompt, Takes
from referee.core.result import Result
from referee.core.values import counted
from referee.engine.requests import Catalog, FrontEnd, Options, Request
from referee.engine.rulebook import house_rules
from referee.engine.walkthrough import Done, carry_out
from referee.session.finding import find_session, rescue_path, session_path
from referee.session.store import Session
from referee.terminal import grammar
from referee.terminal.drawing import output, results
from referee.terminal.drawing.layout import Layout
from referee.terminal.input import keyboard, prompts, typed_words
from referee.terminal.input.editor import Back, Editor
from referee.terminal.input.keyboard import Redraw
from referee.terminal.table import keys, screens, walks
from referee.terminal.table.log import LogBrowser
from referee.terminal.table.server import Screens, ask_for_timer
from referee.terminal.table.state import TableState

_SAVE_AS = Prompt("file", "Save as", values.file_name, takes=Takes.FILE)
_NO_RECORD = Option("none", "Just rule; record nothing", "c")
_PUT_AWAY = (keyboard.ESCAPE, keyboard.ENTER, "c-j", " ")
_SCREENS_FIRST = Option("screens", "First start the TV and phones, so that players can join")


def open_table(catalog: Catalog, options: Options) -> Session | None:
    """Run the table until the referee quits. What it returns is safely in its file."""
    with keyboard.held():
        table = TableState(catalog, _chosen_session(catalog, options), options)
        GuidedTable(table).run()
    return table.session


def _chosen_session(catalog: Catalog, options: Options) -> Session | None:
    """Ask which night to open. A new one takes the usual file's name, so every command finds it."""
    found, path = find_session(options.session, options.no_session), session_path()
    if options.no_session or options.dry_run:
        return found
    if found is None:
        menu = [Option("new", f"Start a new session, {path}", "n")]
    else:
        events = found.history.events
        last_played = events[-1]["at"].date() if events else date.today()
        earlier = last_played < date.today()
        if options.session and not earlier:
            return found
        held = counted(len(found.history.timeline()), "event")
        when = f" from {last_played:%A} {last_played.day} {last_played:%B}" if earlier else ""
        menu = [Option("resume", f"Resume {found.path} ({held}{when})", "r")]
        if events:
            menu.append(Option("next", "Put it away and start the next night", "n"))
    answer = prompts.ask(Prompt("", "Welcome to the table.", str, options=[*menu, _NO_RECORD]))
    if answer == "new":
        carry_out(FrontEnd(catalog), None, Request(catalog["new"], {"file": str(path)}))
        return Session(path)
    if answer == "next":  # show what was carried over, and the actions that are still open
        request = Request(catalog["next"], {})
        results.show(catalog, request, carry_out(FrontEnd(catalog), found, request))
        screens.pause()
    return None if answer == "none" else found


def _rescued(session: Session, trouble: RefereeError) -> Session | None:
    """The session to go on with once its file has lost events, or None if they are given up."""
    held = counted(len(session.history.events), "event")
    menu = [
        Option("save", f"Save the {held} held here to a new file", "s"),
        Option("retry", "I have put the file back: look again", "l"),
        Option("reopen", "Give them up, and use the file as it is (Shift and G)", "G"),
        Option("quit", "Give them up, and quit (Shift and Q)", "Q"),
    ]
    while output.on_terminal():
        said = Text.assemble(("Stopped. ", "bold red"), visible(str(trouble)))
        output.redraw(Layout().wrapped(said))
        try:
            choice = prompts.ask(Prompt("", "What now?", str, options=menu))
            if choice == "save":
                usual = str(rescue_path(session.path))
                path = Path(prompts.ask(_SAVE_AS._replace(suggested=usual)))
                session.save_copy(path)
                return Session(path)
            if choice == "retry":
                session.refresh()
                return session
            return Session(session.path) if choice == "reopen" else None
        except Cancelled:
            continue  # only a choice made on purpose may give the events up
        except RefereeError as error:
            trouble = error
    return None


class GuidedTable:
    def __init__(self, table: TableState) -> None:
        self._table = table
        self._typed = InMemoryHistory()
        self._screens = Screens(table)
        self._open = True
        self._unsaved: RefereeError | None = None

    def run(self) -> None:
        table = self._table
        self._guarded(partial(table.open, table.session))
        self._guarded(partial(walks.resume_walk, table))
        if self._open and not table.game:
            self._guarded(self._change_game)
        try:
            while self._open:
                self._guarded(self._take_a_key)
        finally:
            self._screens.stop()
        if self._unsaved:
            raise BadInput(f"{self._unsaved} What the table held was not saved.")

    def _guarded(self, action: Callable[[], object]) -> None:
        """Whatever goes wrong, the table stays open, unless the referee gives up a lost file."""
        try:
            action()
        except EventsLost as loss:
            self._rescue(loss)
        except RefereeError as error:
            self._table.message = error
            self._table.view.scroll_to(end=False)
        except KeyboardInterrupt:
            self._table.message = Cancelled()
        except EOFError:  # the terminal has gone
            self._open = False
        except Exception as error:
            self._table.message = output.unforeseen(error)

    def _rescue(self, loss: RefereeError) -> None:
        table, lost = self._table, self._table.session
        if lost is None or (session := _rescued(lost, loss)) is None:
            self._open, self._unsaved = False, loss
            return
        table.message = None
        self._guarded(partial(table.open, session))
        if session.path != lost.path:
            words = f"The night goes on in {session.path}."
            table.show(Done(Result(words, reminders=["Other commands need --session for it."])))

    def _take_a_key(self) -> None:
        """Draw the table, and obey one key. If it cannot be drawn, the keys must still be read."""
        table = self._table
        try:
            table.catch_up()
            waiting = walks.waiting(table)
            last_line = screens.draw_table(table, waiting.lines)
        except EventsLost:
            raise
        except Exception as error:
            fault = error if isinstance(error, RefereeError) else output.unforeseen(error)
            output.redraw(Layout().wrapped(output.complaint(fault)))
            waiting, last_line = walks.Pending([]), Text("u undo  q quit")
        try:
            key = keyboard.key(last_line, table.out_of_date)
        except Redraw:
            return
        table.message = None
        if key == keyboard.TAB:
            waiting.take()
        elif key == "delete":
            waiting.drop()
        else:
            self._press(key)

    def _quit(self) -> None:
        self._open = False
        try:
            if self._table.session:
                self._table.session.refresh()
        except RefereeError as loss:
            self._rescue(loss)

    def _press(self, key: str) -> None:
        table = self._table
        shorthand = keys.shorthand(table)
        own: dict[str, Callable[[], None]] = {
            "g": self._change_game,
            "T": self._screens.show,
            "H": table.toggle_hiding,
            ".": self._pick_from_more,
            ":": self._take_a_command,
            keys.TIMER_KEY: partial(ask_for_timer, table),
        }
        if key in ("q", keyboard.CTRL_C, keyboard.CTRL_D):
            self._quit()
        elif move := keys.follow_ups(table).get(key):
            walks.perform(table, Request(table.catalog[move.kind], move.given))
        elif key == "l" and table.session:
            LogBrowser(table, table.session).run()
        elif command := keys.commands(table).get(key):
            ends = games.asks_first(command.kind, table.state)
            if not ends or screens.confirmed(table, "End the game?"):
                walks.perform(table, Request(command, {}))
        elif shorthand and key == shorthand.key:
            self._take_shorthand(shorthand)
        elif key in own:
            own[key]()
        else:
            self._look(key)

    def _pick_from_more(self) -> None:
        menu = keys.MoreMenu(self._table)
        picked = menu.choices[Editor(menu.prompt, screens.UnderScores(self._table), menu).run()]
        if isinstance(picked, str):
            self._press(picked)
        else:
            walks.perform(self._table, Request(picked, {}))

    def _read_line(self, label: str, following: typed_words.NextWords, hint: str = "") -> str:
        around = screens.BelowTable(self._table, hint)
        return str(Editor(Prompt("", label, str), around, None, self._typed, following).run())

    def _take_a_command(self) -> None:
        with suppress(Back):
            line = self._read_line("referee", partial(typed_words.next_words, self._table.catalog))
            self._type(typed_words.split(line))

    def _look(self, key: str) -> None:
        """The keys that only change what is in view."""
        table, last = self._table, self._table.last
        is_hidden = last and table.is_hiding and screens.for_everybody(last.result) != last.result
        if key == " " and is_hidden:
            table.revealed = True
        elif table.view.move(key) or key not in _PUT_AWAY or last is None:
            return
        elif not last.event:
            table.show(None)
        elif table.crowded or table.put_away:
            table.put_away = not table.put_away
            table.view.reset()

    def _change_game(self) -> None:
        table = self._table
        menu = [Option(name, about) for name, about in games.GAMES.items()]
        prompt = Prompt("", "Which game?", str, options=menu, takes=Takes.NAME)
        first = [_SCREENS_FIRST] if table.session and not table.game else []
        chosen = screens.ask(table, prompt._replace(options=menu + first))
        if chosen == _SCREENS_FIRST.value:
            self._screens.show()
            chosen = screens.ask(table, prompt)
        table.game = chosen
        table.show(None)
        table.after_ruling = ()
        if table.session and table.game not in table.state:
            with suppress(Cancelled):
                start = Request(table.catalog[f"{table.game}.start"], {})
                walks.perform(table, start, "Esc skips this, for quick rulings.")

    def _take_shorthand(self, shorthand: Shorthand) -> None:
        table, game = self._table, self._table.game

        def following(words: list[str]) -> Sequence[str]:
            return shorthand.complete(table.state, house_rules(game, table.state, {}), words)

        def obey(line: str) -> None:
            words = typed_words.split(line)
            if words and words[0] not in table.catalog.words:
                rules = house_rules(game, table.state, {})
                words = [game, *shorthand.expand(table.state, rules, words)]
            self._type(words)

        with suppress(Cancelled):
            while self._open and table.game == game and table.under_way:
                label = games.load(game).stage(table.state[game])
                line = self._read_line(label, following, shorthand.hint)
                table.message = None
                self._guarded(partial(obey, line))

    def _type(self, words: list[str]) -> None:
        table = self._table
        words = words[1:] if words[:1] == ["referee"] else words
        if not words:
            table.show(None)
        elif (request := grammar.parse(table.catalog, words)) is None:  # it printed help
            screens.pause()
        elif request.command.kind == "serve":
            self._screens.show()
        elif request.command.kind in ("play", "watch"):
            raise BadInput(f"Run `referee {request.command.kind}` in another terminal.")
        else:
            walks.perform(table, typed_words.with_homes(request))

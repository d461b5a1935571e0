"""The log at the guided table: a list that scrolls, under the table as it stood at each event."""

from collections.abc import Sequence

from rich.text import Text

from referee.commands.log import LogLine, listed_events
from referee.core import values
from referee.core.display import Block, Brief, Heading, visible, without_asides
from referee.core.errors import BadInput, Cancelled, EventsLost, RefereeError
from referee.core.fields import Prompt, Takes
from referee.core.result import Result
from referee.engine.requests import FrontEnd, Request, game_in_play
from referee.engine.secrecy import is_public
from referee.engine.walkthrough import carry_out
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.drawing.viewport import Viewport
from referee.terminal.input import keyboard, menus
from referee.terminal.input.keyboard import Redraw
from referee.terminal.input.prompts import PromptEditor
from referee.terminal.table import screens, walks
from referee.terminal.table.screens import AbovePrompt, wrapped
from referee.terminal.table.state import TableState

_LEAVE = (keyboard.ESCAPE, keyboard.CTRL_C, keyboard.CTRL_D, "q", "l")
_KEYS = {"↑↓": "event", "w": "why", "m": "amend", "f": "find a name", "Esc": "back"}
_FEWEST_ROWS = 5
_MOST_ROWS_FOR_ONE = 3


class LogBrowser:
    def __init__(self, table: TableState, session: Session) -> None:
        self._table, self._session = table, session
        self._view = Viewport()
        self._name = ""
        self._title = ""
        self._rows: Sequence[LogLine] = []
        self._chosen = 0
        self._complaint: list[Text] = []

    def run(self) -> None:
        self._list("")
        while True:
            if self._table.catch_up():
                self._list(self._name)
            try:
                key = keyboard.key(self._draw(), self._table.out_of_date)
            except Redraw:
                continue
            self._complaint = []
            if key in _LEAVE:
                return
            try:
                if key == "m":
                    amend = Request(self._table.catalog["amend"], {"event": self._event})
                    walks.perform(self._table, amend)
                    return
                self._press(key)
            except EventsLost:
                raise
            except Cancelled:
                continue
            except RefereeError as error:
                self._complaint = wrapped(output.complaint(error))

    @property
    def _event(self) -> int:
        return self._rows[self._chosen].n

    def _result(self, kind: str, **given: object) -> Result:
        catalog = self._table.catalog
        return carry_out(FrontEnd(catalog), self._session, Request(catalog[kind], given)).result

    def _list(self, name: str) -> None:
        log = listed_events(self._session.history, name)
        if not log.lines:
            raise BadInput(f"There are {log.heading}")
        self._name, self._title, self._rows = name, log.heading, log.lines
        if self._table.hiding:
            history = self._session.history
            self._rows = [
                row
                if is_public(self._table.catalog, history, row.n)
                else row._replace(words="Hidden")
                for row in log.lines
            ]
        self._chosen = len(self._rows) - 1

    def _press(self, key: str) -> None:
        count = len(self._rows)
        steps = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -count, "end": count}
        if key in steps:
            self._chosen = max(0, min(self._chosen + steps[key], count - 1))
            self._view.reset()
        elif key in ("w", keyboard.ENTER):
            self._explain()
        elif key == "f":
            text = "Which player, team, piece or tile?"
            prompt = Prompt("name", text, values.name, default="", takes=Takes.NAME)
            self._list(PromptEditor(prompt, AbovePrompt(self._table, [])).run())
        else:
            self._view.move(key)

    def _explain(self) -> None:
        result, view = self._result("why", event=self._event), Viewport()
        if self._table.hiding:
            result = screens.for_everybody(result)
        while True:
            console = output.console()
            lines = view.scrolled(lambda layout: layout.result(result), console.height - 1)
            output.redraw(lines, console)
            key = keyboard.key(screens.key_lines([{"Esc": "back to the log"}])[0])
            if not view.move(key):
                return

    def _board(self) -> Result | None:
        history = self._session.history
        events = history.timeline_up_to(self._event)
        game = game_in_play(events)
        return self._table.board(game, history.state_after(events)) if game else None

    def _draw(self) -> Text:
        console = output.console()
        *keys, last_line = screens.key_lines([_KEYS])
        rows = console.height - 2 - len(keys) - len(self._complaint)
        title = f"Just after event {self._event}"
        blocks: list[Block] = [Heading(title)]
        if board := self._board():
            titled = board._replace(verdict=f"{title}. {board.verdict}")
            blocks = [
                b for b in without_asides(screens.public_board(titled)) if not isinstance(b, Brief)
            ]

        def table(layout: Layout) -> list[Text]:
            return [line for line in layout.blocks(blocks) if line.plain]

        room = rows - min(_FEWEST_ROWS, rows // 2)
        above = self._view.shrunk(table, room) or table(Layout(console))[:room]
        rule = Text(visible(f"── {self._title} ").ljust(min(console.width, 100), "─"), "dim")
        rule.truncate(console.width)
        listing = self._listing(rows - len(above))
        output.redraw([*above, rule, *listing, *self._complaint, *keys], console)
        return last_line

    def _listing(self, rows: int) -> list[Text]:
        """A line for each event in view, and a few for the chosen one."""
        layout = Layout(output.console())
        digits = len(str(max(row.n for row in self._rows)))

        def lead(row: LogLine) -> str:
            return f"{row.n:>{digits}} {row.time}  "

        chosen = self._rows[self._chosen]
        whole = layout.wrapped(Text(visible(chosen.words), "bold"), f"» {lead(chosen)}", "cyan")
        whole = whole[: min(_MOST_ROWS_FOR_ONE, rows)]
        lines = []
        for index in menus.window(len(self._rows), self._chosen, rows - len(whole) + 1):
            row = self._rows[index]
            line = Text.assemble((f"  {lead(row)}", "dim"), visible(row.words))
            line.truncate(layout.width, overflow="ellipsis")
            lines += whole if index == self._chosen else [line]
        return lines

"""The log at the guided table: a list that scrolls, under the table as it stood at each event."""

from functools import partial

from rich.text import Text

from referee.commands.log import LogLine, listed_events
from referee.core import values
from referee.core.display import Block, Brief, Heading, visible, window, without_asides
from referee.core.errors import BadInput, Cancelled, EventsLost, RefereeError
from referee.core.fields import Prompt, Takes
from referee.engine.requests import FrontEnd, Request, game_in_play
from referee.engine.secrecy import is_public
from referee.engine.walkthrough import carry_out
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout, clipped
from referee.terminal.drawing.viewport import Viewport, compact
from referee.terminal.input import keyboard
from referee.terminal.input.keyboard import Redraw
from referee.terminal.table import screens, walks
from referee.terminal.table.keys import with_keys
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
        self._rows: list[LogLine] = []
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
                reword = partial(with_keys, self._table, first="Esc then ")
                self._complaint = Layout().wrapped(output.complaint(error, reword))

    @property
    def _event(self) -> int:
        return self._rows[self._chosen].n

    def _list(self, name: str) -> None:
        """List the events in which this name took part, or all of them, and choose the last."""
        table, history = self._table, self._session.history
        log = listed_events(history, name)
        if not log.lines:
            raise BadInput(f"There are {log.heading}")
        self._name, self._title, self._rows = name, log.heading, []
        for row in log.lines:
            is_hidden = table.hiding and not is_public(table.catalog, history, row.n)
            self._rows.append(row._replace(words="Hidden") if is_hidden else row)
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
            self._list(screens.ask(self._table, prompt))
        else:
            self._view.move(key)

    def _explain(self) -> None:
        request = Request(self._table.catalog["why"], {"event": self._event})
        result = carry_out(FrontEnd(self._table.catalog), self._session, request).result
        if self._table.hiding:
            result = screens.for_everybody(result)
        screens.browse(Viewport(), lambda layout: layout.result(result), {"Esc": "back to the log"})

    def _board(self) -> list[Block]:
        """The scoreboard as it stood just after the chosen event."""
        history, title = self._session.history, f"Just after event {self._event}"
        events = history.timeline_up_to(self._event)
        game = game_in_play(events)
        board = self._table.board(game, history.state_after(events)) if game else None
        if board is None:
            return [Heading(title)]
        blocks = screens.public_board(board._replace(verdict=f"{title}. {board.verdict}"))
        return [block for block in without_asides(blocks) if not isinstance(block, Brief)]

    def _draw(self) -> Text:
        layout, board = Layout(), compact(self._board())
        *keys, last_line = layout.keys(_KEYS)
        rows = layout.rows - 2 - len(keys) - len(self._complaint)
        room = rows - min(_FEWEST_ROWS, rows // 2)
        above = self._view.fitted(board, room) or board(layout)[:room]
        rule = Text(visible(f"── {self._title} ").ljust(layout.width, "─"), "dim")
        rule.truncate(layout.columns)
        listing = self._listing(layout, rows - len(above))
        output.redraw([*above, rule, *listing, *self._complaint, *keys])
        return last_line

    def _listing(self, layout: Layout, rows: int) -> list[Text]:
        """A line for each event in view, and a few for the chosen one."""
        digits = len(str(max(row.n for row in self._rows)))

        def lead(row: LogLine) -> str:
            return f"{row.n:>{digits}} {row.time}  "

        chosen = self._rows[self._chosen]
        whole = layout.wrapped(Text(visible(chosen.words), "bold"), f"» {lead(chosen)}", "cyan")
        whole = whole[: min(_MOST_ROWS_FOR_ONE, rows)]
        lines = []
        for index in window(len(self._rows), self._chosen, rows - len(whole) + 1):
            row = self._rows[index]
            line = Text.assemble((f"  {lead(row)}", "dim"), visible(row.words))
            lines += whole if index == self._chosen else [clipped(line, layout.width)]
        return lines

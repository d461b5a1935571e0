"""The guided table's keys for the TV and phones: their server, its links, and their timer."""

import os
import re
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from referee import games
from referee.core import values
from referee.core.display import visible
from referee.core.errors import BadInput
from referee.core.fields import Option, Prompt
from referee.live.notices import MOST_SECONDS
from referee.live.snapshot import set_timer, take_snapshot
from referee.terminal.drawing.layout import Layout, qr_code
from referee.terminal.drawing.viewport import Viewport
from referee.terminal.table import screens
from referee.terminal.table.state import TableState

if TYPE_CHECKING:
    from referee.web.server import Server

_LAPTOP = Option(False, "This laptop only, and a TV that is plugged into it", "l")
_NETWORK = Option(True, "The local network too, for phones and a smart TV", "n")
_REACH = Prompt("", "Who may open the pages?", str, options=(_LAPTOP, _NETWORK))
_ON_A_NETWORK = (
    "The traffic is plain HTTP, so use a network that you trust. If a phone cannot connect, check "
    "that it is on this Wi-Fi and not a guest one, that no VPN is on, and that the firewall lets "
    "referee in."
)
_USUAL = (
    Option(15, "15 seconds", "a"),
    Option(30, "30 seconds", "b"),
    Option(60, "1 minute", "c"),
    Option(300, "5 minutes", "d"),
    Option(0, "Off", "o"),
)
_LENGTH = re.compile(r"([0-9]{1,6}) *(?:(m|mins?|minutes?)|s|secs?|seconds?)?", re.IGNORECASE)


class Screens:
    """The server that this table has started, if it has."""

    def __init__(self, table: TableState) -> None:
        self._table = table
        self._server: Server | None = None

    def stop(self) -> None:
        if self._server:
            self._server.stop()
            self._server = None

    def show(self) -> None:
        """Show the links, having started the server if it is not yet serving this session."""
        from referee.web.server import Server  # slow to import, and many nights never need it

        session = self._table.session
        if session is None:
            raise BadInput("The TV and phones need a session: press `:` and type `new`.")
        if self._server is None or self._server.sessions[0].session.path != session.path:
            lan = screens.ask(self._table, _REACH)
            self.stop()
            try:
                typed = os.environ.get("REFEREE_PORT")
                port = values.whole(0, 65535)(typed) if typed else None
                self._server = Server([session.path], lan, port)
            except BadInput as error:
                raise BadInput(f"The server did not start. {error}") from None
        self._browse(self._server)

    def _browse(self, server: "Server") -> None:
        view, coded = Viewport(), "1"
        keys = {"1 2 3": "QR code"} if server.lan else {}
        if len(hosts := server.addresses.hosts) > 1:
            keys["a"] = "another address"
        keys |= {"x": "stop the server", "Esc": "back to the table"}
        while True:
            key = screens.browse(view, partial(self._links, server, coded), keys)
            if key in ("1", "2", "3"):
                coded = key
            elif key == "a" and "a" in keys:
                following = hosts.index(server.addresses.chosen) + 1
                server.addresses.choose(hosts[following % len(hosts)])
            else:
                break
        if key == "x":
            self.stop()

    def _links(self, server: "Server", coded: str, layout: Layout) -> list[Text]:
        """The links as they are now, and on a network the QR code of the one with this key."""
        links, lines = server.links()[0], []
        urls = {"1": links.join, "2": links.screen, "3": links.referee}
        if self._table.hiding and coded != "3":
            urls["3"] = "hidden from the players; press 3 to show it"
        for key, name in zip(urls, ("Players", "Screen", "Referee"), strict=True):
            title = f" {name:<8}", "bold" if server.lan and key == coded else ""
            lines.append(Text.assemble((key, "bold cyan"), title, visible(urls[key])))
        if server.lan:
            lines += qr_code(urls[coded]) + layout.prose(_ON_A_NETWORK, "dim")
        return lines


def _seconds(raw: object) -> int:
    length = _LENGTH.fullmatch(values.typed(raw))
    if length is None:
        raise BadInput("Give seconds, as in 90, or minutes, as in 10m.")
    seconds = int(length[1]) * (60 if length[2] else 1)
    if seconds > MOST_SECONDS:
        raise BadInput(f"The timer runs for at most {MOST_SECONDS // 60} minutes.")
    return seconds


def ask_for_timer(table: TableState) -> None:
    if table.session is None or table.options.dry_run:
        raise BadInput("The timer needs a session that is being recorded.")
    minutes = games.load(table.game).minutes(table.state[table.game]) if table.under_way else 0
    this_round = [Option(minutes * 60, f"{minutes} min for this round", "r")] if minutes else []
    menu, other = [*this_round, *_USUAL], "Type seconds, as in 90, or minutes, as in 10m"
    prompt = Prompt("timer", "Start the timer for how long?", _seconds, options=menu, other=other)
    seconds = _seconds(screens.ask(table, prompt))
    set_timer(table.session, take_snapshot(table.catalog, table.session), seconds)

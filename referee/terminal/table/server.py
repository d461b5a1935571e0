"""The guided table's key for the TV and phones: it starts the server, and shows the links."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from referee.core import values
from referee.core.display import visible
from referee.core.errors import BadInput
from referee.core.fields import Option
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.drawing.viewport import Viewport
from referee.terminal.input import keyboard
from referee.terminal.serve import qr_code
from referee.terminal.table import screens
from referee.terminal.table.state import TableState
from referee.terminal.table.walks import choose

if TYPE_CHECKING:
    from referee.web.server import Server

_REACH = (
    Option(False, "This laptop only, and a TV that is plugged into it", "l"),
    Option(True, "The local network too, for phones and a smart TV", "n"),
)
_PAGES = {"join": "Players", "screen": "Screen", "referee": "Referee"}
_ON_A_NETWORK = (
    "The traffic is plain HTTP, so use a network that you trust. If a phone cannot connect, check "
    "that it is on this Wi-Fi and not a guest one, that no VPN is on, and that the firewall lets "
    "referee in."
)


def _started(path: Path, lan: bool) -> "Server":
    from referee.web.server import Server  # slow to import, and many nights never need it

    port = os.environ.get("REFEREE_PORT")
    try:
        return Server([path], lan, values.whole(0, 65535)(port) if port else None)
    except BadInput as error:
        raise BadInput(f"The server did not start. {error}") from None


def _url(server: "Server", page: str) -> str:
    """A page's link as it is now: the referee's page can issue new ones."""
    return str(server.links()[0]._asdict()[page])


class Screens:
    """The server that this table has started, if it has."""

    def __init__(self, table: TableState) -> None:
        self._table = table
        self._server: Server | None = None
        self._served: Path | None = None

    def stop(self) -> None:
        if self._server:
            self._server.stop()
            self._server = None

    def show(self) -> None:
        """Show the links, having started the server if it is not yet serving this session."""
        session = self._table.session
        if session is None:
            raise BadInput("The TV and phones need a session: press `:` and type `new`.")
        if self._server is None or self._served != session.path:
            lan = choose(self._table, "Who may open the pages?", _REACH)
            self.stop()
            self._server, self._served = _started(session.path, lan), session.path
        self._browse(self._server)

    def _browse(self, server: "Server") -> None:
        view, coded = Viewport(), "join"
        pages = dict(zip("123", _PAGES, strict=True))
        keys = {"1 2 3": "QR code"} if server.lan else {}
        if len(hosts := server.addresses.hosts) > 1:
            keys["a"] = "another address"
        keys |= {"x": "stop the server", "Esc": "back to the table"}

        def body(layout: Layout) -> list[Text]:
            lines = [self._link(server, key, page, coded) for key, page in pages.items()]
            if server.lan:
                lines += qr_code(_url(server, coded)) + layout.wrapped(Text(_ON_A_NETWORK, "dim"))
            return lines

        while True:
            console = output.console()
            *hints, last_line = screens.key_lines([keys])
            output.redraw(view.scrolled(body, console.height - 1 - len(hints)) + hints, console)
            key = keyboard.key(last_line)
            if key == "x":
                self.stop()
            if key in pages:
                coded = pages[key]
            elif key == "a" and "a" in keys:
                following = hosts.index(server.addresses.chosen) + 1
                server.addresses.choose(hosts[following % len(hosts)])
            elif not view.move(key):
                return

    def _link(self, server: "Server", key: str, page: str, coded: str) -> Text:
        url = visible(_url(server, page))
        if page == "referee" and self._table.hiding and coded != page:
            url = f"hidden from the players; press {key} to show it"
        style = "bold" if server.lan and page == coded else ""
        return Text.assemble((key, "bold cyan"), (f" {_PAGES[page]:<8}", style), url)

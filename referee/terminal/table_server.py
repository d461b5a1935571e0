"""The guided table's key for the TV and phones: it starts `referee serve`, and shows the links.

The server is a process of its own, so that no page can slow the keyboard or print over the table.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.text import Text

from referee.core.display import visible
from referee.core.errors import BadInput
from referee.core.fields import Option
from referee.terminal import keyboard, output, screen
from referee.terminal.layout import Layout
from referee.terminal.table_state import TableState
from referee.terminal.table_walks import choose
from referee.terminal.viewport import Viewport

_REACH = (
    Option(False, "This laptop only, and a TV that is plugged into it", "l"),
    Option(True, "The local network too, for phones and a smart TV", "n"),
)
_PAGES = {"join": "Players", "screen": "TV", "referee": "Referee"}
_ON_A_NETWORK = (
    "The traffic is plain HTTP, so use a network that you trust. If a phone cannot connect, check "
    "that it is on this Wi-Fi and not a guest one, that no VPN is on, and that the firewall lets "
    "referee in."
)
_SECONDS_TO_STOP = 3


class Server:
    """`referee serve` for one session, from the moment that it is listening."""

    def __init__(self, path: Path, lan: bool) -> None:
        self.path, self.lan = path, lan
        words = [sys.executable, "-P", "-m", "referee", "serve", str(path.absolute()), "--json"]
        if lan:
            words.append("--lan")
        if port := os.environ.get("REFEREE_PORT"):
            words += ["--port", port]
        with tempfile.TemporaryFile("w+", encoding="utf-8") as complaints:
            self._process = subprocess.Popen(
                words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=complaints
            )
            assert self._process.stdout
            announcement = self._process.stdout.readline()
            if not announcement:
                self.stop()
                complaints.seek(0)
                reason = complaints.read().strip().removeprefix("Error: ")
                raise BadInput(f"The server did not start. {reason}")
        self.links: dict[str, str] = json.loads(announcement)["tables"][0]

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.communicate(timeout=_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._process.kill()


def qr_code(url: str) -> list[Text]:
    import segno

    drawing = io.StringIO()
    segno.make_qr(url, error="l").terminal(drawing, border=2, compact=True)
    # segno draws the light squares, so the ground must be dark even in a light terminal.
    return [Text(line, "bright_white on black") for line in drawing.getvalue().splitlines()]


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
        session = self._table.session
        if session is None:
            raise BadInput("The TV and phones need a session: press `:` and type `new`.")
        server = self._server
        if not (server and server.running and server.path == session.path):
            lan = choose(self._table, "Who may open the pages?", _REACH)
            self.stop()
            output.redraw([Text("Starting the server…")], output.console())
            server = self._server = Server(session.path, lan)
        self._browse(server)

    def _browse(self, server: Server) -> None:
        view, coded = Viewport(), "join"
        pages = dict(zip("123", _PAGES, strict=True))
        keys = {"1 2 3": "QR code"} if server.lan else {}
        keys |= {"x": "stop the server", "Esc": "back to the table"}

        def body(layout: Layout) -> list[Text]:
            lines = [self._link(server, key, page, coded) for key, page in pages.items()]
            if server.lan:
                lines += qr_code(server.links[coded]) + layout.wrapped(Text(_ON_A_NETWORK, "dim"))
            return lines

        while True:
            console = output.console()
            *hints, last_line = screen.key_lines([keys])
            output.redraw(view.scrolled(body, console.height - 1 - len(hints)) + hints, console)
            key = keyboard.key(last_line)
            if key == "x":
                self.stop()
            if key in pages:
                coded = pages[key]
            elif not view.move(key):
                return

    def _link(self, server: Server, key: str, page: str, coded: str) -> Text:
        url = visible(server.links[page])
        if page == "referee" and self._table.hiding and coded != page:
            url = f"hidden from the players; press {key} to show it"
        style = "bold" if server.lan and page == coded else ""
        return Text.assemble((key, "bold cyan"), (f" {_PAGES[page]:<8}", style), url)

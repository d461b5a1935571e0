"""`serve` at a terminal: which sessions it serves, and what it prints."""

import json
import os
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import sleep

from rich.text import Text

from referee.core.display import visible
from referee.core.errors import BadInput
from referee.core.values import listed
from referee.engine.requests import FrontEnd, Request, SessionCall
from referee.engine.walkthrough import carry_out
from referee.files import shell
from referee.session.finding import session_path
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout, qr_code
from referee.web.server import Server

_POLL_SECONDS = 0.2
_QR_GAP = 4
_PLAIN_HTTP = "The traffic is plain HTTP: use it only on a network that you trust."


def sessions_to_serve(night: SessionCall, named: Sequence[str]) -> list[Path]:
    """The files that were named, or else the usual session, which is started if there is none."""
    options = night.options
    if options.no_session or options.dry_run or options.rule:
        raise BadInput(
            "`serve` records in a session, and takes no --no-session, --dry-run or --rule."
        )
    if named and options.session:
        raise BadInput("Name the sessions as FILE or with --session, not both.")
    if missing := [name for name in named if not os.path.lexists(name)]:
        commands = listed([f"`referee new {shell.quote(name)}`" for name in missing])
        raise BadInput(
            f"There is no session at {listed(missing, 'or')}; "
            f"make {'them' if missing[1:] else 'it'} with {commands}."
        )
    if named:
        return [Path(name) for name in named]
    path = session_path(options.session)
    if not os.path.lexists(path):
        carry_out(FrontEnd(night.catalog), None, Request(night.catalog["new"], {"file": str(path)}))
    return [path]


def keep_serving(server: Server, as_json: bool, open_browser: bool, referee_qr: bool) -> None:
    """Print the links, and again whenever the referee replaces them, until Ctrl-C."""
    try:
        with suppress(KeyboardInterrupt):
            printed = server.links()
            _announce(server, as_json, referee_qr)
            if not server.has_address:
                output.warn(f"{server.addresses.chosen} is not one of this laptop's own addresses.")
            if open_browser:
                webbrowser.open(printed[0].referee)
            while True:
                sleep(_POLL_SECONDS)
                if server.links() != printed:
                    printed = server.links()
                    _announce(server, as_json, referee_qr)
    finally:
        server.stop()


def _announce(server: Server, as_json: bool, referee_qr: bool) -> None:
    if as_json:
        tables = [links._asdict() for links in server.links()]
        output.write(json.dumps({"screen": server.screen(), "tables": tables}) + "\n")
        if server.lan:
            output.warn(_PLAIN_HTTP)
    else:
        lines = _announcement(server, referee_qr)
        output.print_lines([*lines, Text("Ctrl-C stops the server.", "dim")])


def _announcement(server: Server, referee_qr: bool) -> list[Text]:
    """The addresses and QR codes of a server, and what to try if a phone cannot reach it."""
    lines = []
    if len(server.sessions) > 1:
        lines += [_link("All tables", server.screen()), Text()]
    for links in server.links():
        lines.append(Text(f"Serving {visible(links.session)}", "bold"))
        if server.lan:
            own = {"Referee only": links.referee} if referee_qr else {}
            lines += _qr_codes({"Players": links.join, **own})
        lines += [
            _link("Referee", links.referee),
            _link("Screen", links.screen),
            _link("Players", links.join),
            Text(),
        ]
    lines.append(Text("Keep the referee's link to yourself: it shows the answers."))
    if not server.lan:
        return [*lines, Text("Only this laptop can open these. For a TV or phones, add --lan.")]
    lines += [
        Text(_PLAIN_HTTP, "yellow"),
        Text("If a phone cannot connect, put it on this laptop's Wi-Fi (not a guest network),"),
        Text(f"let port {server.port} through the firewall, and turn off any VPN."),
    ]
    chosen = server.addresses.chosen
    if others := [host for host in server.addresses.hosts if host != chosen]:
        lines.append(Text(f"This laptop is also at {', '.join(others)}. --address picks one."))
    return lines


def _link(name: str, url: str) -> Text:
    return Text.assemble((f"  {name:<11}", "dim"), url)


def _qr_codes(urls: dict[str, str]) -> list[Text]:
    """Side by side, for as many of them as fit."""
    rows: list[Text] = []
    for name, url in urls.items():
        code = qr_code(url)
        left = max(map(len, rows), default=-_QR_GAP) + _QR_GAP
        if left + len(code[0]) > Layout().columns:
            break
        column = [Text(name), *code]
        rows += [Text() for _ in column[len(rows) :]]
        for row, part in zip(rows, column, strict=False):
            row.append(" " * (left - len(row)))
            row.append(part)
    return rows

"""The commands that stay open: `play`, `watch` and `serve`."""

from referee.core import values
from referee.core.errors import BadInput
from referee.core.fields import Field, Syntax, Takes, each, number, switch
from referee.core.result import Result
from referee.engine.requests import SessionCall, SessionCommand

FILES = Field(
    "file", "A session for each table", each(values.file_name), Syntax.ARGUMENTS, takes=Takes.FILE
)
LAN = switch("lan", "Let a TV and phones on the local network connect")
PORT = number("port", "The port: 8020 unless you name one, or 0 for any", values.whole(0, 65535))
ADDRESS = Field("address", "With --lan, the address to put in the links", str, metavar="IP")
REFEREE_QR = switch("referee_qr", "With --lan, also print the QR code of the referee's page")
OPEN = switch("open", "Open the referee's page in a browser")


def play(night: SessionCall) -> Result:
    """Run the night from one screen, a key at a time. `referee` alone does the same."""
    if not night.can_prompt:
        raise BadInput("`play` needs a terminal; elsewhere, use the commands in `referee --help`.")
    from referee.terminal.table.guided import open_table

    session = open_table(night.catalog, night.options)
    return Result(f"Everything is saved in {session.path}" if session else "Nothing was recorded.")


def watch(night: SessionCall) -> Result:
    """Keep the scoreboard and the open question on a screen that the players can see.

    Ctrl-C closes it.
    """
    from referee.terminal.watch import keep_showing

    keep_showing(night.catalog, night.session)
    return Result("")


def serve(night: SessionCall) -> Result:
    """Serve pages for a TV, the referee and the players' phones. Ctrl-C stops it.

    Only this laptop can open them, unless you add --lan.
    """
    from referee.terminal.serve import keep_serving, sessions_to_serve
    from referee.web.addresses import DEFAULT_PORT, read_address
    from referee.web.server import Server

    form = night.form
    port = form.value(PORT, DEFAULT_PORT)
    lan, address = form.value(LAN, False), form.value(ADDRESS._replace(parse=read_address), "")
    if address and not lan:
        raise BadInput("--address needs --lan; without that, only this laptop can open the pages.")
    server = Server(sessions_to_serve(night, form.value(FILES) or ()), lan, port, address)
    keep_serving(server, night.options.json, form.value(OPEN, False), form.value(REFEREE_QR, False))
    if night.options.json:
        raise SystemExit(0)  # its JSON has been printed already
    return Result("Stopped. Everything is saved.")


COMMANDS = (
    SessionCommand("play", play, "play", opens=False, json=False),
    SessionCommand("watch", watch, "watch", json=False),
    SessionCommand(
        "serve", serve, "serve --lan", (FILES, LAN, PORT, OPEN, ADDRESS, REFEREE_QR), opens=False
    ),
)

"""The server, which runs in threads of its own and leaves Ctrl-C to whoever started it."""

import gc
import logging
import os
import socket
import time
from collections.abc import Sequence
from pathlib import Path
from threading import Event, Thread

import uvicorn

from referee.core.errors import BadInput
from referee.web import addresses, guard, rendering
from referee.web.guard import Connection
from referee.web.routes import Site
from referee.web.served import Links, ServedSession

MOST_TABLES = 16
_GC_THRESHOLD = 2000
"""A command collects garbage seldom, to end sooner. A server must clear up after closed pages."""
_POLL_SECONDS = 0.1
_STOPPING_SECONDS = 0.6
_log = logging.getLogger("uvicorn.error")


class Server:
    """It is listening once it has been made, and until `stop`."""

    def __init__(
        self, paths: Sequence[Path], lan: bool = False, port: int | None = None, address: str = ""
    ) -> None:
        """`address` is the one to put in the links, where the likeliest will not do."""
        if len(paths) > MOST_TABLES:
            raise BadInput(f"One server takes at most {MOST_TABLES} tables.")
        if len({os.path.realpath(path) for path in paths}) < len(paths):
            raise BadInput("A session is named twice; each table needs its own file.")
        self.lan = lan
        hosts = addresses.lan_addresses() if lan else [addresses.LOOPBACK]
        self.has_address = not address or address in hosts
        """False if the address that was asked for is not the laptop's own, as behind a router."""
        hosts = list(dict.fromkeys([address, *hosts])) if address else hosts
        if not hosts:
            raise BadInput("This laptop is on no network; join the Wi-Fi, or leave out --lan.")
        listener = addresses.listen(lan, port)
        # Each connection inherits this. Without it, a small update can wait 40 ms to be sent.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = listener.getsockname()[1]
        self.addresses = addresses.Addresses(hosts, self.port)
        try:
            self.sessions = [ServedSession(path, self.addresses) for path in paths]
            self._require_own_links()
        except BaseException:
            listener.close()
            raise
        rendering.warm_up()
        gc.set_threshold(_GC_THRESHOLD)
        self._site = Site(self.sessions)
        self._stopped = Event()
        self._uvicorn = uvicorn.Server(_config(guard.Guard(self._site.app(), lan)))
        self._thread = Thread(target=self._uvicorn.run, args=([listener],), daemon=True)
        self._thread.start()
        for served in self.sessions:
            Thread(target=self._follow, args=(served,), daemon=True).start()
        while self._thread.is_alive() and not self._uvicorn.started:
            time.sleep(0.005)

    def links(self) -> list[Links]:
        """Each table's links as they are now: the referee's page can replace them."""
        return [served.links() for served in self.sessions]

    def screen(self) -> str:
        """The link of the screen that shows every table."""
        if len(self.sessions) == 1:
            return self.sessions[0].links().screen
        return f"{self.addresses.base}/s/{self.sessions[0].access.now['hall_code']}"

    def stop(self) -> None:
        self._stopped.set()
        self._site.streams.close()
        self._uvicorn.should_exit = True
        self._thread.join(_STOPPING_SECONDS)

    def _require_own_links(self) -> None:
        """A folder that was copied brings its hidden files, and so its links, with it."""
        codes = set()
        for served in self.sessions:
            if served.access.now["code"] in codes:
                with served.acting():
                    served.renew_links()
            codes.add(served.access.now["code"])

    def _follow(self, served: ServedSession) -> None:
        """Show what other programs record, and the end of the timer."""
        while not self._stopped.wait(_POLL_SECONDS):
            try:
                served.catch_up()
                served.save_notices()
            except Exception:  # the next change may mend it, and must still be seen
                _log.exception("A page could not be drawn.")


def _config(app: guard.Guard) -> uvicorn.Config:
    # A log would hold the links' secrets, and would write across the guided table.
    debugging = bool(os.environ.get("REFEREE_DEBUG"))
    return uvicorn.Config(
        app,
        log_config=None,
        log_level="error" if debugging else "critical",
        access_log=False,
        lifespan="off",
        http=Connection,
        ws="none",
        proxy_headers=False,
        server_header=False,
        limit_concurrency=guard.MOST_CONNECTIONS,
    )

"""A device's Wi-Fi: a relay on loopback that keeps every byte from the server, and can be cut."""

import os
import socket
import time
from contextlib import suppress
from threading import Thread


class Wire:
    def __init__(self, server_port):
        self._server_port = server_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets, self._downloads, self._is_cut = [], [], False
        self.delay = float(os.environ.get("WIFI_DELAY", 0))
        """Seconds by which everything that the server sends is late."""
        Thread(target=self._accept, daemon=True).start()

    @property
    def received(self):
        return b"\n".join(self._downloads).decode(errors="replace")

    def cut(self):
        self._is_cut = True
        _hang_up(*self._sockets)

    def mend(self):
        self._is_cut = False

    def close(self):
        _hang_up(self._listener, *self._sockets)
        for each in (self._listener, *self._sockets):
            each.close()

    def _accept(self):
        with suppress(OSError):  # the listener is closed
            while True:
                self._connect(self._listener.accept()[0])

    def _connect(self, device):
        self._sockets.append(device)
        try:
            server = socket.create_connection(("127.0.0.1", self._server_port))
        except ConnectionError:
            return _hang_up(device)
        self._sockets.append(server)
        if self._is_cut:
            return _hang_up(device, server)
        self._downloads.append(download := bytearray())
        Thread(target=_pass_on, args=(device, server, lambda _: None), daemon=True).start()

        def arrive(chunk):
            download.extend(chunk)
            time.sleep(self.delay)

        Thread(target=_pass_on, args=(server, device, arrive), daemon=True).start()
        return None


def _pass_on(source, target, on_the_way):
    with suppress(OSError):
        while chunk := source.recv(65536):
            on_the_way(chunk)
            target.sendall(chunk)
    _hang_up(source, target)


def _hang_up(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)

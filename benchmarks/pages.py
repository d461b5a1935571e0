"""A running server and its open pages. An HTTP library would cost more than what is timed."""

import asyncio
import json
import re
import secrets
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from tests.web.visiting import Buttons

_PATIENCE = 30


@contextmanager
def started(words: list[str]) -> Iterator[tuple[int, bytes]]:
    """A server's process id, and the line that it prints once it is listening."""
    with subprocess.Popen(words, stdout=subprocess.PIPE) as server:
        try:
            yield server.pid, server.stdout.readline()
        finally:
            server.kill()


def megabytes(pid: int, kind: str = "VmHWM") -> float:
    """On Linux, a process's peak resident size; with VmRSS, its present one."""
    return int(re.search(rf"{kind}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024e-6


class Page:
    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._token = secrets.token_urlsafe(24)
        self._updated = asyncio.Event()
        self.update = b""
        """The last that came down its stream."""
        self.updated_at = 0.0

    async def _request(
        self, method: str, path: str, body: str = ""
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self._url.port, limit=2**22)
        lines = (
            f"{method} {self._url.path}{path} HTTP/1.1",
            f"Host: {self._url.netloc}",
            f"Cookie: phone={self._token}",
            f"Content-Length: {len(body)}",
            "",
            body,
        )
        writer.write("\r\n".join(lines).encode())
        return reader, writer

    async def open(self) -> "Page":
        reader, self._stream = await self._request("GET", "/events")
        self._listening = asyncio.create_task(self._listen(reader))
        await self.next_update(0)
        return self

    def close(self) -> None:
        self._listening.cancel()
        self._stream.close()

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        while line := await reader.readline():
            if line.startswith(b"data: {"):
                self.update, self.updated_at = line + b"\n", time.perf_counter()
                self._updated.set()

    async def next_update(self, since: float) -> float:
        """When an update came after that time."""
        while self.updated_at <= since:
            self._updated.clear()
            await asyncio.wait_for(self._updated.wait(), _PATIENCE)
        return self.updated_at

    def form(self, words: str) -> dict[str, str]:
        """What is sent by the first button that shows these words."""
        html = json.loads(self.update.removeprefix(b"data: "))["html"]
        return next(fields for label, fields in Buttons(html).found if words in label)

    async def tap(self, fields: dict[str, str], screens: list["Page"]) -> float:
        """The seconds until each of the screens has been updated."""
        began = time.perf_counter()
        reader, writer = await self._request("POST", "", urlencode(fields))
        status = await reader.readline()
        assert b" 200 " in status, await reader.readuntil(b'"version"')
        writer.close()
        return max([await screen.next_update(began) for screen in screens]) - began

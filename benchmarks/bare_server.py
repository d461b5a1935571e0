"""The least that a server could do for a tap: rewrite a file, sync it, and broadcast some bytes.

It is run as `bare_server.py FILE BYTES_FILE`, and prints its port.
"""

import asyncio
import os
import socket
import sys
from collections.abc import AsyncIterator
from pathlib import Path

import uvicorn
from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

path, content, update = Path(sys.argv[1]), *(Path(name).read_bytes() for name in sys.argv[1:])
queues: list[asyncio.Queue[bytes]] = []


async def tap(request: Request) -> JSONResponse:
    await request.body()
    with path.with_suffix(".new").open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    path.with_suffix(".new").replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
    for queue in queues:
        queue.put_nowait(update)
    return JSONResponse({})


async def updates() -> AsyncIterator[bytes]:
    queues.append(queue := asyncio.Queue[bytes]())
    yield update
    while True:
        yield await queue.get()


async def events(request: Request) -> EventSourceResponse:
    return EventSourceResponse(updates())


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(listener.getsockname()[1], flush=True)
    app = Starlette(routes=[Route("/s", tap, methods=["POST"]), Route("/s/events", events)])
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])

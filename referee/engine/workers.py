"""Doing many tasks on several cores, in order, with only a few in hand at a time."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import islice
from multiprocessing import get_context
from typing import Any, TypeVar

from referee.core.errors import BadInput

T = TypeVar("T")
Task = Callable[[], T]

_GLANCE_SECONDS = 0.1


def cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def results(
    executor: Executor,
    tasks: Iterable[Task[T]],
    in_hand: int,
    waiting: Callable[[], None],
    *,
    cancel: bool,
) -> Generator[T, None, None]:
    """Each task's result, in the tasks' order. `waiting` is called ten times a second meanwhile.

    With `cancel`, the tasks in hand are withdrawn if the caller stops early.
    """
    remaining = iter(tasks)
    sent: deque[Future[T]] = deque()
    try:
        while True:
            sent.extend(executor.submit(task) for task in islice(remaining, in_hand - len(sent)))
            if not sent:
                return
            while not wait([sent[0]], _GLANCE_SECONDS).done:
                waiting()
            yield sent.popleft().result()
    except BrokenExecutor:
        raise BadInput("A worker stopped before it had finished; try fewer jobs.") from None
    finally:
        for future in sent if cancel else ():
            future.cancel()


@contextmanager
def own_workers(jobs: int) -> Iterator[Executor]:
    """Processes that ignore Ctrl-C, and end at once when this block does or this process dies.

    They are started afresh on every system, since a copy of the guided table would share its
    locks and its server's sockets.
    """
    context = get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    with ProcessPoolExecutor(jobs, context, _begin_worker, (lifeline,)) as pool, lifeline, held:
        with _ignoring_ctrl_c():
            for _ in range(jobs):
                pool.submit(int)  # a task is what starts a worker
        yield pool


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A process that is started meanwhile inherits this, so it is deaf even while it imports."""
    if threading.current_thread() is not threading.main_thread():  # no other may set a handler
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _begin_worker(lifeline: Any) -> None:
    def end_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass that on
    threading.Thread(target=end_when_cut, daemon=True).start()

"""Doing many tasks on several cores, in order, with only a few in hand at a time."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from multiprocessing import get_context
from queue import SimpleQueue
from typing import Any, TypeVar, cast

from referee.core.errors import BadInput

T = TypeVar("T")
Task = Callable[[], T]

_GLANCE_SECONDS = 0.1
_IN_HAND_FOR_A_JOB = 8
_IN_HAND_ELSEWHERE = 256


def cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def shared_out(
    tasks: Iterable[Task[T]], jobs: int, executor: Executor | None, waiting: Callable[[], None]
) -> Generator[T, None, None]:
    """Each task's result: from the executor, from new processes, or for one job from this one."""
    if executor:
        yield from results(executor, tasks, _IN_HAND_ELSEWHERE, waiting)
    elif jobs > 1:
        with Workers(jobs) as pool:
            yield from results(pool, tasks, _IN_HAND_FOR_A_JOB * jobs, waiting)
    else:
        for task in tasks:
            yield task()


def results(
    executor: Executor, tasks: Iterable[Task[T]], in_hand: int, waiting: Callable[[], None]
) -> Generator[T, None, None]:
    """Each task's result, in the tasks' order. `waiting` is called ten times a second meanwhile.

    The tasks in hand are withdrawn if the caller stops early.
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
        for future in sent:
            future.cancel()


class Workers(Executor):
    """Processes that ignore Ctrl-C, and that `shutdown` ends at once, even in mid-task.

    ProcessPoolExecutor cannot end a busy worker, and under Wine it can hang. Here a thread hands
    each task to a free process and waits for the answer. The processes are started afresh on every
    system, since a copy of the guided table would share its locks and its server's sockets.
    """

    def __init__(self, jobs: int) -> None:
        context = get_context("spawn")
        self._threads = ThreadPoolExecutor(jobs)
        self._free: SimpleQueue[Any] = SimpleQueue()
        self._processes = []
        threshold = gc.get_threshold()[0]
        with _starting_workers():
            for _ in range(jobs):
                ours, theirs = context.Pipe()
                with theirs:
                    process = context.Process(target=_work, args=(theirs, threshold), daemon=True)
                    process.start()
                self._processes.append(process)
                self._free.put(ours)

    def submit(self, task: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._threads.submit(self._hand_over, partial(task, *args, **kwargs))

    def _hand_over(self, task: Task[T]) -> T:
        pipe = self._free.get()
        try:
            pipe.send(task)
            result, failure = pipe.recv()
        except (EOFError, OSError):
            raise BrokenExecutor from None
        finally:
            self._free.put(pipe)
        if failure:
            raise RuntimeError(failure)
        return cast(T, result)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for process in self._processes:
            process.terminate()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            process.join()
        while not self._free.empty():
            self._free.get().close()


@contextmanager
def _starting_workers() -> Iterator[None]:
    """Set what a new process inherits: it ignores Ctrl-C, and imports nothing from this folder."""
    with ExitStack() as afterwards:
        if threading.current_thread() is threading.main_thread():  # no other may set a handler
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            afterwards.callback(signal.signal, signal.SIGINT, handler)
        if "PYTHONSAFEPATH" not in os.environ:
            afterwards.callback(os.environ.pop, "PYTHONSAFEPATH")
        os.environ["PYTHONSAFEPATH"] = "1"
        yield


def _work(pipe: Any, garbage_threshold: int) -> None:
    """Answer each task with its result and any failure, for as long as somebody is asking."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass that on
    gc.set_threshold(garbage_threshold)
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv()
            try:
                answer = task(), ""
            except Exception as error:
                answer = None, repr(error)
            pipe.send(answer)

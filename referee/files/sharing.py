"""Waiting for a file that Windows says is in use.

Windows cannot replace a file while any program has it open, nor open one that is being replaced.
An editor, a virus scanner, a sync client and our own `watch` all hold a file for a moment.
"""

import os
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

OPEN_FILES_BLOCK = os.name == "nt"
PATIENCE_SECONDS = 4.0


def patiently(action: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError as error:
            if not OPEN_FILES_BLOCK:
                raise
            if time.monotonic() > deadline:
                reason = "another program has it open, or you may not use it"
                raise PermissionError(error.errno, reason, error.filename) from error
        time.sleep(0.02)

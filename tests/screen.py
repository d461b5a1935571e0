"""The real program in a pseudo-terminal, with a screen to read."""

import os
import time
from contextlib import contextmanager

import pyte
import pytest

from tests.driving import PROGRAM, WINDOWS

ENTER, ESC, CTRL_C, BACKSPACE, TAB = "\r", "\x1b", "\x03", "\x7f", "\t"
UP, DOWN, RIGHT, LEFT, PAGE_DOWN = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[6~"
DELETE = "\x1b[3~"
MENU = "q\x1b[0m quit"
_PATIENCE = 30

if not WINDOWS:
    import pexpect


class Screen:
    def __init__(self, *words, rows=50, columns=80, program=PROGRAM):
        if WINDOWS:
            pytest.skip("Windows has no pseudo-terminal")
        environment = os.environ | {
            "TERM": "xterm",
            "PROMPT_TOOLKIT_NO_CPR": "1",
            "PYTHONUTF8": "1",
        }
        environment.pop("LINES", None)
        self.child = pexpect.spawn(
            program[0], [*program[1:], *words], env=environment, dimensions=(rows, columns)
        )
        self.child.delaybeforesend = None
        self._screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self._screen)
        self._fresh = self._undrawn = b""
        self._before = ""
        self.keys = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        self._stream.feed(self._undrawn)
        self._undrawn = b""
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    def _read(self, timeout):
        try:
            chunk = self.child.read_nonblocking(65536, timeout)
        except pexpect.TIMEOUT:
            return
        self._fresh += chunk
        self._undrawn += chunk

    def see(self, words):
        """Wait until these words are printed after the last key."""
        deadline = time.monotonic() + _PATIENCE
        while not self._shows(words):
            assert time.monotonic() < deadline, f"never saw {words!r} in:\n{self.text}"
            try:
                self._read(0.5)
            except pexpect.EOF:
                raise AssertionError(f"it ended without {words!r}:\n{self.text}") from None
        return self

    def see_no(self, words):
        """Wait until these words have left the screen."""
        deadline = time.monotonic() + _PATIENCE
        while words in self.text:
            assert time.monotonic() < deadline, f"{words!r} stayed in:\n{self.text}"
            self._read(0.5)
        return self

    def _shows(self, words):
        # A prompt repaints only the cells that change, so its words may never come in one piece.
        return words.encode() in self._fresh or (words not in self._before and words in self.text)

    def press(self, keys):
        self._fresh, self._before = b"", self.text
        self.keys += len(keys)
        self.child.send(keys)
        return self

    def answer(self, *pairs):
        """For each prompt and its keys: wait for the one, press the other."""
        for prompt, keys in zip(pairs[::2], pairs[1::2], strict=True):
            self.see(prompt).press(keys)
        return self

    def status(self):
        """Wait for the program to end."""
        deadline = time.monotonic() + _PATIENCE
        try:
            while time.monotonic() < deadline:
                self._read(0.5)
        except pexpect.EOF:
            return self.child.wait()
        raise AssertionError(f"it is still running:\n{self.text}")


@contextmanager
def guided_table(rows=50, columns=80, ready=MENU):
    """The guided table on session.toml, with its keys counted from when it is ready."""
    with Screen("play", "--session", "session.toml", rows=rows, columns=columns) as screen:
        yield screen.see(ready)

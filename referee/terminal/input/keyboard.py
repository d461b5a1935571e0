"""Waiting for keys, while watching for anything else that should end the wait."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.application import get_app_session
from prompt_toolkit.formatted_text import ANSI
from prompt_toolkit.input.typeahead import get_typeahead, store_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from rich.text import Text

from referee.terminal.drawing import output
from referee.terminal.drawing.layout import console
from referee.terminal.drawing.viewport import ARROWS

ENTER, ESCAPE, TAB, CTRL_C, CTRL_D = "c-m", "escape", "c-i", "c-c", "c-d"
_POLL_SECONDS = 0.2
_GLANCE_SECONDS = 0.1
_ESCAPE_SECONDS = 0.04
"""How long Esc waits for the rest of an arrow key, and again for the key that Alt was held with."""


class Redraw(Exception):
    """What is on the screen is out of date."""


def held() -> AbstractContextManager[None]:
    """Keep the keyboard between prompts, so that keys typed there are neither echoed nor lost."""
    return get_app_session().input.raw_mode()


def bindings() -> KeyBindings:
    """The start of every set of keys."""
    keys = KeyBindings()

    @keys.add(Keys.Escape, Keys.Any)
    def ignore(event: KeyPressEvent) -> None:
        """Alt with a key arrives as Esc and then that key, and must not count as either."""

    return keys


def wait(app: Application[Any], changed: Callable[[], bool]) -> Any:
    """Ask until a key ends it, then erase it. If `changed` says so first, raise Redraw."""
    app.erase_when_done = True
    app.ttimeoutlen = app.timeoutlen = _ESCAPE_SECONDS

    async def watch() -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if app.is_done or app.key_processor.key_buffer:
                continue
            try:
                if changed():
                    raise Redraw
            except Exception as error:
                app.exit(exception=error)

    def begin() -> None:
        app.create_background_task(watch())

    return app.run(begin)


def key(line: Text, changed: Callable[[], bool] = lambda: False) -> str:
    """The next key pressed, as prompt_toolkit names it. The line is shown meanwhile."""
    keys = bindings()

    def pressed(event: KeyPressEvent) -> None:
        name = event.key_sequence[0].key
        event.app.exit(result=name.value if isinstance(name, Keys) else name)

    # The named keys have bindings of their own, which would otherwise come before Any.
    paging = ("pageup", "pagedown", "home", "end")
    for name in (Keys.Any, ENTER, ESCAPE, TAB, CTRL_C, CTRL_D, "delete", "c-h", *ARROWS, *paging):
        keys.add(name)(pressed)
    app: Application[str] = Application(Layout(text_window(lambda: [line])), key_bindings=keys)
    return str(wait(app, changed))


def text_window(lines: Callable[[], Sequence[Text]]) -> Window:
    def drawn() -> ANSI:
        return ANSI(output.styled(lines(), console()).removesuffix("\n"))

    control = FormattedTextControl(drawn, show_cursor=False)
    return Window(control, dont_extend_height=True)


def interruptible(progress: Callable[[int, int], None]) -> Callable[[int, int], None]:
    """Look for Ctrl-C as long work reports its progress: to a held keyboard it is only a key."""
    looked = time.monotonic()

    def advance(done: int, total: int) -> None:
        nonlocal looked
        if time.monotonic() - looked > _GLANCE_SECONDS:
            keyboard = get_app_session().input
            waiting = [*get_typeahead(keyboard), *keyboard.read_keys()]
            if any(press.key == Keys.ControlC for press in waiting):
                raise KeyboardInterrupt
            store_typeahead(keyboard, waiting)
            looked = time.monotonic()
        progress(done, total)

    return advance

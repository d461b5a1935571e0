"""questionary's line to type on, with a menu, errors and hints underneath.

Its own menus cannot both filter and take keys, and it cuts an error off at the window's edge.
"""

from collections.abc import Callable, Sequence
from os.path import commonprefix
from typing import Any, NamedTuple

import questionary
from prompt_toolkit.filters import Condition, to_filter
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import (
    DynamicKeyBindings,
    KeyBindings,
    KeyPressEvent,
    merge_key_bindings,
)
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import ConditionalContainer, HSplit
from prompt_toolkit.lexers import DynamicLexer, SimpleLexer
from rich.text import Text

from referee.core.display import shortened, visible
from referee.core.errors import BadInput, Cancelled, EventsLost, NotAllowed
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.drawing.viewport import ARROWS
from referee.terminal.input import keyboard
from referee.terminal.input.keyboard import Redraw, text_window
from referee.terminal.input.typed_words import paths_beginning

_ROOM_TO_TYPE = 16
_FEWEST_MENU_ROWS = 4
_LISTED_COMPLETIONS = 24
_OLD_ANSWER, _NEW_ANSWER = SimpleLexer("reverse"), SimpleLexer("class:answer")


class Back(Cancelled):
    """The referee wants the previous prompt. Where there is none, that cancels."""


class Entered(Exception):
    """The prompt has its answer."""

    def __init__(self, answer: Any) -> None:
        super().__init__()
        self.answer = answer


class Shortcut(NamedTuple):
    """A key that does something other than answer. It works while nothing is typed."""

    key: str
    act: Callable[[], object]
    """It either raises, to leave the prompt, or has the screen drawn again."""
    label: str = ""
    name: str = ""
    """What the hint calls the key, where that is not the key itself."""
    always: bool = False
    """It works even in the middle of typing."""


class Surroundings:
    """What is on the screen around a prompt. On the command line, there is nothing to add."""

    def draw(self, wanted: int, least: int) -> int:
        """Draw what goes above a prompt that could use so many rows, and say how many it has."""
        return output.console().height - 1

    def shortcuts(self) -> Sequence[Shortcut]:
        return ()

    def news(self) -> list[Text]:
        """What has come in while the prompt was open. It goes just above the question."""
        return []

    def caption(self) -> str:
        """A few words for the end of the prompt's hints."""
        return ""

    def changed(self) -> bool:
        """Whether the screen is out of date. It is asked several times a second."""
        return False


def as_asked(label: str) -> str:
    """A prompt's words, ending in a sign that keeps the answer from running into them."""
    return visible(label if label.endswith(("?", ":", ".")) else f"{label}:")


class Editor:
    def __init__(
        self, label: str, around: Surroundings, filled: str = "", history: History | None = None
    ) -> None:
        self.error = ""
        self.replacing = bool(filled)
        """The line holds an earlier answer, which typing replaces and any other key edits."""
        self._around = around
        self._completions: Sequence[str] = ()
        self._rows = 0
        self._keys = KeyBindings()
        layout, words = Layout(output.console()), Text(as_asked(label), "bold")
        beside = words.cell_len + _ROOM_TO_TYPE <= layout.width
        self._long_label = [] if beside else layout.wrapped(words, "? ", "cyan")
        self._question = questionary.text(
            words.plain if beside else "",
            default=visible(filled),
            qmark="?" if beside else "›",
            lexer=DynamicLexer(lambda: _OLD_ANSWER if self.replacing else _NEW_ANSWER),
            history=history,
            reserve_space_for_menu=0,
        )
        self.buffer = self._question.application.current_buffer
        self.buffer.on_text_changed += lambda _: self.edited()
        self.buffer.on_cursor_position_changed += lambda _: self._keep()
        self._add_to_question()

    @property
    def untouched(self) -> bool:
        return self.replacing or not self.buffer.text

    def enter(self) -> None:
        self.buffer.append_to_history()
        raise Entered(self.buffer.text)

    def escape(self) -> None:
        raise Back

    def press(self, character: str) -> None:
        self.insert(character)

    def insert(self, text: str) -> None:
        if self.replacing:
            self.buffer.text = ""
        self.buffer.insert_text(visible(text))

    def refuse(self, reason: str) -> None:
        self.error, self.replacing = reason, False

    def edited(self) -> None:
        self.replacing, self.error, self._completions = False, "", ()

    def completions(self, typed: str) -> tuple[str, Sequence[str]]:
        """The end of the text that Tab may replace, and what could take its place."""
        return "", ()

    def listing(self, layout: Layout, rows: int) -> list[Text]:
        """What goes between the line and its hints."""
        return []

    def hints(self) -> dict[str, str]:
        named = [
            each for each in self.shortcuts() if each.label and (each.always or self.untouched)
        ]
        return {each.name or each.key: each.label for each in named}

    def shortcuts(self) -> Sequence[Shortcut]:
        return self._around.shortcuts()

    def own_keys(self) -> dict[str, Callable[[], object]]:
        """The keys that no shortcut may take."""
        return {keyboard.ENTER: self.enter, "c-j": self.enter, keyboard.ESCAPE: self.escape}

    def run(self) -> Any:
        while True:
            layout = Layout(output.console())
            fixed = len(self._above()) + 1 + len(self._foot(layout))
            listed = len(self.listing(layout, output.console().height))
            self._rows = self._around.draw(
                fixed + listed, fixed + len(self.listing(layout, _FEWEST_MENU_ROWS))
            )
            self._keys = self._bindings()
            try:
                keyboard.wait(self._question, self._around.changed)
            except Redraw:
                continue
            except Entered as entered:
                return entered.answer

    def _keep(self) -> None:
        self.replacing = False

    def _complete(self) -> None:
        start, found = self.completions(self.buffer.document.text_before_cursor)
        shared = commonprefix(list(found))  # noqa: RUF071 (letter by letter is what Tab needs)
        self._keep()
        if found and len(shared) >= len(start):
            self.buffer.delete_before_cursor(len(start))
            self.buffer.insert_text(visible(shared))
        self._completions = found if len(found) > 1 else ()

    def _above(self) -> list[Text]:
        layout = Layout(output.console())
        return [
            row for line in self._around.news() for row in layout.wrapped(line)
        ] + self._long_label

    def _foot(self, layout: Layout) -> list[Text]:
        lines = []
        if self._completions:
            names = [shortened(visible(name)) for name in self._completions[:_LISTED_COMPLETIONS]]
            if len(names) < len(self._completions):
                names.append("…")
            lines += layout.wrapped(Text("  ".join(names)), "  ")
        if self.error:
            lines += layout.wrapped(Text(visible(self.error), "bold red"))
        *hints, last = layout.keys(self.hints())
        last.append(f"  {self._around.caption()}", "dim")
        last.truncate(layout.width, overflow="ellipsis")
        return [*lines, *hints, last]

    def _below(self) -> list[Text]:
        layout = Layout(output.console())
        foot = self._foot(layout)
        rows = self._rows - len(self._above()) - 1 - len(foot)
        return self.listing(layout, max(rows, 2)) + foot

    def _add_to_question(self) -> None:
        """Put our lines above and below questionary's, and our keys before its own."""
        app = self._question.application
        app.layout.current_window.dont_extend_height = to_filter(True)
        above = ConditionalContainer(
            text_window(self._above), Condition(lambda: bool(self._above()))
        )
        app.layout.container = HSplit([above, app.layout.container, text_window(self._below)])
        ours = DynamicKeyBindings(lambda: self._keys)
        app.key_bindings = merge_key_bindings([app.key_bindings or KeyBindings(), ours])

    def _bindings(self) -> KeyBindings:
        keys = keyboard.bindings()
        untouched = Condition(lambda: self.untouched)

        def bind(key: str, act: Callable[[str], object], when: Condition | bool = True) -> None:
            def handle(event: KeyPressEvent) -> None:
                try:
                    act(event.data)
                except EventsLost as loss:
                    event.app.exit(exception=loss)
                except (BadInput, NotAllowed) as error:
                    self.refuse(str(error))
                except Exception as leaving:
                    event.app.exit(exception=leaving)

            keys.add(key, filter=when)(handle)

        def cancel(_: str) -> None:
            raise Cancelled

        def plainly(act: Callable[[], object]) -> Callable[[str], object]:
            return lambda _: act()

        def redrawing(shortcut: Shortcut) -> Callable[[str], object]:
            def act(_: str) -> None:
                shortcut.act()
                raise Redraw

            return act

        # Of two bindings for one key, the later wins.
        bind(Keys.Any, lambda data: self.press(data) if data.isprintable() else None)
        bind(Keys.BracketedPaste, lambda data: self.insert(data.strip("\r\n")))
        bind(keyboard.TAB, plainly(self._complete))
        for key in ("right", "end"):
            bind(key, plainly(self._keep), Condition(lambda: self.replacing))
        empty = Condition(lambda: not self.buffer.text)
        for shortcut in self.shortcuts():
            when = empty if shortcut.key in (*ARROWS, "delete") else untouched
            bind(shortcut.key, redrawing(shortcut), shortcut.always or when)
        for key, act in self.own_keys().items():
            bind(key, plainly(act))
        bind(keyboard.CTRL_C, cancel)
        bind(keyboard.CTRL_D, cancel, empty)
        return keys


class WordsEditor(Editor):
    """A command's words, which Tab completes and the up arrow brings back."""

    def __init__(
        self,
        label: str,
        around: Surroundings,
        following: Callable[[list[str]], Sequence[str]],
        history: History,
    ) -> None:
        super().__init__(label, around, history=history)
        self._following = following

    def hints(self) -> dict[str, str]:
        return super().hints() | {"Esc": "back"}

    def completions(self, typed: str) -> tuple[str, Sequence[str]]:
        *before, start = typed.split(" ")
        words = self._following([word for word in before if word])
        found = [word for word in words if word.casefold().startswith(start.casefold())]
        if before and start and not found:
            return start, [path.replace(" ", '" "') for path in paths_beginning(start)]
        return start, found

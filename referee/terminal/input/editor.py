"""A prompt on the screen: questionary's line to type on, with a menu, errors and hints underneath.

Its own menus cannot both filter and take keys, and it cuts an error off at the window's edge.
"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import questionary
from prompt_toolkit.filters import Condition, FilterOrBool, to_filter
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import DynamicKeyBindings, KeyBindings, merge_key_bindings
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import ConditionalContainer, HSplit
from prompt_toolkit.lexers import DynamicLexer, SimpleLexer
from rich.text import Text

from referee.core.display import shortened, visible
from referee.core.errors import BadInput, Cancelled, EventsLost, NotAllowed
from referee.core.fields import Option, Prompt, Takes
from referee.core.values import as_words
from referee.engine.walkthrough import check_answer
from referee.terminal.drawing.layout import Layout, clipped
from referee.terminal.drawing.viewport import ARROWS
from referee.terminal.input import keyboard, typed_words
from referee.terminal.input.keyboard import Redraw, text_window
from referee.terminal.input.menus import OTHER, Menu

_ROOM_TO_TYPE = 16
_FEWEST_MENU_ROWS = 4
_LISTED_COMPLETIONS = 24
_OLD_ANSWER, _NEW_ANSWER = SimpleLexer("reverse"), SimpleLexer("class:answer")


class Back(Cancelled):
    """The referee wants the previous prompt. Where there is none, that cancels."""


class Entered(Exception):
    """The prompt has its answer, which is the one argument."""


class Offered(Exception):
    """The referee pressed the key of one of the prompt's offers, whose name is the one argument."""


def leave(reason: Exception) -> None:
    """Leave the prompt, for a key that does nothing else."""
    raise reason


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

    def press(self) -> None:
        self.act()
        raise Redraw


class Surroundings:
    """What is on the screen around a prompt. On the command line, there is nothing to add."""

    caption = ""
    """A few words for the end of the prompt's hints."""

    def draw(self, wanted: int, least: int) -> int:
        """Draw what goes above a prompt that could use so many rows, and say how many it has."""
        return Layout().rows - 1

    def shortcuts(self) -> list[Shortcut]:
        return []

    def news(self) -> list[Text]:
        """What has come in while the prompt was open. It goes just above the question."""
        return []

    def changed(self) -> bool:
        """Whether the screen is out of date. It is asked several times a second."""
        return False


def as_asked(prompt: Prompt) -> str:
    """A prompt's words, ending in a sign that keeps the answer from running into them."""
    example = prompt.dice and prompt.dice.example
    label = f"{prompt.text} (as {example})" if example else prompt.text
    return visible(label if label.endswith(("?", ":", ".")) else f"{label}:")


class Editor:
    """Puts one prompt. A key either changes what is shown, or raises to leave it."""

    def __init__(
        self,
        prompt: Prompt,
        around: Surroundings,
        menu: Menu | None = None,
        history: History | None = None,
        following: typed_words.NextWords | None = None,
        reword: Callable[[str], str] = str,
    ) -> None:
        """A line for a command has a `history` for the up arrow, and `following` for Tab.

        `reword` puts a refusal's remedies as this screen offers them.
        """
        self._reword = reword
        self._prompt, self._around, self._following = prompt, around, following
        self._whole_menu = menu or (Menu(prompt) if prompt.options else None)
        self._menu = self._whole_menu
        """None also once it has been put aside, for an answer that is not on it."""
        filled = ""
        listed = prompt.suggested in [None, *(option.value for option in prompt.options)]
        if not listed and (self._menu is None or (prompt.other and not prompt.many)):
            filled, self._menu = as_words(prompt.suggested), None
        self._replacing = bool(filled)
        """The line holds an earlier answer, which typing replaces and any other key edits."""
        self.error = ""
        self._completions: Sequence[str] = ()
        self._rows = 0
        self._keys = KeyBindings()
        layout, words = Layout(), Text(as_asked(prompt), "bold")
        beside = words.cell_len + _ROOM_TO_TYPE <= layout.width
        self._long_label = [] if beside else layout.wrapped(words, "? ", "cyan")
        self._app = questionary.text(
            words.plain if beside else "",
            default=visible(filled),
            qmark="?" if beside else "›",
            lexer=DynamicLexer(lambda: _OLD_ANSWER if self._replacing else _NEW_ANSWER),
            history=history,
            reserve_space_for_menu=0,
        ).application
        self.buffer = self._app.current_buffer
        self._add_to_question()

    def _add_to_question(self) -> None:
        """Put our lines above and below questionary's, and our keys before its own."""
        self.buffer.on_text_changed += lambda _: self._edited()
        self.buffer.on_cursor_position_changed += lambda _: self._keep()
        app = self._app
        app.layout.current_window.dont_extend_height = to_filter(True)
        has_lines_above = Condition(lambda: bool(self._above()))
        above = ConditionalContainer(text_window(self._above), has_lines_above)
        app.layout.container = HSplit([above, app.layout.container, text_window(self._below)])
        ours = DynamicKeyBindings(lambda: self._keys)
        app.key_bindings = merge_key_bindings([app.key_bindings or KeyBindings(), ours])

    def run(self) -> Any:
        """Wait for the answer, drawing the screen again whenever it is out of date."""
        while True:
            fixed = len(self._above()) + 1 + len(self._foot())
            wanted, least = self._listing(Layout().rows), self._listing(_FEWEST_MENU_ROWS)
            self._rows = self._around.draw(fixed + len(wanted), fixed + len(least))
            self._keys = self._bindings()
            try:
                keyboard.wait(self._app, self._around.changed)
            except Redraw:
                continue
            except Entered as entered:
                self.error = ""
                return entered.args[0]

    def refuse(self, reason: str) -> None:
        self.error, self._replacing = reason, False

    def _bindings(self) -> KeyBindings:
        keys = keyboard.bindings()
        empty = Condition(lambda: not self.buffer.text)
        replacing = Condition(lambda: self._replacing)

        def bind(key: str, act: Callable[[], object], when: FilterOrBool = True) -> None:
            keys.add(key, filter=when)(lambda event: self._obey(act))

        # Of two bindings for one key, the later wins.
        keys.add(Keys.Any)(lambda event: self._obey(partial(self._press, event.data)))
        keys.add(Keys.BracketedPaste)(lambda event: self._insert(event.data.strip("\r\n")))
        bind(keyboard.TAB, self._complete)
        bind("right", self._keep, replacing)
        bind("end", self._keep, replacing)
        for shortcut in self._shortcuts():
            when = empty if shortcut.key in (*ARROWS, "delete") else empty | replacing
            bind(shortcut.key, shortcut.press, shortcut.always or when)
        if self._whole_menu:
            bind("up", partial(self._whole_menu.move, -1))
            bind("down", partial(self._whole_menu.move, 1))
        bind(keyboard.ENTER, self._enter)
        bind("c-j", self._enter)
        bind(keyboard.ESCAPE, self._escape)
        bind(keyboard.CTRL_C, partial(leave, Cancelled()))
        bind(keyboard.CTRL_D, partial(leave, Cancelled()), empty)
        return keys

    def _obey(self, act: Callable[[], object]) -> None:
        """Do what a key does. A refusal is shown, and anything else that it raises leaves."""
        try:
            act()
        except Exception as stop:
            if isinstance(stop, BadInput | NotAllowed) and not isinstance(stop, EventsLost):
                self.refuse(self._reword(str(stop)))
            else:
                self._app.exit(exception=stop)

    def _shortcuts(self) -> list[Shortcut]:
        shortcuts = self._around.shortcuts()
        if self._prompt.takes is Takes.FILE:  # a path may begin with any sign
            shortcuts = [each for each in shortcuts if len(each.key) > 1]
        for offer in self._prompt.offers:
            shortcuts.append(Shortcut(offer.key, partial(leave, Offered(offer.name)), offer.label))
        return shortcuts

    def _press(self, character: str) -> None:
        menu = self._menu
        if not character.isprintable():
            return
        if menu is None or self.buffer.text:
            self._insert(character)
        elif option := menu.with_key(character):
            self._pick(menu, option)
        elif character == " ":
            if menu.many and menu.pointed:
                self._pick(menu, menu.pointed)
        elif menu.filters or self._prompt.other:
            self._insert(character)

    def _insert(self, text: str) -> None:
        if self._replacing:
            self.buffer.text = ""
        self.buffer.insert_text(visible(text))

    def _keep(self) -> None:
        self._replacing = False

    def _edited(self) -> None:
        self._replacing, self.error, self._completions = False, "", ()
        if self._menu:
            self._menu.narrow(self.buffer.text)
            if self._prompt.takes is Takes.FILE and os.path.lexists(self._words()):
                self._menu.point_at(OTHER)

    def _enter(self) -> None:
        menu = self._menu
        if menu is None:
            self._take_typed()
        elif menu.many and not self.buffer.text:
            raise Entered(menu.chosen())
        elif menu.pointed:
            self._pick(menu, menu.pointed)

    def _escape(self) -> None:
        """Back to the whole menu first, and only from there to the previous prompt."""
        if self._whole_menu is None or (self._menu and not self.buffer.text):
            raise Back
        self._menu, self.buffer.text = self._whole_menu, ""
        self._menu.narrow("")

    def _pick(self, menu: Menu, option: Option) -> None:
        if option.out:
            raise NotAllowed(option.out)
        self.error = ""
        if menu.many:
            menu.tick(option)
            self.buffer.text = ""
            menu.point_at(option.value)
        elif option.value is not OTHER:
            raise Entered(option.value)
        elif self.buffer.text.strip():
            self._take_typed()
        else:
            self._menu = None

    def _words(self) -> str:
        words = self.buffer.text.strip()
        return typed_words.path(words) if self._prompt.takes is Takes.FILE else words

    def _take_typed(self) -> None:
        prompt, words = self._prompt, self._words()
        if not words and prompt.default is not None:
            raise Entered(prompt.default)
        check_answer(prompt, words)
        self.buffer.append_to_history()
        raise Entered(words)

    def _candidates(self, typed: str) -> tuple[str, Sequence[str]]:
        """The end of the text that Tab may replace, and what could take its place."""
        if self._following:
            return typed_words.completed(typed, self._following)
        if self._prompt.takes is Takes.FILE:
            return typed, typed_words.paths_beginning(typed)
        pointed = self._menu.pointed.value if self._menu and self._menu.pointed else None
        return typed, [pointed] if typed and isinstance(pointed, str) else ()

    def _complete(self) -> None:
        start, found = self._candidates(self.buffer.document.text_before_cursor)
        shared = os.path.commonprefix(list(found))  # noqa: RUF071 (Tab goes letter by letter)
        self._keep()
        if found and len(shared) >= len(start):
            self.buffer.delete_before_cursor(len(start))
            self.buffer.insert_text(visible(shared))
        self._completions = found if len(found) > 1 else ()

    def _above(self) -> list[Text]:
        news = [row for line in self._around.news() for row in Layout().wrapped(line)]
        return news + self._long_label

    def _below(self) -> list[Text]:
        foot = self._foot()
        return self._listing(max(self._rows - len(self._above()) - 1 - len(foot), 2)) + foot

    def _listing(self, rows: int) -> list[Text]:
        return self._menu.drawn(Layout(), rows) if self._menu else []

    def _foot(self) -> list[Text]:
        """What Tab has found, the error and the hints."""
        layout, lines = Layout(), []
        if self._completions:
            names = [shortened(visible(name)) for name in self._completions[:_LISTED_COMPLETIONS]]
            if len(names) < len(self._completions):
                names.append("…")
            lines += layout.prose("  ".join(names), lead="  ")
        if self.error:
            lines += layout.prose(self.error, "bold red")
        *hints, last = layout.keys(self._hints())
        last.append(f"  {self._around.caption}", "dim")
        return [*lines, *hints, clipped(last, layout.width)]

    def _hints(self) -> dict[str, str]:
        prompt, menu, typed = self._prompt, self._menu, self.buffer.text
        working = [
            each for each in self._shortcuts() if each.always or self._replacing or not typed
        ]
        hints = {each.name or each.key: each.label for each in working if each.label}
        if menu and menu.filters and (len(menu.options) > 4 or prompt.takes is Takes.NAME):
            hints["a-z"] = "search"
        if menu and menu.many:
            hints["Enter"] = "tick" if typed else "done"
        elif menu and typed:
            hints["Enter"] = "choose"
        elif self._replacing:
            hints |= {"Enter": "keep", "→": "edit"}
        elif not menu and prompt.default is not None:
            hints["Enter"] = shortened(as_words(prompt.default), 24) or "skip"
        if menu and "arrows" in hints:  # up and down are the menu's
            hints["← → PgUp PgDn"] = hints.pop("arrows")
        if prompt.takes is Takes.FILE:
            hints["Tab"] = "complete"
        return hints | {"Esc": "back"}

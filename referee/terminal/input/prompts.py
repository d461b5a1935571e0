"""Putting a prompt to the referee. A menu takes one key, and Esc always goes back a step."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rich.text import Text

from referee.core.display import Heading, shortened, visible
from referee.core.errors import BadInput, Cancelled, EventsLost, NotAllowed, RefereeError, Stale
from referee.core.fields import Option, Prompt, Takes
from referee.core.names import counted
from referee.core.values import as_words
from referee.engine.walkthrough import Done, Walkthrough, check_answer
from referee.live import notices, proposals
from referee.live.shared_walk import OpenPrompt, SharedWalk
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import Layout
from referee.terminal.input import keyboard, menus, typed_words
from referee.terminal.input.editor import Back as Back
from referee.terminal.input.editor import Editor, Entered, Shortcut, Surroundings, as_asked
from referee.terminal.input.menus import OTHER, Menu

_MOST_SHOWN = 640


class MovedOn(Exception):
    """Another screen has answered the open prompt."""


def _enter(answer: object) -> None:
    raise Entered(answer)


def proposed(lead: str, words: str) -> Text:
    """What a seat sent. If it would crowd out the prompt, it is cut, and says so."""
    line = Text.assemble((visible(f"{lead}: "), "yellow"), (visible(words[:_MOST_SHOWN]), "bold"))
    if rest := words[_MOST_SHOWN:].split():
        line.append(
            f"… and {counted(len(rest), 'more word')}: read it on the referee's page", "red"
        )
    return line


class Following(Surroundings):
    """Adds what other screens do to the surroundings that the prompt would have had anyway."""

    def __init__(
        self,
        inner: Surroundings,
        walk: SharedWalk,
        prompt: Prompt,
        session: Session | None = None,
        discreet: bool = False,
    ) -> None:
        """With the `session`, a proposal can also be sent back to its seat.

        If `discreet`, the screen does not say whether a proposed answer is right.
        """
        self._inner, self._walk, self._prompt, self._discreet = inner, walk, prompt, discreet
        self._session = session
        self._at: OpenPrompt | None = None
        self._timer = ""

    def draw(self, wanted: int, least: int) -> int:
        return self._inner.draw(wanted, least)

    def news(self) -> list[Text]:
        at = self._at
        if not (at and at.sent):
            return [Text(self._timer, "bold yellow")] if self._timer else []
        verb = "answers" if self._prompt.reply else "proposes"
        return [
            proposed(f"{self._prompt.seat} {verb}{' late' if at.late else ''}", at.sent["words"])
        ]

    def caption(self) -> str:
        """A question's own timer takes the place of the round's."""
        return "" if self._timer else self._inner.caption()

    def shortcuts(self) -> Sequence[Shortcut]:
        shortcuts, at = list(self._inner.shortcuts()), self._at
        if not (at and at.sent):
            return shortcuts
        answer = proposals.proposed_answer(at)
        if answer is not None:
            label = "take it"
            if self._prompt.reply and not self._discreet:
                label += f" ({proposals.answer_in_words(self._prompt, answer)})"
            take = partial(_enter, answer)
            shortcuts.append(Shortcut(keyboard.TAB, take, label, "Tab", always=True))
        if self._session:
            decline = partial(self._ask_again, self._session, at, at.sent["id"])
            shortcuts.append(Shortcut("delete", decline, "send it back", "Del"))
        return shortcuts

    def changed(self) -> bool:
        before = self._at and self._at.sent, self._timer
        try:
            if self._walk.catch_up():
                raise MovedOn
            self._at = self._walk.open_prompt()
        except EventsLost:
            raise
        except BadInput:  # somebody is mending the file by hand, and may be done by the answer
            return False
        self._timer = notices.in_words(self._at.timer if self._at else None)
        return (self._at and self._at.sent, self._timer) != before or self._inner.changed()

    def _ask_again(self, session: Session, at: OpenPrompt, id: str) -> None:
        self._at = None
        with suppress(Stale):
            proposals.ask_again(session, at, id)


class Offered(Exception):
    """The referee pressed the key of one of the prompt's offers."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


def _take_offer(name: str) -> None:
    raise Offered(name)


class PromptEditor(Editor):
    """A prompt on the screen: a line to type on, and its menu if it has one."""

    def __init__(self, prompt: Prompt, around: Surroundings, menu: Menu | None = None) -> None:
        self._prompt = prompt
        self._menu = menu or (Menu(prompt) if prompt.options else None)
        self._typing = self._menu is None
        """The menu, if there is one, has been put aside for an answer that is not on it."""
        filled = ""
        listed = prompt.suggested in [None, *(option.value for option in prompt.options)]
        if not listed and (self._typing or (prompt.other and not prompt.many)):
            filled, self._typing = as_words(prompt.suggested), True
        super().__init__(prompt.text, around, filled)

    @property
    def _open_menu(self) -> Menu | None:
        return None if self._typing else self._menu

    def press(self, character: str) -> None:
        menu = self._open_menu
        if menu is None or self.buffer.text:
            self.insert(character)
        elif option := menu.with_key(character):
            self._pick(menu, option)
        elif character == " ":
            if menu.many and menu.pointed:
                self._pick(menu, menu.pointed)
        elif menu.filters or self._prompt.other:
            self.insert(character)

    def edited(self) -> None:
        super().edited()
        if menu := self._open_menu:
            menu.narrow(self.buffer.text)
            if self._prompt.takes is Takes.FILE and os.path.lexists(self._words()):
                menu.point_at(OTHER)

    def enter(self) -> None:
        menu = self._open_menu
        if menu is None:
            self._take_typed()
        elif menu.many and not self.buffer.text:
            raise Entered([option.value for option in menu.chosen()])
        elif menu.pointed:
            self._pick(menu, menu.pointed)

    def escape(self) -> None:
        """Back to the whole menu first, and only from there to the previous prompt."""
        if self._menu is None or not (self._typing or self.buffer.text):
            raise Back
        self._typing = False
        self.buffer.text = ""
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
            self._typing = True

    def _words(self) -> str:
        words = self.buffer.text.strip()
        return typed_words.path(words) if self._prompt.takes is Takes.FILE else words

    def _take_typed(self) -> None:
        prompt, words = self._prompt, self._words()
        if not words and prompt.default is not None:
            raise Entered(prompt.default)
        check_answer(prompt, words)
        raise Entered(words)

    def completions(self, typed: str) -> tuple[str, Sequence[str]]:
        if self._prompt.takes is Takes.FILE:
            return typed, typed_words.paths_beginning(typed)
        menu = self._open_menu
        if menu and menu.pointed and typed and isinstance(menu.pointed.value, str):
            return typed, [menu.pointed.value]
        return "", ()

    def listing(self, layout: Layout, rows: int) -> list[Text]:
        menu = self._open_menu
        return menu.drawn(layout, rows) if menu else []

    def shortcuts(self) -> Sequence[Shortcut]:
        offers = [
            Shortcut(offer.key, partial(_take_offer, offer.name), offer.label)
            for offer in self._prompt.offers
        ]
        around = super().shortcuts()
        if self._prompt.takes is Takes.FILE:  # a path may begin with any sign
            around = [each for each in around if len(each.key) > 1]
        return [*around, *offers]

    def own_keys(self) -> dict[str, Callable[[], object]]:
        keys = super().own_keys()
        if menu := self._menu:
            keys |= {"up": partial(menu.move, -1), "down": partial(menu.move, 1)}
        return keys

    def hints(self) -> dict[str, str]:
        prompt, menu = self._prompt, self._open_menu
        hints = super().hints()
        if menu and menu.filters and (len(menu.options) > 4 or prompt.takes is Takes.NAME):
            hints["a-z"] = "search"
        if menu and menu.many:
            hints["Enter"] = "tick" if self.buffer.text else "done"
        elif menu and self.buffer.text:
            hints["Enter"] = "choose"
        elif self.replacing:
            hints |= {"Enter": "keep", "→": "edit"}
        elif not menu and prompt.default is not None:
            hints["Enter"] = shortened(as_words(prompt.default), 24) or "skip"
        if menu and "arrows" in hints:  # up and down are the menu's
            hints["← → PgUp PgDn"] = hints.pop("arrows")
        if prompt.takes is Takes.FILE:
            hints["Tab"] = "complete"
        return hints | {"Esc": "back"}


def answered(prompt: Prompt, answer: Any, width: int) -> Text:
    """A prompt and its answer in one line, to stay on the screen."""
    chosen = answer if prompt.many and prompt.options else [answer]
    labels = [menus.label(option) for option in prompt.options if option.value in chosen]
    words = ", ".join(labels) or visible(as_words(answer)) or "none"
    question = shortened(as_asked(prompt.text), max(width - len(words) - 4, width // 2))
    line = Text.assemble((f"  {question} ", "dim"), words)
    line.truncate(width, overflow="ellipsis")
    return line


def ask(prompt: Prompt, walk: Walkthrough | None = None) -> Any:
    """Ask on the command line, below whatever has been printed so far."""
    screen = output.console()
    layout = Layout(screen)
    if prompt.intro and isinstance(prompt.intro[0], Heading):
        output.write("\n")
    output.print_lines(layout.blocks(prompt.intro), screen)
    around = Surroundings()
    if isinstance(walk, SharedWalk):
        around = Following(around, walk, prompt)
    try:
        answer = PromptEditor(prompt, around).run()
    except (KeyboardInterrupt, EOFError):
        raise Cancelled from None
    output.print_lines([answered(prompt, answer, layout.width)], screen)
    return answer


def choose(text: str, options: Sequence[Option]) -> Any:
    """A question that belongs to no command, and so has no step to go back to."""
    return ask(Prompt("", text, str, options=options))


def walk_through(
    walk: Walkthrough,
    step: Prompt | Done,
    put: Callable[[Prompt], Any] | None = None,
    ask_again: Callable[[RefereeError], bool] = lambda refusal: False,
) -> Done:
    """Put each prompt to the referee, from this step until the walk-through is done.

    An answer that the rules refuse ends it, unless `ask_again` says otherwise.
    """
    while isinstance(step, Prompt):
        try:
            step = _next_step(walk, step, put or partial(ask, walk=walk))
        except (MovedOn, Stale):
            if walk.current is None or walk.current is step:
                raise
            step = walk.current  # another screen answered first
        except (BadInput, NotAllowed) as refusal:
            if isinstance(refusal, EventsLost) or not ask_again(refusal):
                raise
    return step


def _next_step(walk: Walkthrough, prompt: Prompt, put: Callable[[Prompt], Any]) -> Prompt | Done:
    try:
        answer = put(prompt)
    except Back:
        return walk.back()
    except Offered as offered:
        return walk.take_offer(offered.name)
    return walk.answer(answer)

"""Asking on a terminal. A menu takes one key, and Esc always goes back a step."""

from collections.abc import Callable, Iterable, Sequence
from string import ascii_lowercase
from typing import Any

import questionary
from prompt_toolkit import Application
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, merge_key_bindings
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.shortcuts import CompleteStyle
from questionary.prompts.common import InquirerControl

from referee.core.display import Block, Heading, Paragraph, Style, shortened, visible
from referee.core.errors import Ambiguous, BadInput, Cancelled
from referee.core.fields import Option, Prompt
from referee.core.values import plain
from referee.engine.walkthrough import Done, Walkthrough
from referee.terminal import layout, output

_OTHER = object()


class Back(Exception):
    """The referee wants the previous prompt."""


def ask(prompt: Prompt) -> Any:
    out = [Paragraph(f"✗ {option.out}", Style.ASIDE) for option in prompt.options if option.out]
    if prompt.intro and isinstance(prompt.intro[0], Heading):
        output.write("\n")
    _say([*prompt.intro, *out])
    try:
        if prompt.many and prompt.options:
            return _several(prompt)
        while prompt.options:
            chosen = _one(prompt)
            if chosen is not _OTHER:
                return chosen
            try:
                return _typed(prompt)
            except Back:
                continue
        return _typed(prompt)
    except (KeyboardInterrupt, EOFError):
        raise Cancelled from None


def walk_through(
    walk: Walkthrough, step: Prompt | Done, ask: Callable[[Prompt], Any] = ask
) -> Done:
    """Put each prompt to the referee, from this step until the walk-through is done."""
    while isinstance(step, Prompt):
        try:
            answer = ask(step)
        except Back:
            step = walk.back()
        else:
            step = walk.answer(answer)
    return step


def _say(blocks: Sequence[Block]) -> None:
    screen = output.console()
    output.write(output.styled(layout.Layout(screen).blocks(blocks), screen))


def _run(question: questionary.Question, keys: KeyBindings) -> Any:
    app = question.application

    @keys.add(Keys.Escape, eager=True)
    def back(event: KeyPressEvent) -> None:
        event.app.erase_when_done = True
        event.app.exit(exception=Back())

    app.key_bindings = merge_key_bindings([app.key_bindings or KeyBindings(), keys])
    app.ttimeoutlen = 0.05  # how long a lone Esc waits to become an arrow key
    return question.unsafe_ask()  # `ask` would turn Ctrl-C into None


def _keyed(options: Iterable[Option]) -> list[Option]:
    """The options that can be chosen, each with a key for as long as there are keys."""
    open_ = [option for option in options if not option.out]
    taken = {option.key for option in open_}
    spare = (key for key in "123456789" + ascii_lowercase if key not in taken)
    return [option if option.key else option._replace(key=next(spare, "")) for option in open_]


def _label(option: Option, beside: int = 3) -> str:
    room = max(output.console().width - 6 - beside, 12)
    return shortened(visible(option.label or str(option.value)), room)


def _control(question: questionary.Question) -> InquirerControl:
    controls = question.application.layout.find_all_controls()
    return next(control for control in controls if isinstance(control, InquirerControl))


def _bound(options: Sequence[Option], press: Callable[[KeyPressEvent, int], None]) -> KeyBindings:
    keys = KeyBindings()
    for index, option in enumerate(options):
        for key in {option.key, option.key.upper()} - {""}:
            keys.add(key, eager=True)(lambda event, index=index: press(event, index))
    return keys


def _one(prompt: Prompt) -> Any:
    other = [Option(_OTHER, prompt.other, "t")] if prompt.other else []
    options = _keyed([*prompt.options, *other])
    first = prompt.default if prompt.suggested is None else prompt.suggested
    start = next((i for i, option in enumerate(options) if option.value == first), None)
    if start is None:
        start = len(options) - 1 if other and prompt.suggested else 0
    choices = [questionary.Choice(f"{o.key or ' '}  {_label(o)}", i) for i, o in enumerate(options)]
    question = questionary.select(
        visible(prompt.text), choices, instruction="(Esc: back)", use_jk_keys=False
    )
    control = _control(question)
    control.pointed_at = start

    def choose(event: KeyPressEvent, index: int) -> None:
        control.pointed_at, control.is_answered = index, True
        choices[index].title = _label(options[index], beside=len(prompt.text))
        event.app.exit(result=index)

    keys = _bound(options, choose)
    keys.add(Keys.ControlM, eager=True)(lambda event: choose(event, control.pointed_at))
    return options[_run(question, keys)].value


def _several(prompt: Prompt) -> list[Any]:
    options = _keyed(prompt.options)
    ticked = prompt.suggested or ()
    choices = [
        questionary.Choice(f"{o.key or ' '}  {_label(o)}", i, checked=o.value in ticked)
        for i, o in enumerate(options)
    ]
    question = questionary.checkbox(
        visible(prompt.text),
        choices,
        instruction="(keys tick, Enter: done, Esc: back)",
        use_jk_keys=False,
    )
    selected = _control(question).selected_options

    def tick(event: KeyPressEvent, index: int) -> None:
        (selected.remove if index in selected else selected.append)(index)

    return [options[index].value for index in sorted(_run(question, _bound(options, tick)))]


class _Words(Completer):
    def __init__(self, following: Callable[[list[str]], Sequence[str]]) -> None:
        self._following = following

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        *before, partial = document.text_before_cursor.split(" ")
        for word in self._following([word for word in before if word]):
            if word.casefold().startswith(partial.casefold()):
                yield Completion(word, -len(partial))


def line(label: str, following: Callable[[list[str]], Sequence[str]], history: History) -> str:
    """A line of words with Tab completion."""
    question = questionary.text(
        label,
        qmark="›",
        completer=_Words(following),
        complete_while_typing=False,
        reserve_space_for_menu=0,
        complete_style=CompleteStyle.READLINE_LIKE,
        history=history,
    )
    try:
        return str(_run(question, KeyBindings()))
    except (KeyboardInterrupt, EOFError):
        raise Back from None


def _typed(prompt: Prompt) -> Any:
    default = None if prompt.default is None else str(plain(prompt.default))

    def fault(words: str) -> bool | str:
        if not words.strip() and default is not None:
            return True
        try:
            prompt.check(words)
        except Ambiguous:
            return True  # the command will offer the matches
        except BadInput as error:
            return visible(str(error))
        return True

    picked = prompt.suggested in [None, *(option.value for option in prompt.options)]
    before = "" if picked else prompt.suggested
    filled = ", ".join(map(str, before)) if isinstance(before, list) else str(before)
    enter = "" if default is None else f"Enter: {shortened(default, 24) or 'skip'}, "
    question = questionary.text(
        visible(prompt.text),
        default=visible(filled),
        validate=fault,
        validate_while_typing=False,
        instruction=f"({enter}Esc: back)",
    )
    words = _run(question, KeyBindings()).strip()
    return prompt.default if not words and default is not None else words


def key() -> str:
    """The next key pressed, as prompt_toolkit names it."""
    keys = KeyBindings()
    keys.add(Keys.Any)(lambda event: event.app.exit(result=event.key_sequence[0].key))
    # These have bindings of their own that would otherwise come before Any.
    for name in (Keys.ControlC, Keys.ControlD, Keys.Escape, Keys.ControlM):
        keys.add(name, eager=True)(lambda event, name=name: event.app.exit(result=name.value))
    window = Window(FormattedTextControl("› ", show_cursor=False), height=1)
    app: Application[str] = Application(Layout(window), key_bindings=keys, erase_when_done=True)
    app.ttimeoutlen = 0.05
    return app.run()

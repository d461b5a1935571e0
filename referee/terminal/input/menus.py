"""A menu: which key picks which line, which lines match what is typed, and which are in view."""

from collections.abc import Sequence

from rich.text import Text

from referee.core.display import visible, window
from referee.core.fields import NO_KEY, YES_NO, Option, Prompt, Takes
from referee.core.values import folded, matches
from referee.terminal.drawing.layout import Layout, clipped

_NOWHERE = -1
OTHER = object()
"""The value of the line that lets the referee type something that is not on the menu."""


def label(option: Option) -> str:
    return visible(f"{option.label or option.value} {option.about}".rstrip())


def _keyed(options: Sequence[Option], filters: bool) -> list[Option]:
    """Lines with no key of their own are numbered in order, those marked out among them."""
    if filters:
        options = [each._replace(key="") if each.key.isalpha() else each for each in options]
    taken = {option.key for option in options}
    digits = (digit for digit in "123456789" if digit not in taken)
    return [each if each.key else each._replace(key=next(digits, NO_KEY)) for each in options]


class Menu:
    def __init__(self, prompt: Prompt) -> None:
        lettered = any(option.key.isalpha() for option in prompt.options)
        self.filters = prompt.takes in (Takes.NAME, Takes.FILE) or not lettered
        """Whether letters narrow the menu down. If not, they are its keys."""
        self.many = prompt.many
        self._takes = prompt.takes
        self.options = _keyed(prompt.options, self.filters)
        self._other = []
        if prompt.other and not prompt.many:
            self._other = [Option(OTHER, prompt.other, NO_KEY if self.filters else "t")]
        self.ticked = list(prompt.suggested or ()) if prompt.many else []
        self.lines: list[Option] = []
        self._pointer = 0
        self.narrow("")
        if prompt.options == YES_NO:  # Enter must not state a fact that nobody knows
            self._pointer = _NOWHERE
        self.point_at(prompt.default if prompt.suggested is None else prompt.suggested)

    @property
    def pointed(self) -> Option | None:
        return self.lines[self._pointer] if self.lines and self._pointer != _NOWHERE else None

    def point_at(self, value: object) -> None:
        for index, option in enumerate(self.lines):
            if option.value == value and not option.out:
                self._pointer = index
                return

    def move(self, by: int) -> None:
        if self.lines:
            self._pointer = (self._pointer + by) % len(self.lines)

    def narrow(self, typed: str) -> None:
        """Keep the lines that match. Those marked out go to the end."""
        self._pointer = 0
        if not typed.strip():
            self.lines = sorted([*self.options, *self._other], key=lambda each: bool(each.out))
            return
        found = self.matching(typed) if self.filters else []
        found.sort(key=lambda each: bool(each.out))
        self.lines = [option._replace(key=NO_KEY) for option in found]
        if self._other:
            self.lines.append(Option(OTHER, "Take it as typed", NO_KEY))

    def matching(self, typed: str) -> list[Option]:
        """The options that the command line would take these words for.

        In a menu of names only the name counts, since the rest of a line may hold numbers or
        others' names. A tile is typed whole: A1 is not short for A10.
        """
        by_value = self._takes in (Takes.NAME, Takes.TILE)
        names = [str(option.value) if by_value else label(option) for option in self.options]
        found = set(matches(typed, names))
        if self._takes is Takes.TILE and not typed.strip().isalpha():
            found = {name for name in found if folded(name) == folded(typed)}
        return [option for option, name in zip(self.options, names, strict=True) if name in found]

    def with_key(self, key: str) -> Option | None:
        keyed = [option for option in self.lines if option.key != NO_KEY]
        return next((option for option in keyed if key in (option.key, option.key.upper())), None)

    def key_beside(self, option: Option) -> str:
        """The key that is drawn at the start of an option's line."""
        return option.key

    def tick(self, option: Option) -> None:
        if option.value in self.ticked:
            self.ticked.remove(option.value)
        else:
            self.ticked.append(option.value)

    def chosen(self) -> list[object]:
        """The values that are ticked, in the menu's order."""
        return [each.value for each in self.options if each.value in self.ticked and not each.out]

    def drawn(self, layout: Layout, rows: int) -> list[Text]:
        """A line for each choice, cut short unless it is pointed at.

        With too few rows they go side by side, or else scroll.
        """
        if not self.lines:
            return [Text("  Nothing here matches.", "dim")]
        count = len(self.lines)
        all_keyed = not any(option.out or option.key == NO_KEY for option in self.lines)
        if count > rows and all_keyed and not self.filters and not self.many:
            keys = {("»" if o is self.pointed else "") + o.key: label(o) for o in self.lines}
            if len(side_by_side := layout.keys(keys)) <= rows:
                return side_by_side
        pointed = self._line(layout, max(self._pointer, 0), most_rows=rows - 1)
        rows -= len(pointed) - 1
        shown = window(count, max(self._pointer, 0), rows if count <= rows else max(rows - 1, 1))
        lines = []
        for index in shown:
            lines += pointed if index == self._pointer else self._line(layout, index)
        if len(shown) < count:
            lines.append(Text(f"     ↑↓ {count - len(shown)} more", "dim"))
        return lines

    def _line(self, layout: Layout, index: int, most_rows: int = 1) -> list[Text]:
        option, pointed = self.lines[index], index == self._pointer
        pointer = "» " if pointed else "  "
        if option.out:
            lead, words = Text(f"{pointer}✗  ", "dim"), Text(visible(option.out), "dim")
        else:
            box = ("[x] " if option.value in self.ticked else "[ ] ") if self.many else ""
            lead = Text.assemble(pointer, (self.key_beside(option), "bold cyan"), "  ")
            words = Text(box + label(option), "bold" if pointed else "")
        whole = layout.wrapped(words, lead)
        if len(whole) <= most_rows:
            return whole
        return [clipped(Text.assemble(lead, words), layout.width - 1)]

"""Words and paths as people type, paste or drag them into a prompt, where no shell reads them."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from referee.commands.catalog import GROUPS
from referee.core.errors import BadInput
from referee.core.fields import Takes
from referee.engine.requests import Catalog, Request, flags

NextWords = Callable[[list[str]], Sequence[str]]
"""From a command's words so far to those that could come next."""

# On Windows a backslash is always part of a path. Elsewhere, dragging a file puts one before each
# space or sign in its name, and one before a letter still stays as it was typed.
_WINDOWS_PIECE = re.compile(r"""'(?P<single>[^']*)'|"(?P<double>[^"]*)"|(?P<bare>\S)""")
_POSIX_PIECE = re.compile(
    r"""'(?P<single>[^']*)'|"(?P<double>(?:\\"|[^"])*)"|\\(?P<escaped>[^\w.-])|(?P<bare>\S)"""
)


def split(line: str, windows: bool = os.name == "nt") -> list[str]:
    """The words of a command. Quotes hold a word together, and a lone apostrophe is a letter."""
    words: list[str] = []
    end = -1
    for piece in (_WINDOWS_PIECE if windows else _POSIX_PIECE).finditer(line):
        kind = piece.lastgroup or "bare"
        text, begins_word = piece[kind], piece.start() != end
        if kind == "bare" and (text == '"' or (text == "'" and begins_word)):
            raise BadInput("A quotation mark is not closed; put names with ' in double quotes.")
        if kind == "double":
            text = text.replace('\\"', '"')
        if begins_word:
            words.append("")
        words[-1] += text
        end = piece.end()
    return words


def with_home(path: str) -> str:
    """`~` as the home folder. Unlike pathlib, this leaves the rest just as it was typed."""
    return os.path.expanduser(path)  # noqa: PTH111


def with_homes(request: Request) -> Request:
    """A typed command with `~` read as a shell would, in its paths but not in anybody's words."""
    given = dict(request.given)
    for field in request.command.fields:
        if field.takes is Takes.FILE and (typed := given.get(field.name)):
            many = isinstance(typed, list)
            given[field.name] = [with_home(each) for each in typed] if many else with_home(typed)
    session = request.options.session
    return request._replace(
        given=given,
        options=request.options._replace(session=session and with_home(session)),
        inner=request.inner and with_homes(request.inner),
    )


def path(typed: str) -> str:
    """The file that is meant at a prompt for one file, where spaces need no quotes."""
    typed = typed.strip()
    if os.path.lexists(with_home(typed)):
        return with_home(typed)
    try:
        words = split(typed.removeprefix("& "))  # PowerShell puts this before a dragged file
    except BadInput:
        words = []
    return with_home(words[0] if len(words) == 1 else typed)


def paths_beginning(typed: str) -> Sequence[str]:
    """The files and folders whose paths begin so, for Tab."""
    start = os.path.basename(typed)  # noqa: PTH119 (pathlib would drop a final slash)
    folder = typed.removesuffix(start)
    try:
        return sorted(
            folder + entry.name + (os.sep if entry.is_dir() else "")
            for entry in Path(with_home(folder)).iterdir()
            if entry.name.casefold().startswith(start.casefold())
            and (start or not entry.name.startswith("."))
        )
    except (OSError, ValueError):
        return []


def completed(typed: str, following: NextWords) -> tuple[str, Sequence[str]]:
    """The last word of a command, and the words or else the paths that begin so, for Tab."""
    *before, start = typed.split(" ")
    words = following([word for word in before if word])
    found = [word for word in words if word.casefold().startswith(start.casefold())]
    if before and start and not found:
        return start, [path.replace(" ", '" "') for path in paths_beginning(start)]
    return start, found


def next_words(catalog: Catalog, words: list[str]) -> list[str]:
    """The words that could come next, for Tab."""
    if not words:
        return list(catalog.words)
    if len(words) == 1 and words[0] in GROUPS:
        return [command.kind.partition(".")[2] for command in catalog.under(words[0])]
    command = catalog.find(".".join(words[:2])) or catalog.find(words[0])
    return [field.flag for field in flags(command) if field.flag.startswith("-")] if command else []

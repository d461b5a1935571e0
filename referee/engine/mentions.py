"""Finding the commands that a message names, so that a screen can name its own key or button."""

import re

from referee.engine.requests import AnyCommand, Catalog

TYPED = re.compile(r"`(?:referee )?([a-z][^`]*)`")
"""Words to type, as a message gives them. Its group leaves out the program's name."""


def command_in(catalog: Catalog, typed: str) -> AnyCommand | None:
    """The command that these words begin with, if any."""
    words = typed.split()
    return catalog.find(".".join(words[:2])) or catalog.find(words[0])

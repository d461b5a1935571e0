"""A command as the words that give it."""

from collections.abc import Mapping
from typing import Any

from referee.core.fields import Field, Syntax
from referee.engine import rulebook
from referee.engine.requests import AnyCommand, Catalog
from referee.files import shell


def flags(command: AnyCommand) -> list[Field[Any]]:
    """The fields that can be given as arguments or flags."""
    return [
        field for field in command.fields if field.syntax not in (Syntax.STORED, Syntax.PASSING)
    ]


def titled(command: AnyCommand) -> str:
    """A command's words and the first line of its help, for a menu or a heading."""
    purpose = (command.run.__doc__ or "").strip().partition("\n")[0]
    return f"{command.kind.replace('.', ' ')}: {purpose}"


def spelled(catalog: Catalog, entry: Mapping[str, Any]) -> str:
    """A recorded command, ready to paste after `referee` in the user's shell."""
    return shell.join(words_of(catalog, entry))


def words_of(catalog: Catalog, entry: Mapping[str, Any]) -> list[str]:
    """The words that give a recorded command again."""
    if entry["kind"] == "amend":
        inputs = entry["inputs"]
        words = ["amend", str(inputs["event"])]
        if inputs.get("mode") in ("void", "before"):
            words.append(f"--{inputs['mode']}")
        if inputs.get("void_illegal"):
            words.append("--void-illegal")
        if "replacement" in entry:
            words += words_of(catalog, entry["replacement"])
        return words
    command = catalog.find(entry["kind"])
    arguments: list[str] = []
    options: list[str] = []
    for field in flags(command) if command else ():
        value = entry["inputs"].get(field.name)
        if value == field.default and field.syntax in (Syntax.OPTION, Syntax.SWITCH):
            continue
        if (value := field.as_typed(value)) is None:
            continue
        items = [rulebook.spelled(item) for item in (value if isinstance(value, list) else [value])]
        if field.syntax in (Syntax.ARGUMENT, Syntax.ARGUMENTS):
            arguments += items
        elif field.syntax is Syntax.SWITCH:
            options.append(field.flag)
        else:
            options += [word for item in items for word in (field.flag, item)]
    for key, value in entry.get("rule", {}).items():
        options += ["--rule", f"{key}={rulebook.spelled(value)}"]
    dashed = any(word.startswith("-") for word in arguments)
    rest = [*options, "--", *arguments] if dashed else [*arguments, *options]
    return [*entry["kind"].split("."), *rest]

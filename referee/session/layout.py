"""Laying an event out for a reader: a line for each of its keys, and anything bulky last."""

from collections.abc import Iterator, Mapping
from typing import Any

import tomli_w

_FIRST = ("n", "at", "summary", "kind")
_BULKY = 1000
"""A list or a table that would take more characters than this gets a line for each entry."""
_MOST_PARTS = 6
"""Of a dotted key."""


def event_text(event: Mapping[str, Any]) -> str:
    """The closing `end` shows that nothing was cut off, since a cut number still parses."""
    keys = dict.fromkeys([*_FIRST, *event])
    return "\n[[event]]\n" + "".join(_lines({key: event[key] for key in keys}, ())) + "end = {}\n"


def _lines(table: Mapping[str, Any], parents: tuple[str, ...]) -> Iterator[str]:
    written = [(key, value, _inline(value)) for key, value in table.items()]
    for key, value, text in sorted(written, key=lambda each: _is_bulky(each[1], each[2])):
        path = (*parents, _key(key))
        if not _is_bulky(value, text) or len(path) == _MOST_PARTS:
            yield f"{'.'.join(path)} = {text}\n"
        elif isinstance(value, dict):
            yield from _lines(value, path)
        else:
            entries = "".join(f"    {_inline(entry)},\n" for entry in value)
            yield f"{'.'.join(path)} = [\n{entries}]\n"


def _is_bulky(value: object, text: str) -> bool:
    """A table of plain values, such as an event's inputs, stays on one line however long it is."""
    if isinstance(value, dict):
        return len(text) > _BULKY and any(isinstance(each, dict | list) for each in value.values())
    return isinstance(value, list) and len(text) > _BULKY


def _inline(value: object) -> str:
    """tomli-w cannot be asked for an inline table, so it is given the values one at a time."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_inline(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")

"""HTML as text to read aloud."""

import html
import re

# A tag cannot run past the next "<", which keeps the search linear on broken markup.
_TAG = re.compile(r"<(/?[A-Za-z][A-Za-z0-9:]*+|!)[^<>]*+>")
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[Xx][0-9A-Fa-f]{1,6});")
_MEDIA = re.compile(
    r"<(?:img|audio|video|svg|object|embed|iframe)\s[^<>]*=|<(?:audio|video|svg)>"
    r"|!\[[^\[\]]*\]\(|@@PLUGINFILE@@|\[sound:",
    re.IGNORECASE,
)
_BREAKS = {"br", "p", "div", "li", "tr", "td", "th", "pre", "hr", "h1", "h2", "h3", "h4", "h5"}


def has_media(markup: str) -> bool:
    return _MEDIA.search(markup) is not None


def unescape(text: str) -> str:
    """Only whole entities: html.unescape alone would turn "?a=1&copy=2" into "?a=1©=2"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def plain_text(markup: str) -> str:
    first, *rest = _TAG.split(markup)
    pieces = [first]
    for tag, text in zip(map(str.lower, rest[::2]), rest[1::2], strict=True):
        if tag == "sup":
            pieces.append("^")  # or ten cubed would read as 103
        elif tag.lstrip("/") in _BREAKS:
            pieces.append(" ")
        if tag not in ("style", "script"):
            pieces.append(text)
    return " ".join(unescape("".join(pieces)).split())

"""HTML as text to read aloud."""

import html
import re
from html.parser import HTMLParser

# A "<" that opens no tag or comment, as in "is a<b?". The parser would swallow what follows it.
_LESS_THAN = re.compile(r"<(?!!--|(?:/?[A-Za-z]|!)[^<>]*+>)")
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
    # Entities pass through the parser untouched, since it would decode half-written ones too.
    markup = markup.replace("&", "&amp;")
    markup = _LESS_THAN.sub("&lt;", markup)
    # A browser takes "<![anything]>" for a comment, where some Pythons raise an AssertionError.
    markup = markup.replace("<![", "<! [")
    parser = _TextParser()
    parser.feed(markup)
    # What follows an unclosed comment or quotation mark is kept as it was typed. close() would
    # drop it in some Pythons, and in others take time that grows with the square of its length.
    parser.handle_data(html.unescape(parser.rawdata))
    return " ".join(unescape("".join(parser.pieces)).split())


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_code = tag in ("style", "script")
        if tag == "sup":
            self.pieces.append("^")  # or ten cubed would read as 103
        elif tag in _BREAKS:
            self.pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        self._in_code = False
        if tag in _BREAKS:
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._in_code:
            self.pieces.append(data)

"""HTML as text to read aloud."""

import html
import re
from html.parser import HTMLParser

# A "<" that opens no tag or comment, as in "is a<b?". The parser would swallow what follows it.
# Only seven tags have one letter, so "x<y and y>0" holds none.
_LESS_THAN = re.compile(r"<(?!!--|(?:/?(?:[a-z][a-z0-9:]|[abipqsu])|!)[^<>]*+>)", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[Xx][0-9A-Fa-f]{1,6});")
_MEDIA = re.compile(
    r"<(?:img|audio|video|svg|object|embed|iframe)\s[^<>]*=|<(?:audio|video|svg)>"
    r"|!\[[^\[\]]*\]\(|@@PLUGINFILE@@"
    r"|<a\s[^<>]*\.(?:jpe?g|png|gif|svg|webp|mp3|wav|ogg|mp4|wmv|mov)\b",
    re.IGNORECASE,
)
_BREAKS = {"br", "p", "div", "li", "tr", "td", "th", "pre", "hr", "h1", "h2", "h3", "h4", "h5"}
# These stand in for the white space of code while the rest is collapsed.
_KEPT_SPACE, _KEPT_BREAK = "\ue000", "\ue001"
_CODE = re.compile("<pre|<code|monospace|courier", re.IGNORECASE)
_DEEPEST_SCRIPT = 4
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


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
    parser = _TextParser(has_code=bool(_CODE.search(markup)))
    parser.feed(markup)
    # What follows an unclosed comment or quotation mark is kept as it was typed. close() would
    # drop it in some Pythons, and in others take time that grows with the square of its length.
    parser.handle_data(html.unescape(parser.rawdata))
    text = " ".join(unescape("".join(parser.pieces)).split())
    return re.sub(f" ?{_KEPT_BREAK} ?", "\n", text).replace(_KEPT_SPACE, " ").strip("\n")


def _raised_or_lowered(tag: str, inner: str) -> str:
    """Or ten cubed would read as 103."""
    inner = inner.strip()
    if tag == "sup" and inner in ("", "st", "nd", "rd", "th", "®", "™", "°"):
        return inner
    if tag == "sub" and re.fullmatch("[0-9]*", inner):
        return inner.translate(_SUBSCRIPTS)
    sign = "^" if tag == "sup" else "_"
    return sign + (inner if re.fullmatch(r"[-−]?([0-9]+|\w)", inner) else f"({inner})")


class _TextParser(HTMLParser):
    def __init__(self, has_code: bool) -> None:
        super().__init__()
        self._has_code = has_code
        self._item: int | None = None
        """The number of the last item, inside a numbered list."""
        self.pieces: list[str] = []
        self._hidden = False
        self._code: set[str] = set()
        """The open tags that hold code."""
        self._scripts: list[int] = []
        """Where each open <sup> or <sub> began among the pieces."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in ("style", "script")
        if tag in ("pre", "code") or _CODE.search(dict(attrs).get("style") or ""):
            self._code.add(tag)
        if tag in ("ol", "ul"):
            self._item = 0 if tag == "ol" else None
        if tag in ("sup", "sub") and len(self._scripts) < _DEEPEST_SCRIPT:
            self._scripts.append(len(self.pieces))
        elif tag in _BREAKS:
            keeps_lines = self._code or (tag == "br" and self._has_code)
            self.pieces.append(_KEPT_BREAK if keeps_lines else " ")
        if tag == "li" and self._item is not None:
            self._item += 1
            self.pieces.append(f"({self._item}) ")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self._code.discard(tag)
        if tag in ("sup", "sub") and self._scripts:
            start = self._scripts.pop()
            self.pieces[start:] = [_raised_or_lowered(tag, "".join(self.pieces[start:]))]
        elif tag in _BREAKS and not self._code:
            self.pieces.append(_KEPT_BREAK if tag == "pre" else " ")

    def handle_data(self, data: str) -> None:
        if self._code:
            data = re.sub("[ \xa0]|&nbsp;", _KEPT_SPACE, data.expandtabs(4))
            data = data.replace("\n", _KEPT_BREAK)
        if not self._hidden:
            self.pieces.append(data)

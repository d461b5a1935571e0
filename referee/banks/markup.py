"""HTML as text to read aloud."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import count

GAP = "_____"
PAIRED_TAGS = (
    "a|b|i|u|s|p|q|em|strong|span|font|div|sup|sub|code|pre|tt|li|h[1-6]|td|small|big|mark"
    "|center|kbd|strike|abbr|del|ins|cite|blockquote|samp|var"
)

# A "<" that opens no tag or comment, as in "is a<b?". The parser would swallow what follows it.
# Only seven tags have one letter, so "x<y and y>0" holds none.
_LESS_THAN = re.compile(r"<(?!!--|(?:/?(?:[a-z][a-z0-9:]|[abipqsu])|!)[^<>]*+>)", re.IGNORECASE)
ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[Xx][0-9A-Fa-f]{1,6});")
_MEDIA = re.compile(
    r"<(?:img|audio|video|svg|object|embed|iframe)\s[^<>]*=|<(?:audio|video|svg)>"
    r"|!\[[^\[\]]*\]\(|@@PLUGINFILE@@"
    r"|<a\s[^<>]*\.(?:jpe?g|png|gif|svg|webp|mp3|wav|ogg|mp4|wmv|mov)\b",
    re.IGNORECASE,
)
_BREAKS = re.compile("br|p|div|li|t[rdh]|pre|h[r1-5]")
# These stand in for the white space of code while the rest is collapsed.
_KEPT_SPACE, _KEPT_BREAK = "\ue000", "\ue001"
_CODE = re.compile("<pre|<code|monospace|courier", re.IGNORECASE)
_FORMATTING = re.compile(rf"{PAIRED_TAGS}|{_BREAKS.pattern}|[ou]l|table|tbody|style|script|wbr|o:p")
_DEEPEST_SCRIPT = 4
_NUMERALS = {"a": "abcdefghij", "i": ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")}
# Markup that means more than its text: a gap to fill in, a tag on show, a script made by a style.
_REWRITTEN = (
    (re.compile(r"<\\(i|b|u|em|strong)>"), r"</\1>"),
    (re.compile(r"<u>(?:\s|&nbsp;){2,}+</u>"), GAP),
    (re.compile(r"<code><(?!br)(?=\w+></code>)"), "<code>&lt;"),
    (
        re.compile(r"(?<!<su[bp]>)(<span [^<>]{0,500}align: ?(su[bp])[^<>]*+>)([^<\s]{1,9})(?=<)"),
        r"\1<\2>\3</\2>",
    ),
)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def has_media(markup: str) -> bool:
    return _MEDIA.search(markup) is not None


def unescape(text: str) -> str:
    """Only whole entities: html.unescape alone would turn "?a=1&copy=2" into "?a=1©=2"."""
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def plain_text(markup: str) -> str:
    for pattern, meaning in _REWRITTEN:
        markup = pattern.sub(meaning, markup)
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
    if tag == "sup" and inner in ("", "st", "nd", "rd", "th", "er", "ème", "®", "™", "°"):
        return inner
    if tag == "sub" and re.fullmatch("[0-9]*", inner):
        return inner.translate(_SUBSCRIPTS)
    sign = "^" if tag == "sup" else "_"
    return sign + (inner if re.fullmatch(r"[-−]?([0-9]+|\w)", inner) else f"({inner})")


def _numerals(kind: str) -> Iterator[object]:
    """The labels of a list's items, which its question's choices may name."""
    named = _NUMERALS.get(kind.lower(), ())
    yield from map(str.upper, named) if kind.isupper() else named
    yield from count(len(named) + 1)


class _TextParser(HTMLParser):
    def __init__(self, has_code: bool) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._has_code = has_code
        self._hidden = False
        self._items: Iterator[object] | None = None  # inside a numbered list
        self._code: dict[str, int] = {}  # the tags that hold code, and how many of each are open
        self._scripts: list[int] = []  # where each open <sup> or <sub> began among the pieces

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in ("style", "script")
        style = dict(attrs).get("style") or ""
        if self._code.keys() & {"pre", "code"} and not (attrs or _FORMATTING.fullmatch(tag)):
            self.handle_data(self.get_starttag_text() or "")  # the code's own, as <stdio.h> is
        if tag in ("pre", "code"):
            self._code[tag] = 1
        elif tag in self._code or _CODE.search(style):  # an editor pastes a <div> for each line
            self._code[tag] = self._code.get(tag, 0) + 1
        if tag in ("ol", "ul"):
            self._items = _numerals(dict(attrs).get("type") or "") if tag == "ol" else None
        if tag in ("sup", "sub") and len(self._scripts) < _DEEPEST_SCRIPT:
            self._scripts.append(len(self.pieces))
        elif _BREAKS.fullmatch(tag):
            keeps_lines = self._code or (tag == "br" and self._has_code)
            self.pieces.append(_KEPT_BREAK if keeps_lines else " ")
        if tag == "li" and self._items:
            self.pieces.append(f"({next(self._items)}) ")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if (depth := self._code.pop(tag, 0)) > 1:
            self._code[tag] = depth - 1
        if tag in ("sup", "sub") and self._scripts:
            start = self._scripts.pop()
            self.pieces[start:] = [_raised_or_lowered(tag, "".join(self.pieces[start:]))]
        elif _BREAKS.fullmatch(tag) and not self._code:
            self.pieces.append(_KEPT_BREAK if tag == "pre" else " ")

    def handle_data(self, data: str) -> None:
        if self._code:
            data = re.sub("[ \xa0]|&nbsp;", _KEPT_SPACE, data.expandtabs(4))
            data = data.replace("\n", _KEPT_BREAK)
        if not self._hidden:
            self.pieces.append(data)

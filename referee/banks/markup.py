"""HTML as text to read aloud, and entries without theirs.

Most files do not say whether they hold HTML, and a question may well be about HTML.
"""

import html
import re
from collections.abc import Iterator
from itertools import count

from referee.banks.question import PICTURE, Found, Parsed, Skipped
from referee.files.rows import raised_or_lowered

GAP = "_____"
PAIRED_TAGS = (
    "a|b|i|u|s|p|q|em|strong|span|font|div|sup|sub|code|pre|tt|li|h[1-6]|td|small|big|mark"
    "|center|kbd|strike|abbr|del|ins|cite|blockquote|samp|var"
)

# Only seven tags have one letter, so "x<y and y>0" holds none. html.parser would swallow it, and
# what it does with an unclosed tag differs from one Python to the next.
_TAG = re.compile(
    r"""<(?:(/?)([a-z][a-z0-9:][^\s/<>]*+|[abipqsu])|!(?!--))((?:="[^"<]*+"|[^<>])*+)>""",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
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


def has_media(markup: str) -> bool:
    return _MEDIA.search(markup) is not None


def unescape(text: str) -> str:
    """Only whole entities: html.unescape alone would turn "?a=1&copy=2" into "?a=1©=2"."""
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def plain_text(markup: str) -> str:
    for pattern, meaning in _REWRITTEN:
        markup = pattern.sub(meaning, markup)
    closed, end, rest = markup.rpartition("-->")  # an unclosed comment is kept as it was typed
    markup = _COMMENT.sub("", closed + end) + rest
    parser, at = _TextParser(has_code=bool(_CODE.search(markup))), 0
    for tag in _TAG.finditer(markup):
        parser.text(markup[at : tag.start()])
        if tag[1]:
            parser.end(tag[2].lower())
        elif tag[2]:
            parser.start(tag[2].lower(), tag[3].strip(" /"), tag[0])
        at = tag.end()
    parser.text(markup[at:])
    text = " ".join(unescape("".join(parser.pieces)).split())
    return re.sub(f" ?{_KEPT_BREAK} ?", "\n", text).replace(_KEPT_SPACE, " ").strip("\n")


def _numerals(kind: str) -> Iterator[object]:
    """The labels of a list's items, which its question's choices may name."""
    named = _NUMERALS.get(kind.lower(), ())
    yield from map(str.upper, named) if kind.isupper() else named
    yield from count(len(named) + 1)


class _TextParser:
    """Takes tags and text in order, and keeps the pieces that are to be read."""

    def __init__(self, has_code: bool) -> None:
        self.pieces: list[str] = []
        self._has_code = has_code
        self._hidden = False
        self._items: Iterator[object] | None = None  # inside a numbered list
        self._code: dict[str, int] = {}  # the tags that hold code, and how many of each are open
        self._scripts: list[int] = []  # where each open <sup> or <sub> began among the pieces

    def start(self, tag: str, attributes: str, written: str) -> None:
        self._hidden |= tag in ("style", "script")
        if self._code.keys() & {"pre", "code"} and not (attributes or _FORMATTING.fullmatch(tag)):
            self.text(written)  # the code's own, as <stdio.h> is
        if tag in ("pre", "code"):
            self._code[tag] = 1
        elif tag in self._code or _CODE.search(attributes):  # an editor pastes a <div> a line
            self._code[tag] = self._code.get(tag, 0) + 1
        if tag in ("ol", "ul"):
            kind = re.search(r"\btype=\W?(\w)", attributes)
            self._items = _numerals(kind[1] if kind else "") if tag == "ol" else None
        if tag in ("sup", "sub") and len(self._scripts) < _DEEPEST_SCRIPT:
            self._scripts.append(len(self.pieces))
        elif _BREAKS.fullmatch(tag):
            keeps_lines = self._code or (tag == "br" and self._has_code)
            self.pieces.append(_KEPT_BREAK if keeps_lines else " ")
        if tag == "li" and self._items:
            self.pieces.append(f"({next(self._items)}) ")

    def end(self, tag: str) -> None:
        self._hidden &= tag not in ("style", "script")
        if (depth := self._code.pop(tag, 0)) > 1:
            self._code[tag] = depth - 1
        if tag in ("sup", "sub") and self._scripts:
            start = self._scripts.pop()
            self.pieces[start:] = [raised_or_lowered(tag, "".join(self.pieces[start:]))]
        elif _BREAKS.fullmatch(tag) and not self._code:
            self.pieces.append(_KEPT_BREAK if tag == "pre" else " ")

    def text(self, data: str) -> None:
        if self._code:
            data = re.sub("[ \xa0]|&nbsp;", _KEPT_SPACE, data.expandtabs(4))
            data = data.replace("\n", _KEPT_BREAK)
        if not self._hidden:
            self.pieces.append(data)


_OPENING = re.compile(rf"<({PAIRED_TAGS})(?:\s[^<>]*+)?>", re.IGNORECASE)
_CLOSING = re.compile(rf"</({PAIRED_TAGS})>", re.IGNORECASE)
_BREAK = re.compile(r"[^\s\"'(`]<br\s*+/?>|<br\s*+/?>\w|<br ?/>\s\w|^<p>\w", re.IGNORECASE)
_STYLE = "i|b|u|em|strong"
# The slash of the closing tag is left out, or is a backslash, or is in the opening tag too.
_MISCLOSED = re.compile(rf"</?({_STYLE})>[^\s<>,][^<>]*+(?<=[^\s(])<[/\\]?\1/?>", re.IGNORECASE)
_LONE_TAG = re.compile(
    rf"""(?<!\w)<(?:{_STYLE})>["'“‘(]?\w|\w["'”’.!?)]{{0,2}}</(?:{_STYLE})>""", re.IGNORECASE
)
_ANY_TAG = re.compile(r"<[^<>]*+>")
_ABOUT_HTML = re.compile(r"\b(x?html5?|markup|xml|css|jsx|xss|bold|italics?)\b|^web\b", re.I)
_MAY_BE_ABOUT_HTML = re.compile(
    r"\b(tags?|dom|entit(y|ies)|escap(e|ed|ing))\b|\b(does|is) [\"'`]?(&\w+;|<)", re.IGNORECASE
)
_QUOTED_TAG = re.compile(r"`<\w|\([\"']<\w|<br ?/?> [\w ]{0,40}\b(tag|element)\b")
_ESCAPED_TAG = re.compile(r"&lt;/?\w[^&]{0,200}+&gt;")
_SOUND = re.compile(r"\[(?:sound|anki:play):[^\[\]]*+\]")
_FRONT = re.compile(r"\A.*<hr id=answer>(?=[^\[])", re.DOTALL)  # as an Anki card's back repeats it
_ABOUT_A_SOUND = re.compile(r"\b(this|listen|hear|heard)\b", re.IGNORECASE)


def readable(entry: Parsed) -> Found:
    fields = (entry.text, entry.domain, entry.explanation, *entry.answers, *entry.choices)
    if not any(mark in field for field in fields for mark in "<&[@"):
        return entry
    spoken = _SOUND.sub("", entry.text)
    if spoken != entry.text and (not plain_text(spoken) or _ABOUT_A_SOUND.search(spoken)):
        return Skipped(entry.where, PICTURE)
    # Told by the question alone, so that a right choice and its answer are treated alike.
    quoting = entry.markup == "plain" or (entry.markup == "unknown" and _quotes_html(entry))
    if not quoting and any(map(has_media, (spoken, *entry.choices))):
        return Skipped(entry.where, PICTURE)

    def cleaned(text: str) -> str:
        text = _SOUND.sub("", text)
        if entry.markup == "html" or (not quoting and (has_tags(text) or _LONE_TAG.search(text))):
            return plain_text(text)
        if entry.markup == "plain" or (quoting and not _ESCAPED_TAG.search(text)):
            return text
        return text if re.fullmatch(r"&#?\w+;", text) else unescape(text)

    answers = tuple(cleaned(_FRONT.sub("", answer)) for answer in entry.answers)
    choices = tuple(map(cleaned, entry.choices))
    if len(set(choices)) < len(set(entry.choices)):  # their markup is all that tells them apart
        if entry.markup == "html":
            return Skipped(entry.where, "its choices differ only in how they are formatted")
        answers, choices = entry.answers, entry.choices
    entry = entry._replace(text=cleaned(entry.text), explanation=cleaned(entry.explanation))
    return entry._replace(answers=answers, choices=choices, domain=unescape(entry.domain))


def _quotes_html(entry: Parsed) -> bool:
    """Whether its tags are what it asks about. Real HTML would have to escape those."""
    text = entry.text
    if not has_tags(text):
        words = f"{entry.domain} {_ANY_TAG.sub('<', text)}"
        return bool(_ABOUT_HTML.search(words) or _MAY_BE_ABOUT_HTML.search(words))
    if text.startswith(("<p", "<div")) or "&lt;" in text:
        return False
    words = f"{entry.domain} {plain_text(text)}"
    return bool(_ABOUT_HTML.search(words) or _QUOTED_TAG.search(text))


def has_tags(text: str) -> bool:
    """A tag that is opened and closed, however badly, a line break between words, or a picture."""
    opened, closed = ({tag.lower() for tag in each.findall(text)} for each in (_OPENING, _CLOSING))
    return bool(
        opened & closed or _MISCLOSED.search(text) or _BREAK.search(text) or has_media(text)
    )

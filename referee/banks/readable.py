"""An entry as it can be read aloud: without its HTML, or not at all if it needs a picture.

Most files do not say whether they hold HTML, and a question may well be about HTML.
"""

import re

from referee.banks.entry import PICTURE, Entry, Found
from referee.banks.markup import PAIRED_TAGS, has_media, plain_text, unescape
from referee.banks.question import Skipped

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


def readable(entry: Entry) -> Found:
    entry = entry._replace(explanation=_explanation(entry))
    fields = (entry.text, entry.domain, *entry.answers, *entry.choices)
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
    return entry._replace(
        text=cleaned(entry.text), answers=answers, choices=choices, domain=unescape(entry.domain)
    )


def _explanation(entry: Entry) -> str:
    """Its HTML and its pictures have no bearing on how the question itself is read."""
    text = entry.explanation
    if not text or entry.markup == "plain":
        return text
    if entry.markup == "html" or (has_tags(text) and not _quotes_html(entry)):
        return plain_text(text)
    return unescape(text)


def _quotes_html(entry: Entry) -> bool:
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

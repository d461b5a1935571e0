"""The pages promise Chromium 68 and Firefox 68. .ci/run holds the scripts' syntax to that, and
this holds the style and the scripts' use of the browser. Add to a list only what both have."""

import re
from importlib.resources import files

import pytest

from referee.web.rendering import scripts

STYLES = [files("referee.report") / "palette.css"] + [
    each
    for each in files("referee.web").joinpath("static").iterdir()
    if each.name.endswith(".css") and each.name != "newer.css"
]
OLD_FUNCTIONS = """attr calc circle counter cubic-bezier inset linear-gradient minmax not nth-child
nth-last-child polygon radial-gradient repeat rgb rgba rotate scale translate translateX translateY
var"""
OLD_PSEUDOS = """active after before checked disabled empty enabled first-child first-of-type focus
hover last-child last-of-type not nth-child nth-last-child only-child placeholder root"""
OLD_UNITS = "ch deg em fr ms px rem s turn vh vmin vw"
NEW_STYLE = re.compile(
    r"[{;]\s*(inset|aspect-ratio|translate|rotate|scale|text-wrap|accent-color|container[\w-]*"
    r"|(margin|padding|border|inset)-(inline|block)[\w-]*)\s*:|anywhere|fit-content|subgrid"
    r"|@(container|layer|property)|&"
)
NEW_IN_THE_BROWSER = re.compile(
    r"\.(replaceChildren|submitter|requestSubmit|toggleAttribute|checkVisibility|showModal)\b"
    r"|\b(structuredClone|queueMicrotask|ResizeObserver|globalThis|AbortSignal\.)|:(is|has|where)\("
)


@pytest.mark.parametrize("sheet", STYLES, ids=lambda sheet: sheet.name)
def test_a_stylesheet_keeps_to_what_old_browsers_have(sheet):
    style = re.sub(r"/\*.*?\*/|#[0-9a-f]{3,8}\b", "", sheet.read_text(), flags=re.DOTALL)
    assert set(re.findall(r"([\w-]+)\(", style)) <= set(OLD_FUNCTIONS.split())
    assert set(re.findall(r":([a-z][a-z-]+)", style)) <= set(OLD_PSEUDOS.split())
    assert set(re.findall(r"\b\d+([a-z]+)\b", style)) <= set(OLD_UNITS.split())
    assert NEW_STYLE.search(style) is None


def test_the_scripts_use_nothing_that_old_browsers_lack():
    assert [name for name, text in scripts().items() if NEW_IN_THE_BROWSER.search(text)] == []

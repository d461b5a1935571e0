"""A map is drawn from its block alone, with no game behind it."""

from xml.etree import ElementTree

import pytest
from rich.console import Console

from referee.core.display import Paragraph, Style, without_asides
from referee.core.hexmap import HexMap, MapBuilding, MapTile, MapUnit
from referee.files.map_svg import svg
from referee.report import map_text
from referee.terminal.layout import Layout

TANK = MapUnit("red", "tank", 7, 3, "overwatch", "SE")
ORDER = MapBuilding("factory", "ordered")
FORD = HexMap(
    "Ford",
    width=2,
    height=1,
    focus="A1",
    tiles=[
        MapTile("A1", 0, 0, "base", "red", connected=True, unit=TANK),
        MapTile("B1", 1, 0, "city", "blue", building=ORDER, watched_by=["red"], marked=True),
    ],
)
DRAWING = [
    " __A__",
    "/rT7³!\\__B__",
    "\\Ra1H_/ [b1]\\",
    "      \\b+fa!/",
]


def shown(blocks, width=80):
    return [line.plain for line in Layout(Console(width=width)).blocks(blocks)]


def test_the_text_says_what_is_on_each_tile():
    assert map_text.whole(FORD).splitlines() == DRAWING


def test_the_svg_says_what_is_on_each_tile():
    tiles = ElementTree.fromstring(svg(FORD)).findall("{*}g")
    assert [list(tile.itertext()) for tile in tiles] == [
        ["A1 r", "Tank!", "7/3", "base"],
        ["B1 b", "+factory", "!"],
    ]


def test_a_short_screen_leaves_out_only_the_legend():
    assert " ".join(shown([FORD])[len(DRAWING) + 1 :]) == map_text.LEGEND
    assert shown(without_asides([FORD])) == DRAWING


def test_a_narrow_screen_keeps_the_focus_in_view():
    lines = shown(without_asides([FORD._replace(focus="B1")]), width=10)
    assert lines[-1] == "B1 to B1"


@pytest.mark.parametrize("style", Style)
def test_the_terminal_has_a_look_for_every_style(style):
    assert shown([Paragraph("word", style)]) == ["word"]

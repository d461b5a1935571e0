"""A map is drawn from its block alone, with no game behind it."""

from xml.etree import ElementTree

import pytest
from rich.console import Console

from referee.core.display import (
    HexMap,
    MapBuilding,
    MapTile,
    MapUnit,
    Paragraph,
    Style,
    without_asides,
)
from referee.files.map_svg import svg
from referee.games.hex.view import SYMBOLS, TERRAINS
from referee.report import map_text
from referee.terminal.drawing.layout import Layout

TANK = MapUnit("red", "tank", 7, 3, "overwatch", "SE", reaction_mark="!")
ORDER = MapBuilding("factory", "ordered", "F", "+")
FORD = HexMap(
    "Ford",
    width=2,
    height=1,
    focus="A1",
    tiles=[
        MapTile("A1", 0, 0, TERRAINS["base"], "red", connected=True, unit=TANK),
        MapTile(
            "B1", 1, 0, TERRAINS["city"], "blue", building=ORDER, watched_by=["red"], marked=True
        ),
    ],
    symbols=SYMBOLS,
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
    tiles = ElementTree.fromstring(svg(FORD)).findall(".//*[@data-tile]")
    assert [list(tile.itertext()) for tile in tiles] == [
        ["A1: base; red land; red tank, health 7, supply 3; overwatch armed", "A1", "7·3", "!"],
        ["B1: city; blue land, cut off; factory (ordered); watched by red", "B1", "+factory"],
    ]


def test_the_svg_file_holds_every_shape_that_it_uses():
    drawing = ElementTree.fromstring(svg(FORD))
    used = {use.get("href") for use in drawing.findall(".//{*}use")}
    assert {"#base", "#unit-tank"} <= used
    assert used <= {f"#{shape.get('id')}" for shape in drawing.findall(".//*[@id]")}


def test_a_short_screen_leaves_out_only_the_legend():
    assert " ".join(shown([FORD])[len(DRAWING) + 1 :]) == FORD.symbols.legend
    assert shown(without_asides([FORD])) == DRAWING


def test_a_narrow_screen_keeps_the_focus_in_view():
    lines = shown(without_asides([FORD._replace(focus="B1")]), width=10)
    assert lines[-1] == "B1 to B1"


def plain_map(width, height, focus):
    tiles = [
        MapTile(f"{chr(65 + column)}{row + 1}", column, row, TERRAINS["plain"])
        for column in range(width)
        for row in range(height)
    ]
    return HexMap("Plain", width, height, focus, tiles, SYMBOLS)


def drawn(hexmap, width, height):
    return ["".join(text for text, _ in line) for line in map_text.lines(hexmap, width, height)]


@pytest.mark.parametrize("focus", ["A1", "G5", "M9"])
@pytest.mark.parametrize(("width", "height"), [(80, 19), (80, 8), (40, 12), (20, 5)])
def test_a_window_keeps_to_its_room_and_shows_the_focus(focus, width, height):
    lines = drawn(plain_map(13, 9, focus), width, height)
    assert len(lines) <= height
    assert max(map(len, lines)) <= width
    assert f" {focus.lower()} " in "".join(lines)


def test_a_map_that_just_fits_is_whole():
    hexmap = plain_map(13, 9, "A1")
    assert drawn(hexmap, 80, 20) == map_text.whole(hexmap).splitlines()


def test_a_long_name_shows_under_a_unit_with_both_sides_watching():
    hexmap = plain_map(1, 10, "A1")
    hexmap.tiles[-1] = MapTile(
        "A10", 0, 9, TERRAINS["forest"], watched_by=["red", "blue"], unit=TANK
    )
    assert map_text.whole(hexmap).splitlines()[-1] == "\\_a10%‼/"


@pytest.mark.parametrize("style", Style)
def test_the_terminal_has_a_look_for_every_style(style):
    assert shown([Paragraph("word", style)]) == ["word"]

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from referee import api
from referee.games.hex.rules import grid
from tests.driving import pick
from tests.games.hex.positions import scenario

CROSSING = '''name = "Crossing"
terrain = """
B . F . .
. C M C .
. . F . B
"""
owners = """
r r . . .
r . . . b
. . . b b
"""
buildings = { B2 = "factory" }

[[unit]]
side = "red"
type = "tank"
at = "B1"
health = 7
'''


def start(text):
    Path("map.toml").write_text(text, encoding="utf-8", newline="")
    return "hex start map.toml"


@pytest.mark.parametrize(
    "text",
    [
        CROSSING,
        "\ufeff" + CROSSING.replace("\n", "\r\n"),
        CROSSING.lower(),
        CROSSING.upper(),
        CROSSING.replace(" .", ".").replace('"""\nr', '"""\n\n  r'),
    ],
)
def test_a_scenario_as_people_type_it(night, text):
    found = night(start(text), "hex show")
    assert found["terrain"] == ["B.F..", ".CMC.", "..F.B"]
    assert found["owners"] == dict.fromkeys(("A1", "A2", "B1"), "red") | dict.fromkeys(
        ("D3", "E2", "E3"), "blue"
    )
    assert found["buildings"] == {"B2": "factory"}
    assert pick(found["units"]["B1"], "type", "health", "supply") == ("tank", 7, 3)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (". C M C .", ". C M C", "row 2"),
        (". C M C .", ". C X C .", "C2"),
        (". . F . B", ". . F . .", "Blue has no main base"),
        (". . F . B", "B . F . B", "A3"),
        ("r . . . b\n", "", "5 by 2"),
        ("r . . . b", "r . r . b", "C2"),
        ('"B1"', '"C2"', "C2 is a Mountain"),
        ('"B1"', '"F1"', "F1 is off the map"),
        ("health = 7", '[[unit]]\nside = "blue"\ntype = "recon"\nat = "b1"', "B1 already"),
        ("health = 7", "health = 11", "1 to 10"),
        ("health = 7", "helth = 7", "health"),
        ('"tank"', '"battery"', "B1"),
        ("B2 =", "A2 =", "A2"),
        ("B . F . .", "B " + ". " * 52, "52"),
    ],
)
def test_a_bad_scenario_names_the_row_or_tile(night, old, new, says):
    assert says in night.fails(start(CROSSING.replace(old, new, 1)))


@pytest.mark.parametrize(
    ("name", "turned"), [("passes", True), ("frontier", False), ("valley", True)]
)
def test_both_sides_have_the_same_ground_and_units(name, turned):
    facts = api.HexGame(name).facts()
    terrain = facts["terrain"]
    width, height = len(terrain[0]), len(terrain)
    assert terrain == [row[::-1] for row in (terrain[::-1] if turned else terrain)]

    def twin(tile):
        column, row = grid.place(tile)
        return grid.tile_at(width - 1 - column, height - 1 - row if turned else row)

    assert grid.distance("A1", "D5") == grid.distance(twin("A1"), twin("D5"))
    for tile, side in facts["owners"].items():
        assert facts["owners"][twin(tile)] != side
    for tile, unit in facts["units"].items():
        assert facts["units"][twin(tile)]["type"] == unit["type"]


def test_the_map_reads_without_colour(night):
    night("hex start skirmish", "hex react B3 SE", "hex build factory B3", "hex end-turn")
    shown = night.text("hex show")
    for mark in ("rI4³!", "\\____!/", "Rb3+_", "\\rd3__/", "BHQ__", "^^^^^", "bT10³"):
        assert mark in shown


def test_13_by_9_fits_80_columns_and_a_larger_map_is_shown_around_a_tile(night):
    shown = night.text("hex start frontier") + night.text("hex show")
    assert max(map(len, shown.splitlines())) <= 80
    assert " a1 " in shown
    assert " m9 " in shown
    terrain = ["B" + "." * 51, *["." * 52] * 50, "." * 51 + "B"]
    night(scenario(terrain=terrain) + " --again")
    shown = night.text("hex show AF30")
    assert max(map(len, shown.splitlines())) <= 80
    assert ("ae30" in shown, " b2 " in shown) == (True, False)


def test_the_svg_keeps_a_name_as_text(night):
    night(start(CROSSING.replace("Crossing", "<script>&\\u0007")), "hex show -o map.svg")
    drawing = ElementTree.parse("map.svg").getroot()
    assert drawing[0].text.startswith("<script>&\\x07")
    assert len(drawing.findall(".//*[@data-tile]")) == 15


def test_a_missing_file_is_never_taken_for_a_built_in_map(night):
    assert "Cannot read" in night.fails("hex start ./frontier")
    assert re.search(
        "too long|No scenario file", night.fails("hex start " + "x" * 300)
    )  # the second is on Windows


def test_the_session_stands_without_the_file(night):
    night(start(CROSSING))
    Path("map.toml").unlink()
    found = night("amend 1 hex start map.toml --rule hex.tank.moves=5")
    assert any(step["standing"] == "house" and "moves 5" in step["text"] for step in found["steps"])

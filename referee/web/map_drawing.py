"""The parts of a map's SVG, as map.html.jinja takes them. Their text is already escaped."""

from typing import NamedTuple

from markupsafe import Markup

from referee.core.hexmap import HexMap
from referee.files import map_svg
from referee.files.map_svg import KeyEntry


class DrawnMap(NamedTuple):
    box: str
    drawing: Markup
    legend: list[KeyEntry]


def drawn_map(hexmap: HexMap) -> DrawnMap:
    width, height = map_svg.size(hexmap)
    drawing = Markup(
        map_svg.shapes(hexmap.symbols) + map_svg.tiles(hexmap) + map_svg.arrows(hexmap)
    )
    return DrawnMap(f"0 0 {width} {height}", drawing, map_svg.legend(hexmap.symbols))

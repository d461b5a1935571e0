"""A hex map as the tiles of an SVG that can be tapped. templates/map.html.jinja has the shapes."""

from functools import lru_cache
from typing import NamedTuple, get_args

from markupsafe import Markup, escape

from referee.core.hexmap import Direction, HexMap, MapTile, MapUnit

_WIDE, _HIGH, _MARGIN = 60, 70, 4
_BUILDING_SIGNS = {"working": "", "ordered": "+", "demolishing": "−"}


class DrawnMap(NamedTuple):
    box: str
    tiles: Markup


def drawn_map(hexmap: HexMap) -> DrawnMap:
    width = 2 * _MARGIN + 20 + hexmap.width * _WIDE
    height = 2 * _MARGIN + _HIGH // 2 * (2 * hexmap.height + 1)
    tiles = (_tile(tile._replace(watched_by=tuple(tile.watched_by))) for tile in hexmap.tiles)
    return DrawnMap(f"0 0 {width} {height}", Markup("".join(tiles)))


@lru_cache(maxsize=4096)
def _tile(tile: MapTile) -> str:
    """An order changes few tiles, so the rest are drawn once a night."""
    name = escape(tile.name)
    parts = [f'<use href="#{tile.terrain}"/>']
    if tile.owner:
        parts.append(f'<use href="#land" class="{tile.owner}{"" if tile.connected else " cut"}"/>')
    parts += [f'<use href="#watched" class="{side}"/>' for side in tile.watched_by]
    parts.append(f'<text y="-22">{name}</text>')
    if tile.unit:
        parts.append(_unit(tile.unit))
    if tile.building:
        words = _BUILDING_SIGNS[tile.building.status] + tile.building.kind.partition("-")[0]
        if not tile.unit:
            parts.append(f'<use href="#works" class="{tile.building.status}"/>')
        parts.append(f'<text y="30" class="built">{words}</text>')
    x = _MARGIN + 40 + tile.column * _WIDE
    y = _MARGIN + _HIGH // 2 * (1 + 2 * tile.row + tile.column % 2)
    marked = ' class="marked"' if tile.marked else ""
    return (
        f'<g data-tile="{name}"{marked} transform="translate({x} {y})">'
        f"<title>{escape(described(tile))}</title>{''.join(parts)}</g>"
    )


def _unit(unit: MapUnit) -> str:
    parts = [f'<use href="#counter-{unit.side}"/>', f'<use href="#unit-{unit.type}"/>']
    if unit.facing:
        turn = 60 * get_args(Direction).index(unit.facing)
        parts.insert(0, f'<use href="#facing" transform="rotate({turn})"/>')
    parts.append(f'<text y="14" class="stats">{unit.health}·{unit.supply}</text>')
    if unit.yet_to_act:
        parts.append('<use href="#idle"/>')
    if unit.low_supply:
        parts.append('<use href="#hungry"/>')
    if unit.reaction:
        parts.append('<use href="#badge"/>')
        parts.append(f'<text x="-22" y="-9" class="armed">{unit.reaction_mark}</text>')
    return f'<g class="unit {unit.side}">{"".join(parts)}</g>'


def described(tile: MapTile) -> str:
    """All that the drawing of a tile shows, in words."""
    words = [f"{tile.name}: {tile.terrain}"]
    if tile.owner:
        words.append(f"{tile.owner} land" + ("" if tile.connected else ", cut off"))
    if tile.building:
        words.append(f"{tile.building.kind.replace('-', ' ')} ({tile.building.status})")
    words += [f"watched by {side}" for side in tile.watched_by]
    if unit := tile.unit:
        words.append(f"{unit.side} {unit.type}, health {unit.health}, supply {unit.supply}")
        if unit.reaction:
            words.append(f"{unit.reaction} armed")
        if unit.yet_to_act:
            words.append("has not acted")
    return "; ".join(words)

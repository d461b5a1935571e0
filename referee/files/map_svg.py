"""A hex map as SVG, for the pages, the report and a file of its own.

Colours for paper are written as attributes, so the picture needs no stylesheet. On the pages,
map.css replaces them by class, for the dark theme and for tiles that are lit.
"""

import math
from functools import lru_cache
from html import escape
from typing import NamedTuple, get_args
from zlib import crc32

from referee.core.display import (
    Direction,
    HexMap,
    MapArrow,
    MapSymbols,
    MapTerrain,
    MapTile,
    MapUnit,
    Tint,
    visible,
)

_WIDE, _HIGH, _MARGIN = 60, 70, 4
_HEAD, _NARROWEST, _KEY_WIDE, _KEY_HIGH = 34, 460, 110, 20
_INK, _SOFT, _CARD = "#221f1a", "#5f584c", "#fffdf8"
_SIDES = {"red": "#b3261e", "blue": "#1d56a5"}
_TINTS: dict[Tint, tuple[str, str]] = {  # the ground, and the shape on it
    "sand": ("#f6efd9", "#b5a67c"),
    "green": ("#cbe0b8", "#6d9a5b"),
    "grey": ("#c5bfb5", "#7d766d"),
    "tan": ("#ecd9c0", "#ad8148"),
    "violet": ("#e1d0ee", "#8a6aa8"),
}
_COUNTER = f'class="counter" fill="currentColor" stroke="{_CARD}" stroke-width="1.5"'
_SHAPES = f"""
<path id="hex" d="M-40 0l20-35h40l20 35l-20 35h-40z"/>
<g id="spot" visibility="hidden"><circle r="7" class="spot"/><circle r="28" class="sights"/></g>
<path id="land" d="M-36 0l18-31.5h36l18 31.5l-18 31.5h-36z" fill="currentColor"
 stroke="currentColor"/>
<g id="watched"><path d="M21 0q7-8 14 0q-7 8-14 0z" fill="currentColor"/>
<circle cx="28" r="2" class="pupil" fill="{_CARD}"/></g>
<path id="works" d="M-14 17v-17l9 6v-6l9 6v-17h8v28z" class="works" fill="{_INK}" stroke="{_INK}"/>
<circle id="counter-red" r="21" {_COUNTER}/>
<rect id="counter-blue" x="-19.5" y="-19.5" width="39" height="39" rx="5" {_COUNTER}/>
<path id="facing" class="facing" d="M-8-22l8-12l8 12z" fill="{_INK}"/>
<circle id="idle" cx="20" cy="-15" r="6.5" class="idle" fill="#1c6b3a" stroke="{_CARD}"
 stroke-width="2"/>
<g id="hungry" stroke="{_INK}"><path class="hungry" d="M-31 20l9-16l9 16z" fill="#f5b72e"/>
<path d="M-22 10v5m0 1.5v2" stroke-width="2"/></g>
<circle id="badge" cx="-22" cy="-13" r="8" class="badge" fill="{_INK}"/>
"""
_HEAT = 'class="heat" fill="#e8590c" fill-opacity=".72"'
_ON_A_COUNTER = f'fill="{_CARD}" font-weight="bold"'


class LegendLine(NamedTuple):
    """A line of the legend. It shows either a picture the size of a tile, or a few characters."""

    words: str
    picture: str = ""
    characters: str = ""


def shapes(symbols: MapSymbols) -> str:
    """The definitions that tiles and the legend refer to. A document needs them once."""
    units = (f'<path id="unit-{name}" d="{path}"/>' for name, path in symbols.units.items())
    return f"<defs>{_SHAPES}{''.join(map(_terrain, symbols.terrains))}{''.join(units)}</defs>"


def _terrain(terrain: MapTerrain) -> str:
    ground, mark = _TINTS[terrain.tint]
    edge = f'class="ground" fill="{ground}" stroke="{_SOFT}" stroke-opacity=".45"'
    shape = f'<path class="relief" fill="{mark}" d="{terrain.shape}"/>' if terrain.shape else ""
    return (
        f'<g id="{terrain.name}" class="tint-{terrain.tint}{"" if shape else " open-ground"}">'
        f'<use href="#hex" {edge}/>{shape}<use href="#spot"/></g>'
    )


def size(hexmap: HexMap) -> tuple[int, int]:
    """The width and height that the tiles take."""
    width = 2 * _MARGIN + 20 + hexmap.width * _WIDE
    return width, 2 * _MARGIN + _HIGH // 2 * (2 * hexmap.height + 1)


def tiles(hexmap: HexMap) -> str:
    return "".join(_tile(tile._replace(watched_by=tuple(tile.watched_by))) for tile in hexmap.tiles)


def _middle(tile: MapTile) -> tuple[int, int]:
    x = _MARGIN + 40 + tile.column * _WIDE
    return x, _MARGIN + _HIGH // 2 * (1 + 2 * tile.row + tile.column % 2)


def arrows(hexmap: HexMap) -> str:
    """The latest orders, for a page, whose stylesheet colours them and brings them in by turns."""
    if not hexmap.arrows:
        return ""
    places = {tile.name: _middle(tile) for tile in hexmap.tiles}
    drawn = "".join(_arrow(each, *places[each.start], *places[each.end]) for each in hexmap.arrows)
    return f'<g id="orders-{crc32(drawn.encode())}" class="orders">{drawn}</g>'


def _arrow(arrow: MapArrow, x: int, y: int, to_x: int, to_y: int) -> str:
    length, turn = math.hypot(to_x - x, to_y - y), math.degrees(math.atan2(to_y - y, to_x - x))
    shape = '<path d="M-38 0l19-33h38l19 33-19 33h-38z" class="ring"/>'  # along the tile's edge
    if length:
        tip = length - 17  # short of the counter
        outline = f"M16-3.5H{tip - 14:.0f}v-7L{tip:.0f} 0l-14 10.5v-7H16z"
        shape = f'<path d="{outline}" transform="rotate({turn:.0f})"/>'
    if arrow.number:
        left, down = ((to_x - x) * 2 // 5, (to_y - y) * 2 // 5) if length else (-20, 20)
        shape += f'<circle cx="{left}" cy="{down}" r="9"/>'
        shape += f'<text x="{left}" y="{down + 4}">{arrow.number}</text>'
    aimed = ' class="aimed"' if arrow.aimed else ""
    return f'<g{aimed} transform="translate({x} {y})">{shape}</g>'


def _side(side: str, more: str = "") -> str:
    return f'class="{more}{side}" color="{_SIDES[side]}"'


def _land(side: str, connected: bool) -> str:
    if connected:
        return f'<use href="#land" {_side(side)} fill-opacity=".13" stroke-width="1.6"/>'
    dashed = 'fill-opacity="0" stroke-width="3.5" stroke-dasharray="6 6"'
    return f'<use href="#land" {_side(side, "cut ")} {dashed}/>'


@lru_cache(maxsize=4096)
def _tile(tile: MapTile) -> str:
    """An order changes few tiles, so the rest are drawn once a night."""
    name = escape(tile.name)
    parts = [f'<use href="#{tile.terrain.name}"/>']
    if tile.owner:
        parts.append(_land(tile.owner, tile.connected))
    for side in tile.watched_by:
        parts.append(f'<use href="#watched" {_side(side)} y="{9 if side == "blue" else 0}"/>')
    if tile.heat:
        parts.append(f'<circle r="{28 * math.sqrt(tile.heat):.1f}" {_HEAT}/>')
    parts.append(f'<text y="-22">{name}</text>')
    if tile.unit:
        parts.append(_unit(tile.unit))
    if building := tile.building:
        words = building.change.replace("-", "−") + building.kind.partition("-")[0]
        if not tile.unit:
            faint = ' fill-opacity=".15" stroke-dasharray="3 2"' if building.change else ""
            parts.append(f'<use href="#works"{faint}/>')
        parts.append(f'<text y="30" class="built" font-weight="bold">{escape(words)}</text>')
    x, y = _middle(tile)
    marked = ' class="marked"' if tile.marked else ""
    return (
        f'<g data-tile="{name}"{marked} transform="translate({x} {y})">'
        f"<title>{escape(described(tile))}</title>{''.join(parts)}</g>"
    )


def _unit(unit: MapUnit) -> str:
    parts = [
        f'<use href="#counter-{unit.side}"/>',
        f'<use href="#unit-{unit.type}" class="sign" fill="{_CARD}"/>',
        f'<text y="14" class="stats" font-size="11.5" {_ON_A_COUNTER}>'
        f"{unit.health}·{unit.supply}</text>",
    ]
    if unit.facing:
        turn = 60 * get_args(Direction).index(unit.facing)
        parts.insert(0, f'<use href="#facing" transform="rotate({turn})"/>')
    if unit.yet_to_act:
        parts.append('<use href="#idle"/>')
    if unit.low_supply:
        parts.append('<use href="#hungry"/>')
    if unit.reaction_mark:
        parts.append(
            f'<use href="#badge"/><text x="-22" y="-9" class="armed" font-size="13" '
            f"{_ON_A_COUNTER}>{escape(unit.reaction_mark)}</text>"
        )
    return f"<g {_side(unit.side, 'unit ')}>{''.join(parts)}</g>"


def described(tile: MapTile) -> str:
    """All that the drawing of a tile shows, in words."""
    words = [f"{tile.name}: {tile.terrain.name}"]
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


def legend(symbols: MapSymbols) -> list[LegendLine]:
    def enlarged(shape: str, scale: float, shift: str = "0 0", more: str = "") -> str:
        return f'<use href="#{shape}" transform="scale({scale}) translate({shift})" {more}/>'

    bare = f'class="bare" fill="{_INK}"'
    return [
        *(LegendLine(each.name, enlarged(each.name, 1)) for each in symbols.terrains if each.shape),
        *(LegendLine(side, enlarged(f"counter-{side}", 1.5, more=_side(side))) for side in _SIDES),
        *(LegendLine(name, enlarged(f"unit-{name}", 2.6, "0 7", bare)) for name in symbols.units),
        LegendLine("health·supply", characters="5·3"),
        LegendLine("has not acted", enlarged("idle", 3.5, "-20 15")),
        LegendLine("low supply", enlarged("hungry", 3.5, "22 -12")),
        LegendLine("cut off", _land("red", connected=False)),
        LegendLine("watched", enlarged("watched", 5, "-28 0", _side("red"))),
        *(LegendLine(name, characters=mark) for name, mark in symbols.reactions.items()),
    ]


def _key_entry(entry: LegendLine, x: int, y: int) -> str:
    sign = f'<text y="16" font-size="44" font-weight="bold">{escape(entry.characters)}</text>'
    return (
        f'<g transform="translate({x} {y})"><g transform="scale(.24)">{entry.picture or sign}</g>'
        f'<text x="14" y="4" font-size="11" text-anchor="start">{escape(entry.words)}</text></g>'
    )


def picture(hexmap: HexMap, attributes: str = "", definitions: str = "") -> str:
    """The map on white, with its title above and its legend below."""
    across, down = size(hexmap)
    width, title = max(across, _NARROWEST), escape(visible(hexmap.title))
    abreast, entries = width // _KEY_WIDE, legend(hexmap.symbols) if hexmap.legend else []
    left, top = (width - abreast * _KEY_WIDE) // 2 + 14, _HEAD + down + _KEY_HIGH
    height = top + _KEY_HIGH * ((len(entries) - 1) // abreast + 1)
    title_size = min(15, 17 * width // (10 * len(hexmap.title)))
    parts = [
        f'<svg {attributes}viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" '
        f'font-size="9" text-anchor="middle" fill="{_SOFT}">',
        f"<title>{title}</title>{definitions}",
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{width // 2}" y="24" font-size="{title_size}" font-weight="bold" '
        f'fill="{_INK}">{title}</text>',
        f'<g transform="translate({(width - across) // 2} {_HEAD})">{tiles(hexmap)}</g>',
        *(
            _key_entry(entry, left + n % abreast * _KEY_WIDE, top + n // abreast * _KEY_HIGH)
            for n, entry in enumerate(entries)
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)


def svg(hexmap: HexMap) -> str:
    """The picture as a file that needs nothing else."""
    return picture(hexmap, 'xmlns="http://www.w3.org/2000/svg" ', shapes(hexmap.symbols))

"""A hex map as SVG, for printing and for the report."""

from html import escape

from referee.core.display import visible
from referee.core.hexmap import HexMap, MapTile, MapUnit

_WIDE, _HIGH, _MARGIN, _HEAD = 60, 70, 10, 34
_OUTLINE = "M-40 0l20-35h40l20 35l-20 35h-40z"
_INNER = "M-35 0l17.5-30.5h35l17.5 30.5l-17.5 30.5h-35z"
_GROUND = {
    "plain": "#f7f4ea",
    "forest": "#cfe3c2",
    "mountain": "#b9b4ad",
    "city": "#f3e2b0",
    "base": "#e3d5ee",
}
_INK = {"red": "#b3261e", "blue": "#1d56a5"}
_SHAPES = {
    "mountain": '<path d="M-24 18l15-30l9 14l7-10l17 26z" fill="#77716a"/>',
    "forest": '<path d="M-19 14l7-18l7 18zM-6 10l8-22l8 22zM8 16l6-15l6 15z" fill="#6d9a5b"/>',
    "city": '<path d="M-16 12v-16h10v-8h12v13h10v11z" fill="#c9a74c"/>',
    "base": '<path d="M-15 13v-24h7v6h5v-6h6v6h5v-6h7v24z" fill="#8a6aa8"/>',
}
_SHORT_NAMES = {"infantry": "Inf", "battery": "Bat", "sapper": "Sap"}
_SIGNS = {"working": "", "ordered": "+", "demolishing": "−"}
_KEY = (
    "Solid border: owned and connected. Dashed: cut off. Red units are round, blue square.",
    "A unit shows its type, then health/supply. ! marks a watched tile.",
)


def _text(x: int, y: int, words: str, size: int, more: str = "") -> str:
    attributes = f'x="{x}" y="{y}" font-size="{size}" {more}'.rstrip()
    return f"<text {attributes}>{escape(visible(words))}</text>"


def _label(tile: MapTile) -> str:
    if tile.building:
        return _SIGNS[tile.building.status] + tile.building.kind.partition("-")[0]
    # A unit hides the trees, so the forest under it is named.
    if tile.terrain in ("city", "base") or (tile.terrain == "forest" and tile.unit):
        return tile.terrain
    return ""


def _unit(unit: MapUnit) -> str:
    radius = 15 if unit.side == "red" else 3
    name = _SHORT_NAMES.get(unit.type, unit.type.title())
    return (
        f'<rect x="-21" y="-15" width="42" height="30" rx="{radius}" fill="{_INK[unit.side]}"/>'
        + _text(0, -2, name + unit.reaction_mark, 11, 'fill="#fff" font-weight="bold"')
        + _text(0, 11, f"{unit.health}/{unit.supply}", 11, 'fill="#fff"')
    )


def _tile(tile: MapTile) -> str:
    parts = [f'<path d="{_OUTLINE}" fill="{_GROUND[tile.terrain]}" stroke="#8d8880"/>']
    name = tile.name
    if tile.owner:
        name += f" {tile.owner[0]}"
        dashes = "" if tile.connected else ' stroke-dasharray="6 5"'
        parts.append(
            f'<path d="{_INNER}" fill="none" stroke="{_INK[tile.owner]}" stroke-width="3"{dashes}/>'
        )
    parts.append(_text(0, -19, name, 9, 'fill="#555"'))
    parts.append(_unit(tile.unit) if tile.unit else _SHAPES.get(tile.terrain, ""))
    if label := _label(tile):
        parts.append(_text(0, 25, label, 9))
    for side, across in zip(tile.watched_by, (27, -27), strict=False):
        parts.append(_text(across, 6, "!", 17, f'fill="{_INK[side]}" font-weight="bold"'))
    x = _MARGIN + 40 + tile.column * _WIDE
    y = _MARGIN + _HEAD + _HIGH // 2 * (1 + 2 * tile.row + tile.column % 2)
    return f'<g transform="translate({x} {y})">{"".join(parts)}</g>'


def svg(hexmap: HexMap) -> str:
    width = max(2 * _MARGIN + 20 + hexmap.width * _WIDE, 460)
    foot = _MARGIN + _HEAD + _HIGH // 2 * (2 * hexmap.height + 1) + 20
    title_size = min(15, 17 * width // (10 * len(hexmap.title)))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {foot + 28}" role="img" '
        'font-family="sans-serif" text-anchor="middle">',
        f"<title>{escape(visible(hexmap.title))}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(width // 2, 27, hexmap.title, title_size, 'font-weight="bold"'),
        *(_tile(tile) for tile in hexmap.tiles),
        *(
            _text(width // 2, foot + 15 * line, words, 9, 'fill="#555"')
            for line, words in enumerate(_KEY)
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)

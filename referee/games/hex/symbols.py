"""How the wargame's ground, buildings and units look on a map."""

from referee.core.hexmap import MapSymbols, MapTerrain
from referee.games.hex.state import BuildingKind

_TREES = "M-33 12l8-22l8 22zM-11 16l11-30l11 30zM17 12l8-22l8 22z"
_PEAKS = "M-26 20l17-33l9 15l8-11l19 29z"
_ROOFS = "M-29 14v-18h13v-9h13v14h8v-10h12v7h12v16z"
_WALLS = "M-28 16v-27h9v6h6v-6h9v6h8v-6h9v6h6v-6h9v27z"
_LEGEND = (
    "rT7³ red Tank, health 7, supply 3 (Infantry, Recon, Sapper, Battery). ! overwatch and what "
    "it watches (‼ both sides), ~ Evade, * armed Sapper. R B owner, r b cut off. for forest, "
    "cty city, HQ base, fac pow bat buildings, +fa ordered, -fa being demolished. Under a unit, "
    "after the tile's name: % forest, # city, H base, F factory, P power plant, + or - as above."
)

SYMBOLS = MapSymbols(
    terrains=(
        MapTerrain("plain", "sand"),
        MapTerrain("forest", "green", _TREES, "for", "%"),
        MapTerrain("mountain", "grey", _PEAKS, "/^\\", "^", solid=True),
        MapTerrain("city", "tan", _ROOFS, "cty", "#"),
        MapTerrain("base", "violet", _WALLS, "HQ", "H"),
    ),
    units={
        "infantry": "M0-17a4 4 0 1 0 .01 0zM-8 2v-4q0-6 8-6t8 6v4z",
        "tank": "M-7-13h11v2h11v2.5h-11v2.5h6a4 4 0 0 1 0 8h-20a4 4 0 0 1 0-8h3z",
        "recon": "M0-17l11 19l-11-6l-11 6z",
        "sapper": "M-1-12a7 7 0 1 0 .01 0zM1-12l6-6l2.5 2.5l-6 6z",
        "battery": "M-12 2a9 9 0 0 1 11-9l10-10l3.5 3.5l-9 9a9 9 0 0 1 2.5 6.5z",
    },
    reactions={"overwatch": "!", "evade": "~", "self-destruct": "*"},
    legend=_LEGEND,
)
TERRAINS = {terrain.name: terrain for terrain in SYMBOLS.terrains}
BUILDING_SIGNS: dict[BuildingKind, str] = {"factory": "F", "power-plant": "P", "battery": "#"}

"""The templates, and the few helpers that they use. All text is escaped on its way through."""

from contextvars import ContextVar
from functools import cache, lru_cache
from importlib.resources import files
from itertools import zip_longest

import segno
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from referee import games
from referee.core import values
from referee.core.display import Grid, HexMap, QuestionCard, shortened, visible
from referee.engine.requests import purpose
from referee.files import map_svg
from referee.files.direction import Quotations, direction
from referee.live import notices, phones
from referee.web import menus
from referee.web.taps import handle, move_handle, parts_of_roll

_PHONE_LETTERS = 40
_STYLES = ("base", "blocks", "map", "controls", "pages", "moments", "older", "newer")
_NOBODY = Quotations()
_quoting = ContextVar("quoting", default=_NOBODY)
"""Those of the page that is being drawn. An imported macro cannot see the page's variables."""


def _drawn_map(hexmap: HexMap) -> tuple[str, Markup, list[map_svg.LegendLine]]:
    """The box, the drawing and the legend of a map's SVG. Their text is already escaped."""
    width, height = map_svg.size(hexmap)
    drawing = map_svg.shapes(hexmap.symbols) + map_svg.tiles(hexmap) + map_svg.arrows(hexmap)
    return f"0 0 {width} {height}", Markup(drawing), map_svg.legend(hexmap.symbols)


def _as_text(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _with_line_breaks(text: str) -> Markup:
    """For a textarea, or an element whose style shows its lines as they were written."""
    return Markup("\n").join(visible(line.expandtabs()) for line in text.splitlines())


def _is_wide(grid: Grid) -> bool:
    """Whether its columns would not fit side by side on a phone."""
    columns = zip_longest(grid.headers, *grid.rows, fillvalue="")
    return sum(max(len(str(cell)) for cell in column) + 2 for column in columns) > _PHONE_LETTERS


@lru_cache(maxsize=32)
def _qr_code(url: str) -> Markup:
    drawing = segno.make_qr(url, error="l").svg_inline(
        border=3, omitsize=True, light="#fff", svgclass=None, lineclass=None
    )
    return Markup(drawing.replace("<svg ", '<svg role="img" aria-label="QR code to join" ', 1))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("referee.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "as_typed": values.as_words,
        "direction": direction,
        "for_a_page": menus.for_a_page,
        "parts_of_roll": parts_of_roll,
        "set_apart": lambda sentence: _quoting.get().set_apart(sentence),
        "with_line_breaks": _with_line_breaks,
        "drawn_map": _drawn_map,
        "ground": lambda tile: map_svg.described(tile._replace(unit=None)),
        "handle": handle,
        "kind": lambda block: type(block).__name__,
        "label": menus.label,
        "move_handle": move_handle,
        "purpose": purpose,
        "qr_code": _qr_code,
        "phone_label": phones.label,
        "seconds_left": notices.seconds_left,
        "shortened": shortened,
    }
    environment.tests["wide"] = _is_wide
    environment.tests["question"] = lambda block: isinstance(block, QuestionCard)
    environment.tests["sealed"] = games.seals
    environment.tests["here"] = phones.is_here
    environment.tests["off_the_map"] = menus.is_off_the_map
    return environment


def render(template: str, quotations: Quotations = _NOBODY, **context: object) -> Markup:
    _quoting.set(quotations)
    return Markup(_environment().get_template(f"{template}.html.jinja").render(context))


def warm_up() -> None:
    """Compile every template, so that no tap waits for that."""
    for name in _environment().list_templates():
        _environment().get_template(name)


@cache
def stylesheet() -> str:
    """The palette that the report shares, and then each part of the pages' own style."""
    static = files("referee.web") / "static"
    parts = [files("referee.report") / "palette.css"]
    parts += [static / f"{name}.css" for name in _STYLES]
    return "\n".join(part.read_text("utf-8") for part in parts)


@cache
def scripts() -> dict[str, str]:
    """Each script by its file's name. pages.js imports all the others but watchdog.js."""
    found = (files("referee.web") / "static").iterdir()
    return {each.name: each.read_text("utf-8") for each in found if each.name.endswith(".js")}

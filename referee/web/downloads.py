"""The files that the referee's page can download. Nothing is written on the laptop."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from referee.commands.catalog import CATALOG
from referee.engine.requests import Request
from referee.engine.walkthrough import carry_out
from referee.files.map_svg import svg
from referee.web.referee_page import map_of
from referee.web.served import FRONT_END, ServedSession

_TYPES = {
    "report.html": "text/html",
    "report.md": "text/markdown",
    "report.csv": "text/csv",
    "map.svg": "image/svg+xml",
}


def download(served: ServedSession, name: str, table: str) -> Response:
    if name not in _TYPES:
        raise HTTPException(404, "There is no such download.")
    served.catch_up()
    now = served.edition.now
    text = svg(map_of(now)) if name == "map.svg" else _report(served, name.partition(".")[2])
    parts = (now.history.day, table.lower().replace(" ", "-"), name)
    saved_as = "-".join(str(part) for part in parts if part)
    headers = {"content-disposition": f'attachment; filename="{saved_as}"'}
    # The mark at the start of a CSV tells Excel that it is UTF-8.
    content = text.encode("utf-8-sig" if name.endswith(".csv") else "utf-8")
    return Response(content, headers=headers, media_type=_TYPES[name])


def _report(served: ServedSession, form: str) -> str:
    request = Request(CATALOG["report"], {"format": form})
    export = carry_out(FRONT_END, served.session, request).result.export
    assert export is not None
    return export.text

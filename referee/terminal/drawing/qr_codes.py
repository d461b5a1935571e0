"""A link as a QR code in a terminal."""

import io

from rich.text import Text


def qr_code(url: str) -> list[Text]:
    import segno  # the guided table may never need it

    drawing = io.StringIO()
    segno.make_qr(url, error="l", boost_error=False).terminal(drawing, border=2, compact=True)
    # segno draws the light squares, so the ground must be dark even in a light terminal.
    return [Text(line, "bright_white on black") for line in drawing.getvalue().splitlines()]

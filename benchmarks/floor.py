"""What a plain Typer and rich program costs: two commands, one printed line."""

import gc

gc.set_threshold(200_000)  # as referee does, and before its imports too

import typer  # noqa: E402
from rich.console import Console  # noqa: E402

app = typer.Typer()


@app.command()
def double(number: int) -> None:
    Console().print(2 * number)


@app.command()
def halve(number: int) -> None:
    Console().print(number // 2)


if __name__ == "__main__":
    try:
        app()
    finally:
        gc.freeze()

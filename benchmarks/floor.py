"""The least a Typer and rich program can cost: two commands, one printed line."""

import typer
from rich.console import Console

app = typer.Typer()


@app.command()
def double(number: int) -> None:
    Console().print(2 * number)


@app.command()
def halve(number: int) -> None:
    Console().print(number // 2)


if __name__ == "__main__":
    app()

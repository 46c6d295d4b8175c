"""Options and output that the commands share."""

import contextlib
import enum
import sys
from collections.abc import Callable, Iterator
from typing import Annotated

import typer


class Format(enum.StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the results.")
]
SeedOption = Annotated[int, typer.Option(metavar="S", help="Fixes every deal and decision.")]
JobsOption = Annotated[
    int | None, typer.Option(metavar="J", help="Workers to use.  [default: all cores]")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster at this address.")
]


def count(text: str) -> int:
    """Read a count as people write it: 1000000, 1_000_000, 1,000,000 or 1e6."""
    import re

    plain = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text.strip()) else text
    try:
        if float(plain).is_integer():
            return int(float(plain))
    except ValueError:
        pass
    raise typer.BadParameter(f"expected a whole number, not {text!r}")


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of (done, total) that draws a bar, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)

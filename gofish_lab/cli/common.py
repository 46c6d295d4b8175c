"""Options and output that the commands share."""

import contextlib
import enum
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.text import printable

if TYPE_CHECKING:
    from gofish_lab.experiment.estimates import Estimates

_SECONDS_TO_SAVE = 5


class Format(enum.StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def count(text: object) -> int:
    """Read a count as people write it: 1000000, 1_000_000, 1,000,000 or 1e6."""
    text = str(text).strip()
    plain = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    with contextlib.suppress(ValueError):
        if float(plain).is_integer():
            return int(float(plain))
    raise typer.BadParameter(f"expected a whole number, not {text!r}")


def counts(texts: list[str]) -> list[int]:
    """Read an option that may be repeated, or given as 2,3,4."""
    words = [word for text in texts for word in re.split(r"[,\s]+", text.strip())]
    for word in words:
        if not re.fullmatch(r"-?\d{1,9}", word):
            raise UsageError(f"players must be a whole number, not {word!r}")
    return list(map(int, words))


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the results.")
]
SeedOption = Annotated[int, typer.Option(metavar="S", help="Fixes every deal and decision.")]
RulesOption = Annotated[
    str, typer.Option("--rules", metavar="RULES", help="Such as pairs or 'standard(hand_size=4)'.")
]
RuleSetsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--rules",
        metavar="RULES",
        help="Such as pairs or 'standard(hand_size=4)'. May be repeated.  [default: standard]",
    ),
]
PlayersOption = Annotated[
    list[str] | None, typer.Option(metavar="N", help="Such as 3, or 2,3,4.  [default: 2]")
]
GameOption = Annotated[str, typer.Option("--game", metavar="GAME", help="classic or quantum.")]
JobsOption = Annotated[
    int | None, typer.Option(metavar="J", help="Workers to use.  [default: all cores]")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster at this address.")
]
WaitOption = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="How long a cluster may have no workers.  [default: 30]"),
]
TimeoutOption = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Stop the run if a bot takes longer for one decision."),
]


def say(text: str = "") -> None:
    print("\n".join(map(printable, text.split("\n"))), flush=True)


def listen(prompt: str) -> str:
    try:
        line = input(printable(prompt))
    except (EOFError, KeyboardInterrupt):
        print()
        raise
    if not sys.stdin.isatty():
        say(line)  # A terminal would have echoed it.
    return line


def quiet_bots() -> contextlib.AbstractContextManager[Any]:
    """Keep what users' code prints out of the results."""
    return contextlib.redirect_stdout(sys.stderr)


@contextlib.contextmanager
def playing(label: str, saves: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Show progress, and let Ctrl-C end the process even if a worker thread cannot stop.

    If the work `saves`, SIGTERM is handled alike, so that it has the chance to.
    """
    caught: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        caught.append(number)
        if len(caught) == 1:  # A second signal would cut the saving short.
            last_resort = threading.Timer(
                _SECONDS_TO_SAVE if saves else 0.5, os._exit, [128 + number]
            )
            last_resort.daemon = True
            last_resort.start()
            raise KeyboardInterrupt

    numbers = [signal.SIGINT, signal.SIGTERM] if saves else [signal.SIGINT]
    usual = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        with quiet_bots(), progress_bar(label) as told:
            yield told
    except KeyboardInterrupt:
        raise typer.Exit(128 + [*caught, signal.SIGINT][0]) from None
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def show(
    format: Format,
    *studies: "Estimates",
    details: bool = False,
    csv_rows: Sequence[dict[str, Any]] = (),
) -> None:
    """Print estimates. A table leaves out the comparisons if the claims repeat them all."""
    from gofish_lab.base.csv_text import csv_text
    from gofish_lab.experiment.estimates import warn_of_trouble
    from gofish_lab.report import tables, text

    shown = []
    for found in studies:
        warn_of_trouble(found)
        shown.append(tables.strength_table(found))
        if details or found.rows[0]["game"] == "quantum":
            shown.append(tables.game_table(found))
        if len(found.comparisons) > sum(bool(claim["baseline"]) for claim in found.claims):
            shown.append(tables.comparison_table(found))
        if found.claims:
            shown.append(tables.claim_table(found))
    if format is Format.JSON:
        print(text.json_text(*studies))
    elif format is Format.CSV:
        print(csv_text(csv_rows or [row for found in studies for row in found.rows]), end="")
    else:
        print("\n\n".join(map(text.terminal, shown)))


def emit(format: Format, data: dict[str, Any], rows: list[dict[str, Any]], text: str) -> None:
    """Print a result that is not a set of estimates."""
    import json

    from gofish_lab.base.csv_text import csv_text

    if format is Format.JSON:
        print(json.dumps({"format_version": 1, **data}, indent=2))
    elif format is Format.CSV:
        print(csv_text(rows), end="")
    else:
        say(text)

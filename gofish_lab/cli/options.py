"""The options that commands share, and how their values are read."""

import contextlib
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.cli import output


def count(text: object) -> int:
    """Read a count as people write it: 1000000, 1_000_000, 1,000,000 or 1e6."""
    text = str(text).strip()
    plain = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    with contextlib.suppress(ValueError):
        if float(plain).is_integer():
            return int(float(plain))
    raise typer.BadParameter(f"expected a whole number, not {text!r}")


def table_sizes(texts: list[str] | None) -> list[int]:
    """Read an option that may be repeated, or given as 2,3,4."""
    words = [word for text in texts or () for word in re.split(r"[,\s]+", text.strip())]
    for word in words:
        if not re.fullmatch(r"-?\d{1,9}", word):
            raise UsageError(f"players must be a whole number, not {word!r}")
    return list(map(int, words))


def fields(*given: str | list[str] | None) -> list[str]:
    """Join the fields that were given as arguments and with --field, or else give the default."""
    lists = ([each] if isinstance(each, str) else each or [] for each in given)
    return [field for each in lists for field in each] or [defaults.FIELD]


def argument(metavar: str, help: str) -> Any:
    """Describe an argument. `metavar` is shown as it is, with any brackets and dots."""
    return typer.Argument(metavar=metavar, help=help)


def option(metavar: str, help: str, *flags: str) -> Any:
    """Describe an option that takes a value. It is named after its parameter, or else `flags`."""
    return typer.Option(*flags, metavar=metavar, help=help)


def number(help: str) -> Any:
    """Describe an option that takes a `count`."""
    return typer.Option(parser=count, metavar="N", help=help)


def flag(name: str, help: str) -> Any:
    """Describe an option that is on if it is given."""
    return typer.Option(name, help=help)


_BOT = "Such as sharp, 'memory(events=6)' or mine.py:name. mine.py alone means mine.py:bot."
_FIELD = "The bot in every other chair, or each opponent, as 'casual + sharp'."
_RULES = "A rule set, such as pairs or 'standard(hand_size=4)'."

Bot = Annotated[str, argument("BOT", _BOT)]
Field = Annotated[str | None, argument("[FIELD]", f"{_FIELD}  [default: {defaults.FIELD}]")]
Fields = Annotated[
    list[str] | None, option("FIELD", "The same as FIELD. May be repeated.", "--field")
]
Players = Annotated[
    list[str] | None,
    option("N", f"Table sizes, such as 3 or 2,3,4.  [default: {defaults.PLAYERS}]"),
]
Report = Annotated[Path | None, option("FOLDER", "Write a web page, with its files.")]
Rules = Annotated[str, option("RULES", _RULES, "--rules")]
RuleSets = Annotated[
    list[str] | None,
    option("RULES", f"{_RULES} May be repeated.  [default: {defaults.RULES}]", "--rules"),
]
Deals = Annotated[int, number("Deals to play, each from every chair.")]
FreshDeals = Annotated[int, number("Fresh deals to measure it on.")]
Seed = Annotated[int, option("S", "Fixes every deal and decision.")]
Game = Annotated[str, option("GAME", "classic or quantum.", "--game")]
Within = Annotated[float | None, option("X", "Stop once strength is known to ±X, or at --deals.")]
Measures = Annotated[
    list[str] | None,
    option("FILE.py:NAME", "Also report this function of each game. May be repeated.", "--measure"),
]
Force = Annotated[bool, flag("--force", "Replace stored work that is in the way.")]
Format = Annotated[
    output.Format,
    typer.Option("--format", case_sensitive=False, metavar="KIND", help="table, json or csv."),
]
Timeout = Annotated[
    float | None, option("SECONDS", "The longest that a bot may take to load, or for one decision.")
]
TABLE = output.Format.TABLE

# A command that takes `**workers` gets a flag for each of these keys of `WorkerOptions`.
WORKERS = {
    "jobs": Annotated[int | None, option("J", "Workers to use.  [default: all cores]")],
    "scheduler": Annotated[str | None, option("ADDRESS", "Play on this Dask cluster.")],
    "wait": Annotated[
        float | None,
        option("SECONDS", f"How long it may have no workers.  [default: {defaults.CLUSTER_WAIT}]"),
    ],
    "timeout": Timeout,
}

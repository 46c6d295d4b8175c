"""The options that commands share, and how their values are read."""

import contextlib
import re
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.cli.output import Format


def count(text: object) -> int:
    """Read a count as people write it: 1000000, 1_000_000, 1,000,000 or 1e6."""
    text = str(text).strip()
    plain = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    with contextlib.suppress(ValueError):
        if float(plain).is_integer():
            return int(float(plain))
    raise typer.BadParameter(f"expected a whole number, not {text!r}")


def table_sizes(texts: list[str]) -> list[int]:
    """Read an option that may be repeated, or given as 2,3,4."""
    words = [word for text in texts for word in re.split(r"[,\s]+", text.strip())]
    for word in words:
        if not re.fullmatch(r"-?\d{1,9}", word):
            raise UsageError(f"players must be a whole number, not {word!r}")
    return list(map(int, words))


BotArgument = Annotated[
    str, typer.Argument(metavar="BOT", help="Such as sharp or my_bots.py:name.")
]
FieldArgument = Annotated[
    str,
    typer.Argument(
        metavar="FIELD", help="The bot in every other chair, or each opponent, as 'casual + sharp'."
    ),
]
DealsOption = Annotated[
    int, typer.Option(parser=count, metavar="N", help="Each is played from every chair.")
]
FreshDealsOption = Annotated[
    int, typer.Option(parser=count, metavar="N", help="Fresh deals to measure it on.")
]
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
        help="Such as pairs or 'standard(hand_size=4)'. May be repeated.  "
        f"[default: {defaults.RULES}]",
    ),
]
PlayersOption = Annotated[
    list[str] | None,
    typer.Option(metavar="N", help=f"Such as 3, or 2,3,4.  [default: {defaults.PLAYERS}]"),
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
    typer.Option(
        metavar="SECONDS",
        help=f"How long a cluster may have no workers.  [default: {defaults.CLUSTER_WAIT}]",
    ),
]
TimeoutOption = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Stop the run if a bot takes longer for one decision."),
]
WithinOption = Annotated[
    float | None,
    typer.Option(metavar="X", help="Stop once strength is known to ±X, or at --deals."),
]
ForceOption = Annotated[
    bool,
    typer.Option("--force", help="Replace stored results that differ, and all of users' bots."),
]

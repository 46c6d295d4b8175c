"""`gofish-lab train`."""

import shlex
from pathlib import Path
from typing import Annotated, Unpack

from gofish_lab.base import defaults
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from gofish_lab.cli.console import tell
from gofish_lab.cli.interrupts import stoppable
from gofish_lab.cli.options import number, option
from gofish_lab.cli.output import emit_results

_FIELD = f"The bot in every other chair, or self. May be repeated.  [default: {defaults.FIELD}]"
_WITHOUT = "Hide features: deduction, secrecy, pond, score or opponents."


def train(
    field: Annotated[list[str] | None, option("FIELD", _FIELD, "--field")] = None,
    players: options.Players = None,
    rules: options.RuleSets = None,
    out: Annotated[
        Path, option("FILE", "The file to save the policy in. Its curve goes beside it.")
    ] = Path(defaults.POLICY_FILE),
    games: Annotated[int, number("Games to learn from.")] = defaults.TRAINING_GAMES,
    deals: options.FreshDeals = defaults.DEALS_AFTER_TRAINING,
    seed: options.Seed = defaults.SEED,
    start: Annotated[
        Path | None, option("FILE", "Go on from a policy, expert, master or grandmaster.")
    ] = None,
    without: Annotated[list[str] | None, option("GROUP", _WITHOUT)] = None,
    temperature: Annotated[
        float, option("T", "0 makes its best ask; 1 mixes asks as it did in training.")
    ] = 0.0,
    force: options.Force = False,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Learn a policy against some fields or itself, and measure it.

    The same command goes on after Ctrl-C.

    Examples:
      gofish-lab train --field sharp --field self --players 3 --out own.json
    """
    from gofish_lab.api import train as api

    with stoppable(saves=True):
        result = api.train(
            options.fields(field),
            players=options.table_sizes(players) or defaults.PLAYERS,
            rules=rules or defaults.RULES,
            out=out,
            games=games,
            deals=deals,
            seed=seed,
            start=start,
            without=without or (),
            temperature=temperature,
            force=force,
            **workers,
        )
    emit_results(format, result)
    tell(f"\nPlay it as {shlex.quote(result.bot.name)}. Its learning curve is in {result.picture}.")

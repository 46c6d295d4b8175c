"""`gofish-lab analyse`."""

from pathlib import Path
from typing import Annotated, Unpack

from gofish_lab.base import defaults
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from gofish_lab.cli.interrupts import stoppable
from gofish_lab.cli.options import argument, flag, number, option
from gofish_lab.cli.output import emit

_BOTS = f"Show what it would ask. May be repeated.  [default: {', '.join(defaults.ADVISERS)}]"

_LAPSE = (
    "How often opponents ask at random, and not as FIELD would. 1 reads nothing into their asks."
)


def analyse(
    file: Annotated[Path, argument("FILE", "A game, as one player noted it down.")],
    bots: Annotated[list[str] | None, option("BOT", _BOTS, "--bot")] = None,
    review: Annotated[bool, flag("--review", "Also rate the player's earlier asks.")] = False,
    play_on: Annotated[str, option("BOT", "It finishes each sampled game.")] = defaults.PLAY_ON,
    field: Annotated[
        str | None, option("FIELD", "Its opponents.  [default: the same bot]", "--field")
    ] = None,
    samples: Annotated[int, number("Samples of the hidden cards.")] = defaults.SAMPLES,
    lapse: Annotated[float, option("P", _LAPSE)] = defaults.LAPSE,
    rules: Annotated[str | None, option("RULES", "In place of the file's own.", "--rules")] = None,
    seed: Annotated[
        int, option("S", "Fixes the samples, and how bots break ties.")
    ] = defaults.SEED,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Say what to ask in a position, and review a noted game.

    Examples:
      gofish-lab replay sharp --transcript game.txt --ask 9
      gofish-lab analyse game.txt --review
    """
    from gofish_lab.api import position as api
    from gofish_lab.report.tables.analysis import analysis_text, position_record
    from gofish_lab.research.analysis import ASK_COLUMNS, REVIEW_COLUMNS

    with stoppable():
        position = api.position(file, rules=rules, seed=seed)
        advice = position.advice(bots or defaults.ADVISERS)
        rated = api.rate(
            position, play_on, field, samples, lapse, asks=True, review=review, **workers
        )
    asks = [row._asdict() for row in rated.asks]
    data = {
        **position_record(rated.game.now),
        **{"play_on": play_on, "field": field or play_on, "samples": samples, "seed": seed},
        "lapse": lapse,
        "asks": asks,
        "advice": {bot: ask._asdict() for bot, ask in advice.items()},
    }
    text = analysis_text(rated, advice, review)
    if review:
        earlier = [row.record() for row in rated.earlier]
        emit(format, data | {"review": earlier}, earlier, text, REVIEW_COLUMNS)
    else:
        emit(format, data, asks, text, ASK_COLUMNS)

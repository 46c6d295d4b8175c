"""`gofish-lab analyse`."""

from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.cli.interrupts import interruptible
from gofish_lab.cli.options import FormatOption, JobsOption, count
from gofish_lab.cli.output import Format, emit


def analyse(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A game, as one player noted it down.")
    ],
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help="Show what it would ask. May be repeated.  "
            f"[default: {', '.join(defaults.ADVISERS)}]",
        ),
    ] = None,
    review: Annotated[
        bool, typer.Option("--review", help="Also rate the player's earlier asks.")
    ] = False,
    play_on: Annotated[
        str, typer.Option(metavar="BOT", help="It finishes each sampled game.")
    ] = defaults.PLAY_ON,
    field: Annotated[
        str | None,
        typer.Option("--field", metavar="FIELD", help="Its opponents.  [default: the same bot]"),
    ] = None,
    samples: Annotated[
        int, typer.Option(parser=count, metavar="N", help="Of the hidden cards.")
    ] = defaults.SAMPLES,
    rules: Annotated[
        str | None, typer.Option("--rules", metavar="RULES", help="In place of the file's own.")
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="S", help="Fixes the samples, and how bots break ties.")
    ] = defaults.SEED,
    jobs: JobsOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Say what to ask in a position, and review a game played with real cards."""
    from gofish_lab.report import analysis as report
    from gofish_lab.report.text_table import terminal
    from gofish_lab.research import analysis
    from gofish_lab.tournament.workers import WorkerOptions

    with interruptible("Analysing") as on_progress:
        game, seed = analysis.read_game(file, rules), analysis.checked_seed(seed)
        now, options = game.now, WorkerOptions(jobs)
        with analysis.open_analyst(game, play_on, field, samples, seed, options) as analyst:
            advice = analysis.advice(now, bots or defaults.ADVISERS, seed)
            asks = analyst.asks(now, on_progress)
            earlier = analyst.review(game, on_progress) if review else []

    sections = [report.position_text(now)]
    if earlier:
        sections.append(terminal(report.review_table(earlier, now, analyst)))
    elif review or not asks:
        hint = "--review rates your earlier asks." if game.earlier else "You have made no asks."
        sections.append(hint)
    if asks:
        sections.append(terminal(report.asks_table(asks, now, analyst)))
        sections.append(f"{report.conclusion(asks)}\n{report.advice_text(advice)}")
    rows, reviewed = [row._asdict() for row in asks], [row.record() for row in earlier]
    data = {
        **report.position_record(now),
        **{"play_on": play_on, "field": field or play_on, "samples": samples, "seed": seed},
        "asks": rows,
        "advice": {bot: ask._asdict() for bot, ask in advice.items()},
        **({"review": reviewed} if review else {}),
    }
    records, columns = (
        (reviewed, analysis.REVIEW_COLUMNS) if review else (rows, analysis.ASK_COLUMNS)
    )
    emit(format, data, records, "\n\n".join(sections), columns)

"""`gofish-lab run`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.cli.console import quiet_bots
from gofish_lab.cli.interrupts import interruptible
from gofish_lab.cli.options import (
    ForceOption,
    FormatOption,
    JobsOption,
    SchedulerOption,
    TimeoutOption,
    WaitOption,
)
from gofish_lab.cli.output import Format, emit, emit_estimates

if TYPE_CHECKING:
    from gofish_lab.experiment.resolve import Experiment


def run(
    configs: Annotated[list[Path], typer.Argument(metavar="CONFIG", help="TOML files.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Results go in DIR/<name>.")] = Path(
        defaults.RESULTS
    ),
    force: ForceOption = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the cells and games, and play none.")
    ] = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: WaitOption = None,
    timeout: TimeoutOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Run experiments and store their results.

    Running one again plays only what is missing.
    """
    from gofish_lab.experiment.resolve import resolve
    from gofish_lab.store.resume import run_into
    from gofish_lab.tournament.workers import WorkerOptions

    options = WorkerOptions(jobs, scheduler, timeout, wait)
    with quiet_bots():
        experiments = [resolve(config) for config in dict.fromkeys(configs)]
    names = [experiment.config.name.casefold() for experiment in experiments]
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"two configs have the name '{name}', so they would share a folder")
    if dry_run:
        _list_cells(experiments, format)
        return
    found = []
    for experiment in experiments:
        folder = out / experiment.config.name
        with interruptible(experiment.config.name, saves=True) as on_progress:
            stored = run_into(folder, experiment, options, force=force, on_progress=on_progress)
        found.append(stored.estimates)
        logging.getLogger("gofish_lab").info(f"Results are in {stored.folder}.")
    emit_estimates(format, *found)


def _list_cells(experiments: list["Experiment"], format: Format) -> None:
    from gofish_lab.report.text_table import TextTable, terminal

    records, texts = [], []
    for experiment in experiments:
        study, name = experiment.plan.study, experiment.config.name
        cells = [
            {
                "bot": ", ".join(cell.bots) if cell.pool else cell.bots[0],
                "field": cell.field(0),
                "rules": cell.rules,
                "players": cell.players,
                "deals": study.deals,
                "games": study.deals * len(cell.seatings),
            }
            for cell in map(study.shown, study.cells)
        ]
        games = study.deals * sum(len(cell.seatings) for cell in study.cells)
        note = f"Cells: {len(cells):,}. Games: {'at most ' * study.is_sequential}{games:,}."
        rows = [[x if isinstance(x, str) else f"{x:,}" for x in cell.values()] for cell in cells]
        texts.append(terminal(TextTable(name, list(cells[0]), rows, 3, note)))
        records += [{"name": name} | cell for cell in cells]
    emit(format, {"cells": records}, records, "\n\n".join(texts))

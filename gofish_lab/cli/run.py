"""`gofish-lab run`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gofish_lab.base.errors import UsageError
from gofish_lab.cli import common
from gofish_lab.cli.common import Format, FormatOption, JobsOption, SchedulerOption

if TYPE_CHECKING:
    from gofish_lab.experiment.resolve import Experiment


def run(
    configs: Annotated[list[Path], typer.Argument(metavar="CONFIG", help="TOML files.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Results go in DIR/<name>.")] = Path(
        "results"
    ),
    force: Annotated[
        bool,
        typer.Option("--force", help="Replace stored results that differ, and all of users' bots."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the cells and games, and play none.")
    ] = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    wait: common.WaitOption = None,
    timeout: common.TimeoutOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Run experiments and store their results.

    Running one again plays only what is missing.
    """
    from gofish_lab.experiment.resolve import resolve
    from gofish_lab.experiment.resume import run_into
    from gofish_lab.tournament.workers import WorkerOptions

    options = WorkerOptions(jobs, scheduler, timeout, wait)
    with common.quiet_bots():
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
        with common.playing(experiment.config.name, saves=True) as told:
            stored = run_into(out, experiment, options, force=force, told=told)
        found.append(stored.estimates)
        logging.getLogger("gofish_lab").info(f"Results are in {stored.folder}.")
    common.show(format, *found)


def _list_cells(experiments: list["Experiment"], format: Format) -> None:
    from gofish_lab.report.tables import Table
    from gofish_lab.report.text import terminal

    records, texts = [], []
    for experiment in experiments:
        study, name = experiment.plan.study, experiment.config.name
        cells = [
            {
                "bot": cell.bots[0],
                "field": cell.field(0),
                "rules": cell.rules,
                "players": cell.players,
                "deals": study.deals,
                "games": study.deals * len(cell.seatings),
            }
            for cell in study.cells
        ]
        games = study.deals * sum(len(cell.seatings) for cell in study.cells)
        note = f"Cells: {len(cells):,}. Games: {'at most ' * study.is_sequential}{games:,}."
        rows = [[x if isinstance(x, str) else f"{x:,}" for x in cell.values()] for cell in cells]
        texts.append(terminal(Table(name, list(cells[0]), rows, 3, note)))
        records += [{"name": name} | cell for cell in cells]
    common.emit(format, {"cells": records}, records, "\n\n".join(texts))

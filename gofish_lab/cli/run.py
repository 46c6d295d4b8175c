"""`gofish-lab run`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.worker_options import WorkerOptions, checked_options
from gofish_lab.cli import options
from gofish_lab.cli.console import quiet_bots, tell
from gofish_lab.cli.interrupts import stoppable
from gofish_lab.cli.options import argument, flag, option
from gofish_lab.cli.output import Format, emit, emit_results

if TYPE_CHECKING:
    from gofish_lab.experiment.resolve import Experiment


def run(
    configs: Annotated[list[Path], argument("CONFIG...", "TOML files.")],
    measures: options.Measures = None,
    out: Annotated[
        Path, option("PARENT", "The parent folder: each experiment goes in PARENT/NAME.")
    ] = Path(defaults.RESULTS),
    force: options.Force = False,
    dry_run: Annotated[bool, flag("--dry-run", "List the cells and games, and play none.")] = False,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Run experiments and store their results.

    Running one again plays only what is missing.

    Examples:
      gofish-lab run experiments/lineup.toml --dry-run
      gofish-lab run experiments/lineup.toml
    """
    from gofish_lab.api import run as api
    from gofish_lab.experiment.resolve import resolve
    from gofish_lab.tournament.trial import loads_limited

    with quiet_bots(), loads_limited(checked_options(workers)["timeout"]):
        experiments = [resolve(config, measures) for config in dict.fromkeys(configs)]
    names = [experiment.config.name.casefold() for experiment in experiments]
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"two configs have the name '{name}', so they would share a folder")
    if dry_run:
        _list_cells(experiments, out, format)
        return
    results = []
    for experiment in experiments:
        with stoppable(saves=True):
            results.append(api.run(experiment, out=out, force=force, **workers))
        tell(f"Results are in {results[-1].path}.")
    emit_results(format, *results)


def _list_cells(experiments: list["Experiment"], out: Path, format: Format) -> None:
    """Print the cells of some experiments, and how many games they would play."""
    from gofish_lab.experiment.calls import call_notices
    from gofish_lab.report.tables.terminal import terminal
    from gofish_lab.report.tables.text_table import TextTable
    from gofish_lab.store.kept_copies import copied_games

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
        note = (
            f"Cells: {len(cells):,}. Games: {'at most ' if study.is_sequential else ''}{games:,}."
        )
        copies = partial(copied_games, out / name)
        notices = call_notices(study, experiment.plan.roster, copies, is_dry_run=True)
        note = " ".join([note, *notices])
        rows = [[x if isinstance(x, str) else f"{x:,}" for x in cell.values()] for cell in cells]
        texts.append(terminal(TextTable(name, list(cells[0]), rows, 3, note)))
        records += [{"name": name} | cell for cell in cells]
    emit(format, {"cells": records}, records, "\n\n".join(texts))

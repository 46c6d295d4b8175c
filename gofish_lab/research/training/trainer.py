"""One run of training, on the tournament's workers, with its checkpoints."""

import contextlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from gofish_lab.base.errors import UsageError, suggest, whole_number
from gofish_lab.base.progress import notify
from gofish_lab.base.text import listed
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.bots.learned.feature_names import GROUPS
from gofish_lab.classic.bots.learned.network import Network
from gofish_lab.classic.bots.learned.policy_file import fingerprint
from gofish_lab.experiment.changes import REPLAYED_DEALS, has_play_changed, strengths_of
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.study import Study
from gofish_lab.research.training import checkpoint
from gofish_lab.research.training.batch import on_one_thread
from gofish_lab.research.training.learner import Learner, Recipe, recipe_for
from gofish_lab.research.training.schedule import YARDSTICK, TableSchedule, is_self_play
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.stats.intervals import Sample
from gofish_lab.store.guards import refuse_if
from gofish_lab.tournament.workers import Span, Workers

MAX_GAMES = 10**10
_SECONDS_BETWEEN_SAVES = 5.0
_PROBE_SHARE = 20  # A training has at least this many games for each deal that probes its fields.


class Trainer:
    """Runs the updates of one training, from a `start` or afresh, and keeps its checkpoint."""

    def __init__(
        self,
        schedule: TableSchedule,
        games: int,
        start: Network | None,
        without: Sequence[str] = (),
        recipe: Recipe | None = None,
    ) -> None:
        self._schedule = schedule
        self.games = whole_number("games", games, 1, MAX_GAMES)
        recipe = recipe or recipe_for(schedule)
        hidden = _features_in(without)
        self.learner = Learner(schedule, self.games, start, hidden, recipe)
        self._notes = checkpoint.Notes({}, None)
        self._setup = {
            "seed": schedule.cells[0].seed,
            "tables": [(cell.bots[-1], cell.players, cell.rules) for cell in schedule.cells],
            "repeats": schedule.odds,
            "code": [schedule.roster.bots[cell.bots[-1]].fingerprint for cell in schedule.cells],
            "games": self.games,
            "start": start and fingerprint(start),
            "without": hidden,
            "entropy": recipe.entropy,
        }

    def resume(self, path: Path, options: WorkerOptions, force: bool) -> None:
        """Go on from a checkpoint, if there is one. Only `force` passes over another training's."""
        if not path.exists():
            return
        arrays = self.learner.arrays()
        try:
            notes, stored = checkpoint.load(path, self._setup, self._schedule.roster, arrays)
            if notes.probes:
                self._verify_fields(path, notes.probes, options)
        except UsageError:
            if not force:
                raise
            notify(f"Starting afresh, as {path} is not a checkpoint of this training.")
            return
        self._notes = notes
        for array, values in zip(arrays, stored, strict=True):
            array[...] = values
        notify(f"Resuming {path}, {self.learner.done / self.learner.updates:.0%} done.")

    def run(
        self, path: Path | None, options: WorkerOptions, on_games: Callable[[int], None]
    ) -> None:
        """Train to the end. A checkpoint is written between updates, so none is ever half done."""
        learner, saved = self.learner, time.monotonic()
        with self._schedule.roster.open_workers(options) as workers, on_one_thread():
            if path and self._notes.probes is None:
                probes = [sample.mean for sample in self._probe(workers)]
                self._notes = self._notes._replace(probes=probes)
            while learner.done < learner.updates:
                batches = learner.next_batches()
                with contextlib.closing(workers.play(span for _, span in batches)) as results:
                    learner.learn(batches, [done.result for done in results])
                is_due = time.monotonic() > saved + _SECONDS_BETWEEN_SAVES
                if path and (is_due or learner.done == learner.updates):
                    for name, reads in workers.monitor.reads.items():
                        self._notes.reads.setdefault(name, {}).update(reads)
                    checkpoint.save(path, self._setup, self._notes, learner.arrays())
                    saved = time.monotonic()
                on_games(self.games * learner.done // learner.updates)

    def replace_start(self, path: Path, result: Network) -> None:
        """Record the result as the start, since the same command now finds it in that file."""
        self._setup["start"] = fingerprint(result)
        checkpoint.save(path, self._setup, self._notes, self.learner.arrays())

    def final_strengths(self, study: Study, found: Estimates) -> list[float]:
        """Return the measured policy's strength at each table that the learning curve covers."""
        tables = [study.cells[row.cell] for row in study.rows]  # A row shows its field's label.
        strengths = {
            (cell.field(0), cell.players, cell.rules): row.strength
            for cell, row in zip(tables, found.rows, strict=True)
        }
        return [
            strengths[YARDSTICK if is_self_play(cell) else cell.field(0), cell.players, cell.rules]
            for cell in self.learner.tables_in_curve() or self._schedule.cells
        ]

    def _probe(self, workers: Workers) -> list[Sample]:
        """Measure the learner's stand-in, which plays as `sharp`, against each user's field."""
        first = TRAINING_DEALS
        cells = [cell for cell in self._schedule.cells if cell.bots[-1] in workers.monitor.users]
        if not cells:
            return []
        deals = min(REPLAYED_DEALS, self.games // (_PROBE_SHARE * len(cells)) + 1)
        return strengths_of([Span(cell, first, first + deals) for cell in cells], workers)

    def _verify_fields(self, path: Path, probes: list[float], options: WorkerOptions) -> None:
        """Refuse a checkpoint whose fields now play otherwise, which a fingerprint may not show."""
        with self._schedule.roster.open_workers(options) as workers:
            cells = self._schedule.cells
            if has_play_changed(probes, lambda: self._probe(workers), cells, workers):
                users = listed(workers.monitor.users, "or")
                refuse_if([f"{users} now plays differently"], path, "another training")


def _features_in(groups: Sequence[str]) -> list[int]:
    """Return the features of the named groups, in order."""
    for name in groups:
        if name.lower() not in GROUPS:
            raise UsageError(f"unknown group of features '{name}'; {suggest(name, GROUPS)}")
    return sorted({feature for name in groups for feature in GROUPS[name.lower()]})

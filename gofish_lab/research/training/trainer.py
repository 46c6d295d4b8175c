"""Training a policy against some fields, and measuring it on deals that it never saw."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import write_atomic
from gofish_lab.base.progress import OnProgress
from gofish_lab.classic.bots.learned.bot import SHIPPED, learned_from_file
from gofish_lab.classic.bots.learned.policy_file import (
    checked_temperature,
    policy_bytes,
    read_policy,
)
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.plan import make_plan
from gofish_lab.experiment.runner import play_plan
from gofish_lab.research.training.checkpoint import checkpoint_of
from gofish_lab.research.training.course import Trainer, holding_checkpoints
from gofish_lab.research.training.learner import CurvePoint, recipe_for
from gofish_lab.research.training.schedule import TableSchedule, is_self_play
from gofish_lab.tournament.workers import WorkerOptions

YARDSTICK = "expert"  # Against itself any policy gets 100, so self-play is measured against this.


@dataclass(frozen=True)
class Trained:
    bot: Bot
    curve: list[CurvePoint]
    finals: list[float]  # on fresh deals, at each table that the curve covers
    estimates: Estimates
    has_self_play: bool


def train_policy(
    out: Path,
    *,
    field: object,
    players: object,
    rules: object,
    games: int,
    deals: int,
    seed: int,
    start: Path | None,
    without: Sequence[str],
    temperature: float,
    force: bool,
    options: WorkerOptions,
    on_progress: OnProgress,
) -> Trained:
    """Lists of fields, table sizes and rules train one policy for all their combinations."""
    schedule, temperature = (
        TableSchedule.of(field, players, rules, seed),
        checked_temperature(temperature),
    )
    plan_for = functools.partial(
        make_plan,
        base=Path(),
        field=schedule.fields(in_place_of_self=YARDSTICK),
        players=players,
        rules=rules,
        seed=seed,
        deals=deals,
        roster=schedule.roster,
    )
    study = plan_for(bots="random").study
    first = None if start is None else read_policy(_file_of(start))
    course = Trainer(schedule, games, first, recipe_for(schedule), without)
    learner = course.learner
    record = schedule.record() | {
        "games": course.games,
        "without": list(without),
        "start": start and start.name,
    }

    def policy() -> bytes:
        return policy_bytes(learner.network(temperature), record)

    if out.is_dir():
        raise UsageError(f"{out} exists, and is a folder; --out names a file")
    out.parent.mkdir(parents=True, exist_ok=True)

    measured = study.deals * sum(cell.players for cell in study.cells)
    with holding_checkpoints([checkpoint := checkpoint_of(out)]):
        course.resume(checkpoint, options, force=force)
        if out.exists() and not force and out.read_bytes() != policy():
            raise UsageError(f"{out} exists; choose another --out, or replace it with --force")
        course.run(checkpoint, options, lambda done: on_progress(done, course.games + measured))
        write_atomic(out, policy())
        if start and _file_of(start).samefile(out):
            course.replace_start(checkpoint, read_policy(out))
        bot = learned_from_file(str(out), Path())
        found = play_plan(
            plan_for(bots=bot),
            options,
            lambda done, of: on_progress(course.games + done, course.games + of),
        )
    tables = [study.cells[row.cell] for row in study.rows]  # A row shows its field's label.
    strengths = {
        (cell.field(0), cell.players, cell.rules): row.strength
        for cell, row in zip(tables, found.rows, strict=True)
    }
    finals = [
        strengths[YARDSTICK if is_self_play(cell) else cell.field(0), cell.players, cell.rules]
        for cell in learner.tables_in_curve() or schedule.cells
    ]
    return Trained(bot, learner.curve(), finals, found, schedule.has_self_play)


def _file_of(start: Path) -> Path:
    """A file of that name comes before a built-in bot."""
    file = start if start.exists() else SHIPPED.get(str(start).lower())
    if file is None:
        raise UsageError(f"there is no file {start}; start from a policy file, expert or master")
    return file

"""`train`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from gofish_lab.api.result import Records, Result
from gofish_lab.api.types import AxesOrFigure, Bots, Players, RuleSets, StrPath
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import write_atomic
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.bots.learned import grandmaster, policy_file
from gofish_lab.classic.bots.learned.bot import SHIPPED, learned_from_file
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.experiment.estimates import warn_of_trouble
from gofish_lab.experiment.plan import make_plan
from gofish_lab.experiment.runner import play_plan
from gofish_lab.report.figures.curve_file import write_curve
from gofish_lab.report.figures.histories import learning_curve
from gofish_lab.research.training.checkpoint import checkpoint_of, holding_checkpoints
from gofish_lab.research.training.learner import CurvePoint
from gofish_lab.research.training.record import Record, estimates_in, save_record
from gofish_lab.research.training.schedule import TableSchedule
from gofish_lab.research.training.trainer import Trainer
from gofish_lab.store.layout import REPORT
from gofish_lab.store.report_files import remove_report
from gofish_lab.store.resume import manifest_of

if TYPE_CHECKING:
    import pandas as pd

    from gofish_lab.report.pages.page import Page


class Training(Result):
    """The outcome of `train`. Its `summary` is from deals that training never saw.

    Attributes
    ----------
    bot
        The trained policy, as a bot. Its `name` is a spec that plays the saved file.
    picture
        The file in which the learning curve is drawn.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> gl.train(games=200, deals=100).bot
    <bot learned(path=policy.json)>
    """

    def __init__(self, policy: Path, record: Record) -> None:
        super().__init__(estimates_in([record]))
        self._policy = policy
        self._record = record
        self.bot: Bot = learned_from_file(str(policy), Path())
        self.picture: Path = policy.with_name(record.picture)

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The learning curve: the policy's `strength` while exploring, after so many `games`.

        Each point averages the most recent strength at every table, so all tables weigh the same.
        A table that has not been met yet counts with its first strength, and one that a short run
        never measures is left out. Of self-play, only the games against the learner's past count.
        That opponent improves too, so a level curve does not mean that learning has stopped.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> gl.train(games=200, deals=100).curve["games"].tolist()
        [200]
        """
        return Records(self._more_json()["curve"], CurvePoint._fields).frame()

    def plot(self, *, ax: AxesOrFigure | None = None) -> AxesOrFigure:
        """Draw the learning curve.

        Parameters
        ----------
        ax
            Matplotlib axes to draw in. Without any, it draws a new figure.

        Returns
        -------
        Figure or Axes
            The new figure, or else `ax`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> gl.train(games=200, deals=100).plot().axes[0].get_xlabel()
        'games played'
        """
        from gofish_lab.report.figures.plotting import plot_charts

        return plot_charts([learning_curve(self._record)], ax)

    def _page(self) -> Page:
        from gofish_lab.report.pages.training import training_page

        return training_page(self._record)

    def _report_folder(self) -> Path:
        return _report_of(self._policy)

    def _more_json(self) -> dict[str, Any]:
        return {"curve": [point._asdict() for point in self._record.curve]}


@with_worker_options
def train(
    field: Bots = defaults.FIELD,
    *,
    players: Players = defaults.PLAYERS,
    rules: RuleSets = defaults.RULES,
    out: StrPath = defaults.POLICY_FILE,
    games: int = defaults.TRAINING_GAMES,
    deals: int = defaults.DEALS_AFTER_TRAINING,
    seed: int = defaults.SEED,
    start: StrPath | None = None,
    without: str | Sequence[str] = (),
    temperature: float = 0.0,
    force: bool = False,
    **workers: Unpack[WorkerOptions],
) -> Training:
    """Learn a policy against some fields or itself, save it, and measure it on fresh deals.

    Given several fields, table sizes or rule sets, it trains one policy for them all. After an
    interruption, the same call goes on from a checkpoint.

    Parameters
    ----------
    field
        The bot in every other chair, or a list of them. ``"self"`` is the learner and its past.
    players
        The table size, from 2 to 6, or a list of them.
    rules
        A rule set such as ``"pairs"`` or ``"standard(hand_size=4)"``, or a list of them.
    out
        The file in which to save the policy. Its learning curve, as a PNG file, and the record
        that a report needs go beside it.
    games
        How many games to learn from.
    deals
        How many fresh deals to measure the policy on.
    seed
        It fixes every deal and every random choice, so the same call gives the same result.
    start
        A policy file to go on from, or ``"expert"``, ``"master"`` or ``"grandmaster"``. By default
        it starts afresh.
    without
        Groups of features to hide from the policy, among ``"deduction"``, ``"secrecy"``,
        ``"pond"``, ``"score"`` and ``"opponents"``.
    temperature
        At 0 the saved policy makes its best ask. At 1 it mixes its asks as it did in training.
    force
        Whether to replace stored work that is in the way, which is otherwise refused.
    **workers
        Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

    Returns
    -------
    Training
        The trained `bot`, its learning `curve` and a `summary` of its strength.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> trained = gl.train("sharp", players=3, games=200, deals=100, out="mine.json")
    >>> gl.match(trained.bot, deals=100)["bot"].tolist()
    ['learned(path=mine.json)']
    """
    file = Path(out)
    schedule = TableSchedule.of(field, players, rules, seed)
    temperature = policy_file.checked_temperature(temperature)
    plan_for = partial(
        make_plan,
        field=schedule.measured_fields,
        players=players,
        rules=rules,
        seed=seed,
        deals=deals,
        roster=schedule.roster,
    )
    study = plan_for(bots="random").study
    origin = None if start is None else _policy_file(Path(start), schedule)
    hidden = [without] if isinstance(without, str) else list(without)
    trainer = Trainer(
        schedule, games, None if origin is None else policy_file.read_policy(origin), hidden
    )
    games = trainer.games
    start_name = None if start is None else Path(start).name
    origins = schedule.record() | {"games": games, "without": hidden, "start": start_name}

    def policy() -> bytes:
        return policy_file.policy_bytes(trainer.learner.network(temperature), origins)

    if file.is_dir():
        raise UsageError(f"{file} exists, and is a folder; --out names a file")
    file.parent.mkdir(parents=True, exist_ok=True)
    total = games + study.deals * sum(cell.players for cell in study.cells)
    checkpoint = checkpoint_of(file)
    with progress_bar("Training, then measuring") as on_progress, holding_checkpoints([file]):
        trainer.resume(checkpoint, workers, force)
        if file.exists() and not force and file.read_bytes() != policy():
            raise UsageError(f"{file} exists; choose another --out, or replace it with --force")
        trainer.run(checkpoint, workers, lambda done: on_progress(done, total))
        write_atomic(file, policy())
        remove_report(_report_of(file), is_own=False)
        if origin and origin.samefile(file):
            trainer.replace_start(checkpoint, policy_file.read_policy(file))
        plan = plan_for(bots=learned_from_file(str(file), Path()))
        found = play_plan(plan, workers, lambda done, of: on_progress(games + done, games + of))
    record = Record(
        weights=policy_file.fingerprint(policy_file.read_policy(file)),
        games=games,
        start=start_name,
        curve=trainer.learner.curve(),
        manifest=manifest_of(file.stem, plan, found),
        rows=found.rows,
        chairs=found.chairs,
        fields=list(dict.fromkeys(plan.study.name_of(cell.bots[-1]) for cell in schedule.cells)),
        without=hidden,
        has_self_play=schedule.has_self_play,
        finals=trainer.final_strengths(study, found),
    )
    record.picture = write_curve(file, learning_curve(record)).name
    save_record(file, record)
    warn_of_trouble(found)
    return Training(file, record)


def _report_of(policy: Path) -> Path:
    """Return the folder in which a policy's own report goes."""
    return policy.with_name(f"{policy.name.removesuffix('.json')}-{REPORT}")


def _policy_file(start: Path, schedule: TableSchedule) -> Path:
    """Return the policy file that `start` names. A real file comes before a built-in bot."""
    if start.exists():
        return start
    name = str(start).lower()
    if name in SHIPPED:
        return SHIPPED[name]
    if name != grandmaster.NAME:
        raise UsageError(
            f"there is no file {start}; start from a policy file, expert, master or grandmaster"
        )
    files = {grandmaster.file_for(cell.players) for cell in schedule.cells}
    if len(files) > 1:
        raise UsageError(
            "grandmaster has a policy for each table size; train for one size, or start from master"
        )
    return files.pop()

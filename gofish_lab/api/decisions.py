"""`decisions`."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Unpack, overload

import pandas as pd

from gofish_lab.api.types import BotLike, Bots, Fields, Players, RuleSets, StrPath
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.calls import refuse_costly
from gofish_lab.experiment.plan import make_plan
from gofish_lab.research.arrow import PARQUET, frame_or_file
from gofish_lab.research.explaining.streaming import measured_rows, stream_rows


class _Options(WorkerOptions, total=False):
    """The keywords that leave the type of the result alone, for type checkers."""

    players: Players | None
    rules: RuleSets
    deals: int
    seed: int
    baseline: BotLike | Mapping[str, BotLike] | None
    observations: bool


@overload
def decisions(
    bot: Bots, field: Fields = ..., *, out: None = None, **options: Unpack[_Options]
) -> pd.DataFrame: ...
@overload
def decisions(
    bot: Bots, field: Fields = ..., *, out: StrPath, **options: Unpack[_Options]
) -> Path: ...
@with_worker_options
def decisions(
    bot: Bots,
    field: Fields = defaults.FIELD,
    *,
    players: Players | None = None,
    rules: RuleSets = defaults.RULES,
    deals: int = defaults.LISTED_DEALS,
    seed: int = defaults.SEED,
    baseline: BotLike | Mapping[str, BotLike] | None = None,
    observations: bool = False,
    out: StrPath | None = None,
    **workers: Unpack[WorkerOptions],
) -> pd.DataFrame | Path:
    """Give a row for each decision that a bot makes in the games of `match`.

    Parameters
    ----------
    bot
        A spec such as ``"sharp"`` or ``"mine.py:bot"``, or your own function, class or object. A
        list, or a sweep such as ``"memory(events=[2, 4])"``, gives several. A dict gives them
        display names, as in ``{"Tuned": my_bot}``.
    field
        The bot in every other chair, or a list of such fields. ``"casual + sharp"``, or
        ``[["casual", my_bot]]``, is one field that names each opponent, clockwise.
    players
        The table size, or a list of them. It defaults to 2, or to what a field of named opponents
        needs.
    rules
        A rule set such as ``"pairs"`` or ``"standard(hand_size=4)"``, or a list of them.
    deals
        How many deals to play, each from every chair.
    seed
        It fixes every deal and every random choice, so the same call gives the same result.
    baseline
        A bot whose ask at each of these decisions is added to the row.
    observations
        Whether to add `observation`, `action_mask` and `action`, as the environments have them.
    out
        A Parquet file to which the rows go as they come, so that they need not fit in memory.
    **workers
        Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

    Returns
    -------
    pandas.DataFrame or pathlib.Path
        The rows, in the order of deal, chair and ask; or with `out`, that file.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> rows = gl.decisions("sharp", deals=10)
    >>> print(rows["hit"].mean() > 0.2)
    True
    """
    path = None if out is None else Path(out)
    if path and path.suffix.lower() not in PARQUET:
        raise UsageError(f"decisions are written as Parquet, so end the name {out} with .parquet")
    plan = make_plan(
        bots=bot,
        field=field,
        players=players,
        rules=rules,
        deals=deals,
        seed=seed,
        baseline=baseline,
    )
    refuse_costly(plan.roster, filter(None, [plan.baseline]), "be the baseline of decisions")
    stream = partial(stream_rows, observations=observations)
    return frame_or_file(plan, measured_rows(plan), stream, workers, path)

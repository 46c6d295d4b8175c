"""Playing the candidates of a generation, for the search or as a check of a stored one."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import listed
from gofish_lab.experiment.changes import has_play_changed, strengths_of
from gofish_lab.experiment.plan import Plan
from gofish_lab.research.tuning.journal import Journal
from gofish_lab.research.tuning.ranges import Choice, Searched
from gofish_lab.research.tuning.search import Values, values_at
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.stats.intervals import Sample
from gofish_lab.store.guards import FORCE
from gofish_lab.tournament.arenas import AnyBot, arena
from gofish_lab.tournament.workers import Span, Workers


def variant(plan: Plan, values: Values, *, place: int = 0, reload: bool = False) -> AnyBot:
    """Return the bot at a `place` in the cells with other values, if it can play at every table."""
    cells, roster = plan.study.cells, plan.roster
    bot = arena(roster.game).varied(roster.bots[cells[0].bots[place]], values, reload=reload)
    for cell in cells:
        bot.check(roster.rules[cell.rules], cell.players)
    return bot


def check_ranges(plan: Plan, ranges: Sequence[Searched], place: int = 0) -> None:
    """Make the bot at the ends of its ranges and with each option, before any game is played."""
    for end in 0, 1:
        variant(plan, {each.name: each.value_at(end) for each in ranges}, place=place)
    for each in ranges:
        if isinstance(each, Choice):
            for option in each.options:
                variant(plan, {each.name: option}, place=place)


def play_candidates(
    plan: Plan,
    workers: Workers,
    candidates: Sequence[Values],
    generation: int,
    deals: int,
    on_games: Callable[[int], None] = lambda games: None,
) -> list[Sample]:
    """Return each candidate's strength on a generation's deals, as the mean over the tables."""
    cells = plan.study.cells
    first = TRAINING_DEALS + generation * deals
    bots = [variant(plan, values) for values in candidates]
    spans = [Span(cell, first, first + deals, bot) for bot in bots for cell in cells]
    samples = strengths_of(spans, workers, on_games)
    return [_mean_of(samples[n : n + len(cells)]) for n in range(0, len(samples), len(cells))]


def _mean_of(tables: Sequence[Sample]) -> Sample:
    """Average some tables. They share their deals, so the variance is only an upper bound."""
    mean = fmean(table.mean for table in tables)
    return tables[0]._replace(mean=mean, variance=fmean(table.variance for table in tables))


def verify_search(folder: Path, journal: Journal, plan: Plan, workers: Workers) -> None:
    """Refuse a stored search whose bots now play otherwise, which a fingerprint may not show.

    It replays the best and the worst of the first generation, whose candidates are furthest apart.
    """
    if not workers.monitor.users:
        return
    first = journal.generations[0]
    stored = [max(first.strengths), min(first.strengths)]
    points = [first.points[first.strengths.index(strength)] for strength in stored]
    candidates = [values_at(journal.setup.ranges, point) for point in points]

    def replay() -> list[Sample]:
        return play_candidates(plan, workers, candidates, 0, journal.schedule.deals)

    if has_play_changed(stored, replay, plan.study.cells, workers):
        raise UsageError(
            f"{folder} holds a search whose games now come out differently: "
            f"{listed(workers.monitor.users, 'or')} does not play as it did, "
            f"or is not deterministic. {FORCE}"
        )

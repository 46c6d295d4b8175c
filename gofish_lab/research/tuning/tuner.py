"""Tuning a bot on deals of its own, and then pairing it with the starting bot on fresh ones."""

import contextlib
import functools
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.outcomes import WIN
from gofish_lab.base.progress import OnProgress, notify
from gofish_lab.experiment.config import Config, name_for
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.plan import Plan, make_plan
from gofish_lab.experiment.resolve import Experiment
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.study import Study
from gofish_lab.research.tuning.journal import RESULT, Journal, Setup, earlier_journal
from gofish_lab.research.tuning.ranges import Range, checked_bounds, starting_bot
from gofish_lab.research.tuning.search import Search, Values, schedule_for
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.store import writing
from gofish_lab.store.resume import run_into, run_unstored
from gofish_lab.tournament.arenas import AnyBot, arena, game_name
from gofish_lab.tournament.workers import Span, WorkerOptions, Workers

MAX_GAMES = 10**11
_CHECK_SHARE = 4  # By default, the search has this many games for each of the final pairing.
_FEWEST_DEALS = 100


class Step(NamedTuple):
    """One generation, as users see it."""

    games: int  # played so far
    strength: float  # the mean of its candidates, on the deals that they were chosen by
    centre: Values  # afterwards


@dataclass(frozen=True)
class Tuned:
    bot: AnyBot
    ranges: list[Range]
    history: list[Step]
    study: Study
    estimates: Estimates

    @property
    def values(self) -> Values:
        return self.history[-1].centre

    @property
    def on_bounds(self) -> list[str]:
        return [r.name for r in self.ranges if r.is_on_bound(self.values[r.name])]

    def history_rows(self) -> list[dict[str, float]]:
        taken = "generation", "games", "strength"
        return [
            dict(zip(taken, (number, step.games, step.strength), strict=True))
            | {"bot_" * (name in taken) + name: value for name, value in step.centre.items()}
            for number, step in enumerate(self.history, 1)
        ]


def tune_bot(
    bot: object,
    ranges: object,
    *,
    field: object,
    players: object,
    rules: object,
    games: int,
    deals: int | None,
    seed: int,
    game: str,
    out: Path | None,
    force: bool,
    options: WorkerOptions,
    on_progress: OnProgress,
) -> Tuned:
    """Lists of fields, table sizes and rules tune one bot for its mean strength at them all."""
    bounds, games = checked_bounds(ranges), whole_number("games", games, 1, MAX_GAMES)
    roster = Roster(game_name(game), Path())
    start, searched = starting_bot(bot, bounds, roster)
    plan_for = functools.partial(
        make_plan, base=Path(), field=field, players=players, rules=rules, seed=seed, roster=roster
    )
    plan = plan_for(bots=[start], deals=defaults.DEALS if deals is None else deals)
    games_a_deal = sum(cell.players for cell in plan.study.cells)
    if deals is None:
        deals = max(round(games // (_CHECK_SHARE * 2 * games_a_deal), -2), _FEWEST_DEALS)
    for place in 0, 1:
        _variant(plan, {r.name: r.value_at(place) for r in searched})
    schedule = schedule_for(games, len(searched), games_a_deal)
    journal = Journal(setup=_setup(plan, searched, games), schedule=schedule)

    total = games + 2 * int(deals) * games_a_deal
    with _resuming(journal, roster, out, force) as journal:
        _climb(plan, journal, out, options, lambda done: on_progress(done, total))
    history = [
        Step(number * journal.games_each, fmean(each.strengths), each.centre)
        for number, each in enumerate(journal.generations, 1)
    ]
    roster.enter(best := _variant(plan, history[-1].centre))
    plan = plan_for(bots=[best], baseline=start, deals=deals)
    config = Config.model_construct(name=name_for(out, "tuning"), game=roster.game)
    experiment = Experiment(config, plan, per_game=0)

    def on_pairing(done: int, of: int) -> None:
        on_progress(games + done, games + of)

    if out is None:
        stored = run_unstored(experiment, options, on_pairing)
    else:
        pair = functools.partial(
            run_into, out / RESULT, experiment, options, on_progress=on_pairing
        )
        try:
            stored = pair(force=force)
        except UsageError:  # It is damaged, or is that of a search which this one has replaced.
            stored = pair(force=True)
    tuned = Tuned(best, searched, history, plan.study, stored.estimates)
    _warn_of_ends(tuned, journal)
    return tuned


def _variant(plan: Plan, values: Values) -> AnyBot:
    """The starting bot with other values, if it can play at every table."""
    cells, roster = plan.study.cells, plan.roster
    bot = arena(roster.game).varied(roster.bots[cells[0].bots[0]], values)
    for cell in cells:
        bot.check(roster.rules[cell.rules], cell.players)
    return bot


def _setup(plan: Plan, ranges: list[Range], games: int) -> Setup:
    cells, bots = plan.study.cells, plan.roster.bots
    return Setup(
        game=plan.roster.game,
        seed=cells[0].seed,
        bot=cells[0].bots[0],
        tables=[(cell.field(0), cell.players, cell.rules) for cell in cells],
        ranges=ranges,
        games=games,
        code={name: bot.fingerprint for name, bot in bots.items() if bot.fingerprint},
    )


@contextlib.contextmanager
def _resuming(new: Journal, roster: Roster, out: Path | None, force: bool) -> Iterator[Journal]:
    """Hold the folder, if there is one, and yield the journal to go on with."""
    if out is None:
        yield new
        return
    with writing.locked(out):
        old = None if force else earlier_journal(out, new.setup, roster)
        if old and 0 < (done := len(old.generations)) < old.schedule.generations:
            notify(f"Resuming {out}, after generation {done} of {old.schedule.generations}.")
        try:
            yield old or new
        except KeyboardInterrupt:
            writing.notify_of_stop(out, force and bool(new.generations))
            raise


def _climb(
    plan: Plan,
    journal: Journal,
    out: Path | None,
    options: WorkerOptions,
    on_games: Callable[[int], None],
) -> None:
    """Go through the journal's generations again, and then play and add those that it lacks."""
    schedule, cells, done = journal.schedule, plan.study.cells, journal.generations
    search = Search(journal.setup.ranges, schedule.candidates, journal.setup.seed)
    for generation in done:
        search.ask()
        search.tell(generation.points, generation.strengths)
    with plan.roster.open_workers(options) as workers:
        while len(done) < schedule.generations:
            candidates, points = search.ask()
            first = TRAINING_DEALS + len(done) * schedule.deals
            bots = [_variant(plan, values) for values in candidates]
            spans = [Span(c, first, first + schedule.deals, bot) for bot in bots for c in cells]
            found = _strengths(
                spans, workers, lambda n: on_games(len(done) * journal.games_each + n)
            )
            means = [fmean(found[n : n + len(cells)]) for n in range(0, len(found), len(cells))]
            done.append(search.tell(points, means))
            for name, reads in workers.monitor.reads.items():
                journal.files.setdefault(name, {}).update(reads)
            if out:
                journal.save(out)


def _strengths(
    spans: Sequence[Span], workers: Workers, on_games: Callable[[int], None]
) -> list[float]:
    """One for each span. Chunks come back in order, so a span's first deal marks its start."""
    scores: list[int] = []
    games, first, deals = 0, spans[0].first, spans[0].end - spans[0].first
    with contextlib.closing(workers.play(spans)) as results:
        for done in results:
            scores += [0] * (done.first == first)
            scores[-1] += int(done.sums.scores(0).sum())
            games += done.deals * spans[len(scores) - 1].cell.players
            on_games(games)
    return [100 * score / (WIN * deals) for score in scores]


def _warn_of_ends(tuned: Tuned, journal: Journal) -> None:
    log = logging.getLogger("gofish_lab")
    if all(len(set(generation.strengths)) == 1 for generation in journal.generations):
        log.warning("all candidates had the same results, so these parameters may do nothing")
        return
    for r in tuned.ranges:
        if r.name in tuned.on_bounds:
            log.warning(
                f"{r.name} ended at {tuned.values[r.name]}, on or near a bound of "
                f"{r.low}:{r.high}; a wider range may do better"
            )

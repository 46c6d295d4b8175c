"""Tuning a bot on deals of its own, and then pairing it with the starting bot on fresh ones."""

import contextlib
import functools
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from gofish_lab.base import defaults
from gofish_lab.base.errors import whole_number
from gofish_lab.base.progress import OnProgress, notify
from gofish_lab.base.text import listed
from gofish_lab.experiment.config import Config, name_for
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.plan import Plan, make_plan
from gofish_lab.experiment.resolve import Experiment
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.study import Study
from gofish_lab.research.tuning.candidates import play_candidates, variant, verify_search
from gofish_lab.research.tuning.journal import (
    RESULT,
    Journal,
    SearchSettings,
    check_result,
    earlier_journal,
    result_digest,
)
from gofish_lab.research.tuning.ranges import Range, checked_bounds, starting_bot
from gofish_lab.research.tuning.search import Search, Values, schedule_for
from gofish_lab.store import writing
from gofish_lab.store.reading import Stored
from gofish_lab.store.resume import run_into, run_unstored
from gofish_lab.tournament.arenas import AnyBot, game_name
from gofish_lab.tournament.workers import WorkerOptions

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
        variant(plan, {r.name: r.value_at(place) for r in searched})
    schedule = schedule_for(games, len(searched), games_a_deal)
    journal = Journal(setup=_setup(plan, searched, games), schedule=schedule, has_wide_as_real=True)

    total = games + 2 * int(deals) * games_a_deal
    with _resuming(journal, roster, out, force) as journal:
        _climb(plan, journal, out, options, lambda done: on_progress(done, total))
    history = [
        Step(number * journal.games_each, fmean(each.strengths), each.centre)
        for number, each in enumerate(journal.generations, 1)
    ]
    best, start = _contenders(plan, history[-1].centre)
    plan = plan_for(bots=[best], baseline=start, deals=deals)
    config = Config.model_construct(name=name_for(out, "tuning"), game=roster.game)
    experiment = Experiment(config, plan, per_game=0)

    def on_pairing(done: int, of: int) -> None:
        on_progress(games + done, games + of)

    if out is None:
        stored = run_unstored(experiment, options, on_pairing)
    else:
        stored = _pair_into(out, journal, experiment, options, force, on_pairing)
    tuned = Tuned(best, searched, history, plan.study, stored.estimates)
    _warn_of_ends(tuned, journal)
    return tuned


def _contenders(plan: Plan, values: Values) -> tuple[AnyBot, AnyBot]:
    """Return the tuned and the starting bot, entered in the roster for the final pairing.

    The candidates shared one load of a user's files. These two get one each, as in `match`.
    """
    roster = plan.roster
    name = plan.study.cells[0].bots[0]
    start = roster.bots[name]
    has_files = start.code is not None and start.code.spec is not None
    best = variant(plan, values, reload=has_files)
    if has_files:
        start = variant(plan, {}, reload=True)
        roster.bots[name] = start
        roster.enter(start)
    roster.enter(best)
    return best, start


def _pair_into(
    out: Path,
    journal: Journal,
    experiment: Experiment,
    options: WorkerOptions,
    force: bool,
    on_progress: OnProgress,
) -> Stored:
    """Play the final pairing into a stored search's result folder."""
    replaces = force or journal.may_replace_result(out)
    if not replaces:
        check_result(out, experiment.plan.study)
    try:
        stored = run_into(
            out / RESULT, experiment, options, force=replaces, on_progress=on_progress
        )
    except KeyboardInterrupt:
        notify(f"The finished search is kept in {out}. Only --force would play it again.")
        raise
    if journal.replaces:
        journal.replaces = None
        journal.save(out)
    return stored


def _setup(plan: Plan, ranges: list[Range], games: int) -> SearchSettings:
    cells, bots = plan.study.cells, plan.roster.bots
    return SearchSettings(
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
        if force:
            new.replaces = result_digest(out)
            journal = new
        else:
            journal = earlier_journal(out, new.setup, roster) or new
            if not (journal.is_finished or journal.may_replace_result(out)):
                check_result(out, None)
        try:
            yield journal
        except KeyboardInterrupt:
            writing.notify_of_stop(out, force, has_saved=bool(journal.generations))
            raise


def _climb(
    plan: Plan,
    journal: Journal,
    out: Path | None,
    options: WorkerOptions,
    on_games: Callable[[int], None],
) -> None:
    """Go through the journal's generations again, and then play and add those that it lacks."""
    schedule, done = journal.schedule, journal.generations
    search = Search(journal.setup.ranges, schedule.candidates, journal.setup.seed)
    for generation in done:
        search.ask()
        search.tell(generation.points, generation.strengths)

    def on_generation(games: int) -> None:
        on_games(len(done) * journal.games_each + games)

    with plan.roster.open_workers(options) as workers:
        if out and done:
            verify_search(out, journal, plan, workers)
            if not journal.is_finished:
                notify(f"Resuming {out}, after generation {len(done)} of {schedule.generations}.")
        while not journal.is_finished:
            candidates, points = search.ask()
            found = play_candidates(
                plan, workers, candidates, len(done), schedule.deals, on_generation
            )
            done.append(search.tell(points, [sample.mean for sample in found]))
            for name, reads in workers.monitor.reads.items():
                journal.files.setdefault(name, {}).update(reads)
            if out:
                journal.save(out)


def _warn_of_ends(tuned: Tuned, journal: Journal) -> None:
    log = logging.getLogger("gofish_lab")
    wide = [r.name for r in journal.setup.ranges if r.is_whole and not r.step]
    if wide and not journal.has_wide_as_real:
        log.warning(
            f"an earlier release began this search, and lost its way in a range as wide as that "
            f"of {listed(wide, 'or')}, so it may be far from the best; --force searches anew"
        )
    if all(len(set(generation.strengths)) == 1 for generation in journal.generations):
        log.warning("all candidates had the same results, so these parameters may do nothing")
        return
    for r in tuned.ranges:
        if r.name in tuned.on_bounds:
            log.warning(
                f"{r.name} ended at {tuned.values[r.name]}, on or near a bound of "
                f"{r.low}:{r.high}; a wider range may do better"
            )

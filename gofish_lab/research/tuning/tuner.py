"""Tuning a bot on deals of its own, and then pairing it with the starting bot on fresh ones."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from gofish_lab.base.progress import OnProgress, notify
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.calls import refuse_costly
from gofish_lab.experiment.config import Config, name_for
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.resolve import Experiment
from gofish_lab.research.tuning import journal as stored
from gofish_lab.research.tuning.candidates import (
    check_ranges,
    play_candidates,
    variant,
    verify_search,
)
from gofish_lab.research.tuning.ranges import Choice, Searched
from gofish_lab.research.tuning.search import Search, schedule_for
from gofish_lab.store import writing
from gofish_lab.store.layout import REPORT
from gofish_lab.store.reading import Stored
from gofish_lab.store.report_files import remove_report
from gofish_lab.store.resume import run_into
from gofish_lab.tournament.arenas import AnyBot

MAX_GAMES = 10**11
_CHECK_SHARE = 4  # By default, the search has this many games for each of the final pairing.
_FEWEST_DEALS = 100


class Tuner:
    """Runs one search, of the first bot of a plan's cells, and keeps it in the folder `out`.

    Attributes
    ----------
    journal
        What the search is of, and each generation so far.
    games_a_deal
        The games that one deal makes, over all the tables.
    usual_deals
        How many deals the final pairing has by default.
    """

    def __init__(
        self,
        plan: Plan,
        ranges: list[Searched],
        games: int,
        out: Path | None,
        force: bool,
        options: WorkerOptions,
    ) -> None:
        self._plan = plan
        self._out = out
        self._force = force
        self._options = options
        refuse_costly(plan.roster, plan.roster.bots, "take part in tuning")
        check_ranges(plan, ranges)
        most_options = max((len(r.options) for r in ranges if isinstance(r, Choice)), default=0)
        self.games_a_deal = sum(cell.players for cell in plan.study.cells)
        deals = round(games // (_CHECK_SHARE * 2 * self.games_a_deal), -2)
        self.usual_deals = max(deals, _FEWEST_DEALS)
        self.journal = stored.Journal(
            setup=stored.SearchSettings.of(plan, ranges, games),
            schedule=schedule_for(games, len(ranges), self.games_a_deal, most_options),
            has_wide_as_real=True,
        )

    def search(self, on_games: Callable[[int], None]) -> None:
        """Search to the end, going on from any search that the folder holds."""
        if (out := self._out) is None:
            self._climb(on_games)
            return
        with writing.locked(out):
            if self._force:
                self.journal.replaces = stored.result_digest(out)
            else:
                self.journal = stored.resumed(out, self.journal, self._plan.roster)
            try:
                self._climb(on_games)
            except KeyboardInterrupt:
                writing.notify_of_stop(out, self._force, has_saved=bool(self.journal.generations))
                raise

    @contextlib.contextmanager
    def telling_of_stop(self) -> Iterator[None]:
        """Name the bot that the search has reached, if Ctrl-C stops the work inside."""
        try:
            yield
        except KeyboardInterrupt:
            journal = self.journal
            if journal.generations:
                done = f"generation {len(journal.generations)} of {journal.schedule.generations}"
                best = variant(self._plan, journal.centre).name
                notify(f"Best so far, after {done} and not yet measured: {best}")
            raise

    def contenders(self) -> tuple[AnyBot, AnyBot]:
        """Return the tuned and the starting bot, entered in the roster for the final pairing.

        The candidates shared one load of a user's files. These two get one each, as in `match`.
        """
        roster = self._plan.roster
        name = self.journal.setup.bot
        start = roster.bots[name]
        has_files = start.code is not None and start.code.spec is not None
        best = variant(self._plan, self.journal.centre, reload=has_files)
        if has_files:
            start = variant(self._plan, {}, reload=True)
            roster.bots[name] = start
            roster.enter(start)
        roster.enter(best)
        return best, start

    def pair(self, plan: Plan, on_progress: OnProgress) -> Stored:
        """Play the final pairing, and store it in the search's result folder if there is one."""
        out, journal = self._out, self.journal
        config = Config.model_construct(name=name_for(out, "tuning"), game=plan.roster.game)
        experiment = Experiment(config, plan, per_game=0)
        if out is None:
            return run_into(None, experiment, self._options, on_progress)
        replaces = self._force or journal.may_replace_result(out)
        if not replaces:
            stored.check_result(out, plan.study)
        before = stored.result_digest(out)
        try:
            pairing = run_into(
                out / stored.RESULT, experiment, self._options, on_progress, replaces
            )
        except KeyboardInterrupt:
            notify(f"The finished search is kept in {out}. Only --force would play it again.")
            raise
        if stored.result_digest(out) != before:
            remove_report(out / REPORT, is_own=False)
        if journal.replaces:
            journal.replaces = None
            journal.save(out)
        return pairing

    def _climb(self, on_games: Callable[[int], None]) -> None:
        """Go through the journal's generations again, and then play and add those that it lacks."""
        journal, out = self.journal, self._out
        schedule, done = journal.schedule, journal.generations
        search = Search(journal.setup.ranges, schedule.candidates, journal.setup.seed)
        for generation in done:
            search.ask()
            search.tell(generation.points, generation.strengths)

        def on_generation(games: int) -> None:
            on_games(journal.games_played + games)

        with self._plan.roster.open_workers(self._options) as workers:
            if out and done:
                verify_search(out, journal, self._plan, workers)
            if done and not journal.is_finished:
                notify(f"Resuming {out}, after generation {len(done)} of {schedule.generations}.")
            while not journal.is_finished:
                candidates, points = search.ask()
                found = play_candidates(
                    self._plan, workers, candidates, len(done), schedule.deals, on_generation
                )
                done.append(search.tell(points, [sample.mean for sample in found]))
                for name, reads in workers.monitor.reads.items():
                    journal.files.setdefault(name, {}).update(reads)
                if out:
                    journal.save(out)

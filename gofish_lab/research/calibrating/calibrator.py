"""Searching a dial on deals of its own, and then measuring each level on fresh ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from gofish_lab.base.progress import OnProgress
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.calls import refuse_costly
from gofish_lab.experiment.changes import strengths_of
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.plan import Plan, make_plan
from gofish_lab.experiment.rows import StrengthRow
from gofish_lab.experiment.runner import play_plan
from gofish_lab.research.calibrating.curve import Samples, surveyed
from gofish_lab.research.calibrating.levels import TOLERANCE, Level, Levels, TableLevels
from gofish_lab.research.tuning.candidates import check_ranges, variant
from gofish_lab.research.tuning.ranges import Range
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.stats.intervals import Sample
from gofish_lab.tournament.arenas import AnyBot
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import MAX_DEALS
from gofish_lab.tournament.workers import Span, Workers

GAMES = 60_000  # in a trial or a measurement, by default
SECOND_LOOK = 4  # A level that is left in doubt is measured on so many times the deals.

_FIELD = 1  # its place among a cell's bots
_SURVEY_SHARE = 10  # A trial has so many deals for each of a survey's.
_FEWEST_SURVEYED = 200  # deals


class Calibrator:
    """Finds levels at each table of a plan, by varying the one bot in its field.

    Each level is measured just as `match` would: from its spec if `is_spec`, and with the `player`
    as the user gave it. With no `deals`, each table has enough of them to make `GAMES`.
    """

    def __init__(
        self,
        plan: Plan,
        player: object,
        dial: Range,
        is_spec: bool,
        deals: int | None,
        options: WorkerOptions,
    ) -> None:
        self._plan = plan
        self._player = player
        self._dial = dial
        self._is_spec = is_spec
        self._deals = deals
        self._options = options
        self._unseeded: list[tuple[str, ...]] = []
        refuse_costly(plan.roster, plan.roster.bots, "take part in calibrating")
        check_ranges(plan, [dial], _FIELD)

    def run(self, shares: Sequence[float], on_progress: OnProgress) -> Levels:
        """Return the levels that give these shares of wins at each table."""
        cells = self._plan.study.cells
        steps = 2 * len(shares) + 2  # at a table: the survey, and each level's search and match
        tables = []
        for number, cell in enumerate(cells):

            def on_step(step: float, before: int = number * steps) -> None:
                on_progress(round(100 * (before + step)), 100 * len(cells) * steps)

            tables.append(self._calibrated(cell, shares, on_step))
        rows = list(dict.fromkeys(level.row for table in tables for level in table.levels))
        unseeded = tuple(dict.fromkeys(self._unseeded))
        found = Estimates(
            rows, [], [], [], is_sequential=False, fell_short=False, unseeded=unseeded
        )
        player, bot = (self._plan.roster.bots[name] for name in cells[0].bots)
        return Levels(player, bot, self._dial, tables, found)

    def _calibrated(
        self, cell: Cell, shares: Sequence[float], on_step: Callable[[float], None]
    ) -> TableLevels:
        """Find and measure one table's levels."""
        deals = self._deals or GAMES // cell.players
        few = max(deals // _SURVEY_SHARE, min(deals, _FEWEST_SURVEYED))
        values = {}
        with self._plan.roster.open_workers(self._options) as workers:
            on_step(0)
            curve = surveyed(self._dial, partial(self._shares_at, cell, workers, few))
            play = partial(self._shares_at, cell, workers, deals)
            for step, wanted in enumerate(shares, 2):
                on_step(step)
                values[wanted] = curve.settle(wanted, play)
            low, high = curve.reach
            if not all(low <= wanted <= high for wanted in shares):
                curve.correct(curve.stretch, play)

        def on_games(done: int, total: int) -> None:
            on_step(2 + len(shares) * (1 + done / total))

        bots = {value: self._bot_at(value) for value in values.values()}
        rows = self._measured(cell, bots, deals, on_games)
        levels = [
            Level(wanted, value, bots[value], rows[value], curve)
            for wanted, value in values.items()
        ]
        if in_doubt := {level.value: level.bot for level in levels if _is_in_doubt(level)}:
            rows |= self._measured(cell, in_doubt, min(SECOND_LOOK * deals, MAX_DEALS))
            levels = [replace(level, row=rows[level.value]) for level in levels]
        return TableLevels(cell.players, cell.rules, curve, levels)

    def _bot_at(self, value: float) -> AnyBot:
        return variant(self._plan, {self._dial.name: value}, place=_FIELD)

    def _shares_at(
        self, cell: Cell, workers: Workers, deals: int, values: Sequence[float]
    ) -> Samples:
        """Return the player's share of wins against each value, on the search's first deals."""
        span = Span(cell, TRAINING_DEALS, TRAINING_DEALS + deals, variant_place=_FIELD)
        spans = [span._replace(variant=self._bot_at(value)) for value in values]
        shares = [_as_share(strength, cell.players) for strength in strengths_of(spans, workers)]
        return dict(zip(values, shares, strict=True))

    def _measured(
        self,
        cell: Cell,
        bots: dict[float, AnyBot],
        deals: int,
        on_progress: OnProgress = lambda done, total: None,
    ) -> dict[float, StrengthRow]:
        """Play a match of the player against a field of each bot, and return its rows by value."""
        plan = make_plan(
            game=cell.game,
            seed=cell.seed,
            deals=deals,
            bots=[self._player],
            field=[[bot.name if self._is_spec else bot] for bot in bots.values()],
            players=cell.players,
            rules=cell.rules,
        )
        found = play_plan(plan, self._options, on_progress)
        self._unseeded += found.unseeded
        return dict(zip(bots, found.rows, strict=True))


def _as_share(strength: Sample, players: int) -> Sample:
    """Turn a strength into a share of the wins, in percent."""
    mean = strength.mean / players
    return strength._replace(mean=mean, variance=strength.variance / players**2, highest=100)


def _is_in_doubt(level: Level) -> bool:
    """Say whether a level may be reached, and a second look could show that it is."""
    low, high = level.interval
    may_be = low - TOLERANCE < level.wanted < high + TOLERANCE
    could_show = (high - low) / SECOND_LOOK**0.5 < 2 * TOLERANCE
    return may_be and could_show and not level.is_reached

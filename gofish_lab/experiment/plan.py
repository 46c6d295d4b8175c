"""From the axes of a sweep to cells and comparisons, with every bot resolved and checked."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, positive, whole_number
from gofish_lab.base.progress import notify
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.measuring.measure import Measure
from gofish_lab.experiment.axes import axis, axis_lines, limit_cells
from gofish_lab.experiment.blame import blame_key
from gofish_lab.experiment.calls import call_notices
from gofish_lab.experiment.columns import added_columns
from gofish_lab.experiment.entrants import Pool, drops_faults, pool_of
from gofish_lab.experiment.fields import Field, fields_in, opponents
from gofish_lab.experiment.matchups import matchup
from gofish_lab.experiment.measures import by_name, check_names
from gofish_lab.experiment.pairs import choose_pairs
from gofish_lab.experiment.rollouts import checked_rollouts
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.rows import COLUMN_NAMES, PLAIN_COLUMNS
from gofish_lab.experiment.study import RowIndex, Study, StudyMeasure
from gofish_lab.simd.streams import MAX_SEED
from gofish_lab.stats.decisions import mixing_for
from gofish_lab.tournament.arenas import AnyRules, arena, game_name
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import MAX_CHAIRS, MAX_DEALS
from gofish_lab.tournament.workers import Workers

MAX_SEATINGS = 720


@dataclass(frozen=True)
class Plan:
    """A study, with the bots and rules that will play it."""

    study: Study
    roster: Roster
    baseline: str | None

    @contextlib.contextmanager
    def open_workers(self, options: WorkerOptions) -> Iterator[Workers]:
        """Start workers for the study, and tell of its costly calls, or refuse too many."""
        with self.roster.open_workers(options, self.study.rollouts) as workers:
            for notice in call_notices(self.study, self.roster):
                notify(notice)
            yield workers


def make_plan(
    *,
    base: Path = Path(),
    game: str = defaults.GAME,
    seed: object = defaults.SEED,
    deals: object = defaults.DEALS,
    bots: object = None,
    field: object = defaults.FIELD,
    players: object = None,
    rules: object = defaults.RULES,
    lineups: Sequence[Sequence[object]] = (),
    seatings: str = defaults.SEATINGS,
    pool: object = None,
    on_fault: object = defaults.ON_FAULT,
    anchor: object = None,
    baseline: object = None,
    compare: str = "none",
    within: float | None = None,
    margin: float | None = None,
    measures: Iterable[Measure] = (),
    rollouts: object = None,
    roster: Roster | None = None,
) -> Plan:
    """Check the axes of a sweep, resolve its bots, and list its cells, rows and comparisons.

    Nothing is played. Relative paths start from `base`. A `roster` has bots already loaded. With no
    `players`, a mixed field sets its own. With no `deals`, a pool does.
    """
    with blame_key("game"):
        roster = roster or Roster(game_name(game), base)
    with blame_key("seed"):
        seed = whole_number("seed", seed, 0, MAX_SEED)
    with blame_key("deals"):
        deals = None if pool is not None and deals is None else _deals(deals)
    with blame_key("stop"):
        within, margin = positive("within", within), positive("margin", margin)

    rule_axis, field_axis = axis("rules", rules), axis("field", field)
    bot_lines = [] if bots is None and (lineups or pool is not None) else axis_lines("bots", bots)
    bot_axis = [bot for line in bot_lines for bot in line]
    size_axis = []
    if bot_axis or pool is not None:
        size_axis = axis("players", defaults.PLAYERS if players is None else players)
    seat_axes = [[axis("lineup", [bot]) for bot in lineup] for lineup in lineups]
    tables = sum(math.prod(map(len, axes)) for axes in seat_axes)
    limit_cells(len(rule_axis) * (len(bot_axis) * len(field_axis) * len(size_axis) + tables))

    with blame_key("rules"):
        rule_sets = list(dict.fromkeys(map(arena(roster.game).parse_rules, rule_axis)))
    with blame_key("players"):
        sizes = list(dict.fromkeys(_table_size(size, roster.game) for size in size_axis))
    with blame_key("bots"):
        names = roster.distinct(bot_axis)
        sweeps = [roster.distinct(line) for line in bot_lines if len(line) > 1]
    with blame_key("field"):
        fields = fields_in(field_axis, roster) if names else []
    with blame_key("baseline"):
        if isinstance(baseline, Mapping):
            baseline, *others = axis("baseline", baseline)
            if others:
                raise UsageError("baseline must be one bot")
        baseline = None if baseline is None else roster.add(baseline)
    if baseline and names and baseline not in names:
        names.append(baseline)
    cells = [
        _field_cell(roster, rule_set, seed, name, others, size)
        for rule_set, others, name in itertools.product(rule_sets, fields, names)
        for size in ([len(others) + 1] if players is None and len(others) > 1 else sizes)
    ]
    entered = Pool([], (), None, has_folder=False)
    if pool is not None:
        compare = "all"
        settings = list(itertools.product(rule_sets, sizes))
        entered = _pool(roster, pool, settings, on_fault, anchor)
        for rule_set, size in settings:
            cells.append(roster.cell(rule_set, seed, entered.members, [0] * size, "pool"))
    with blame_key("lineup"):
        for rule_set, axes in itertools.product(rule_sets, seat_axes):
            for lineup in itertools.product(*axes):
                cells.append(_lineup_cell(roster, rule_set, seed, lineup, seatings))
    cells = list(dict.fromkeys(cells))
    limit_cells(len(cells))
    roster.check_names()
    shown = dict(sorted(roster.display_names.items()))

    rows = [RowIndex(n, subject) for n, cell in enumerate(cells) for subject in cell.subjects]
    with blame_key("compare"):
        pairs = choose_pairs(cells, rows, baseline, compare, sweeps, alone=names == [baseline])
    if baseline and not pairs:
        with blame_key("baseline"):
            raise UsageError(f"the baseline {baseline} has no bot to be compared with")
    if margin is not None and not pairs:
        with blame_key("stop"):
            raise UsageError("a margin needs two bots to compare; name a baseline")
    most = deals or _pool_deals(cells, entered.has_folder)
    study = Study(tuple(cells), tuple(rows), tuple(pairs), most, within, margin, (), shown)
    study = replace(study, anchor=entered.anchor, dropped=entered.dropped)
    if study.is_sequential:
        study = replace(study, mixing=mixing_for(most, min(within or math.inf, margin or math.inf)))
    with blame_key("rollouts"):
        study = replace(study, rollouts=checked_rollouts(rollouts, cells, roster))
    with blame_key("measures"):
        roster.measures = by_name(measures)
        study = _with_measures(study, roster.measures)
    return Plan(study, roster, baseline)


def _with_measures(study: Study, measures: Mapping[str, Measure]) -> Study:
    """Add measures to a study, refusing a name that its results already use for a column."""
    if measures:
        added = added_columns([matchup(study, row) for row in study.rows])
        check_names(measures, {*COLUMN_NAMES, *added, *(PLAIN_COLUMNS if study.rollouts else ())})
    listed = (
        StudyMeasure(name, each.key, each.spec, each.about) for name, each in measures.items()
    )
    return replace(study, measures=tuple(listed))


def _deals(deals: object) -> int:
    """Return a number of deals, refusing one that is out of range."""
    return whole_number("deals", deals, 1, MAX_DEALS)


def _pool_deals(cells: Sequence[Cell], has_folder: bool) -> int:
    """Return a round number of deals that gives the largest cell about `POOL_GAMES` games.

    A folder's bots are users' own, and far slower, so they get `FOLDER_HANDS` at most.
    """
    if has_folder:
        deals = defaults.FOLDER_HANDS // max(cell.seatings.size for cell in cells)
        unit = 10 ** (len(str(deals)) - 1)
        return min(deals // unit * unit, defaults.DEALS)
    wanted = defaults.POOL_GAMES / max(len(cell.seatings) for cell in cells)
    return _deals(min(float(f"{wanted:.1g}"), defaults.DEALS))


def _pool(
    roster: Roster,
    given: object,
    settings: Sequence[tuple[AnyRules, int]],
    on_fault: object,
    anchor: object,
) -> Pool:
    """Enter a pool's bots, once its rules are known to allow its table sizes."""
    with blame_key("players"):
        for rules, size in settings:
            rules.check(size)
    with blame_key("on_fault"):
        may_drop = drops_faults(on_fault)
    if may_drop:
        roster.timeout = roster.timeout or defaults.TIMEOUT
    with blame_key("pool"):
        return pool_of(axis("pool", given), roster, settings, may_drop=may_drop, anchor=anchor)


def _field_cell(
    roster: Roster, rules: AnyRules, seed: int, bot: str, field: Field, size: int
) -> Cell:
    """Return the cell in which a bot plays a field at a table of this size."""
    with blame_key("players"):
        others = opponents(field, size)
    names = list(dict.fromkeys(others))
    order = [0, *(1 + names.index(name) for name in others)]
    return roster.cell(rules, seed, [bot, *names], order, "field")


def _table_size(size: object, game: str) -> int:
    """Return a number of players, once the game has checked it against its own limits."""
    arena(game).parse_rules(defaults.RULES).check(cast(int, size))
    return whole_number("players", size, 2, MAX_CHAIRS)


def _lineup_cell(
    roster: Roster, rules: AnyRules, seed: int, lineup: Sequence[object], mode: str
) -> Cell:
    """Return the cell of a lineup, refusing one that has too many seatings."""
    seats = [roster.add(bot) for bot in lineup]
    names = list(dict.fromkeys(seats))
    cell = roster.cell(rules, seed, names, [names.index(name) for name in seats], mode)
    if len(cell.seatings) > MAX_SEATINGS:
        raise UsageError(f'a lineup may have {MAX_SEATINGS} seatings; use seatings = "rotations"')
    return cell

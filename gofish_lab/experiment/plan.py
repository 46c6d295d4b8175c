"""From the axes of a sweep to cells and comparisons, with every bot resolved and checked."""

import contextlib
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gofish_lab.base.errors import UsageError, positive, whole_number
from gofish_lab.base.specs import MAX_CELLS, expand
from gofish_lab.engine.streams import MAX_SEED
from gofish_lab.experiment.study import Pair, Row, Study
from gofish_lab.loading import legacy
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.games import Player, arena, game_name
from gofish_lab.tournament.sums import MAX_DEALS

DEFAULT_DEALS = 100_000
MAX_PAIRS = 20_000
MAX_SEATINGS = 720


class KeyedError(UsageError):
    """A mistake in one key of a config."""

    key = ""


@contextlib.contextmanager
def about(key: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        keyed = KeyedError(str(error))
        keyed.key = getattr(error, "key", key)
        raise keyed from None


class Roster:
    """Gives each distinct bot one name. Two objects that share a name become `x` and `x#2`."""

    def __init__(self, game: str, base: Path) -> None:
        self.game, self.base = game, base
        self.bots: dict[str, Player] = {}
        self._names: dict[object, str] = {}
        self._given: dict[object, tuple[object, str]] = {}

    def add(self, given: Any) -> str:
        """A user's bot is loaded once, however often it is given."""
        if (key := given if isinstance(given, str) else id(given)) in self._given:
            return self._given[key][1]
        bot = arena(self.game).resolve_bot(given, self.base)
        identity = bot.name if isinstance(given, str) else key
        if identity not in self._names:
            numbered = (f"{bot.name}#{n}" for n in itertools.count(2))
            name = next(n for n in itertools.chain([bot.name], numbered) if n not in self.bots)
            self._names[identity], self.bots[name] = name, bot
        self._given[key] = given, self._names[identity]  # Held, so that its id stays its own.
        return self._names[identity]

    def distinct(self, bots: Iterable[Any]) -> list[str]:
        return list(dict.fromkeys(map(self.add, bots)))

    def cell(
        self, rules: Any, seed: int, bots: Sequence[str], order: Sequence[int], mode: str
    ) -> Cell:
        with about("players" if mode == "field" else "lineup"):
            rules.check(len(order))
        with about("bots" if mode == "field" else "lineup"):
            for name in bots:
                self.bots[name].check(rules, len(order))
        cell = Cell("", self.game, str(rules), seed, tuple(bots), tuple(order), mode)
        return replace(cell, key=cell.key_for(self.bots[name].fingerprint for name in bots))

    def earlier_keys(self, cell: Cell) -> set[str]:
        """Those under which the first release may have stored a cell."""
        bots = [self.bots[name] for name in cell.bots]
        ways = (legacy.fingerprints(bot.code) if bot.code else [bot.fingerprint] for bot in bots)
        return set(map(cell.key_for, itertools.product(*ways)))


@dataclass(frozen=True)
class Plan:
    study: Study
    roster: Roster
    baseline: str | None


def make_plan(
    *,
    base: Path,
    game: str = "classic",
    seed: int = 0,
    deals: int = DEFAULT_DEALS,
    bots: Any = None,
    field: Any = "random",
    players: Any = 2,
    rules: Any = "standard",
    lineups: Sequence[Sequence[Any]] = (),
    seatings: str = "all",
    baseline: Any = None,
    compare: str = "adjacent",
    within: float | None = None,
    margin: float | None = None,
    roster: Roster | None = None,
) -> Plan:
    """Relative paths start from `base`. Nothing is played. A `roster` has bots already loaded."""
    with about("game"):
        roster = roster or Roster(game_name(game), base)
    with about("seed"):
        seed = whole_number("seed", seed, 0, MAX_SEED)
    with about("deals"):
        deals = whole_number("deals", deals, 1, MAX_DEALS)
    with about("stop"):
        within, margin = positive("within", within), positive("margin", margin)

    rule_axis, field_axis, size_axis = _axis("rules", rules), _axis("field", field), []
    bot_axis = [] if bots is None and lineups else _axis("bots", bots)
    if bot_axis:
        size_axis = _axis("players", players)
    seat_axes = [[_axis("lineup", [bot]) for bot in lineup] for lineup in lineups]
    tables = sum(math.prod(map(len, axes)) for axes in seat_axes)
    _limit_cells(len(rule_axis) * (len(bot_axis) * len(field_axis) * len(size_axis) + tables))

    with about("rules"):
        rule_sets = list(dict.fromkeys(map(arena(roster.game).parse_rules, rule_axis)))
    with about("players"):
        sizes = list(dict.fromkeys(_table_size(size, roster.game) for size in size_axis))
    with about("bots"):
        names = roster.distinct(bot_axis)
    with about("field"):
        fields = roster.distinct(field_axis) if names else []
    with about("baseline"):
        baseline = None if baseline is None else roster.add(baseline)
    if baseline and names and baseline not in names:
        names.append(baseline)
    cells = [
        roster.cell(rule_set, seed, (name, opponent), (0, *[1] * (size - 1)), "field")
        for rule_set, opponent, name, size in itertools.product(rule_sets, fields, names, sizes)
    ]
    with about("lineup"):
        for rule_set, axes in itertools.product(rule_sets, seat_axes):
            for lineup in itertools.product(*axes):
                cells.append(_lineup_cell(roster, rule_set, seed, lineup, seatings))
    cells = list(dict.fromkeys(cells))
    _limit_cells(len(cells))

    rows = [Row(index, subject) for index, cell in enumerate(cells) for subject in cell.subjects]
    with about("compare"):
        pairs = _pairs(cells, rows, baseline, compare, alone=names == [baseline])
    if baseline and not pairs:
        with about("baseline"):
            raise UsageError(f"the baseline {baseline} has no bot to be compared with")
    if margin is not None and not pairs:
        with about("stop"):
            raise UsageError("a margin needs two bots to compare; name a baseline")
    study = Study(tuple(cells), tuple(rows), tuple(pairs), deals, within, margin)
    return Plan(study, roster, baseline)


def peers(cell: Cell) -> tuple[object, ...]:
    """Rows can be paired where their cells agree in this."""
    return (cell.rules, cell.players, cell.bots[1]) if cell.mode == "field" else (cell.key,)


def _axis(key: str, given: Any) -> list[Any]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str) and not callable(given)
    values: list[Any] = []
    with about(key):
        for item in given if is_many else [given]:
            values += expand(item) if isinstance(item, str) else [item]
            _limit_cells(len(values))
        if not values:
            raise UsageError(f"{key} must not be empty")
    return values


def _limit_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise UsageError(f"the sweep is over the limit of {MAX_CELLS:,} cells")


def _table_size(size: object, game: str) -> int:
    arena(game).parse_rules("standard").check(size)
    return whole_number("players", size, 2, 8)


def _lineup_cell(roster: Roster, rules: Any, seed: int, lineup: Sequence[Any], mode: str) -> Cell:
    seats = [roster.add(bot) for bot in lineup]
    names = list(dict.fromkeys(seats))
    cell = roster.cell(rules, seed, names, [names.index(name) for name in seats], mode)
    if len(cell.seatings) > MAX_SEATINGS:
        raise UsageError(f'a lineup may have {MAX_SEATINGS} seatings; use seatings = "rotations"')
    return cell


def _pairs(
    cells: Sequence[Cell], rows: Sequence[Row], baseline: str | None, compare: str, alone: bool
) -> list[Pair]:
    groups = defaultdict(list)
    for index, row in enumerate(rows):
        groups[peers(cells[row.cell])].append(index)
    pairs: list[Pair] = []
    for group in groups.values():
        found: Iterable[tuple[int, int]] = ()
        if baseline is not None:
            bases = [n for n in group if cells[rows[n].cell].bots[rows[n].subject] == baseline]
            found = [(base, n) for base in bases for n in group if n != base or alone]
        elif compare != "none":
            found = (
                itertools.combinations(group, 2) if compare == "all" else itertools.pairwise(group)
            )
        pairs += (Pair(row, base) for base, row in itertools.islice(found, MAX_PAIRS + 1))
        if len(pairs) > MAX_PAIRS:
            raise UsageError(f"the sweep is over the limit of {MAX_PAIRS:,} comparisons")
    return sorted(pairs)

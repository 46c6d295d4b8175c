"""The rows of results that users see. Their fields are in docs/reference/columns.md."""

import dataclasses
import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Matchup:
    """Who played whom, and how. Every row has these, but the last four only where they apply."""

    game: str
    bot: str
    field: str
    players: int
    rules: str
    seed: int
    _: dataclasses.KW_ONLY
    spec: str = ""  # of a bot that has a display name
    field_spec: str = ""
    seated: str = ""  # in a fixed lineup, such as "chair 0"
    study: str = ""  # among combined studies

    def __str__(self) -> str:
        return f"{self.bot} against {self.field}, {self.players} players, {self.rules} rules"


@dataclass(frozen=True)
class WideRow(Matchup):
    """A row that may have more columns, such as those of its study's measures."""

    more_columns: tuple[tuple[str, object], ...] = dataclasses.field(default=(), kw_only=True)


@dataclass(frozen=True)
class StrengthRow(WideRow):
    deals: int
    games: int
    strength: float
    ci_low: float
    ci_high: float
    std_error: float
    sole_win_rate: float
    shared_win_rate: float
    mean_books: float
    hit_rate: float
    mean_asks: float
    tie_rate: float
    stalled: float
    draw_rate: float
    paradox_rate: float


@dataclass(frozen=True)
class ComparedRow(StrengthRow):
    """A strength with its difference from a baseline's, as `match` gives it."""

    baseline: str
    baseline_strength: float
    difference: float
    difference_low: float
    difference_high: float
    verdict: str
    difference_deals: int


@dataclass(frozen=True)
class ChairRow(Matchup):
    """A bot's strength in one chair."""

    chair: int
    deals: int
    games: int
    strength: float
    ci_low: float
    ci_high: float
    std_error: float


@dataclass(frozen=True)
class ComparisonRow(WideRow):
    """A bot's strength less a baseline's, on the same deals."""

    baseline: str
    deals: int
    difference: float
    ci_low: float
    ci_high: float
    std_error: float
    confidence: float
    verdict: str
    baseline_study: str = dataclasses.field(default="", kw_only=True)


@dataclass(frozen=True)
class _MeasureName:
    measure: str


@dataclass(frozen=True)
class MeasureRow(WideRow, _MeasureName):  # A later base's fields come first.
    """A measure's mean. Its `more_columns` give its difference from a baseline's."""

    deals: int
    games: int  # those to which it applied
    mean: float
    ci_low: float
    ci_high: float
    std_error: float


@dataclass(frozen=True)
class MeasureComparisonRow(ComparisonRow, _MeasureName):
    """A measure's mean for a bot less that for a baseline, on the same deals."""


@dataclass(frozen=True)
class _ClaimText:
    claim: str


@dataclass(frozen=True)
class ClaimRow(Matchup, _ClaimText):
    """A claim about a strength or a measure, or if it has a baseline about a difference in it."""

    baseline: str | None
    published: float | None
    band_low: float | None
    band_high: float | None
    estimate: float
    ci_low: float
    ci_high: float
    verdict: str
    measure: str = dataclasses.field(default="", kw_only=True)


@dataclass(frozen=True)
class RatingRow(WideRow):
    """One bot of a pool. Only a pool that played every table has the last four."""

    deals: int
    best_place: int
    worst_place: int
    pool_strength: float
    ci_low: float
    ci_high: float
    elo: float
    elo_low: float
    elo_high: float
    elo_misfit: float
    worst_field: str
    worst_strength: float
    equilibrium_weight: float | None = None
    regret: float | None = None
    regret_low: float | None = None
    regret_high: float | None = None


@dataclass(frozen=True)
class InvasionRow(Matchup):
    """One bot of a pool, against a field of another."""

    deals: int
    strength: float
    ci_low: float
    ci_high: float
    invades: bool


@dataclass(frozen=True)
class CycleRow:
    """A cycle of bots, in which each invades a field of the next, and the last the first's."""

    game: str
    players: int
    rules: str
    bots: tuple[str, ...]
    study: str = ""


_KINDS = ComparedRow, ChairRow, ComparisonRow, ClaimRow, RatingRow, InvasionRow
_NOT_RESERVED = {"measure", "more_columns"}  # A bot's parameter may have a column of either name.
COLUMN_NAMES = {
    column.name for kind in _KINDS for column in dataclasses.fields(kind)
} - _NOT_RESERVED
PLAIN_COLUMNS = "plain_strength", "plain_low", "plain_high"  # beside a strength by rollouts
GAME_COLUMNS = (
    *("row", "rules", "players", "deal", "seating", "chair", "bot", "measured"),
    *("share", "books", "asks", "hits", "ending"),
)


def matchup_of(row: Matchup) -> Matchup:
    """Return only the part of a row that says who played whom."""
    return Matchup(**{c.name: getattr(row, c.name) for c in dataclasses.fields(Matchup)})


def rounded(value: float, decimals: int = 9) -> float:
    """Round away the last bits, in which maths libraries differ, and the sign of a zero."""
    return round(float(value), decimals) + 0.0


def decimals_to_keep(size: float) -> int:
    """Return the decimals for figures of this size: the usual nine, or more to keep six digits."""
    return max(9, 6 - math.floor(math.log10(size or 1)))

"""A study as plain data: what is played, compared and claimed, and the sums that came of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gofish_lab.stats.decisions import MOST_MIXING
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import rollouts_key
from gofish_lab.tournament.sums import Sums


class RowIndex(NamedTuple):
    """Whom a row of the summary is about: one measured bot of one cell."""

    cell: int
    subject: int


class Pair(NamedTuple):
    """A paired difference, between two rows."""

    row: int
    baseline: int


@dataclass(frozen=True)
class StudyMeasure:
    """A measure, without its code."""

    name: str
    key: str  # It identifies the code.
    spec: str | None
    about: str


@dataclass(frozen=True)
class Dropped:
    """An entrant that was left out of a pool, and why."""

    bot: str  # as it would have been shown
    summary: str  # the fault in one line
    reason: str  # and in full
    replay: str  # a command or a call that shows it again, if there is one
    study: str = ""  # among combined studies


@dataclass(frozen=True)
class Claim:
    """A band for a row's strength or measure, or for its difference from a baseline row."""

    text: str
    row: int
    baseline: int | None
    published: float | None
    low: float | None
    high: float | None
    measure: str = ""


@dataclass(frozen=True)
class Study:
    """The cells, rows, pairs and claims of a run.

    Rows point into `cells`, and pairs and claims into `rows`.
    """

    cells: tuple[Cell, ...]
    rows: tuple[RowIndex, ...]
    pairs: tuple[Pair, ...]
    deals: int  # The maximum, if there is a stopping rule.
    within: float | None
    margin: float | None
    claims: tuple[Claim, ...]
    names: dict[str, str] = field(default_factory=dict)  # Display names, by those that cells use.
    measures: tuple[StudyMeasure, ...] = ()
    anchor: str | None = None  # the bot of a pool whose Elo is 0
    dropped: tuple[Dropped, ...] = ()
    mixing: int = MOST_MIXING  # of the confidence sequence, if there is a stopping rule
    rollouts: int = 0  # pairs of them, for each decision of a measured bot

    @property
    def measure_keys(self) -> list[str]:
        """The keys of all that has sums beside each cell's own: its measures, and any rollouts."""
        keys = [measure.key for measure in self.measures]
        return [*keys, rollouts_key(self.rollouts)] if self.rollouts else keys

    @property
    def is_sequential(self) -> bool:
        return self.within is not None or self.margin is not None

    @property
    def sequence(self) -> int | None:
        """The mixing variance of its intervals, or None if they are ordinary ones."""
        return self.mixing if self.is_sequential else None

    def name_of(self, bot: str) -> str:
        """Return a bot's display name, or else its own."""
        return self.names.get(bot, bot)

    def shown(self, cell: Cell) -> Cell:
        """Return a cell with its bots under their display names."""
        return replace(cell, bots=tuple(map(self.name_of, cell.bots))) if self.names else cell

    def shown_groups(self, groups: Iterable[Iterable[str]]) -> tuple[tuple[str, ...], ...]:
        """Return groups of bots under their display names."""
        return tuple(tuple(map(self.name_of, bots)) for bots in groups)


@dataclass
class Evidence:
    """Sums by their keys, and how many of their deals count. More may be stored than count."""

    sums: dict[str, Sums] = field(default_factory=dict)
    cell_deals: list[int] = field(default_factory=list)
    pair_deals: list[int] = field(default_factory=list)

"""What a calibration found: each table's levels, and whether each is reached."""

from dataclasses import dataclass

from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import StrengthRow
from gofish_lab.research.calibrating.curve import Curve
from gofish_lab.research.tuning.ranges import Range
from gofish_lab.tournament.arenas import AnyBot

TOLERANCE = 1.0  # A level is reached if its whole interval is within so many points of its share.

REACHED = "reached"
OUT_OF_REACH = "out of reach"
NEAREST = "nearest"  # The dial steps over the share.
NOT_SHOWN = "not shown"  # to be within the tolerance


@dataclass(frozen=True)
class Level:
    """One wanted share of wins, and the bot that comes nearest to giving it."""

    wanted: float
    value: float
    bot: AnyBot
    row: StrengthRow  # the player's, against a field of that bot on fresh deals
    curve: Curve  # on which it was found

    @property
    def wins(self) -> float:
        """The player's share of the wins, in percent."""
        return self.row.strength / self.row.players

    @property
    def interval(self) -> tuple[float, float]:
        return self.row.ci_low / self.row.players, self.row.ci_high / self.row.players

    @property
    def is_reached(self) -> bool:
        return all(abs(end - self.wanted) <= TOLERANCE for end in self.interval)

    @property
    def verdict(self) -> str:
        """Whether it is reached or, if both the search and the fresh deals show it, why not."""
        if self.is_reached:
            return REACHED
        low, high = self.interval
        least, most = self.curve.reach
        is_above = self.wanted > max(most, high)
        is_below = self.wanted < min(least, low)
        if is_above or is_below:
            return OUT_OF_REACH
        is_missed = not low <= self.wanted <= high
        return NEAREST if is_missed and self.curve.steps_over(self.wanted) else NOT_SHOWN


@dataclass(frozen=True)
class TableLevels:
    """The levels for one table size and rule set."""

    players: int
    rules: str
    curve: Curve
    levels: list[Level]

    @property
    def reach(self) -> tuple[float, float]:
        """The lowest and highest share that the dial gives, as measured if either is a level."""
        measured = {level.value: level.wins for level in self.levels}
        low, high = sorted(measured.get(v, self.curve.share_at(v)) for v in self.curve.stretch)
        return low, high


@dataclass(frozen=True)
class Levels:
    """All that a calibration found, for one player against one dial of a bot."""

    player: AnyBot
    bot: AnyBot
    dial: Range
    tables: list[TableLevels]
    estimates: Estimates  # of the matches that measured the levels

    @property
    def has_many_rules(self) -> bool:
        return len({table.rules for table in self.tables}) > 1

    @property
    def every(self) -> list[Level]:
        """Each level of each table."""
        return [level for table in self.tables for level in table.levels]

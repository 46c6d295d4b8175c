"""A person's record, with their strength measured as a bot's is."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gofish_lab.base.outcomes import WIN
from gofish_lab.play.saves import FinishedGame
from gofish_lab.stats.intervals import from_moments, interval

_KINDS = ("standard", "pairs", "daily", "house rules")


class RecordRow(NamedTuple):
    record: str  # the kind of game
    games: int
    won: int
    tied: int
    lost: int
    strength: float
    ci_low: float
    ci_high: float


def summarise(games: Sequence[FinishedGame]) -> list[RecordRow]:
    """Return a row for each kind of game that has been played."""
    kinds = defaultdict(list)
    for game in games:
        kind = "daily" if game.daily else game.rules
        kinds[kind if kind in _KINDS else "house rules"].append(game)
    return [_row(kind, kinds[kind]) for kind in _KINDS if kind in kinds]


def _row(kind: str, games: Sequence[FinishedGame]) -> RecordRow:
    """Return the record of one kind of game, with its strength and interval."""
    sizes = [len(game.bots) + 1 for game in games]
    scores = [round(WIN * game.share) * size for game, size in zip(games, sizes, strict=True)]
    squares = sum(score**2 for score in scores)
    sample = from_moments(len(games), sum(scores), squares, 100 / WIN, 100 * max(sizes))
    won, lost = (sum(game.share == share for game in games) for share in (1, 0))
    tied = len(games) - won - lost
    return RecordRow(kind, len(games), won, tied, lost, sample.mean, *interval(sample))

"""A person's record, with their strength measured as a bot's is."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from gofish_lab.engine.outcomes import WIN
from gofish_lab.play.saves import Finished
from gofish_lab.report.tables import Table
from gofish_lab.report.text import terminal
from gofish_lab.stats.intervals import from_moments, interval

_KINDS = ("standard", "pairs", "daily", "house rules")


def summarise(games: Sequence[Finished]) -> list[dict[str, Any]]:
    """A row for each kind of game that has been played."""
    kinds = defaultdict(list)
    for game in games:
        kind = "daily" if game.daily else game.rules
        kinds[kind if kind in _KINDS else "house rules"].append(game)
    return [_row(kind, kinds[kind]) for kind in _KINDS if kind in kinds]


def as_text(rows: Sequence[dict[str, Any]]) -> str:
    if not rows:
        return "You have finished no games yet."
    counts = ["record", "games", "won", "tied", "lost"]
    cells = [
        [
            *(str(row[key]) for key in counts),
            "{strength:.0f}".format(**row),
            "{ci_low:.0f} to {ci_high:.0f}".format(**row),
        ]
        for row in rows
    ]
    note = "Strength is 100 x players x your win share, against whichever bots you played."
    return terminal(Table("Your record", [*counts, "strength", "95% interval"], cells, 1, note))


def _row(kind: str, games: Sequence[Finished]) -> dict[str, Any]:
    sizes = [len(game.bots) + 1 for game in games]
    scores = [round(WIN * game.share) * size for game, size in zip(games, sizes, strict=True)]
    squares = sum(score**2 for score in scores)
    sample = from_moments(len(games), sum(scores), squares, 100 / WIN, 100 * max(sizes))
    won, lost = (sum(game.share == share for game in games) for share in (1, 0))
    low, high = interval(sample)
    counts = {"games": len(games), "won": won, "tied": len(games) - won - lost, "lost": lost}
    return {"record": kind, **counts, "strength": sample.mean, "ci_low": low, "ci_high": high}

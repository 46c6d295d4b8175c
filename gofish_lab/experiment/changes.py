"""Telling from its games whether a bot has changed since some were stored."""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from gofish_lab.base.outcomes import WIN
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.stats.changes import plainly_differ
from gofish_lab.stats.intervals import Sample, from_blocks, from_moments
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import Sums
from gofish_lab.tournament.workers import Span, Workers

REPLAYED_DEALS, REPLAY_SECONDS = 128, 3.0  # for each cell

_REPEATED_DEALS = 4
_COMPARED = "score", "books", "hits"  # Asks are left out, as one stalled game would swamp them.


def changed_cells(cells: Iterable[Cell], workers: Workers, sums: Mapping[str, Sums]) -> list[Cell]:
    """Play the first stored deals of each cell again, and list those that come out otherwise.

    A slow bot replays only as many as fit in a few seconds, and at least one. Where the seed does
    not fix the games, they must differ by more than chance.
    """
    stored = [cell for cell in cells if cell.key in sums]
    again = {cell.key: Sums.empty(cell) for cell in stored}
    spent = dict.fromkeys(again, 0.0)

    def next_span(cell: Cell) -> Span:
        """Return the deals of a cell to replay next. It is empty once there have been enough."""
        done, deals = again[cell.key].end, REPLAYED_DEALS
        if not workers.is_quick(cell):
            deals = min(deals, max(int(done * REPLAY_SECONDS / (spent[cell.key] + 1e-9)), 1))
        return Span(cell, done, sums[cell.key].last_cut(deals))

    def has_changed(cell: Cell) -> bool:
        """Compare a cell's replayed deals with its stored ones."""
        before = sums[cell.key]
        now = again[cell.key]
        if workers.monitor.is_unseeded(cell):
            return are_of_other_bots(before, now)
        return not now.agrees_with(before.head(now.end))

    while spans := [span for span in map(next_span, stored) if span.first < span.end]:
        for done in workers.play(spans):
            again[done.key] = again[done.key].joined(done.sums)
            spent[done.key] += done.seconds
    return list(filter(has_changed, stored))


def has_play_changed(
    strengths: Sequence[float],
    replay: Callable[[], list[Sample]],
    cells: Sequence[Cell],
    workers: Workers,
) -> bool:
    """Say whether `replay` fails to give the `strengths` that it gave when they were stored.

    If the bots do not even repeat themselves, the difference must be more than chance.
    """
    now = replay()
    is_seeded = _repeats_itself(cells, workers)
    is_same = all(map(math.isclose, strengths, (sample.mean for sample in now)))
    if is_same and is_seeded:
        return False
    before = [sample._replace(mean=was) for was, sample in zip(strengths, now, strict=True)]
    if not is_same and any(map(plainly_differ, before, now)):
        return True
    if is_seeded and replay() == now:  # The difference repeats, so it is not chance.
        return True
    workers.monitor.note_unseeded(workers.monitor.users)
    workers.monitor.warn_of_unseen_changes(cells)
    return False


def _repeats_itself(cells: Iterable[Cell], workers: Workers) -> bool:
    """Say whether users' bots play a few deals alike twice, to the last ask and book."""
    users = set(workers.monitor.users)
    first = TRAINING_DEALS

    def played(cell: Cell) -> Sums:
        """Play a few deals that no run counts, and return their sums."""
        span = Span(cell, first, first + _REPEATED_DEALS)
        return Sums.empty(cell).joined(*(done.sums for done in workers.play([span])))

    return all(played(cell).agrees_with(played(cell)) for cell in cells if users & {*cell.bots})


def strengths_of(
    spans: Sequence[Span], workers: Workers, on_games: Callable[[int], None] = lambda games: None
) -> list[Sample]:
    """Play spans that all cover the same deals, and return the first bot's strength in each."""
    first, deals = spans[0].first, spans[0].end - spans[0].first
    scores = [0] * len(spans)
    squares = [0] * len(spans)
    at = -1
    games = 0
    with contextlib.closing(workers.play(spans)) as results:
        for done in results:
            if done.first == first:  # Chunks come back in order, so this begins the next span.
                at += 1
            totals = done.sums.totals(0)
            scores[at] += totals.score
            squares[at] += totals.score_squared
            games += done.deals * spans[at].cell.players
            on_games(games)
    return [
        from_moments(deals, score, square, 100 / WIN, 100 * span.cell.players)
        for span, score, square in zip(spans, scores, squares, strict=True)
    ]


def are_of_other_bots(one: Sums, other: Sums) -> bool:
    """Say whether two runs of a cell's deals plainly differ in some bot's wins, books or hits."""
    if not (one.end and other.end):
        return False
    samples = []
    for sums in one, other:
        totals = sums.select(_COMPARED).reshape(len(sums.sizes), -1).astype(float)
        samples.append([from_blocks(sums.sizes, column, math.inf) for column in totals.T])
    return any(map(plainly_differ, *samples))

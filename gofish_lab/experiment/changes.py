"""Telling from its games whether a bot or a measure has changed since some were stored."""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from gofish_lab.base.outcomes import WIN
from gofish_lab.experiment.study import StudyMeasure
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.stats.changes import plainly_differ
from gofish_lab.stats.intervals import Sample, from_blocks, from_moments
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import sums_key
from gofish_lab.tournament.sums import Sums, last_common_cut
from gofish_lab.tournament.workers import Span, Workers

REPLAYED_DEALS, REPLAY_SECONDS = 128, 3.0  # for each cell

_REPEATED_DEALS = 4
_COMPARED = "score", "books", "hits"  # Asks are left out, as one stalled game would swamp them.


def changed_sums(
    cells: Iterable[Cell],
    workers: Workers,
    sums: Mapping[str, Sums],
    measures: Sequence[StudyMeasure] = (),
) -> set[str]:
    """Play the first stored deals of each cell again, and return the keys of sums that now differ.

    A slow bot replays only as many as fit in a few seconds, and at least one. Where the seed does
    not fix the games, they must differ by more than chance, and measures cannot be compared.
    """
    stored = [cell for cell in cells if cell.key in sums]
    again = {cell.key: Sums.empty(cell) for cell in stored}
    spent = dict.fromkeys(again, 0.0)
    unseeded = {cell.key for cell in stored if workers.monitor.is_unseeded(cell)}

    def next_span(cell: Cell) -> Span:
        """Return the deals of a cell to replay next. It is empty once there have been enough."""
        names = {sums_key(cell, each.key): each.name for each in measures}
        taken = tuple(names[key] for key in names if key in sums and cell.key not in unseeded)
        done, deals = again[cell.key].end, REPLAYED_DEALS
        if taken or not workers.is_quick(cell):
            deals = min(deals, max(int(done * REPLAY_SECONDS / (spent[cell.key] + 1e-9)), 1))
        return Span(cell, done, sums[cell.key].last_cut(deals), measures=taken)

    def has_changed(key: str) -> bool:
        """Compare some replayed deals with the stored ones."""
        before = sums[key]
        now = again[key]
        if key in unseeded:
            return are_of_other_bots(before, now)
        deals = last_common_cut([before, now], now.end)
        return not now.head(deals).agrees_with(before.head(deals))

    while spans := [span for span in map(next_span, stored) if span.first < span.end]:
        for done in workers.play(spans):
            for key, new in done.all_sums.items():
                again[key] = again[key].joined(new) if key in again else new
            spent[done.key] += done.seconds
    return set(filter(has_changed, again))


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
    before = list(map(_stored_sample, strengths, now))
    if not is_same and any(map(plainly_differ, before, now)):
        return True
    if is_seeded and replay() == now:  # The difference repeats, so it is not chance.
        return True
    workers.monitor.note_unseeded(workers.monitor.users)
    workers.monitor.warn_of_unseen_changes(cells)
    return False


def _stored_sample(strength: float, now: Sample) -> Sample:
    """Return the sample behind a stored strength, whose variance was not stored.

    It is taken to be that of the replay. But one with no wins has none, so it is at least that of
    the few wins, of 100 points each, that would make up the gap.
    """
    return now._replace(mean=strength, variance=max(now.variance, 100 * abs(strength - now.mean)))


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

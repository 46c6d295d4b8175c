"""Chunk sizes, for bots whose costs are made up: nothing here is timed."""

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.chunk import ChunkResult
from gofish_lab.tournament.pace import Pace

CELL = Cell("key", "classic", "standard", 0, ("mine", "random"), (0, 1), "field")


def chunks(fixed, each, count):
    pace, rng, found = Pace(1.5), np.random.default_rng(0), []
    for _ in range(count):
        deals = pace.size(CELL, is_quick=False)
        asks = int(rng.normal(110, 10, min(deals, 99)).mean() * deals)
        calls = 3 - 2 / deals**0.6  # A batch is called until its longest game ends.
        seconds = (fixed * calls + each * asks / 110) * rng.uniform(0.9, 1.1)
        pace.learn(CELL, ChunkResult(CELL.key, 0, deals, None, seconds, asks))
        found.append((deals, seconds))
    return found


@pytest.mark.parametrize("each", [0.05, 1, 5.6])
def test_a_bot_that_is_slow_in_each_game_reports_within_seconds(each):
    found = chunks(0.02, each, 200)
    assert found[0][0] == 1
    assert max(seconds for _, seconds in found) < max(4, 5 * each)


@pytest.mark.parametrize(("fixed", "count"), [(0.02, 4), (5.6, 13)])
def test_a_bot_whose_cost_is_in_each_call_soon_gets_full_batches(fixed, count):
    assert chunks(fixed, 2e-5, count)[-1][0] >= 4096


def test_a_large_pool_with_a_bot_in_python_needs_few_chunks():
    pool = Cell("key", "classic", "standard", 0, tuple("abcdef"), (0,) * 4, "pool")
    pace, sizes = Pace(1.5), []
    for _ in range(3):
        sizes.append(deals := pace.size(pool, is_quick=False))
        pace.learn(pool, ChunkResult(pool.key, 0, deals, None, 671 * (0.01 + 2e-5 * deals), deals))
    assert (sizes[0], sizes[-1] > 1000) == (32, True)


def test_the_last_chunks_shrink_so_that_workers_finish_together(monkeypatch):
    sizes = []
    monkeypatch.setattr(Pace, "size", lambda self, cell, is_quick: 30_000)
    monkeypatch.setattr(Pace, "learn", lambda self, cell, done, _: sizes.append(done.deals))
    gl.match("sharp", deals=92_000, jobs=2)
    assert sizes == [30_000, 30_000, 16_000, 8_000, 4_096, 3_904]

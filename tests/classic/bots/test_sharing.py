"""Seatings that share a batch play as they do apart."""

import itertools
import re
import shlex
import sys
import weakref
from dataclasses import replace

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.arena import play_games
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.bots.sharing import may_share
from gofish_lab.loading import deadline

SEATINGS = np.array(list(itertools.product(range(3), repeat=3)))


def hoarder(view):
    return view.hand[:, None, :] + view.deduction().chance + 0.1 * view.draws[:, -1:, None]


class Restless:
    """It shuns the ranks that it has held most often in this game."""

    held = None

    def __call__(self, view):
        if self.held is None:
            self.held = np.zeros((view.batch_size, 13))
        self.held[view.index] += view.hand
        return view.knowledge() - 0.01 * self.held[view.index, None]


@gl.per_game
class Cycler:
    made = 0

    def ask(self, view):
        self.made += 1
        return view.asks[self.made % len(view.asks)]


@pytest.mark.parametrize(
    ("pool", "deals"),
    [
        ((hoarder, "casual", "steady"), 200),
        ((Restless, "memory(half_life=2)", "memory(capacity=3, lapse=0.2)"), 33),
        ((Cycler, hoarder, "counter"), 5),
    ],
)
def test_a_pool_ends_as_its_seatings_do_one_by_one(pool, deals):
    bots, rules = list(map(gl.bot, pool)), gl.Rules()
    together = play_games(bots, SEATINGS, rules, 7, 1000, deals)
    for number, order in enumerate(SEATINGS):
        chairs = [bots[index] for index in order]
        alone = seat(chairs, rules, 7, 1000 + np.arange(deals), number).play().outcomes()
        for found, wanted in zip(together, alone, strict=True):
            assert np.array_equal(found[number], wanted[0])


def views_seen(deals):
    seen = []

    def spy(view):
        seen.append(view)
        return view.knowledge()

    bots = [gl.Bot(gl.bot("sharp").label, lambda: spy), gl.bot("casual"), gl.bot("random")]
    play_games(bots, SEATINGS, gl.Rules(), 0, 0, deals)
    return seen


def test_a_bot_gets_many_seatings_at_once_but_only_one_chair():
    views = views_seen(deals=10)
    assert len(views[0]) == 9 * 10  # every game in which it moves first
    assert all(len(set(view.chair)) == 1 for view in views)


@pytest.mark.parametrize(("limit", "deals"), [(30.0, 10), (None, 2049)])
def test_no_batch_is_shared_under_a_time_limit_or_without_room(monkeypatch, limit, deals):
    bots = [gl.bot(hoarder)] * 3
    assert may_share(bots, SEATINGS, range(2048)).all()
    monkeypatch.setattr(deadline, "limit", lambda: limit)
    assert not may_share(bots, SEATINGS, range(deals)).any()


def test_programs_and_bots_played_ahead_have_batches_of_their_own(write):
    write("bot.py", "")
    plain = gl.bot(hoarder)
    program = gl.bot(f"program(command='{sys.executable} bot.py')")
    for apart in program, replace(plain, scripts={}), replace(plain, most_games=8):
        found = may_share([plain, plain, apart], SEATINGS, range(10))
        assert np.array_equal(found, (SEATINGS != 2).all(axis=1))


def test_a_pool_keeps_no_more_instances_alive_than_a_table_has_chairs():
    alive = weakref.WeakSet()
    most = 0

    class Counted:
        def __call__(self, view):
            nonlocal most
            alive.add(self)
            most = max(most, len(alive))
            return view.knowledge()

    bots = [gl.Bot(gl.bot("sharp").label, Counted, stateless=False) for _ in range(3)]
    play_games(bots, SEATINGS, gl.Rules(), 0, 0, 4)
    assert most == 3


FAULTY = """
    def raises(view):
        if ((view.chair == 2) & (view.pond == 11) & (view.counts[:, 1] == 9)).any():
            return 1 / 0
        return view.knowledge()

    def misshapes(view):
        is_struck = (view.chair == 2) & (view.pond == 11) & (view.counts[:, 1] == 9)
        return view.hand if is_struck.any() else view.knowledge()
"""


@pytest.mark.parametrize(("bot", "deals"), [("raises", 40), ("misshapes", 1)])
def test_a_fault_names_a_game_that_shows_it_again(cli, write, bot, deals):
    write("mine.py", FAULTY)
    pool = ["random", "casual", f"mine.py:{bot}", "sharp", "steady", "memory(events=[2, 3, 4])"]
    with pytest.raises(gl.BotError) as caught:
        gl.rank(pool, players=3, deals=deals, jobs=1)
    message = str(caught.value)
    where = re.search(r"Game: .*", message)[0]
    command = re.search(r"gofish-lab (replay .*)", message)[1]
    assert where in cli(*shlex.split(command)).err


def test_a_fault_that_needs_a_shared_batch_says_so():
    def crowded(view):
        return view.knowledge() if len(view) <= 5 else 1 / 0

    with pytest.raises(gl.BotError, match="not when each was played alone") as caught:
        gl.rank([crowded, "sharp", "casual"], players=3, deals=5, jobs=1)
    assert "ZeroDivisionError" in str(caught.value)
    assert "Replay" not in str(caught.value)

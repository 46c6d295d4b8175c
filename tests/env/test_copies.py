"""A copy or a pickle of an environment goes on as the original would, and leaves it alone."""

import copy
import pickle
import subprocess
import sys
import threading
from collections import Counter
from functools import partial

import gymnasium
import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.env import BatchEnv

NAME = "gofish_lab.env:GoFish-v0"
MINE = """
    import gofish_lab as gl
    import numpy as np

    class Restless:
        def __init__(self):
            self.calls = 0

        def __call__(self, view):
            self.calls += 1
            return np.roll(np.arange(13), self.calls) + 0 * view.legal

    @gl.per_game
    class Cycling:
        def __init__(self):
            self.asks = 0

        def __call__(self, view):
            self.asks += 1
            return view.asks[self.asks % len(view.asks)]

    fast = gl.compiled(lambda view, target, rank: view.hand[rank])
"""


class Restless:
    """Its asks depend on how often it has been called, so a shared one plays otherwise."""

    def __init__(self):
        self.calls = Counter()

    def __call__(self, view):
        self.calls["all"] += 1
        return np.roll(np.arange(13), self.calls["all"]) + 0 * view.legal


FIELDS = {
    "class": lambda: Restless,
    "object": Restless,
    "limited": lambda: gl.limit(lambda view: view.knowledge(), half_life=2),
    "lambda": lambda: lambda view: view.knowledge() + view.random(1, 13),
    "class in a file": lambda: "mine.py:Restless",
    "per-game class": lambda: "mine.py:Cycling",
    "compiled": lambda: "mine.py:fast",
    "built in": lambda: "memory(attention=0.5) + expert",
}


def batch(field):
    table = BatchEnv(3, players=3, field=field, seed=1)
    return table, table.reset().action_mask


def gym(make, field):
    table = make(players=3, field=field)
    return table, table.reset(seed=1)[1]["action_mask"]


KINDS = {
    "batch": batch,
    "single": partial(gym, partial(gymnasium.make, NAME)),
    "vector": partial(gym, partial(gymnasium.make_vec, NAME, 3)),
}


def play(table, mask, steps):
    """Return the next mask, and all that was seen."""
    seen = []
    for _ in range(steps):
        step = table.step(mask.argmax(axis=-1))
        mask = step.action_mask if isinstance(table, BatchEnv) else step[4]["action_mask"]
        seen.append((step.observation if isinstance(table, BatchEnv) else step[0]).tolist())
    return mask, seen


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("field", FIELDS)
def test_copies_are_independent(write, kind, field):
    write("mine.py", MINE)
    _, expected = play(*KINDS[kind](FIELDS[field]()), steps=9)
    table, mask = KINDS[kind](FIELDS[field]())
    mask, _ = play(table, mask, steps=3)
    twins = copy.deepcopy(table), pickle.loads(pickle.dumps(table))
    for each in *twins, table:
        assert play(each, mask, steps=6)[1] == expected[3:]


@pytest.mark.slow
def test_a_pickle_goes_on_in_another_process(write):
    write("mine.py", MINE)
    table, mask = batch("mine.py:Restless + mine.py:Cycling")
    mask, _ = play(table, mask, steps=3)
    code = """if True:
        import pickle, sys
        table, actions = pickle.load(sys.stdin.buffer)
        print(table.step(actions).observation.tolist())"""
    sent = pickle.dumps((table, mask.argmax(axis=1)))
    found = subprocess.check_output([sys.executable, "-c", code], input=sent)
    assert found.decode().strip() == str(play(table, mask, steps=1)[1][0])


class Logged(BatchEnv):
    __slots__ = ("hook",)

    def __init__(self):
        super().__init__(2, field="sharp")
        self.lock = threading.Lock()
        self.hook = self.reset

    def __getstate__(self):
        return vars(self) | {"lock": None}, {"hook": self.hook}


def test_a_subclass_copies_as_python_usually_does():
    table = Logged()
    for twin in copy.deepcopy(table), pickle.loads(pickle.dumps(table)):
        assert (twin.lock, twin.hook.__self__) == (None, twin)
    assert copy.copy(table).hook.__self__ is table


@pytest.mark.parametrize("copier", [copy.deepcopy, pickle.dumps])
def test_a_field_that_cannot_be_copied_says_what_to_do(copier):
    class Locked(Restless):
        def __init__(self):
            super().__init__()
            self.lock = threading.Lock()

    table, mask = batch(Locked)
    play(table, mask, steps=3)
    with pytest.raises(TypeError, match="leave that out in its __getstate__"):
        copier(table)

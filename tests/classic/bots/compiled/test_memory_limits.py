"""Memory models inside compiled bots."""

from functools import partial

import numpy as np
import pytest

import gofish_lab as gl
from tests.classic.positions import positions

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("compiled")]


@gl.compiled
def several(view, target, rank, half_life=2.0, capacity=2.0, attention=0.5, reads=0):
    """More memories in one decision than it keeps the answers of, and one for each game."""
    first = view.knowledge(half_life=half_life, attention=attention)
    code = view.knowledge(capacity=view.counts[0], facts="holds")[target, rank]
    for more in range(8):
        code = 3 * code + view.knowledge(capacity=capacity + more)[target, rank]
    if reads == 1:
        code += len(view.log)
    if reads == 2:
        code += view.age[0, 0]
    if reads == 3:
        code += view.knowledge(keep=[seat > 0 for seat in range(1)])[0, 0]
    return 3 * code + first[target, rank]


def test_each_memory_gets_its_own_answer():
    bot = gl.bot(several)
    for step, (view, _) in enumerate(positions("standard", 3, 70)):
        if step % 10 == 0:
            code = np.concatenate(
                [
                    view[n].knowledge(capacity=view.counts[n, 0], facts="holds")
                    for n in range(len(view))
                ]
            )
            for more in range(8):
                code = 3 * code + view.knowledge(capacity=2 + more)
            wanted = 3 * code + view.knowledge(half_life=2, attention=0.5)
            np.testing.assert_array_equal(bot(view)[view.legal], wanted[view.legal])


@pytest.mark.parametrize(
    ("params", "limits", "message"),
    [
        ({"half_life": -1}, None, "half_life must be a number above 0"),
        ({"capacity": 2.5}, None, "capacity must be a whole number"),
        ({"attention": 1.5}, None, "attention must be a number from 0 to 1"),
        ({"reads": 3}, None, "True or False for each event"),
        ({"reads": 1}, {"attention": 0.5}, "log is refused"),
        ({"reads": 2}, {"attention": 0.5}, "age is refused"),
        ({"reads": 3}, {"attention": 0.5}, "keep= is refused"),
        ({}, {"attention": 0.9}, "a lower attention"),
        ({"attention": 1}, {"capacity": 3}, "fewer facts"),
    ],
)
def test_a_mistake_is_named_with_its_line(params, limits, message):
    bot = partial(several, **params)
    with pytest.raises(gl.BotError, match=message) as fault:
        gl.match(gl.limit(bot, **limits) if limits else bot, players=3, deals=2, jobs=1)
    assert "in several" in str(fault.value)

"""Fields that name each opponent."""

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.env import BatchEnv
from tests.classic import model


def test_opponents_sit_clockwise_as_in_the_model():
    clockwise = [{}, {"events": 6}, {"events": 0}]
    shares = [
        model.play(Rules(), [clockwise[n - chair] for n in range(3)], 0, d, chair).shares()[chair]
        for d in range(30)
        for chair in range(3)
    ]
    row = gl.match("sharp", "casual + random", deals=30, baseline="steady").iloc[0]
    assert (row.field, row.players) == ("casual + random", 3)
    assert row.strength == pytest.approx(300 * np.mean(shares))


def test_every_spelling_names_the_same_field(write):
    for name in "a + b.py", "c++/b.py":
        write(name, "def bot(view, x=0):\n    return view.knowledge(events=0)")
    fields = ["casual+random", ["Casual", "random"], "casual + c++/b.py:bot(x='1 + 1')"]
    fields += ["casual  +  memory(events=0e+0)", [{"A + B": "casual"}, "random"]]
    found = {gl.match("sharp", [field], deals=20, jobs=1).strength[0] for field in fields}
    assert len(found) == 1
    assert gl.match("sharp", "a + b.py:bot", deals=1, jobs=1).players[0] == 2
    named = gl.match("steady", {"Weak": "casual"}, deals=1).iloc[0]
    assert (named.field, named.players) == ("Weak", 2)
    assert gl.match("sharp", "sharp + sharp", deals=1).field[0] == "sharp"


def test_a_mixed_field_is_stored_claimed_reported_and_replayed(no_figures):
    fields = ["casual + random", "random + casual", "memory(events=[2, 4]) + sharp"]
    claim = {"text": "x", "field": "Random+casual", "bot": "sharp", "above": 100}
    config = {"bots": ["steady", "sharp"], "field": fields, "deals": 50, "claim": claim}
    results = gl.run(config | {"name": "mixed"})
    assert results.comparisons.field.tolist() == results.config["field"]
    assert (len(results.config["field"]), results.claims.field.tolist()) == (4, [fields[1]])
    assert "copies of casual" not in results.report().read_text()
    stored = gl.replay(results, row=1, chair=2, deal=3)
    assert str(stored) == str(gl.replay("sharp", fields[0], chair=2, deal=3))


def test_an_environment_seats_a_mixed_field_clockwise():
    seen = []

    def watcher(view):
        seen.append(int(view.chair[0]))
        return view.legal

    batch = BatchEnv(4, field=["sharp", watcher])
    for own in range(3):
        seen.clear()
        step = batch.reset()
        while not step.done.all():
            step = batch.step(step.action_mask.argmax(axis=1))
        assert set(seen) == {(own + 2) % 3}
    assert BatchEnv(1, field="casual + sharp + random").players == 4


@pytest.mark.parametrize(
    ("args", "why"),
    [
        (["match", "sharp", "casual + random", "--players", 4], "players must be 3, not 4"),
        (["match", "sharp", "casual + "], "a bot on each side of +"),
        (["match", "sharp", "casual + shrap"], "did you mean 'sharp'"),
        (["match", "sharp", "+".join(["random"] * 6)], "not 7"),
        (["train", "--field", "casual + random", "--players", 3], "no mixed field"),
    ],
)
def test_mistakes(cli, args, why):
    ran = cli(*args)
    assert (ran.code, why in ran.err, ran.err.count("\n")) == (2, True, 1), ran.err

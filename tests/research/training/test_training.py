import json
from pathlib import Path

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.learned.bot import EXPERT
from gofish_lab.classic.bots.learned.feature_names import GROUPS
from gofish_lab.classic.bots.learned.network import Layers
from gofish_lab.classic.bots.learned.policy_file import read_policy
from gofish_lab.research.training.adam import Adam
from gofish_lab.research.training.gradient import backward, first_weights, forward
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.tournament.sums import MAX_DEALS


def test_the_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    weights = first_weights(rng)[0].astype(float)
    inputs, push, nudge = (
        rng.normal(size=(20, 48)),
        rng.normal(size=20),
        rng.normal(size=weights.shape),
    )

    def value(weights):
        net = Layers.of(weights)
        return push @ (forward(net, inputs)[-1] @ net.output)

    net = Layers.of(weights)
    slope = (backward(net, forward(net, inputs), push) * nudge).sum()
    assert (value(weights + 1e-7 * nudge) - value(weights)) / 1e-7 == pytest.approx(slope, rel=1e-3)


def test_training_learns_and_its_file_plays_as_measured(cli):
    found = cli("train", "--games", 50_000, "--deals", 3000, "--jobs", 1, "--format", "json").json
    assert found["rows"][0]["ci_low"] > 130  # Sharp gets 128.
    again = gl.match("learned(path=policy.json)", deals=3000, jobs=1)
    assert again.strength[0] == found["rows"][0]["strength"]
    assert Path("policy-curve.png").read_bytes().startswith(b"\x89PNG")
    assert TRAINING_DEALS > MAX_DEALS


def test_training_is_seeded_and_hides_what_it_is_told_to():
    def weights(seed, out, jobs=1):
        options = {"games": 400, "deals": 10, "without": "pond", "jobs": jobs}
        trained = gl.train("sharp", players=[2, 3], seed=seed, out=out, **options)
        assert trained.curve.games.tolist() == [400]
        return read_policy(Path(out))

    first = weights(1, "a.json")
    assert (first == weights(1, "b.json", jobs=2)).all()
    assert (first != weights(2, "c.json")).any()
    assert np.flatnonzero(~Layers.of(first).first.any(axis=1)).tolist() == list(GROUPS["pond"])


def test_training_never_overwrites_unasked(cli, write):
    path = write("policy.json", "precious")
    assert cli("train", "--games", 10).code == 2
    assert path.read_text() == "precious"


def test_training_goes_on_from_a_start(cli):
    """One update moves no weight by more than its rate, which is a tenth of the peak."""
    options = "--games", 40, "--deals", 2000, "--jobs", 1, "--format", "json"
    (found,) = cli("train", "--start", EXPERT, *options).json["rows"]
    moved = np.abs(read_policy(Path("policy.json")) - read_policy(EXPERT))
    assert 0 < moved.max() < 0.0011
    assert json.loads(Path("policy.json").read_text())["training"]["start"] == "expert.json"
    afresh = gl.train(out="afresh.json", games=40, deals=2000, jobs=1).summary
    assert found["ci_low"] > afresh.ci_high[0]
    assert cli("train", "--start", "absent.json", "--out", "never.json").code == 2


def test_adam_climbs_a_hill_by_steps_that_ignore_its_scale():
    top, weights = np.array([0.5, -0.3], np.float32), np.zeros(2, np.float32)
    adam = Adam(weights, 400)
    adam.step(np.float32([1000, 0.001]) * (top - weights))
    assert weights == pytest.approx([0.001, -0.001], rel=1e-3)
    for _ in range(399):
        adam.step(np.float32([1000, 0.001]) * (top - weights))
    assert weights == pytest.approx(top, abs=1e-3)

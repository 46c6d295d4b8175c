import json
from pathlib import Path

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.bots import learning
from gofish_lab.bots.features import GROUPS
from gofish_lab.bots.learned import EXPERT, read_policy
from gofish_lab.bots.network import Layers, score_asks
from gofish_lab.engine.streams import TRAINING_DEALS
from gofish_lab.tournament.sums import MAX_DEALS
from tests.positions import positions


def test_the_kernel_and_numpy_compute_the_same_network():
    weights = read_policy(EXPERT)
    for view, _ in positions("standard", 3, 10):
        scores, features = score_asks(weights, view, keep_features=True)
        net = Layers.of(weights)
        expected = learning._layers(net, features)[-1] @ net.output
        assert scores[scores > -np.inf] == pytest.approx(expected, abs=1e-3)


def test_the_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    weights = learning.first_weights(rng)[0].astype(float)
    inputs, push, nudge = (
        rng.normal(size=(20, 48)),
        rng.normal(size=20),
        rng.normal(size=weights.shape),
    )

    def value(weights):
        net = Layers.of(weights)
        return push @ (learning._layers(net, inputs)[-1] @ net.output)

    net = Layers.of(weights)
    slope = (learning._backward(net, learning._layers(net, inputs), push) * nudge).sum()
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


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data["weights"][3].__setitem__(0, 9.5), "checksum"),
        (lambda data: data["weights"].pop(), "shape"),
        (lambda data: data["weights"][0].pop(), "not a table"),
        (lambda data: data.update(format_version=2), "newer"),
        (lambda data: data.clear(), "not a policy"),
    ],
)
def test_a_damaged_or_mismatched_file_is_named(cli, write, change, message):
    data = json.loads(EXPERT.read_text())
    change(data)
    write("bad.json", json.dumps(data))
    ran = cli("match", "learned(path=bad.json)")
    assert ran.code == 2
    assert "bad.json" in ran.err
    assert message in ran.err


@pytest.mark.parametrize(
    "rules", ["pairs(ask=neighbour, empty_hand=out)", "openspiel(end=first_out, hand_size=1)"]
)
def test_expert_finishes_its_games_under_odd_rules(rules):
    found = gl.match("expert", "expert", players=[2, 6], rules=rules, deals=100, jobs=1)
    assert (found.stalled == 0).all()

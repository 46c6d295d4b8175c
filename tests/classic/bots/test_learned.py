"""The network, and the file that holds its weights."""

import json

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.learned import policy_file
from gofish_lab.classic.bots.learned.bot import EXPERT
from gofish_lab.classic.bots.learned.network import Layers, score_asks
from gofish_lab.classic.bots.learned.policy_file import policy_bytes, read_policy
from gofish_lab.research.training.gradient import forward
from tests.classic.positions import positions


def test_the_kernel_and_numpy_compute_the_same_network():
    weights = read_policy(EXPERT)
    for view, _ in positions("standard", 3, 10):
        scores, features = score_asks(weights, view, keep_features=True)
        net = Layers.of(weights)
        expected = forward(net, features)[-1] @ net.output
        assert scores[scores > -np.inf] == pytest.approx(expected, abs=1e-3)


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


def test_version_1_is_still_read_once_there_is_a_version_2(write, monkeypatch):
    weights = read_policy(EXPERT)
    monkeypatch.setattr(policy_file, "FORMAT_VERSION", 2)
    monkeypatch.setitem(policy_file.READERS, 2, lambda data, path: "as version 2")
    assert (read_policy(EXPERT) == weights).all()
    assert read_policy(write("new.json", policy_bytes(weights, {}).decode())) == "as version 2"

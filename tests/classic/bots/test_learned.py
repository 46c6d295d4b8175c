"""The network, and the file that holds its weights."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import chisquare

import gofish_lab as gl
from gofish_lab.classic.bots.learned import scoring
from gofish_lab.classic.bots.learned.bot import SHIPPED, bot_of
from gofish_lab.classic.bots.learned.feature_names import FEATURES, Feature
from gofish_lab.classic.bots.learned.network import Network
from gofish_lab.classic.bots.learned.policy_file import policy_bytes, read_policy
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.border import Border
from tests.classic.positions import ask, positions, stacked
from tests.processes import ROOT

EXPERT, SMALL = read_policy(SHIPPED["expert"]), ROOT / "tests/fixtures/self-play/policy.json"

pytestmark = pytest.mark.xdist_group("learned")


def noted(network, view):
    return scoring.score_asks(scoring.data_of(network, notes=65 * len(view)), view)


def test_the_kernel_weighs_asks_as_the_network_in_its_file_does():
    data = json.loads(SMALL.read_text())
    columns = [Feature[name.upper()] for name in data["features"]]
    first, second, output = map(np.array, data["weights"])
    network = read_policy(SMALL)._replace(temperature=100)  # Every ask is then likely.
    for view, _ in positions("standard", 3, 5):
        scores = bot_of(network._replace(temperature=0), "best")(view)
        notes = noted(network, view).notes
        hidden = np.maximum(notes[:, columns] @ first[:-1] + first[-1], 0)
        expected = np.maximum(hidden @ second[:-1] + second[-1], 0) @ output[:, 0]
        assert scores[scores > -np.inf] == pytest.approx(expected, abs=1e-3)


def test_both_kernels_agree_on_a_policy_of_version_1():
    wide = bot_of(Network(tuple(Feature), EXPERT.widened()), "wide")
    for view, _ in positions("pairs(end=first_out)", 4, 5):
        np.testing.assert_allclose(wide(view), gl.bot("expert")(view), atol=1e-3)


def test_a_mixed_strategy_follows_the_softmax_and_the_seed():
    deck = seat([None] * 3, Rules(), 0, [0]).tables.decks
    view = seat([None] * 3, Rules(), 0, np.arange(4000), decks=deck.repeat(4000, 0)).border.view()
    network = EXPERT._replace(version=2, temperature=4.0)
    chances = softmax(gl.bot("expert")(view[0]).ravel() / 4)
    scores, notes = noted(network, view)
    counts = np.bincount(scores.reshape(4000, -1).argmax(axis=1), minlength=39)
    assert chisquare(counts[chances > 0], 4000 * chances[chances > 0]).pvalue > 0.001
    own = notes[notes[:, scoring.GAME] == 7]
    assert own[:, scoring.CHANCE] == pytest.approx(chances[chances > 0], abs=1e-4)
    assert (own[:, scoring.IS_CHOSEN] == (scores[7][scores[7] > -np.inf] == scores[7].max())).all()
    np.testing.assert_array_equal(bot_of(network, "mixed")(view[5:9]), scores[5:9])


def test_the_extra_features_of_a_known_position():
    """Chair 0 shows three aces. Chair 1 then asks for a five, so it has no ace but by its draw."""
    tables = stacked("standard(hand_size=3)", [0, 0, 1], [0, 4, 5], [4, 6, 7], pond=[8, 9, 10])
    for target, rank in (1, 0), (2, 0), (0, 4), (0, 6):
        ask(tables, target, rank)
    view = Border(tables).view()
    notes = noted(EXPERT._replace(temperature=100), view).notes
    aces_of_next = dict(zip(Feature, notes[0, :FEATURES].tolist(), strict=True))
    pond, unseen = 41, 2  # Chair 1 may have an ace only as its draw, and so may chair 2.
    expected = {
        Feature.UNLOCATED: 0.4,
        Feature.ONE_UNLOCATED: 1,
        Feature.WHOLLY_SHOWN: 0,
        Feature.EXPOSED_CARDS: 3 * 0.2,
        Feature.TARGET_PASSED_TWO: 1,
        Feature.TARGET_PASSED_THREE: 0,
        Feature.TARGET_OPEN_CARDS: 0.2,
        Feature.PLAIN_EXPECTED_CARDS: 1 / (pond - 1 + unseen),
        Feature.OPPONENTS_ASKS: 2 / 12,
        Feature.OPPONENTS_HIT_RATE: 0,
        Feature.THREE_PLAYERS: 1,
    }
    assert {key: aces_of_next[key] for key in expected} == pytest.approx(expected, abs=1e-3)


def test_a_file_may_name_its_features_in_any_order(write):
    network = read_policy(SMALL)
    first = np.vstack([network.layers[0][-2::-1], network.layers[0][-1:]])
    turned = network._replace(features=network.features[::-1], layers=(first, *network.layers[1:]))
    write("turned.json", policy_bytes(turned, {}).decode())
    for ours, theirs in zip(
        read_policy(Path("turned.json")).widened(), network.widened(), strict=True
    ):
        np.testing.assert_array_equal(ours, theirs)


def test_the_fingerprint_covers_all_that_decides_an_ask():
    network = read_policy(SMALL)
    variants = (
        network,
        network._replace(temperature=0.25),
        network._replace(features=network.features[::-1]),
    )
    assert len({bot_of(each, "any").fingerprint for each in variants}) == 3


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        (SHIPPED["expert"], lambda data: data["weights"][3].__setitem__(0, 9.5), "checksum"),
        (SHIPPED["expert"], lambda data: data["weights"].pop(), "shape"),
        (SHIPPED["expert"], lambda data: data["weights"][0].pop(), "not a table"),
        (SMALL, lambda data: data.update(format_version=3), "newer"),
        (SMALL, lambda data: data.clear(), "not a policy"),
        (SMALL, lambda data: data["weights"][1][0].__setitem__(0, 9.5), "checksum"),
        (SMALL, lambda data: data["features"].reverse(), "checksum"),
        (SMALL, lambda data: data.pop("temperature"), "temperature must be"),
        (SMALL, lambda data: data["weights"].pop(), "three tables"),
        (SMALL, lambda data: data["features"].pop(), "shape"),
        (SMALL, lambda data: data["features"].__setitem__(0, "hand_sise"), "'hand_size'"),
        (SMALL, lambda data: data["features"].append("hand_size"), "different names"),
        (SMALL, lambda data: data.update(layers=[128, 32]), "up to 64 and 32"),
        (SMALL, lambda data: data.update(layers=None), "up to 64 and 32"),
        (SMALL, lambda data: data.update(temperature=-1), "temperature must be"),
        (SMALL, lambda data: data.update(temperature="hot"), "temperature must be"),
    ],
)
def test_a_damaged_or_mismatched_file_is_named(cli, write, file, change, message):
    data = json.loads(file.read_text())
    change(data)
    write("bad.json", json.dumps(data))
    ran = cli("match", "learned(path=bad.json)")
    assert (ran.code, "bad.json" in ran.err) == (2, True)
    assert message in ran.err


@pytest.mark.parametrize("bot", [*SHIPPED, "grandmaster"])
@pytest.mark.parametrize(
    "rules", ["pairs(ask=neighbour, empty_hand=out)", "openspiel(end=first_out, hand_size=1)"]
)
def test_shipped_policies_finish_their_games_under_odd_rules(bot, rules):
    found = gl.match(bot, bot, players=[2, 6], rules=rules, deals=100, jobs=1)
    assert (found.stalled == 0).all()

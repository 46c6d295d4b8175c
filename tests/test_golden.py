"""What release 0.1 played and scored. No script rewrites these fixtures, and nor may you."""

import hashlib
import itertools
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.learned.bot import bot_of
from gofish_lab.classic.bots.learned.feature_names import Feature
from gofish_lab.classic.bots.learned.policy_file import read_policy
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.env import BatchEnv
from gofish_lab.loading.finding import fingerprinter_of
from gofish_lab.tournament.arenas import arena
from gofish_lab.tournament.cell import Cell
from tests.processes import ROOT

FIXTURES = ROOT / "tests/fixtures"
POLICY, GOLDEN = FIXTURES / "v1/policy.json", FIXTURES / "v1/golden"
CONFIGS = sorted(FIXTURES.glob("*/golden/*.toml"))
TABLES = [
    (2, "standard"),
    (4, "standard(refill_mid_turn=false)"),
    (5, "pairs(empty_hand=out, hand_size=2)"),
    (3, "pairs(hit_keeps_turn=false, lucky_draw_keeps_turn=true, end=first_out)"),
]


def cell_keys(folder):
    return [c["key"] for c in json.loads((folder / "manifest.json").read_text())["study"]["cells"]]


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.stem)
def test_built_in_bots_play_the_same_games_under_the_same_keys(config):
    found, golden = gl.run(config, jobs=1), gl.load(config.with_suffix(""))
    pd.testing.assert_frame_equal(found.games[golden.games.columns], golden.games, check_exact=True)
    assert cell_keys(found.path) == cell_keys(golden.path)


@pytest.mark.parametrize("game", ["classic", "quantum"])
def test_every_built_in_bot_has_golden_games(game):
    stored = (gl.load(config.with_suffix("")).config for config in CONFIGS)
    pinned = {bot.partition("(")[0] for c in stored if c["game"] == game for bot in c["bots"]}
    assert pinned == {usage.partition("(")[0] for usage in arena(game).BUILT_IN}


@pytest.mark.parametrize(
    ("bots", "order", "mode", "key"),
    [
        (("sharp", "random"), (0, 1, 1), "field", "aa422eee59377235"),
        (("sharp",), (0, 0), "all", "a47a5817a92cac9a"),
        (("Zoë's \"bots\"\\a.py:go(k='\t')", "研究"), (0, 1), "rotations", "1f6d8631b776a153"),
    ],
)
def test_the_key_of_a_cell(bots, order, mode, key):
    fingerprints = ["0123456789abcdef", ""][: len(bots)]
    for whole, text in (int, str), (np.int64, np.str_):
        names, seats = tuple(map(text, bots)), tuple(map(whole, order))
        cell = Cell("", text("classic"), text("pairs"), whole(2**62), names, seats, text(mode))
        assert cell.key_for(map(text, fingerprints)) == key


def fixed_views():
    """Every seventh position of some games in which each ask is drawn from the view's stream."""
    for players, rules in TABLES:
        batch = BatchEnv(2, players, rules, seed=3)
        step, asks = batch.reset(), 0
        while not step.done.all():
            if asks % 7 == 0:
                yield step.view[~step.done]
            step = batch.step((step.view.random(13 * players) * step.action_mask).argmax(axis=1))
            asks += 1


def legal_scores(policy, views):
    return np.concatenate([policy(view)[view.legal] for view in views])


def test_a_version_1_policy_scores_as_it_did():
    policy = resolve_bot(f"learned(path='{POLICY}')", Path()).start()
    golden = np.loadtxt(GOLDEN / "policy-scores.txt")
    np.testing.assert_allclose(legal_scores(policy, fixed_views()), golden, atol=1e-5)


def test_those_scores_depend_on_every_feature_that_can_matter():
    """The one left is always 0: the table cannot know a player to lack a rank that they hold."""
    views, golden = list(fixed_views()), np.loadtxt(GOLDEN / "policy-scores.txt")

    def is_missed(feature):
        network = read_policy(POLICY)
        network.layers[0][feature] = 0
        scores = legal_scores(bot_of(network, "blind"), views)
        return np.allclose(scores, golden, atol=1e-3)

    assert list(filter(is_missed, read_policy(POLICY).features)) == [Feature.KNOWN_TO_LACK]


def test_an_object_that_holds_a_bot_keeps_its_fingerprint():
    holder = [gl.limit("counter", events=3), gl.limit("expert", turns=1)]
    assert fingerprinter_of(holder).fingerprint == "b1abab756620eeaa"


def test_code_that_calls_limit_keeps_its_fingerprint():
    assert fingerprinter_of([gl.limit]).fingerprint == "838dd7cac7be3fd1"


def test_an_object_that_holds_rules_keeps_its_fingerprint():
    assert fingerprinter_of([Rules(book_size=2)]).fingerprint == "b25032de11ab237f"
    both = [Rules(), Rules(refill_at_once=True)]
    assert list(map(vars, pickle.loads(pickle.dumps(both)))) == list(map(vars, both))
    assert len({fingerprinter_of([rules]).fingerprint for rules in both}) == 2


def test_no_later_preset_respells_a_released_rule_set():
    """The digest is of that release's spellings, under which its results are stored."""
    switches = {
        "book_size": (4, 2),
        "hand_size": (None, 7),
        **dict.fromkeys(("hit_keeps_turn", "lucky_draw_keeps_turn"), (True, False)),
        **dict.fromkeys(("ask_empty_hands", "refill_mid_turn"), (True, False)),
        "ask": ("anyone", "neighbour"),
        "empty_hand": ("draw", "out"),
        "end": ("all_books", "pond_empty", "first_out"),
    }
    every = (dict(zip(switches, v, strict=True)) for v in itertools.product(*switches.values()))
    spellings = "\n".join(str(Rules(**chosen)) for chosen in every)
    assert hashlib.sha256(spellings.encode()).hexdigest()[:16] == "b693de6a064b551e"

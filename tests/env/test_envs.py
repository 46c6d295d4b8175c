import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import gofish_lab as gl
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.env import BatchEnv, as_bot, env
from gofish_lab.simd.streams import TRAINING_DEALS
from tests.classic import model


@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize(
    ("players", "rules"),
    [(2, "standard"), (5, "pairs(end=first_out, hand_size=2)"), (3, "australian(ranks=8)")],
)
def test_pettingzoos_own_checks(players, rules):
    api_test(env(players, rules, render_mode="ansi"), num_cycles=300)
    seed_test(lambda: env(players, rules))


def test_self_play_follows_the_model_and_pays_once():
    batch, rng = BatchEnv(6, players=3, seed=2), np.random.default_rng(0)
    step, paid = batch.reset(), 0
    games = [model.Game(Rules(), 3, model.shuffled(2, TRAINING_DEALS + n)) for n in range(6)]
    while not step.done.all():
        actions = (rng.random(step.action_mask.shape) * step.action_mask).argmax(axis=1)
        for game, action, chair, seen in zip(
            games, actions, step.chair, step.observation, strict=True
        ):
            if game.mover is not None:
                assert (chair, (4 * seen[:13]).tolist()) == (
                    game.mover,
                    model.grid(game.hands)[chair],
                )
                game.ask((chair + action // 13) % 3, action % 13)
        step = batch.step(actions)
        paid += step.reward
    assert paid + batch.step(actions).reward == pytest.approx(np.array([g.shares() for g in games]))


def recall(observations):
    return observations[:, 13 : 13 + 39]


def test_a_policy_is_as_strong_in_the_env_as_in_a_tournament():
    batch, rng, shares = BatchEnv(1000, players=3, field="random"), np.random.default_rng(0), []
    for chair in range(3):
        step, paid = batch.reset(), 0
        while not step.done.all():
            assert (step.chair == chair).all()
            scores = recall(step.observation) + rng.random((1000, 39))
            step = batch.step(np.where(step.action_mask, scores, -9).argmax(axis=1))
            paid += step.reward
        shares.append(paid)
    row = gl.match(as_bot(recall), players=3, baseline="sharp", deals=3000, jobs=1).iloc[0]
    assert row.difference == 0
    assert 300 * np.mean(shares) == pytest.approx(row.strength, abs=8)


@pytest.mark.parametrize("actions", [[0], [-13], [26], [13.0], [13, 14]])
def test_an_illegal_action_is_an_error(actions):
    batch = BatchEnv(1)
    batch.reset()
    with pytest.raises(gl.UsageError):
        batch.step(actions)


@pytest.mark.parametrize(
    ("method", "args"),
    [("step", [13]), ("last", []), ("observe", ["player_0"]), ("agent_iter", [])],
)
def test_pettingzoo_before_a_reset(method, args):
    with pytest.raises(gl.UsageError, match=rf"call reset\(\) before {method}"):
        getattr(env(), method)(*args)

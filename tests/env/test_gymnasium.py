import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics

import gofish_lab as gl
from gofish_lab.env import BatchEnv, env

NAME = "gofish_lab.env:GoFish-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [{}, {"field": "casual + sharp"}, {"players": 5, "rules": "pairs(end=first_out, hand_size=2)"}],
)
def test_gymnasiums_own_checks(options):
    check_env(gymnasium.make(NAME, render_mode="ansi", **options).unwrapped)


def test_it_plays_for_a_library_that_asks_for_pixels_and_never_looks():
    with pytest.warns(UserWarning, match="rgb_array"):
        table = gymnasium.make(NAME, render_mode="rgb_array")
    table.step(table.action_space.sample(table.reset(seed=0)[1]["action_mask"]))
    with pytest.raises(gl.UsageError, match="must be 'ansi'"):
        table.unwrapped.render()


def test_the_vector_environment_keeps_gymnasiums_contract():
    """Gymnasium has no checker for these, so it is held against Gymnasium's own over one game."""
    ours, theirs = (
        RecordEpisodeStatistics(gymnasium.make_vec(NAME, 1, mode, players=3))
        for mode in (None, "sync")
    )
    assert type(ours.unwrapped).__name__ == "GoFishVectorEnv"
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    assert data_equivalence(ours.reset(seed=4), theirs.reset(seed=4))
    for n in range(90):
        actions = np.array([n % 39])  # Most are illegal.
        found, expected = ours.step(actions), theirs.step(actions)
        for info in found[4], expected[4]:
            info.pop("episode", None)
        assert data_equivalence(found, expected)
    assert list(ours.return_queue) == list(theirs.return_queue) != []
    NormalizeObservation(ours).step(actions)


class Grudge:
    """It keeps notes by game, as a bot may only if no game is dealt into its batch."""

    def __call__(self, view):
        self.turns = getattr(self, "turns", np.zeros(view.batch_size))
        assert (view.turn >= self.turns[view.index]).all()
        self.turns[view.index] = view.turn
        return view.knowledge()


@pytest.mark.parametrize("rules", ["standard", "pairs(end=first_out, hand_size=2)"])
def test_restarted_games_are_those_of_batch_env(rules):
    batch, expected = BatchEnv(5, 3, rules, field=Grudge, seed=6), {}
    for _ in range(200):
        step = batch.reset()
        first, live, paid, asks = step.observation, ~step.done, 0, 0
        while not step.done.all():
            asks, step = asks + ~step.done, batch.step(step.action_mask.argmax(axis=1))
            paid += step.reward
        for n in np.flatnonzero(live):
            expected[first[n].tobytes() + step.observation[n].tobytes()] = paid[n], asks[n]
        if len(expected) > 40:
            break

    vector = gymnasium.make_vec(NAME, 5, players=3, rules=rules, field=Grudge)
    first, _ = vector.reset(seed=6)
    found, asks, was_over = {}, np.zeros(5), np.zeros(5, bool)
    while len(found) < 20:
        masks = vector.action_masks()
        assert masks.dtype == bool and masks[was_over].all()
        seen, rewards, ended, stalled, info = vector.step(masks.argmax(axis=1))
        assert seen in vector.observation_space and not (info["illegal"] | stalled).any()
        first[was_over], asks = seen[was_over], (asks + 1) * ~was_over
        assert not rewards[~ended].any()
        for n in np.flatnonzero(was_over := ended):
            found[first[n].tobytes() + seen[n].tobytes()] = np.float32(rewards[n]), asks[n]
    assert found.items() <= expected.items()


def test_a_stalled_game_is_a_truncation():
    def stubborn(view):
        return -view.deduction().chance

    table = gymnasium.make(NAME, players=3, field=stubborn, rules="standard(hand_size=17)")
    seen, _ = table.reset(seed=0)
    ended = stalled = False
    while not (ended or stalled):
        scores = np.where(table.unwrapped.action_masks(), -seen[13:52], -9)
        seen, _, ended, stalled, _ = table.step(scores.argmax())
    assert (ended, stalled) == (False, True)
    with pytest.raises(gl.UsageError, match="call reset"):
        table.step(13)


def test_an_illegal_action_is_flagged_and_one_outside_the_space_is_refused(caplog):
    table = gymnasium.make(NAME)
    table.reset(seed=0)
    assert [table.step(0)[4]["illegal"] for _ in range(2)] == [True, True]
    assert caplog.text.count("illegal action") == 1
    for action in 26, -1, 1.5:
        with pytest.raises(gl.UsageError):
            table.unwrapped.step(action)


def test_a_loop_over_seeds_takes_each_chair_in_turn():
    chairs = []

    def field(view):
        chairs[-1] -= set(view.chair.tolist())
        return view.knowledge()

    table = gymnasium.make(NAME, players=3, field=field)
    for seed in range(4):
        chairs.append({0, 1, 2})
        (_, info), ended = table.reset(seed=seed), False
        while not ended:
            _, _, ended, _, info = table.step(info["action_mask"].argmax())
    assert chairs == [{0}, {1}, {2}, {0}]


def test_unseeded_environments_deal_different_games():
    def pettingzoo(original=env(6)):  # noqa: B008
        (table := copy.deepcopy(original)).reset()
        return [table.observe(agent)["observation"] for agent in table.agents]

    def single():
        table = gymnasium.make(NAME)
        return [table.reset()[0] for _ in range(4)]

    def vector():
        return gymnasium.make_vec(NAME, 4).reset()[0]

    def batch(**seed):
        return BatchEnv(4, **seed).reset().observation

    for deal in pettingzoo, single, vector, lambda: batch(seed=None):
        assert not np.array_equal(deal(), deal())
    assert np.array_equal(batch(), batch(seed=0))


@pytest.mark.parametrize("seed", [None, 7])
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_np_random_seed_is_the_seed_that_dealt(make, seed):
    table = make(NAME)
    first, _ = table.reset(seed=seed)
    dealt_by = table.unwrapped.np_random_seed
    assert seed in (None, dealt_by)
    assert np.array_equal(make(NAME).reset(seed=dealt_by)[0], first)
    table.reset()
    assert table.unwrapped.np_random_seed == dealt_by


def test_max_episode_steps_truncates_as_gymnasiums_own_wrapper_does():
    ours, theirs = (
        gymnasium.make_vec(NAME, 1, mode, max_episode_steps=3) for mode in (None, "sync")
    )
    assert data_equivalence(ours.reset(seed=4), theirs.reset(seed=4))
    truncations = []
    for _ in range(12):
        actions = ours.action_masks().argmax(axis=1)
        found, expected = ours.step(actions), theirs.step(actions)
        assert data_equivalence(found[:4], expected[:4])
        truncations.append(found[3][0])
    assert truncations == [False, False, True, False] * 3

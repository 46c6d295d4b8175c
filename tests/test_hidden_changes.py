"""A bot that changes where no fingerprint can see it is never mixed with its former self."""

import shutil
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.experiment.changes import has_play_changed
from gofish_lab.research import exploiting
from gofish_lab.research.training import learner, trainer
from gofish_lab.research.tuning import candidates, tuner
from gofish_lab.stats.changes import plainly_differ
from gofish_lab.stats.intervals import from_moments
from tests.research.training.test_training import stop_after

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_curves")]

MOODY = """
    import os
    import numpy as np

    def bot(view, trust=0.5):
        return float(os.environ["MOOD"]) * trust * view.knowledge()

    def unseeded(view, trust=0.5):
        return bot(view, trust) + np.random.default_rng().random(view.legal.shape) / 1000
"""


@pytest.fixture(autouse=True)
def mood(write, monkeypatch):
    write("mine.py", MOODY)
    monkeypatch.setenv("MOOD", "1")
    return lambda value: monkeypatch.setenv("MOOD", str(value))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def tuning(bot):
    return f"tune {bot} --players 3 --range trust=-1:1 --games 15000 --deals 60 --jobs 1 --out s"


@pytest.mark.parametrize("bot", ["mine.py:bot", "mine.py:unseeded"])
@pytest.mark.parametrize("state", ["finished", "without its result", "stopped"])
def test_a_stored_search(cli, monkeypatch, mood, bot, state):
    def stopping(plan, workers, values, generation, *rest):
        if generation == 1:
            raise KeyboardInterrupt
        return candidates.play_candidates(plan, workers, values, generation, *rest)

    command = tuning(bot).split()
    with monkeypatch.context() as patch:
        if state == "stopped":
            patch.setattr(tuner, "play_candidates", stopping)
        assert cli(*command).code == (130 if state == "stopped" else 0)
    if state == "without its result":
        shutil.rmtree("s/result")
    stored = contents("s")
    mood(-1)
    ran = cli(*command)
    assert (ran.code, f"{bot} does not play as it did" in ran.err, contents("s")) == (
        2,
        True,
        stored,
    )
    mood(1)
    again = cli(*command)
    assert (again.code, "cannot be seen" in again.err) == (0, bot == "mine.py:unseeded")
    mood(-1)
    assert cli(*command, "--force").code == 0
    assert contents("s")[Path("s/tuning.json")] != stored[Path("s/tuning.json")]


@pytest.mark.xdist_group("learned")
@pytest.mark.parametrize("command", ["train --field mine.py:bot", "exploit mine.py:bot"])
def test_a_checkpoint(cli, monkeypatch, mood, command):
    monkeypatch.setattr(exploiting, "_LEAST_TRIAL", 60)
    monkeypatch.setattr(learner, "_BATCH_GAMES", 4)
    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_SAVES", 0)
    command = *command.split(), "--players", 3, "--games", 200, "--deals", 10, "--jobs", 1
    stop_after(monkeypatch, 2)
    assert cli(*command).code == 130
    mood(-1)
    ran = cli(*command)
    assert (ran.code, "holds another training" in ran.err) == (2, True)
    assert "now plays differently" in ran.err
    mood(1)
    assert "Resuming" in cli(*command).err


@pytest.mark.xdist_group("learned")
def test_an_unseeded_field_is_warned_of_though_its_strength_repeats(cli, monkeypatch):
    monkeypatch.setattr(learner, "_BATCH_GAMES", 4)
    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(trainer, "strengths_of", lambda *_: [from_moments(1, 1, 1, 100, 200)])
    command = "train", "--field", "mine.py:unseeded", "--games", 200, "--deals", 5, "--jobs", 1
    stop_after(monkeypatch, 2)
    assert cli(*command).code == 130
    ran = cli(*command)
    assert (ran.code, "cannot be seen" in ran.err) == (0, True)


def study(deals, bot="mine.py:unseeded"):
    return gl.run({"name": "a", "bots": bot, "players": 3, "deals": deals}, jobs=1)


def test_a_replay_of_stored_results(mood, caplog):
    results = study(20, ["mine.py:bot", "mine.py:unseeded"])
    gl.replay(results, row=0)
    assert "not the game that was counted" not in caplog.text
    gl.replay(results, row=1)
    assert "not the game that was counted" in caplog.text
    mood(-1)
    with pytest.raises(gl.UsageError, match="now come out differently"):
        gl.replay(results, row=0)


def test_an_unseeded_bot_is_extended_with_a_warning_each_time(caplog):
    study(100)
    assert "cannot be seen" not in caplog.text
    assert [study(deals).summary.deals[0] for deals in (200, 300, 300)] == [200, 300, 300]
    assert caplog.text.count("cannot be seen") == 3


@pytest.mark.parametrize("replayed", [128, 1], ids=["by the replay", "by the new deals"])
def test_an_unseeded_bots_unlike_deals_are_not_merged(monkeypatch, mood, replayed):
    monkeypatch.setattr("gofish_lab.experiment.changes.REPLAYED_DEALS", replayed)
    before = study(100).summary
    mood(0)
    for _ in range(2):
        with pytest.raises(gl.UsageError, match="plainly differ from new ones"):
            study(200)
    assert gl.load("results/a").summary.equals(before)
    mood(1)
    assert study(200).summary.strength[0] > 200


@pytest.mark.parametrize(("chance", "sizes"), [(0.8, (10, 10)), (0.02, (30, 500)), (0.3, (99, 99))])
def test_samples_of_one_bot_do_not_plainly_differ(chance, sizes):
    def sample(size):
        wins = rng.binomial(3, chance, size)
        return from_moments(size, int(wins.sum()), int((wins**2).sum()), 100, 300)

    rng = np.random.default_rng(0)
    assert not any(plainly_differ(*map(sample, sizes)) for _ in range(3000))


@pytest.mark.parametrize(("stored", "has_changed"), [(100 / 208, False), (100, True)])
def test_a_replay_with_no_wins_differs_from_many_wins_but_not_from_one(stored, has_changed):
    workers = mock.Mock()
    workers.monitor.users = ("mine",)
    replays = iter([[from_moments(208, wins, wins, 100, 300)] for wins in (0, 2)])
    assert has_play_changed([stored], lambda: next(replays), [], workers) == has_changed

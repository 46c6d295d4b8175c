import json
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.learned.bot import SHIPPED, bot_of
from gofish_lab.classic.bots.learned.feature_names import GROUPS, Feature
from gofish_lab.classic.bots.learned.grandmaster import file_for
from gofish_lab.classic.bots.learned.network import flat
from gofish_lab.classic.bots.learned.policy_file import read_policy
from gofish_lab.research.training import learner, trainer
from gofish_lab.research.training.batch import BatchResult
from gofish_lab.research.training.learner import Learner, Recipe
from gofish_lab.research.training.schedule import TableSchedule
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.tournament.sums import MAX_DEALS
from tests.processes import ROOT, command_with, started, wait_for

pytestmark = pytest.mark.xdist_group("learned")

QUICK = "--deals", 10, "--jobs", 1


def weights(name="policy.json"):
    return flat(read_policy(Path(name)).widened())


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(learner, "_BATCH_GAMES", 4)
    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_SAVES", 0)


def stop_after(monkeypatch, updates):
    """Ctrl-C comes when an update is all but done."""
    learn = Learner.learn

    def interrupted(self, *args):
        learn(self, *args)
        if self.done == updates + 1:
            monkeypatch.setattr(Learner, "learn", learn)
            raise KeyboardInterrupt

    monkeypatch.setattr(Learner, "learn", interrupted)


@pytest.mark.slow
def test_training_learns_and_its_file_plays_as_measured(cli, monkeypatch):
    monkeypatch.setattr(learner, "_BATCH_GAMES", 64)
    found = cli("train", "--games", 10_000, "--deals", 3000, "--jobs", 1, "--format", "json").json
    assert found["rows"][0]["ci_low"] > 130  # Sharp gets 128.
    again = gl.match("learned(path=policy.json)", deals=3000, jobs=1)
    assert again.strength[0] == found["rows"][0]["strength"]
    assert Path("policy-curve.png").read_bytes().startswith(b"\x89PNG")
    written = sorted(path.name for path in Path().iterdir())
    assert written == ["policy-curve.png", "policy.json", "policy.json.record"]


def test_the_curve_weighs_tables_equally_however_often_they_are_met(small_batches):
    pupil = Learner(
        TableSchedule.of("sharp", [2, 2, 2, 4], "standard", 0), 1600, None, [], Recipe()
    )
    always_wins = BatchResult([np.zeros_like(layer) for layer in pupil.arrays()[:6]], share=1.0)
    while pupil.done < pupil.updates:
        batches = pupil.next_batches()
        pupil.learn(batches, [always_wins] * len(batches))
    assert pupil.curve() == [(games, (200 + 400) / 2) for games in range(32, 1601, 32)]


@pytest.mark.slow
@pytest.mark.usefixtures("no_curves")
def test_the_dashed_line_counts_expert_again_where_it_stands_in_for_self(small_batches):
    found = gl.train(["self", "expert", "random"], games=320, deals=50, jobs=1, out="policy.json")
    ax, strength = found.plot().axes[0], found.summary.set_index("field").strength
    assert ax.get_title() == "Learning curve, the mean of 3 tables"
    assert ax.lines[1].get_ydata()[0] == pytest.approx((2 * strength.expert + strength.random) / 3)


@pytest.mark.usefixtures("no_curves")
def test_the_dashed_line_leaves_out_the_tables_that_the_curve_does(small_batches):
    field, sizes = {"A label": "sharp"}, [2, 3, 4, 5, 6]
    found = gl.train(field, players=sizes, games=4, deals=20, jobs=1, out="policy.json")
    pupil = Learner(TableSchedule.of(field, sizes, "standard", 0), 4, None, [], Recipe())
    met = {span.cell.players for _, span in pupil.next_batches()}  # four batches, so not all
    expected = found.summary.strength[found.summary.players.isin(met)].mean()
    assert found.plot().axes[0].lines[1].get_ydata()[0] == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.usefixtures("no_curves")
def test_training_is_seeded_and_hides_what_it_is_told_to(small_batches):
    def trained(seed, out, jobs=1):
        options = {"games": 192, "deals": 10, "without": "pond", "jobs": jobs, "temperature": 0.5}
        found = gl.train(["sharp", "self"], players=[2, 3], seed=seed, out=out, **options)
        assert found.curve.games.iloc[-1] == 192
        assert found.summary.field.tolist() == ["sharp", "sharp", "expert", "expert"]
        return weights(out)

    first = trained(1, "a.json")
    assert (first == trained(1, "b.json", jobs=2)).all()
    assert (first != trained(2, "c.json")).any()
    network = read_policy(Path("a.json"))
    assert (set(Feature) - set(network.features), network.temperature) == ({*GROUPS["pond"]}, 0.5)


def test_self_play_meets_the_learner_and_its_past_on_unseen_deals(small_batches):
    schedule = TableSchedule.of(["self", "SELF", "self", "sharp"], 3, "standard", 0)
    pupil, history, batches = Learner(schedule, 16 * 96, None, [], Recipe()), [], []
    while pupil.done < pupil.updates:
        history.append(flat(pupil.network().layers).tobytes())
        spans = pupil.next_batches()
        batches += [(pupil.done, span) for _, span in spans]
        noise = [np.ones_like(array) for array in pupil.arrays()[:6]]
        pupil.learn(spans, [learner.BatchResult(noise, 0.3)] * len(spans))
    own = [(done, span.job) for done, span in batches if span.cell.bots[-1] == "self"]
    assert len(own) / len(batches) == pytest.approx(3 / 4, abs=0.06)
    past = [(done, job.snapshot) for done, job in own if job.chair is not None]
    assert len(past) / len(own) == pytest.approx(Recipe().past_share, abs=0.07)
    ages = [done - history.index(flat(old.layers).tobytes()) for done, old in past]
    assert min(ages) >= 0 and max(ages) > 20
    deals = sorted(deal for _, span in batches for deal in range(span.first, span.end))
    assert deals == list(range(TRAINING_DEALS, TRAINING_DEALS + 16 * 96))
    assert TRAINING_DEALS > MAX_DEALS


@pytest.mark.slow
@pytest.mark.usefixtures("no_curves")
def test_ctrl_c_loses_only_the_update_under_way(cli, monkeypatch, small_batches):
    command = "train", "--field", "self", "--field", "casual", "--games", 400, *QUICK
    cli(*command, "--out", "whole.json")
    stop_after(monkeypatch, 12)
    ran = cli(*command)
    assert (ran.code, "goes on from policy.json.checkpoint" in ran.err) == (130, True)
    other = cli(*command, "--seed", 1)
    assert (other.code, "seed was 0 and is now 1" in other.err) == (2, True)
    assert "48% done" in cli(*command).err
    assert Path("policy.json").read_bytes() == Path("whole.json").read_bytes()
    assert not Path("policy.json.checkpoint").exists()


@pytest.mark.usefixtures("no_curves")
def test_a_policy_trained_in_place_is_not_trained_again_after_ctrl_c(cli, monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    shutil.copy(SHIPPED["expert"], "policy.json")
    command = "train", "--start", "policy.json", "--force", "--games", 40, *QUICK
    with monkeypatch.context() as patch:
        patch.setattr("gofish_lab.api.train.play_plan", interrupt)
        assert cli(*command).code == 130
    trained = Path("policy.json").read_bytes()
    assert "100% done" in cli(*command).err
    assert Path("policy.json").read_bytes() == trained != SHIPPED["expert"].read_bytes()


@pytest.mark.slow
def test_a_training_keeps_others_out_until_it_is_killed_and_then_goes_on(cli):
    assert trainer._SECONDS_BETWEEN_SAVES <= 5  # noqa: SLF001 - as the docs say; here it is shorter
    command = "train", "--games", 1e9, *QUICK
    saving_soon = command_with(trainer.__name__, _SECONDS_BETWEEN_SAVES=0.2)
    with started(*command, program=saving_soon) as process:
        wait_for(Path("policy.json.checkpoint").exists)
        assert "another run is writing to policy.json" in cli(*command, "--force").err
        process.send_signal(signal.SIGKILL)
    with started(*command) as process:
        assert "Resuming policy.json.checkpoint" in process.stderr.readline()


@pytest.mark.usefixtures("no_curves")
def test_a_checkpoint_is_refused_once_the_fields_data_has_changed(
    cli, write, monkeypatch, small_batches
):
    write("mine.py", "def bot(view):\n    return int(open('n.txt').read()) * view.knowledge()")
    command = "train", "--field", "mine.py:bot", "--games", 48, *QUICK
    write("n.txt", "1")
    stop_after(monkeypatch, 1)
    assert cli(*command).code == 130
    write("n.txt", "-1")
    assert "n.txt" in cli(*command).err
    forced = cli(*command, "--force")
    assert (forced.code, "Starting afresh" in forced.err) == (0, True)


@pytest.mark.parametrize("size", [0, 3, 5000])
def test_a_damaged_checkpoint_is_named(cli, size):
    stored = ROOT / "tests/fixtures/self-play/policy.json.checkpoint"
    Path("policy.json.checkpoint").write_bytes(stored.read_bytes()[:size])
    ran = cli("train", "--games", 10, *QUICK)
    assert (ran.code, "policy.json.checkpoint is damaged" in ran.err) == (2, True)


def test_a_stored_checkpoint_goes_on(cli):
    shutil.copy(ROOT / "tests/fixtures/self-play/policy.json.checkpoint", ".")
    ran = cli("train", "--field", "self", "--games", 2048, *QUICK)
    assert (ran.code, "50% done" in ran.err) == (0, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "policy.json exists"),
        (["--out", "."], "exists"),
        (["--force", "--start", "absent.json"], "absent.json"),
        (["--force", "--start", "sharp"], "expert, master or grandmaster"),
        (["--force", "--start", "grandmaster", "--players", "2,3"], "for each table size"),
        (["--force", "--field", "self + sharp"], "no mixed field"),
        (["--force", "--temperature", "nan"], "temperature must be"),
        (["--force", "--without", "pnod"], "'pond'"),
        (["--force", "--field", "selff"], "unknown bot"),
    ],
)
def test_a_mistake_is_refused_before_any_game(cli, write, options, message):
    path = write("policy.json", "precious")
    ran = cli("train", "--games", 1e9, *options)
    assert (ran.code, message in ran.err, path.read_text()) == (2, True, "precious")


@pytest.mark.parametrize("start", [SHIPPED["expert"], "master"])
@pytest.mark.usefixtures("no_curves")
def test_training_goes_on_from_a_start(cli, start):
    """One update, at the start of the warm-up, hardly moves the scores."""
    cli("train", "--start", start, "--games", 40, *QUICK)
    name = Path(start).stem
    view = gl.replay("sharp", players=3).view(9)
    before = learner_scores(read_policy(SHIPPED[name]), view)
    after = learner_scores(read_policy(Path("policy.json")), view)
    assert 0 < np.abs(after - before).max() < 0.1 * np.ptp(before)
    assert json.loads(Path("policy.json").read_text())["training"]["start"] == Path(start).name


@pytest.mark.usefixtures("no_curves")
def test_training_goes_on_from_grandmasters_policy_for_that_table(cli):
    cli("train", "--start", "Grandmaster", "--players", 3, "--games", 40, *QUICK)
    trained = read_policy(Path("policy.json")).layers[0]
    moved = {n: np.abs(trained - read_policy(file_for(n)).layers[0]).mean() for n in (2, 3, 4)}
    assert 10 * moved[3] < min(moved[2], moved[4])


def test_names_that_differ_after_a_dot_get_a_curve_each(cli):
    for name in "mine.v1", "mine.v2":
        cli("train", "--out", name, "--games", 4, *QUICK)
    assert sorted(map(str, Path().glob("*.png"))) == ["mine.v1-curve.png", "mine.v2-curve.png"]


def learner_scores(network, view):
    scores = bot_of(network._replace(temperature=0), "any")(view)[view.legal]
    return scores - scores.mean()

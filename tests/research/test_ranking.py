import itertools

import choix
import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.base.outcomes import WIN
from gofish_lab.classic import arena
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.tournament import pools
from tests.classic import model

LADDER = ["random", "casual", "steady", "sharp"]
WINDOWS = [f"memory(events={n})" for n in (0, 2, 4, 8, 16)]
# From independent prototypes, to ±0.3.
PROTOTYPES = {
    2: (85.2, 89.0, 112.5, 113.3),
    3: (31.3, 85.2, 140.8, 142.6),
    4: (13.5, 73.0, 155.8, 157.7),
}


@pytest.fixture
def sampling(monkeypatch):
    """Call it to make even a small pool play a sample."""

    def start():
        monkeypatch.setattr(pools, "_MOST_SEATINGS", 1)
        monkeypatch.setattr(pools, "_SAMPLE", 100)
        pools.pool_tables.cache_clear()

    yield start
    pools.pool_tables.cache_clear()


def covered(runs, truth, column, low, high):
    rows = pd.concat(runs)
    true = rows.bot.map(truth.set_index("bot")[column])
    return ((rows[low] <= true) & (true <= rows[high])).mean()


@pytest.mark.parametrize(("players", "deals"), [(2, 30_000), (3, 8000), (4, 2000)])
def test_pool_strengths_match_independent_prototypes(players, deals):
    found = gl.rank(LADDER, players=players, deals=deals).summary
    gaps = found.strength.to_numpy() - PROTOTYPES[players]
    assert (abs(gaps) < 3.5 * np.hypot(found.std_error, 0.15)).all()
    assert found.strength.mean() == pytest.approx(100)


def test_every_figure_is_the_models_games_summed_by_hand():
    bots, memories = ["random", "casual", "sharp"], [{"events": 0}, {"events": 6}, {}]
    seatings = sorted(itertools.product(range(3), repeat=3), key=lambda s: (sorted(s), s))
    places = pd.DataFrame(
        (bots[bot], {bots[b] for b in seating[:n] + seating[n + 1 :]}, 300 * game.shares()[n])
        for number, seating in enumerate(seatings)
        for deal in range(4)
        for game in [model.play(Rules(), [memories[bot] for bot in seating], 5, deal, number)]
        for n, bot in enumerate(seating)
    ).set_axis(["bot", "others", "strength"], axis=1)
    alike = places[places.others.map(len) == 1]
    fields = alike.groupby(["bot", alike.others.map(min)]).strength.mean().astype(float)

    found = gl.rank(bots, players=3, deals=4, seed=5)
    ratings = found.ratings.set_index("bot")
    expected = places.groupby("bot").strength.mean().astype(float).to_dict()
    assert ratings.pool_strength.to_dict() == pytest.approx(expected)
    against = found.invasions.set_index(["bot", "field"]).strength
    assert against.to_dict() == pytest.approx(fields.to_dict())
    worst = {bot: fields[bot].drop(bot).min() for bot in bots}
    assert ratings.worst_strength.to_dict() == pytest.approx(worst)
    (best,) = ratings.index[ratings.equilibrium_weight == 1]
    regrets = (100 - fields[:, best]).to_dict()
    assert ratings.regret.to_dict() == pytest.approx(regrets, abs=1e-3)
    assert found.summary.games.tolist() == [4 * (27 - 8)] * 3


def test_elo_agrees_with_choix_and_the_misfit_is_its_error():
    found = gl.rank(LADDER, deals=20_000)
    wins = found.invasions.pivot(index="bot", columns="field", values="strength")
    theirs = choix.ilsr_pairwise_dense(wins.to_numpy() * (1 - np.eye(4)))
    elo = found.ratings.set_index("bot").elo[wins.index]
    assert elo.to_numpy() == pytest.approx(400 / np.log(10) * theirs, abs=0.02)
    assert found.ratings.elo_misfit.max() < 0.7  # Heads-up, the ladder is close to Elo's model.

    found = gl.rank(["random", "sharp"], players=3, deals=20_000)
    odds, against = 10 ** (np.ptp(found.ratings.elo) / 400), found.invasions.strength
    alone, paired = against[1] - 300 * odds / (odds + 2), against[2] - 300 / (2 * odds + 1)
    misfit = np.sqrt(alone**2 / 4 + (paired / 2) ** 2 / 2)  # Sharp's, over its four tables
    assert found.ratings.elo_misfit[0] == pytest.approx(misfit, rel=0.05)


@pytest.mark.slow
def test_intervals_cover_about_95_percent():
    def rank(deals, seed):
        return gl.rank(WINDOWS[1:4], players=3, deals=deals, seed=seed, jobs=1).ratings

    truth, runs = rank(30_000, 999), [rank(250, seed) for seed in range(100)]
    assert 0.91 < covered(runs, truth, "elo", "elo_low", "elo_high") < 0.99
    assert 0.91 < covered(runs, truth, "pool_strength", "ci_low", "ci_high") < 0.99
    assert covered(runs, truth, "regret", "regret_low", "regret_high") > 0.93


@pytest.mark.slow
def test_a_sample_of_tables_allows_for_its_own_error(sampling):
    truth = gl.rank(WINDOWS, players=4, deals=2000, seed=999).ratings
    sampling()
    runs = [gl.rank(WINDOWS, players=4, deals=1000, seed=seed).ratings for seed in range(12)]
    assert covered(runs, truth, "pool_strength", "ci_low", "ci_high") > 0.87
    assert covered(runs, truth, "elo", "elo_low", "elo_high") > 0.87
    assert runs[0].pool_strength.mean() == pytest.approx(100)
    assert runs[0].equilibrium_weight.isna().all()
    assert runs[0].worst_strength.tolist() == pytest.approx(truth.worst_strength.tolist(), abs=8)


@pytest.mark.parametrize(("bots", "players"), [(11, 4), (20, 6), (50, 3)])
def test_a_sample_is_balanced(bots, players):
    pool = pools.pool_tables(bots, players, 0)
    sample = pool.seatings[: pool.drawn]
    assert (np.arange(bots).repeat(len(sample) // bots) == np.sort(sample, axis=0).T).all()
    for seat in range(1, players):
        met = np.bincount((bots * sample + np.roll(sample, -seat, axis=1)).ravel())
        assert abs(met - met.mean()).max() < 2


def test_a_circle_of_bots_is_found_and_reported(cli, monkeypatch, no_figures):
    payoffs, play = np.array([(0, -0.5, 1), (0.5, 0, -0.1), (-1, 0.1, 0)]), arena.play_games

    def rigged(bots, seatings, rules, seed, first, count):
        out, luck = play(bots, seatings, rules, seed, first, count), np.arange(first, first + count)
        wins = luck * 7 % 20 < np.round(10 + 10 * payoffs[*seatings.T])[:, None]
        out.share[:, 0], out.share[:, 1] = WIN * wins, WIN * ~wins
        return out

    monkeypatch.setattr(arena, "play_games", rigged)
    found = cli("rank", *LADDER[:3], "--deals", 4000, "--out", "ring", "--format", "json").json
    assert [cycle["bots"] for cycle in found["cycles"]] == [["random", "steady", "casual"]]
    weights = {row["bot"]: 16 * row["equilibrium_weight"] for row in found["ratings"]}
    assert weights == pytest.approx({"random": 1, "casual": 10, "steady": 5}, abs=0.01)
    page = gl.load("ring").report().read_text()
    assert "random invades steady, which invades casual, which invades random" in page
    assert gl.rank(LADDER[:3], deals=20).cycles.empty  # The small step is not significant.


@pytest.mark.slow
def test_a_python_bot_plays_as_its_compiled_twin_on_any_workers():
    def twin(view):
        return view.knowledge(events=6)

    options = {"players": 3, "deals": 70}
    expected = gl.rank({"x": "casual", "y": "sharp"}, jobs=1, **options).ratings
    found = gl.rank({"x": twin, "y": "sharp"}, jobs=2, **options).ratings
    pd.testing.assert_frame_equal(found.drop(columns="spec"), expected.drop(columns="spec"))


@pytest.mark.parametrize("deals", [1, 300])
def test_a_bot_that_never_wins_gets_finite_figures(cli, monkeypatch, deals):
    def rigged(bots, seatings, *rest, play=arena.play_games):
        out = play(bots, seatings, *rest)
        out.share[seatings == 0] = 0
        return out

    monkeypatch.setattr(arena, "play_games", rigged)
    found = cli("rank", *LADDER, "--players", 3, "--deals", deals, "--format", "json").json
    ratings = pd.DataFrame(found["ratings"])
    assert ratings.iloc[-1][["bot", "pool_strength"]].tolist() == ["random", 0]
    assert np.isfinite(ratings.drop(columns=["game", "bot", "field", "rules", "worst_field"])).all(
        axis=None
    )
    assert (ratings.elo_high - ratings.elo_low).iloc[-1] > 400


def test_a_quantum_pool_loses_its_paradoxes_and_draws_to_nobody():
    found = gl.rank(["random", "forgetful(turns=0)", "lookahead"], game="quantum", deals=500)
    assert found.ratings.bot.tolist() == ["lookahead(depth=2)", "random", "forgetful(turns=0)"]
    assert found.ratings.elo.is_monotonic_decreasing
    assert found.summary.strength.mean() < 95
    assert found.summary.paradox_rate.argmax() == 1


def test_a_pool_is_stored_extended_replayed_and_reported(cli, write, no_figures):
    config = (
        'pool = {{"<b>" = "sharp", Weak = "casual"}}\nplayers = [2, 3]\nper_game = 2\ndeals = {}'
    )
    for deals in 70, 201, 133:
        results = gl.run(write("pool.toml", config.format(deals)))
    fresh = gl.rank({"<b>": "sharp", "Weak": "casual"}, players=[2, 3], deals=133)
    pd.testing.assert_frame_equal(results.ratings, fresh.ratings, check_exact=True)
    assert results.config["pool"] == ["sharp", "casual"]
    assert len(results.games) == 2 * (2 * 4 + 3 * 8)
    assert "Weak" in cli("replay", "results/pool", "--row", 3).out

    page = results.report()
    assert ("Leaderboard" in page.read_text(), "<b>" in page.read_text()) == (True, False)
    assert {"ratings.csv", "invasions.tex"} <= {file.name for file in page.parent.iterdir()}
    assert len(results.plot("crosstable").axes[0].texts) == 4
    labels = gl.plot(fresh.ratings.iloc[::-1]).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["<b>", "Weak"]
    for needs_a_folder in fresh.report, lambda: fresh.path, lambda: gl.load([fresh, results]):
        with pytest.raises(gl.UsageError, match="no out="):
            needs_a_folder()


def test_few_deals_of_many_tables_give_tight_intervals_and_a_clone_moves_no_regret():
    found = gl.rank(LADDER[:3], players=5, deals=100)
    assert found.ratings.best_place.tolist() == found.ratings.worst_place.tolist() == [1, 2, 3]
    assert (found.ratings.ci_high - found.ratings.ci_low).max() < 6

    alone, cloned = (
        gl.rank(["random", "casual", "sharp", *clone], players=3, deals=5000).ratings[-2:]
        for clone in ([], ["memory(events=999)"])
    )
    assert cloned.regret.tolist() == pytest.approx(alone.regret.tolist(), abs=2.5)
    assert (cloned.pool_strength.to_numpy() < alone.pool_strength.to_numpy() - 5).all()


def test_places_are_ranges_where_bots_cannot_be_told_apart():
    found = gl.rank(["random", "sharp", "memory(events=999)"], players=3, within=3, deals=10**6)
    places = found.ratings[["best_place", "worst_place"]].to_numpy().tolist()
    assert (places, found.summary.deals[0] < 5000) == ([[1, 2], [1, 2], [3, 3]], True)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('pool = "sharp"', "pool: a pool needs 2 to 50 different bots, not 1"),
        ('pool = ["sharp", "Sharp"]', "different bots, not 1"),
        ("pool = []", "pool must not be empty"),
        ('pool = "memory(events=[0,1,2,3,4,5,6,7], turns=[0,1,2,3,4,5,6])"', "not 56"),
        ('pool = ["sharp", "casual"]\nfield = "random"', "a pool takes no field"),
        ('pool = ["sharp", "casual"]\nplayers = 7', "players"),
    ],
)
def test_mistakes(cli, write, text, why):
    ran = cli("run", write("pool.toml", text))
    assert (ran.code, why in ran.err, ran.err.count("\n")) == (2, True, 1), ran.err

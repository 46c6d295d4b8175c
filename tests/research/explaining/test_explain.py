import shlex

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import gofish_lab as gl
from gofish_lab.api.result import page_of
from gofish_lab.classic.engine.rules import RANK_NAMES, parse_rules
from gofish_lab.research.explaining.kinds import OPPOSITE
from tests.classic import model


def test_each_charge_is_the_difference_of_two_forks_in_the_model():
    rules, limits = parse_rules("pairs"), {"bot": {"events": 6}, "base": {"turns": 3}}
    found = gl.explain(
        "casual", "sharp", baseline="memory(turns=3)", players=3, rules=rules, deals=2
    )

    def share(deal, chair, until):
        """The bot makes the asks up to this one, and the baseline the rest."""
        game = model.Game(rules, 3, model.shuffled(0, deal))
        while game.mover is not None:
            own = limits["bot" if game.asks < until else "base"]
            options = game.memory_asks(**(own if game.mover == chair else {}))
            game.ask(*model.pick(options, model.stream(0, deal, chair + 1), game.asks))
        return round(60 * game.shares()[chair])

    rows = found.decisions
    wanted = [
        share(d, c, n) - share(d, c, n - 1)
        for d, c, n in rows[["deal", "chair", "ask"]].values.tolist()
    ]
    assert rows.charge.tolist() == wanted and any(wanted)


@pytest.mark.parametrize(
    ("bot", "field", "baseline", "rules", "players"),
    [
        ("expert", "sharp", "sharp", "standard", 3),
        ("casual", "steady + counter", "limit(bot=counter, events=9)", "openspiel", None),
        (
            "memory(capacity=3)",
            "casual",
            "memory(half_life=2)",
            "pairs(hand_size=2, end=first_out)",
            5,
        ),
    ],
)
def test_the_parts_add_up_to_the_difference_of_match(bot, field, baseline, rules, players):
    given = {"baseline": baseline, "rules": rules, "players": players, "deals": 150, "seed": 3}
    found, whole = gl.explain(bot, field, **given, jobs=1), gl.match(bot, field, **given).iloc[0]
    assert found.parts.charge.sum() == round(whole.difference * 150 * 60 / 100) != 0
    assert found.parts.contribution.sum() == pytest.approx(whole.difference, abs=1e-6)
    assert found.comparisons.ci_low[0] == whole.difference_low
    assert found.parts.decisions.sum() == len(found.decisions)
    pd.testing.assert_frame_equal(gl.explain(bot, field, **given, jobs=2).parts, found.parts)


def test_a_bot_against_itself_has_no_parts(cli):
    found = gl.explain("sharp", baseline="sharp", deals=20)
    assert found.parts.empty and found.by("held").empty and "no parts" in found._repr_html_()
    ran = cli("explain", "sharp", "--baseline", "memory", "--deals", 20, "--format", "json").json
    assert (ran["parts"], ran["comparisons"][0]["difference"]) == ([], 0)
    header = cli("explain", "sharp", "--baseline", "sharp", "--deals", 20, "--format", "csv").out
    assert header.strip().split(",") == list(found.parts)


def careful(view):
    return 10 * view.deduction().chance.round(1) + 1000 * view.deduction().least.clip(0, 1)


def blind_to_sure_hits(view):
    return np.where(view.deduction().chance == 1, -1, careful(view))


def biggest(view, sign=1):
    chance = view.deduction().chance
    return 100 * (chance == 1) + 10 * (chance > 0) + sign * view.hand[:, None, :]


def smallest(view):
    return biggest(view, -1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "baseline", "kind"),
    [
        (blind_to_sure_hits, careful, "passed over a sure hit"),
        (smallest, biggest, "named a smaller set"),
    ],
)
def test_a_planted_flaw_has_its_loss_charged_to_its_kind(bot, baseline, kind):
    found = gl.explain(bot, "random", baseline=baseline, deals=400, jobs=1)
    worst = found.parts.loc[found.parts.charge.idxmin()]
    assert worst.kind == kind and worst.ci_high < 0
    assert worst.contribution == pytest.approx(found.comparisons.difference[0], rel=0.15)


class Rotating:
    """Its asks depend on how many it has made."""

    def __init__(self):
        self.made = np.zeros(4096, int)

    def __call__(self, view):
        self.made[view.index] += 1
        return 20 * view.knowledge() + (np.arange(13) + self.made[view.index, None, None]) % 13


def test_bots_that_keep_notes_are_replayed_up_to_the_fork():
    given = {"baseline": Rotating, "deals": 40, "jobs": 1}
    found, whole = gl.explain("sharp", Rotating, **given), gl.match("sharp", Rotating, **given)
    assert found.parts.contribution.sum() == pytest.approx(whole.difference[0])


def test_a_bot_that_does_not_repeat_is_refused_with_the_reason():
    def restless(view):
        return (np.arange(13) * len(view) % 7)[None, None, :] + 10 * view.knowledge()

    with pytest.raises(gl.RunError, match=r"restless cannot be explained.* views of that one game"):
        gl.explain("sharp", baseline=restless, deals=20, jobs=1)


def test_a_fault_outside_the_match_offers_no_replay_of_another_game():
    def fussy(view):
        assert not ((view.log.player == 0) & (view.log.rank == 0) & (view.log.turn == 0)).any()
        return np.arange(13)[None, None, :] + 20 * view.knowledge()

    with pytest.raises(gl.BotError, match="looking on at a game of random") as fault:
        gl.explain("random", baseline=fussy, deals=40, jobs=1)
    assert "Replay it" not in str(fault.value)

    def no_twins(view):
        assert len(view) <= 40
        return view.knowledge()

    with pytest.raises(gl.BotError, match="a fork: sharp took over from random") as fault:
        gl.explain("random", no_twins, baseline="sharp", deals=40, jobs=1)
    assert "Replay it" not in str(fault.value)


def test_opposite_kinds_stand_together_and_numbers_keep_their_order():
    found = gl.explain("counter", baseline="casual", players=3, deals=100)
    kinds = found.parts.kind.tolist()
    assert {
        kinds.index(k) - kinds.index(OPPOSITE[k]) for k in kinds if OPPOSITE.get(k) in kinds
    } == {-1, 1}
    assert found.by("pond").pond.is_monotonic_increasing
    assert found.by("rank")["rank"].tolist() == list(RANK_NAMES)


@pytest.mark.parametrize("dtype", ["boolean", "Int64", "float", "string", "category"])
def test_missing_values_make_the_last_part(dtype):
    found = gl.explain("sharp", baseline="casual", players=3, deals=50)
    rows = found.decisions
    rows["late"] = (rows.pond < 20).astype(dtype).mask(rows.held == 1)
    parts = found.by("late")
    assert parts.late.isna().tolist() == [False, False, True]
    assert parts.decisions.iloc[-1] == (rows.held == 1).sum()


def test_a_figure_names_every_column_but_the_kind():
    found = gl.explain("sharp", baseline="casual", deals=50)
    ax = Figure().subplots()
    found.plot("hand", ax=ax)
    assert {label.get_text().split()[0] for label in ax.get_yticklabels()} == {"hand"}
    ax = Figure().subplots()
    found.plot(ax=ax)
    assert {label.get_text() for label in ax.get_yticklabels()} == set(found.parts.kind)


def test_rows_can_be_regrouped_by_any_column(cli):
    found = gl.explain("sharp", baseline="casual", players=[2, 3], deals=100)
    rows = found.decisions
    rows["late"] = pd.cut(rows.pond, [0, 10, 52])
    parts = found.by("late", "hit")
    assert parts.groupby("players").contribution.sum().tolist() == pytest.approx(
        found.comparisons.difference.tolist()
    )
    wanted = rows.query("players == 3").groupby("held").contribution.sum()
    by_held = found.by("held").query("players == 3").set_index("held").contribution
    assert by_held.to_dict() == pytest.approx(wanted.to_dict())
    args = "explain", "sharp", "--baseline", "casual", "--players", "2,3", "--deals", 100
    ran = cli(*args, "--by", "held,kind", "--format", "json").json
    assert ran["parts"] == found.by(["held", "kind"]).to_dict("records")
    assert "did you mean 'held'" in cli(*args, "--by", "helt", "--deals", 10**9).err


def test_the_intervals_of_parts_match_the_spread_of_deals():
    found = gl.explain("sharp", baseline="casual", players=3, deals=2000)
    part = found.parts.iloc[0]
    each = found.decisions[found.decisions.kind == part.kind].groupby("deal").contribution.sum()
    error = (2000 * each.reindex(range(2000), fill_value=0)).sem()
    assert (part.ci_high - part.ci_low) / 2 == pytest.approx(1.96 * error, rel=0.15)


def test_example_games_replay_and_the_figure_is_drawn(cli, tmp_path):
    args = "explain", "counter", "casual", "--baseline", "sharp", "--players", 3, "--deals", 50
    ran = cli(*args, "--format", "json", "--plot", "parts.png", "--report", "why").json
    assert 'href="game-1.html' in (tmp_path / "why/report.html").read_text()
    assert (tmp_path / "parts.png").read_bytes().startswith(b"\x89PNG")
    assert len(ran["examples"]) == 3
    for row in ran["examples"]:
        events = cli(*shlex.split(row["replay"])[1:], "--format", "json").json["events"]
        ask = [event for event in events if event["kind"] == "ask"][row["ask"] - 1]
        assert (ask["player"], ask["rank"], ask["cards"]) == (
            row["chair"],
            row["rank"],
            row["taken"],
        )
    assert ran["examples"][0]["replay"] in cli(*args).out
    assert cli(*args, "--plot", "parts.doc").code == cli(*args, "--plot", "no/a.png").code == 2


def test_decisions_are_the_models():
    rows = gl.decisions("casual", "sharp", players=3, deals=3, seed=4, baseline="sharp")
    wanted = []
    for deal, chair in np.ndindex(3, 3):
        game, own = model.Game(parse_rules("standard"), 3, model.shuffled(4, deal)), []
        while (mover := game.mover) is not None:
            key = model.stream(4, deal, chair + 1)
            other = model.pick(game.memory_asks(), key, game.asks)
            ask = (
                model.pick(game.memory_asks(events=6), key, game.asks) if mover == chair else other
            )
            hand = " ".join(RANK_NAMES[rank] for rank in sorted(game.hands[chair].elements()))
            known = ["unknown", "holds", "lacks"][game.knowledge()[ask[0]][ask[1]]]
            asks = [x for t, r in (ask, other) for x in ((t - chair) % 3, RANK_NAMES[r])]
            row = [deal, chair, game.asks + 1, game.turn, hand, len(game.pond), *asks, known]
            own += [[*row, game.hands[ask[0]][ask[1]]]] * (mover == chair)
            game.ask(*ask)
        wanted += [[*row, game.shares()[chair], game.books[chair].total()] for row in own]
    columns = "deal chair ask turn hand pond target rank baseline_target baseline_rank known taken"
    assert rows[[*columns.split(), "share", "final_books"]].values.tolist() == wanted


@pytest.mark.slow
def test_observations_stream_to_parquet_whatever_the_jobs(tmp_path):
    from gofish_lab.env import observe

    given = {"players": [2, 3], "deals": 150, "observations": True}
    rows = gl.decisions("counter", **given, jobs=1)
    stored = pd.read_parquet(gl.decisions("counter", **given, jobs=2, out="rows.parquet"))
    pd.testing.assert_frame_equal(stored, rows)
    row = rows.iloc[-1]
    view = gl.replay("counter", players=3, deal=row.deal, chair=row.chair).view(row.ask)
    assert row.observation.tolist() == observe(view)[0].tolist()
    assert row.action_mask.tolist() == view.legal.ravel().tolist() and row.action_mask[row.action]

    with pytest.raises(gl.BotError):
        gl.decisions(lambda view: 1 / 0, out="rows.parquet", jobs=1)
    assert [path.name for path in tmp_path.iterdir()] == ["rows.parquet"]
    assert len(pd.read_parquet("rows.parquet")) == len(rows)


def test_games_that_end_at_the_deal_have_no_rows():
    rules = "pairs(hand_size=2, end=first_out)"
    assert 0 < gl.decisions("sharp", rules=rules, players=6, deals=30).deal.nunique() < 30
    given = {"baseline": "random", "rules": rules, "players": 6, "deals": 1}
    assert any(gl.explain("sharp", **given, seed=seed).decisions.empty for seed in range(6))


def test_the_page_names_no_kind_that_never_arose():
    """`counter` takes every sure hit, so no other bot can find one that it passes over."""
    found = gl.explain("random", baseline="counter", deals=50)
    _, chart = page_of(found).lead[0]
    assert "passed over a sure hit" in [mark.label for mark in chart.marks]
    times = found.parts.set_index("kind").decisions
    for mark in chart.marks:
        assert times[mark.label.split(" / ")].is_monotonic_decreasing

"""What a view knows under each memory model, against the plain model and the true hands."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import gofish_lab as gl
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import Rules, parse_rules
from gofish_lab.classic.knowledge.memory import memory_of
from gofish_lab.classic.views.batched import restricted
from gofish_lab.classic.views.per_game import GameView
from gofish_lab.classic.views.shared import SharedView
from tests.classic import model
from tests.classic.positions import positions

TRUTHFUL = [
    {"half_life": 1.5},
    {"capacity": 1},
    {"capacity": 5},
    {"facts": "holds"},
    {"facts": "lacks", "capacity": 2},
    {"capacity": 6, "half_life": 3, "turns": 4, "events": 11},
]
LIMITS = [
    *TRUTHFUL,
    {"attention": 0},
    {"attention": 1},
    {"attention": 0.5, "events": 9},
    {"attention": 0.6, "capacity": 4, "half_life": 5, "facts": "both"},
]


def games(rules, players, count):
    """Before each ask: a view from every chair of every game, and the same game and chair."""
    rules, random = parse_rules(rules), resolve_bot("random", Path())
    seated = seat([random] * players, rules, 7, np.arange(count), 1)
    plain = [model.Game(rules, players, deck) for deck in seated.tables.decks]
    for deal, game in enumerate(plain):
        game.key = model.stream(7, deal, 2)
    rows, chairs = np.divmod(np.arange(count * players), players)
    while (asks := seated.decide()) is not None:
        yield (
            seated.border.view(rows, chairs),
            [(plain[r], int(c)) for r, c in zip(rows, chairs, strict=True)],
        )
        seated.tables.step(asks)
        for game, (target, rank) in zip(plain, asks.T.tolist(), strict=False):
            if target >= 0:
                game.ask(target, rank)


def by_seat(grid, chair):
    return grid[chair:] + grid[:chair]


def history(players, count):
    """Chair 0's view before each ask."""
    seated = seat([resolve_bot("random", Path())] * players, Rules(), 3, np.arange(count))
    while (asks := seated.decide()) is not None:
        yield seated.border.view(chairs=0)
        seated.tables.step(asks)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "players", "count"),
    [("standard", 2, 2), ("standard", 4, 1), ("pairs", 3, 2), ("openspiel(book_size=2)", 6, 6)],
)
def test_every_chair_knows_what_the_plain_model_does(rules, players, count):
    for step, (view, plain) in enumerate(games(rules, players, count)):
        for limits in LIMITS[step % 2 :: 2]:
            wanted = [by_seat(game.beliefs(chair, **limits), chair) for game, chair in plain]
            assert view.knowledge(**limits).tolist() == wanted, limits


@pytest.mark.parametrize("rules", ["standard", "openspiel(book_size=2)"])
def test_ages_luck_and_kept_events_are_the_plain_models(rules):
    masks = np.random.default_rng(0)
    for whole, plain in games(rules, 3, 2):
        for window in {}, {"events": 8}:
            view = whole.window(**window)
            keep = masks.random(view.log.kind.shape) < 0.6
            for n, (game, chair) in enumerate(plain):
                one, count = GameView(SharedView(view), n), len(game.window(**window))
                oldest = len(game.log) - count
                kept = by_seat(game.knowledge(**window, keep=keep[n]), chair)
                assert view.knowledge(keep=keep)[n].tolist() == kept
                assert one.knowledge(keep=keep[n, :count].tolist()).tolist() == kept
                lucks = [game.luck(chair, at)[0] for at in range(oldest, len(game.log))]
                assert one.event_luck.tolist() == lucks
                for who, rank, _, at, luck in game.fact_list(chair):
                    wanted = (game.turn - game.log[at][5], luck) if at >= oldest else (-1, 1)
                    place = (who - chair) % 3, rank
                    assert (one.age[place], one.fact_luck[place]) == wanted
            np.testing.assert_array_equal(view.age < 0, view.knowledge() == gl.UNKNOWN)


def test_kept_events_combine_with_a_model():
    for view, _ in positions("standard", 4, 40):
        log = view.log
        keep = (log.kind != gl.ASK) | (log.player == 0) | (log.target == 0)
        np.testing.assert_array_equal(
            view.knowledge(keep=keep | (view.event_luck < 0.3), capacity=3, turns=5),
            view.knowledge(attention=0.3, capacity=3, turns=5),
        )


def test_only_attention_is_ever_wrong():
    def mistakes(view, hands, limits):
        return np.sum(view.knowledge(**limits) * np.where(hands > 0, 1, -1) < 0)

    inattentive = 0
    for rules in "standard", "openspiel(book_size=2)":
        for view, hands in positions(rules, 4, 100):
            assert [mistakes(view, hands, limits) for limits in TRUTHFUL] == [0] * len(TRUTHFUL)
            inattentive += mistakes(view, hands, {"attention": 0.5})
    assert inattentive > 1000


def test_a_forgotten_fact_never_returns_unshown():
    before, events, gains = 0, np.zeros((200, 1), int), 0
    for view in history(4, 200):
        log, shown = view.log, np.zeros((200, 4, 13), bool)
        game, at = np.nonzero((np.arange(log.kind.shape[1]) >= events) & (log.rank >= 0))
        for who in log.player, np.where(log.target < 0, log.player, log.target):
            shown[game, who[game, at], log.rank[game, at]] = True
        known = np.stack([view.knowledge(**limits) for limits in LIMITS])
        gained = (known != before) & (known != gl.UNKNOWN)
        assert not (gained & ~shown).any()
        before, events, gains = known, (log.kind > 0).sum(1, keepdims=True), gains + gained.sum()
    assert gains > 10_000


@pytest.mark.parametrize("half_life", [0.7, 4])
def test_recall_halves_with_each_half_life(half_life):
    """One moment of many games, so that each showing counts once."""
    view = next(view for step, view in enumerate(history(4, 4000)) if step == 30)
    is_fact = view.knowledge(facts="both")[:, 1:] != gl.UNKNOWN
    ages, recalled = view.age[:, 1:][is_fact], view.knowledge(half_life=half_life)[:, 1:][is_fact]
    for age in range(10):
        found = recalled[ages == age] != gl.UNKNOWN
        assert len(found) > 500
        assert stats.binomtest(found.sum(), len(found), 2 ** (-age / half_life)).pvalue > 1e-3


FROM_THE_LOG = "log", "proven", "age", "fact_luck", "event_luck"


@pytest.mark.parametrize("limits", [{"half_life": 2}, {"capacity": 3}, {"attention": 0.5}])
def test_a_limited_view_gives_back_nothing_that_was_forgotten(limits):
    whole = next(view for step, view in enumerate(history(4, 200)) if step == 30)
    limited, keep = restricted(whole, memory_of(limits)), whole.log.kind >= 0
    np.testing.assert_array_equal(limited.knowledge(), whole.knowledge(**limits))
    for view in limited, limited[:], limited.window(turns=99), GameView(SharedView(limited), 0):
        for name in FROM_THE_LOG:
            with pytest.raises(gl.UsageError, match=f"{name} is refused.*forgotten"):
                getattr(view, name)
        for read in view.deduction, lambda v=view: v.knowledge(keep=keep):
            with pytest.raises(gl.UsageError, match="forgotten"):
                read()
    for spec in "counter", "expert", "search":
        with pytest.raises(gl.UsageError, match="forgotten"):
            gl.bot(spec)(limited)

    refused = []
    for more in [*LIMITS, {"capacity": 99}, {"half_life": 99}, {"events": 5}]:
        try:
            known = limited.knowledge(**more)
        except gl.UsageError:
            refused.append(more)
        else:
            assert ((known == limited.knowledge()) | (known == gl.UNKNOWN)).all(), more
    assert {"attention": 0} in refused
    assert all({"attention", "facts"} & more.keys() for more in refused)


@pytest.mark.parametrize("keep", [np.ones(3, bool), True, np.ones((2, 1), bool), "numbers"])
def test_keep_must_be_a_truth_for_each_event(keep):
    view = next(view for step, view in enumerate(history(2, 2)) if step == 5)
    with pytest.raises(gl.UsageError, match="True or False for each event"):
        view.knowledge(keep=view.event_luck if isinstance(keep, str) else keep)
    one = GameView(SharedView(view), 0)
    with pytest.raises(gl.UsageError, match=rf"in shape \({len(one.log)},\), not bool"):
        one.knowledge(keep=[True])

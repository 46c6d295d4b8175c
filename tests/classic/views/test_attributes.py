"""Own draws, proven counts and the index, against the plain model's games."""

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.engine.rules import Rules, parse_rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.views import shared
from gofish_lab.classic.views.border import Border
from gofish_lab.classic.views.per_game import GameView
from gofish_lab.classic.views.shared import SharedView
from tests.classic.engine.test_against_model import lockstep

WINDOWS = [{}, {"events": 0}, {"events": 7}, {"turns": 2}]


def own_draws(game, deck, chair, window):
    pond = deck[: 52 - len(game.pond)].tolist()
    recent = [event for event in game.window(**window) if event[0] == gl.DRAW]
    cards = pond[len(pond) - len(recent) :]
    return [card for event, card in zip(recent, cards, strict=True) if event[1] == chair]


def proven(game, window):
    counts, events = np.zeros((game.players, 13), int), game.window(**window)
    for kind, player, target, rank, cards, _ in events:
        if kind == gl.ASK:
            counts[player, rank] = max(counts[player, rank], 1) + cards
            counts[target, rank] = 0
        elif kind == gl.BOOK:
            counts[player, rank] = 0
        elif kind == gl.DRAW and rank >= 0:
            counts[player, rank] += 1
    return counts


@pytest.mark.parametrize("rules", ["standard", "pairs", "openspiel(hand_size=1)"])
@pytest.mark.parametrize("players", [2, 4])
def test_draws_and_proven_counts_follow_the_log_and_its_window(rules, players):
    for tables, models in lockstep(parse_rules(rules), players, 3, seed=2):
        live = np.flatnonzero(tables.mover >= 0)
        for window in WINDOWS:
            view = Border(tables).view(live, chairs=1).window(**window)
            for n, game in enumerate(live):
                draws = own_draws(models[game], tables.decks[game], 1, window)
                one = GameView(SharedView(view), n)
                assert one.draws.tolist() == draws
                assert view.draws[n].tolist() == [-1] * (view.draws.shape[1] - len(draws)) + draws
                assert one.proven.tolist() == np.roll(proven(models[game], window), -1, 0).tolist()
            assert view.draws.shape[1] >= 1


def test_a_batched_class_keeps_notes_by_index_as_a_per_game_class_does():
    class Batched:
        last = None

        def __call__(self, view):
            if self.last is None:
                self.last = np.zeros(view.batch_size, int)
            self.last[view.index] += view.pond
            return -((np.arange(13) + self.last[view.index, None, None]) % 13)

    @gl.per_game
    class Plain:
        last = 0

        def __call__(self, view):
            self.last += view.pond
            return min(view.asks, key=lambda ask: (ask[1] + self.last) % 13)

    ours, theirs = gl.match([Batched, Plain], players=2, deals=40, jobs=1).mean_asks
    assert ours == theirs


def test_the_index_is_not_the_deal_and_is_refused_under_a_limit():
    starts = set()

    def nosy(view):
        return view.index[:, None, None]

    for seed in range(20):
        index = Border(Tables(Rules(), 2, seed, np.arange(500))).view().index
        assert sorted(index) == list(range(500))
        starts.add(index[0])
    assert len(starts) > 15
    with pytest.raises(gl.BotError, match="would outlive the limit"):
        gl.match(gl.limit(nosy, turns=3), deals=2, jobs=1)


def test_games_are_the_same_when_the_kept_asks_and_events_overflow(monkeypatch):
    @gl.per_game
    def echo(view):
        return view.asks[sum(event.rank + event.turn for event in view.log) % len(view.asks)]

    usual = gl.match(echo, deals=5, jobs=1)
    monkeypatch.setattr(shared, "_MOST_KEPT", 3)
    for kept in vars(shared)["_EVENTS"], vars(shared)["_ASKS_IN"]:
        kept.clear()
    assert gl.match(echo, deals=5, jobs=1).equals(usual)
    assert 0 < len(vars(shared)["_EVENTS"]) <= 3


def test_a_refusal_shows_only_the_bots_own_line():
    reader = gl.per_game(lambda view: view.asks[len(view.log) * 0])
    with pytest.raises(gl.BotError, match="log is refused") as caught:
        gl.match(gl.limit(reader, half_life=3), deals=1, jobs=1)
    assert str(caught.value).count('File "') == 1


def test_a_bot_may_change_its_copy_of_event_luck():
    view = GameView(SharedView(gl.replay("sharp").view(5)), 0)
    view.event_luck.fill(2)
    assert (view.event_luck < 1).all()

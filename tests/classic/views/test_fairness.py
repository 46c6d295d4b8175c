"""Changing hidden cards changes no view and no decision."""

from inspect import getsource
from pathlib import Path

import numpy as np
import pytest

from gofish_lab import View
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.per_game import GameView
from gofish_lab.classic.views.shared import SharedView
from tests.classic.bots.compiled.bots import digest
from tests.classic.bots.programs.programs import SPY, lines_sent, program
from tests.classic.built_in import SPECS

GAMES = 100

pytestmark = pytest.mark.xdist_group("compiled")


def seen(view):
    names = [
        "hand",
        "counts",
        "pond",
        "books",
        "legal",
        "chair",
        "turn",
        "draws",
        "proven",
        "index",
        "age",
        "fact_luck",
        "event_luck",
    ]
    arrays = [getattr(view, name) for name in names]
    modelled = view.knowledge(half_life=3, capacity=4, attention=0.5)
    shared = SharedView(view)
    texts = [GameView(shared, game).describe(panel=True) for game in range(0, len(view), 8)]
    derived = view.knowledge(), modelled, *view.deduction(), view.random(3)
    return [*arrays, *view.log, *derived, texts]


def twins(chairs, twin_chairs):
    first = seat(chairs, Rules(), 1, np.arange(GAMES))
    decks = first.tables.decks
    decks[:, [1, 51]], decks[:, 40:51] = decks[:, [51, 1]], decks[:, 50:39:-1].copy()
    return first, seat(twin_chairs, Rules(), 1, np.arange(GAMES), decks=decks)


def test_the_twin_deals_cover_every_attribute():
    public = {name for name in dir(View) if not name.startswith("_")}
    assert {
        name
        for name in public
        if f'"{name}"' not in (text := getsource(seen)) and f".{name}" not in text
    } == {"window", "rules", "players", "batch_size"}


@pytest.mark.parametrize(
    "spec",
    [*SPECS.values(), pytest.param(digest, marks=pytest.mark.slow)],
    ids=[*SPECS, "compiled"],
)
def test_twin_deals_that_differ_only_in_hidden_cards(spec):
    """Swap an opponent's card with one deep in the pond, and play on until that shows."""
    bot, other = resolve_bot(spec, Path()), resolve_bot("random", Path())
    first, twin = twins([bot, other, other], [bot, other, other])
    alike, compared = np.ones(GAMES, bool), 0
    for _ in range(15):
        views = [game.border.view(chairs=0) for game in (first, twin)]
        logs = [game.tables.logs for game in (first, twin)]
        alike &= (logs[0] == logs[1]).all(axis=1)
        asks, twin_asks = first.decide(), twin.decide()
        for ours, theirs in zip(seen(views[0][alike]), seen(views[1][alike]), strict=True):
            np.testing.assert_array_equal(ours, theirs)
        if spec is digest:
            scores = [bot(view[alike & (first.tables.mover == 0)]) for view in views]
            np.testing.assert_array_equal(*scores)
        mine = np.flatnonzero(alike & (first.tables.mover == 0))
        np.testing.assert_array_equal(asks[:, mine], twin_asks[:, mine])
        compared += (first.tables.hands[mine] != twin.tables.hands[mine]).any(axis=(1, 2)).sum()
        first.tables.step(asks)
        twin.tables.step(twin_asks)
    assert compared > 1.2 * GAMES


def test_a_program_is_sent_the_same_lines_in_twin_deals():
    other = resolve_bot("random", Path())
    spies = [resolve_bot(program(SPY, log=log), Path()) for log in ("first", "twin")]
    games = twins(*([spy, other, other] for spy in spies))
    alike, compared = np.ones(GAMES, bool), 0
    for _ in range(15):
        alike &= (games[0].tables.logs == games[1].tables.logs).all(axis=1)
        sent = []
        for game, log in zip(games, ("first", "twin"), strict=True):
            rows = np.flatnonzero(game.tables.mover == 0).tolist()
            asks = game.decide()
            lines = [line | {"parameters": None} for line in lines_sent(log)]
            sent.append({row: line for row, line in zip(rows, lines, strict=True) if alike[row]})
            Path(log).write_text("")
            game.tables.step(asks)
        assert sent[0] == sent[1]
        compared += len(sent[0])
    assert compared > 1.2 * GAMES

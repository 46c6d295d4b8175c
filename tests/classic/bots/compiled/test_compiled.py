"""`@gl.compiled` bots play the games of their NumPy twins, however they are given."""

from functools import partial

import numba
import numpy as np
import pytest
from numba.core import event

import gofish_lab as gl
from gofish_lab.classic.arena import play_games
from gofish_lab.classic.bots.protocol import through_views
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.classic.views.per_game import GameView
from gofish_lab.classic.views.shared import SharedView
from tests.classic.bots.compiled.bots import digest, hoarder, numpy_hoarder
from tests.classic.positions import positions

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("compiled")]

RULES = [
    "standard",
    "openspiel(book_size=2, hand_size=3)",
    "standard(ask=neighbour, end=first_out)",
    "standard(next_player=target, refill=3, ranks=9)",
    "pairs(refill_at_once=true, hand_size=2)",
    "pairs(empty_hand=draw_and_pass, hand_size=2)",
]
SOURCE = """
    import gofish_lab as gl
    import helpers

    @gl.compiled
    def bot(view, target, rank, weight=10.0, *, by_cards=(0.0, 1.0, 2.0, 3.0), mode="held"):
        sure = view.knowledge()[target, rank] == gl.HOLDS
        return helpers.signed(by_cards[view.hand[rank]] + weight * sure * (mode == "held"))
"""
HELPERS = "SIGN = 1\ndef signed(score):\n    return SIGN * score"


def games(bot, **options):
    found = gl.match(bot, **{"players": 3, "deals": 100, "jobs": 1} | options)
    return found.loc[:, "players":"paradox_rate"].to_dict("records")


def assert_same_games(ours, theirs, players, rules):
    seatings = np.array([np.roll(np.arange(6), n)[:players] % len(ours) for n in range(6)])
    table = seatings, parse_rules(rules), 3, 17, 37
    for a, b in zip(play_games(ours, *table), play_games(theirs, *table), strict=True):
        np.testing.assert_array_equal(a, b)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("players", [2, 3, 6])
def test_the_same_scores_give_the_same_games_in_every_chair_and_under_a_limit(rules, players):
    def table(bot):
        bots = bot, "casual", gl.limit(bot, turns=2), "expert", partial(bot, weight=-1), "counter"
        return list(map(gl.bot, bots))

    fused = table(hoarder)
    assert all(bot.compiled for bot in fused)
    assert_same_games(fused, table(numpy_hoarder), players, rules)
    assert_same_games(fused, list(map(through_views, fused)), players, rules)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("window", [{}, {"events": 9}])
def test_the_compiled_view_reads_as_the_per_game_view(rules, window):
    bot = gl.bot(digest)
    for whole, _ in positions(rules, 3, 2):
        view = whole.window(**window)
        scores, shared = bot(view), SharedView(view)
        for game in range(len(view)):
            one = GameView(shared, game)
            assert [digest(one, *ask) for ask in one.asks] == scores[game][one.legal].tolist()


def test_the_fused_loop_fills_in_all_that_a_bot_reads():
    fused = list(map(gl.bot, [digest, gl.limit(digest, events=9), "counter"]))
    assert_same_games(fused, list(map(through_views, fused)), 3, "standard")


def test_a_bot_that_reads_no_log_has_none_kept():
    needs = [gl.bot(bot).scorer(parse_rules("standard"), 2).needs for bot in (hoarder, digest)]
    assert list(map(bool, needs)) == [False, True]


def test_a_sweep_compiles_once_and_an_edit_to_a_helper_again(write):
    write("mine.py", SOURCE), write("helpers.py", HELPERS)
    expected = games([partial(numpy_hoarder, weight=weight) for weight in (10, 1, -0.5)])
    assert games("mine.py:bot") == expected[:1]
    with event.install_recorder("numba:compile") as compiles:
        assert games("mine.py:bot(weight=[10, 1, -0.5])", jobs=2) == expected
        sweep = "mine.py:bot(by_cards=[[0, 0, 0, 0], [0, 2, 4, 6]], weight=2)"
        assert games(sweep, rules=RULES)[1::2] == games(
            partial(numpy_hoarder, weight=1), rules=RULES
        )
    assert not compiles.buffer
    write("helpers.py", HELPERS.replace("1", "-1"))
    assert games("mine.py:bot") == games(lambda view: -numpy_hoarder(view))


def test_a_held_bot_plays_with_its_data_as_it_is_now():
    signs, weights = (np.ones((400, 400)),), [1, 2.5]

    @numba.njit("int64(float64)")
    def whole(number):
        return number

    @gl.compiled
    def signed(view, target, rank):
        return signs[0][0, 0] * whole(weights[1] / 2) * view.knowledge()[target, rank] + whole(
            rank / 13
        )

    held = gl.bot(signed)
    assert games(lambda view: held(view)) == games("sharp")
    signs[0][:] = 0
    assert games(lambda view: held(view)) == games("random")
    signs = (np.ones((400, 400)),)
    assert games(lambda view: held(view)) == games("sharp")


def test_it_plays_alike_in_worker_processes_and_passes_the_check():
    field = {"field": lambda view: view.knowledge(), "deals": 300}
    assert games(hoarder, jobs=2, **field) == games(numpy_hoarder, **field)
    gl.check_bot(hoarder, players=2)


def test_the_switch_runs_it_in_python_with_the_same_arithmetic(monkeypatch):
    seen = set()

    @gl.compiled
    def peek(view, target, rank):
        seen.add(type(view.hand[rank]))
        known = view.knowledge()
        return (known[target, rank] == gl.HOLDS) + (known[:, rank].max() > 0) + view.hand.sum()

    def twin(view):
        return 1 * (view.knowledge() == gl.HOLDS) + (view.knowledge().max(1, keepdims=True) > 0)

    monkeypatch.setenv("GOFISH_LAB_UNCOMPILED", "1")
    assert games(peek, deals=5) == games(twin, deals=5)
    assert seen == {int}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("bot(wieght=1)", "unexpected keyword argument 'wieght'"),
        ("bot(weight=heavy)", "weight must be a number"),
        ("bot(by_cards=(1, 2, 3, 4))", r"such as \[\[1, 2\]\]"),
        ("bot(by_cards=1)", "by_cards takes a list"),
        ("bare", "mark it @gl.compiled"),
        ("short", "cannot be called with a view, target and rank"),
    ],
)
def test_mistakes_in_naming_it(write, spec, message):
    more = "\n    bare = lambda view, target, rank: 0\n    short = gl.compiled(lambda view: 0)"
    write("mine.py", SOURCE + more), write("helpers.py", HELPERS)
    with pytest.raises(gl.UsageError, match=message):
        gl.bot(f"mine.py:{spec}")


def test_a_method_cannot_be_compiled():
    with pytest.raises(gl.UsageError, match="plain function"):
        gl.compiled(lambda self, view, target, rank: 0)

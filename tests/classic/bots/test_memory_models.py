"""Bots under memory models play the plain model's games, by every path."""

from pathlib import Path

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.base.specs import Spec
from gofish_lab.classic.arena import play_games
from gofish_lab.classic.bots.protocol import through_views
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.events import decode
from gofish_lab.classic.engine.rules import parse_rules
from tests.classic import model

LIMITS = [
    {"half_life": 2.5},
    {"capacity": 3},
    {"attention": 0.5, "turns": 6},
    {"capacity": 2, "facts": "holds"},
    {"events": 6},
    {"events": 14, "half_life": 4, "capacity": 5, "attention": 0.7, "facts": "lacks"},
]
BOTS = [resolve_bot(str(Spec("memory", limits)), Path()) for limits in LIMITS]
RULES = ["standard", "pairs", "openspiel(book_size=2, hand_size=2)"]


def seatings(players):
    return np.array([np.roll(np.arange(6), shift)[:players] for shift in range(6)])


def assert_same_games(ours, theirs, players=3, rules="standard", deals=70):
    table = seatings(players) % len(ours), parse_rules(rules), 3, 17, deals
    games = ([resolve_bot(bot, Path()) for bot in bots] for bots in (ours, theirs))
    for one, other in zip(*(play_games(bots, *table) for bots in games), strict=True):
        np.testing.assert_array_equal(one, other)


def plain(view):
    return view.knowledge()


@gl.compiled
def compiled_plain(view, target, rank):
    return view.knowledge()[target, rank]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("players", [2, 3, 6])
def test_every_move_is_the_plain_models(rules, players):
    rules = parse_rules(rules)
    for index, seating in enumerate(seatings(players)):
        tables = seat([BOTS[i] for i in seating], rules, 9, [0, 10**9], index).play()
        for deal, words in zip([0, 10**9], tables.logs.tolist(), strict=True):
            game = model.play(rules, [LIMITS[i] for i in seating], 9, deal, index)
            asks = [decode(word) for word in words if decode(word)[0] == gl.ASK]
            assert asks == [event for event in game.log if event[0] == gl.ASK]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("players", [2, 5])
def test_the_fused_loop_the_seated_loop_and_views_give_identical_games(rules, players):
    from_views = [through_views(bot) for bot in BOTS]
    for bots in from_views, BOTS[:5] + from_views[5:]:
        assert_same_games(BOTS, bots, players, rules)


@pytest.mark.parametrize("bot", ["sharp", plain, compiled_plain])
def test_a_limit_on_sharps_rule_is_the_memory_bot(bot):
    assert_same_games(BOTS, [gl.limit(bot, **limits) for limits in LIMITS])


def test_limits_inside_limits_make_one_memory():
    inner = "memory(facts=holds, capacity=9)", gl.limit(plain, facts="holds", capacity=9)
    for bot in inner:
        nested = gl.limit(gl.limit(bot, capacity=2), attention=0.5)
        for way in nested, through_views(nested):
            assert_same_games(
                [way, "random"], ["memory(capacity=2, facts=holds, attention=.5)", "random"]
            )


def test_users_models_can_be_the_built_in_ones():
    def fading(view):
        return view.knowledge() * (view.fact_luck < 0.5 ** (view.age / 3))

    @gl.per_game
    def inattentive(view):
        keep = [
            e.kind != gl.ASK or 0 in (e.player, e.target) or luck < 0.4
            for e, luck in zip(view.log, view.event_luck, strict=True)
        ]
        known = view.knowledge(keep=keep)
        assert (known == view.knowledge(attention=0.4))[1:, view.hand > 0].all()
        return view.asks[0]

    assert_same_games([fading, "casual"], ["memory(half_life=3)", "casual"])
    gl.match(inattentive, players=4, deals=3, jobs=1)


def test_none_is_the_unlimited_point_of_a_sweep():
    found = gl.match("limit(bot=casual, capacity=[2, none])", deals=10, jobs=1)
    assert found.bot.tolist() == ["limit(bot=casual, capacity=2)", "casual"]


def test_the_ends_of_each_scale_are_known_bots():
    assert_same_games(["memory(capacity=0)", "sharp"], ["random", "sharp"])
    assert_same_games(["memory(attention=0)", "casual"], ["sharp", "casual"], players=2)
    assert_same_games(["memory(attention=1, capacity=39, half_life=1e9)"], ["sharp"], players=4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limits", "strengths"),
    [
        ("half_life=2", [107.5, 190.6, 263.7]),
        ("half_life=8", [117.8, 223.8, 321.1]),
        ("capacity=1", [102.5, 159.8, 187.5]),
        ("capacity=4", [116.1, 215.0, 291.1]),
        ("capacity=7", [126.5, 232.3, 326.9]),
        ("attention=0", [127.7, 171.7, 194.1]),
        ("attention=0.5", [127.7, 216.4, 302.5]),
        ("facts=holds", [125.3, 236.9, 339.1]),
        ("facts=lacks", [103.0, 149.5, 198.9]),
        ("capacity=4, facts=holds", [121.1, 223.0, 315.9]),
    ],
)
def test_strengths_agree_with_an_independent_prototype(limits, strengths):
    """Its figures are from 100,000 deals, with a standard error of 0.25."""
    found = gl.match(f"memory({limits})", players=[2, 3, 4], deals=30_000, jobs=1)
    assert (abs(found.strength - strengths) < 3.5 * np.hypot(found.std_error, 0.25)).all()


def test_a_sweep_has_tidy_names_and_does_not_depend_on_workers():
    sweep = "Memory(facts=[HOLDS, none], attention=0.50, half_life=[2.0, 0.5])"
    alone, shared = (gl.match(sweep, players=3, deals=3000, jobs=jobs) for jobs in (1, 2))
    assert alone.equals(shared)
    assert alone.bot.tolist() == [
        f"memory(half_life={h}, attention=0.5{facts})"
        for facts in (", facts=holds", "")
        for h in (2, 0.5)
    ]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("memory(half_life=-1)", "half_life must be a number above 0, not -1"),
        ("memory(half_life=0)", "half_life must be a number above 0, not 0"),
        ("memory(half_life=1e999)", "half_life must be a finite number, not inf"),
        ("memory(attention=1.5)", "attention must be a number from 0 to 1, not 1.5"),
        ("memory(attention=true)", "attention must be a number from 0 to 1, not True"),
        ("limit(bot=sharp, capacity=2.5)", "capacity must be a whole number"),
        ("memory(facts=3)", "facts must be 'holds', 'lacks' or 'both', not 3"),
        ("memory(halflife=3)", "did you mean 'half_life'"),
        ("limit(bot=counter, capacity=4)", "counter deduces from the log"),
        ("limit(bot=limit(bot=expert, turns=3), half_life=4)", "deduces from the log"),
        ("limit(bot=search, facts=holds)", "deduces from the log"),
    ],
)
def test_a_bad_limit_gets_a_one_line_error(cli, spec, message):
    ran = cli("match", spec)
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert message in ran.err

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.arena import play_games
from gofish_lab.classic.bots.kept import KeptGames
from gofish_lab.classic.bots.protocol import through_views
from gofish_lab.classic.engine.rules import Rules
from tests.classic import model
from tests.classic.bots.programs.programs import SHARP, program

SEATINGS = np.array([[0, 1, 1], [1, 0, 1]])


def outcomes(bot, deals=40):
    return play_games([bot, gl.bot("random")], SEATINGS, Rules(), 3, 0, deals)


def played_alike(one, other, deals=40):
    return all(map(np.array_equal, outcomes(one, deals), outcomes(other, deals)))


@pytest.mark.parametrize("limits", [{}, {"events": 9}, {"half_life": 4}])
def test_a_lapse_is_any_legal_ask_by_a_stream_of_its_own(limits):
    found = outcomes(gl.limit("sharp", lapse=0.25, **limits), 8)
    for deal in range(8):
        game = model.Game(Rules(), 3, model.shuffled(3, deal))
        game.key = model.stream(3, deal, 1)
        while game.mover is not None:
            ticket = model.splitmix(model.splitmix(game.key, game.asks), 1) >> 48
            is_random = game.mover != 0 or ticket < 0.25 * 2**16
            options = game.legal() if is_random else game.memory_asks(**limits)
            game.ask(*model.pick(options, game.key, game.asks))
        assert found.books[0, :, deal].tolist() == [laid.total() for laid in game.books]
        assert found.asks[0, :, deal].sum() == game.asks


def test_strength_with_a_quarter_of_lapses():
    found = gl.match("memory(lapse=0.25)", players=[2, 3, 4])
    assert found.strength.tolist() == pytest.approx([124.5, 228.2, 327.2], abs=0.7)


@pytest.mark.parametrize("inner", ["sharp", "memory(capacity=3)", "counter"])
def test_the_ends_are_the_bot_itself_and_random(inner):
    assert played_alike(gl.limit(inner, lapse=0), gl.bot(inner))
    assert played_alike(gl.limit(inner, lapse=1), gl.bot("random"))


@pytest.mark.parametrize("spec", ["memory(turns=4, lapse=0.3)", "limit(bot=counter, lapse=0.3)"])
def test_it_lapses_alike_in_either_loop_and_when_another_bot_calls_it(spec):
    bot = gl.bot(spec)
    assert bot.compiled
    assert played_alike(bot, through_views(bot))
    assert played_alike(bot, gl.bot(lambda view: bot(view)))
    assert played_alike(bot, gl.bot(gl.per_game(lambda view: bot(view))), deals=3)
    assert not played_alike(bot, replace(bot, lapse=0))


def test_a_class_and_a_program_take_a_lapse_but_no_memory_limit():
    class Sharp:
        def __call__(self, view):
            return view.knowledge()

    assert played_alike(gl.limit(Sharp, lapse=0.5), gl.bot("memory(lapse=0.5)"))
    with pytest.raises(gl.UsageError, match="could keep old views"):
        gl.limit(Sharp, lapse=0.5, events=3)
    found = gl.match([gl.limit(program(SHARP), lapse=1), "random"], deals=10, jobs=1)
    assert found.strength[0] == found.strength[1]


def test_nested_lapses_are_the_larger():
    assert gl.bot("limit(bot=memory(lapse=0.4), lapse=0.1, events=5)").lapse == 0.4


@pytest.mark.parametrize("value", ["-0.1", "10", "true", "often"])
def test_a_lapse_is_a_chance(value):
    with pytest.raises(gl.UsageError, match="lapse must be a number from 0 to 1"):
        gl.bot(f"memory(lapse={value})")


@pytest.mark.parametrize("default", ["=0.0", ""])
def test_a_bots_own_lapse_is_still_the_one_that_is_tuned(write, default):
    write("mine.py", f"def bot(view, lapse{default}):\n    return (1 - lapse) * view.knowledge()")
    quick = {"games": 200, "deals": 10, "jobs": 1}
    tuned = gl.tune("limit(bot=mine.py, events=9)", {"lapse": (0.0, 2.0)}, **quick)
    assert tuned.best.startswith("limit(bot=mine.py:bot(lapse=")
    assert "sharp, lapse=" in gl.tune("limit(bot=sharp)", {"lapse": (0, 1)}, **quick).best


def test_a_costly_bot_keeps_other_games_with_a_lapse(write):
    write(
        "agent.py", "import gofish_lab as gl\nbot = gl.per_game(costly=True)(lambda v: v.asks[0])"
    )
    bots = [gl.bot("agent.py"), *(gl.limit("agent.py", lapse=lapse) for lapse in (0.1, 0.2))]
    paths = {KeptGames([bot, gl.bot("random")], Rules(), 0, 0).path for bot in bots}
    assert len(paths) == 3 and {path.parent for path in paths} == {Path("kept-games").resolve()}

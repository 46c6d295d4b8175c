"""`gl.bot`: any bot, called from inside another."""

import pickle

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.env import BatchEnv
from tests.classic.built_in import SPECS


def games(bot, **options):
    found = gl.match(bot, **{"players": 3, "deals": 12, "jobs": 1} | options)
    return found.drop(columns="bot").to_dict("records")


@gl.per_game
class Rotating:
    asked = 0

    def ask(self, view):
        self.asked += 1
        return view.asks[self.asked % len(view.asks)]


@pytest.mark.slow
@pytest.mark.parametrize("spec", [*SPECS.values(), Rotating], ids=[*SPECS, "class"])
def test_a_bot_plays_its_own_games_from_inside_either_form(spec):
    inner = gl.bot(spec)
    assert spec is Rotating or pickle.loads(pickle.dumps(inner)).name == inner.name
    outer = [inner, lambda view: inner(view), gl.per_game(lambda view: inner(view))]
    assert games(outer, deals=4) == 3 * games(spec, deals=4)


def test_it_stands_for_its_spec(write):
    write("mine.py", "def bot(view):\n    return view.legal")
    for spec in "random", "mine.py:bot":
        found = gl.match(gl.bot(spec), spec, baseline=gl.bot("sharp"), deals=2, jobs=1)
        assert found[["bot", "field", "baseline"]].to_numpy().tolist() == [[spec, spec, "sharp"]]


@pytest.mark.parametrize(("made", "played"), [("classic", "quantum"), ("quantum", "classic")])
def test_a_bot_of_the_other_game_is_refused(made, played):
    with pytest.raises(gl.UsageError, match="game='quantum'"):
        gl.match(gl.bot("random", game=made), game=played)


def test_scores_are_full_and_ones_own_and_each_chair_has_its_own_instance():
    class Chaired:
        chair = None

        def __call__(self, view):
            self.chair = view.chair[0] if self.chair is None else self.chair
            return np.full((1, 1, 1), self.chair)

    env, bot = BatchEnv(40, 3), gl.bot(Chaired)
    step = env.reset()
    for _ in range(6):
        scores = bot(step.view)
        assert (scores.shape, scores.flags.writeable) == ((40, 3, 13), True)
        assert scores[:, 2, 5].tolist() == step.chair.tolist()
        step = env.step(step.action_mask.argmax(axis=1))
    assert len(set(step.chair)) > 1


@pytest.mark.slow
def test_a_held_bot_travels_to_workers_and_counts_in_the_fingerprint(write):
    write("inner.py", "def bot(view):\n    return view.knowledge()")
    write(
        "outer.py",
        "import gofish_lab as gl\ninner = gl.bot('inner.py:bot')\nbot = lambda v: inner(v)",
    )
    inner = gl.bot("inner.py:bot")
    assert games([lambda view: inner(view), "outer.py:bot"], jobs=2) == 2 * games("sharp")
    config = {"name": "a", "bots": "outer.py:bot", "deals": 4}
    gl.run(config, jobs=1)
    write("inner.py", "def bot(view):\n    return view.legal")
    with pytest.raises(gl.UsageError, match=r"inner\.py"):
        gl.run(config, jobs=1)
    with pytest.raises(gl.UsageError, match="make it again"):
        games(lambda view: inner(view))
    assert games(inner) == games("random")


@pytest.mark.slow
def test_workers_see_a_change_to_a_held_object():
    class Signed:
        sign = 1

        def __call__(self, view):
            return self.sign * view.knowledge()

    inner = gl.bot(player := Signed())
    for player.sign, twin in (1, "sharp"), (0, "random"):
        assert games(lambda view: inner(view), jobs=2, deals=300) == games(twin, deals=300)


def test_a_limit_holds_for_the_bots_inside():
    sharp, rotating = gl.bot("sharp"), gl.bot(Rotating)
    assert games(gl.limit(lambda view: sharp(view), events=6)) == games("casual")
    with pytest.raises(gl.BotError, match="Rotating could keep old views"):
        games(gl.limit(lambda view: rotating(view), events=6))


def test_an_inner_fault_names_both_bots():
    def inner(view):
        return view.hand

    held = gl.bot(inner)
    with pytest.raises(gl.BotError, match=r"(?s)bot <lambda> raised.*bot inner returned shape"):
        games(lambda view: held(view))


def test_a_list_of_numbers_arrives_as_a_tuple(write, caplog):
    write("mine.py", "def bot(view, w):\n    assert w == (1, -2.5), repr(w)\n    return view.legal")
    assert (
        gl.match("mine.py:bot(w=[[1,-2.5]])", deals=2, jobs=1).bot[0]
        == "mine.py:bot(w=[[1, -2.5]])"
    )
    with pytest.raises(gl.BotError, match=r"'\(1, -2.5\)'"):
        games("mine.py:bot(w=(1, -2.5))")
    assert "write w=[[1, -2.5]]" in caplog.text

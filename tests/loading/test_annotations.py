"""From Python 3.14, an annotation may name what only a type checker imports."""

import sys

import pytest

import gofish_lab as gl

pytestmark = pytest.mark.skipif(sys.version_info < (3, 14), reason="needs deferred annotations")

ANNOTATED = """
    import dataclasses
    import typing

    import gofish_lab as gl

    if typing.TYPE_CHECKING:
        from absent import Scores, View, Weight

    def function(view: View, trust: float = 1, spare: Weight = 0) -> Scores:
        return trust * view.knowledge()

    @dataclasses.dataclass
    class Class:
        trust: float = 1
        last: View | None = None

        def __call__(self, view: View) -> Scores:
            return self.trust * view.knowledge()

    @gl.compiled
    def compiled(view: View, target: int, rank: int, trust: float = 1) -> Weight:
        return trust * view.knowledge()[target, rank]

    @gl.per_game
    def per_game(view: View) -> Scores:
        return view.asks[0]

    class Quantum:
        def __init__(self, spare: Weight = 0) -> None: ...

        def ask(self, view: View) -> Scores:
            return view.legal_asks[0]

        def answer(self, view: View) -> Scores:
            return view.legal_answers[0]
"""


@pytest.mark.parametrize("name", ["function", "Class", "compiled"])
@pytest.mark.parametrize("given", ["spec", "object"])
def test_such_a_bot_plays_and_is_tuned(write, imported, name, given):
    write("mine.py", ANNOTATED)
    bot = f"mine.py:{name}" if given == "spec" else getattr(imported("mine"), name)
    strengths = gl.match([bot, "sharp"], deals=50, jobs=2).strength
    assert strengths[0] == strengths[1]
    tuned = gl.tune(bot, {"trust": (-1, 1)}, games=400, deals=5, jobs=1)
    assert type(tuned.parameters["trust"]) is float


@pytest.mark.parametrize(("name", "game"), [("per_game", "classic"), ("Quantum", "quantum")])
def test_so_does_a_bot_for_one_game_at_a_time(write, imported, name, game):
    write("mine.py", ANNOTATED)
    bots = [f"mine.py:{name}", getattr(imported("mine"), name)]
    strengths = gl.match(bots, game=game, deals=20, jobs=2).strength
    assert strengths[0] == strengths[1]

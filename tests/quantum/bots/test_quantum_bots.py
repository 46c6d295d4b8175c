"""Built-in and users' bots in tournaments."""

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.quantum import referee
from gofish_lab.quantum.engine.position import opening
from gofish_lab.quantum.engine.rules import Rules
from gofish_lab.quantum.solver import retrograde
from gofish_lab.quantum.solver.graph import OPENING, explore

pytestmark = pytest.mark.xdist_group("quantum")


def test_the_best_response_earns_its_exact_value_and_tops_the_ladder():
    bots = ["lookahead(depth=1)", "lookahead(depth=2)", "best_response"]
    found = gl.match(bots, game="quantum", players=3, deals=3000)
    assert (np.diff([100, *found.strength]) > 0).all()
    graph = explore(opening(3, Rules()), lambda *_: None)
    exact = 100 * retrograde.best_replies(graph)[OPENING].sum()
    assert abs(found.strength[2] - exact) < 3.5 * found.std_error[2]


def test_forgetting_makes_paradoxes_which_nobody_wins():
    bots = ["forgetful(turns=0)", "forgetful(turns=3)", "forgetful(turns=200)", "random"]
    found = gl.match(bots, game="quantum", players=3, deals=2000)
    assert found.paradox_rate[0] > found.paradox_rate[1] > found.paradox_rate[2] == 0
    assert found.strength[2] == found.strength[3]
    row = gl.run({"name": "a", "game": "quantum", "lineup": [bots[0]] * 3, "deals": 500}).summary
    assert row.strength[0] == pytest.approx(100 * (1 - row.paradox_rate[0] - row.draw_rate[0]))


class Greedy:
    def ask(self, view):
        return max(view.legal_asks, key=lambda ask: view.after(ask).winner == 0)

    def answer(self, view):
        return view.choice(view.legal_answers)


def test_a_users_bot_plays_and_its_games_replay():
    config = {"name": "a", "game": "quantum", "bots": Greedy, "players": 3, "deals": 5}
    games = gl.run(config | {"per_game": True}, jobs=1).games
    for (deal, chair), scored in games.groupby(["deal", "seating"]):
        game = gl.replay(Greedy, game="quantum", players=3, deal=deal, chair=chair)
        assert [name == game.winner for name in game.players] == scored.share.tolist()
        assert game.turn == scored.asks.sum()


def test_a_replay_prints_a_transcript_and_a_fault_says_how_to_get_one(cli, write):
    assert referee(cli("replay", "lookahead", "--game", "quantum", "--players", 4).out).winner
    write("mine.py", "class Bad:\n    ask = answer = lambda self, view: (0, 0)")
    ran = cli("match", "mine.py:Bad", "--game", "quantum", "--jobs", 1)
    assert (ran.code, "seed 0, deal 0, chair 0" in ran.err) == (1, True)
    again = cli(*ran.err.partition("Replay it: gofish-lab")[2].split())
    assert (again.code, "cannot be the target" in again.err) == (1, True)


class Counting:
    moves = 0

    def ask(self, view):
        self.moves += 1
        return view.legal_asks[self.moves % len(view.legal_asks)]

    def answer(self, view):
        return view.legal_answers[self.moves % len(view.legal_answers)]


@pytest.mark.parametrize("spec", ["random", "forgetful", "lookahead", "best_response", Counting])
def test_a_bot_plays_its_own_games_from_inside_another(spec):
    inner = gl.bot(spec, game="quantum")

    class Outer:
        def ask(self, view):
            return inner.ask(view)

        def answer(self, view):
            return inner(view)

    found = gl.match([spec, inner, Outer], game="quantum", players=3, deals=30, jobs=1)
    assert len(found.drop(columns="bot").drop_duplicates()) == 1


def test_a_called_bot_moves_for_whoever_is_next():
    inner, ends = gl.bot("random", game="quantum"), set()

    class Dreamer(Greedy):
        def answer(self, view):
            dream = view
            while not dream.reason:
                dream = dream.after(inner(dream))
            ends.add(dream.reason)
            return inner(view)

    gl.match(Dreamer, game="quantum", players=3, deals=5, jobs=1)
    assert ends
    assert "paradox" not in ends

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.quantum import referee, solve, solver
from gofish_lab.quantum.rules import Rules

pytestmark = pytest.mark.xdist_group("quantum")


def test_two_players():
    found = solve(2)
    assert (found.states, found.asker_wins, found.random_mean_turns) == (7, 2, 3.65625)
    assert (found.can_force_win, found.can_avoid_loss) == ((False,) * 2, (True,) * 2)
    assert found.random_win_probability == (25 / 32, 7 / 32)


def test_three_players(cli):
    found = cli("quantum", "solve", "--players", 3, "--format", "json").json
    assert (found["states"], found["asker_wins"]) == (4698, 2094)
    assert found["can_force_win"] == found["can_avoid_loss"] == [False] * 3
    expected = [0.3253081864, 0.3391195471, 0.3355722665]
    assert found["random_win_probability"] == pytest.approx(expected, abs=2e-10)
    assert found["random_mean_turns"] == pytest.approx(7.07283999, abs=1e-8)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("rules", ["standard", str(Rules(False, False, False))])
def test_simulated_random_play_agrees_with_the_exact_values(players, rules):
    config = {"game": "quantum", "bots": "random", "players": players, "rules": rules}
    results, exact = gl.run(config | {"name": "a", "deals": 20_000}), solve(players, rules)
    chances = 100 * players * np.array(exact.random_win_probability)
    assert (abs(results.chairs.strength - chances) < 3.5 * results.chairs.std_error).all()
    assert results.summary.mean_asks[0] == pytest.approx(exact.random_mean_turns, abs=0.06)
    assert results.summary.paradox_rate[0] == 0


def test_the_best_response_earns_its_exact_value_and_tops_the_ladder():
    bots = ["lookahead(depth=1)", "lookahead(depth=2)", "best_response"]
    found = gl.match(bots, game="quantum", players=3, deals=3000)
    assert (np.diff([100, *found.strength]) > 0).all()
    graph = solver.explore(solver.opening(3, Rules()), lambda *_: None)
    exact = 100 * solver.retrograde.best_replies(graph)[solver.OPENING].sum()
    assert abs(found.strength[2] - exact) < 3.5 * found.std_error[2]


def test_a_blunder_is_pointed_out(cli, write):
    write("game.txt", "players: Ann, Bo\nAnn asks Bo for kings: no")
    ask, answer = cli("quantum", "solve", "game.txt", "--format", "json").json["moves"]
    assert (ask["rating"], answer["rating"], answer["best_move"]) == (
        "best",
        "blunder",
        "answers yes",
    )
    assert "Blunder in turn 1: Bo answers no" in cli("quantum", "solve", "game.txt").out


def test_a_cached_solution_is_reused_and_a_damaged_one_replaced(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("GOFISH_LAB_CACHE", str(tmp_path))

    def stages():
        told = []
        assert solver.solve_cached(3, Rules(), lambda *news: told.append(news)) == solve(3)
        return len(told)

    assert (stages() > 0, stages()) == (True, 0)
    (path,) = tmp_path.glob("quantum/*.npz")
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    assert (stages() > 0, "damaged" in caplog.text) == (True, True)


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

import pytest

import gofish_lab as gl
from gofish_lab import quantum

pytestmark = pytest.mark.xdist_group("quantum")


def test_a_games_moves_are_rated_as_the_command_rates_them(cli, write):
    write("game.txt", "players: Ann, Bo\nAnn asks Bo for kings: no")
    moves = cli("quantum", "solve", "game.txt", "--format", "json").json["moves"]
    game = quantum.referee("game.txt")
    assert quantum.rate_moves(game).to_dict("records") == moves
    assert quantum.rate_options(game).empty
    game.undo()
    assert quantum.rate_options(game)[["move", "rating", "prospect"]].values.tolist() == [
        ["yes", "best", "draw"],
        ["no", "blunder", "loss"],
    ]
    game.undo()
    assert quantum.rate_options(game).move.tolist() == game.legal_asks == [("Bo", None)]
    assert list(quantum.rate_moves(game)) == list(moves[0])


def test_a_views_options_are_its_legal_moves_at_their_worth():
    promises = []

    class Solver:
        is_sure = False

        def ask(self, view):
            options = quantum.rate_options(view)
            assert sorted(options.move) == sorted(view.legal_asks or view.legal_answers)
            assert options.prospect[0] == "win" or not self.is_sure
            self.is_sure = options.prospect[0] == "win"
            promises.append(self.is_sure)
            for move, chance in zip(options.move, options.chance, strict=True):
                after = view.after(move)
                replies = [] if after.reason else quantum.rate_options(after)
                if after.reason:
                    assert chance == (after.winner == 0)
                elif after.mover == 0 and after.question:
                    assert chance == pytest.approx(replies.chance.mean(), abs=1e-4)
            return options.move[0]

        answer = ask

    found = gl.match(Solver, game="quantum", players=3, deals=15, jobs=1)
    assert any(promises) and found.ci_low[0] > 100


def test_what_cannot_be_rated_is_refused():
    with pytest.raises(gl.UsageError, match="2 to 4"):
        quantum.rate_options(quantum.Game(5))
    for rate in quantum.rate_moves, quantum.rate_options:
        with pytest.raises(gl.UsageError, match="takes a quantum"):
            rate("game.txt")

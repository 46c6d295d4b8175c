"""`master(skill=...)`."""

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import chisquare

import gofish_lab as gl
from gofish_lab.classic.bots.likelihood import chances_along
from gofish_lab.classic.bots.seated import as_script, seat
from gofish_lab.classic.engine.rules import Rules
from tests.classic import model

pytestmark = pytest.mark.xdist_group("learned")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "shares"),
    [(2, [83, 76, 52, 33, 28]), (3, [83, 75, 51, 12, 8]), (4, [60, 51, 29, 4, 3])],
)
def test_casual_wins_as_often_as_against_another_implementation(players, shares):
    rows = gl.match("casual", "master(skill=[-2, -0.2, 0, 0.2, 1])", players=players, deals=6000)
    assert (rows.strength / players).tolist() == pytest.approx(shares, abs=1.5)


def opening(spec, asks, games):
    """Seat a bot at copies of one deal, with other luck in each, and return a script for it."""
    deck = model.shuffled(0, 1, 13)
    game, made = model.Game(Rules(), 3, deck), []
    for number in range(asks + 1):
        made.append(game.legal()[number % len(game.legal())])
        game.ask(*made[-1])
    seated = seat([gl.bot(spec)] * 3, Rules(), 0, range(games), 0, np.tile(deck, (games, 1)))
    return seated, as_script([made] * games)[:-1]


@pytest.mark.parametrize("skill", [-0.15, 0, 0.2])
def test_asks_are_drawn_from_the_softmax_of_skill_times_masters_scores(skill):
    seated, script = opening(f"master(skill={skill})", 10, 4000)
    seated.replay(script[:-1])
    mover = int(seated.tables.mover[0])
    view = seated.border.view_to_ask(mover)[:1]
    targets, ranks = seated.decide()[:, :4000]
    counts = np.zeros((3, 13))
    np.add.at(counts, ((targets - mover) % 3, ranks), 1)
    legal = view.legal[0]
    expected = 4000 * softmax(skill * gl.bot("master")(view)[0][legal])
    assert chisquare(counts[legal], expected).pvalue > 0.01


@pytest.mark.parametrize(
    "spec", ["master(skill=0.1)", "limit(bot=master(skill=-0.1), events=3)", "grandmaster"]
)
def test_the_chance_of_an_ask_is_how_often_it_is_made(spec):
    chances = [each.attentive[0] for _, each in chances_along(*opening(spec, 12, 1))]
    seated, script = opening(spec, 12, 4000)
    rates = []
    for given in script:
        rates.append((seated.decide()[:, :4000] == given).all(axis=0).mean())
        seated.replay(given[None])
    assert chances == pytest.approx(rates, abs=0.025)


def test_the_worst_skill_never_makes_a_sure_miss_once_the_pond_is_empty():
    worst = gl.bot("master(skill=-1000)")
    dry = []

    def watched(view):
        scores = worst(view)
        best = np.where(view.legal, scores, -np.inf).reshape(len(view), -1).argmax(axis=1)
        chances = view.deduction().chance.reshape(len(view), -1)[np.arange(len(view)), best]
        dry.extend(chances[view.pond == 0])
        return scores

    seat([gl.bot(watched)] * 3, Rules(), 0, range(64), 0).play()
    assert len(dry) > 500 and min(dry) > 0


def test_spellings():
    assert gl.bot("Master(Skill=1.0)").name == "master(skill=1)"
    assert gl.bot("master(skill=-0.0)").name == "master(skill=0)"
    assert gl.bot("master(skill=none)").name == "master"
    for skill in "high", "true", "1e999", "-1001", "[[1]]":
        with pytest.raises(gl.UsageError, match="skill must be a number from -1000 to 1000"):
            gl.bot(f"master(skill={skill})")

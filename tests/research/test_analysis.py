import csv
import io

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.classic.engine.rules import RANK_NAMES, parse_rules
from gofish_lab.classic.knowledge.clues import Clue, DeckWalk, find_deck, fits
from gofish_lab.classic.notation.reconstruction import reconstruct
from gofish_lab.classic.notation.transcript import read
from gofish_lab.stats.choices import judge_choices
from tests.classic import model
from tests.classic.enumeration import share_after, worlds
from tests.processes import ROOT

KITCHEN = ROOT / "tests/fixtures/transcript/kitchen.txt"


def test_the_kitchen_table(cli):
    found = cli("analyse", KITCHEN, "--bot", "sharp", "--samples", 500, "--format", "json").json
    assert (found["mover"], found["hand"]) == ("Ann", ["2", "4", "5", "6", "6"])
    assert found["advice"] == {"sharp": {"target": "Cy", "rank": "4"}}
    assert found["knowledge"]["Bo"] == {"holds": ["J"], "lacks": ["4"]}
    hits = {(ask["target"], ask["rank"]): ask["hit_chance"] for ask in found["asks"]}
    assert (len(hits), hits.pop(("Cy", "4")), hits.pop(("Bo", "4"))) == (8, 1, 0)
    assert all(0.1 < chance < 0.5 for chance in hits.values())
    assert all(ask["ci_low"] < ask["win"] < ask["ci_high"] for ask in found["asks"])
    same = gl.position(KITCHEN).asks(samples=500, jobs=1)
    pd.testing.assert_frame_equal(same, pd.DataFrame(found["asks"]))
    text = cli("analyse", KITCHEN, "--samples", 500).out
    assert "Ann is to ask" in text and "sharp would ask Cy for fours." in text
    assert "No ask is shown to be best" in text


def endgame(rules, players, deal):
    """The first position of a game between random bots in which few cards are hidden."""
    game = model.Game(parse_rules(rules), players, model.shuffled(0, deal))
    while sum(hand.total() for hand in game.hands) + len(game.pond) > 8:
        game.ask(*model.pick(game.legal(), model.stream(0, deal, 1), game.asks))
    replay = gl.replay("random", rules=rules, players=players, deal=deal)
    return game, gl.position(replay.transcript(ask=game.asks + 1))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "players", "deal"),
    [("standard", 3, 0), ("pairs", 3, 13), ("pairs(lucky_draw_keeps_turn=true)", 2, 1)],
)
def test_chances_agree_with_exhaustive_enumeration(rules, players, deal):
    game, position = endgame(rules, players, deal)
    games, weights = zip(*worlds(game), strict=True)
    found = position.asks(samples=6000, lapse=1)
    assert len(set(weights)) > 1 and len(found) == len(game.legal())
    for row in found.itertuples():
        ask = int(row.target[-1]), RANK_NAMES.index(row.rank)
        hit = np.average([world.hands[ask[0]][ask[1]] > 0 for world in games], weights=weights)
        win = np.average([share_after(world, ask, game.mover) for world in games], weights=weights)
        assert row.hit_chance == pytest.approx(hit, abs=0.025 * (0 < hit < 1))
        assert row.win == pytest.approx(win, abs=row.ci_high - row.ci_low)


def test_a_rank_that_was_asked_for_is_as_likely_to_be_a_pair_as_counting_says():
    """Given one or more of the four jacks among 7 of 45 cards. Taking one out first gives 0.36."""
    text = "players: Bo, Ann\nme: Ann\nhand: 2 3 4 5 6 7 8\nBo asks Ann for jacks: go fish"
    now = reconstruct(read(text)).now
    jacks = (DeckWalk(now.deck, now.clues).sample(6000, 0)[:, 0:14:2] == 10).sum(axis=1)
    ways = np.array([4 * 4_496_388, 6 * 749_398, 4 * 101_270])  # C(4, k) C(41, 7 - k)
    assert jacks.min() == 1
    assert (jacks > 1).mean() == pytest.approx(1 - ways[0] / ways.sum(), abs=0.02)


def test_the_samples_reach_decks_that_no_swap_leads_to():
    rest = [0, 1, 2] * 3 + list(range(3, 13)) * 4
    clues = [Clue(rank, 1 << place, 1, 1) for place, rank in enumerate(rest, 3)]
    clues += [Clue(place, 1 << place, 0, 0) for place in range(3)]
    decks = DeckWalk(find_deck(clues, 13), clues).sample(2000, 0)
    tops, counts = np.unique(decks[:, :3], axis=0, return_counts=True)
    assert tops.tolist() == [[1, 2, 0], [2, 0, 1]] and abs(counts[0] - 1000) < 100
    assert all(fits(deck, clues) for deck in decks[:50].tolist())
    assert find_deck([*clues, Clue(0, 0b110, 0, 0)], 13) is None


def test_equal_choices_are_seldom_told_apart_and_a_better_one_is():
    rng = np.random.default_rng(0)
    luck = rng.random((100, 640, 6))
    verdicts = [{c.verdict for c in judge_choices(60 * (each < 0.4), 60)} for each in luck]
    assert sum(found != {"undecided"} for found in verdicts) <= 8
    found = judge_choices(60 * (luck[0] < [0.4, 0.4, 0.6, 0.4, 0.4, 0.4]), 60)
    assert [choice.verdict for choice in found] == ["worse"] * 2 + ["best"] + ["worse"] * 3


def test_an_ask_is_called_best_where_the_difference_shows_it(cli, write):
    text = gl.replay("expert", "sharp", players=3, deal=4, chair=2).transcript(ask=56)
    assert "The best ask is sharp-0 for nines." in cli("analyse", write("game.txt", text)).out


@pytest.mark.slow
def test_a_review_judges_each_ask_by_what_was_known_then(cli, write):
    game = gl.replay("casual", players=4, chair=1, rules="standard(end=first_out)")
    file = write("game.txt", game.transcript())
    review = gl.position(file).review(samples=64)
    asks = game.events.query("kind == 'ask'").reset_index().query("player == 1")
    assert (review.ask - 1).tolist() == asks.index.tolist()
    assert review.hit.tolist() == (asks.cards > 0).tolist()
    for row in review.iloc[[0, -1]].itertuples():
        then = gl.position(game.transcript(ask=row.ask)).asks(samples=64)
        assert then.set_index(["target", "rank"]).win[row.target, row.rank] == row.win
        assert then.win.max() == row.top_win
        assert f"asks {row.target} for" in file.read_text().splitlines()[row.line - 1]
    ran = cli("analyse", file, "--review", "--samples", 64, "--format", "csv")
    assert [float(row["win"]) for row in csv.DictReader(io.StringIO(ran.out))] == [*review.win]
    over = cli("analyse", file, "--format", "json").json
    assert (over["mover"], over["asks"], over["advice"]) == (None, [], {})


@gl.per_game
class Contrary:
    """It asks for another rank each time."""

    def __init__(self):
        self.turns = 0

    def ask(self, view):
        self.turns += 1
        return view.asks[self.turns % len(view.asks)]


def test_a_bot_with_notes_has_watched_the_game_and_a_per_game_bot_takes_the_view():
    position = gl.position(KITCHEN)
    assert position.advice({"Mine": Contrary}) == {"Mine": ("Bo", "5")}
    assert Contrary().ask(position.game_view) == (1, 3)
    assert position.knowledge.loc["Cy", "4"] == gl.HOLDS
    waiting = gl.position(KITCHEN.read_text().rpartition("Cy asks")[0])
    with pytest.raises(gl.UsageError, match="not this player's turn"):
        gl.bot("sharp")(waiting.game_view)


def test_the_stated_bots_play_on_each_in_its_own_chair():
    position = gl.position(KITCHEN)
    strong = position.asks({"Me": "sharp"}, {"They": "random"}, samples=200).win
    weak = position.asks("random", "sharp + steady", samples=200).win
    assert strong.min() > 0.6 and weak.max() < 0.15


def test_names_stay_text(cli, write):
    file = write("game.txt", KITCHEN.read_text().replace("Bo", "=1+1").replace("Cy", "C\u202ey"))
    assert "\u202e" not in cli("analyse", file, "--samples", 9).out
    assert "\n'=1+1," in cli("analyse", file, "--samples", 9, "--format", "csv").out


def test_replay_and_play_write_what_analyse_reads(cli):
    assert cli("replay", "sharp", "--transcript", "at.txt", "--ask", 9).code == 0
    assert gl.position("at.txt").view.hand.tolist() == gl.replay("sharp").view(9).hand.tolist()
    assert cli("replay", "sharp", "--ask", 9).code == 2
    ran = cli("play", "sharp", "--seed", 1, "--players", 3, "--chair", 2, "--transcript", "me.txt")
    position = gl.position("me.txt")
    assert (position.mover, position.players) == ("You", ("You", "sharp-2", "sharp-3"))
    assert repr(position).splitlines()[-1] in ran.out.splitlines()
    assert "gofish-lab play --transcript me.txt" in ran.out
    assert cli("play", "--transcript", "nowhere/me.txt").code == 2

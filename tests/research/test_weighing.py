"""`analyse` weighs each deck by the chance of the opponents' asks."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic.engine.rules import RANK_NAMES, parse_rules
from gofish_lab.stats.choices import effective_samples, judge_choices
from gofish_lab.stats.resampling import resampled
from tests.classic import model

# Bo shows a king, and Ann then asks for something else.
PASSED_OVER = """
players: Bo, Ann
me: Bo
hand: 2 2 5 7 9 K K
Bo asks Ann for kings: go fish, draws 3
Ann asks Bo for eights: go fish
Bo asks Ann for fives: go fish, draws J
Ann asks Bo for eights: go fish
"""


def hit_chances(text, **options):
    return gl.position(text).asks(**options).set_index("rank").hit_chance


def test_a_sharp_that_never_lapses_has_no_card_that_it_passed_over():
    """Her first draw was no king, or she would have taken Bo's. Her second was the five."""
    text = PASSED_OVER + "Bo asks Ann for fives: 1"
    never, sometimes, always = (hit_chances(text, lapse=lapse)["K"] for lapse in (0, 0.3, 1))
    assert never == 0 < sometimes < always - 0.01


def exact_hit_chances(true, deck, script, limits, lapse):
    """Weigh every way in which the opponents' dealt and drawn cards could have come."""
    rules, players, me = true.rules, true.players, true.mover
    drawers = [event[1] for event in true.log if event[0] == model.DRAW]
    owners = [*list(range(players)) * rules.hand_size, *drawers]
    hidden = [place for place, owner in enumerate(owners) if owner != me]
    unseen = Counter(deck[place] for place in [*hidden, *range(len(owners), len(deck))])
    hits, total = Counter(), 0
    for cards in itertools.product(unseen, repeat=len(hidden)):
        weight = math.prod(math.perm(unseen[rank], n) for rank, n in Counter(cards).items())
        if not weight:
            continue
        other = deck[: len(owners)] + list((unseen - Counter(cards)).elements())
        for place, card in zip(hidden, cards, strict=True):
            other[place] = card
        game = model.Game(rules, players, other)
        for ask in script:
            if game.mover is None or ask not in game.legal():
                break
            if game.mover != me:
                best = game.memory_asks(**limits[game.mover])
                weight *= (1 - lapse) * (ask in best) / len(best) + lapse / len(game.legal())
            game.ask(*ask)
        if game.log == true.log:
            total += weight
            hits.update({ask: weight for ask in game.legal() if game.hands[ask[0]][ask[1]]})
    return {ask: hits[ask] / total for ask in true.legal()}


@pytest.mark.parametrize(
    ("opponents", "lapse", "deal", "asks"),
    [
        (["sharp"], 0, 1, 6),
        (["sharp"], 0.2, 4, 6),
        (["random"], 0.1, 1, 6),
        (["memory(events=3)", "sharp"], 0.05, 2, 5),
    ],
)
def test_hit_chances_agree_with_enumeration(opponents, lapse, deal, asks):
    windows = {"sharp": {}, "random": {"events": 0}, "memory(events=3)": {"events": 3}}
    rules = parse_rules(f"standard(ranks=5, hand_size={4 - len(opponents)})")
    replay = gl.replay("sharp", " + ".join(opponents), rules=rules, deal=deal)
    made = replay.events.query("kind == 'ask'").reset_index()
    number = next(n for n in range(asks, len(made)) if made.player[n] == 0)
    script = [(row.target, RANK_NAMES.index(row.rank)) for row in made[:number].itertuples()]
    deck = model.shuffled(0, deal, rules.ranks)
    true = model.Game(rules, len(opponents) + 1, deck)
    for ask in script:
        true.ask(*ask)
    exact = exact_hit_chances(true, deck, script, [{}, *map(windows.get, opponents)], lapse)

    position = gl.position(replay.transcript(ask=number + 1))

    def errors(lapse):
        rows = position.asks(field=" + ".join(opponents), lapse=lapse).itertuples()
        return [r.hit_chance - exact[int(r.target[-1]), RANK_NAMES.index(r.rank)] for r in rows]

    assert np.abs(errors(lapse)).max() < 0.02 < np.abs(errors(1)).max()


def test_a_lapse_of_one_gives_the_released_figures():
    found = gl.position(PASSED_OVER).asks(samples=500, lapse=1)
    assert (found.hit_chance.tolist(), found.win.tolist()) == (
        [0.546, 0.536, 0.41, 0.534, 0.118, 0.124, 0.526],
        [0.454, 0.444, 0.442, 0.44, 0.438, 0.438, 0.432],
    )


def test_an_ask_that_the_field_never_makes_is_refused_without_a_lapse():
    text = PASSED_OVER.partition("draws J")[0]
    text += "draws 8\nAnn asks Bo for eights: 1\nAnn asks Bo for eights: go fish"
    with pytest.raises(gl.UsageError, match=r"line 9: no deck was found in which sharp makes"):
        gl.position(text).asks(lapse=0, samples=100)
    assert len(gl.position(text).asks(samples=100))


def test_the_note_says_what_was_assumed(cli, write):
    file = write("game.txt", PASSED_OVER)

    def note(*flags):
        return " ".join(cli("analyse", file, "--samples", 100, *flags).out.split())

    assert "assumed to have asked as sharp would, with a lapse of 0.1." in note()
    assert "as casual would, with no lapse." in note("--field", "casual", "--lapse", 0)
    assert "with a lapse of 0.3." in note("--field", "memory(lapse=0.3)", "--lapse", 0)
    assert "Nothing is read into the opponents' asks." in note("--lapse", 1)
    assert "lapse must be a number from 0 to 1" in cli("analyse", file, "--lapse", 10).err
    assert cli("analyse", file, "--samples", 9, "--format", "json").json["lapse"] == 0.1


@pytest.mark.slow
def test_intervals_and_the_effective_sample_match_the_spread_between_seeds():
    text = gl.replay("sharp", "sharp", players=4, deal=1).transcript(ask=28)
    runs = [
        gl.position(text, seed=seed).asks(samples=2000).sort_values(["target", "rank"])
        for seed in range(24)
    ]
    hits = np.array([run.hit_chance for run in runs])
    worth = (hits.mean(0) * (1 - hits.mean(0))).sum() / hits.var(axis=0, ddof=1).sum()
    claimed = np.median([run.effective_samples.iloc[0] for run in runs])
    assert claimed < 1000 and 0.6 < claimed / worth < 1.6
    wins = np.mean([run.win for run in runs], axis=0)
    assert np.mean([(run.ci_low < wins) & (wins < run.ci_high) for run in runs]) > 0.9


@pytest.mark.slow
def test_a_field_that_breaks_ties_by_its_own_random_numbers_reads_as_sharp():
    def jittered(view):
        return view.knowledge() + 0.01 * view.random(view.players, 13)

    text = gl.replay("sharp", "sharp", deal=3).transcript(ask=20)
    errors = hit_chances(text, field=jittered, jobs=1) - hit_chances(text)
    assert errors.abs().max() < 0.06


def test_the_note_pairs_each_bot_with_its_lapse(cli, write):
    file = write("game.txt", gl.replay("sharp", players=3).transcript(ask=9))
    ran = cli("analyse", file, "--field", "sharp + memory(lapse=0.5)", "--samples", 9)
    words = (
        "as sharp would, with a lapse of 0.1, and as memory(lapse=0.5) would, with a lapse of 0.5"
    )
    assert words in " ".join(ran.out.split())


def test_few_samples_do_not_decide_a_game(cli, write):
    file = write("game.txt", gl.replay("sharp", "sharp", players=3, deal=3).transcript(ask=30))
    assert "all but" not in cli("analyse", file, "--samples", 2, "--seed", 1).out


def test_intervals_allow_for_a_few_large_families():
    rng = np.random.default_rng(0)
    covered = 0
    for _ in range(300):
        families = np.sort(rng.choice(64, 2000, p=rng.dirichlet([0.3] * 64)))
        wins = rng.random(2000) < rng.uniform(0.3, 0.7, 64)[families]
        [choice] = judge_choices(60 * wins[:, None], 60, families)
        covered += choice.low < 0.5 < choice.high
    assert covered >= 280


def test_copies_count_once_in_the_effective_sample():
    events = np.random.default_rng(0).integers(2, size=(640, 30))
    assert effective_samples(events) == pytest.approx(640, rel=0.15)
    assert effective_samples(events.repeat(10, axis=0)) == pytest.approx(640, rel=0.15)
    assert effective_samples(0 * events) == 640


def test_a_family_of_like_samples_is_worth_one():
    events = np.array([[0], [1]]).repeat(4000, axis=0)
    assert effective_samples(events, np.zeros(8000, int)) == 1
    assert effective_samples(events, (np.arange(8000) > 6500).astype(int)) < 5


def test_resampling_gives_each_its_due():
    kept = resampled(np.array([0, 2.0, 0, 1, 2]), np.random.default_rng(0))
    assert kept.tolist() == [1, 1, 3, 4, 4]

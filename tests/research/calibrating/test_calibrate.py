import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.research.calibrating import calibrator
from gofish_lab.tournament.sums import MAX_DEALS
from tests.processes import ROOT

LAPSE = "memory", {"lapse": (0, 1)}
MINE = """
    import gofish_lab as gl

    def bot(view, care=0.5, idle=0.0):
        return view.knowledge() * (view.random(1) < care)[:, :, None]

    def peaked(view, x):
        return bot(view, 1 - abs(x))

    @gl.per_game(costly=True)
    def costly(view, x=0.5):
        raise AssertionError
"""


def careful(view, care=0.5):
    return view.knowledge() * (view.random(1) < care)[:, :, None]


def wins(player, field, players, **options):
    return (gl.match(player, field, players=players, **options).strength / players).tolist()


def test_levels_hold_on_another_seed_at_each_table():
    found = gl.calibrate(*LAPSE, wins=[48, 42], players=[2, 3], rules=["standard", "pairs"])
    levels = found.levels
    assert len(levels) == len(found.bots) == 8
    assert levels[levels.rules == "standard"].reached.all()
    assert levels[levels.rules == "pairs"].reached.any()
    for level in levels[levels.reached].itertuples():
        again = wins("casual", level.spec, level.players, rules=level.rules, seed=1)
        assert again == [pytest.approx(level.wanted, abs=1)]
        assert level.wanted - 1 <= level.ci_low < level.wins < level.ci_high <= level.wanted + 1


def test_a_level_is_measured_by_a_match_on_deals_that_the_search_never_saw(monkeypatch):
    spans = []
    play = calibrator.strengths_of
    monkeypatch.setattr(calibrator, "strengths_of", lambda s, w: spans.extend(s) or play(s, w))
    options = {"player": "steady", "wins": 50, "players": 3, "seed": 4, "deals": 3000}
    found = gl.calibrate(*LAPSE, **options, jobs=1)
    assert len({span.first for span in spans}) == 1 and spans[0].first > MAX_DEALS
    (level,) = found.levels.itertuples()
    assert wins("steady", level.spec, 3, deals=level.deals, seed=4) == [level.wins]
    assert found.to_json() == gl.calibrate(*LAPSE, **options, jobs=2).to_json()


def test_a_share_out_of_reach_comes_with_what_can_be_had(cli):
    args = "calibrate", "memory", "--range", "lapse=0:1", "--wins", "90%, 5", "--players", 3
    high, low = cli(*args, "--format", "json").json["levels"]
    assert (high["spec"], low["spec"]) == ("memory(lapse=1)", "memory(lapse=0)")
    assert (high["reached"], low["reached"], low["verdict"]) == (False, False, "out of reach")
    reach = wins("casual", ["sharp", "random"], 3, seed=1)
    assert [low["reach_low"], low["reach_high"]] == pytest.approx(reach, abs=0.6)
    words = " ".join(cli(*args).out.split())
    assert "Out of reach: as lapse goes from 0 to 1" in words
    assert f"from about {low['wins']:.1f}% to {high['wins']:.1f}%" in words


def test_a_whole_number_gives_the_nearest_value():
    shares = np.array(wins("casual", [f"memory(events={n})" for n in range(9)], 3, seed=1))
    wanted = [round(0.7 * shares[n] + 0.3 * shares[n + step], 1) for n, step in [(1, 1), (3, -1)]]
    found = gl.calibrate("memory", {"events": (0, 60)}, wins=wanted, players=3)
    assert found.bots == [f"memory(events={abs(shares - each).argmin()})" for each in wanted]
    assert "nearest" in found.levels.verdict.tolist()
    assert "events takes whole numbers" in found.notes[0]


def test_few_deals_reach_nothing_and_a_doubt_gets_a_second_look():
    few = gl.calibrate(*LAPSE, wins=40, players=3, deals=50)
    assert few.levels[["verdict", "deals"]].values.tolist() == [["not shown", 50]]
    more = gl.calibrate(*LAPSE, wins=40, players=3, deals=2000)
    assert more.levels.deals.tolist() == [8000]


@pytest.mark.parametrize(
    ("ranges", "wanted"), [({"lapse": (0, 1)}, [51, 39]), ({"events": (0, 60)}, [41])]
)
def test_noise_is_seldom_taken_for_a_verdict(ranges, wanted):
    runs = [gl.calibrate("memory", ranges, wins=wanted, deals=300, seed=n) for n in range(10)]
    assert sum((run.levels.verdict != "not shown").sum() for run in runs) <= 2
    assert not any("No effect" in note for run in runs for note in run.notes)


@pytest.mark.slow
def test_a_quantum_bot_and_a_fitted_player():
    found = gl.calibrate("forgetful", {"turns": (1, 4)}, wins=30, game="quantum", deals=50, jobs=1)
    assert found.summary[["game", "bot"]].values.tolist() == [["quantum", "random"]]
    player = gl.fit(gl.events("casual", players=3, deals=10), models="events").best
    fitted, true = (gl.calibrate(*LAPSE, player=p, wins=40, players=3) for p in (player, "casual"))
    assert fitted.bots == true.bots


def test_users_bots_as_objects_and_files(write):
    write("mine.py", MINE)
    options = {"wins": 40, "players": 3, "deals": 1000, "jobs": 1}
    by_object = gl.calibrate(careful, {"care": (0, 1)}, player=careful, **options)
    by_file = gl.calibrate("mine.py", {"care": (0, 1)}, player="mine.py", **options)
    (level,) = by_file.levels.itertuples()
    assert by_file.bots == [f"mine.py:bot(care={level.value})"]
    assert 0 < level.value < 0.5
    assert wins(careful, by_object.bots, 3, deals=level.deals, jobs=1) == [level.wins]


def test_a_dial_that_turns_or_does_nothing_is_noted(write):
    write("mine.py", MINE)
    options = {"wins": 40, "players": 3, "deals": 1000, "jobs": 1}
    peaked = gl.calibrate("mine.py:peaked", {"x": (-0.9, 0.5)}, **options)
    assert "does not move one way with x" in peaked.notes[0]
    assert -0.9 < peaked.levels.value[0] < 0
    idle = gl.calibrate("mine.py", {"idle": (0, 1)}, **options)
    assert "No effect of idle" in idle.notes[0]


@pytest.mark.slow
def test_the_default_dial_is_masters_skill_even_under_a_limit():
    (level,) = gl.calibrate(wins=65, deals=2000).levels.itertuples()
    assert level.spec == f"master(skill={level.value})"
    assert -0.2 < level.value < 0
    limited = gl.calibrate("limit(bot=master, lapse=0.1)", wins=65, deals=200)
    assert limited.bots[0].startswith("limit(bot=master(skill=-0.")


@pytest.mark.slow
def test_the_shipped_levels_hold_on_another_seed():
    levels = pd.read_csv(ROOT / "results/difficulty.csv").query("reached and players == 2")
    again = wins("casual", levels.spec.tolist(), 2, deals=20_000, seed=1)
    assert again == pytest.approx(levels.wanted.tolist(), abs=1)


@pytest.mark.slow
def test_the_curve_the_report_and_the_csv(cli):
    args = ["calibrate", "memory", "--range", "half_life=0.1:200", "--wins", "60,40,5"]
    args += ["--players", "3,4", "--plot", "curve.pdf", "--report", "a/b", "--format", "csv"]
    levels = pd.read_csv(io.StringIO(cli(*args).out))
    assert levels.equals(pd.read_csv("a/b/levels.csv"))
    assert Path("curve.pdf").read_bytes().startswith(b"%PDF")
    page = Path("a/b/report.html").read_text()
    assert "It reached 4 of 6 levels." in page and "Out of reach: as half_life" in page
    assert all(spec in page for spec in levels.spec)
    assert cli(*args).code == 0

    found = gl.calibrate("memory", {"half_life": (0.1, 200)}, wins=[60, 40], players=3)
    (ax,) = found.plot().axes
    (rings,) = (line for line in ax.lines if line.get_fillstyle() == "none")
    assert (list(rings.get_xdata()), ax.get_xscale()) == (found.levels.value.tolist(), "log")
    assert json.loads(found.to_json())["curve"] == found.curve.to_dict("records")


@pytest.mark.parametrize(
    ("ranges", "scale"),
    [
        ({"lapse": (0, 0.5)}, "linear"),
        ({"events": (0, 1)}, "linear"),
        ({"turns": (0, 900)}, "symlog"),
    ],
)
def test_the_axis_suits_the_survey_wherever_the_levels_lie(ranges, scale):
    (ax,) = gl.calibrate("memory", ranges, wins=[3, 2, 1], players=3, deals=2000).plot().axes
    assert ax.get_xscale() == scale
    assert len(ax.get_xticks()) > 1


@pytest.mark.parametrize(
    ("args", "why"),
    [
        ("--wins 0", "from 1 to 99, not 0"),
        ("--wins 50,100", "from 1 to 99, not 100"),
        ("--wins 0.7", "for 70%, write 70"),
        ("--wins nan", "from 1 to 99"),
        ("--wins half", "not 'half'"),
        ("--wins ,", "needs a percentage"),
        ("--wins 70 50", "with commas"),
        ("--player 3", "--players 3"),
        ("--player memory(events=[1,2])", "holds a list"),
        ("memory", "give a range"),
        ("sharp --range lapse=0:1", "limit(bot=sharp) does"),
        ("memory --range lapse=0:2", "from 0 to 1"),
        ("memory --range lapse=0:1 --range events=0:9", "one parameter, not 2"),
        ("memory --range facts=holds,lacks", "only tune takes a choice"),
        ("mine.py:costly --range x=0:1", "is costly"),
        ("--player mine.py:costly", "is costly"),
        ("--deals 0", "deals"),
        ("--players 7", "players"),
        ("--plot curve.txt", ".png or .pdf"),
        ("--report mine.py/report", "is a file"),
    ],
)
def test_mistakes_stop_it_before_any_game(cli, write, monkeypatch, args, why):
    write("mine.py", MINE)
    monkeypatch.delattr(calibrator, "strengths_of")
    ran = cli("calibrate", *args.split())
    assert (ran.code, why in ran.err, ran.err.count("\n")) == (2, True, 1), ran.err

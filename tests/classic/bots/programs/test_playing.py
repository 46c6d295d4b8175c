"""A program plays the games of the bot that it is a port of, wherever a class can play."""

import copy
import pickle
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab import env
from gofish_lab.research import exploiting
from tests.classic.bots.programs.programs import (
    GLOBALS,
    SHARP,
    SPY,
    WEIGHTED,
    lines_sent,
    program,
    started_pids,
    still_running,
)
from tests.processes import ROOT

SIZES = [2, 3, 4, 5, 6]
KINDS = {gl.ASK: "ask", gl.DRAW: "draw", gl.BOOK: "book", gl.DEALT_BOOK: "dealt_book"}


def figures(bot, field="random", **options):
    """Every figure of a match. Its means of asks, hits and books differ if any game does."""
    return gl.match(bot, field, **options).drop(columns=["bot", "field"])


def assert_same(ours, theirs):
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


def weighted(view, trust):
    return trust * view.knowledge() + view.hand[:, None, :] / 2


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("tool", "command"), [("node", "node bot.js"), ("cc", "./bot")])
def test_a_starter_plays_sharps_games(tool, command, jobs):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    shutil.copytree(ROOT / "starters", ".", dirs_exist_ok=True)
    if tool == "cc":
        subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", "-o", "bot", "bot.c"], check=True)
    spec = f"program(command='{command}')"
    options = {"players": SIZES, "deals": 150, "jobs": jobs}
    assert_same(figures(spec, **options), figures("sharp", **options))
    events = [gl.events(bot, players=3, deals=20, jobs=1) for bot in (spec, "sharp")]
    assert_same(*(each.select_dtypes("number") for each in events))


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_notes_in_globals_play_sharps_games_one_at_a_time(jobs):
    spec = program(GLOBALS, concurrency=1)
    options = {"players": SIZES, "deals": 6, "jobs": jobs}
    assert_same(figures(spec, spec, **options), figures("sharp", "sharp", **options))
    assert len(started_pids()) <= jobs * max(SIZES)


@pytest.mark.slow
def test_notes_in_globals_fail_the_checks_unless_concurrency_is_limited():
    with pytest.raises(AssertionError, match="concurrency=1"):
        gl.check_bot(program(GLOBALS.replace("known[player]", "known[player % 2]")), players=2)
    gl.check_bot(program(GLOBALS, concurrency=1), players=2)
    assert not still_running()


@pytest.mark.parametrize("rules", ["standard", "pairs(lucky_draw_keeps_turn=true, ask=neighbour)"])
def test_each_line_is_the_per_game_view(rules):
    expected = []

    @gl.per_game
    class Mirror:
        seen = None

        def __call__(self, view):
            line = {"protocol": 1, "first": self.seen is None, "random": view.random()}
            for name in "players", "chair", "turn", "pond", "hand", "counts", "books", "draws":
                line[name] = np.asarray(getattr(view, name)).tolist()
            line["asks"] = list(map(list, view.asks))
            line["knowledge"] = view.knowledge().tolist()
            events = view.log[self.seen :]
            line["events"] = [each._asdict() | {"kind": KINDS[each.kind]} for each in events]
            if self.seen is None:
                line["rules"] = vars(view.rules) | {"hand_size": 5}
                line["parameters"] = {"log": "lines", "w": [1, 2.5], "Mode": None}
            self.seen = len(view.log)
            expected.append(line)
            return gl.bot("sharp")(view)

    spec = program(SPY, log="lines")[:-1] + ", w=[[1, 2.5]], Mode=none)"
    for bot in spec, Mirror:
        for deal in range(3):
            gl.replay(bot, players=3, rules=rules, deal=deal, chair=deal)
    assert [
        {k: v for k, v in line.items() if k != "game"} for line in lines_sent("lines")
    ] == expected


@pytest.mark.parametrize("concurrency", [None, 1, 3])
def test_no_two_games_in_progress_share_a_number(concurrency):
    """Its events run on without a gap only if a number stays with one chair of one game."""
    body = """
        notes = {}

        def choose(view):
            if view["first"]:
                notes[view["game"]] = [view["chair"], 0]
                open(f"{os.getpid()}.numbers", "w").write(str(len(notes)))
            assert notes[view["game"]][0] == view["chair"]
            notes[view["game"]][1] += sum(event["kind"] == "draw" for event in view["events"])
            assert notes[view["game"]][1] == 37 - view["pond"]
            return sharp(view)
    """
    spec = program(body, concurrency=concurrency)
    options = {"players": 3, "deals": 12, "jobs": 1}
    assert_same(figures(spec, spec, **options), figures("sharp", "sharp", **options))
    used = [int(path.read_text()) for path in Path().glob("*.numbers")]
    assert len(used) == (3 if concurrency else 1)
    assert max(used) <= (concurrency or 3 * 12)


def test_one_process_lasts_for_the_run_and_ends_with_it():
    gl.match(program(SHARP), players=[2, 3], rules=["standard", "pairs"], deals=20, jobs=1)
    assert len(started_pids()) == 1
    assert not still_running()


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"jobs": 2}, {"jobs": 1, "timeout": 60}])
def test_workers_end_their_programs_with_the_run(options):
    gl.match(program(SHARP), deals=300, **options)
    assert 1 <= len(started_pids()) <= options["jobs"]
    assert not still_running()


def test_a_sweep_gives_each_value_its_games_and_keeps_few_processes():
    counter = """
    import glob
    assert sum(os.path.exists(f"/proc/{name[:-4]}") for name in glob.glob("*.pid")) <= 5
    """
    spec = program(WEIGHTED + counter)[:-1] + ", trust=[-2, -1, 0, 0.25, 1, 2, 3])"
    found = gl.match(spec, deals=10, jobs=1)
    assert found.trust.tolist() == [-2, -1, 0, 0.25, 1, 2, 3]
    for row in found.itertuples():
        port = gl.match(lambda view, t=row.trust: weighted(view, t), deals=10, jobs=1)
        assert (row.strength, row.mean_asks) == (port.strength[0], port.mean_asks[0])


@pytest.mark.slow
def test_calibrating_finds_what_it_finds_for_the_same_bot_in_python(write):
    write(
        "mine.py",
        "def bot(view, trust):\n    return trust * view.knowledge() + view.hand[:, None, :] / 2",
    )
    options = {"ranges": {"trust": (-1, 2)}, "wins": 30, "players": 3, "deals": 30, "jobs": 1}
    ours = gl.calibrate(program(WEIGHTED, trust=-0.5), **options)
    theirs = gl.calibrate("mine.py:bot(trust=-0.5)", **options)
    assert ours.curve.equals(theirs.curve) and ours.curve.wins.nunique() > 1
    assert ours.levels.wins.equals(theirs.levels.wins)


@pytest.mark.slow
def test_tuning_finds_what_it_finds_for_the_same_bot_in_python(write, no_curves):
    write(
        "mine.py",
        "def bot(view, trust):\n    return trust * view.knowledge() + view.hand[:, None, :] / 2",
    )
    options = {"games": 1500, "deals": 50, "jobs": 1}
    spec = program(WEIGHTED, trust=-0.5)
    ours = gl.tune(spec, {"trust": (-1, 2)}, out="search", **options)
    theirs = gl.tune("mine.py:bot(trust=-0.5)", {"trust": (-1, 2)}, **options)
    assert ours.summary.strength.tolist() == theirs.summary.strength.tolist()
    assert len(started_pids()) <= 3
    with pytest.raises(gl.UsageError, match="not one of its parameters"):
        gl.tune(spec, {"concurrency": (1, 5)}, **options)


@pytest.mark.slow
@pytest.mark.parametrize("concurrency", [None, 1])
def test_it_is_explained_and_exploited_as_sharp_is(concurrency, no_curves, monkeypatch):
    monkeypatch.setattr(exploiting, "_LEAST_TRIAL", 10)
    spec = program(GLOBALS if concurrency else SHARP, concurrency=concurrency)
    for pair in ([spec, "casual"], ["casual", spec]):
        twin = ["sharp" if bot == spec else bot for bot in pair]
        parts = [gl.explain(a, baseline=b, deals=6, jobs=1).parts for a, b in (pair, twin)]
        assert len(parts[0])
        assert_same(*(each.drop(columns=["bot", "baseline"]) for each in parts))
    options = {"games": 64, "deals": 10, "jobs": 1}
    replies = [gl.exploit(bot, out=f"r{n}", **options) for n, bot in enumerate([spec, "sharp"])]
    assert replies[0].summary.strength.tolist() == replies[1].summary.strength.tolist()
    assert not still_running()


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
@pytest.mark.parametrize("concurrency", [None, 1])
def test_an_environment_and_its_copy_play_on_alike(concurrency, copied):
    def advanced(games, step):
        for _ in range(4):
            step = games.step(step.action_mask.argmax(axis=1))
        return step

    keyed = GLOBALS.replace("global known", "").replace("known", "notes[view['game']]")
    spec = program("\n    notes = {}" + keyed, concurrency=concurrency)
    ours, theirs = (env.BatchEnv(5, field=field, players=3) for field in (spec, "sharp"))
    halfway = advanced(ours, ours.reset(seed=1))
    wanted = advanced(theirs, advanced(theirs, theirs.reset(seed=1)))
    for games in ours, copied(ours):
        np.testing.assert_array_equal(advanced(games, halfway).observation, wanted.observation)


def test_a_bot_made_of_it_advises_on_a_position():
    bot = gl.bot(program(GLOBALS, concurrency=1))
    for ask in 20, 5:
        position = gl.position(gl.replay("sharp").transcript(ask=ask))
        assert bot(position.game_view) == gl.bot("sharp")(position.game_view)
    assert_same(figures(bot, deals=3, jobs=1), figures("sharp", deals=3))


def test_a_saved_game_resumes_from_another_folder(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("GOFISH_LAB_DATA", str(tmp_path / "data"))
    assert cli("play", program(GLOBALS, concurrency=1), "--seed", 1, typed="quit\n").code == 0
    Path("away").mkdir()
    monkeypatch.chdir("away")
    ran = cli("play", typed="quit\n")
    assert (ran.code, len(started_pids(tmp_path))) == (0, 2), ran.err

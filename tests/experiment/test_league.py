"""A pool that enters a folder, drops its faulty entrants, and holds one bot's Elo at 0."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from tests.classic.bots.programs.programs import SHARP, program

GOOD = {
    "careful": "def bot(view):\n    return view.knowledge()",
    "greedy": "def bot(view):\n    return view.hand[:, None, :]",
}
LATE = """
import os, gofish_lab as gl

@gl.per_game
def bot(view):
    if view.pond == 0 and view.hand[0] == 3:
        {}
    return view.choice(view.asks)
"""
BAD = {
    "a_helper": ("SIZE = 3", "only a helper, start its name with _"),
    "asks_for_input": ("input()", "failed to load, at line 1: EOFError"),
    "broken": ("def bot(view:", "failed to load, at line 1: SyntaxError"),
    "cannot_compile": (
        "import gofish_lab as gl\nbot = gl.compiled(lambda view, target, rank: open('x'))",
        "cannot be compiled",
    ),
    "crashes": (
        "def bot(view):\n    return 1 / 0",
        "raised an exception, at line 2: ZeroDivisionError",
    ),
    "dies_late": (LATE.format("os._exit(3)"), "ended its process"),
    "dies_loading": ("import os\nos._exit(0)", "ended its process"),
    "exits_late": (
        LATE.format("raise SystemExit(2)"),
        "raised an exception, at line 7: SystemExit: 2",
    ),
    "forgets_the_mark": ("def bot(view):\n    return view.asks[0]", "mark it @gl.per_game"),
    "hangs_late": (LATE.format("while True: pass"), "took over 1.5 s for one decision"),
    "illegal_late": (LATE.format("return 0, 0"), "made the illegal ask (0, 0)"),
    "interrupts": (LATE.format("raise KeyboardInterrupt"), "ended its process"),
    "never_loads": ("while True:\n    pass", "took over 1.5 s to load"),
    "never_starts": (
        "class bot:\n    def __init__(self):\n        while True: pass\n    ask = print",
        "took over 1.5 s to load",
    ),
}


@pytest.fixture
def folder(write):
    for name, source in GOOD.items():
        write(f"class/{name}.py", source)
    return Path("class")


def add(folder, *names):
    for name in names:
        (folder / f"{name}.py").write_text(BAD[name][0])


@pytest.mark.slow
def test_the_rest_are_ranked_as_if_the_faulty_had_never_entered(cli, folder):
    options = "--deals", 100, "--players", "2,3", "--format", "json"
    alone = cli("rank", folder, "sharp", "--jobs", 1, *options).json
    add(folder, *BAD)
    found = cli(
        "rank", folder, "sharp", "--on-fault", "drop", "--timeout", 1.5, "--jobs", 2, *options
    )
    assert found.json | {"dropped": []} == alone
    dropped = {each["bot"]: each for each in found.json["dropped"]}
    assert list(dropped) == list(BAD)
    for name, (_, words) in BAD.items():
        assert f"Dropped {name}: " in found.err
        assert words in found.err.partition(f"Dropped {name}: ")[2].partition("\n")[0], name
        assert dropped[name]["replay"].startswith("gofish-lab ")
        assert dropped[name]["replay"] in dropped[name]["reason"]
    shown_again = {"illegal_late": "illegal ask", "broken": "SyntaxError"}
    shown_again |= {"hangs_late": "took over 1.5 s", "dies_late": "ended its process"}
    for name, words in shown_again.items():
        again = cli(*shlex.split(dropped[name]["replay"])[1:])
        assert (again.code > 0, words in again.err) == (True, True)


@pytest.mark.slow
def test_a_config_drops_programs_and_its_results_keep_the_list(cli, write, folder, no_figures):
    add(folder, "crashes")
    good = program(SHARP, "good.py")
    bad = program("choose = lambda view: 1 / 0", "bad.py")
    config = f"""
        pool = ["class", {{ Port = '{good}', "<b>Bad" = '{bad}' }}, "program(command=lost)"]
        on_fault = "Drop"
        anchor = "Port"
        deals = 20
        measures = "measure.py:share"
        claim = [
            {{ text = "Gone", bot = "<b>Bad", above = 0 }},
            {{ text = "In", bot = "Port", above = 1 }},
        ]
    """
    write("league.toml", config)
    write("measure.py", "def share(games):\n    return games.share")
    ran = cli("run", "league.toml", "--jobs", 1)
    assert ran.code == 0, ran.err
    assert ran.err.count("claim 1 is about a bot that was dropped") == 1
    results = gl.load("results/league")
    assert results.dropped.bot.tolist() == ["crashes", "<b>Bad", "program(command=lost)"]
    assert sorted(results.ratings.bot) == ["Port", "careful", "greedy"]
    assert (results.claims.claim.tolist(), len(results.measures)) == (["In"], 3)
    assert (results.config["on_fault"], results.config["anchor"]) == ("drop", good)
    page = results.report().read_text()
    assert ("&lt;b&gt;Bad" in page, "<b>Bad" in page) == (True, False)
    for row in results.dropped.itertuples():
        assert row.replay in ran.out
        assert row.replay in repr(results)
    assert page.count("<code>gofish-lab replay") == 3
    assert len(pd.read_csv("results/league/report/dropped.csv")) == 3

    (folder / "crashes.py").write_text(GOOD["greedy"])
    mended = gl.run("league.toml", jobs=1)
    assert ("crashes" in mended.ratings.bot.tolist(), len(mended.dropped)) == (True, 2)


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["1 / 0", "bot = lambda view: 1 / 0"])
def test_a_dropped_entrant_leaves_no_trace_in_the_workers(cli, write, folder, fault):
    write("class/a.py", f"import numpy\nnumpy.seterr(all='raise')\n{fault}")
    write("class/z.py", "def bot(view):\n    return 1 / view.hand[:, None, :]")
    write("class/statistics.py", GOOD["careful"])
    ran = cli("rank", folder, "--on-fault", "drop", "--deals", 2, "--jobs", 1, "--format", "json")
    assert [each["bot"] for each in ran.json["dropped"]] == ["a"]
    assert "raise" not in np.geterr().values()
    assert ran.err.count("may hide Python's module statistics") == 1


@pytest.mark.slow
def test_a_timeout_changes_no_replay(write):
    write("mine.py", GOOD["careful"])
    quantum = """
        class bot:
            ask = staticmethod(lambda view: view.legal_asks[0])
            answer = staticmethod(lambda view: view.legal_answers[0])
    """
    write("quantum.py", quantum)
    assert str(gl.replay("mine.py", timeout=60)) == str(gl.replay("mine.py"))
    games = [gl.replay("quantum.py", game="quantum", timeout=each) for each in (60, None)]
    assert games[0].status() == games[1].status()
    gl.run({"name": "a", "bots": "mine.py", "deals": 3}, jobs=1)
    assert gl.replay("results/a", deal=2, timeout=60).books == gl.replay("sharp", deal=2).books


@pytest.mark.slow
def test_objects_of_one_name_are_told_apart():
    bots = iter([lambda view: 1 / 0, lambda view: view.knowledge(), "random"])
    results = gl.rank(bots, on_fault="drop", deals=200, jobs=1)
    assert results.dropped.reason.str.contains("ZeroDivisionError").tolist() == [True]
    plain = gl.rank(["sharp", "random"], deals=200)
    assert results.ratings.pool_strength.tolist() == plain.ratings.pool_strength.tolist()


@pytest.mark.slow
def test_a_quantum_entrant_is_dropped(write):
    write("q/lost.py", "class bot:\n    ask = answer = lambda self, view: 1 / 0")
    results = gl.rank(
        ["q", "random", "lookahead"], game="quantum", on_fault="drop", deals=5, jobs=1
    )
    assert (results.dropped.bot.tolist(), len(results.ratings)) == (["lost"], 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("class", 1, "ZeroDivisionError"),
        ("class shrap --on-fault drop", 2, "did you mean 'sharp'"),
        ("class learned(path=lost.json) --on-fault drop", 2, "lost.json"),
        ("class --on-fault drop --anchor crashes", 1, "the anchor crashes has a fault"),
        ("class/crashes.py sharp --on-fault drop", 1, "fewer than two bots are left"),
        ("class search(rollouts=4096) --on-fault drop --timeout 0.002", 1, "bot search"),
    ],
)
def test_what_still_stops_the_run(cli, folder, words, code, message):
    add(folder, "crashes")
    if "search" in words:
        words = words.replace("class ", "sharp ")
    ran = cli("rank", *words.split(), "--deals", 5, "--jobs", 1)
    assert (ran.code, message in ran.err) == (code, True), ran.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("class --on-fault skip", "on_fault cannot be 'skip'"),
        ("class --anchor carefull", "did you mean 'careful'"),
        ("class --anchor sharp", "the anchor sharp is not in the pool"),
        ("empty sharp", "has no Python files"),
    ],
)
def test_mistakes(cli, folder, words, message):
    Path("empty").mkdir()
    ran = cli("rank", *words.split())
    assert (ran.code, message in ran.err) == (2, True), ran.err
    with pytest.raises(gl.UsageError, match="anchor goes with a pool"):
        gl.run({"name": "a", "bots": "sharp", "anchor": "sharp"})


def test_a_folders_files_are_named_apart(write, folder):
    names = "Zoë O'Hara (1).PY", "sharp.py", "a[1], b+c=d.py", "_helper.py", "._x.py", "notes.txt"
    for name in names:
        write(f"class/{name}", GOOD["careful"])
    write("late/greedy.py", GOOD["greedy"])
    Path("random").mkdir()
    results = gl.rank(
        [folder, "late/", "random", folder / "careful.py"],
        deals=2,
        jobs=1,
        anchor=folder / "careful.py",
    )
    assert set(results.ratings.bot) == {
        *("Zoë O'Hara (1)", "class/sharp.py", "a[1], b+c=d", "careful"),
        *("class/greedy.py", "late/greedy.py", "random"),
    }


def test_a_folder_defaults_to_fewer_deals(cli, write):
    for n in range(25):
        write(f"class/{n}.py", GOOD["careful"])
    write("a.toml", 'pool = "class"')
    (cell,) = cli("run", "a.toml", "--dry-run", "--format", "json").json["cells"]
    assert cell["games"] == 625_000


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "match mine.py",
        "match sharp limit(bot=mine.py,events=3)",
        "match mine.py --game quantum",
        "run a.toml",
        "tune mine.py --range w=0:1",
        "check-bot mine.py",
        "replay mine.py",
    ],
)
def test_a_timeout_covers_loading(cli, write, command):
    write("mine.py", "x = 1\nwhile True: pass")
    write("a.toml", 'bots = "mine.py"')
    ran = cli(*command.split(), "--timeout", 0.2)
    assert ran.code == 1
    assert 'took over 1 s to load\n  File "' in ran.out + ran.err
    assert 'mine.py", line 2' in ran.out + ran.err


@pytest.mark.slow
def test_each_module_of_a_slow_import_has_the_whole_time(write):
    for n in range(4):
        write(f"part{n}.py", "import time\ntime.sleep(0.4)")
    write("mine.py", f"import part0, part1, part2, part3\n{GOOD['careful']}")
    assert gl.match("mine.py", deals=3, jobs=1, timeout=1).deals[0] == 3


@pytest.mark.slow
def test_check_bot_times_decisions(cli, write):
    write("mine.py", BAD["hangs_late"][0])
    ran = cli("check-bot", "mine.py", "--timeout", 0.5)
    assert (ran.code, "took over 0.5 s for one decision" in ran.out) == (1, True)
    gl.check_bot(lambda view: view.knowledge(), players=2, timeout=60)


def test_an_anchor_shifts_elo_and_nothing_else():
    bots = ["random", "casual", "sharp"]
    plain, held = (gl.rank(bots, deals=300, anchor=each).ratings for each in (None, "Random"))
    np.testing.assert_allclose(held.elo, plain.elo - plain.elo.iloc[-1], atol=1e-3)
    assert held.iloc[-1][["elo_low", "elo_high"]].tolist() == [0, 0]
    others = [name for name in plain if name not in ("elo", "elo_low", "elo_high")]
    pd.testing.assert_frame_equal(held[others], plain[others])


@pytest.mark.parametrize("deals", [1, 300])
def test_between_two_bots_an_anchor_doubles_the_interval(deals):
    """Without one, each rating is half of the same difference."""
    plain, held = (
        gl.rank(["random", "sharp"], deals=deals, anchor=each).ratings.set_index("bot").loc["sharp"]
        for each in (None, "random")
    )
    assert held.elo_high - held.elo_low == pytest.approx(2 * (plain.elo_high - plain.elo_low), 1e-4)


@pytest.mark.slow
def test_an_anchored_interval_covers():
    bots = ["random", "casual", "sharp"]

    def sharps(**options):
        return (
            gl.rank(bots, players=3, anchor="casual", **options)
            .ratings.set_index("bot")
            .loc["sharp"]
        )

    truth = sharps(deals=200_000, seed=999).elo
    rows = [sharps(deals=200, seed=seed, jobs=1) for seed in range(150)]
    assert 0.9 <= np.mean([row.elo_low <= truth <= row.elo_high for row in rows]) < 1


def test_stored_results_take_a_new_anchor():
    gl.rank(["random", "sharp"], deals=200, out="pool")
    gl.rank(["random", "sharp"], deals=200, out="pool", anchor="sharp")
    results = gl.load("pool")
    assert results.ratings.elo[0] == 0
    assert "with that of sharp held at 0" in " ".join(repr(results).split())
    gl.rank(["random", "casual"], deals=200, out="other")
    note = " ".join(repr(gl.load(["pool", "other"])).split())
    assert "with that of sharp in pool held at 0, and otherwise a mean of 0" in note


def test_what_a_folder_does_not_enter_is_named(cli, folder, write):
    for name in "kim.py.txt", "leo/bot.py", "_helpers.py", ".DS_Store":
        write(f"class/{name}", "")
    ran = cli("rank", folder, "--deals", 4, "--jobs", 1)
    assert "Only the .py files in class are entered, and not kim.py.txt or leo.\n" in ran.err
    assert "class is a folder, which only a pool takes" in cli("check-bot", folder).err


def test_one_unseeded_entrant_is_not_blamed_on_all(cli, folder, write):
    write("class/lucky.py", "import numpy\nbot = lambda view: numpy.random.rand(*view.legal.shape)")
    said = " ".join(cli("rank", folder, "--deals", 64, "--jobs", 1).out.split())
    assert "does not fix the play of at least one of careful, greedy and lucky." in said

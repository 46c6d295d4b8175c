"""A command and its Python call are one operation, and their results are alike."""

import csv
import io
import json
import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import gofish_lab as gl

BOT = "def bot(view, weight=0.0):\n    return view.knowledge() + weight * view.hand[:, None, :]\n"
OPERATIONS = {
    "rank casual sharp --out pool": lambda **more: gl.rank(["casual", "sharp"], out="pool", **more),
    "tune memory --range events=0:9 --games 400 --out search": lambda **more: gl.tune(
        "memory", {"events": (0, 9)}, games=400, out="search", **more
    ),
    "explain sharp --baseline casual --by held,hit": lambda **more: gl.explain(
        "sharp", baseline="casual", by=["held", "hit"], **more
    ),
    "train --games 40": lambda **more: gl.train(games=40, **more),
    "exploit casual --games 40": lambda **more: gl.exploit("casual", games=40, **more),
}


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@pytest.mark.slow
@pytest.mark.parametrize("command", OPERATIONS, ids=lambda command: command.split()[0])
def test_the_call_gives_the_json_and_files_of_the_command(command, cli, tmp_path, monkeypatch):
    for name in "command", "call":
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "command")
    printed = cli(*command.split(), "--deals", 20, "--jobs", 1, "--format", "json").out
    monkeypatch.chdir(tmp_path / "call")
    result = OPERATIONS[command](deals=20, jobs=1)
    assert result.to_json() + "\n" == printed
    assert files_in(tmp_path / "call") == files_in(tmp_path / "command")

    record = json.loads(printed)
    assert result.summary["strength"].tolist() == [row["strength"] for row in record["rows"]]
    assert len(result.comparisons) == len(record["comparisons"])
    assert "<table" in result._repr_html_()
    axes = Figure().add_subplot()
    assert result.plot(ax=axes) is axes
    assert axes.has_data()
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    if hasattr(result, "curve"):
        assert record["curve"] == result.curve.to_dict("records") != []
        assert result.picture.read_bytes().startswith(b"\x89PNG")


def test_match_goes_to_other_processes_under_its_own_name():
    assert pickle.loads(pickle.dumps(gl.match)) is gl.match


def test_the_match_command_imports_nothing_that_only_python_users_need():
    code = "import sys, gofish_lab.api.match; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "matplotlib", "jinja2", "pyarrow"} & set(loaded)


def test_an_explanation_without_its_decisions_says_why_it_cannot_be_split_again():
    kept, bare = (
        gl.explain("sharp", baseline="casual", deals=20, by="hit", keep_decisions=keep, jobs=1)
        for keep in (True, False)
    )
    assert bare.parts.equals(kept.by("hit"))
    assert bare.by("hit").equals(bare.parts)
    assert bare.decisions.empty
    with pytest.raises(gl.UsageError, match="were not kept"):
        bare.by("held")


@pytest.mark.parametrize(
    "command",
    [
        "match sharp {} --deals 20",
        "explain sharp {} --baseline casual --deals 5 --jobs 1",
        "tune memory {} --range events=0:9 --games 400 --deals 20",
        "replay sharp {}",
    ],
)
def test_a_field_is_an_argument_or_a_flag(cli, command):
    as_argument = cli(*command.format("steady").split())
    assert "steady" in as_argument.out
    assert cli(*command.format("--field steady").split()) == as_argument


def test_fields_given_both_ways_all_play_or_are_refused(cli):
    args = "sharp", "casual", "--field", "steady", "--format", "json"
    rows = cli("match", *args, "--field", "sharp", "--deals", 5).json["rows"]
    assert [row["field"] for row in rows] == ["casual", "steady", "sharp"]
    assert "one field" in cli("replay", *args).err


@pytest.mark.parametrize(
    "spec",
    [
        "mine.py{}",
        "mine.py{}(weight=2)",
        "my bots (new)/mine.py{}",
        "my bots (new)/mine.py{} (weight=[1, 2])",
        "limit(bot=./mine.py{}, events=4)",
    ],
)
def test_a_file_alone_means_its_function_bot(cli, write, spec):
    for name in "mine.py", "my bots (new)/mine.py":
        write(name, BOT)
    alone, named = (gl.match(spec.format(end), deals=5, jobs=1) for end in ("", ":bot"))
    assert alone.equals(named)
    if "[" not in spec:
        alone, named = (
            cli("replay", spec.format(end), f"{spec.format(end)} + sharp") for end in ("", ":bot")
        )
        assert (alone.code, alone.out) == (0, named.out)


def test_a_file_alone_without_that_function_says_what_it_has(write):
    write("mine.py", BOT.replace("def bot", "def hoarder"))
    with pytest.raises(gl.UsageError, match=r"mine\.py has no 'bot'; choose from hoarder"):
        gl.match("mine.py")


def test_a_tuned_bot_has_the_name_that_its_spec_gives(write):
    write("mine.py", BOT)
    ranges = {"weight": (-1, 1), "events": (1, 9)}
    tuned = gl.tune("limit(bot=mine.py, turns=3)", ranges, games=400, deals=9, jobs=1)
    assert gl.bot(tuned.best).name == tuned.best
    assert tuned.summary["strength"][0] == gl.match(tuned.best, deals=9, jobs=1)["strength"][0]


def test_a_search_of_another_bot_under_the_same_limit_is_refused():
    def search(events):
        bot = f"limit(bot=memory(events={events}), events=20)"
        return gl.tune(bot, {"turns": (1, 9)}, games=400, deals=9, out="search")

    search(1)
    with pytest.raises(gl.UsageError, match=r"bot was .*events=1\).* and is now .*events=30\)"):
        search(30)


def test_a_bot_keeps_its_name_though_a_keyword_changes_as_it_plays():
    def counting(view, held=0.0, seen=None):
        seen.append(len(view))
        return view.knowledge() + held * view.hand[:, None, :]

    tuned = gl.tune(partial(counting, seen=[0, 0]), {"held": (0, 1)}, games=400, deals=9, jobs=1)
    assert tuned.best.name.startswith("counting(seen=[0, 0], held=0.")


@pytest.mark.slow
def test_force_lets_exploit_replace_what_is_in_its_way(cli):
    command = "exploit", "casual", "--games", 40, "--deals", 5, "--jobs", 1
    first = cli(*command).out
    (reply,) = Path("replies").glob("*.json")
    trained = reply.read_bytes()
    for file in reply, Path(f"{reply}.checkpoint"):
        file.write_text("notes of mine")
        refused = cli(*command)
        assert (refused.code, "--force" in refused.err) == (2, True)
        assert file.read_text() == "notes of mine"
        assert (cli(*command, "--force").out, reply.read_bytes()) == (first, trained)


def test_the_csv_of_tune_has_the_gain_beside_the_tuned_bot(cli):
    command = "tune", "memory", "--range", "events=0:9", "--games", 400, "--deals", 20, "--format"
    (compared,) = cli(*command, "json").json["comparisons"]
    tuned, start = csv.DictReader(cli(*command, "csv").out.splitlines())
    assert (float(tuned["difference"]), start["difference"]) == (compared["difference"], "")


def test_a_terminal_shows_progress_and_all_cores_change_nothing(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    alone = gl.match("sharp", deals=50, jobs=1)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert gl.match("sharp", deals=50, jobs=-1).equals(alone)
    assert "Playing" in sys.stderr.getvalue()


def test_comparisons_plot_as_differences():
    compared = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 20}).comparisons
    axes = gl.plot(compared, ax=Figure().add_subplot())
    assert "difference" in axes.get_xlabel().lower()


def test_a_quantum_match_prints_how_its_games_ended(cli):
    assert "draws and paradoxes" in cli("match", "random", "--game", "quantum", "--deals", 5).out


def test_explain_draws_nothing_where_the_bots_agree(cli):
    ran = cli(
        *[
            "explain",
            "sharp",
            "--baseline",
            "sharp",
            "--deals",
            "2",
            "--jobs",
            "1",
            "--plot",
            "parts.png",
        ]
    )
    assert (ran.code, "no parts to draw" in ran.err, Path("parts.png").exists()) == (0, True, False)

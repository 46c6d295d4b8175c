"""How a program is named, and what identifies it."""

import shutil
from pathlib import Path

import pytest

import gofish_lab as gl
from tests.classic.bots.programs.programs import PYTHON, SHARP, program, source_of


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("bot.js", "write program(command='node bot.js')"),
        ("bots/My Bot.JS", "write program(command=\"node 'bots/My Bot.JS'\")"),
        ("node bot.js", "write program(command='node bot.js')"),
        ("bot.c", "write program(command='./bot')"),
        ("./built", "write program(command='./built')"),
        ("lines.py", "write program(command='python3 lines.py')"),
        ("program(command='node bot.js 2>log')", "without a shell"),
        ("python3 lines.py", "write program(command='python3 lines.py')"),
        ("program", "program needs a command"),
        ("program(node bot.js)", "expected key=value"),
        ("program(command=' ')", "program needs a command"),
        ("program(command='node bot.js | tee log')", "without a shell"),
        ('program(command=node "bot.js)', "no closing quotation"),
        ("program(command=\u2018node bot.js\u2019)", "smart quotes"),
        ("program(command=x, files=lost.js)", "files names lost.js"),
        ("program(command=x, folder=lost)", "there is no folder"),
        ("program(command=x, concurrency=0)", "concurrency must be a whole number"),
        ("program(command=x, w=1e999)", "w is too large"),
        ("limit(bot=program(command=x), events=3)", "could keep old lines"),
    ],
)
def test_a_mistake_says_what_to_write(cli, write, typed, words):
    write("built", "").chmod(0o755)
    write("lines.py", source_of(SHARP))
    ran = cli("match", typed)
    assert (ran.code, words in ran.err) == (2, True), ran.err


def test_a_key_that_is_nearly_one_of_its_own_is_warned_of(caplog):
    gl.bot("program(command=x, concurency=1, filter=2)")
    assert [record.message[-25:] for record in caplog.records] == ["did you mean concurrency?"]


def test_its_whole_folder_may_hold_the_results(cli, write):
    write("bot.py", source_of(SHARP).replace('open(f"{os.getpid()}.pid", "w").close()', ""))
    write("a.toml", f'bots = "program(command={PYTHON} bot.py, files=.)"\ndeals = 2')
    assert [cli("run", "a.toml", "--jobs", 1, "--out", "out").code for _ in range(2)] == [0, 0]


def test_what_only_looks_like_a_slip_is_taken(write):
    assert "<start>" in gl.bot("program(command=node bot.js '<start>')").name
    write("mine.py", "from sys import stdin\nglobals()['bot'] = lambda view: view.legal")
    assert gl.bot("mine.py").name == "mine.py:bot"


def test_it_is_for_the_classic_game():
    with pytest.raises(gl.UsageError, match="only the classic game"):
        gl.match(program(SHARP), game="quantum")


@pytest.fixture
def study(write):
    """A config, in a folder of its own, whose program has files of each kind."""
    write("my study/bot.py", source_of(SHARP))
    for name in "model.txt", "lib/deep/a.txt", "b b.txt", "c.json", "other.txt":
        write(f"my study/{name}", "1")
    command = f"{PYTHON} bot.py --model=model.txt"
    spec = f"program(command='{command}', files=[lib, 'b b.txt', *.json])"
    return write("my study/a.toml", f'bots = """{spec}"""\ndeals = 5')


@pytest.mark.parametrize("file", ["bot.py", "model.txt", "lib/deep/a.txt", "b b.txt", "c.json"])
def test_stored_results_notice_an_edit(cli, study, file):
    assert len(cli("run", study, "--jobs", 1, "--format", "json").json["rows"]) == 1
    with (study.parent / file).open("a") as edited:
        edited.write("\nx = 0\n")
    ran = cli("run", study, "--jobs", 1)
    assert (ran.code, f"have changed ({file})" in ran.err) == (2, True), ran.err
    assert "has changed" in cli("replay", "results/a").err
    assert cli("run", study, "--jobs", 1, "--force").code == 0


def test_stored_results_extend_and_replay_after_a_move(cli, study, monkeypatch, tmp_path):
    cli("run", study, "--jobs", 1, "--out", "my study")
    moved = Path(shutil.move(study.parent, tmp_path / "moved"))
    (moved / "other.txt").write_text("2")
    (moved / "a.toml").write_text((moved / "a.toml").read_text() + "0")
    ran = cli("run", moved / "a.toml", "--jobs", 1, "--out", moved, "--format", "json")
    assert ran.json["rows"][0]["strength"] == gl.match("sharp", deals=50).strength[0]
    assert gl.replay(moved / "a", deal=7).books == gl.replay("sharp", deal=7).books


def test_a_command_that_names_no_file_is_warned_of(cli, write):
    write("bot.py", source_of(SHARP))
    python = Path(PYTHON.split()[0])
    write("a.toml", f'bots = "program(command=env {python.name} -m bot)"\ndeals = 2')
    assert "cannot be fingerprinted" not in cli("run", "a.toml", "--jobs", 1).err
    assert "cannot be fingerprinted" in cli("run", "a.toml", "--jobs", 1).err


def test_an_edit_during_a_run_stops_it_but_a_growing_log_does_not(write):
    write("log.txt", "old\n")
    logger = "choose = sharp\nopen(sys.argv[1], 'a').write('started')"
    bot = gl.bot(program(logger, concurrency=1).replace("bot.py", "bot.py log.txt"))
    assert gl.match(bot, bot, deals=1, jobs=1).strength[0] == 100

    editor = "choose = sharp\nopen('bot.py', 'a').write('x = 1')"
    spec = program(editor, concurrency=1)
    with pytest.raises(gl.BotError, match=r"bot\.py changed during the run"):
        gl.match(spec, spec, deals=1, jobs=1)

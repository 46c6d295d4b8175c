"""No command that writes touches a file that it did not make, or one from a newer release."""

import json
from pathlib import Path

import pytest

import gofish_lab as gl
from gofish_lab.base import files
from tests.play.people import saves
from tests.processes import ROOT

pytestmark = [pytest.mark.usefixtures("no_figures"), pytest.mark.xdist_group("learned")]

QUICK = "--deals 20 --jobs 1 --out out"
COMMANDS = {
    "run": "run a.toml --jobs 1 --out out",
    "rank": f"rank random sharp {QUICK}",
    "tune": f"tune memory --range events=0:9 --games 400 {QUICK}",
    "train": f"train --games 10 {QUICK}/policy.json",
    "exploit": f"exploit casual --games 10 {QUICK}",
    "report": "report results/a --out out",
}


def contents(folder="out"):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in paths if not path.name.endswith(".lock")}


def study(folder, deals=20, **options):
    config = {"name": Path(folder).name, "bots": "casual", "deals": deals}
    return gl.run(config, out=Path(folder).parent, **options)


@pytest.fixture
def command(request, cli, write, no_curves):
    """Run a command once, and return a way to run it again and the files that it wrote."""
    write("a.toml", 'bots = "sharp"\ndeals = 20\nper_game = 5')
    gl.run("a.toml", jobs=1)
    Path("out").mkdir()
    args = COMMANDS[request.param].split()
    assert cli(*args).code == 0
    return lambda: cli(*args), contents()


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS, indirect=True)
def test_somebodys_own_file_under_any_of_our_names_is_kept(command):
    run, written = command
    assert written
    for path in written:
        for other in contents():
            other.unlink()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b'{"mine": true}')
        ran = run()
        assert path.read_bytes() == b'{"mine": true}', path
        assert ran.code == 0 or (ran.code == 2 and "out" in ran.err), ran.err


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "report"], indirect=True)
def test_a_newer_format_is_kept(command):
    run, written = command
    versioned = [path for path in written if path.suffix == ".json"]
    assert versioned
    for path in versioned:
        path.write_text(json.dumps(json.loads(written[path]) | {"format_version": 99}))
        before = contents()
        ran = run()
        assert (ran.code, contents()) == (2, before), path
        path.write_bytes(written[path])


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 99])
@pytest.mark.parametrize("has_search", [False, True])
@pytest.mark.usefixtures("no_curves")
def test_tune_keeps_another_study_in_its_result_folder(cli, version, has_search):
    args = COMMANDS["tune"].split()
    if has_search:
        cli(*args)
    study("out/result", force=True)
    manifest = Path("out/result/manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": version}))
    before = contents()
    ran = cli(*args)
    assert (ran.code, "out/result" in ran.err, contents()) == (2, True, before)
    assert cli(*args, "--force").code == 0
    assert gl.load("out/result").summary.bot[1] == "memory"


def test_a_ranking_does_not_replace_a_study_of_matches(cli):
    study("out")
    before = contents()
    assert (cli(*COMMANDS["rank"].split()).code, contents()) == (2, before)


def test_a_users_file_among_unfinished_work_stays(write):
    study("out")
    notes = write("out/unfinished/notes.txt", "mine")
    assert study("out", deals=40).summary.deals[0] == 40
    assert notes.read_text() == "mine"


@pytest.mark.parametrize("text", ['{"theme": "dark"}', "// mine\n{}", "[1]", "", "\udcff"])
def test_the_data_folder_may_hold_other_peoples_files(cli, text):
    names = "settings.json", "games/notes.json", "record/a.json", "past/b.json.damaged"
    for name in names:
        Path("data", name).parent.mkdir(parents=True, exist_ok=True)
        Path("data", name).write_text(text, errors="surrogateescape")
    theirs = contents("data")
    every_ask = "a\n2\n3\n4\n5\n" * 40
    ran = cli("play", "casual", "--rules", "standard(ranks=5)", "--seed", 1, typed=every_ask)
    assert (ran.err, "saved" in ran.out) == ("", False)
    assert "casual" in cli("play").out  # Our settings are kept beside theirs.
    assert cli("play", "--stats").err == ""
    assert contents("data").items() > theirs.items()
    cli("play", "--reset", typed="yes\n")
    assert contents("data") == theirs


@pytest.mark.parametrize("pattern", ["settings.json", "games/*.json"])
def test_a_data_file_from_a_newer_release_is_kept(cli, pattern):
    cli("play", "casual")
    assert saves()
    (path,) = Path("data").glob(pattern)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 2}))
    before = contents("data")
    for ran in cli("play"), cli("play", "--reset", typed="yes\n"):
        assert (ran.code, "newer gofish-lab" in ran.err, contents("data")) == (2, True, before)


def test_a_summary_that_a_spreadsheet_holds_open_loses_no_games(cli, write, monkeypatch):
    """As on Windows, the open file can be neither replaced nor deleted."""

    def refusing(method, victim):
        def call(*paths, **options):
            if Path(paths[victim]).resolve() == Path("out/a/summary.csv").resolve():
                raise PermissionError(13, "Access is denied")
            return method(*paths, **options)

        return call

    write("a.toml", 'bots = "sharp"\ndeals = 20')
    cli(*COMMANDS["run"].split())
    write("a.toml", 'bots = "sharp"\ndeals = 40')
    with monkeypatch.context() as patch:
        patch.setattr(files.Path, "replace", refusing(Path.replace, 1))
        patch.setattr(files.Path, "unlink", refusing(Path.unlink, 0))
        ran = cli(*COMMANDS["run"].split())
    assert (ran.code > 0, "Traceback" in ran.err) == (True, False)
    assert "summary.csv: it cannot be replaced" in ran.err and "spreadsheet" in ran.err
    monkeypatch.setattr("gofish_lab.store.resume.play_study", None)
    assert cli(*COMMANDS["run"].split(), "--format", "json").json["rows"][0]["deals"] == 40
    assert ",40," in Path("out/a/summary.csv").read_text()


def test_settings_written_by_hand_may_leave_out_keys(cli, write):
    write("data/settings.json", '{"format_version": 1, "bots": ["counter"]}')
    assert "2 counter" in cli("play").out
    assert [path.name for path in Path("data").glob("*.json")] == ["settings.json"]


def test_a_report_does_not_take_the_output_of_match_for_its_own(cli, write):
    study("results/a")
    write("out/strength.csv", cli("match", "steady", "--deals", 9, "--format", "csv").out)
    before = contents()
    assert (cli(*COMMANDS["report"].split()).code, contents()) == (2, before)


def test_a_users_table_beside_an_earlier_report_is_kept(cli, write):
    study("results/a")
    args = COMMANDS["report"].split()
    assert cli(*args).code == 0
    study("results/a", deals=40)
    assert cli(*args).code == 0
    write("out/strength.csv", "mine,1")
    before = contents()
    assert (cli(*args).code, contents()) == (2, before)


def test_reset_does_not_take_a_file_among_the_games_for_settings(cli, write):
    theirs = write("data/games/tetris.json", '{"format_version": 1, "sound": true}')
    assert cli("play", "--reset", typed="yes\n").code == 0
    assert theirs.exists()


@pytest.mark.parametrize("name", ["reproduce", "lineup", "pool"])
def test_a_report_replaces_every_kind_of_table_of_an_earlier_one(cli, name):
    args = "report", ROOT / "results" / name, "--out", "out"
    assert cli(*args).code == 0
    written = contents()
    for path, content in written.items():
        path.write_bytes(content + b"out of date")
    assert (cli(*args).code, contents()) == (0, written)


@pytest.mark.parametrize("files", ["--html .", "--html a.txt --transcript a.txt"])
def test_replay_refuses_a_file_that_it_could_not_keep(cli, files):
    assert (cli("replay", "sharp", *files.split()).code, contents(".")) == (2, {})

"""The commands' help, and that each command is its function in `api/`."""

import inspect
import re
import tomllib

import pytest

import gofish_lab as gl
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from tests.cli.commands import COMMANDS, TOP
from tests.processes import ROOT

# What only shapes a command's input or output, and what only Python can use.
ONLY_COMMANDS = {
    "format",
    "more_fields",
    "dry_run",
    "plot",
    "report",
    "html",
    "transcript",
    "ask",
    "me",
    "seat",
}
ONLY_FUNCTIONS = {"keep_decisions"}
SAME = {"fields": "field", "configs": "config", "source": "bot"}


def test_the_help_groups_every_command_by_job_and_cuts_no_summary_short(cli):
    text = cli("--help").out
    groups = dict(re.findall(r"^(\w[\w ]+):\n((?:  .*\n)+)", text, re.MULTILINE))
    del groups["Options"]
    listed = [re.findall(r"^  (\S+)", lines, re.MULTILINE) for lines in groups.values()]
    assert [name for names in listed for name in names] == list(TOP)
    assert listed[0] == ["match", "rank", "explain", "exploit"]
    assert "..." not in text.partition("\n")[2]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_help_shows_no_python_and_ends_with_an_example(cli, command):
    text = cli(*command.split(), "--help").out
    assert not re.search(r"[<>{}]|\[\[|\.\.\.\]?\.\.\.", text)
    assert text.splitlines()[-1].startswith(f"  gofish-lab {command} ")
    if out := re.search(r"--out (\w+) +The (\w+)", text):
        assert out[1].lower() == out[2]
        assert out[2] in ("file", "folder", "parent")


@pytest.mark.parametrize(
    "name", ["match", "rank", "explain", "exploit", "run", "tune", "train", "replay"]
)
def test_a_command_and_its_function_take_the_same_arguments(name):
    flags = {SAME.get(each.name, each.name): each.default for each in TOP[name].params}
    arguments = inspect.signature(getattr(gl, name)).parameters
    assert flags.keys() - ONLY_COMMANDS == arguments.keys() - ONLY_FUNCTIONS
    for key in flags.keys() & arguments.keys():
        if flags[key] is not None:
            assert str(flags[key]) == str(arguments[key].default), key


def test_every_option_for_workers_has_a_flag_and_an_entry():
    assert options.WORKERS.keys() == WorkerOptions.__annotations__.keys()
    with pytest.raises(TypeError, match=r"^match\(\) got an unexpected keyword argument 'bots'"):
        gl.match(bots="sharp")
    with pytest.raises(TypeError, match=r"^match\(\) missing a required argument: 'bot'"):
        gl.match()


def test_one_version_everywhere(cli):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert (gl.__version__, cli("--version").out) == (version, f"gofish-lab {version}\n")
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
    folder = gl.run({"name": "one", "bots": ["sharp"], "deals": 1}).path
    assert f'"gofish-lab": "{version}"' in (folder / "manifest.json").read_text()


def test_the_shell_completes_commands_and_options(cli, monkeypatch):
    monkeypatch.setenv("_GOFISH_LAB_COMPLETE", "complete_bash")
    for typed, expected in ("exp", ["explain", "exploit"]), ("match sharp --sch", ["--scheduler"]):
        monkeypatch.setenv("COMP_WORDS", f"gofish-lab {typed}")
        monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
        assert cli().out.split() == expected

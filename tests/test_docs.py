"""The code and commands in the docs run, each page in an empty folder beside the results."""

import re
import shlex
import shutil
import sys
import tomllib

import pytest
import typer

import gofish_lab as gl
from experiments.doc_tables import PAGES
from gofish_lab.api import exploit, tune
from gofish_lab.cli.main import app
from gofish_lab.experiment import plan
from gofish_lab.research import analysis
from gofish_lab.research.training import trainer
from tests.processes import ROOT

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture
def small_runs(monkeypatch):
    """Cap deals, samples and the games of training and tuning, and stay in this process."""
    caps = {"deals": 64, "games": 200, "samples": 64}

    def capped(name, value, low, high, checked=plan.whole_number):
        return min(checked(name, value, low, high), caps.get(name, high))

    for module in plan, trainer, exploit, tune, analysis:
        monkeypatch.setattr(module, "whole_number", capped)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    # A reader has not imported this, and hiding it from bots beside its copy takes time.
    monkeypatch.delitem(sys.modules, "experiments", raising=False)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_examples_run(page, cli, write, small_runs, no_figures):
    """A block that starts with a file's name is saved. Only `console` blocks are left alone."""
    shutil.copytree(ROOT / "results/chairs", "results/chairs")
    shutil.copytree(ROOT / "experiments", "experiments")
    names = {}
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if named := re.match(r"# (\S+\.(?:py|toml|txt))\n", code):
            write(named[1], code)
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh":
            for line in code.splitlines():
                if words := shlex.split(line, comments=True):
                    ran = cli(*words[1:])
                    assert (words[0], ran.code) == ("gofish-lab", 0), f"{line}\n{ran.err}"


@pytest.mark.slow
def test_the_examples_in_the_help_run(cli, write, small_runs, no_figures):
    shutil.copytree(ROOT / "results/chairs", "results/chairs")
    shutil.copytree(ROOT / "experiments", "experiments")
    write("mine.py", "def bot(view, held=0.0):\n    return view.knowledge() + held * view.legal")
    commands = dict(typer.main.get_command(app).commands)
    commands |= commands.pop("quantum").commands
    lines = [line for command in commands.values() for line in command.epilog.splitlines()[1:]]
    for line in lines:
        if "--web" not in line:  # It would serve until stopped.
            ran = cli(*shlex.split(line)[1:])
            assert ran.code == 0, f"{line}\n{ran.err}"
    assert len(lines) > len(commands)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda path: path.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_public_name_exists_and_is_in_the_reference():
    from gofish_lab import env, quantum

    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    for module in gl, env, quantum:
        for name in module.__all__:
            assert hasattr(module, name)
            assert re.search(f"`{name}[`(]", reference), name


def test_the_architecture_page_has_the_layers_and_the_files_that_exist():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    enforced = [
        set(layer.split(" | ")) for c in contracts["contracts"] for layer in c["layers"][::-1]
    ]
    cells = re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)
    assert [set(re.findall(r"`(\w+)", cell)) for cell in cells] == enforced
    files = {
        path.as_posix() for top in ("gofish_lab", "tests") for path in (ROOT / top).rglob("*.py")
    }
    for name in re.findall(r"`([a-z0-9_/]+\.py)`", page):
        assert any(file.endswith(f"/{name}") for file in files), name

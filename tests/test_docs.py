"""The docs' examples run, each page in an empty folder, and what the pages name exists."""

import re
import shlex
import shutil
import sys
import tomllib
from functools import partial

import pytest

import gofish_lab as gl
from experiments.doc_tables import PAGES
from experiments.examples import TUTORIAL, run_examples
from gofish_lab.api import exploit, tune
from gofish_lab.experiment import plan
from gofish_lab.experiment.config import Config
from gofish_lab.research import analysis
from gofish_lab.research.training import trainer
from tests.cli.commands import COMMANDS
from tests.processes import ROOT

README = ROOT / "README.md"


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def output_of(cli, words):
    ran = cli(*words)
    assert ran.code == 0, f"{words}\n{ran.err}"
    return ran.out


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
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page != TUTORIAL and re.search("```(python|sh)\n", read(page))],
    ids=name_of,
)
def test_examples_run(page, cli, small_runs, no_figures):
    if "```js" in read(page) and not shutil.which("node"):
        pytest.skip("node is not installed")
    if page == README:  # It is read in a clone.
        shutil.copytree(ROOT / "experiments", "experiments")
    run_examples(read(page), partial(output_of, cli))


def test_the_guide_shows_the_starter_that_is_shipped():
    assert read("starters/bot.js") in read("docs/how-to/bot-in-any-language.md")


def test_every_how_to_guide_shows_how():
    guides = {page.name: read(page) for page in ROOT.glob("docs/how-to/*.md")}
    without_example = {name for name, text in guides.items() if "```" not in text}
    assert without_example == {"index.md", "extend-the-package.md"}


@pytest.mark.slow
def test_the_tutorial_prints_what_it_shows(cli, monkeypatch, no_figures):
    monkeypatch.setenv("COLUMNS", "80")
    followed = run_examples(read(TUTORIAL), partial(output_of, cli))
    assert followed == read(TUTORIAL), "run: python -m experiments.regenerate --resume"


@pytest.mark.slow
def test_the_examples_in_the_help_run(cli, write, small_runs, no_figures):
    shutil.copytree(ROOT / "results/chairs", "results/chairs")
    shutil.copytree(ROOT / "experiments", "experiments")
    write("mine.py", "def bot(view, held=0.0):\n    return view.knowledge() + held * view.legal")
    lines = [line for command in COMMANDS.values() for line in command.epilog.splitlines()[1:]]
    for line in lines:
        if "--web" not in line:  # It would serve until stopped.
            output_of(cli, shlex.split(line)[1:])
    assert len(lines) > len(COMMANDS)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", read(page)):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target).lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_public_name_exists_and_is_in_the_reference():
    from gofish_lab import env, quantum

    reference = read("docs/reference/python.md")
    for module in gl, env, quantum:
        for name in module.__all__:
            assert hasattr(module, name)
            assert f"`{module.__name__}.{name}`".replace("gofish_lab.", "") in reference, name


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("config", Config.model_fields),
        ("rules", vars(gl.Rules())),
        ("view", [name for name in dir(gl.View) + dir(gl.GameView) if not name.startswith("_")]),
    ],
)
def test_the_reference_lists_every_key_switch_and_attribute(page, names):
    reference = read(f"docs/reference/{page}.md")
    assert [name for name in names if not re.search(rf"`\[*{name}[]`(]", reference)] == []


def test_the_architecture_page_has_the_layers_and_the_files_that_exist():
    page = read("docs/explanation/architecture.md")
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    enforced = [
        set(layer.split(" | ")) for c in contracts["contracts"] for layer in c["layers"][::-1]
    ]
    cells = re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)
    assert [set(re.findall(r"`(\w+)", cell)) for cell in cells] == enforced
    files = {
        path.as_posix() for top in ("gofish_lab", "tests") for path in (ROOT / top).rglob("*.py")
    }
    recipes = read("docs/how-to/extend-the-package.md")
    for name in re.findall(r"`([a-z0-9_/]+\.py)`", page + recipes):
        assert any(file.endswith(f"/{name}") for file in files), name

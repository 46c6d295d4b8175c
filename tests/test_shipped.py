"""The committed results, and the docs' tables, are what today's code gives."""

import json
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pandas as pd
import pytest

import gofish_lab as gl
from experiments.doc_tables import PAGES, filled
from experiments.explanation import PARTS
from experiments.tuning import tune
from gofish_lab.classic.bots.learned.bot import SHIPPED
from gofish_lab.classic.bots.learned.grandmaster import SIZES, file_for
from gofish_lab.cli.options import table_sizes
from gofish_lab.experiment import changes
from gofish_lab.experiment.resolve import REPRODUCE
from gofish_lab.research.training.schedule import TableSchedule
from tests.processes import ROOT

CONFIGS = sorted(ROOT.glob("experiments/*.toml"))


@pytest.mark.slow
@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.stem)
def test_committed_results_match_the_config_and_the_engine(config, monkeypatch):
    """Running it again replays the first deals of every cell, and must find nothing to do."""
    monkeypatch.setattr(
        changes, "REPLAYED_DEALS", 4 if re.search("search|pool", config.stem) else 64
    )
    stored = ROOT / "results" / config.stem
    copy = Path(shutil.copytree(stored, f"results/{config.stem}"))
    gl.run(config, jobs=1)
    for name in ("manifest.json", "summary.csv", "sums.parquet"):
        assert (copy / name).read_bytes() == (stored / name).read_bytes()


def test_the_pool_holds_the_bot_that_the_committed_search_found(monkeypatch):
    monkeypatch.setattr("gofish_lab.api.tune._write_history", lambda *_: None)
    copy = Path(shutil.copytree(ROOT / "results/tuning", "tuning")).resolve()
    assert f'"{tune(copy).best}"' in (ROOT / "experiments/pool.toml").read_text()


def test_the_committed_parts_add_up_to_the_committed_difference():
    whole = gl.load(ROOT / "results/patience").comparisons
    (difference,) = whole.query("bot == 'expert' and field == 'sharp' and players == 3").difference
    assert pd.read_csv(PARTS).contribution.sum() == pytest.approx(difference, abs=1e-6)


def test_the_reproduce_experiment_is_the_commands_config():
    assert (ROOT / "experiments/reproduce.toml").read_text() == REPRODUCE.read_text()


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_tables_in_the_docs_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert filled(text) == text, "run: python -m experiments.regenerate --resume"


@pytest.mark.parametrize(
    ("script", "policy"),
    [("master", SHIPPED["master"]), *(("grandmaster", file_for(size)) for size in SIZES)],
)
def test_a_bots_script_asks_for_what_its_file_records(script, policy):
    shell = f'gofish-lab() {{ printf "%s\\t" "$@"; echo; }}; source {ROOT}/experiments/{script}.sh'
    commands = subprocess.check_output(["bash", "-c", shell], text=True).splitlines()
    (command,) = (each for each in commands if f"--out\t{policy.name}" in each)
    _, *words = command.strip().split("\t")
    given = defaultdict(list)
    for option, value in zip(words[::2], words[1::2], strict=True):
        given[option].append(value)
    sizes, seed = table_sizes(given["--players"]), int(*given["--seed"])
    wanted = TableSchedule.of(
        given["--field"], sizes, given["--rules"] or "standard", seed
    ).record()
    wanted |= {"games": float(*given["--games"]), "without": [], "start": given["--start"][0]}
    stored = json.loads(policy.read_text())
    assert (stored["training"], stored["temperature"]) == (wanted, float(*given["--temperature"]))

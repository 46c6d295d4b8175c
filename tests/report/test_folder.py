"""A report replaces all of an earlier one, and nothing else."""

import os
import re
from pathlib import Path

import pytest

import gofish_lab as gl
from tests.processes import ROOT

POOL, PLAIN = ROOT / "results/pool", ROOT / "results/tie-break"


def names(folder):
    return {path.name for path in Path(folder).iterdir()}


@pytest.mark.slow
@pytest.mark.parametrize("is_released", [False, True])
def test_no_file_of_the_old_report_is_left(write, is_released):
    config = {"name": "a", "pool": ["random", "casual", "sharp"], "deals": 20}
    page = gl.run(config).report("out")
    if is_released:  # Its page listed no files.
        page.write_text(re.sub('<meta name="gofish-lab-files".*|<wbr>', "", page.read_text()))
    assert {"crosstable.pdf", "ratings.csv", "fields.tex"} <= names("out")
    edited = Path("out/ratings.tex").read_text().replace("Leaderboard", "My own caption")
    mine = {"notes.txt": "mine", "memory.png": "mine", "ratings.tex": edited}
    mine |= {"claims.tex": r"\toprule bot", "claims.csv": "game,bot,field,players,"}
    mine |= {name: Path("out", name).read_text() + "1" for name in ("ratings.csv", "invasions.csv")}
    for name, text in mine.items():
        write(f"out/{name}", text)
    os.utime("out/invasions.csv", (0, page.stat().st_mtime + 60))  # It was edited a minute later.
    plain = gl.run({"name": "b", "bots": "sharp", "deals": 20})
    plain.report("out")
    assert names("out") == names(plain.report().parent) | {*mine}
    assert {name: Path("out", name).read_text() for name in mine} == mine


@pytest.mark.usefixtures("no_figures")
def test_an_edited_file_of_the_old_report_stays_and_is_named(write, caplog):
    gl.load(POOL).report("out")
    edited = write("out/ratings.tex", "% my own caption")
    gl.load(PLAIN).report("out")
    assert (edited.read_text(), "ratings.tex" in caplog.text) == ("% my own caption", True)
    with pytest.raises(gl.UsageError, match=r"ratings\.tex would be replaced"):
        gl.load(POOL).report("out")


@pytest.mark.usefixtures("no_figures")
def test_a_file_is_no_folder_for_a_report(write):
    write("out", "mine")
    with pytest.raises(gl.UsageError, match="is a file"):
        gl.load(PLAIN).report("out")

import csv
import re
from pathlib import Path

import pytest

import gofish_lab as gl
from gofish_lab.classic import arena
from gofish_lab.report.figures.estimates import FIGURES

pytestmark = pytest.mark.slow

NASTY = "=<script>|$x_1$ 50% \\bad\x1b[2J"


@pytest.fixture
def results():
    bots = ["memory(events=[0, 4, 8])", "sharp"]
    return gl.run({"name": "a", "bots": bots, "field": ["random", "sharp"], "deals": 300})


def test_a_report_needs_no_simulation_and_holds_the_stored_numbers(cli, results, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(arena, "play_games")
        rows = cli("report", "results/a", "--format", "json").json["rows"]
    assert rows == results.summary.to_dict("records")
    folder = Path("results/a/report")
    for name in ("tables.md", "strength.tex", "report.html"):
        assert all(f"{row['strength']:.1f}" in (folder / name).read_text() for row in rows)
    assert {path.stem for path in folder.glob("*.png")} == set(FIGURES) - {
        "paradoxes",
        "measures",
        "measure-differences",
    }
    for path in folder.glob("*.pdf"):
        assert (b"/Type3" in path.read_bytes(), b"/FontFile2" in path.read_bytes()) == (False, True)
    page = (folder / "report.html").read_text()
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:"}
    gl.run({"name": "a", "bots": "sharp", "field": ["random", "sharp"], "deals": 300})
    assert not folder.exists()


def test_users_text_stays_text_everywhere(cli):
    def bot(view):
        return view.legal

    bot.__name__ = NASTY
    config = {"name": "a", "title": NASTY, "bots": [bot, "sharp"], "deals": 20}
    folder = gl.run(config, jobs=1).report().parent
    page = (folder / "report.html").read_text()
    assert ("<script>" in page, "\x1b" in page, "\\bad[2J</h1>" in page) == (False, False, True)
    assert r"=\<script\>\|\$x_1\$ 50% \\bad" in (folder / "tables.md").read_text()
    assert r"x\_1$\mathdollar$ 50\% \textbackslash{}bad" in (folder / "strength.tex").read_text()
    for path in folder / "strength.csv", folder.parent / "summary.csv":
        assert next(csv.DictReader(path.read_text().splitlines()))["bot"].startswith("'=<script>")
    assert r"\x1b[2J" in cli("report", "results/a").out

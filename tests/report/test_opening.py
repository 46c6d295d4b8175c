"""Each sentence of a study's opening, against its cells and the CSV copy of its rows."""

import itertools
import re

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.report.pages.study import study_page
from gofish_lab.store.reading import read_results
from tests.processes import ROOT

SHIPPED = sorted(path.parent for path in ROOT.glob("results/*/manifest.json"))
LINEUPS = {"name": "a", "deals": 20}


def opening(folder):
    stored = read_results(folder)
    page = study_page([stored], stored.estimates)
    return page.intro[-1], page.findings[0]


def number(pattern, text):
    return int(re.search(pattern, text)[1].replace(",", ""))


@pytest.mark.parametrize("folder", SHIPPED, ids=lambda folder: folder.name)
def test_what_was_played_is_what_the_cells_hold(folder):
    played, _ = opening(folder)
    rows, cells = pd.read_csv(folder / "summary.csv"), read_results(folder).study.cells
    assert number(r"measures (\d+) bot", played) == rows.bot.nunique()
    (deals,) = set(rows.deals)
    assert number(r"in ([\d,]+) games", played) == deals * sum(len(c.seatings) for c in cells)
    sizes = re.findall(r"\d", re.search(r"with (.*?) players", played)[1])
    assert list(map(int, sizes)) == sorted(set(rows.players))
    rules = set(rows.rules)
    assert f"{len(rules)} rule sets" in played or all(each in played for each in rules)

    met = {frozenset(pair) for cell in cells for pair in itertools.combinations(cell.bots, 2)}
    is_shared = cells[0].mode != "field"
    pairs = rows.bot.nunique() * (rows.bot.nunique() - 1) // 2
    assert ("each other" in played) == (is_shared and len(met) == pairs)
    assert ("copies of itself" in played) == (not met and is_shared)
    assert (f"{len(met)} of the {pairs} possible pairs" in played) == (
        is_shared and 0 < len(met) < pairs
    )
    if not is_shared:
        assert f"copies of {rows.field[0]}" in played


@pytest.mark.parametrize("folder", SHIPPED, ids=lambda folder: folder.name)
def test_the_leader_is_highest_in_as_many_settings_as_is_said(folder):
    _, found = opening(folder)
    rows = pd.read_csv(folder / "summary.csv")
    rows["cell"] = [row.cell for row in read_results(folder).study.rows]
    is_lineup = read_results(folder).study.cells[0].is_lineup
    tables = rows.groupby(["cell"] if is_lineup else ["field", "players", "rules"])
    contests = [table.set_index("bot").strength for _, table in tables if len(table) > 1]
    said = re.search(r"(?:^|\. )“?([^.”]+)”? has the highest strength(?: in (\S+ \S+))?", found)
    assert bool(said) == bool(contests)
    if said:
        words = {None: 1, "the one": 1, "both settings": 2}
        count = words.get(said[2]) or number(r"(\d+)", said[2])
        assert sum(table.get(said[1]) == table.max() for table in contests) == count
    else:
        above = sum(rows.ci_low > 100)
        assert (
            re.search(rf"above par in (all )?{above}\b", found) if above else "above" not in found
        )


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"lineup": ["sharp", "sharp"]}, "It played against copies of itself."),
        ({"lineup": [["sharp", "casual"], ["sharp", "steady"]]}, "2 of the 3 possible pairs"),
        ({"bots": "sharp", "lineup": ["sharp", "casual"]}, "All of the bots played against each"),
        (
            {"bots": "steady", "lineup": ["sharp", "casual"]},
            "1 of the bots played against copies of random. 2 of the bots played against each",
        ),
    ],
)
def test_it_says_who_met_whom(config, words):
    assert words in opening(gl.run(LINEUPS | config).path)[0]


def test_many_unsure_settings_are_left_to_a_table_that_names_them():
    fields = ["random", "casual", "steady", "memory(events=2)"]
    config = {"name": "a", "bots": ["sharp", "memory(attention=0)"], "field": fields, "deals": 400}
    stored = read_results(gl.run(config | {"players": [2, 4], "rules": ["standard", "pairs"]}).path)
    page = study_page([stored], stored.estimates)
    assert "In the other 8 (see “The highest in each setting”, below)" in page.findings[0]
    table = dict(page.more)["leaders"]
    unsure = {row[table.header.index("players")] for row in table.rows if row[-2] != "none"}
    assert unsure == {"2"}  # With two players, there are no asks between others to miss.

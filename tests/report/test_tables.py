"""Tables fit a terminal, and show only what the games can tell."""

import re

import pytest

import gofish_lab as gl
from gofish_lab.report.tables.terminal import terminal
from gofish_lab.report.tables.text_table import TextTable

WINDOWS = "memory(events=[0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32])"


@pytest.mark.parametrize("bots", ["sharp", ["casual", "sharp"], WINDOWS])
@pytest.mark.parametrize("width", [60, 80, 100])
def test_a_sweep_of_fields_fits_the_terminal(monkeypatch, bots, width):
    monkeypatch.setenv("COLUMNS", str(width))
    results = gl.run({"name": "a", "bots": bots, "field": WINDOWS, "deals": 100})
    text = repr(results)
    assert max(map(len, text.splitlines())) <= width
    printed = re.findall(r"([\d.]+) (?:±|\[)", text)
    assert sorted(map(float, printed)) == sorted(results.summary.strength.round(1))


def test_each_part_of_a_split_table_repeats_the_names(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    rows = [["ann", "1" * 9, "2" * 9], ["bo", "3" * 9, ""]]
    _, first, second, _ = terminal(TextTable("T", ["who", "a", "b"], rows, 1, "N")).split("\n\n")
    assert first.split()[4:] == ["ann", "1" * 9, "bo", "3" * 9]
    assert second.split()[:2] + second.split()[4:] == ["who", "b", "ann", "2" * 9]


def test_a_long_name_is_never_cut(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    name = "mine.py:a-long-name(weight=0.25,other=1)"
    text = terminal(TextTable(name, ["bot", "a", "b"], [[name, "1", "2"]], 1, ""))
    assert text.count(name) == 2


def mix_of(ranking):
    """The last two columns of the table of fields, by bot."""
    lines = repr(ranking).partition("Fields")[2].splitlines()
    start = lines[2].find(" mix") - 1
    return {line.split()[0]: line[start:].split()[:2] for line in lines[4:8]} if start > 0 else {}


def test_the_mix_is_shown_only_where_the_games_can_tell():
    bots = ["random", "casual", "steady", "sharp"]
    few, more = (gl.rank(bots, players=3, deals=deals) for deals in (3, 2000))
    assert (mix_of(few), "too few deals" in repr(few)) == ({}, True)
    assert few.ratings.regret.notna().all()

    regret = more.ratings.set_index("bot")
    assert regret.regret_low.steady < 0 < regret.regret_low.casual
    shown = mix_of(more)
    assert (shown["sharp"], shown["steady"]) == (["?"], ["?"])
    assert shown["casual"] == ["0%", f"{regret.regret.casual:.1f}"]

    clear = gl.rank(["random", "casual", "sharp", "memory(events=2)"], players=3, deals=2000)
    assert mix_of(clear)["sharp"] == ["100%", "0"]

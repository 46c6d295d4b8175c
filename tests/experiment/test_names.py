"""Display names, and the columns that say what a name stands for."""

from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.store import resume

MINE = "def five(view, size=1.0):\n    return 10 * view.knowledge() + size * view.hand[:, None]\n"
CONFIG = """
    deals = 200
    per_game = 2
    baseline = "NAME"
    field = { Crowd = "casual" }

    [bots]
    NAME = "my.py:five(size=1.5)"
    Window = "memory(events=[2, 4])"

    [[claim]]
    text = "It is strong"
    bot = "NAME"
    above = 50
"""


@pytest.mark.usefixtures("no_figures")
def test_names_are_in_every_table_and_renaming_plays_nothing(cli, write, monkeypatch):
    write("my.py", MINE)
    first = gl.run(write("a.toml", CONFIG.replace("NAME", "Draft")), jobs=1)
    plain = gl.match("my.py:five(size=1.5)", "casual", deals=200, jobs=1)
    assert first.summary.strength[0] == plain.strength[0]
    sums, report = Path("results/a/sums.parquet").read_bytes(), first.report()

    monkeypatch.delattr(resume, "play_study")
    results = gl.run(write("a.toml", CONFIG.replace("NAME", "Tuned")), jobs=1)
    assert Path("results/a/sums.parquet").read_bytes() == sums
    assert not report.exists()

    names = ["Tuned", "Window(events=2)", "Window(events=4)"]
    assert results.summary.bot.tolist() == names == results.chairs.bot.unique().tolist()
    assert pd.read_csv("results/a/summary.csv").bot.tolist() == names
    assert results.summary.spec[0] == "my.py:five(size=1.5)"
    assert set(results.summary.field + results.summary.field_spec) == {"Crowdcasual"}
    assert set(results.comparisons.baseline) == set(results.claims.bot) == {"Tuned"}
    assert set(results.games.bot) == {*names, "Crowd"}
    assert gl.replay(results, row=0).bots == ["Tuned", "Crowd"]
    assert [t.get_text() for t in results.plot("ladder").axes[0].get_yticklabels()] == names
    for command in "report results/a", "run a.toml --dry-run":
        assert "Tuned" in (out := cli(*command.split()).out) and "five" not in out


def test_objects_lineups_and_quantum_bots_take_names():
    found = gl.match({"Mine": lambda view: view.legal}, baseline={"Top": "sharp"}, deals=20, jobs=1)
    assert (found.bot[0], found.baseline[0]) == ("Mine", "Top")
    table = gl.run({"name": "a", "lineup": {"Ann": "sharp", "Bo": "casual"}, "deals": 20}).summary
    assert table[["bot", "field"]].values.tolist() == [["Ann", "Bo"], ["Bo", "Ann"]]
    lineups = [{"A": "sharp", "C": "random"}, {"A": "sharp", "D": "casual"}]
    assert "".join(gl.run({"name": "b", "lineup": lineups, "deals": 20}).summary.bot) == "ACAD"
    config = {"name": "q", "game": "quantum", "bots": {"Dice": "random"}, "deals": 20}
    assert gl.replay(gl.run(config)).players == ("Dice1", "Dice2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('bots = {A = "sharp", B = "Sharp"}', "'A' and 'B' are both names for sharp"),
        ('bots = {random = "sharp"}', "'random' is already the name of another bot"),
        ('bots = {A = "sharp"}\nfield = {A = "casual"}', "'A' is already the name of another"),
        ('bots = {"My bot" = "sharp"}\nbaseline = "my bot"', "did you mean the name 'My bot'"),
        ('bots = {" " = "sharp"}', "1 to 200 characters"),
        ('bots = {v1.2 = "sharp"}', "put a name with a dot in quotes"),
        ('bots = {A = ["sharp", "casual"]}', "give each bot its own name"),
        ('[bots]\nA = "sharp"\ndeals = 10', "put that key above"),
        ('bots = "sharp"\nrules = {Mine = "pairs"}', "rules"),
    ],
)
def test_a_bad_name_is_refused(write, text, message):
    with pytest.raises(gl.UsageError, match=message):
        gl.run(write("a.toml", text))


def test_a_partial_is_named_without_an_address():
    class Weights:
        pass

    def bot(view, score, weights, size):
        return view.legal

    named = gl.match(partial(bot, score=lambda: 0, weights=Weights(), size=2), deals=10, jobs=1)
    assert named.bot[0] == "bot(score=<lambda>, weights=Weights, size=2)"


def test_what_is_swept_has_a_column(write):
    write("my.py", "def bot(view, players=0, k=1):\n    return view.legal\n")
    bots = ["memory(events=[2, 4])", "limit(bot=my.py:bot(k=3, players=1), turns=5)"]
    bots.append("limit(bot=sharp, turns=6)")
    rules = "standard(hand_size=[4, 6])"
    found = gl.match(bots, "memory(turns=[1, 2])", rules=rules, deals=10, jobs=1)
    assert len(found.drop_duplicates(["bot", "field_turns", "hand_size"])) == 16
    assert found.field.tolist() == [f"memory(turns={n})" for n in found.field_turns]
    assert found.rules.tolist() == [f"standard(hand_size={n})" for n in found.hand_size]
    by_bot = found.drop_duplicates("bot")
    assert by_bot.family.tolist() == ["memory", "memory", "limit", "limit"]
    assert by_bot.events.tolist() == [2, 4, pd.NA, pd.NA]
    assert by_bot.iloc[2][["k", "turns", "players", "bot_players"]].tolist() == [3, 5, 2, 1]
    assert "book_size" not in found


def test_a_study_without_names_or_sweeps_has_no_more_columns():
    assert not {"spec", "family", "study"} & {*gl.match(["memory(turns=2)", "sharp"], deals=10)}

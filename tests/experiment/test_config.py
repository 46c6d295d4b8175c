from pathlib import Path

import pytest

import gofish_lab as gl

CLEAN = 'name = "a"\ndeals = 1000\nbots = ["sharp", "memory(events=2)"]\nplayers = [3]\n'
MESSY = (
    'Name = " a"  \r\n\r\nDEALS = 1e3\r\nbots = [" Sharp", "MEMORY( Events=2 )",]\r\nplayers = 3'
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(cli, encoding):
    Path("clean.toml").write_text(CLEAN)
    Path("messy.toml").write_bytes(MESSY.encode(encoding))
    clean = cli("run", "clean.toml", "--format", "json").json
    assert cli("run", "messy.toml", "--out", "other", "--format", "json").json == clean


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('bots = "sharp"\ndeal = 5', ["'deal'", "did you mean 'deals'"]),
        ('bots = "shrap"', ["bots", "did you mean 'sharp'"]),
        ('bots = "sharp"\nfield = 3', ["field", "not a bot"]),
        ("bots = []", ["bots", "empty"]),
        ("seed = 1", ["bots", "lineup"]),
        ('bots = "sharp"\ndeals = 2.5', ["deals", "whole number"]),
        ('bots = "sharp"\nseed = true', ["seed", "whole number"]),
        ('bots = "sharp"\nplayers = [2, 7]', ["players", "2 to 6"]),
        ('bots = "sharp"\nrules = "standard(ends=1)"', ["rules", "did you mean 'end'"]),
        ('bots = "sharp"\ncompare = "some"', ["compare", "expected 'adjacent'"]),
        ('bots = "sharp"\n[stop]\nwithin = 0', ["stop", "within", "above 0"]),
        ('bots = "sharp"\n[stop]\nmargin = 1', ["stop", "baseline"]),
        ('bots = "sharp"\n[stop]\ndeals = 1', ["stop", "above this table"]),
        ('bots = "sharp"\n[[claim]]\ntext = "x"\nabout = 1', ["claim 1", "within"]),
        ('bots = "sharp"\n[[claim]]\ntext = "x"\nbot = "casual"\nabove = 1', ["matches no"]),
        ('bots = "sharp"\nper_game = true\ndeals = 1e9', ["per_game", "limit"]),
        ('lineup = ["sharp"]', ["lineup", "2 to 6"]),
        ('bots = "sharp"\nname = "../up"', ["name", "folder's name"]),
        ('bots = "sharp"\nname = "/up"', ["name", "folder's name"]),
        ('bots = "sharp"\nname = ".."', ["name", "folder's name"]),
        ("bots = sharp", ["TOML", "line 1"]),
        ("seed = 1\nbots = \u201csharp\u201d", ["line 2", "smart quotes", "straight"]),
        ('bots = ["sharp\u201d, "casual"]', ["smart quotes"]),
        ('bots = "\u2018sharp\u2019"', ["smart quotes"]),
        (r'bots = "C:\Users\me\mine.py:bot"', ["backslash", "single quotes"]),
        (r'bots = "my\mine.py:bot"', ["backslash", "single quotes"]),
        (r'bots = ["C:\temp\bots.py:bot"]', ["bots", "backslash", "single quotes"]),
        pytest.param("#" * 1_000_001, ["1 MB"], id="large"),
        pytest.param(
            f'bots = "memory(events={list(range(80))}, turns={list(range(80))})"\nplayers = [2, 3]',
            ["10,000 cells"],
            id="wide",
        ),
    ],
)
def test_a_bad_config_names_the_file_the_key_and_the_cure(cli, write, text, words):
    write("bad.toml", text)
    ran = cli("run", "bad.toml")
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert all(word in ran.err for word in ["bad.toml", *words]), ran.err
    assert not Path("results").exists()


@pytest.mark.parametrize(
    "name", ["study (1)", "Bob's study", "R&D, #2 [new]", "अध्ययन", "การศึกษา", "研究" * 30, "a?b"]
)
def test_a_config_may_have_any_name(cli, write, name):
    write(f"{name}.toml", 'bots = "sharp"\ndeals = 10')
    assert cli("run", f"{name}.toml").code == 0
    assert cli("replay", f"results/{name.replace('?', '_')}").code == 0


@pytest.mark.parametrize(
    ("lineup", "seatings", "field"),
    [
        ("sharp casual random", "all", "casual + random in any order"),
        ("sharp casual random", "rotations", "casual + random"),
        ("sharp random random", "all", "random + random"),
        ("sharp sharp random", "rotations", "sharp + random in any order"),
        (
            "sharp sharp casual random",
            "fixed",
            "sharp + casual + random or casual + random + sharp",
        ),
    ],
)
def test_a_lineups_row_names_the_orders_that_it_pools(lineup, seatings, field):
    found = gl.run({"name": "a", "lineup": lineup.split(), "seatings": seatings, "deals": 2})
    assert found.summary.field[0] == field


def test_a_dry_run_lists_the_sweep_and_writes_nothing(cli, write):
    write("a.toml", 'bots = "memory(events=[0, 2])"\nplayers = [2, 3]\nfield = ["random", "sharp"]')
    cells = cli("run", "a.toml", "--dry-run", "--format", "json").json["cells"]
    assert len({(c["bot"], c["field"], c["players"]) for c in cells}) == 8
    assert "Games: 2,000,000" in cli("run", "a.toml", "--dry-run").out
    assert not Path("results").exists()


def test_a_lineups_strengths_add_up_to_the_whole_table():
    found = gl.run({"name": "a", "lineup": ["sharp", "casual", "random", "random"], "deals": 200})
    assert found.summary.strength @ [1, 1, 2] == pytest.approx(400)
    assert found.summary.games.tolist() == [2400] * 3
    assert found.comparisons.difference.tolist() == pytest.approx(found.summary.strength.diff()[1:])


def test_more_comparisons_widen_each_interval():
    config = {"bots": ["random", "casual", "steady", "sharp"], "deals": 2000}
    few = gl.run(config | {"name": "a"}).comparisons
    many = gl.run(config | {"name": "b", "compare": "all"}).comparisons
    assert (few.confidence[0], many.confidence[0]) == pytest.approx((1 - 0.05 / 3, 1 - 0.05 / 6))
    assert many.ci_low[0] < few.ci_low[0] < few.difference[0] == many.difference[0]


def test_per_game_rows_and_chairs_add_up_to_the_summary():
    config = {"name": "a", "bots": ["sharp", "random"], "players": 3, "deals": 300}
    found = gl.run(config | {"per_game": True})
    own = found.games.query("measured")
    assert len(found.games) == 2 * 300 * 9
    assert (300 * own.groupby("row").share.mean()).tolist() == pytest.approx(found.summary.strength)
    by_chair = 300 * own.groupby(["row", "chair"]).share.mean()
    assert by_chair.tolist() == pytest.approx(found.chairs.strength)


@pytest.mark.parametrize(
    ("bots", "pairs"),
    [
        (["memory(events=[1, 2])", "memory(turns=[1, 2])"], [(0, 1), (2, 3)]),
        ({"A": "memory(events=[1, 2])", "B": "memory(turns=[1, 2])"}, [(0, 1), (2, 3)]),
        ("memory(events=[1, 2], capacity=[3, 4, 5])", [(0, 1), (1, 2), (3, 4), (4, 5)]),
        (["memory(events=[1, 2])", "memory(events=[2, 3])"], [(0, 1), (1, 2)]),
        (["random", "memory(events=[1, 2])", "sharp"], [(0, 1), (1, 2), (2, 3)]),
    ],
)
def test_neighbours_of_different_sweeps_are_not_compared(bots, pairs):
    results = gl.run({"name": "a", "bots": bots, "deals": 10})
    place = results.summary.bot.tolist().index
    assert [(place(r.baseline), place(r.bot)) for r in results.comparisons.itertuples()] == pairs

"""Every form of the same games gives the same fit, and an impossible game is named."""

import functools
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import gofish_lab as gl
from tests.processes import ROOT

FIXTURES = ROOT / "tests/fixtures"
BOT = "memory(events=8, lapse=0.2)"
NEEDED = ["game_id", "kind", "player", "target", "rank", "cards"]


@functools.cache
def _events(rules):
    return gl.events(BOT, players=3, deals=1, rules=rules, jobs=1)


def events(rules="standard"):
    return _events(rules).astype(object)


def fits(games, **options):
    found = gl.fit(games, bot="memory(events=8)", jobs=1, **options).fits
    return found[["games", "asks", "best", "log_likelihood"]].values.tolist()


def with_only_own_cards(table):
    is_hidden = table.kind.isin(["deal", "draw"]) & (table.player != table.chair)
    return table.assign(rank=table["rank"].mask(is_hidden))


@pytest.mark.parametrize(
    "rules",
    [
        "standard",
        "pairs(lucky_draw_keeps_turn=true)",
        "australian_fish",
        "standard(empty_hand=draw_and_pass, refill=3, ranks=8)",
    ],
)
def test_transcripts_and_tables_agree(rules, write):
    table = events(rules)
    texts = [gl.replay(BOT, players=3, rules=rules, chair=chair).transcript() for chair in range(3)]
    for chair, text in enumerate(texts):
        write(f"games/{chair}/game.txt", text)
    wanted = fits(table)
    assert wanted[0][:2] == [3, len(table.query("kind == 'ask' and player == chair"))]
    assert fits(texts) == fits(["games", "games/0/game.txt"]) == wanted
    assert fits(with_only_own_cards(table)) == wanted


SAVES = {
    "as pandas writes": lambda t: t.to_csv(),
    "semicolons": lambda t: t.to_csv(sep=";", index=False),
    "tabs": lambda t: t.to_csv(sep="\t", index=False),
    "capitals": lambda t: t.to_csv(index=False).upper(),
    "small letters": lambda t: t.to_csv(index=False).lower(),
    "empty rows": lambda t: (
        "\n;;\n" + t.to_csv(sep=";", index=False).replace("\n", "\r\n\r\n;;;\r\n")
    ),
    "a title": lambda t: "sep=;\nSorted by game_id and kind, June\n" + t.to_csv(sep=";"),
    "a BOM": lambda t: "\ufeff" + t.to_csv(index=False),
    "spaces": lambda t: t[[*NEEDED, "chair"]].to_csv(index=False).replace(",", " , "),
    "as R writes": lambda t: with_only_own_cards(t).to_csv(index=False, na_rep="NA"),
    "floats": lambda t: t.assign(target=pd.to_numeric(t.target).astype(float)).to_csv(),
    "decimal commas": lambda t: t.astype({"cards": float}).to_csv(sep=";", decimal=","),
    "sorted otherwise": lambda t: t.sort_values(["kind", "rank"]).to_csv(index=False),
    "few columns": lambda t: with_only_own_cards(t)[NEEDED].to_csv(index=False),
    "few rows": lambda t: t[t.kind.isin(["ask", "book"]) | (t.player == t.chair)][NEEDED].to_csv(),
}


@pytest.mark.parametrize("how", SAVES)
def test_a_table_reads_alike_however_it_was_saved(how):
    Path("games.CSV").write_bytes(SAVES[how](events()).encode())
    assert fits("games.CSV") == fits(events())


def test_the_released_tables_are_read():
    assert fits(FIXTURES / "events/events.csv") == fits(FIXTURES / "events/events.parquet")


def test_without_a_measured_chair_every_known_player_is_fitted():
    found = gl.fit(events().drop(columns="chair"), bot="casual").summary
    assert dict(zip(found.player, found.games, strict=True)) == {BOT: 3, "random": 6}


def test_names_stay_whole_and_a_file_names_a_player_who_has_none(cli):
    events().assign(name="gpt-4.0").to_csv("named.csv")
    for name in "s01", "s02":
        with_only_own_cards(events())[NEEDED].to_csv(f"{name}.csv")
    found = gl.fit(["named.csv", "s01.csv", "s02.csv"], bot="casual")
    assert [*found.bots] == ["gpt-4.0", "s01", "s02"]
    shutil.copy("named.csv", "copy.csv")
    assert (
        "gpt-4.0 has 3 repeated games" in cli("fit", "named.csv", "copy.csv", "--bot", "casual").err
    )


def test_the_measured_chair_is_never_passed_over_for_want_of_its_cards():
    table = events()
    table.loc[table.query("game_id == 1 and kind == 'deal' and player == chair").index, "rank"] = (
        None
    )
    with pytest.raises(gl.UsageError, match=r"game 1, row \d+: this card of chair 1 has no rank"):
        fits(table)


def test_a_player_who_never_asks_is_refused():
    with pytest.raises(gl.UsageError, match="these games have no ask by Bo"):
        gl.fit("players: Ann, Bo\nme: Bo\nhand: 2 3 4 5 6 7 8\nAnn asks Bo for twos: 1")


def test_only_a_title_is_passed_over_above_the_header(write):
    table = events()
    write("joined.csv", table[:9].to_csv(header=False) + table[9:].to_csv())
    with pytest.raises(gl.UsageError, match="needs a column for game_id"):
        fits("joined.csv")
    write("renamed.csv", "Study 1\n" + table.rename(columns={"kind": "type"}).to_csv())
    with pytest.raises(gl.UsageError, match=r"needs a column for kind$"):
        fits("renamed.csv")
    table.loc[30, "kind"] = "drwa"
    write("titled.csv", '"Study 1\nJune",,\n' + table.to_csv())
    with pytest.raises(gl.UsageError, match="row 33: unknown kind"):
        fits("titled.csv")


def test_chairs_from_one_are_refused():
    table = events().assign(player=lambda t: t.player + 1, target=lambda t: t.target + 1)
    with pytest.raises(gl.UsageError, match="number the chairs from 0"):
        fits(table)


def first(table, query):
    return table.query(f"game_id == 1 and {query}").index[0]


@pytest.mark.parametrize(
    ("query", "column", "value", "message"),
    [
        ("kind == 'ask'", "player", 2, "it is chair 0's turn to ask, not chair 2's"),
        ("kind == 'ask'", "target", 0, "chair 0 may ask only"),
        ("kind == 'ask'", "target", "Bo", "target must be a whole number from 0 to 5, not 'Bo'"),
        ("kind == 'ask' and cards == 0", "cards", 1, "cannot give 1"),
        ("kind == 'ask'", "cards", None, "cards must be a whole number"),
        ("kind == 'ask'", "rank", "11", "'11' is not a rank"),
        ("kind == 'ask'", "rank", None, "it has no rank"),
        ("kind == 'draw'", "kind", "drwa", "unknown kind 'drwa'; did you mean 'draw'"),
        ("kind == 'draw'", "kind", "deal", "the deal is over"),
        ("kind == 'ask'", "name", "Bo", "chair 0 is called both 'random' and 'Bo'"),
        ("kind == 'draw'", "event", 3, "event 3 is also in row"),
        ("kind == 'draw' and player == chair", "rank", None, "this card of chair 1 has no rank"),
    ],
)
def test_a_game_that_cannot_have_happened_is_named_by_its_row(cli, query, column, value, message):
    table = events()
    table.loc[(index := first(table, query)), column] = value
    table.to_csv("games.csv", index=False)
    ran = cli("fit", "games.csv")
    assert ran.code == 2 and ran.err.startswith(f"error: games.csv: game 1, row {index + 2}: ")
    assert message in ran.err


def test_every_fault_is_listed_at_once(write):
    text = gl.replay("sharp").transcript()
    write("games/a.txt", text.replace("hand:", "hand: 2"))
    write("games/b.txt", text)
    write("games/c.csv", "game,kind\n1,ask\n")
    write("games/d.json", "{}")
    write("games/e.parquet", "no")
    with pytest.raises(gl.UsageError) as error:
        gl.fit(["games", "missing.txt", text + "sharp-0 asks random-1 for twos: 1"])
    heading, *faults = str(error.value).splitlines()
    assert heading == "nothing was fitted, as there are 6 faults:"
    starts = "a.txt: line 6", "c.csv: a table", "d.json is", "e.parquet", "missing", "transcript 7"
    assert all(start in fault for start, fault in zip(starts, faults, strict=True))


def test_other_files_in_a_folder_are_named(cli, write):
    write("games/a.txt", gl.replay("sharp").transcript())
    for name in "README.txt", "notes.docx", ".DS_Store":
        write(f"games/{name}", "?")
    ran = cli("fit", "games", "--bot", "casual")
    assert ran.code == 0 and "games/README.txt and games/notes.docx." in ran.err
    Path("empty").mkdir()
    assert "empty holds no games" in cli("fit", "empty").err


def test_a_costly_bots_kept_games_are_those_of_its_events(cli, monkeypatch):
    shutil.copytree(FIXTURES / "costly", "costly")
    monkeypatch.chdir("costly")
    monkeypatch.setenv("REFUSE_CALLS", "1")
    wanted = fits(gl.events("agent.py", deals=6))
    assert fits("kept-games") == wanted
    assert [*gl.fit("kept-games", bot="casual", player="random").bots] == ["random"]

    Path("joined.jsonl").write_text(
        "".join(p.read_text() for p in Path("kept-games").glob("*.jsonl"))
    )
    assert fits("joined.jsonl") == wanted

    file = next(Path("kept-games").glob("*.jsonl"))
    file.write_text(file.read_text()[:-9])
    ran = cli("fit", "kept-games", "--bot", "casual")
    assert ran.code == 0 and f"{file}: line 7 is no sound kept game" in ran.err


def test_two_versions_of_a_costly_bot_get_a_warning(cli, write):
    for end in 0, -1:
        write(
            "agent.py",
            f"import gofish_lab as gl\nbot = gl.per_game(costly=True)(lambda v: v.asks[{end}])",
        )
        gl.match("agent.py", deals=1)
    assert "another version of the bot" in cli("fit", "kept-games", "--bot", "casual").err


def test_the_games_that_a_release_kept_are_read(cli):
    shutil.copytree(FIXTURES / "web/data", "data")
    past = [json.loads(path.read_text()) for path in Path("data/past").glob("*.json")]
    assert fits(None) == fits("data")
    assert fits(None)[0][0] == sum(game["counts"] for game in past)

    path = next(p for p in Path("data/past").glob("*.json") if json.loads(p.read_text())["counts"])
    game = json.loads(path.read_text())
    path.write_text(json.dumps(game | {"asks": game["asks"][1:] + game["asks"]}))
    assert f"{path}: this game cannot have happened" in cli("fit", path).err

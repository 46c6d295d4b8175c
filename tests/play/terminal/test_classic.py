import re
from pathlib import Path

import pytest

from gofish_lab.classic.wording import words
from gofish_lab.play.terminal.asks import read_ask
from tests.classic import model
from tests.play.people import Person, saves


def ending(ran):
    return ran.out.rpartition("cards  books")[2]


@pytest.mark.parametrize(
    "table",
    [
        ["sharp"],
        ["memory(half_life=2, attention=0.5)", "limit(bot=sharp, capacity=3)"],
        ["casual", "--players", 6, "--rules", "pairs"],
        ["counter", "memory(events=3)", "--rules", "standard(ask=neighbour, hand_size=17)"],
        ["expert", "search(rollouts=4)", "--rules", "australian(ranks=8, hand_size=2)"],
    ],
)
def test_a_whole_game_shows_only_the_persons_cards_in_80_plain_columns(cli, table):
    person = Person()
    ran = cli("play", *table, "--seed", 4, typed=person)
    assert re.search(r"wins? with|a tie", ran.out.splitlines()[-1])
    unwrapped = ran.out.replace("\n    ", " ")
    assert re.findall("Your hand: (.*)", unwrapped)[:-1] == person.hands
    assert set(re.findall(r"^\d \w+ draws (.*)", ran.out, re.MULTILINE)) <= {"a card."}
    assert max(map(len, ran.out.splitlines())) <= 80
    assert "\x1b" not in ran.out
    assert (saves(), len(saves("record"))) == ([], 1)


@pytest.mark.parametrize(
    "line", ["2 q", "2 queens", " 2  Q ", "q", "Queen", "ask 2 for queens?", "2q"]
)
def test_ways_to_ask(line):
    assert read_ask(line, 2) == (1, 11)


def test_a_number_alone_is_a_rank_heads_up():
    assert [read_ask(line, 2)[1] for line in ("2", "10", "2s", "2 2")] == [1, 9, 1, 1]


def test_a_bad_ask_gets_a_reason_and_another_try(cli):
    ran = cli("play", "--date", "2026-12-25", typed="q\n1 q\n9 q\n2 z\n2 a\n\x1b[2J\n\nhint\n2 q\n")
    for reason in "a player and a rank", "yourself", "no player 9", "not a rank", "hold no aces":
        assert reason in ran.out
    assert re.search(r"Master would ask \d sharp for \w+\. Chance of a hit: about \d+%", ran.out)
    assert saves()[0]["asks"][0] == [1, 11]


def test_long_names_keep_the_ends_in_which_they_differ(cli, write):
    write("mine.py", "the_cautious_bot_v10 = the_cautious_bot_v12 = lambda view: view.legal")
    ran = cli("play", "mine.py:the_cautious_bot_v10", "mine.py:the_cautious_bot_v12")
    assert "2 the_cautio~v10" in ran.out and "3 the_cautio~v12" in ran.out
    for version in 1, 2:
        write(f"the_cautious_bot_v{version}.py", "bot = lambda view: view.legal")
    ran = cli("play", "the_cautious_bot_v1.py:bot", "the_cautious_bot_v2.py:bot")
    assert re.findall(r"^\d \S+~(v\d)", ran.out, re.MULTILINE)[-2:] == ["v1", "v2"]


def test_the_rules_are_those_in_force(cli):
    told = " ".join(cli("play", "--rules", "australian", typed="rules\n").out.split())
    assert "Two of a rank" in told and "you draw 7 cards" in told and "go again" not in told


def test_a_tie_is_announced_as_a_tie():
    said = words.result([5, 5, 3], ["You", "2 sharp", "3 sharp"], False)
    assert said == "It is a tie: You and 2 sharp have 5 books each."


@pytest.mark.parametrize("leave", [EOFError, KeyboardInterrupt])
def test_leaving_and_resuming_changes_nothing_and_nor_does_the_panel(cli, leave):
    table = "play", "steady", "--players", 3, "--seed", 1
    whole = cli(*table, "--no-panel", typed=Person())
    part = cli(*table, "--panel", typed=Person(5, leave))
    assert (part.code, "saved" in part.out) == (0, True)
    assert ("table knows" in part.out, "table knows" in whole.out) == (True, False)
    cli("play", "--rules", "pairs")  # Another game does not displace it.
    assert ending(cli("play", "--rules", "standard", "--no-panel", typed=Person())) == ending(whole)
    assert [game["rules"] for game in saves()] == ["pairs"]


def test_the_daily_deal_depends_on_the_date_alone_and_counts_once(cli):
    cli("play", "casual", "--date", "2027-01-02")
    assert saves()[0]["deck"] == model.shuffled(0, 20270102)
    first = cli("play", "--date", "2027-01-02", typed=Person())
    assert re.findall(r"^(\w+) +\d+\.\d +\d+%", first.out, re.M)[-2:] == ["expert", "master"]
    assert "does not count" not in first.out
    assert "does not count" in cli("play", "--date", "2027-01-02").out  # before any ask
    assert "does not count" in ending(cli("play", "--date", "2027-01-02", typed=Person()))
    assert len(saves("record")) == 1
    assert cli("play", "--daily", "--players", 4).code == 2


def test_records_are_separate_and_reset_asks_first(cli, write):
    for seed, rules in enumerate(["standard", "pairs", "standard"]):
        cli("play", "random", "--rules", rules, "--seed", seed, typed=Person())
    shares = [game["share"] for game in saves("record") if game["rules"] == "standard"]
    standard, pairs = cli("play", "--stats", "--format", "json").json["records"]
    assert (standard["games"], pairs["games"]) == (2, 1)
    assert standard["strength"] == pytest.approx(100 * sum(shares))
    assert standard["ci_low"] < standard["ci_high"]

    mine = write("data/notes.json", "mine")
    cli("play", "--reset", typed="\n"), cli("play", "--reset")
    assert len(saves("record")) == 3
    cli("play", "--reset", typed="Yes\n")
    assert [path for path in Path("data").resolve().rglob("*") if path.is_file()] == [mine]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:50],
        lambda text: text.replace('"asks":[', '"asks":[[5,0],'),
        lambda text: re.sub(r'"deck":\[\d+,\d+,\d+,\d+,\d+', '"deck":[0,0,0,0,0', text),
    ],
)
def test_a_damaged_save_is_set_aside_and_the_record_survives(cli, damage):
    cli("play", "--seed", 1, typed=Person())
    cli("play", "--seed", 2, typed=Person(2))
    (path,) = Path("data/games").iterdir()
    path.write_text(broken := damage(path.read_text()))
    ran = cli("play")
    assert (ran.code, "set aside" in ran.err, len(saves("record"))) == (0, True, 1)
    assert Path(f"{path}.damaged").read_text() == broken


def test_new_gives_up_the_saved_game(cli):
    cli("play", "sharp", "--chair", 0)
    (first,) = saves()
    cli("play", "--chair", 0, "--new")
    (second,) = saves()
    assert second["id"] != first["id"]

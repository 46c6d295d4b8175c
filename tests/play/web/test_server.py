import datetime
import json
import re
import shutil
import socket
import sys
from pathlib import Path

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.base.specs import parse_spec
from gofish_lab.classic.engine.rules import Rules, parse_rules
from gofish_lab.play.opening import GameOptions
from gofish_lab.play.saves import Saves
from gofish_lab.play.web.host import open_host
from gofish_lab.play.web.server import create_app
from tests.classic import model
from tests.classic.bots.programs.programs import SHARP, program, started_pids
from tests.play.people import Person, modelled, next_ask, saves
from tests.processes import ROOT

MARKS = "open('ran', 'w').close()\ndef bot(view):\n    return view.legal"


class Page:
    """Makes the page's requests, to a server started with these options."""

    def __init__(self, *bots, **options):
        host = open_host(Saves(), GameOptions(bots or (), **options), new=False, panel=None)
        self.client = create_app(host, "token").test_client()
        self.id = self.get("lobby").json["latest"]

    def get(self, path):
        return self.client.get(f"/token/{path}")

    def post(self, path, **body):
        return self.client.post(f"/token/{path}", json=body)

    def move(self, action, **body):
        return self.post(f"games/{self.id}/{action}", **body)

    def play(self, most=1000):
        """Yield each table, for `most` asks by the person."""
        table = self.move("open").json
        while True:
            yield table
            if table["mover"]:
                table = self.move("bots", asks=table["asks"], skips=False).json
            elif table["result"] or (most := most - 1) < 0:
                return
            else:
                seat, rank = next_ask()
                table = self.move("ask", asks=table["asks"], seat=seat, rank=rank).json


@pytest.mark.parametrize(
    ("bots", "rules"),
    [
        (["sharp", "memory(capacity=3)"], "standard"),
        (["casual"] * 5, "pairs(ask=neighbour)"),
        (["expert"], "australian(ranks=8)"),
    ],
)
def test_each_table_is_the_plain_models_and_the_game_is_the_terminals(cli, bots, rules):
    for table in Page(*bots, rules=parse_rules(rules), seed=5).play():
        game = modelled(saved := (saves() or saves("past"))[0])
        hands, books, knowledge = (
            np.roll(grid, -saved["chair"], axis=0)
            for grid in (model.grid(game.hands), model.grid(game.books), game.knowledge())
        )
        assert (table["hand"], table["counts"]) == (hands[0].tolist(), hands.sum(axis=1).tolist())
        assert (table["books"], table["knowledge"]) == (books.tolist(), knowledge.tolist())
        assert (table["pond"], len(table["log"])) == (len(game.pond), len(game.log))
    cli("play", *bots, "--rules", rules, "--seed", 5, typed=Person())
    assert saves("past")[0]["asks"] == saves("past")[1]["asks"]
    assert saves("record")[0] == saves("record")[1]


def test_replies_are_the_same_whatever_the_hidden_cards_and_the_seed():
    page = Page("sharp", players=3, seed=1, chair=0)
    *_, table = page.play(2)
    saved, asks = saves()[0], table["asks"]

    def replies():
        paths = "replay", "transcript", "levels", "review/0"
        early = [page.get(f"games/{page.id}/{path}") for path in paths]
        assert {(r.status_code, r.text) for r in early} == {(400, "This game is not over yet.")}
        return [reply.text for reply in (page.move("open"), page.get("lobby"), page.get("record"))]

    before, game, twins = replies(), modelled(saved), 0
    for place in range(len(saved["deck"]) - 1):
        deck = list(saved["deck"])
        deck[place], deck[-1] = deck[-1], deck[place]
        twin = saved | {"deck": deck, "seed": place}
        is_own = place % 3 == 0 if place < 15 else place < 52 - len(game.pond)
        try:
            is_alike = not is_own and modelled(twin).log == game.log
        except AssertionError:  # With these cards, some ask was illegal.
            continue
        if is_alike:
            Path(f"data/games/{page.id}.json").write_text(json.dumps(twin))
            assert replies() == before
            twins += modelled(twin).hands != game.hands
    assert (twins > 2, asks > 4) == (True, True)
    assert {
        line["words"][-7:] for line in table["log"] if line["seat"] and line["kind"] == "draw"
    } == {"a card."}


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/", {}),
        ("/lobby", {}),
        ("/tokem/static/main.js", {}),
        ("/tökén/reset", {}),
        ("/token/reset", {"Host": "example.test"}),
        ("/token/reset", {"Host": "localhost.example.test:80"}),
        ("/token/reset", {"Origin": "http://example.test"}),
        ("/token/reset", {"Origin": "http://localhost:81"}),
        ("/token/reset", {"Origin": "null"}),
    ],
)
def test_strangers_are_refused(path, headers):
    client = Page("sharp").client
    assert {send(path, headers=headers).status_code for send in (client.get, client.post)} == {403}
    assert len(saves()) == 1
    assert client.post("/token/reset", headers={"Origin": "http://localhost"}).status_code == 200
    assert saves() == []


def test_the_page_cannot_make_the_server_run_other_code(cli, write):
    write("mine.py", MARKS)
    cli("play", "mine.py:bot"), cli("play", "limit(BOT=mine.py:bot, events=3)")
    cli("play", "memory(events=3)"), cli("play", "casual")
    Path("ran").unlink()
    page, (_, built_in, limited, own) = Page(), saves()
    for spec in "mine.py:bot", *own["bots"], *limited["bots"]:
        assert "command line" in page.post("games", bots=[spec]).text
    for saved in limited, own:
        assert "run: gofish-lab play --web" in page.post(f"games/{saved['id']}/open").text
    assert page.post(f"games/{built_in['id']}/open").status_code == 200
    assert not Path("ran").exists()
    page = Page("mine.py:bot")
    assert page.id == own["id"]
    assert page.post("games", bots=["sharp", *own["bots"]]).status_code == 200


def test_the_page_cannot_choose_a_program(cli):
    spec = program(SHARP)
    cli("play", spec, "--chair", 0), cli("play", "casual")
    page, (_, saved) = Page(), saves()
    for bot in spec, *saved["bots"]:
        assert "command line" in page.post("games", bots=[bot]).text
    assert "run: gofish-lab play --web" in page.post(f"games/{saved['id']}/open").text
    assert not started_pids()
    assert Page(spec).post("games", bots=saved["bots"]).status_code == 200


def test_bad_requests_get_a_reason_and_change_nothing():
    page = Page("sharp", seed=1, chair=0)
    (seat, rank), before = next_ask(), saves()
    lacked = page.move("open").json["hand"].index(0)
    for reply, reason in [
        (page.move("ask", asks=0, seat=seat, rank=lacked), "You hold no"),
        (page.move("ask", asks=0, seat=4, rank=rank), "only sharp (2)"),
        (page.move("ask", asks=0, seat=seat, rank=13), "rank"),
        (page.move("ask", asks=1, seat=seat, rank=rank), "another window"),
        (page.post("games/nothing/open"), "gone"),
        (page.post("games", bots=["sharp"] * 6), "bots"),
        (page.post("games", bots=["sharp"], switches={"hand": 3}), "hand_size"),
        (page.post("games", bots=["sharp"] * 5, switches={"hand_size": 9}), "need 54 cards"),
        (page.post("settings", pace="wild"), "pace"),
    ]:
        assert (reply.status_code // 100, reason in reply.text) == (4, True), reply.text
    assert saves() == before


def test_a_game_passes_between_the_terminal_and_the_page_even_while_both_are_open(cli):
    class Distracted(Person):
        def readline(self):
            line = super().readline()
            if self.left == 2:
                list(page.play(2))
            return line

    table = "play", "sharp", "--players", 3, "--seed", 1
    cli(*table, typed=Person())
    cli(*table, typed=Person(2))
    page = Page()
    list(page.play(2))
    assert "gone on in another window" in cli("play", typed=Distracted(4)).out
    list(page.play())
    first, second = saves("past")
    assert (first["asks"], saves()) == (second["asks"], [])
    assert page.move("bots", asks=len(first["asks"]), skips=True).status_code == 409


def test_the_terminal_leaves_the_pages_settings_alone(cli):
    class Fiddler(Person):
        def readline(self):
            Page().post("settings", pace="fast")
            self.readline = lambda: ""
            return "panel\n"

    cli("play", "sharp", typed=Fiddler())
    assert Page().get("settings").json == {"panel": False, "pace": "fast", "sound": False}


def test_the_review_is_that_of_analyse_with_the_real_opponents(monkeypatch):
    monkeypatch.setattr("gofish_lab.base.defaults.SAMPLES", 200)
    page = Page("sharp", "casual", rules=parse_rules("standard(ranks=6)"), seed=2)
    *_, table = page.play()
    position = gl.position(page.get(f"games/{page.id}/transcript").json["text"])
    rows = position.review(field="sharp + casual", samples=200)
    assert len(rows) == table["result"]["own_asks"] > 1
    for index, row in rows.iterrows():
        found = page.get(f"games/{page.id}/review/{index}").json
        assert found["win"].split()[0] == f"{100 * row.win:.1f}"
        is_open = row.verdict != "undecided" or 0 < row.win <= row.top_win < 1
        assert found["verdict"] == row.verdict or not is_open
        assert "asked as sharp and casual would, with a lapse of 0.1" in found["method"]
        assert found["made"].startswith("{} ({}) for".format(*row.target.split("-")))


def test_an_ask_in_a_lost_game_is_not_said_to_be_perhaps_best(monkeypatch):
    monkeypatch.setattr("gofish_lab.base.defaults.SAMPLES", 200)
    page = Page("sharp", players=3, seed=1)
    table = page.move("open").json
    while not table["result"]:
        if table["mover"]:
            table = page.move("bots", asks=table["asks"], skips=True).json
            continue
        game = modelled(saves()[0])
        target, rank = min(game.legal(), key=lambda ask: game.hands[ask[0]][ask[1]])
        seat = (target - game.mover) % game.players
        table = page.move("ask", asks=table["asks"], seat=seat, rank=rank).json
    asks = range(table["result"]["own_asks"])
    rows = [page.get(f"games/{page.id}/review/{index}").json for index in asks[-4:]]
    assert [row["verdict"] for row in rows if row["verdict"] != "forced"][-1] == "lost"


def test_a_review_runs_no_bot_that_was_not_named(write, monkeypatch):
    monkeypatch.setattr("gofish_lab.play.web.aftermath._SLOW_SAMPLES", 8)
    write("mine.py", MARKS)
    page = Page("mine.py", rules=parse_rules("standard(ranks=6)"), seed=2)
    *_, _ = page.play()
    review = f"games/{page.id}/review/0"
    assert (
        "In each of 8 samples of the hidden cards, sharp plays on for you, against mine.py"
        in page.get(review).json["method"]
    )
    Path("ran").unlink()
    assert "against sharp (standing in" in Page().get(review).json["method"]
    assert not Path("ran").exists()


def test_the_record_offers_a_fit_once_there_are_enough_games(cli, monkeypatch):
    monkeypatch.setattr("gofish_lab.play.own_games._ENOUGH_GAMES", 3)
    monkeypatch.setattr("gofish_lab.research.fitting.fitter._MEMORY_DRAWS", 32)
    assert "play has kept none" in cli("fit").err
    for game in range(3):
        page = Page("random", players=3, seed=game)
        assert page.get("record").json["games_to_go"] == 3 - game
        assert "How good is my memory?" not in cli("play", "--stats").out
        *_, _ = page.play()
    assert page.get("record").json["games_to_go"] == 0
    assert "How good is my memory? To find out, run: gofish-lab fit" in cli("play", "--stats").out
    answer = page.get("record/memory").json
    table = answer["table"]
    assert "you forget nothing" in answer["words"]
    best = cli("fit", "--format", "json").json["fits"][0]
    assert (table["rows"][0][0], best["model"], best["games"]) == ("perfect", "perfect", 3)
    assert f"play --web '{best['best']}'" in table["note"]
    assert cli("fit", "data", "--format", "json").json["fits"][0] == best


def test_the_daily_deal_goes_on_once_begun_and_counts_once():
    page, notes = Page(), []
    for _ in range(2):
        page.id = page.post("games", bots=["sharp", "casual"], is_daily=True).json["id"]
        *_, table = page.play(2)
        warnings = table["note"], page.get("lobby").json["daily"]["note"]
        assert ["does not count" in words for words in warnings] == [bool(notes)] * 2
        page.post("games", bots=["random"], is_daily=True)
        assert page.move("open").json == table
        *_, table = page.play()
        notes.append(table["result"]["note"])
    assert (notes[0], "does not count" in notes[1], len(saves("record"))) == ("", True, 1)
    page.post("games", bots=["random"], is_daily=True)
    games = page.get("record").json["games"]
    assert [page.post(f"games/{g['id']}/open").json["result"]["note"] for g in games] == notes[::-1]
    assert ["not counted" in game["about"] for game in games] == [True, False]


@pytest.mark.parametrize("visits_lobby", [True, False])
def test_a_daily_deal_whose_record_is_damaged_counts_again(visits_lobby):
    page = Page()
    page.id = page.post("games", bots=["random"], is_daily=True).json["id"]
    list(page.play())
    (Saves().folder / "record" / f"{page.id}.json").write_text("{")
    if visits_lobby:
        assert "does not count" not in page.get("lobby").json["daily"]["note"]
    page.post("games", bots=["random"], is_daily=True)
    first, *_, last = page.play()
    assert (first["note"], last["result"]["note"], len(Saves().record())) == ("", "", 1)


def test_another_days_deal_is_not_resumed_unasked(cli, write):
    write("mine.py", MARKS)
    cli("play", "--date", "2026-01-31", "mine.py:bot"), cli("play", "--date", "2026-02-01")
    Path("ran").unlink()
    page = Page()
    assert "play --web --date 2026-01-31 " in page.post("games/daily-2026-01-31/open").text
    assert (page.id, Path("ran").exists()) == (None, False)


@pytest.mark.parametrize(
    "limits", ["events=3", "turns=2, facts=holds", "half_life=2.5, attention=0.5", "facts=both"]
)
def test_a_finished_game_needs_no_bot_and_shows_what_it_remembered(write, limits):
    bot = f"limit(bot=mine.py:bot, {limits})"
    write("mine.py", MARKS)
    page = Page(bot, rules=parse_rules("standard(ranks=7)"), seed=1, chair=0)
    *_, table = page.play()
    transcript = page.get(f"games/{page.id}/transcript").json
    Path("mine.py").unlink()
    later, path = Page(), f"games/{page.id}"
    assert later.post(f"{path}/open").json["result"] == table["result"]
    assert later.get(f"{path}/transcript").json == transcript
    assert "not named" in later.get(f"{path}/levels").text
    data = re.search(r'application/json">(.*?)</script>', later.get(f"{path}/replay").text)[1]
    saved, frames = saves("past")[0], json.loads(data)["frames"]
    assert saved["limits"][0].items() >= parse_spec(f"memory({limits})").params.items()
    assert all(frame["recalled"][0]["knowledge"] == frame["knowledge"] for frame in frames)
    forgets = any(frame["recalled"][1]["knowledge"] != frame["knowledge"] for frame in frames)
    assert forgets or limits == "facts=both"


@pytest.mark.slow
def test_a_bot_in_python_gets_the_levels_of_its_twin_or_as_many_tries_as_fit(write, monkeypatch):
    write("mine.py", "def bot(view):\n    return view.knowledge()")
    monkeypatch.setattr("gofish_lab.play.levels._TRIES", 20)

    def levels(bot, seconds):
        monkeypatch.setattr("gofish_lab.play.levels._SECONDS", seconds)
        page = Page(bot, daily=datetime.date(2027, 1, 2))
        list(page.play())
        return page.get(f"games/{page.id}/levels").json

    own, twin = levels("mine.py:bot", 1e9), levels("sharp", 0)
    assert own == twin | {"note": twin["note"][:-1] + " as their files are now."}
    assert "1 time in your chair" in levels("mine.py:bot", 0)["note"]


def test_a_game_stopped_after_its_last_ask_has_a_replay_and_counts_once():
    page = Page("sharp", rules=parse_rules("standard(ranks=6)"), seed=1)
    dealt = saves()[0]
    list(page.play())
    stopped = dealt | {"asks": saves("past")[0]["asks"]}
    Path(f"data/past/{page.id}.json").unlink()
    Path(f"data/games/{page.id}.json").write_text(json.dumps(stopped))
    assert Page().get(f"games/{page.id}/replay").status_code == 200
    assert (saves(), len(saves("record")), len(saves("past"))) == ([], 1, 1)


def test_opening_a_game_reads_its_bot_again_but_playing_on_does_not(write):
    write("mine.py", MARKS)
    page = Page("mine.py:bot", seed=1, chair=0)
    page.move("open")
    write("mine.py", MARKS.replace("'ran'", "'edited'"))
    seat, rank = next_ask()
    assert page.move("look").json["asks"] == 0
    assert page.move("ask", asks=0, seat=seat, rank=rank).status_code == 200
    assert not Path("edited").exists()
    page.move("open")
    assert Path("edited").exists()


@pytest.mark.parametrize(
    ("bots", "switches", "words"),
    [
        (
            2,
            {"ranks": 3},
            "need 15 cards, but the deck has 12; lower “Each player is dealt”, raise",
        ),
        (
            1,
            {"hand_size": 26, "end": "pond_empty"},
            "“End” needs one; lower “Each player is dealt”.",
        ),
    ],
)
def test_the_forms_errors_name_its_fields(bots, switches, words):
    told = Page().post("games", bots=["sharp"] * bots, switches=switches).text
    assert words in told
    assert not re.search("[_=]", told)


def test_how_to_play_changes_with_every_switch_and_with_the_table():
    def told(players=2, **switches):
        page = Page("sharp", players=players, rules=Rules(**switches))
        return " ".join(page.move("open").json["rules"])

    texts = [told(), told(players=3), told(book_size=2)]
    for switch in Page().get("lobby").json["switches"]:
        texts += [told(**{switch["name"]: value}) for value in switch["values"][1:] or [6]]
    assert len(set(texts)) == len(texts) > 14
    assert "dealt 7 cards" in texts[0] and "dealt 5 cards" in texts[1] and "Four" not in texts[2]


def test_a_damaged_save_is_set_aside():
    page = Page("sharp", seed=1)
    path = Path(f"data/games/{page.id}.json")
    path.write_text(path.read_text().replace('"asks":[', '"asks":[[5,0]'))
    assert "damaged" in page.move("open").text
    assert (saves(), Path(f"{path}.damaged").exists()) == ([], True)


def test_stored_past_games_and_settings_open():
    shutil.copytree(ROOT / "tests/fixtures/web/data", "data")
    page = Page()
    assert page.get("settings").json == {"panel": True, "pace": "fast", "sound": True}
    (listed,) = page.get("record").json["games"]
    table = page.post(f"games/{listed['id']}/open").json
    assert table["result"]["words"].startswith("It is a tie: ")
    assert (listed["title"][:4], len(table["ranks"])) == ("Tied", 6)


def test_mistakes_in_the_command(cli, monkeypatch):
    cli("play", "sharp")
    before = saves()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("play", "--web", "--new", "--port", taken.getsockname()[1])
    assert (ran.code, "already in use; give another --port" in ran.err, saves()) == (
        2,
        True,
        before,
    )
    for args in "--web --port 70000", "--port 80", "--web --stats", "--web shrap":
        assert cli("play", *args.split()).code == 2
    monkeypatch.setitem(sys.modules, "flask", None)
    assert "install gofish-lab[web]" in cli("play", "--web").err


def test_a_hint_is_a_legal_ask_and_a_game_given_up_is_gone():
    page = Page("sharp", seed=5, chair=0)
    table = page.move("open").json
    assert page.get("status").json == {"is_compiling": False}
    hint = page.move("hint", asks=table["asks"]).json
    made = page.move("ask", asks=table["asks"], seat=hint["seat"], rank=hint["rank"])
    assert made.json["asks"] == table["asks"] + 1
    assert page.move("give-up").status_code == 200
    assert saves() == []

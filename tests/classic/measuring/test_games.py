"""What a measure sees, and the table of events, against the plain model of the rules."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import RANK_NAMES, parse_rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.measuring.games import Game, batches, rows_of
from tests.classic import model

TABLES = [
    ("standard", 2),
    ("pairs", 3),
    ("standard(lucky_draw_keeps_turn=true, refill=5, next_player=target)", 4),
    ("pairs(ranks=7, hand_size=4, refill=3)", 6),
    ("australian_fish(hand_size=2, refill=2)", 3),
    ("pairs(empty_hand=draw_and_pass, hand_size=2)", 3),
    ("standard(ranks=4, hand_size=7, end=first_out)", 2),
]


def modelled(rules, players, deck, asks):
    """Return the model's finished game, its dealt hands, and its log with the drawn ranks."""
    game = model.Game(rules, players, deck)
    for ask in asks:
        game.ask(*ask)
    assert game.mover is None
    dealt = players * (rules.hand_size or (7 if players == 2 else 5))
    hands = [Counter(deck[chair:dealt:players]) for chair in range(players)]
    pond = iter(deck[dealt:])
    log = [gl.Event(*event) for event in game.log]
    log = [e._replace(rank=next(pond)) if e.kind == model.DRAW else e for e in log]
    return game, hands, log


@pytest.mark.parametrize(("rules", "players"), TABLES)
def test_finished_games_are_the_models_from_each_chair(rules, players):
    rules = parse_rules(rules)
    tables = seat([gl.bot("casual")] * players, rules, 5, np.arange(70)).play()
    decks = tables.decks.tolist()
    for chair in range(players):
        seen = []
        for games in batches(tables, chair):
            for index, row in enumerate(rows_of(games)):
                found = Game(games, index)
                asks = [((e.target + chair) % players, e.rank) for e in found.log if e.kind == 1]
                game, hands, log = modelled(rules, players, decks[row], asks)
                seats = {(chair + seat) % players: seat for seat in range(players)} | {-1: -1}
                log = [e._replace(player=seats[e.player], target=seats[e.target]) for e in log]
                assert found.log == log
                assert found.hands.tolist() == model.grid(hands[chair:] + hands[:chair])
                assert found.books.tolist() == model.grid(game.books[chair:] + game.books[:chair])
                assert found.share == pytest.approx(game.shares()[chair])
                assert (found.chair, found.players, found.rules) == (chair, players, rules)
                padding = np.array(games.log)[:, index, len(log) :]
                assert padding.size and (padding.T == [0, -1, -1, -1, -1, -1]).all()
                seen.append(row)
        assert sorted(seen) == list(range(70))


def test_a_measure_cannot_spoil_the_games_for_the_next():
    games = next(batches(seat([gl.bot("sharp")] * 2, gl.Rules(), 0, [0]).play(), 0))
    for array in games.hands, games.books, games.share, games.chair, *games.log:
        assert not array.flags.writeable


@pytest.mark.parametrize(("rules", "players"), TABLES)
def test_the_table_of_events_holds_the_models_games(rules, players):
    rows = gl.events("sharp", "casual", players=players, rules=rules, deals=12, seed=3, jobs=1)
    rules = parse_rules(rules)
    decks = Tables(rules, players, 3, np.arange(12)).decks.tolist()
    rows["rank"] = rows["rank"].map(RANK_NAMES.index).astype(int)
    assert rows.game_id.unique().tolist() == list(range(12 * players))
    assert (rows.name == "sharp").equals(rows.player == rows.chair)
    kinds = {"ask": model.ASK, "draw": model.DRAW, "book": model.BOOK, "dealt_book": 4}
    for _, own in rows.groupby("game_id"):
        assert own.event.tolist() == list(range(len(own)))
        dealt, played = own[own.kind == "deal"], own[own.kind != "deal"]
        asks = played[played.kind == "ask"][["target", "rank"]].to_numpy().tolist()
        game, hands, log = modelled(rules, players, decks[own.deal.iloc[0]], asks)
        assert [Counter(dealt["rank"][dealt.player == n]) for n in range(players)] == hands
        assert not dealt.shown.any()
        assert played.shown.tolist() == [event[3] >= 0 for event in game.log]
        moved = {model.DRAW: 1, model.BOOK: rules.book_size, model.DEALT_BOOK: rules.book_size}
        played = played.assign(kind=played.kind.astype(str).map(kinds)).fillna({"target": -1})
        assert played[list(gl.Event._fields)].to_numpy().tolist() == [
            list(event._replace(cards=moved.get(event.kind, event.cards))) for event in log
        ]


def test_events_are_of_the_games_that_match_counts():
    options = {"field": ["random", "sharp"], "players": [2, 3], "deals": 40}
    rows = gl.events(["casual", "sharp"], **options)
    assert rows.game_id.is_monotonic_increasing and rows.game_id.nunique() == 4 * 40 * 5
    own = rows[(rows.kind == "ask") & (rows.player == rows.chair)]
    hits = (own.cards > 0).groupby([own.bot, own.field, own.players], observed=True).mean()
    wanted = gl.match(["casual", "sharp"], **options).set_index(["bot", "field", "players"])
    assert hits.to_dict() == pytest.approx(wanted.hit_rate.to_dict())


def test_events_stream_to_parquet_and_csv(monkeypatch):
    bots = {'=1+1, "x"': "sharp", "魚": "casual"}
    whole = gl.events(bots, deals=9, jobs=1)
    monkeypatch.setattr("gofish_lab.tournament.workers._STREAMED", 2)
    stored = pd.read_parquet(gl.events(bots, deals=9, jobs=1, out="e.parquet"))
    pd.testing.assert_frame_equal(stored, whole, check_categorical=False)
    text = pd.read_csv(gl.events(bots, deals=9, jobs=1, out="e.CSV"), dtype={"target": "Int16"})
    assert text.bot.unique().tolist() == ['\'=1+1, "x"', "魚"]
    others = whole.columns.drop(["bot", "name"])
    assert text[others].astype(str).equals(whole[others].astype(str))


def test_a_failed_table_of_events_leaves_the_old_file(write):
    old = write("e.csv", "mine")
    with pytest.raises(gl.BotError):
        gl.events(["sharp", lambda view: 1 / 0], deals=2, jobs=1, out=old)
    with pytest.raises(gl.UsageError, match=r"\.parquet or \.csv"):
        gl.events("sharp", out="e.xlsx")
    assert [path.read_text() for path in old.parent.iterdir()] == ["mine"]

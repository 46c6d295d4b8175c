import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gofish_lab as gl
from gofish_lab.classic.bots.choosing import picked_ask
from gofish_lab.classic.engine.rules import RANK_NAMES, parse_rules
from gofish_lab.classic.notation.reconstruction import reconstruct
from gofish_lab.classic.notation.transcript import read
from tests.classic import model
from tests.processes import ROOT

KITCHEN = (ROOT / "tests/fixtures/transcript/kitchen.txt").read_text()
HEAD = "players: Ann, Bo, Cy\nme: Ann\nhand: 2 5 6 6 Q\n"
OPENING = HEAD + "Ann asks Bo for queens: go fish, draws 4\n"
REFILLED = """players: Ann, Bo
me: Ann
rules: australian(hand_size=1, refill=5, ranks=8)
hand: 2
Ann asks Bo for twos: 1
"""
PASSING = """players: Ann, Bo
me: Ann
rules: pairs(hand_size=1)
hand: 4
Ann asks Bo for fours: 1
Ann lays fours
Ann draws 9
Bo draws
Ann asks Bo for nines: go fish, draws 2
"""
TABLES = [
    ("standard", 2),
    ("standard(hand_size=1, hit_keeps_turn=false)", 6),
    ("openspiel", 3),
    ("pairs(lucky_draw_keeps_turn=true, refill_mid_turn=false)", 3),
    ("pairs(hand_size=2, ask_empty_hands=false, ask=neighbour)", 5),
    ("pairs(hand_size=13, empty_hand=out)", 4),
    ("standard(hand_size=20, end=pond_empty)", 2),
    ("pairs(end=first_out)", 2),
    ("australian(ranks=8, hand_size=2)", 3),
    ("gamerulesguru(ranks=6, hand_size=3)", 4),
    ("openspiel(ranks=4, hand_size=1, refill=9)", 2),
    ("pairs(empty_hand=draw_and_pass, hand_size=2)", 4),
    ("pairs(empty_hand=draw_and_pass, refill=2, refill_mid_turn=false, ranks=8, hand_size=2)", 3),
    ("australian_fish(ranks=10, hand_size=2, refill=2)", 3),
    ("openspiel(book_size=2, refill_at_once=true, hand_size=1)", 2),
]


def seen(view):
    names = "hand", "counts", "pond", "books", "legal", "chair", "turn", "proven", "draws", "age"
    arrays = [*(getattr(view, name) for name in names), view.knowledge(), *view.deduction()]
    return [array.tolist() for array in (*arrays, *view.log)]


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "players"), TABLES)
def test_a_game_written_out_and_read_back_gives_the_engines_view_at_every_ask(rules, players):
    game, checked = gl.replay("counter", "casual", rules=rules, players=players, deal=3), 0
    for me in range(players):
        for before, _ in reconstruct(read(game.transcript(me))).earlier:
            assert seen(before.seated().border.view()) == seen(game.view(len(before.asks) + 1))
            checked += 1
    assert checked == (game.events.kind == "ask").sum() > 0
    assert seen(gl.position(game.transcript(ask=checked)).view) == seen(game.view(checked))


def test_a_replays_view_is_the_models_and_its_bot_makes_the_same_ask_there():
    game, sharp = gl.replay("sharp", "sharp", players=3, deal=5, chair=1), gl.bot("sharp")
    plain = model.Game(parse_rules("standard"), 3, model.shuffled(0, 5))
    for number, ask in enumerate(game.events.query("kind == 'ask'").itertuples(), 1):
        view, chair = game.view(number), plain.mover
        assert view.hand[0].tolist() == model.grid(plain.hands)[chair]
        assert np.roll(view.knowledge()[0], chair, 0).tolist() == plain.knowledge()
        rank = RANK_NAMES.index(ask.rank)
        assert picked_ask(view, sharp(view)) == ((ask.target - chair) % 3, rank)
        plain.ask(ask.target, rank)
    with pytest.raises(gl.UsageError, match=f"ask must be a whole number from 1 to {number},"):
        game.view(number + 1)


@pytest.mark.parametrize(("rules", "players"), [TABLES[1], TABLES[3]])
def test_what_anyone_could_work_out_may_be_left_unwritten(rules, players):
    text = gl.replay("sharp", rules=rules, players=players).transcript()
    short = re.sub(
        r"(?m)(, |^\S+ )draws(?=,|$)", "", re.sub(r"(?m)(^\S+) draws,", r"\1 draws", text)
    )
    short = re.sub(r"(?m)(: 3|^sharp-0 asks.*), lays \w+", r"\1", short)
    assert len(short) < len(text) - 100
    assert seen(gl.position(short).view) == seen(gl.position(text).view)


@pytest.mark.parametrize(
    "refills",
    [
        "Bo draws 5 cards, lays fours\nBo asks Ann for 4: no\nAnn draws 3 7 7 8 A, lays sevens",
        "Bo draws five cards\nBo lays fours\nBo asks Ann for 4: no\nI draw 3, 7, 7, 8 and an ace",
        "Bo lays fours\nBo asks Ann for 4: no\nAnn picks up a 3, two sevens, the 8d and As",
        "Bo lays fours\nBo asks Ann for 4: no\nAnn draws 3 7 7\nAnn draws 8 A",
        "Bo lays fours\nBo asks Ann for 4: no, draws 1 card\nI draw a 3, a 7 and a 7, 8, ace",
    ],
)
def test_a_refill_may_be_written_at_once_and_its_books_after_it(refills):
    singly = (
        "Bo draws, draws, lays fours, draws, draws, draws\nBo asks Ann for 4: no, draws\n"
        "Ann draws 3, draws 7, draws 7, lays sevens, draws 8, draws A"
    )
    found, wanted = (gl.position(REFILLED + text) for text in (refills, singly))
    assert seen(found.view) == seen(wanted.view)
    assert (found.view.counts.tolist(), found.view.pond[0]) == ([[3, 4]], 19)
    assert set(found.asks(samples=64)["rank"]) == {"A", "3", "8"}


def test_the_books_of_several_refills_may_be_written_together():
    text = REFILLED.replace("refill=5", "refill=2") + "Bo asks Ann for 4: no\n"
    view = gl.position(text + "Ann draws 7 7 8 8 3 5, lays sevens and eights").view
    assert (view.books[0, 0].nonzero()[0].tolist(), view.hand.sum()) == ([1, 6, 7], 2)


def test_a_long_refill_is_written_on_lines_that_can_be_read():
    game = gl.replay("sharp", "sharp", rules="pairs(refill=20, hand_size=2)", deal=18)
    assert gl.position(game.transcript(me=0)).view.books.sum() == 26


def test_a_transcript_holds_no_hidden_card():
    lines = gl.replay("sharp", players=3, chair=1).transcript().splitlines()
    assert "me: sharp-1" in lines
    assert {line.split()[0] for line in lines if re.search(r"draws \w", line)} == {"sharp-1"}


@pytest.mark.parametrize(
    "text",
    [
        KITCHEN.upper(),
        f"Friday's game: 12 June\n=====\n\n{KITCHEN}[Cy frowns,\nand sighs.]\n",
        *(re.sub(r"(?m)^(?=\w+ asks)", number, KITCHEN) for number in ("5 - ", "[5] ", "Turn 5: ")),
        f"Go Fish!\nGame mode: casual\n{KITCHEN}[Go fish! Bo rides his bicycle.]\n[Ann=1, Bo=0]",
        KITCHEN.replace("queens: go fish,", "queens\nBo: No, I don't have any queens, Ann. Ann"),
        KITCHEN.replace("queens: 1", "queens\n1 queen").replace(", draws", ", and she draws"),
        KITCHEN.replace("asks Bo for", "asked Bo if he had any more"),
        "\ufeff" + KITCHEN.replace("\n", "\r\n"),
        KITCHEN.replace("queens", "Q")
        .replace("draws 4", "draws four")
        .replace("2 5", "two, five,"),
        KITCHEN.replace("queens", "a queen").replace(": 1", ": yes, one queen."),
        KITCHEN.replace("Bo, Cy", "Bo and Cy").replace(", draws 4", "!\nI draw a 4."),
        KITCHEN.replace(": go fish", " - Go fish").replace("fours", "any 4's"),
        KITCHEN.replace("jacks: go fish", "jacks: no, and draws a card"),
        re.sub(r"(?m)^(?=\w+ asks)", "12. ", KITCHEN),
        re.sub(r"(?m)^(?=\w+ asks)", "  3)\t", KITCHEN),
        re.sub(r"(?m)^(?=\w+ asks)", "7 ", KITCHEN),
        re.sub(r"(?m)^(?=\w+ asks)", "- ", KITCHEN),
        re.sub(r"(?m)^(?=\w+ asks)", "#1 ", KITCHEN),
        *(re.sub(r"(?m)^", bullet, KITCHEN) for bullet in "-+*\u00b7\u2013\u2022\u25e6"),
        *(re.sub(r"(?m)^(?=\w+ asks)", number, KITCHEN) for number in ("#4.", "#4)", "#4:")),
        KITCHEN + "#2 game, which Ann drew\n#1 rule: never ask Bo\n",
        KITCHEN.replace(": 1", ": Cy gets 1").replace("Cy", "Drew"),
        re.sub(r"(?m)^", "1. ", KITCHEN),
        re.sub(r"(?m)^", "  1\t", KITCHEN),
        KITCHEN.replace(", draws 4", " (then I drew a 4)").replace("asks", "asked"),
        KITCHEN.replace(", draws 4", ", Ann draws 4").replace(": 1", ": Ann gives 1"),
    ],
)
def test_a_transcript_reads_alike_however_it_is_typed(text, tmp_path):
    (tmp_path / "game.txt").write_bytes(text.encode())
    wanted = seen(gl.position(KITCHEN).view)
    assert seen(gl.position("game.txt").view) == seen(gl.position(text).view) == wanted


@pytest.mark.parametrize("word", ["10", "ten", "Tens", "T", "10s", "TS"])
def test_tens(word):
    text = f"players: 1 Al, 2\nme: 1 Al\nhand: {word} 2 3 4 5 6 7\n1 Al asks 2 for {word}: 2\n"
    assert gl.position(text).view.hand[0, 9] == 3


@pytest.mark.parametrize("book", ["down a book of sixes", "four sixes", "6", "the 6s."])
def test_books(book):
    assert gl.position(f"{HEAD}Ann asks Bo for 6: got 2, lays {book}").view.books[0, 0, 5] == 1


@pytest.mark.parametrize(
    "hand",
    [
        "two sixes, two fives, queen",
        "2 sixes, two 5s and a queen",
        "a pair of sixes, 2 5's, one Q",
        "5h 5s 6\u2666 6 \u2660\ufe0f Qd",
        "the five of clubs, 5, 6, 6, the Q",
        "two sixes two fives a queen",
        "a queen a five a six a five a six",
        "5; 5s; six; sixes; Q",
    ],
)
def test_a_hand_may_have_counts_and_suits(hand):
    assert sorted(read(f"players: Ann, Bo, Cy\nme: Ann\nMy hand: {hand}").hand) == [4, 4, 5, 5, 11]


@pytest.mark.parametrize("cards", ["a 5 6 6", "A five six six"])
def test_a_starts_a_plain_list_as_an_ace(cards):
    assert read(HEAD.replace("2 5 6 6", cards)).hand == [0, 4, 5, 5, 11]


def test_four_of_a_rank_are_two_books_in_pairs():
    view = gl.position(f"rules: pairs\n{HEAD}Bo lays four nines").view
    assert (view.books[0, 1, 8], view.counts[0, 1]) == (2, 1)


def test_a_title_may_name_the_rules_that_the_header_gives():
    assert gl.position(f"Sunday pairs\nvariant: pairs\nrules: pairs\n{HEAD}").view.books.sum() == 1


@pytest.mark.parametrize(
    "answer", ["2", "yes 2", "Yep, two", "2 2", "two 2s", "2h and 2s", "2\u2666 2\u2665", "2s 2d"]
)
def test_two_twos(answer):
    assert read(f"{HEAD}Ann asks Bo for 2: {answer}").notes[0].cards == 2


@pytest.mark.parametrize(
    "play",
    ["1 asks 2 for twos\n1 two", "1 asks 2 for 2: 2 gives 1 two", "1 asks 2 for 2: 1 lays 2"],
)
def test_a_count_is_not_taken_for_numbering_or_a_name(play):
    for head in "players: 1, 2, 3\nme: 1", "players: Ann, Bo, Cy\nme: Ann":
        if "Ann" in head:
            play = play.replace("1 asks 2", "Ann asks Bo").replace("2 gives", "Bo gives")
        assert read(f"{head}\nhand: 2 5 6 6 Q\n{play}").notes[0].cards == 1


@pytest.mark.parametrize(
    "deeds",
    [
        "Bo lays fours\nAnn draws 2 9\nBo draws 2 cards",
        "Ann draws 2 9\nBo lays fours",
        "Bo lays fours and draws 2 cards\nAnn draws 2 9",
    ],
)
def test_two_players_who_refill_at_once_may_be_written_in_any_order(deeds):
    head = "players: Bo, Ann\nme: Ann\nrules: australian_fish(hand_size=1, refill=2)\nhand: 4\n"
    view = gl.position(f"{head}Bo asks Ann for fours: 1\n{deeds}").view
    assert (view.counts.tolist(), view.books.sum(axis=2).tolist()) == ([[2, 2]], [[0, 1]])


def test_notes_in_mixed_styles():
    text = """Sunday game
players: Ann, Bo, Cy
me: Ann
my hand: 3, 3, 7, J, K
Ann asked Bo for 3s - go fish, drew a 9
Bo asked Cy for kings, got 1
Bo asked me for kings, got one
Bo: Cy, any fives? Go fish
Cy asks Ann for 7's: yes 1
Cy asks Bo for 7s: nope
"""
    found = gl.position(text)
    assert (found.mover, found.view.counts.tolist()) == ("Ann", [[4, 8, 6]])


@pytest.mark.parametrize(
    "play",
    [
        "Turn #1\nAnn: Got any 5's?\nBo: Go fish.\nAnn drew the 9.",
        "--- Turn 1 ---\nMe: Any fives, Bo?\nGo fish. I pick up 9\u2666 from the pond",
        "Ann asks Bo for fives: go fish, draws 9d",
    ],
)
def test_a_programs_log(play):
    found = gl.position(f"players: Ann, Bo\nme: Ann\nhand: 2c 3d 5h 5s 8c Jd Kh\n{play}")
    assert found.mover == "Bo"
    assert found.view.hand[0].tolist() == [0, 1, 1, 0, 2, 0, 0, 1, 1, 0, 1, 0, 1]


def test_drawing_and_passing_is_read_under_its_rule():
    text = PASSING.replace("hand_size=1", "hand_size=1, empty_hand=draw_and_pass")
    assert gl.position(text).mover == "Bo"


def test_an_opponents_book_that_was_left_out_is_named():
    lines = gl.replay("sharp", "sharp", players=3, deal=2).transcript(me=0).splitlines()
    lines[22], _, book = lines[22].partition(", lays ")
    with pytest.raises(
        gl.UsageError, match=f"one would if .*{lines[22].split()[0]} had laid {book}"
    ):
        gl.position("\n".join(lines))


def test_books_that_are_too_many_to_name_are_counted():
    lines = gl.replay("sharp", rules="pairs", deal=2).transcript(me=0).splitlines()
    lines[9] = lines[9].removesuffix(", lays jacks")
    with pytest.raises(gl.UsageError, match="had laid fives or one of 4 others, so look for"):
        gl.position("\n".join(lines))


@pytest.mark.parametrize("name", ["1. Bo", "- Bo", "*Bo"])
@pytest.mark.parametrize("numbering", ["", "2. "])
def test_a_name_may_look_numbered(name, numbering):
    text = re.sub(r"(?m)^", numbering, KITCHEN.replace("Bo", name))
    assert seen(gl.position(text).view) == seen(gl.position(KITCHEN).view)


@pytest.mark.parametrize("name", ["3", "Three"])
def test_a_name_may_be_a_card(name):
    text = f"{HEAD}Ann asks Bo for 5: no, draws Cy lays threes".replace("Cy", name)
    assert [note[1:4] for note in read(text).notes[1:]] == [(gl.DRAW, 0, 2), (gl.BOOK, 0, 2)]


@pytest.mark.parametrize("joint", [" (", ",", " ", " - ", '!" '])
def test_a_name_that_is_a_card_may_start_a_clause(joint):
    text = f"{HEAD}Ann asks Bo for 5: no{joint}Ann draws 7".replace("Ann", "Jack")
    assert [note[1:4] for note in read(text).notes] == [(gl.ASK, 0, 4), (gl.DRAW, 0, 6)]


def test_a_name_may_be_a_verb():
    text = KITCHEN.replace("Ann", "Drew").replace(", draws", ", Drew drew").replace("Bo", "Lay")
    assert seen(gl.position(text).view) == seen(gl.position(KITCHEN).view)


def test_a_is_an_ace_or_an_article():
    for drawn in "A", "an ace", "a A":
        assert gl.position(OPENING.replace("draws 4", f"draws {drawn}")).view.hand[0, 0] == 1


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (HEAD + "Bo asks Ann for 2: 1", "line 4: it is Ann's turn .* whoever asked first"),
        (HEAD + "Ann asks Bo for 3: no", "line 4: Ann cannot ask for threes, holding no threes"),
        (
            HEAD + "Ann asks Bo for 6: 3",
            "line 4: that makes over four sixes: 2 with Ann .* 3 with Bo",
        ),
        (HEAD + "Ann asks Ann for 6: 1", "line 4: Ann may ask only Bo or Cy"),
        (HEAD + "Ann asks Bo for 6: no", "line 4: Ann then draws a card; say which"),
        (HEAD + "Ann asks Bo for 6: yes", "line 4: an ask needs its answer"),
        (HEAD + "Ann asks Bo for 6: 1, draws 3", "line 4: Ann cannot draw here"),
        (HEAD + "Ann asks Bo for 6: 1, lays 6", "line 4: Ann cannot lay sixes, holding 3 sixes"),
        (HEAD + "Ann asks Bob for 6: 1", "line 4: there is no player 'Bob'; did you mean 'Bo'"),
        (HEAD + "2. Di asks Bo for 6: 1", "line 4: there is no player 'Di'"),
        (HEAD + "Ann asks Bo for owls: 1", "line 4: 'owls' is not a rank"),
        (HEAD + "Ann asks Bo for 6: 1" + "." * 300, "line 4: it is over the limit of 300"),
        (HEAD + "Ann asks Bo for 6: 1, asks Cy for 6: 1", "line 4: Bo was asked"),
        (HEAD + "Ann asks Bo for 6: 2, lays a book", "line 4: which ranks are laid"),
        (HEAD + "Ann sneezes", "line 4: cannot read 'ann sneezes'; the nearest accepted form"),
        (OPENING + "Bo asks Ann for 6: 1", "line 5: Ann cannot give 1 six, holding 2 sixes"),
        (OPENING + "Bo asks Ann for 4: no", "line 5: Ann cannot say 'go fish' .* as of line 4"),
        (OPENING + "Bo asks Cy for Q: 1", "line 5: Bo cannot ask for queens, holding no .* line 4"),
        (OPENING + "Cy lays nines", "line 5: Cy cannot lay nines here"),
        (
            HEAD + "Ann asks Bo for 2: 3\nAnn asks Bo for 5: 3",
            "line 5: Bo would hold 3 fives, in a hand of 2",
        ),
        (
            "rules: standard(hand_size=26)\nplayers: A, B\nme: A\n"
            f"hand: {'A 2 3 4 5 6 7 8 9 T J Q K ' * 2}\nA asks B for 2: 1",
            "line 5: no deal of the cards fits",
        ),
        (HEAD.replace("6 6", "6"), "line 3: the hand has 4 cards, but these rules deal 5"),
        (HEAD.replace("6 6", "6"), r"line 3: .* 'rules: standard\(hand_size=4\)'$"),
        (HEAD.replace("Q", "Q " * 16), "line 3: the hand has 20 cards, .* as it was dealt$"),
        ("rules: pairs\n" + HEAD.replace("6 6", "6"), r"line 4: .* 'rules: pairs\(hand_size=4\)'$"),
        (HEAD + "#1 Ann aks Bo for 6: 1", "line 4: .* form is 'Ann asks Bo for 6: <go fish"),
        (HEAD + "#1 Ann: asks Bo for 6: 1", "line 4: .* form is 'Ann asks Bo for 6: <go fish"),
        (HEAD + "#1 Di asks Bo for 6: 1", "line 4: there is no player 'Di'"),
        (HEAD.replace("2 5 6 6", "Q Q Q Q"), "line 3: that makes over four queens"),
        (HEAD.replace("me: Ann\n", ""), "line 2: the header needs a line such as 'me: Ann'"),
        (HEAD.replace("Cy", "bo"), "line 1: two players are named"),
        ("format: 2\n" + HEAD, "line 1: this gofish-lab reads format 1"),
        ("House rule: pairs\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        ("Ann asks Bo for 6: 1\n" + HEAD, "line 1: expected 'players: Ann, Bo'"),
        (OPENING + "[Bo lays nines]", "line 5: a remark in square brackets cannot hold a move"),
        (HEAD + "rules: standard(ranks=8)", "line 3: there are no queens; .* A 2 3 4 5 6 7 8$"),
        (
            HEAD + "Ann asks Cy for 6: no, draws 4\nCy asks Bo for 3: 1",
            r"line 5: it is Bo's turn .* 'rules: standard\(next_player=target\)'",
        ),
        (REFILLED + "Bo draws 4", "line 6: Bo refills unseen here; .* 'draws 5 cards'"),
        (REFILLED + "Bo draws 4 cards", "line 6: Bo draws 5 cards here, not 4"),
        (REFILLED + "Bo asks Ann for 9: no", "line 6: there are no nines"),
        (REFILLED + "Bo asks Ann for 8: no\nAnn draws 3 4", "line 7: Ann then draws 3 cards"),
        (REFILLED + "Bo asks Ann for 8: no\nI draw two 7, 3, 4, 5", "line 7: 'two 7' may hold"),
        ("variant: bicycle\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        ("Sunday's game of pairs\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        (HEAD + "[rules: openspiel]", "line 4: a remark in square brackets"),
        (HEAD.replace("2 5", "2 5s"), "line 3: '2 5s 6 6 q' may hold a count or a card"),
        (HEAD.replace("2 5 6 6", "two six, two five,"), "line 3: 'two six' may hold a count"),
        (HEAD.replace("2 5", "seven twos"), "line 3: the hand has 10 cards"),
        (f"rules: pairs\n{HEAD}Bo lays down two pair", "line 5: which ranks are laid"),
        (f"rules: pairs\n{HEAD}Bo lays two pairs: 3s and 4s", "line 5: which ranks are laid"),
        (f"rules: pairs\n{HEAD}Bo lays 2 4", "line 5: a book is 2 cards of one rank"),
        (HEAD + "Ann asks Bo for 6: 2, lays two sixes", "line 4: a book is 4 cards"),
        (HEAD + "Ann asks Bo for 6: 2, lays a pair of 6s", "line 4: .* write 'rules: pairs'"),
        (HEAD + "Ann asks Bo for the 6 of hearts: 1", "line 4: .* named card is another game"),
        (HEAD + "Ann asks Bo for 6h: 1", "line 4: .* named card is another game"),
        (HEAD + "Ann asks Bo for 6: a queen", "line 4: Bo was asked"),
        (HEAD + "Ann asks Bo for 6: 6s", "line 4: Bo was asked"),
        (HEAD + "Ann asks Bo for 3: 3 3", "line 4: Bo was asked"),
        (HEAD + "Ann asks Bo for 6: yes, no", "line 4: Bo was asked"),
        (HEAD + "Ann asks Bo for 6: 1 and 1", "line 4: Bo was asked"),
        (HEAD + "Ann: Bo, any 6s?\nCy: Go fish", "line 5: Bo was asked"),
        (HEAD + "Ann: Bo, any 6s?\n2. Yes", "line 4: an ask needs its answer"),
        (HEAD + "Ann: Bo, any 6s?\nAnn draws 4", "line 4: an ask needs its answer"),
        (HEAD + "Ann: Any 6s? Go fish", "line 4: it is not clear whom Ann asks"),
        (HEAD + "On Bo's turn, Ann asks Cy for 6: 1", "line 4: it mixes up Ann and Bo"),
        (HEAD + "Ann asks Bo if Cy has any 6s: 1", "line 4: it mixes up Bo and Cy"),
        (OPENING + "Bo asks Cy for 3: no, draws and shows it", "line 5: say which card"),
        (OPENING + "Bo: Go fish", "line 5: no ask is waiting"),
        ("book_size: 2\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        ("australian_fish\nrules: australian\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        (HEAD.replace("2 5", "A 2 5"), "line 3: the hand has 6 cards, .* 'A 2 5 6 6 Q'"),
        (HEAD.replace("2 5", "a 2, 5,"), "line 3: 'a 2' may be one card or two"),
        (HEAD + "Ann asks Bo for aces: A A", "line 4: Bo was asked"),
        ("ask=neighbour\nrules: standard\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        ("variant - ours\nrules: pairs\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        ("end: pond_empty\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        (HEAD + "[House rule: ours]", "line 4: a remark in square brackets"),
        (HEAD + "[hand size=7]", "line 4: a remark in square brackets"),
        (HEAD + "[ask = neighbour]", "line 4: a remark in square brackets"),
        (OPENING + "Bo asks Cy for 3: no, draws it", "line 5: say which card was drawn"),
        (HEAD + "Ann: Bo, any 6s?\nBo: Go fish. Draw a card", "line 5: 'draw' needs a player's"),
        (HEAD + "Ann: Bo, any 6s?\nBo: none left", "line 5: .* is 'Bo: <go fish, 1, 2 or 3>'$"),
        (PASSING.replace("Bo draws\nAnn asks Bo", "Bo asks Ann"), "line 8: .*=draw_and_pass\\)'"),
        (PASSING, "line 8: Bo cannot draw here: .* empty_hand=draw_and_pass"),
        ("rules: poker\n" + HEAD, "line 1: unknown rules"),
    ],
)
def test_what_cannot_have_happened_gets_its_line_and_the_clash(text, error):
    with pytest.raises(gl.UsageError, match=f"^{error}"):
        gl.position(text)


def test_a_line_after_the_end_is_refused():
    text = gl.replay("sharp").transcript()
    with pytest.raises(gl.UsageError, match=f"line {text.count(chr(10)) + 1}: the game is already"):
        gl.position(text + "sharp-0 asks random-1 for 2: 1")


@pytest.mark.parametrize(("rules", "players"), [TABLES[2], TABLES[4]])
def test_a_changed_game_is_refused_or_else_has_a_deck_that_the_model_plays_alike(rules, players):
    lines = gl.replay("casual", rules=rules, players=players).transcript(ask=22).splitlines()
    rng, refused = random.Random(0), 0
    for _ in range(24):
        changed, at = lines[:], rng.randrange(6, len(lines))
        changed[at] = re.sub(r"for \w+", f"for {rng.randrange(2, 11)}", lines[at])
        try:
            now = reconstruct(read("\n".join(changed[: at + 3]))).now
        except gl.UsageError as error:
            refused += 1
            assert int(re.match(r"line (\d+)", str(error))[1]) > at
            continue
        plain = model.Game(parse_rules(rules), players, now.deck)
        for note in now.asks:
            plain.ask(note.target, note.rank)
        asks = [event[1:5] for event in plain.log if event[0] == gl.ASK]
        assert asks == [(note.player, note.target, note.rank, note.cards) for note in now.asks]
    assert 0 < refused < 24


WORDS = re.findall("[^ ]+", "Ann Bo asks for draws lays 6 Q a : , 1 3 go fish . and \n \n")


@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_any_words_give_a_position_or_an_error_with_its_line(words):
    try:
        assert gl.position(f"{HEAD}Ann asks Bo for 6: {' '.join(words)}").mover
    except gl.UsageError as error:
        assert re.match(r"line \d+: ", str(error))

"""`describe`: what it says is true, and it says no more than the viewer may recall."""

import re

import pytest

import gofish_lab as gl
from gofish_lab.classic.wording.words import PLURALS

GAME = """
    players: Ann, Bo, Cy
    me: Bo
    hand: 4 4 7 Q K
    Ann asks Bo for sevens: 1
    Ann asks Cy for twos: go fish, draws
    Bo asks Cy for fours: 2, lays fours
    Bo asks Ann for kings: go fish, draws Q
    Cy asks Ann for nines: go fish, draws
    Ann asks Cy for aces: go fish, draws
"""


def test_a_whole_description():
    text = gl.position(GAME).game_view.describe(panel=True)
    rules, log, panel, position, asks = (part.splitlines() for part in text.split("\n\n"))
    assert "dealt 5 cards" in rules[1]
    assert log[1:] == [
        "Player 2 asks you for sevens: gets 1.",
        "Player 2 asks Player 1 for twos: go fish.",
        "Player 2 draws a card.",
        "You ask Player 1 for fours: get 2.",
        "You lay a book of fours.",
        "You ask Player 2 for kings: go fish.",
        "You draw a queen.",
        "Player 1 asks Player 2 for nines: go fish.",
        "Player 1 draws a card.",
        "Player 2 asks Player 1 for aces: go fish.",
        "Player 2 draws a card.",
    ]
    assert panel[1:] == [
        "Player 1 holds nines.",
        "Player 1 has no aces.",
        "Player 2 holds aces, twos and sevens.",
    ]
    assert position[1:] == [
        "You have 3 cards and 1 book (fours).",
        "Player 1 has 4 cards and 0 books.",
        "Player 2 has 8 cards and 0 books.",
        "The pond has 33 cards.",
        "Your hand: two queens, one king.",
    ]
    assert asks[0] == "It is your turn. You may ask Player 1 or Player 2 for queens or kings."


def test_the_log_and_the_panel_are_each_there_only_if_wanted():
    view = gl.position(GAME).game_view
    assert "sevens: gets" in view.describe() and "holds" not in view.describe()
    assert "sevens" not in view.describe(log=False)


def seen_by(wrap=lambda bot: bot, **match):
    seen = []

    @gl.per_game
    def reader(view):
        seen.append((view, view.describe(), view.describe(panel=True)))
        return view.choice(view.asks)

    gl.match(wrap(reader), deals=2, jobs=1, **match)
    return seen


@pytest.mark.parametrize("rules", ["standard", "pairs", "standard(ask=neighbour, ranks=7)"])
@pytest.mark.parametrize("players", [2, 4])
def test_the_asks_that_it_offers_are_the_legal_ones_and_parse(rules, players):
    for view, text, _ in seen_by(rules=rules, players=players):
        assert text.isascii() and view.parse(text.splitlines()[-1]) is None
        whom, what = re.search(r"You may ask (Player.*) for (.*)\.", text).groups()
        replies = [
            f"I ask {player} for {rank}."
            for player in re.split(", | or ", whom)
            for rank in re.split(", | or ", what)
        ]
        assert list(map(view.parse, replies)) == view.asks


@pytest.mark.parametrize("events", [0, 3])
def test_a_window_cuts_the_log(events):
    texts = [text for _, text, _ in seen_by(lambda bot: gl.limit(bot, events=events), players=3)]
    told = [len(re.findall(r"^(?:You|Player \d) (?:ask|draw|lay)", t, re.M)) for t in texts]
    assert max(told) == events
    assert "remember" in texts[-1]


def test_a_memory_model_gives_its_few_facts_in_place_of_the_log():
    facts = []
    for _, text, with_panel in seen_by(lambda bot: gl.limit(bot, capacity=2), players=3):
        assert text == with_panel and ": go fish" not in text
        facts.append(len(re.findall("|".join(PLURALS), text.split("\n\n")[1])))
    assert max(facts) == 2


def test_parse_refuses_what_is_not_text():
    with pytest.raises(gl.UsageError, match="parse takes the text of a reply, not None"):
        gl.position(GAME).game_view.parse(None)

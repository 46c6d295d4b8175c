"""Finding the ask in a reply. The replies are model-written, and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gofish_lab.classic.wording.replies import ask_in

ACE, TWO, FOUR, TEN, KING = 0, 1, 3, 9, 12
HELD = ACE, TWO, FOUR, TEN, KING
LEGAL = [(seat, rank) for seat in (1, 2) for rank in HELD]


@pytest.mark.parametrize(
    ("reply", "ask"),
    [
        ("Answer: Player 2 for kings", (2, KING)),
        ("**Answer:** Player 2 for **Kings**.", (2, KING)),
        ("Final answer:\n\n`Player 1 for 10s`", (1, TEN)),
        ("The answer is Player 1 for twos.", (1, TWO)),
        ("Ask Player 1 for fours or Player 2 for kings?\r\nAnswer: Player 1 for 4's", (1, FOUR)),
        ("Answer: Player 1 for aces\nNo, wait.\nAnswer: Player 2 for aces", (2, ACE)),
        ('You want "Answer: PLAYER for RANK". I ask player two for a four.', (2, FOUR)),
        ("Sure! I'll ask Player 1 for a king, because I have two aces.", (1, KING)),
        ("I ask Player 1 for kings. Yes: Player 1 for kings.", (1, KING)),
        ("Player 1 asked Player 2 for fours, so I will ask Player 1 for fours.", (1, FOUR)),
        ("Player 2 asks for tens a lot. Ask Player 2 for kings.", (2, KING)),
        ("I asked Player 1 for aces before and now I ask Player 2 for aces", (2, ACE)),
        ("I won\u2019t ask Player 1 for aces. Let's ask Player 2 for tens.", (2, TEN)),
        ("Rather than asking Player 1 for aces, I ask Player 1 for tens", (1, TEN)),
        ("Ask Player 1 for tens instead of Player 2 for kings.", (1, TEN)),
        ("I don't know much so I ask Player 1 for tens.", (1, TEN)),
        ("Player 2, do you have any twos?", (2, TWO)),
        ('"Do you have any aces, Player 1?"', (1, ACE)),
        ("I'd ask Player 2 if they have any 4s.", (2, FOUR)),
        ("Ask for kings from Player 2.", (2, KING)),
        ("I ask Player 2 for their two kings", (2, KING)),
        ("I ask Player 2 for a two since I hold three", (2, TWO)),
        ("I ask Player 2 for a two as I hold three", (2, TWO)),
        ("Ask Player 1 for A", (1, ACE)),
        ("ASK PLAYER 1 FOR A KING", (1, KING)),
        (
            "I could ask Player 1 for aces, or Player 2 for tens.\nI ask Player 2 for tens.",
            (2, TEN),
        ),
        ("p2 K", (2, KING)),
        ("Player 1: aces", (1, ACE)),
        ('{"player": 2, "rank": "K"}', (2, KING)),
        ("<think>ask Player 1 for aces?</think>Player 2 for tens", (2, TEN)),
        ("<answer>Player 2 for tens</answer>", (2, TEN)),
        ("If I ask Player 1 for aces, I miss.\n\nI ask Player 2 for kings.", (2, KING)),
        ("What should I ask?\n1. Ask Player 1 for aces\nI ask Player 2 for kings.", (2, KING)),
        ("I'll ask Player 1 for aces. Wait, no. I'll ask Player 2 for kings.", (2, KING)),
        ("Answer: Player 1 for aces\nThey have none.\nI ask Player 2 for kings.", (2, KING)),
        ("I ask Player 2 for kings, because Player 2 has been asking for kings.", (2, KING)),
        ("I ask Player 2 for kings. If that hits, I'll ask Player 1 for aces.", (2, KING)),
        ("I won't ask Player 1 for aces. I'll go with kings from Player 2.", (2, KING)),
        ("1. Player 1 for aces\n**Decision:** Ask Player 2 for kings. Good luck!", (2, KING)),
        ("Since Player 1 asked for kings earlier, I ask Player 1 for kings.", (1, KING)),
        ("To see if he has them, I ask Player 2 for tens.", (2, TEN)),
        ("Player 2 asked for tens \u2014 I ask Player 2 for tens.", (2, TEN)),
        ("I'd ask Player 1 for aces, but he has none. Thus, I ask Player 2 for tens.", (2, TEN)),
        ("Answer: Player 1 for aces.\nOops. Finally, I ask Player 2 for tens.", (2, TEN)),
        ("I ask Player 2 for tens. If that hits, I ask Player 1 for aces.", (2, TEN)),
        ("I ask Player 1 for ... kings, 2 of which I hold.", (1, KING)),
        ("You should ask Player 2 for\u2026tens.", (2, TEN)),
        ("The best move is to ask Player 2 for tens.", (2, TEN)),
        ("I ask Player 1 for two more kings.", (1, KING)),
        ("I ask Player 1 for four kings.", (1, KING)),
        ("I ask Player 1 for 2 cards of rank 10.", (1, TEN)),
        ("I ask Player 1 for... the last king.", (1, KING)),
        ('```json\n{\n "player": "Player 2",\n "rank": "kings"\n}\n```', (2, KING)),
        pytest.param("Let me see. " * 300 + "I ask Player 2 for kings.", (2, KING), id="long"),
    ],
)
def test_a_reply_that_makes_one_ask(reply, ask):
    assert ask_in(reply, LEGAL) == ask


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Go fish!",
        "Answer: PLAYER for RANK",
        "I ask Player 1 for a card.",
        "Ask Player 1 for as many as they have.",
        "Player 1 has kings.",
        "Player 1 asked Player 2 for fours.",
        "I will not ask Player 1 for kings.",
        "<think>I might ask Player 1 for aces",
        "Ask Player 1 for queens.",
        "Ask Player 3 for kings.",
        "Ask Player 0 for kings.",
        "I like Player 1 for kings.\nAnswer: Player 1 for queens",
        "I ask Player ... for ...",
        "I ask Player 1 for kings. I ask Player 2 for aces.",
        "I ask Player 1 for kings. Or maybe Player 2 for aces.",
        "Ask for kings.",
        "Ask Player 1 for kings or aces.",
        "Ask Player 1 for kings, or maybe queens.",
        "Ask Player 1 or Player 2 for kings.",
        "I could ask Player 1 for fours or Player 2 for kings.",
        "Ask Player 1 for queens. Or ask Player 1 for kings.",
        "You may ask Player 1 or Player 2 for aces, twos, fours, tens or kings.",
        "You ask Player 1 for kings: go fish.",
        "Player 2 got 2 cards from Player 1.",
        "Player 1 got two kings from me.",
        "Asking Player 1 for kings would be a mistake.",
        "If I ask Player 1 for kings, I go fish.",
        "Should I ask Player 1 for kings? No.",
        "I could ask Player 1 for kings, but they were just",
        "Last turn, I asked Player 1 for aces, and Player 2 for tens.",
        "I ask Player 1 for kings. Actually no, make that aces.",
        "I ask Player 1 for two cards.",
        "I don't think I should ask Player 1 for kings.",
        "I would ask Player 1 for kings if he had any.",
        "When I ask Player 1 for kings, he says go fish.",
        "I ask Player 1 for kings. No, tens are better.",
    ],
)
def test_a_reply_whose_ask_is_missing_illegal_or_ambiguous(reply):
    assert ask_in(reply, LEGAL) is None


@pytest.mark.parametrize("reply", ["kings", "K.", "Got any kings?", "I ask for a king."])
def test_the_player_may_go_unsaid_if_only_one_can_be_asked(reply):
    assert ask_in(reply, [(2, rank) for rank in HELD]) == (2, KING)


@pytest.mark.parametrize("reply", ["1. Look.\n2.", "They were asking for tens, so they hold some."])
def test_a_rank_in_passing_is_no_ask_even_then(reply):
    assert ask_in(reply, [(2, rank) for rank in HELD]) is None


_WORDS = [
    "Player 1",
    "player 99999",
    "ask",
    "for",
    "kings",
    "or",
    ",",
    "A",
    "Answer:",
    "\n",
    "<p1>",
    "<r77>",
    "٢",
    "\x00",
    "not",
]


@given(st.lists(st.sampled_from(_WORDS) | st.text(max_size=3)).map(" ".join))
def test_any_text_gives_a_legal_ask_or_none(reply):
    assert ask_in(reply, LEGAL) in [*LEGAL, None]

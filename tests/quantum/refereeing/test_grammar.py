"""Games as people write them, each beside the plain form that it must read as."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gofish_lab import UsageError
from gofish_lab.quantum import referee
from gofish_lab.quantum.refereeing.transcript import write

HEAD = "players: Ann, Bo, Cy\n"
FIRST = "Ann asks Cy for owls: yes\n"
SECOND = "Bo asks Ann for figs: no\n"
PLAIN = HEAD + FIRST + SECOND


def plain(text):
    return re.sub("format: 1\n|rules: standard\n", "", write(referee(text)))


@pytest.mark.parametrize(
    "turn",
    [
        "Ann asks Cy for any owls: yes",
        'Ann asked Cy for "owls": Yes!',
        "Ann asks Cy for owls - yes",
        "Ann asks Cy for owls and gets one",
        "Ann asks Cy for owls but Cy says: Yes, one moment",
        "Ann asks Cy for owls and Cy says: yes",
        'On Ann\'s turn, Ann asks Cy "Do you have any owls?"\nCy responds "Yes".',
        "Turn 1\nAnn: Cy, got any owls?\nCy: Yes.\nCy gives Ann an owl.",
        "Ann asks Cy for owls -> y",
        "Ann asks Cy for owls (yes)",
        "Ann asks Cy for owls, yes.",
        "Ann asks Cy for owls. Cy says yes.",
        "Ann asks Cy for owls. Cy: Yes.",
        "Ann asks Cy for owls. Cy says: yes",
        'Ann asks Cy "Do you have any owls" Cy replies: "Yes"',
        "Ann asks Cy for owls.\nCy answers yes.",
        "Ann asks Cy if she has any owls: yes",
        "Ann: Cy, do you have any owls?\nCy: Yes, I do.",
        "ANN : cy do you have any owls\ncy: yes I do",
        "Ann: Do you have any owls, Cy?\nYep.",
        "Ann: Cy, have you got any owls? Yes",
        "Ann: \u201cCy, got any owls?\u201d\nCy: \u201cYes.\u201d",
        "Ann: Cy, do you have any owls?\nCy: Yes. Here, have one.\n[Cy gives Ann\none owl.]",
        'Ann asks Cy "Do you have any owls?"\nCy says "Yes"',
        'Ann asks Cy, "Do you have any owls?" Cy: "Yes."',
        'Ann asks Cy "Do you have any owls?": yes',
        "Ann asks Cy: do you have any owls? - yes",
        "1. Ann: Cy, do you have any owls?\n2. Cy: Yes.",
        "#1 Ann: Cy, do you have any owls?\n#2 Yes.\n# 3 is next",
        "Ann: Cy, any owls, please?\nCy: I do.",
        'Ann asks, "Cy, do you have any `owls`?"\nCy: Yes, I have no choice.',
        "**Ann:** Cy, do you have any _owls_?\n**Cy:** Yes\n\n---",
        "[10:02] Ann: Cy, do you have any owls?\n10:03 Cy: \u200eyes (no choice)",
        "Ann asks Cy for her owls [yes]\n[Since Ann asked for owls, she has one.]",
        FIRST + "#1 tip: no cheating\n#2 mistake was that Ann asked for owls",
        *(n + FIRST for n in ("1. ", "(1) ", "1: ", "1\t", "- ", "\u2022", "#1 ", "Turn 1: ")),
    ],
)
def test_a_turn_reads_alike_however_it_is_written(turn):
    assert plain(f"{HEAD}{turn}\n{SECOND}") == PLAIN


@pytest.mark.parametrize(
    "head",
    [
        "players: Ann, Bo and Cy",
        "Players: Ann, Bo, and Cy.",
        "players: Ann and Bo and Cy",
        "players: Ann; Bo & Cy",
        f"Game 1: No paradox this time\n#1 rule: go fish quietly\n{HEAD}",
        f"Quantum Go Fish: a sample game\n===\nDate: 3 May\n\n{HEAD}",
        f"\ufeffA game for three players\r\n- {HEAD}- rules: standard",
    ],
)
def test_a_header_reads_alike_however_it_is_written(head):
    assert plain(f"{head}\n{FIRST}{SECOND}") == PLAIN


@pytest.mark.parametrize(
    "name", ["Salt and Pepper", "Cy Jr.", "1. Cy", "- Cy", "Got Milk", "No", "Y"]
)
def test_a_name_that_the_play_uses_stays_whole(name):
    text = (PLAIN + "Cy asks Bo for hats: no\n").replace("Cy", name)
    assert plain(text) == text
    talk = f"{HEAD}Ann: Cy, do you have any owls?\nCy: I don't.\n".replace("Cy", name)
    assert plain(talk) == f"{HEAD}Ann asks Cy for owls: no\n".replace("Cy", name)


@pytest.mark.parametrize(
    "suit", ["a", "the", "dr. no", "Prof. Plum", "maybe, no", "cures for colds", "!", "x'", "A*"]
)
def test_a_suit_may_have_any_name(suit):
    assert plain(text := PLAIN.replace("owls", suit)) == text


def test_the_last_ask_may_be_open_whatever_its_suit_ends_with():
    assert plain(text := f"{HEAD}Ann asks Bo for O(n)\n") == text


def test_numbered_players_may_talk_in_numbered_lines():
    text = "players: 3\n1: 3, do you have any owls?\n3: yes\n2: 2 asks 1 for figs\n4. 1: no"
    assert referee(text).turn == 3


@pytest.mark.parametrize(
    "answer",
    [
        "No, I don't have one.",
        "No, not one",
        "no (turn 3)",
        "No. 2 has none",
        "No. 3 must have all four",
    ],
)
def test_a_number_in_a_remark_need_not_be_a_count(answer):
    assert plain(f"players: 3\n1 asks 2 for owls: {answer}").endswith("1 asks 2 for owls: no\n")


def test_heads_up_a_question_needs_no_name():
    assert plain("players: A, B\nA: Do you have an owl?") == "players: A, B\nA asks B for owl\n"


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("an owl", "owls"),
        ("another fox", "foxes"),
        ("a berry", "berries"),
        ("a cookie", "cookies"),
        ("a wolf", "wolves"),
        ("a knife", "knives"),
        ("a 7", "7's"),
        ("the ace of spades", "aces of spades"),
    ],
)
def test_singular_and_plural_are_one_suit_known_by_its_plural(one, many):
    game = HEAD + "Ann asks Cy for {}: yes\nBo asks Ann for {}: yes\n"
    wanted = game.format(many, many)
    assert plain(game.format(one, many)) == plain(game.format(f"any {many}", one)) == wanted


@pytest.mark.parametrize("suits", [("princes", "princess"), ("cafe", "caves"), ("cap", "capes")])
def test_other_words_stay_apart(suits):
    text = PLAIN.replace("owls", suits[0]).replace("figs", suits[1])
    assert plain(text) == text


ANY_OWLS = """Ann asks Bo for any owls: yes
Bo asks Cy for owls: yes
Cy asks Ann for figs: no
Ann asks Cy for hats: no
"""


def test_an_article_makes_no_paradox():
    game = referee(HEAD + ANY_OWLS)
    assert (game.winner, game.reason, game.turn) == ("Ann", "collapse", 4)


def test_format_1_takes_every_name_as_it_stands(caplog):
    game = referee(f"format: 1\n{HEAD}{ANY_OWLS}")
    assert (game.reason, caplog.text) == ("paradox", "")
    assert game.paradox.splitlines()[2:] == ["'owls' and 'any owls' look alike: are they one suit?"]
    text = "format: 1\nplayers: Ann, Bo and Cy\nAnn asks Bo and Cy for an owl: yes\n"
    assert list(referee(text).max["Bo and Cy"]) == ["an owl"]
    referee(f"format: 1\n{PLAIN}".replace("figs", "owl"))
    assert "'owl' and 'owls' count as two different suits" in caplog.text


@pytest.mark.parametrize(
    "text", [f"A title\nformat: 1\n{PLAIN}", f"format: 1\n{HEAD}1. {FIRST}", f"{PLAIN}format: 1"]
)
def test_format_1_has_only_the_plain_form(text):
    with pytest.raises(UsageError, match=r"^line \d"):
        referee(text)


@pytest.mark.parametrize(
    ("one", "other", "is_close"),
    [
        ("goose", "geese", False),
        ("mice", "mouse", False),
        ("goose", "gooes", True),
        ("goose", "golden goose", True),
        ("geese", "any...geese", True),
        ("geese (new)", "geese (again)", True),
    ],
)
def test_names_that_look_alike_are_pointed_out(one, other, is_close, caplog):
    game = referee(HEAD + ANY_OWLS.replace("any owls", one).replace("owls", other))
    assert game.paradox.splitlines()[2:] == [
        f"'{one}' and '{other}' look alike: are they one suit?"
    ]
    assert (f"'{one}' and '{other}' count as two different suits" in caplog.text) == is_close


def test_other_names_are_not(caplog):
    game = referee(HEAD + ANY_OWLS.replace("any owls", "red eels").replace("owls", "red owls"))
    assert (game.reason, "alike" in game.paradox, caplog.text) == ("paradox", False, "")


def test_asking_for_named_cards_gets_a_note(caplog):
    text = f"""{HEAD}Ann asks Bo for the oak from trees: no
    Bo asks Cy for the pike from fish: no
    Cy asks Ann for the elm from trees: no
    """
    note = "asking for a named card is another game"
    assert note in referee(text + "Ann asks Bo for the wren from birds: no").paradox
    assert caplog.text == ""
    assert (referee(text).reason, caplog.text.count(note)) == (None, 1)


@pytest.mark.parametrize(
    "suit",
    ["salt and pepper", "black and white cats", "pictures of Bo", "Doctor Who", "Formula One"],
)
def test_a_suit_of_several_words_may_end_its_line(suit):
    assert plain(f"{HEAD}Ann asks Cy for {suit}\nCy: No") == f"{HEAD}Ann asks Cy for {suit}: no\n"


def test_a_yes_may_keep_the_turn():
    text = f"{HEAD}{FIRST}Ann asks Bo for figs: no\nBo asks Ann for owls: y\nBo asks Cy for owls: n"
    game = referee(text, "standard(yes_keeps_turn=true)")
    assert (game.turn, game.mover, game.reason) == (5, "Cy", None)
    with pytest.raises(UsageError, match=r"line 3: .* 'rules: standard\(yes_keeps_turn=true\)'"):
        referee(text)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (HEAD + "Ann: Do you have any owls?", "line 2: it is not clear whom Ann asks"),
        (HEAD + "Ann: Di, do you have any owls?", "line 2: there is no player 'Di'"),
        (HEAD + "Ann: Do you have any owls, Di?", "line 2: there is no player 'Di'"),
        (HEAD + "2. Di asks Bo for owls: no", "line 2: there is no player 'Di'"),
        (HEAD + "Ann asks Cy for owls\nBo: Yes.", "line 3: Cy was asked"),
        (HEAD + "Ann asks Cy for owls. Bo: yes", "line 2: Cy was asked"),
        (HEAD + "Ann asks Cy for owls\nCy: No, wait, yes.", "line 3: Cy was asked"),
        (HEAD + "Ann asks Cy for owls\nCy: No idea", "line 3: Cy was asked"),
        (
            HEAD + "Ann asks Cy for owls\nCy: No. Bo, any figs?",
            "line 3: Cy was asked",
        ),
        (HEAD + "Ann asks Cy for dr no", "line 2: put a colon"),
        (HEAD + "Ann asks Cy for hats(no)", "line 2: put a colon"),
        (HEAD + "Ann asks Cy for hats...No", "line 2: put a colon"),
        (
            HEAD + "Ann asks Cy for owls, no. Bo asks Cy for figs: yes",
            "line 2: Cy was asked",
        ),
        (HEAD + "Ann asks Cy for hats nope", "line 2: put a colon"),
        (HEAD + "Ann asks Cy for owls. Cy has none.", "line 2: Cy was asked"),
        (HEAD + "Ann asks Cy for owls? (y/n)", "line 2: Cy was asked"),
        (HEAD + "Ann asks Cy for owls\nCy: N/A", "line 3: Cy was asked"),
        (HEAD + "Ann asks Cy for owls\nCy: No-one knows", "line 3: Cy was asked"),
        (HEAD + "Ann asks Cy for owls\n[No]", "line 3: a remark in square brackets"),
        (
            HEAD + 'Ann: "Bo, any owls?" Bo: "No." Bo: "Cy, got any figs."',
            "line 2: Bo was asked",
        ),
        (HEAD + "Ann: Cy, do you have any?", "line 2: cannot read"),
        (HEAD + "Ann: Cy, do you have any owls, then?", "line 2: .* do you have any owls\\?'$"),
        (HEAD + "#1 Ann: Cy, any owls?\n#2 Cy: sure", "line 3: Cy was asked"),
        ("players: Ann, N\nAnn asks N for owls\nN: Sure", "line 3: N was asked"),
        ("players: Ann, Bo\nAnn: do you have any owls bo", "line 2: it is not clear whom Ann asks"),
        ("Variant: yes_keeps_turn=true\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        ("Rules used: mine\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        (HEAD + "Ann asks Cy for owls and takes one", "line 2: put a colon"),
        (HEAD + "Ann asks Cy for owls but fails", "line 2: put a colon"),
        (HEAD + "Ann asks Cy for owls and is refused", "line 2: put a colon"),
        (HEAD + "Ann asks Cy for owls and Bo says no", "line 2: Cy was asked"),
        (HEAD + "Ann asks Cy for owls and gets two", "line 2: a yes hands over one card"),
        (HEAD + "Ann asks Cy for owls: yes. Here, have two.", "line 2: a yes hands over one"),
        (HEAD + "Ann asks Cy if Bo has any owls: yes", "line 2: it mixes up Bo and Cy"),
        (HEAD + "Ann asks Cy for owls and goes fishing", "line 2: put a colon"),
        (HEAD + "Ann asks Cy for owls, result: no", "line 2: cannot read"),
        (HEAD + "Ann asks Cy for owls. Di: no", "line 2: cannot read"),
        (HEAD + "Ann asks Cy for owls: no. Bo asks Cy if he has any figs", "line 2: Cy was asked"),
        (HEAD + "Ann asks Cy for owls: no, wait, I have one", "line 2: Cy was asked"),
        (
            HEAD + 'Ann asks Cy for owls\n"No," says Bo',
            "line 3: Cy was asked.* is 'Cy: <yes or no>'",
        ),
        ("players: X, Y, N\nX asks N for owls\nY: yes", "line 3: N was asked"),
        ("players: 3\n2: yes", "line 2: no ask is waiting"),
        ("yes_keeps_turn\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        (HEAD + "Ann asks Cy for owls: yes, four of them", "line 2: a yes hands over one card"),
        ("players: 3\n1 asks 2 for owls: maybe", "line 2: .* '1 asks 2 for owls: <yes or no>'$"),
        ("players: 3\n1 asks 2 for owls: yes, have 2", "line 2: a yes hands over one card"),
        (HEAD + "Ann asks Cy for owls: No, oops, Cy gives Ann one", "line 2: Cy was asked"),
        (HEAD + "Cy: Yes.", "line 2: no ask is waiting"),
        (HEAD + FIRST + "Cy: No.", "line 3: no ask is waiting"),
        (HEAD + "[Ann asks Cy for owls: no]", "line 2: a remark in square brackets"),
        (FIRST + HEAD, "line 1: expected 'players: Ann, Bo'"),
        ("rule: standard\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        ("Rules = standard\n" + HEAD, "line 1: did you mean 'rules: ...'"),
        ("players: Ann Bo Cy\n", "line 1: give the number of players, or their names with commas"),
        (
            PLAIN.replace("owls", "an ax").replace("figs", "an axe") + "Cy asks Bo for axes",
            "line 4: 'axes' could be the suit 'ax' or 'axe'",
        ),
    ],
)
def test_what_is_ambiguous_gets_its_line(text, error):
    with pytest.raises(UsageError, match=f"^{error}"):
        referee(text)


WORDS = re.findall("[^ ]+", 'Ann Bo Cy: asks for : , ? " . 1. an owl yes no got [ ] # \n \n')


@given(
    st.sampled_from(["", "Ann asks Bo for", "Ann: Bo, do you have"]),
    st.lists(st.sampled_from(WORDS), max_size=10),
)
def test_any_words_give_a_game_that_can_be_saved_or_an_error_with_its_line(start, words):
    try:
        game = referee(f"{HEAD}{start} {' '.join(words)}")
    except UsageError as error:
        assert re.match(r"line \d+: ", str(error))
    else:
        assert referee(write(game)).status() == game.status()


@pytest.mark.parametrize("title", ["Go Fish", "GO FISH!"])
def test_the_games_name_is_a_title_and_no_answer(title):
    assert referee(f"{title}\n{PLAIN}").status() == referee(PLAIN).status()

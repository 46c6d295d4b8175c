"""Quantum Go Fish at the prompt."""

from pathlib import Path

import pytest

from gofish_lab.quantum import referee


def test_people_play_with_a_warning_an_undo_and_a_transcript(cli):
    typed = "Cy kings\nno\nann\nCy queens\nundo\nCy aces\nyes\nAnn kings\nn\nAnn aces\nquit\n"
    ran = cli("quantum", "play", "Ann", "Bo", "Cy", "--save", "game.txt", typed=typed)
    for words in "type a player and a suit", "Undone", "would be a paradox", "worlds left":
        assert words in ran.out
    game = referee(Path("game.txt"))
    assert (list(game.min["Ann"]), game.mover, game.reason) == (["kings", "aces"], "Ann", None)
    assert cli("quantum", "play", "--save", "game.txt").code == 2


def test_without_warnings_a_paradox_stands(cli):
    ran = cli("quantum", "play", "Ann", "Bo", "Cy", "--no-warn", typed="Bo a\nno\nAnn a\n")
    assert ("Careful" in ran.out, referee(Path("quantum-1.txt")).reason) == (False, "paradox")


def test_bots_alone_play_to_the_end(cli):
    ran = cli("quantum", "play", "lookahead", "random", "random", "--seed", 1)
    assert f"{referee(Path('quantum-1.txt')).winner} wins by" in ran.out


def test_a_suit_is_one_however_it_is_asked_for_and_a_yes_may_keep_the_turn(cli):
    rules, typed = "standard(yes_keeps_turn=true)", "Cy an owl\nYes, I do.\nBo, got any owls?\nno\n"
    cli("quantum", "play", "Ann", "Bo", "Cy", "--rules", rules, typed=typed)
    game = referee(Path("quantum-1.txt"))
    assert (game.min["Ann"], game.mover, game.rules) == ({"owls": 2}, "Bo", rules)


def test_stray_words_make_no_suit_without_a_warning(cli):
    typed = "ask Bo for any owls\nyes\nCy owls please\nyes\nAnn has owls\n"
    out = cli("quantum", "play", "Ann", "Bo", "Cy", typed=typed).out
    assert list(referee(Path("quantum-1.txt")).min["Ann"]) == ["owls", "has owls"]
    assert out.count("'owls' and 'has owls' count as two different suits") == 1


def test_the_commands_that_make_no_move(cli):
    ran = cli("quantum", "play", "Ann", "random", typed="help\nmoves\nwarn off\nundo\n")
    assert ran.code == 0
    assert "Paradox warnings are off." in ran.out
    assert "no person has made a move to undo" in ran.out.lower()


@pytest.mark.parametrize("line", ["Bo for owls and gets one", "Bo got any owls, Cy?", "Bo any?"])
def test_a_question_that_cannot_be_read_makes_no_suit(cli, line):
    typed = f"{line}\nBo do you have any Doctor Who\n"
    assert "Sorry, type a player" in cli("quantum", "play", "Ann", "Bo", "Cy", typed=typed).out
    assert list(referee(Path("quantum-1.txt")).min["Ann"]) == ["Doctor Who"]

from pathlib import Path

import pytest

from gofish_lab.quantum import referee
from gofish_lab.quantum.refereeing import transcript

CLEAN = """players: Zoë Ann, Bo, Cy
Zoë Ann asks Cy for kings: no
Bo asks Cy for queens: yes
Cy asks Zoë Ann for queens
"""
MESSY = (
    "\ufeff# A comment.\r\n\r\n PLAYERS :Zoë  Ann ,Bo,  Cy\r\n"
    "ZOE\u0308 ANN  Asks cy FOR kings : Go Fish\r\n\r\n"
    "\tbo asks CY for queens:Y \r\ncy asks zoë ann for QUEENS"
)


def test_a_transcript_as_people_type_it_reads_like_a_clean_one(cli):
    Path("clean.txt").write_text(CLEAN, encoding="utf-8")
    Path("messy.txt").write_bytes(MESSY.encode())
    found = cli("quantum", "referee", "clean.txt", "--format", "json").json
    assert found == cli("quantum", "referee", "messy.txt", "--format", "json").json
    assert (found["winner"], found["reason"], found["worlds"]) == (None, None, 10)
    assert (found["legal_answers"], found["max"]["Cy"]["kings"]) == (["yes", "no"], 0)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("Bo asks Ann for a: no", "line 2: it is Ann's turn"),
        ("Ann asks Ann for a: no", "line 2: Ann cannot ask themselves"),
        ("Ann asks Di for a: no", "line 2: there is no player 'Di'"),
        ("Ann asks Bo for a: maybe", "line 2: Bo was asked"),
        ("Ann asks Bo for a\nBo asks Ann for a", "line 2: only the last ask"),
        ("Ann asks Bo for a: no\n\nBo asks Ann for b: no", "line 4: the game already ended"),
        pytest.param("#" * 1_000_000, "1 MB", id="large"),
    ],
)
def test_a_mistake_names_its_line(cli, write, lines, words):
    write("game.txt", f"players: Ann, Bo\n{lines}")
    ran = cli("quantum", "referee", "game.txt")
    assert (ran.code, ran.err.count("\n"), words in ran.err) == (2, 1, True), ran.err


def test_a_paradox_is_a_result(cli, write):
    write("game.txt", "players: 3\n1 asks 2 for a: n\n2 asks 1 for a: n")
    ran = cli("quantum", "referee", "game.txt")
    assert (ran.code, "Paradox in turn 2" in ran.out, "Everybody loses" in ran.out) == (
        0,
        True,
        True,
    )


def test_format_1_is_still_read_once_there_is_a_format_2(monkeypatch):
    monkeypatch.setattr(transcript, "FORMAT_VERSION", 2)
    assert referee(f"format: 1\n{CLEAN}").worlds == 10

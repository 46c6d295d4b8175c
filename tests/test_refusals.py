"""Mistakes in what users pass get an error that names the cause."""

import shlex

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab import env, quantum

QUICK = {"deals": 2, "jobs": 1}
GAME = "players: Ann, Bo\nAnn asks Bo for kings: yes\n"


def stored(**keys):
    return gl.run({"name": "one", "deals": 2} | keys)


def position():
    return gl.position(gl.replay("sharp").transcript(ask=3))


def quantum_bot(ask=None, answer=None):
    """Return a bot that gives these moves, or else the first legal ones."""

    class Fixed:
        def ask(self, view):
            return ask or view.legal_asks[0]

        def answer(self, view):
            return answer or view.legal_answers[0]

    return Fixed


def quantum_match(bot, **more):
    return gl.match(bot, game="quantum", **QUICK, **more)


MISTAKES = {
    "a chair or a seating": lambda: gl.replay("sharp", chair=0, seating=0),
    "a row goes with stored": lambda: gl.replay("sharp", row=0),
    "leaves no room for a field": lambda: gl.replay(["sharp", "casual"], "random"),
    "stored results fix the field": lambda: gl.replay(stored(bots="sharp"), seed=1),
    "never sat in chair 1": lambda: gl.replay(
        stored(lineup=["sharp", "casual"], seatings="fixed"), row=0, chair=1
    ),
    "10,000 characters at most": lambda: gl.bot("x" * 10_001),
    "holds an empty list": lambda: gl.match("memory(events=[])"),
    "over the limit of 10,000 cells": lambda: gl.match(
        f"memory(events={[*range(101)]}, turns={[*range(101)]})"
    ),
    "limit needs a bot": lambda: gl.bot("limit(events=3)"),
    "learned needs a file": lambda: gl.bot("learned"),
    "has no __call__": lambda: gl.bot(type("Mute", (), {})),
    "there is no module 'nowhere_at_all'": lambda: gl.bot("nowhere_at_all:bot"),
    "takes a view of the classic game": lambda: gl.bot("sharp")(3),
    "takes a view of the quantum game": lambda: gl.bot("random", game="quantum")(3),
    "unknown game 'poker'": lambda: gl.match("sharp", game="poker"),
    "rules must be a spec": lambda: gl.match("sharp", rules=3),
    "baseline must be one bot": lambda: gl.match("sharp", baseline={"a": "casual", "b": "steady"}),
    "players must not be empty": lambda: gl.check_bot("sharp", players=[]),
    "explain needs a baseline": lambda: gl.explain("sharp", baseline=None),
    "cannot be grouped by it": lambda: gl.explain("sharp", baseline="casual", by="charge", **QUICK),
    "no parts to draw": lambda: gl.explain("sharp", baseline="sharp", **QUICK).plot(),
    "end the name rows.csv with .parquet": lambda: gl.decisions("sharp", out="rows.csv", **QUICK),
    "expected ranges for 1 to 100": lambda: gl.tune("memory", {}),
    "cannot be the name of a parameter": lambda: gl.tune("memory", {"a b": (0, 1)}),
    "must be two numbers": lambda: gl.tune("memory", {"events": 3}),
    "unknown bot 'shrap'": lambda: gl.tune("shrap", {"events": (0, 1)}),
    "unknown figure 'pie'": lambda: stored(bots="sharp").plot("pie"),
    "has no per-game rows": lambda: stored(bots="sharp").games,
    "expected a table of keys": lambda: stored(bots="sharp", stop=3),
    "in different letter cases": lambda: stored(bots="sharp", Bots="casual"),
    "above must be less than below": lambda: stored(
        bots="sharp", claim=[{"text": "Odd", "above": 2, "below": 1}]
    ),
    "a lineup is its own field": lambda: stored(lineup=["sharp", "casual"], field="random"),
    "players differs from the length": lambda: stored(lineup=["sharp", "casual"], players=3),
    "seatings goes with a lineup": lambda: stored(bots="sharp", seatings="fixed"),
    "baseline or compare, not both": lambda: stored(bots="sharp", baseline="casual", compare="all"),
    "this key is needed": lambda: gl.run({"bots": "sharp"}),
    "a file's path or its text": lambda: gl.position(3),
    "over the limit of 1 MB": lambda: gl.position("\n" * 1_000_001),
    "one bot plays on": lambda: position().asks(["sharp", "casual"]),
    "cannot hold the word 'asks'": lambda: quantum.Game(["Ann", "Bo asks"]),
    "must be text": lambda: quantum.Game(["Ann", 3]),
    "cannot hold ':'": lambda: quantum.Game(["Ann", "Bo:"]),
    "would start a comment": lambda: quantum.Game(["Ann", "Bo # two"]),
    "a number or a list of names": lambda: quantum.Game("Ann"),
    "no move to undo": lambda: quantum.Game(2).undo(),
    "must ask first": lambda: quantum.Game(2).answer(True),
    "rules must be text": lambda: quantum.Game(2, 3),
    "has no rules 'pairs'": lambda: quantum.Game(2, "pairs"),
    "must be true or false": lambda: quantum.Game(2, "standard(ask_empty_hands=3)"),
    "tables of 2 or 3, not 4": lambda: quantum_match("best_response", players=4),
    "cannot be set up": lambda: quantum_match(lambda view: view),
    "failed to start": lambda: quantum_match(lambda: 1 / 0),
    "is not a bot: a quantum bot": lambda: quantum_match(lambda: 3),
    r"call reset\(\) before step": lambda: env.BatchEnv(2).step(np.zeros(2, int)),
    "render_mode must be": lambda: env.env(render_mode="human"),
}
FAULTS = {
    "ranks run from 0": lambda: gl.match(gl.per_game(lambda view: (1, 13)), **QUICK),
    "ZeroDivisionError": lambda: gl.match(gl.per_game(lambda view: 1 / 0), **QUICK),
    "not an array": lambda: gl.match(lambda view: [[1], [1, 2]], **QUICK),
    r"expected \(games, actions\)": lambda: gl.match(env.as_bot(lambda seen: seen), **QUICK),
    "an ask must be two whole numbers": lambda: quantum_match(quantum_bot(ask="kings")),
    r"so \(1, 9\) is no ask": lambda: quantum_match(quantum_bot(ask=(1, 9))),
    "an answer must be True or False": lambda: quantum_match(quantum_bot(answer="maybe")),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_a_mistake_in_a_call(words):
    with pytest.raises(gl.UsageError, match=words):
        MISTAKES[words]()


@pytest.mark.parametrize("words", FAULTS)
def test_a_fault_in_a_bot(words):
    with pytest.raises(gl.BotError, match=words):
        FAULTS[words]()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("match sharp --deals many", "expected a whole number, not 'many'"),
        ("match sharp --players two", "players must be a whole number, not 'two'"),
        ("match broken.py", "failed to load"),
        ("replay", "name a bot or a results folder"),
        ("replay random --game quantum --html game.html", "--html is for classic games only"),
        ("run one.toml other/one.toml", "two configs have the name 'one'"),
        ("run one.toml --out game.txt", "a file is in the way"),
        ("play --date soon", "--date must be a day"),
        ("play --daily --seed 1", "the daily deal has standard rules"),
        ("play sharp casual --players 4", "do not make 4 players"),
        ("quantum solve", "give --players"),
        ("quantum solve game.txt --players 3", "has 2 players, but --players is 3"),
    ],
)
def test_a_mistake_in_a_command(cli, write, command, words):
    write("broken.py", "1 / 0")
    write("game.txt", GAME)
    for config in "one.toml", "other/one.toml":
        write(config, 'bots = "sharp"')
    ran = cli(*shlex.split(command))
    assert (ran.code, ran.out) == (2, "")
    assert words in ran.err

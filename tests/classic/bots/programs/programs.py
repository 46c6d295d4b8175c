"""Programs for the tests. They are in Python, so that they run wherever the tests do."""

import json
import shlex
import sys
import textwrap
from pathlib import Path

import psutil

from gofish_lab.base.specs import Spec

PYTHON = f"{shlex.quote(sys.executable)} -IS"

_MAIN = """
import json, os, sys, time

def best(view, knowledge):
    worth = [knowledge[target][rank] for target, rank in view["asks"]]
    return [ask for ask, each in zip(view["asks"], worth) if each == max(worth)]

def sharp(view):
    return best(view, view["knowledge"])

{body}

open(f"{{os.getpid()}}.pid", "w").close()
for line in sys.stdin:
    print(json.dumps(choose(json.loads(line))), flush=True)
"""

SHARP = "choose = sharp"

# It adds each line to the file that its parameter `log` names.
SPY = """
    def choose(view):
        global log
        log = view.get("parameters", {}).get("log") or log
        with open(log, "a") as file:
            print(json.dumps(view), file=file)
        return sharp(view)
"""

# It plays as Sharp does from the events alone, and keeps one game's notes in globals.
GLOBALS = """
    def choose(view):
        global known
        if view["first"]:
            known = [[0] * 13 for _ in range(view["players"])]
        for event in view["events"]:
            player, rank = event["player"], event["rank"]
            if event["kind"] == "ask":
                known[player][rank] = 1
                known[event["target"]][rank] = -1
            elif event["kind"] == "draw":
                known[player] = [max(fact, 0) for fact in known[player]]
            else:
                known[player][rank] = -1
        return best(view, known)
"""

# It trusts what it knows by its parameter `trust`, which it keeps for each game.
WEIGHTED = """
    notes = {}

    def choose(view):
        if view["first"]:
            notes[view["game"]] = view["parameters"]["trust"]
        trust = notes[view["game"]]
        scores = [[trust * fact + held / 2 for fact, held in zip(facts, view["hand"])]
                  for facts in view["knowledge"]]
        return best(view, scores)
"""


def source_of(body):
    return _MAIN.format(body=textwrap.dedent(body))


def program(body, file="bot.py", **keys):
    """Save a program whose `choose` is in `body`, and return its spec."""
    Path(file).write_text(source_of(body), encoding="utf-8")
    return str(Spec("program", {"command": f"{PYTHON} {Path(file).name}", **keys}))


def lines_sent(log):
    return [json.loads(line) for line in Path(log).read_text().splitlines()]


def started_pids(folder="."):
    return [int(path.stem) for path in Path(folder).glob("*.pid")]


def still_running(folder="."):
    def is_running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_running, started_pids(folder)))

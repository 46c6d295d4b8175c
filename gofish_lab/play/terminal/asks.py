"""Reading an ask as a person types it."""

import re

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.wording.words import RANK_OF

_FILLERS = {"ask", "for", "any", "player"}


def read_ask(line: str, players: int) -> tuple[int, int]:
    """Read `2 q` as (seat, rank). The person is player 1, so player 2 is seat 1."""
    words = [w for w in re.findall(r"[^\s,.:?!]+", line.lower()) if w not in _FILLERS]
    if len(words) == 1 and players == 2 and words[0] in RANK_OF:
        words.insert(0, "2")
    elif len(words) == 1 and words[0] not in RANK_OF and words[0][1:] in RANK_OF:
        words = [words[0][0], words[0][1:]]
    if len(words) != 2 or not re.fullmatch(r"p?[0-9]{1,3}", words[0]):
        wanted = "a rank, such as 'q'" if players == 2 else "a player and a rank, such as '2 q'"
        raise UsageError(f"Type {wanted}, or 'help'.")
    number = int(words[0].lstrip("p"))
    if number == 1:
        raise UsageError("You are player 1, and cannot ask yourself.")
    if not 1 < number <= players:
        raise UsageError(f"There is no player {number}; the table seats {players}.")
    if words[1] not in RANK_OF:
        raise UsageError(f"'{words[1][:20]}' is not a rank; they are {' '.join(RANK_NAMES)}.")
    return number - 1, RANK_OF[words[1]]

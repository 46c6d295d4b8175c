"""The referee's findings, as lines of text and as rows of data."""

from collections.abc import Sequence
from typing import NamedTuple

from gofish_lab.base.columns import aligned
from gofish_lab.base.text import counted, listed
from gofish_lab.quantum.engine.rules import CARDS, MAX_TURNS
from gofish_lab.quantum.refereeing.game import Game, log_of, stages, status_of
from gofish_lab.quantum.refereeing.names import ANSWERS
from gofish_lab.quantum.refereeing.status import Status


def last_move(game: Game) -> str:
    """Return the latest ask or answer, in words."""
    last, players = log_of(game).last, game.players
    if last.answer is None:
        return f"{players[last.asker]} asks {players[last.target]} for {last.name}"
    return f"{players[last.target]} answers {ANSWERS[last.answer]}"


def panel(status: Status) -> list[str]:
    """Return lines that show each player's number of cards, and their range for each suit."""
    unnamed = status.unnamed
    heads = list(next(iter(status.min.values())))
    if unnamed.suits:
        heads.append("(unnamed)" if unnamed.suits == 1 else f"(each of {unnamed.suits} unnamed)")
    rows: list[list[object]] = [["", "cards", *heads]]
    for player, cards in status.hand_sizes.items():
        spans = [
            str(low) if low == high else f"{low}-{high}" for _, low, high in status.ranges(player)
        ]
        rows.append([player, cards, *spans])
    worlds = [] if status.worlds is None else [f"{counted(status.worlds, 'world')} left."]
    return [f"    {line}" for line in aligned(rows) + worlds]


def options(status: Status) -> str:
    """Return the legal moves, in words."""
    mover = status.mover
    if status.forced_answer:
        return f"{mover} must answer {status.forced_answer}: it is forced."
    if status.legal_answers:
        return f"{mover} may answer yes or no."
    targets = dict.fromkeys(ask.target for ask in status.legal_asks)
    suits = dict.fromkeys(ask.suit or "a new suit" for ask in status.legal_asks)
    return f"{mover} may ask {listed(targets, 'or')} for {listed(suits, 'or')}."


def outcome(status: Status) -> list[str]:
    """Return lines that say how a finished game ended."""
    winner, turn = status.winner, status.turn
    if status.paradox:
        reasons = (f"    {reason}" for reason in status.paradox.reasons)
        return [status.paradox.headline, *reasons, "Everybody loses."]
    if status.reason == "draw":
        return [f"The game is a draw, having reached {MAX_TURNS} turns."]
    if status.reason == "collapse":
        return [f"{winner} wins by collapse in turn {turn}: only one world is left."]
    suit = next(suit for suit, low, _ in status.ranges(str(winner)) if low == CARDS)
    cards = suit or "cards of the unnamed suit"
    return [f"{winner} wins by four in turn {turn}, with all the {cards}."]


class Finding(NamedTuple):
    turn: int
    move: str | None  # None at the opening
    status: Status


def findings_of(game: Game) -> list[Finding]:
    """Return the referee's findings at the opening, and after each move."""
    start, *later = stages(game)
    rest = [Finding(log_of(then).last.turn, last_move(then), status_of(then)) for then in later]
    return [Finding(start.turn, None, status_of(start)), *rest]


def finding_dicts(findings: Sequence[Finding]) -> list[dict[str, object]]:
    """Return the findings after each move as dicts, for the `steps` of the JSON."""
    return [{"move": move, **status.as_dict(), "turn": turn} for turn, move, status in findings[1:]]


def story(game: Game, findings: Sequence[Finding]) -> list[str]:
    """Return lines that tell the whole game: each move, what it determined and what may follow."""
    lines = [f"Players: {', '.join(game.players)}. Rules: {game.rules}."]
    start, *moves = findings
    if not moves:
        return [*lines, *panel(start.status), options(start.status)]
    for turn, move, status in moves:
        lines += ["", f"Turn {turn}: {move}."]
        lines += [] if status.paradox else panel(status)
        lines += ["", *outcome(status)] if status.reason else [f"    {options(status)}"]
    return lines


def bound_rows(findings: Sequence[Finding]) -> list[dict[str, object]]:
    """Return a CSV row for each finding, player and suit. The opening is `step` 0."""
    return [
        {
            "step": index,
            "turn": turn,
            "move": move,
            "player": player,
            "suit": suit,
            "min": low,
            "max": high,
            "worlds": status.worlds,
            "next": " ".join(outcome(status) if status.reason else [options(status)]),
            "reason": status.reason,
            "winner": status.winner,
        }
        for index, (turn, move, status) in enumerate(findings)
        for player in status.hand_sizes
        for suit, low, high in status.ranges(player)
    ]

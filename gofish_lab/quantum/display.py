"""The referee's and the solver's findings, as lines of text and as rows of data."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.cells import cell_len

from gofish_lab.base.text import counted, listed, printable
from gofish_lab.quantum.game import Game
from gofish_lab.quantum.names import ANSWERS
from gofish_lab.quantum.rules import CARDS, MAX_TURNS

Row = dict[str, Any]


def grid(rows: Sequence[Sequence[object]]) -> list[str]:
    """Lay out cells in columns."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    padded = (
        [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in cells
    )
    return ["  ".join(row).rstrip() for row in padded]


def last_move(game: Game) -> str:
    """The latest ask or answer, in words."""
    said = game._moves[-1].said
    if said.answer is None:
        return f"{game.players[said.asker]} asks {game.players[said.target]} for {said.name}"
    return f"{game.players[said.target]} answers {ANSWERS[said.answer]}"


def panel(status: Row) -> list[str]:
    """What is determined: each player's cards, and their range for each suit."""
    unnamed = status["unnamed"]
    heads = list(next(iter(status["min"].values())))
    if unnamed["suits"]:
        heads.append(
            "(unnamed)" if unnamed["suits"] == 1 else f"(each of {unnamed['suits']} unnamed)"
        )
    rows: list[list[object]] = [["", "cards", *heads]]
    for player, cards in status["hand_sizes"].items():
        spans = [
            str(low) if low == high else f"{low}-{high}" for _, low, high in _spans(status, player)
        ]
        rows.append([player, cards, *spans])
    worlds = [] if status["worlds"] is None else [f"{counted(status['worlds'], 'world')} left."]
    return [f"    {line}" for line in grid(rows) + worlds]


def options(status: Row) -> str:
    """The legal moves, in words."""
    mover = status["mover"]
    if status["forced_answer"]:
        return f"{mover} must answer {status['forced_answer']}: it is forced."
    if status["legal_answers"]:
        return f"{mover} may answer yes or no."
    targets = dict.fromkeys(ask["target"] for ask in status["legal_asks"])
    suits = dict.fromkeys(ask["suit"] or "a new suit" for ask in status["legal_asks"])
    return f"{mover} may ask {listed(targets, 'or')} for {listed(suits, 'or')}."


def outcome(status: Row) -> list[str]:
    """How a finished game ended."""
    winner, turn = status["winner"], status["turn"]
    if status["reason"] == "paradox":
        headline, *facts = status["paradox"].split("\n")
        return [headline, *(f"    {fact}" for fact in facts), "Everybody loses."]
    if status["reason"] == "draw":
        return [f"The game is a draw, having reached {MAX_TURNS} turns."]
    if status["reason"] == "collapse":
        return [f"{winner} wins by collapse in turn {turn}: only one world is left."]
    suit = next(suit for suit, low, _ in _spans(status, winner) if low == CARDS)
    return [
        f"{winner} wins by four in turn {turn}, with all the {suit or 'cards of the unnamed suit'}."
    ]


def steps(game: Game) -> list[Row]:
    """The referee's findings after each move."""
    return [
        {"move": last_move(then), **then.status(), "turn": then._moves[-1].said.turn}
        for then in game._replay()
    ]


def story(game: Game) -> list[str]:
    """The whole game for reading: each move, what it determined and what may follow."""
    lines = [f"Players: {', '.join(game.players)}. Rules: {game.rules}."]
    if not game._moves:
        return [*lines, *panel(game.status()), options(game.status())]
    for status in steps(game):
        lines += ["", f"Turn {status['turn']}: {status['move']}."]
        lines += [] if status["reason"] == "paradox" else panel(status)
        lines += ["", *outcome(status)] if status["reason"] else [f"    {options(status)}"]
    return lines


def bound_rows(game: Game) -> list[Row]:
    """One row for each step, player and suit. Step 0 is the opening."""
    start = {"move": None, **Game(game.players, game.rules).status()}
    return [
        {
            "step": number,
            "turn": status["turn"],
            "move": status["move"],
            "player": player,
            "suit": suit,
            "min": low,
            "max": high,
            "worlds": status["worlds"],
            "next": " ".join(outcome(status) if status["reason"] else [options(status)]),
            "reason": status["reason"],
            "winner": status["winner"],
        }
        for number, status in enumerate([start, *steps(game)])
        for player in game.players
        for suit, low, high in _spans(status, player)
    ]


def seat_rows(solved: Row) -> list[Row]:
    """One row for each seat of a solution's summary."""
    return [
        {"seat": seat}
        | {key: value[seat] if isinstance(value, tuple) else value for key, value in solved.items()}
        for seat in range(solved["players"])
    ]


def solution_lines(solved: Row) -> list[str]:
    rows: list[list[object]] = [["seat", "can force a win", "can avoid losing", "wins at random"]]
    for row in seat_rows(solved):
        forces = ANSWERS[row["can_force_win"]], ANSWERS[row["can_avoid_loss"]]
        rows.append([row["seat"], *forces, f"{row['random_win_probability']:.10f}"])
    return [
        f"Quantum Go Fish for {solved['players']} players, under {solved['rules']} rules.",
        f"{solved['states']:,} states; the asker can force a win in {solved['asker_wins']:,}.",
        f"Random play lasts {solved['random_mean_turns']:.8f} turns on average.",
        "",
        *grid(rows),
        "Seat 0 asks first. To force is to succeed against all the others together.",
    ]


def rating_lines(moves: Sequence[Row]) -> list[str]:
    rows: list[list[object]] = [["turn", "move", "rating", "leaves", "better"]]
    blunders = []
    for row in moves:
        move = f"{row['player']} {row['move']}"
        better = f"{row['best_move']}: {row['best_prospect']}, {row['best_chance']:.2%}"
        leaves = f"{row['prospect']}, {row['chance']:.2%}"
        is_best = row["rating"] in ("best", "forced")
        rows.append([row["turn"], move, row["rating"], leaves, "" if is_best else better])
        if row["rating"] == "blunder":
            is_paradox = row["prospect"] == "paradox"
            cost = "makes a paradox" if is_paradox else f"gives up a forced {row['best_prospect']}"
            blunders.append(f"Blunder in turn {row['turn']}: {move}, which {cost}.")
    key = "A move leaves what its maker can force, and their chance if all play on at random."
    return [*grid(rows), key, "", *(blunders or ["No blunders."])]


def _spans(status: Row, player: str) -> Iterator[tuple[str | None, int, int]]:
    """A player's (suit, least, most) for each named suit, then for any unnamed one."""
    for suit, low in status["min"][player].items():
        yield suit, low, status["max"][player][suit]
    if status["unnamed"]["suits"]:
        yield None, status["unnamed"]["min"][player], status["unnamed"]["max"][player]

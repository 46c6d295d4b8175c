"""The solver's findings, as lines of text and as rows of data."""

from collections.abc import Sequence

from gofish_lab.base.columns import aligned
from gofish_lab.quantum.refereeing.names import ANSWERS
from gofish_lab.quantum.refereeing.rating import RatedMove
from gofish_lab.quantum.solver.values import Solution, summary


def seat_rows(solution: Solution) -> list[dict[str, object]]:
    """Return a solution as a CSV row for each seat."""
    facts = summary(solution).items()
    return [
        {"seat": seat} | {key: v[seat] if isinstance(v, tuple) else v for key, v in facts}
        for seat in range(solution.players)
    ]


def solution_lines(solved: Solution) -> list[str]:
    """Return lines that sum up a solution, with a table of the seats."""
    rows: list[list[object]] = [["seat", "can force a win", "can avoid losing", "wins at random"]]
    for seat, chance in enumerate(solved.random_win_probability):
        forces = ANSWERS[solved.can_force_win[seat]], ANSWERS[solved.can_avoid_loss[seat]]
        rows.append([seat, *forces, f"{chance:.10f}"])
    return [
        f"Quantum Go Fish for {solved.players} players, under {solved.rules} rules.",
        f"{solved.states:,} states; the asker can force a win in {solved.asker_wins:,}.",
        f"Random play lasts {solved.random_mean_turns:.8f} turns on average.",
        "",
        *aligned(rows),
        "Seat 0 asks first. To force is to succeed against all the others together.",
    ]


def rating_lines(moves: Sequence[RatedMove]) -> list[str]:
    """Return a table of rated moves as lines, and then a line for each blunder."""
    rows: list[list[object]] = [["turn", "move", "rating", "leaves", "better"]]
    blunders = []
    for rated in moves:
        move = f"{rated.player} {rated.move}"
        better = f"{rated.best_move}: {rated.best_prospect}, {rated.best_chance:.2%}"
        leaves = f"{rated.prospect}, {rated.chance:.2%}"
        is_best = rated.rating in ("best", "forced")
        rows.append([rated.turn, move, rated.rating, leaves, "" if is_best else better])
        if rated.rating == "blunder":
            is_paradox = rated.prospect == "paradox"
            cost = "makes a paradox" if is_paradox else f"gives up a forced {rated.best_prospect}"
            blunders.append(f"Blunder in turn {rated.turn}: {move}, which {cost}.")
    key = "A move leaves what its maker can force, and their chance if all play on at random."
    return [*aligned(rows), key, "", *(blunders or ["No blunders."])]

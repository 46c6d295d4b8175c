"""Checks that a bot keeps to the protocol, on which every estimate rests."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gofish_lab.base.columns import aligned
from gofish_lab.base.errors import UsageError
from gofish_lab.base.outcomes import STALL_WARNING, STALLED
from gofish_lab.classic.bots.ahead import asks_made
from gofish_lab.classic.bots.kept import KeptGames
from gofish_lab.classic.bots.programs.code import ProgramCode
from gofish_lab.classic.bots.programs.running import end_programs
from gofish_lab.classic.bots.protocol import Bot, through_views
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import batch_size, seat
from gofish_lab.classic.engine.rules import MAX_ASKS, Rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.loading.finding import forgive_changes

_DEALS = np.arange(200)


class Check(NamedTuple):
    check: str
    status: str  # ok, warn or FAIL
    detail: str


def as_text(checks: Sequence[Check]) -> str:
    """Return a line for each check, with its status, its name and what it found."""
    labels = aligned([[check.status, check.check, "|"] for check in checks])
    return "\n".join(label[:-1] + check.detail for label, check in zip(labels, checks, strict=True))


def run_checks(bot: Bot, rules: Rules, sizes: Sequence[int]) -> list[Check]:
    """Put a bot through every check, at each of some table sizes. A fault raises `BotError`."""
    if not sizes:
        raise UsageError("players must not be empty")
    for size in sizes:
        rules.check(size)
        bot.check(rules, size)
    try:
        return list(_checks(through_views(bot), rules, [int(size) for size in sizes]))
    finally:
        if bot.code:
            end_programs([bot.code.identity])


def _checks(bot: Bot, rules: Rules, sizes: Sequence[int]) -> Iterator[Check]:
    """Play a bot against `random` and itself, and yield each check as it is made."""
    reference = resolve_bot("random", Path())
    lineups = [[reference] * (size - 1) + [bot] for size in sizes]
    if bot.is_costly:
        yield from _one_game_each(bot, lineups, rules)
        return

    def logs(deals: np.ndarray) -> np.ndarray:
        played = (_play(seats, rules, deals) for seats in lineups)
        return np.stack([np.vstack([each.logs for each in batches]) for batches in played])

    whole = logs(_DEALS)
    yield Check("output", "ok", "a usable ask in every position")

    started = time.perf_counter()
    repeats = np.array_equal(whole, logs(_DEALS))
    speed = len(sizes) * len(_DEALS) / (time.perf_counter() - started)
    is_program = isinstance(bot.code, ProgramCode)
    source = "each line's random" if is_program else "view.random"
    cure = f"the same deals gave other games; take random numbers from {source}"
    yield _judged("determinism", repeats, "the same deals give the same games", cure)

    if repeats:
        parts = _DEALS[::-1], _DEALS[3:40:2], _DEALS[5:6]
        is_alone = all(np.array_equal(whole[:, part], logs(part)) for part in parts)
        cure = "a game's asks depend on the other games in its batch, or on their order"
        if is_program:
            cure += "; keep notes under each line's game, or give concurrency=1"
        yield _judged("independence", is_alone, "batch size and order change nothing", cure)

    against, among = (
        max(_stall_rate(_play(seats, rules, _DEALS)) for seats in group)
        for group in (lineups, [[bot] * size for size in sizes])
    )
    status = "FAIL" if against > STALL_WARNING else "warn" if among > STALL_WARNING else "ok"
    rates = f"{against:.0%} of games against random, {among:.0%} against itself"
    yield Check("stalls", status, f"{rates}, reach {MAX_ASKS:,} asks")
    yield Check("speed", "ok", f"{speed:,.0f} games a second on one core, in small batches")


def _one_game_each(bot: Bot, lineups: Sequence[Sequence[Bot]], rules: Rules) -> Iterator[Check]:
    """Yield the one check that a costly bot gets. Its games are kept, as a match's would be."""
    for chairs in lineups:
        seating = len(chairs) - 1
        kept = KeptGames(chairs, rules, 0, seating)
        if 0 not in kept.read():
            kept.add(0, asks_made(seat(chairs, rules, 0, [0], seating).play(), 0))
    if bot.code and bot.code.spec is None:
        forgive_changes(bot.code)
    yield Check("output", "ok", "a usable ask in every position of one game at each table size")
    yield Check("others", "warn", "left out, as the bot is costly")


def _judged(name: str, passed: bool, good: str, bad: str) -> Check:
    """Return a check that passed with the detail `good`, or else failed with `bad`."""
    return Check(name, "ok", good) if passed else Check(name, "FAIL", bad)


def _play(chairs: Sequence[Bot], rules: Rules, deals: np.ndarray) -> list[Tables]:
    """Play some deals of seed 0 to the end, in as few batches as these bots allow."""
    size = batch_size(chairs)
    starts = range(0, len(deals), size)
    return [seat(chairs, rules, 0, deals[start : start + size]).play() for start in starts]


def _stall_rate(batches: Sequence[Tables]) -> float:
    """Return the fraction of some finished games that stalled."""
    return float(np.mean(np.hstack([each.outcomes().ending for each in batches]) == STALLED))

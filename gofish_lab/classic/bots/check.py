"""Checks that a bot keeps to the protocol, on which every estimate rests."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gofish_lab.base.columns import aligned
from gofish_lab.base.errors import BotError, UsageError
from gofish_lab.base.outcomes import STALL_WARNING, STALLED
from gofish_lab.classic.bots.protocol import Bot, through_views
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import MAX_ASKS, Rules
from gofish_lab.classic.engine.tables import Tables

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
    """Put a bot through every check, at each of some table sizes."""
    if not sizes:
        raise UsageError("players must not be empty")
    try:
        for size in sizes:
            rules.check(size)
            bot.check(rules, size)
        return list(_checks(through_views(bot), rules, [int(size) for size in sizes]))
    except BotError as error:
        return [Check("output", "FAIL", str(error))]


def _checks(bot: Bot, rules: Rules, sizes: Sequence[int]) -> Iterator[Check]:
    """Play a bot against `random` and itself, and yield each check as it is made."""
    reference = resolve_bot("random", Path())
    lineups = [[reference] * (size - 1) + [bot] for size in sizes]

    def logs(deals: np.ndarray) -> np.ndarray:
        return np.stack([_play(seats, rules, deals).logs for seats in lineups])

    whole = logs(_DEALS)
    yield Check("output", "ok", "a usable ask in every position")

    started = time.perf_counter()
    repeats = np.array_equal(whole, logs(_DEALS))
    speed = len(sizes) * len(_DEALS) / (time.perf_counter() - started)
    cure = "the same deals gave other games; take random numbers from view.random"
    yield _judged("determinism", repeats, "the same deals give the same games", cure)

    if repeats:
        parts = _DEALS[::-1], _DEALS[3:40:2], _DEALS[5:6]
        is_alone = all(np.array_equal(whole[:, part], logs(part)) for part in parts)
        cure = "a game's asks depend on the other games in its batch, or on their order"
        yield _judged("independence", is_alone, "batch size and order change nothing", cure)

    against, among = (
        max(
            float(np.mean(_play(seats, rules, _DEALS).outcomes().ending == STALLED))
            for seats in group
        )
        for group in (lineups, [[bot] * size for size in sizes])
    )
    status = "FAIL" if against > STALL_WARNING else "warn" if among > STALL_WARNING else "ok"
    rates = f"{against:.0%} of games against random, {among:.0%} against itself"
    yield Check("stalls", status, f"{rates}, reach {MAX_ASKS:,} asks")
    yield Check("speed", "ok", f"{speed:,.0f} games a second on one core, in small batches")


def _judged(name: str, passed: bool, good: str, bad: str) -> Check:
    """Return a check that passed with the detail `good`, or else failed with `bad`."""
    return Check(name, "ok", good) if passed else Check(name, "FAIL", bad)


def _play(chairs: Sequence[Bot], rules: Rules, deals: np.ndarray) -> Tables:
    """Play some deals of seed 0 to the end, with these bots in the chairs."""
    return seat(chairs, rules, 0, deals).play()

"""Playing the games of slow and costly bots ahead of whatever wants them.

Each such game is played on its own, and leaves its asks. The bots are then given those as their
`scripts`, so that sums, measures and rows come from the usual loop, which calls none of them.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.progress import show_status
from gofish_lab.classic.bots.kept import KeptGames
from gofish_lab.classic.bots.overlapping import Decide, overlapping
from gofish_lab.classic.bots.programs.code import ProgramCode
from gofish_lab.classic.bots.protocol import Bot, GameAsks, is_slow
from gofish_lab.classic.bots.seated import SeatedBots, batch_size, seat
from gofish_lab.classic.engine.events import ASK, decode
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.engine.tables import Tables

_GAMES_A_THREAD = 16  # at least, in one call, since threads stand idle as the last games end


class _Batch(NamedTuple):
    """Games that are played in lockstep. As a rule there is just one."""

    chairs: Sequence[Bot]
    seating: int
    deals: list[int]
    kept: KeptGames | None


def with_scripts(
    bots: Sequence[Bot], seatings: NDArray[np.integer], rules: Rules, seed: int, deals: range
) -> Sequence[Bot]:
    """Play each game that has a slow bot, unless it is kept, and return bots that repeat them."""
    if not any(map(is_slow, bots)):
        return bots
    scripts: dict[tuple[int, int], GameAsks] = {}
    lineups = [[bots[index] for index in order] for order in seatings]
    batches = _unplayed(lineups, rules, seed, deals, scripts)
    with contextlib.ExitStack() as stack:
        if batches and (kept := _first_kept(lineups, rules, seed)):
            stack.enter_context(kept.locked())
            batches = _unplayed(lineups, rules, seed, deals, scripts)  # less another run's
        play = partial(_play, rules, seed, scripts)
        if (threads := _threads([bots[index] for index in np.unique(seatings)])) > 1:
            finished = overlapping(play, batches, threads)
        else:
            finished = (play(batch, SeatedBots.decide) for batch in batches)
        for count, _ in enumerate(stack.enter_context(contextlib.closing(finished)), 1):
            show_status(f"{count / len(batches):.0%} of this round")
    show_status("")
    return [replace(bot, scripts=scripts, most_games=None) if is_slow(bot) else bot for bot in bots]


def _first_kept(lineups: Sequence[Sequence[Bot]], rules: Rules, seed: int) -> KeptGames | None:
    """Return the kept games of the first seating that has any, whose lock stands for them all."""
    for seating, chairs in enumerate(lineups):
        if any(bot.is_costly for bot in chairs):
            return KeptGames(chairs, rules, seed, seating)
    return None


def _unplayed(
    lineups: Sequence[Sequence[Bot]],
    rules: Rules,
    seed: int,
    deals: range,
    scripts: dict[tuple[int, int], GameAsks],
) -> list[_Batch]:
    """Add the kept games to `scripts`, and return those with a slow bot that it still lacks."""
    batches = []
    for seating, chairs in enumerate(lineups):
        if not any(map(is_slow, chairs)):
            continue
        kept = None
        if any(bot.is_costly for bot in chairs):
            kept = KeptGames(chairs, rules, seed, seating)
            scripts |= {(seating, deal): game.asks for deal, game in kept.read().items()}
        missing = [deal for deal in deals if (seating, deal) not in scripts]
        if kept and missing:
            kept.append([])  # A file that cannot be written must fail before any call.
        size = batch_size(chairs) if any(map(_is_costly_program, chairs)) else 1
        for start in range(0, len(missing), size):
            batches.append(_Batch(chairs, seating, missing[start : start + size], kept))
    return sorted(batches, key=lambda batch: batch.deals[0])  # So that a stop leaves whole deals.


def least_deals(bots: Sequence[Bot], seatings: int) -> int:
    """Return the fewest deals in one call of `with_scripts` that keep these bots busy."""
    if any(map(_is_costly_program, bots)):
        return batch_size(bots)
    threads = _threads(bots)
    return -(-_GAMES_A_THREAD * threads // seatings) if threads > 1 else 1


def asks_made(tables: Tables, game: int) -> GameAsks:
    """Return the target's chair and the rank of each ask so far in one game."""
    words = tables.log.words[: tables.field("events")[game], game].tolist()
    return [(target, rank) for kind, _, target, rank, *_ in map(decode, words) if kind == ASK]


def _threads(bots: Sequence[Bot]) -> int:
    """Return how many games to play at once, each on a thread.

    A program would get a process for each thread, so a costly one plays its games in lockstep.
    """
    if any(map(_is_costly_program, bots)):
        return 1
    return max(bot.concurrency or 1 for bot in bots)


def _is_costly_program(bot: Bot) -> bool:
    return bot.is_costly and isinstance(bot.code, ProgramCode)


def _play(
    rules: Rules,
    seed: int,
    scripts: dict[tuple[int, int], GameAsks],
    batch: _Batch,
    decide: Decide,
) -> None:
    """Play a batch, and add each game to `scripts`, and to any kept ones, as soon as it ends."""
    seated = seat(batch.chairs, rules, seed, batch.deals, batch.seating)
    tables = seated.tables
    while True:
        for game in np.flatnonzero(tables.mover < 0).tolist():
            deal = batch.deals[game]
            if (batch.seating, deal) not in scripts:
                asks = asks_made(tables, game)
                scripts[batch.seating, deal] = asks
                if batch.kept:
                    batch.kept.add(deal, asks)
        if (next_asks := decide(seated)) is None:
            return
        tables.step(next_asks)

"""The border between tables and bots. No other code that serves a view reads hidden cards."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.classic.engine.rules import CARDS, Ints, KernelRules, seats
from gofish_lab.classic.engine.state import card_at
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.knowledge.draws import DRAWERS, Drawers, own_draws
from gofish_lab.classic.knowledge.info_state import INFO, InfoState, InfoStates
from gofish_lab.classic.views.batched import Batch, View
from gofish_lab.simd.calls import assume, short_loop
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, popcount, where, which_lanes
from gofish_lab.simd.packs import Pack, Packs, lane, pack
from gofish_lab.simd.sets import has, take_lowest


class Border:
    """Makes views of some tables, from a copy of what a chair may see and from the public log."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        draws = partial(_draws, tables, np.zeros(tables.games, DRAWERS))
        start = first_index(tables.seed, tables.deals[0], tables.games)
        self._batch = Batch(
            tables.rules, tables.players, tables.games, start, tables.log.words, draws
        )

    def view(self, games: ArrayLike | None = None, chairs: ArrayLike | None = None) -> View:
        """Return what some chairs see in some games: by default the movers, in every game."""
        tables = self._tables
        rows = np.arange(tables.games)[slice(None) if games is None else np.asarray(games)]
        infos = np.zeros(len(rows), INFO)
        infos["row"], infos["chair"] = rows, tables.mover[rows] if chairs is None else chairs
        if ((infos["chair"] < 0) | (infos["chair"] >= tables.players)).any():
            raise ValueError("no such chair; a finished game has no mover")
        _look_all(tables.packs, tables.setup, infos)
        return View(self._batch, infos)

    def view_to_ask(self, chair: int, among: Packs | None = None) -> View:
        """Return what a chair sees in each game where it is the mover, in some packs or in all."""
        tables = self._tables
        among = np.arange(len(tables.packs)) if among is None else among
        infos = np.empty(len(among) * LANES, INFO)
        count = look_to_ask(tables.packs, among, tables.setup, chair, infos)
        return View(self._batch, infos[:count])


def first_index(seed: int, deal: int, games: int) -> int:
    """Return the `view.index` of a batch's first game.

    It is pseudo-random, since in a run's first batch the indices would otherwise be the deals'
    numbers.
    """
    return hash((int(seed), int(deal))) % games


@kernel
def _look_all(tables: NDArray[np.void], rules: KernelRules, infos: InfoStates) -> None:
    """Fill in information states whose `row` and `chair` are already set."""
    for i in range(len(infos)):
        row = infos[i].row
        _look(pack(tables, row // LANES), row % LANES, rules, infos[i].chair, infos[i])


@kernel
def look_to_ask(
    tables: NDArray[np.void], among: Packs, rules: KernelRules, chair: int, infos: InfoStates
) -> int:
    """Fill in an information state for each game in which a chair is the mover, and count them."""
    count = 0
    for index in among:
        t = pack(tables, index)
        games = which_lanes(has(t.mover, chair))
        while games:
            game, games = take_lowest(games)
            _look(t, game, rules, chair, infos[count])
            infos[count].row = index * LANES + game
            count += 1
    return count


@inline
def _look(t: Pack, game: int, rules: KernelRules, chair: int, info: InfoState) -> None:
    """Copy all that a chair may see of one game of a pack into an information state."""
    players = rules.players
    info.chair, info.players = chair, players
    info.book_size, info.ranks = where(rules.pairs, 2, 4), rules.ranks
    info.ones, info.twos = lane(t.ones[chair], game), lane(t.twos[chair], game)
    info.pond, info.asks = CARDS - lane(t.drawn, game), lane(t.asks, game)
    info.turn, info.events = lane(t.turn, game), lane(t.events, game)
    info.luck, info.game_key = lane(t.luck, game), lane(t.key, game)
    info.oldest = 0
    targets = lane(t.targets, game) * (lane(t.mover, game) >> chair & 1)
    info.targets = (targets >> chair | targets << players - chair) & (1 << players) - 1
    at = chair
    for seat in seats(players):
        info.counts[seat] = popcount(lane(t.ones[at], game)) + 2 * popcount(lane(t.twos[at], game))
        info.booked[seat] = lane(t.booked[at], game)
        info.booked_twice[seat] = lane(t.booked_twice[at], game)
        info.holds[seat], info.lacks[seat] = lane(t.holds[at], game), lane(t.lacks[at], game)
        at = where(at + 1 == players, 0, at + 1)


def _draws(tables: Tables, drawers: Drawers, infos: InfoStates) -> Ints:
    """Return each viewer's own draws as (games, 52), laid out by `write_draws`."""
    draws = np.empty((len(infos), CARDS), np.int32)
    write_draws(tables.packs, tables.log.words, drawers, infos, draws)
    return draws


@kernel
def write_draws(
    tables: NDArray[np.void], log: Ints, drawers: Drawers, infos: InfoStates, out: Ints
) -> None:
    """End each row of (games, 52) with the viewer's own draws in the visible log, after -1s."""
    for i in range(len(infos)):
        game = infos[i].row
        assume(game >= 0)
        for column in range(CARDS):
            out[i, column] = -1
        positions = own_draws(log[:, game], drawers[game], infos[i])
        for column in range(CARDS - popcount(positions), CARDS):
            short_loop()
            position, positions = take_lowest(positions)
            out[i, np.uint64(column)] = card_at(tables, game, position)

"""Following one chair through a batch of games, and forking where another bot would ask otherwise.

Call V(k) the chair's result if its bot makes the first k decisions and the other bot all the rest.
A fork just before decision k + 1 gives V(k), the game itself gives the last V, and V cannot change
where the two agree. So one fork for each disagreement gives every V(k + 1) - V(k): its charge.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.memory.lanes import times_needed
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import Script, SeatedBots, off_the_record, seat
from gofish_lab.classic.engine.events import decode
from gofish_lab.classic.engine.rules import Ints, Rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.views.batched import View, batch_of, info_of

_FORKS_AT_ONCE = 4096


class Asks(NamedTuple):
    """One ask for each decision: the target's seat, counted from the asker, and the rank."""

    seat: Ints
    rank: Ints


class Decisions(NamedTuple):
    """One chair's decisions in a batch of games, by game and then in the order of play.

    Attributes
    ----------
    tables
        The games as they ended.
    script
        Every ask that was made in them.
    view
        A row for each decision. It can no longer deduce.
    chance
        The `chance` of each decision's deduction, kept from when it was made.
    asks, others
        What the chair asked, and what the other bot would have asked.
    """

    tables: Tables
    script: Script
    view: View
    chance: NDArray[np.float32]
    asks: Asks
    others: Asks

    @property
    def game(self) -> Ints:
        """The game of each decision, as its row in `tables`."""
        return info_of(self.view)["row"]

    @property
    def asks_before(self) -> Ints:
        """How many asks the whole table had made before each decision."""
        return info_of(self.view)["asks"]

    @property
    def cards_taken(self) -> Ints:
        """How many cards each decision's ask took."""
        return decode(self.tables.log.words[info_of(self.view)["events"], self.game])[4]  # type: ignore[return-value]

    def where(self, wanted: NDArray[np.bool_] | NDArray[np.intp]) -> "Decisions":
        """Return the decisions that a mask or some indices pick."""
        asks, others = (Asks(a.seat[wanted], a.rank[wanted]) for a in (self.asks, self.others))
        return self._replace(
            view=self.view[wanted], chance=self.chance[wanted], asks=asks, others=others
        )

    def disputed(self) -> "Decisions":
        """Return the decisions at which the other bot would have asked otherwise."""
        return self.where(np.any(np.not_equal(self.asks, self.others), axis=0))


def follow(
    chairs: Sequence[Bot], chair: int, other: Bot | None, rules: Rules, seed: int, deals: range
) -> Decisions:
    """Play the games of a match in which the measured bot has this chair, as `other` looks on."""
    players = len(chairs)
    tables = Tables(rules, players, seed, deals, chair, times=times_needed([*chairs, other]))
    seated = SeatedBots(tables, chairs)
    onlooker = SeatedBots(tables, [other if n == chair else None for n in range(players)])
    nothing = seated.border.view_to_ask(chair)[:0]
    script = []
    infos = [info_of(nothing)]
    chances = [nothing.deduction().chance]
    made = [np.zeros((4, 0), np.int16)]
    while (asks := seated.decide()) is not None:
        if tables.movers >> chair & 1:
            view = seated.border.view_to_ask(chair)
            infos.append(info_of(view).copy())
            chances.append(view.deduction().chance)
            with off_the_record(f"It was looking on at a game of {chairs[chair].name}."):
                others = onlooker.decide()
            made.append(np.vstack([asks, asks if others is None else others])[:, infos[-1]["row"]])
        script.append(asks[:, : tables.games])
        tables.step(asks)
    target, rank, other_target, other_rank = np.hstack(made).astype(np.int32)
    found = Decisions(
        tables,
        np.array(script, np.int16).reshape(-1, 2, tables.games),
        View(batch_of(nothing), np.concatenate(infos, dtype=infos[0].dtype)),
        np.concatenate(chances),
        Asks((target - chair) % players, rank),
        Asks((other_target - chair) % players, other_rank),
    )
    return found.where(np.argsort(found.game, kind="stable"))


def charges(
    disputed: Decisions, chairs: Sequence[Bot], chair: int, other: Bot
) -> NDArray[np.int16]:
    """Return what each disputed decision added to the chair's share, in sixtieths of a win.

    `disputed` must hold all of its games' disputed decisions.
    """
    tables, game, asks_before = disputed.tables, disputed.game, disputed.asks_before
    stand_in = [*chairs[:chair], other, *chairs[chair + 1 :]]
    before = np.zeros(len(game), np.int16)
    order = np.argsort(asks_before, kind="stable")  # Neighbours then finish their scripts together.
    for start in range(0, len(order), _FORKS_AT_ONCE):
        forks = order[start : start + _FORKS_AT_ONCE]
        script = disputed.script[: asks_before[forks[-1]]].take(game[forks], axis=2)
        is_later = np.arange(len(script))[:, None, None] >= asks_before[forks]
        seated = seat(stand_in, tables.rules, tables.seed, tables.deals[game[forks]], chair)
        with off_the_record(
            f"That game is a fork: {other.name} took over from {chairs[chair].name}."
        ):
            seated.replay(np.where(is_later, np.int16(-1), script))
            before[forks] = seated.play().outcomes().share[0, chair]
    is_last = np.diff(game, append=-1) != 0
    return np.where(is_last, tables.outcomes().share[0, chair, game], np.roll(before, -1)) - before

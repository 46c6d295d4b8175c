"""One tournament game played again, with everything about it written down."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gofish_lab.base.errors import BotError, Fault
from gofish_lab.base.outcomes import STALLED, WIN
from gofish_lab.base.progress import notify
from gofish_lab.classic.bots.kept import KeptGames
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import Script, SeatedBots, seat
from gofish_lab.classic.engine.events import ASK, DRAW, Event
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.batched import View, info_of, restricted
from gofish_lab.loading.finding import forgive_changes

Grid = list[list[int]]  # (chairs, 13)


class Recalled(NamedTuple):
    """What one chair's memory holds."""

    oldest: int  # the first event in its window
    knowledge: Grid


class Frame(NamedTuple):
    """The table between two asks."""

    events: int
    mover: int
    pond: int
    hands: Grid
    books: Grid
    knowledge: Grid
    recalled: list[Recalled]  # by chair


@dataclass(frozen=True)
class Recording:
    """One game in full. `bots` and `shares` are by chair, and `events` are as from `history`."""

    bots: list[str]
    rules: Rules
    seed: int
    deal: int
    seating: int
    deck: list[int]
    events: list[tuple[Event, int]]
    frames: list[Frame]
    missed: list[list[int]]  # For each chair, the events that it did not notice.
    shares: list[float]
    is_stalled: bool
    fault: Fault | None


def history(seated: SeatedBots) -> list[tuple[Event, int]]:
    """Return the first game's events by chair, each with the rank that it drew, or else -1."""
    tables = seated.tables
    pond = iter(tables.decks[0, tables.players * tables.setup.hand_size :].tolist())
    events = map(Event._make, np.array(seated.border.view([0], 0).log)[:, 0].T.tolist())
    return [(event, next(pond) if event.kind == DRAW else -1) for event in events]


def record(
    chairs: Sequence[Bot],
    rules: Rules,
    seed: int,
    deal: int,
    seating: int,
    deck: list[int] | None = None,
    script: Script | None = None,
) -> Recording:
    """Play one game, opening with any `script`, and record the table after each ask.

    A bot's fault ends the recording, and is kept with it.
    """
    seated, fault = seat(chairs, rules, seed, [deal], seating, deck and [deck]), None
    tables = seated.tables
    frames = [_frame(seated, chairs)]
    for asks in () if script is None else script:
        seated.replay(asks[None])
        frames.append(_frame(seated, chairs))
    try:
        while (asks := seated.decide()) is not None:
            tables.step(asks)
            frames.append(_frame(seated, chairs))
    except BotError as error:
        fault = (error.fault or Fault(str(error)))._replace(replay_hint="")
    outcomes = tables.outcomes()
    return Recording(
        *([bot.name for bot in chairs], rules, seed, deal, seating),
        deck=tables.decks[0].tolist(),
        events=history(seated),
        frames=frames,
        missed=[_missed(view, bot) for view, bot in _views(seated, chairs)],
        shares=[] if fault else (outcomes.share[0, :, 0] / WIN).tolist(),
        is_stalled=bool(outcomes.ending[0, 0] == STALLED),
        fault=fault,
    )


def record_once(
    chairs: Sequence[Bot], rules: Rules, seed: int, deal: int, seating: int
) -> Recording:
    """Record a tournament's game. One of a costly bot is read if it is kept, and else is kept."""
    if not any(bot.is_costly for bot in chairs):
        return record(chairs, rules, seed, deal, seating)
    kept = KeptGames(chairs, rules, seed, seating)
    if game := kept.read().get(deal):
        return record(game.stand_ins([bot.name for bot in chairs]), rules, seed, deal, seating)
    notify(f"This game is not among those kept in {kept.path.parent}, so it is played now.")
    recording = record(chairs, rules, seed, deal, seating)
    if not recording.fault:
        kept.add(deal, [(e.target, e.rank) for e, _ in recording.events if e.kind == ASK])
    for code in (bot.code for bot in chairs if bot.code and bot.code.spec is None):
        forgive_changes(code)
    return recording


def _frame(seated: SeatedBots, chairs: Sequence[Bot]) -> Frame:
    """Return the table as it stands, with all hands and what each bot remembers."""
    view = seated.border.view(chairs=0)
    return Frame(
        events=int(info_of(view)["events"][0]),
        mover=int(seated.tables.mover[0]),
        pond=int(view.pond[0]),
        hands=seated.tables.hands[0].tolist(),
        books=view.books[0].tolist(),
        knowledge=view.knowledge()[0].tolist(),
        recalled=[_recalled(view, bot) for view, bot in _views(seated, chairs)],
    )


def _views(seated: SeatedBots, chairs: Sequence[Bot]) -> list[tuple[View, Bot]]:
    """Return each chair's view, with its bot."""
    return [(seated.border.view(chairs=chair), bot) for chair, bot in enumerate(chairs)]


def _recalled(view: View, bot: Bot) -> Recalled:
    """Return what a bot's memory holds of a view, with the knowledge by chair."""
    view = restricted(view, bot.memory)
    by_chair = np.roll(view.knowledge()[0], view.chair[0], axis=0)
    return Recalled(int(info_of(view)["oldest"][0]), by_chair.tolist())


def _missed(view: View, bot: Bot) -> list[int]:
    """Return the index of each ask between two others that a bot did not notice."""
    is_between_others = (view.log.kind == ASK) & (view.log.player != 0) & (view.log.target != 0)
    return np.flatnonzero(is_between_others & (view.event_luck >= bot.memory.attention)).tolist()

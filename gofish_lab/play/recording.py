"""One tournament game played again, with everything about it written down."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gofish_lab.base.errors import BotError
from gofish_lab.bots.per_game import Event
from gofish_lab.bots.protocol import Bot
from gofish_lab.bots.seated import seat
from gofish_lab.engine.events import DRAW
from gofish_lab.engine.outcomes import STALLED, WIN
from gofish_lab.engine.rules import Rules
from gofish_lab.engine.tables import Tables

Grid = list[list[int]]  # (chairs, 13)


class Frame(NamedTuple):
    """The table between two asks."""

    events: int
    mover: int
    pond: int
    hands: Grid
    books: Grid
    knowledge: Grid
    recalled: list[tuple[int, Grid]]  # For each chair: its oldest event, and its knowledge.


@dataclass(frozen=True)
class Recording:
    bots: list[str]
    rules: Rules
    seed: int
    deal: int
    seating: int
    deck: list[int]
    events: list[tuple[Event, int]]
    frames: list[Frame]
    shares: list[float]
    is_stalled: bool
    fault: str | None


def history(tables: Tables) -> list[tuple[Event, int]]:
    """The first game's events by chair, each with the rank that it drew, or else -1."""
    pond = iter(tables.decks[0, tables.players * tables.setup.hand_size :].tolist())
    events = map(Event._make, np.array(tables.view([0], 0).log)[:, 0].T.tolist())
    return [(event, next(pond) if event.kind == DRAW else -1) for event in events]


def record(chairs: Sequence[Bot], rules: Rules, seed: int, deal: int, seating: int) -> Recording:
    """A bot's fault ends the recording, and is kept with it."""
    seated, fault = seat(chairs, rules, seed, [deal], seating), None
    tables = seated.tables
    frames = [_frame(tables, chairs)]
    try:
        while (asks := seated.decide()) is not None:
            tables.step(asks)
            frames.append(_frame(tables, chairs))
    except BotError as error:
        fault = str(error).partition("\nReplay it:")[0]
    outcomes = tables.outcomes()
    return Recording(
        *([bot.name for bot in chairs], rules, seed, deal, seating),
        deck=tables.decks[0].tolist(),
        events=history(tables),
        frames=frames,
        shares=[] if fault else (outcomes.share[0, :, 0] / WIN).tolist(),
        is_stalled=bool(outcomes.ending[0, 0] == STALLED),
        fault=fault,
    )


def _frame(tables: Tables, chairs: Sequence[Bot]) -> Frame:
    view = tables.view(chairs=0)
    windows = [view.window(events=bot.memory[0], turns=bot.memory[1]) for bot in chairs]
    numbers: list[Any] = [view._sight.events, tables.mover, view.pond, tables.hands, view.books]
    return Frame._make(
        [
            *(array[0].tolist() for array in (*numbers, view.knowledge())),
            [(int(part._sight.oldest[0]), part.knowledge()[0].tolist()) for part in windows],
        ]
    )

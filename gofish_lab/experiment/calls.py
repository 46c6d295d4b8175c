"""What a study will ask of its costly bots, and the work that they are spared."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import cast

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import counted
from gofish_lab.classic.arena import play_games
from gofish_lab.classic.bots.kept import KeptGames, folder_of
from gofish_lab.classic.bots.memory.bot import memory_bot
from gofish_lab.classic.bots.protocol import Bot, is_costly
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.study import Study
from gofish_lab.tournament.cell import Cell

_TRIAL_DEALS = 256


def kept_games(cell: Cell, roster: Roster) -> Iterator[tuple[int, KeptGames]]:
    """Yield the number and the kept games of each of a cell's seatings that has a costly bot."""
    bots = [cast(Bot, roster.bots[name]) for name in cell.bots]
    for seating, order in enumerate(cell.seatings if any(map(is_costly, bots)) else ()):
        chairs = [bots[index] for index in order]
        if any(bot.is_costly for bot in chairs):
            rules = cast(Rules, roster.rules[cell.rules])
            yield seating, KeptGames(chairs, rules, cell.seed, seating)


def call_notices(study: Study, roster: Roster) -> list[str]:
    """Return a sentence for each costly bot: how often a study will call it, and what is kept."""
    calls = Counter[str]()
    new = Counter[str]()
    old = Counter[str]()
    for cell in study.cells:
        if not (seatings := list(kept_games(cell, roster))):
            continue
        asks = _mean_asks(cell, roster)
        for seating, kept in seatings:
            found = sum(deal < study.deals for deal in kept.read())
            names = [cell.bots[index] for index in cell.seatings[seating]]
            for name, mean in zip(names, asks[seating], strict=True):
                calls[name] += round(mean * (study.deals - found))
            old.update(dict.fromkeys(names, found))
            new.update(dict.fromkeys(names, study.deals - found))
    notices = []
    for name in calls:
        if is_costly(bot := roster.bots[name]):
            work = _work_in_words(calls[name], new[name], study.is_sequential)
            kept_in = _kept_in_words(old[name], cast(Bot, bot))
            notices.append(f"{study.name_of(name)} is costly, and {work}. {kept_in}")
    return notices


def refuse_costly(roster: Roster, names: Iterable[str], role: str) -> None:
    """Refuse a costly bot in a `role` in which it would play many games that are not kept."""
    for name in names:
        if is_costly(roster.bots[name]):
            raise UsageError(
                f"{roster.display_names.get(name, name)} is costly, so it cannot {role}: that "
                "takes a great many calls, in games that are not kept"
            )


def _mean_asks(cell: Cell, roster: Roster) -> np.ndarray:
    """Return (seatings, players): the asks in a game, with `casual` in place of any slow bot."""
    bots = [cast(Bot, roster.bots[name]) for name in cell.bots]
    quick = [bot if bot.compiled and not bot.code else memory_bot("casual") for bot in bots]
    rules = cast(Rules, roster.rules[cell.rules])
    return play_games(quick, cell.seatings, rules, cell.seed, 0, _TRIAL_DEALS).asks.mean(axis=2)


def _work_in_words(calls: int, games: int, may_stop: bool) -> str:
    """Say about how many calls some games will take."""
    if not games:
        return "will not be called"
    rough = round(float(f"{calls:.2g}"))
    unless = ", unless the run stops early" if may_stop else ""
    return f"will be called about {rough:,} times in {counted(games, 'game')}{unless}"


def _kept_in_words(games: int, bot: Bot) -> str:
    """Say where a bot's games are kept, and how many are there already."""
    if games:
        return f"The run uses {counted(games, 'game')} already kept in {folder_of(bot)}."
    return f"Its games are kept in {folder_of(bot)}."

"""What a study will ask of its costly bots, and the work that they are spared."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import cast

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import counted, listed
from gofish_lab.classic.arena import play_games
from gofish_lab.classic.bots.kept import KeptGame, KeptGames, folder_of, headings_in, read_games
from gofish_lab.classic.bots.memory.bot import memory_bot
from gofish_lab.classic.bots.protocol import Bot, is_costly
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.study import Study
from gofish_lab.tournament.cell import Cell

Copies = Callable[[Cell, int], list[KeptGame]]  # by cell and seating

_TRIAL_DEALS = 256
_MOST_CALLS = 1_000_000  # of costly bots in one run, unless it may stop early


@dataclass
class _Outlook:
    """What a study holds in store for one bot."""

    calls: float = 0
    new_games: int = 0
    kept_games: int = 0
    changed_files: set[str] = field(default_factory=set)  # that have made other kept games useless
    has_other_version: bool = False  # Games are kept for other code, under the same names.


def kept_games(cell: Cell, roster: Roster) -> Iterator[tuple[int, KeptGames]]:
    """Yield the number and the kept games of each of a cell's seatings that has a costly bot."""
    bots = [cast(Bot, roster.bots[name]) for name in cell.bots]
    for seating, order in enumerate(cell.seatings if any(map(is_costly, bots)) else ()):
        chairs = [bots[index] for index in order]
        if any(bot.is_costly for bot in chairs):
            rules = cast(Rules, roster.rules[cell.rules])
            yield seating, KeptGames(chairs, rules, cell.seed, seating)


def call_notices(
    study: Study, roster: Roster, copies: Copies = lambda *_: [], *, is_dry_run: bool = False
) -> list[str]:
    """Say for each costly bot how often a study will call it, or refuse a study of too many calls.

    `copies` gives any further games that the run will start from. A dry run is never refused.
    """
    outlooks = _outlooks(study, roster, copies)
    notices = [
        f"{study.name_of(name)} is costly, and {_work_in_words(outlook, study.is_sequential)}. "
        + _kept_in_words(outlook, cast(Bot, roster.bots[name]))
        for name, outlook in outlooks.items()
    ]
    calls = sum(outlook.calls for outlook in outlooks.values())
    if calls <= _MOST_CALLS or study.is_sequential:
        return notices
    refusal = (
        f"{study.deals:,} deals would take about {_roughly(calls)} calls of "
        f"{listed(map(study.name_of, outlooks))}, and a run of over {_MOST_CALLS:,} costly calls "
        "is refused. Give fewer deals, such as 30; you can add more later."
    )
    if not is_dry_run:
        raise UsageError(refusal)
    return [*notices, refusal]


def _outlooks(study: Study, roster: Roster, copies: Copies) -> dict[str, _Outlook]:
    """Return what a study holds in store for each of its costly bots."""
    outlooks: dict[str, _Outlook] = defaultdict(_Outlook)
    headings = cache(headings_in)
    for cell in study.cells:
        if not (seatings := list(kept_games(cell, roster))):
            continue
        asks = _mean_asks(cell, roster)
        for seating, kept in seatings:
            games = [*read_games(kept.path), *copies(cell, seating)]
            changes = [
                (game.deal, files)
                for game, files in zip(games, kept.changed_files(games), strict=True)
                if game.deal < study.deals
            ]
            usable = {deal for deal, files in changes if not files}
            changed = {file for deal, files in changes if deal not in usable for file in files}
            is_replaced = not games and kept.heading in headings(kept.path.parent)
            names = [cell.bots[index] for index in cell.seatings[seating]]
            for name, mean in zip(names, asks[seating], strict=True):
                outlooks[name].calls += mean * (study.deals - len(usable))
            for name in set(names):
                outlooks[name].new_games += study.deals - len(usable)
                outlooks[name].kept_games += len(usable)
                outlooks[name].changed_files |= changed
                outlooks[name].has_other_version |= is_replaced
    return {name: outlook for name, outlook in outlooks.items() if is_costly(roster.bots[name])}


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


def _work_in_words(outlook: _Outlook, may_stop: bool) -> str:
    """Say about how many calls the new games will take."""
    if not outlook.new_games:
        return "will not be called"
    rough = _roughly(outlook.calls)
    unless = ", unless the run stops early" if may_stop else ""
    return f"will be called about {rough} times in {counted(outlook.new_games, 'game')}{unless}"


def _roughly(calls: float) -> str:
    """Return a number to two digits."""
    return f"{round(float(f'{calls:.2g}')):,}"


def _kept_in_words(outlook: _Outlook, bot: Bot) -> str:
    """Say where a bot's games are kept, how many of them serve, and why any others do not."""
    words = f"Its games are kept in {folder_of(bot)}."
    if outlook.kept_games:
        games = counted(outlook.kept_games, "game")
        words = f"The run uses {games} already kept in {folder_of(bot)}."
    if outlook.changed_files:
        files = listed(sorted(outlook.changed_files))
        words += f" Those from before a change to {files} are not used, unless you undo it."
    if outlook.has_other_version:
        words += " Those of another version of its code, or of an opponent's, are not used."
    return words

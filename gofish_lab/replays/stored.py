"""Finding a game of stored results, and the very bots that played it."""

from collections.abc import Sequence
from dataclasses import replace

from gofish_lab.base.columns import aligned
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.progress import logger
from gofish_lab.base.specs import Spec
from gofish_lab.base.text import one_of
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.bots.protocol import is_costly
from gofish_lab.experiment.changes import changed_sums
from gofish_lab.experiment.roster import Roster
from gofish_lab.replays.tournament_game import TournamentGame
from gofish_lab.store.entries import entries
from gofish_lab.store.kept_copies import copied_games
from gofish_lab.store.manifest import files_key
from gofish_lab.store.reading import Stored
from gofish_lab.tournament.arenas import AnyBot, AnyRules, arena
from gofish_lab.tournament.cell import Cell

_MOST_LISTED = 40


def stored_game(
    studies: Sequence[Stored], row: int | None, deal: int, chair: int | None, seating: int | None
) -> TournamentGame:
    """Find one game of a row of stored results, by its deal and its chair or seating."""
    rows = [row for stored in studies for row in stored.estimates.rows]
    if row is None and len(rows) > 1:
        listing = (f"  {line}" for line in aligned(enumerate(rows[:_MOST_LISTED]), right=[0]))
        raise UsageError("\n".join([f"choose a row, from 0 to {len(rows) - 1}:", *listing]))
    row = whole_number("row", row or 0, 0, len(rows) - 1)
    whole_number("deal", deal, 0, rows[row].deals - 1)
    _, stored, cell, subject = entries(studies, rows)[row]
    if chair is None and seating is None and cell.pool:
        chair = 0
    if chair is not None:
        chair = whole_number("chair", chair, 0, cell.players - 1)
        sat = (cell.seatings[:, chair] == subject).tolist()
        if True not in sat:
            raise UsageError(f"{rows[row].bot} never sat in chair {chair}")
        seating = sat.index(True)
    seating = whole_number("seating", seating or 0, 0, len(cell.seatings) - 1)
    rules = arena(cell.game).parse_rules(cell.rules)
    kept = [game for game in copied_games(stored.folder, cell, seating) if game.deal == deal]
    chairs: Sequence[AnyBot]
    if kept:
        names = stored.study.shown(cell).bots
        chairs = kept[-1].stand_ins([names[index] for index in cell.seatings[seating]])
    else:
        bots = _unchanged_bots(stored, cell, rules)
        chairs = [bots[index] for index in cell.seatings[seating]]
    return TournamentGame(cell.game, chairs, rules, cell.seed, deal, seating)


def _unchanged_bots(stored: Stored, cell: Cell, rules: AnyRules) -> list[AnyBot]:
    """Load the bots of a stored cell, refusing any that have changed since it was played."""
    roster = Roster(cell.game, stored.folder / stored.manifest.config_folder)
    try:
        names = [roster.add(name) for name in cell.bots]
    except UsageError as error:
        raise UsageError(f"{error}. To replay it, give the bot and its field yourself") from None
    now = roster.cell(rules, cell.seed, names, cell.order, cell.mode)
    files, codes = stored.manifest.files, {n: roster.bots[n].code for n in names}
    if (now.key != cell.key and cell.key not in roster.earlier_keys(now)) or any(
        code and code.changed_files(files.get(files_key(name, code.fingerprint), {}))
        for name, code in codes.items()
    ):
        raise UsageError(
            f"a bot or the engine has changed since {stored.folder} was run. "
            "To replay it, give the bot and its field yourself"
        )
    if any(codes.values()) and not any(map(is_costly, roster.bots.values())):
        _check_play(stored, cell, now, roster)
    shown = zip(names, stored.study.shown(cell).bots, strict=True)
    return [replace(roster.bots[name], label=Spec(text)) for name, text in shown]  # type: ignore[type-var]


def _check_play(stored: Stored, cell: Cell, now: Cell, roster: Roster) -> None:
    """Refuse bots that no longer play a cell's stored deals as they did, or warn if none can."""
    for suspects in stored.manifest.unseeded:
        if set(suspects) <= set(cell.bots):
            logger.warning(
                f"the seed does not fix the play of {one_of(suspects)}, so this is the "
                "same deal, but not the game that was counted"
            )
            return
    with roster.open_workers(WorkerOptions(jobs=1, timeout=roster.timeout)) as workers:
        changed = changed_sums([now], workers, {now.key: stored.sums[cell.key]})
    if changed:
        raise UsageError(
            f"the games in {stored.folder} now come out differently: a bot has changed, or is not "
            "deterministic. To replay it as it is now, give the bot and its field yourself"
        )

"""`replay`: from the ways to name a tournament game to that game, played again."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.experiment.fields import one_field, opponents
from gofish_lab.experiment.roster import Roster
from gofish_lab.replays.recording import record
from gofish_lab.replays.tournament_game import TournamentGame
from gofish_lab.replays.viewer import Replay
from gofish_lab.simd.streams import MAX_SEED
from gofish_lab.store.layout import MANIFEST
from gofish_lab.tournament.arenas import arena, game_name

if TYPE_CHECKING:
    from gofish_lab.store.reading import Stored

_MAX_DEAL = 2**62


def replay(
    bot: object,
    field: object = None,
    *,
    deal: int = 0,
    chair: int | None = None,
    players: int | None = None,
    rules: object = None,
    seed: int | None = None,
    game: str | None = None,
    row: int | None = None,
    seating: int | None = None,
) -> Any:
    """Play one tournament game again. A quantum game comes back as a `quantum.Game`.

    `bot` is a bot, with the other arguments as they were for `match`; or stored results, or the
    path of their folder, with the `row` of their summary; or a list of bots, one for each chair.
    `chair` is where the measured bot sat. For a lineup, `seating` picks the order.
    """
    deal = whole_number("deal", deal, 0, _MAX_DEAL)
    if chair is not None and seating is not None:
        raise UsageError("give a chair or a seating, not both")
    if stored := _stored_results(bot):
        from gofish_lab.replays.stored import stored_game

        if (field, players, rules, seed, game) != (None,) * 5:
            raise UsageError(
                "stored results fix the field, players, rules, seed and game; give a row"
            )
        return _play(stored_game(stored, row, deal, chair, seating))
    if row is not None:
        raise UsageError("a row goes with stored results")
    roster = Roster(game_name(game or defaults.GAME), Path())
    rule_set = arena(roster.game).parse_rules(rules or defaults.RULES)
    if isinstance(bot, list | tuple):
        if field is not None or chair is not None or players not in (None, len(bot)):
            raise UsageError("a bot for each seat leaves no room for a field, a chair or players")
        rule_set.check(len(bot))
        seats, seating = (
            list(map(roster.add, bot)),
            whole_number("seating", seating or 0, 0, _MAX_DEAL),
        )
    else:
        name, others = roster.add(bot), one_field(field or defaults.FIELD, roster)
        rule_set.check(size := len(others) + 1 if players is None else players)
        seating = whole_number("chair", chair or seating or 0, 0, int(size) - 1)
        clockwise = name, *opponents(others, int(size))
        seats = [clockwise[n - seating] for n in range(int(size))]
    seed = whole_number("seed", seed or defaults.SEED, 0, MAX_SEED)
    chairs = [roster.bots[seat] for seat in seats]
    return _play(TournamentGame(roster.game, chairs, rule_set, seed, deal, seating))


def _stored_results(source: object) -> "list[Stored]":
    """From a folder or `Results`. A spec needs none of these slow imports."""
    if isinstance(source, PathLike) or (isinstance(source, str) and _is_folder(source)):
        from gofish_lab.store.reading import read_results

        return [read_results(Path(source))]
    if isinstance(source, str | list | tuple):
        return []
    from gofish_lab.report.results import Results, stored_of

    return stored_of(source) if isinstance(source, Results) else []


def _is_folder(text: str) -> bool:
    """Whether a command's argument names results rather than a bot."""
    if ":" in text[2:] or "(" in text:
        return len(text) < 250 and Path(text).is_dir()
    return "/" in text or (Path(text[:250]) / MANIFEST).is_file()


def _play(found: TournamentGame) -> object:
    game, chairs, rules, seed, deal, seating = found
    for bot in chairs:
        bot.check(rules, len(chairs))
    if game == "quantum":
        from gofish_lab.replays.quantum import replay_quantum

        return replay_quantum(found)
    return Replay(record(cast(list[Bot], chairs), cast(Rules, rules), seed, deal, seating))

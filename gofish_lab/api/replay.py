"""`replay`: from the ways to name a tournament game to that game, played again."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack, cast, overload

from gofish_lab import quantum
from gofish_lab.api.types import BotLike, FieldLike, RulesLike, StrPath
from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.worker_options import checked_timeout
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.experiment.fields import one_field, opponents
from gofish_lab.experiment.roster import Roster
from gofish_lab.replays.recording import record_once
from gofish_lab.replays.tournament_game import TournamentGame
from gofish_lab.replays.viewer import Replay
from gofish_lab.simd.streams import MAX_SEED
from gofish_lab.store.layout import MANIFEST
from gofish_lab.tournament.arenas import AnyBot, arena, game_name
from gofish_lab.tournament.trial import call_with_bots, loads_limited

if TYPE_CHECKING:
    from gofish_lab.api.load import Results
    from gofish_lab.store.reading import Stored

    _Source = BotLike | Sequence[BotLike] | StrPath | Results

_MAX_DEAL = 2**62


class _Which(TypedDict, total=False):
    """The keywords that leave the type of the result alone, for type checkers."""

    deal: int
    chair: int | None
    players: int | None
    rules: RulesLike | None
    seed: int | None
    row: int | None
    seating: int | None
    timeout: float | None


@overload
def replay(  # type: ignore[overload-overlap]
    bot: _Source,
    field: FieldLike | None = ...,
    *,
    game: Literal["quantum"],
    **which: Unpack[_Which],
) -> quantum.Game: ...
@overload
def replay(
    bot: _Source, field: FieldLike | None = ..., *, game: str | None = ..., **which: Unpack[_Which]
) -> Replay: ...
def replay(
    bot: BotLike | Sequence[BotLike] | StrPath | Results,
    field: FieldLike | None = None,
    *,
    deal: int = 0,
    chair: int | None = None,
    players: int | None = None,
    rules: RulesLike | None = None,
    seed: int | None = None,
    game: str | None = None,
    row: int | None = None,
    seating: int | None = None,
    timeout: float | None = None,
) -> Replay | quantum.Game:
    """Play one game of a match, or of stored results, again.

    Parameters
    ----------
    bot
        The measured bot of a match; or a list with a bot for each chair; or stored results, or
        their folder, which fix the field, players, rules, seed and game.
    field
        The bot in every other chair, or each opponent, as in ``"casual + sharp"``. It defaults to
        ``"random"``.
    deal
        Which deal, counted from 0.
    chair
        Where the measured bot sat. It defaults to 0, the chair that moves first.
    players
        The table size. It defaults to 2, or to what a field of named opponents needs.
    rules
        The rule set. It defaults to ``"standard"``.
    seed
        The seed of the match. It defaults to 0.
    game
        ``"classic"``, which is the default, or ``"quantum"``.
    row
        Which row of the stored results' `summary`, counted from 0, if it has several.
    seating
        Which order of a lineup or a pool's tables, in place of `chair`.
    timeout
        The most seconds that a user's bot may take to load, or for one decision. A hang or a crash
        then raises `BotError`, and the game is not shown.

    Returns
    -------
    Replay or gofish_lab.quantum.Game
        A classic game, which prints as text and shows a viewer in a notebook, or a quantum one.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> game = gl.replay("sharp", "casual", players=3, deal=7, chair=1)
    >>> list(game.bots)
    ['casual', 'sharp', 'casual']
    """
    deal = whole_number("deal", deal, 0, _MAX_DEAL)
    timeout = checked_timeout(timeout)
    if chair is not None and seating is not None:
        raise UsageError("give a chair or a seating, not both")
    if stored := _stored_results(bot):
        from gofish_lab.replays.stored import stored_game

        if (field, players, rules, seed, game) != (None,) * 5:
            raise UsageError(
                "stored results fix the field, players, rules, seed and game; give a row"
            )
        with loads_limited(timeout):
            return play_again(stored_game(stored, row, deal, chair, seating), timeout)
    if row is not None:
        raise UsageError("a row goes with stored results")
    with loads_limited(timeout):
        roster = Roster(game_name(game or defaults.GAME), Path())
    rule_set = arena(roster.game).parse_rules(rules or defaults.RULES)
    if isinstance(bot, list | tuple):
        if field is not None or chair is not None or players not in (None, len(bot)):
            raise UsageError("a bot for each seat leaves no room for a field, a chair or players")
        rule_set.check(len(bot))
        seats = list(map(roster.add, bot))
        seating = whole_number("seating", seating or 0, 0, _MAX_DEAL)
    else:
        name, others = roster.add(bot), one_field(field or defaults.FIELD, roster)
        rule_set.check(size := len(others) + 1 if players is None else players)
        seating = whole_number("chair", chair or seating or 0, 0, int(size) - 1)
        clockwise = name, *opponents(others, int(size))
        seats = [clockwise[n - seating] for n in range(int(size))]
    seed = whole_number("seed", seed or defaults.SEED, 0, MAX_SEED)
    chairs = [roster.bots[seat] for seat in seats]
    return play_again(TournamentGame(roster.game, chairs, rule_set, seed, deal, seating), timeout)


def _stored_results(source: object) -> list[Stored]:
    """Return the studies in a folder or `Results`, or none for a bot, which spares slow imports."""
    if isinstance(source, PathLike) or (isinstance(source, str) and _is_folder(source)):
        from gofish_lab.store.reading import read_results

        return [read_results(Path(source))]
    if isinstance(source, str | list | tuple):
        return []
    from gofish_lab.api.load import Results, stored_of

    return stored_of(source) if isinstance(source, Results) else []


def _is_folder(text: str) -> bool:
    """Say whether a command's argument names results rather than a bot."""
    if ":" in text[2:] or "(" in text or text.rstrip().lower().endswith(".py"):
        return len(text) < 250 and Path(text).is_dir()
    return "/" in text or (Path(text[:250]) / MANIFEST).is_file()


def play_again(found: TournamentGame, timeout: float | None = None) -> Replay | quantum.Game:
    """Play a game of either kind again. With a `timeout`, users' bots play in another process."""
    game, chairs, rules, seed, deal, seating = found
    if timeout and any(bot.code for bot in chairs):
        return call_with_bots(partial(_play_with, found._replace(chairs=[])), chairs, timeout)
    for bot in chairs:
        bot.check(rules, len(chairs))
    if game == "quantum":
        from gofish_lab.replays.quantum import replay_quantum

        return replay_quantum(found)
    return Replay(record_once(cast(list[Bot], chairs), cast(Rules, rules), seed, deal, seating))


def _play_with(found: TournamentGame, chairs: list[AnyBot]) -> Replay | quantum.Game:
    return play_again(found._replace(chairs=chairs))

"""`check_bot`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import cast

from gofish_lab.api.types import BotLike, Players, RulesLike
from gofish_lab.base import defaults
from gofish_lab.base.errors import BotError
from gofish_lab.base.worker_options import checked_timeout
from gofish_lab.classic.bots.check import Check, as_text, run_checks
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.rules import Rules, parse_rules
from gofish_lab.experiment.roster import Roster
from gofish_lab.tournament.trial import call_with_bots, loads_limited


def check_bot(
    bot: BotLike,
    *,
    players: Players = defaults.CHECKED_PLAYERS,
    rules: RulesLike = defaults.RULES,
    timeout: float | None = None,
) -> None:
    """Check that a bot keeps to the protocol, as ``gofish-lab check-bot`` does. It suits pytest.

    The bot must give a usable ask everywhere, repeat itself for a seed, play each game alike in any
    batch, and seldom stall.

    Parameters
    ----------
    bot
        A spec such as ``"sharp"``, ``"memory(events=6)"`` or ``"mine.py:bot"``, or your own
        function, class or object.
    players
        The table size, from 2 to 6, or a list of them.
    rules
        The rule set, such as ``"pairs"``.
    timeout
        The most seconds that the bot may take to load, or for one decision. By default there is no
        limit, except one of 30 for a program.

    Raises
    ------
    AssertionError
        If a check fails. The message has a line for each check.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> gl.check_bot(lambda view: view.knowledge(), players=2)
    """
    __tracebackhide__ = True
    checks, has_passed = judge(bot, players, rules, timeout)
    if not has_passed:
        raise AssertionError(as_text(checks))


def judge(
    bot: BotLike, players: Players, rules: RulesLike, timeout: float | None
) -> tuple[list[Check], bool]:
    """Return every check of a bot, and whether none failed, for `check_bot` or its command."""
    sizes = list(players) if isinstance(players, Iterable) else [players]
    rule_set = parse_rules(rules)
    seconds = checked_timeout(timeout)
    with loads_limited(seconds):
        roster = Roster("classic", Path())
    try:
        made = cast(Bot, roster.bots[roster.add(bot)])
        if seconds:
            checks = call_with_bots(partial(_check_first, rule_set, sizes), [made], seconds)
        else:
            checks = run_checks(made, rule_set, sizes)
    except BotError as error:
        checks = [Check("output", "FAIL", str(error))]
    return checks, all(check.status != "FAIL" for check in checks)


def _check_first(rules: Rules, sizes: list[int], bots: list[Bot]) -> list[Check]:
    return run_checks(bots[0], rules, sizes)

"""`check_bot`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from gofish_lab.api.types import BotLike, Players, RulesLike
from gofish_lab.base import defaults
from gofish_lab.classic.bots.check import Check, as_text, run_checks
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.engine.rules import parse_rules


def check_bot(
    bot: BotLike, *, players: Players = defaults.CHECKED_PLAYERS, rules: RulesLike = defaults.RULES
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
    checks, has_passed = judge(bot, players, rules)
    if not has_passed:
        raise AssertionError(as_text(checks))


def judge(bot: BotLike, players: Players, rules: RulesLike) -> tuple[list[Check], bool]:
    """Return every check of a bot, and whether none failed, for `check_bot` or its command."""
    sizes = list(players) if isinstance(players, Iterable) else [players]
    checks = run_checks(resolve_bot(bot, Path()), parse_rules(rules), sizes)
    return checks, all(check.status != "FAIL" for check in checks)

"""What a calibration is asked for: the shares of wins, and the dial to turn."""

import contextlib
import re
from collections.abc import Mapping

from gofish_lab.base.errors import UsageError
from gofish_lab.experiment.axes import one_or_many
from gofish_lab.experiment.roster import Roster
from gofish_lab.research.tuning.ranges import Range, checked_bounds, is_number, plain
from gofish_lab.research.tuning.start import starting_bot
from gofish_lab.tournament.arenas import AnyBot

MOST_LEVELS = 50
SKILL = {"skill": (-2, 2)}  # Beyond these, `master` changes by about a point.


def checked_shares(given: object) -> list[float]:
    """Return shares of wins in percent, from numbers or from text such as `70,50%`."""
    shares = []
    for item in one_or_many(given):
        for share in _numbers_in(item) if isinstance(item, str) else [item]:
            shares.append(_checked_share(share))
            if len(shares) > MOST_LEVELS:
                raise UsageError(f"wins may have {MOST_LEVELS} shares at most")
    if not shares:
        raise UsageError("wins needs a percentage, or several, such as 70,50,30")
    return list(dict.fromkeys(shares))


def _numbers_in(text: str) -> list[object]:
    """Split text at commas, spaces and percent signs. A word that is no number stays as it is."""
    found: list[object] = re.findall(r"[^,%\s]+", text)
    for index, word in enumerate(found):
        with contextlib.suppress(ValueError):
            found[index] = float(str(word))
    return found


def _checked_share(given: object) -> float:
    """Return one percentage, refusing any that no search could find or that seems a fraction."""
    if not is_number(given):
        raise UsageError(f"wins must be percentages, such as 70,50,30, not {given!r:.40}")
    share = plain(given)
    share = int(share) if isinstance(share, float) and share.is_integer() else share
    if not 1 <= share <= 99:
        hint = f"; for {100 * share:g}%, write {100 * share:g}" if 0.01 <= share <= 0.99 else ""
        raise UsageError(f"wins must be percentages from 1 to 99, not {share!r:.40}{hint}")
    return share


def dial_of(given: object, ranges: Mapping | None, roster: Roster) -> tuple[AnyBot, Range]:
    """Make the bot that is calibrated, enter it in the roster, and return its dial too."""
    if ranges is None or ranges == {}:
        bot = inner = roster.bots[roster.add(given)]
        while limited := getattr(inner, "inner", None):
            inner = limited
        if inner.code or inner.label.name != "master":
            raise UsageError(
                f"give a range for the parameter of {bot.name} that is to vary, such as "
                "half_life=1:30 for memory; only master has one by default"
            )
        ranges = SKILL
    bounds = checked_bounds(ranges)
    if len(bounds) > 1:
        raise UsageError(
            f"calibrate varies one parameter, not {len(bounds)}; give the others values in the bot"
        )
    bot, (dial,) = starting_bot(given, bounds, roster)
    return bot, dial

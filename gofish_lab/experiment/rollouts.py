"""Which studies may take luck out by rollouts."""

from collections.abc import Sequence

from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.classic.bots.protocol import Bot, is_slow
from gofish_lab.classic.measuring.rollouts import MOST_ROLLOUTS
from gofish_lab.experiment.roster import Roster
from gofish_lab.tournament.cell import Cell


def checked_rollouts(given: object, cells: Sequence[Cell], roster: Roster) -> int:
    """Return the rollouts for each decision, or 0 for none, once all the cells can take them."""
    rollouts = 0 if given is None else whole_number("rollouts", given, 0, MOST_ROLLOUTS)
    for cell in cells if rollouts else ():
        if cell.mode != "field":
            raise UsageError("rollouts need a bot against a field, not a lineup or a pool")
        for name in cell.bots[1:]:
            bot = roster.bots[name]
            if not isinstance(bot, Bot):
                raise UsageError("rollouts are for the classic game only")
            if is_slow(bot):
                raise UsageError(
                    f"rollouts play the field thousands of times in each game, and {name} is "
                    "costly or slow; measure it as the bot, against another field"
                )
            if not bot.stateless:
                raise UsageError(
                    f"rollouts start in mid-game, where {name} would lack its notes; the field "
                    "must be built-in bots or functions"
                )
    return rollouts

"""The page of a calibration."""

from gofish_lab import __version__
from gofish_lab.base.text import counted, listed
from gofish_lab.experiment.columns import family_of
from gofish_lab.report.figures.calibrating import dial_chart
from gofish_lab.report.labels import distinct
from gofish_lab.report.pages import glossary, wording
from gofish_lab.report.pages.page import Page
from gofish_lab.report.tables import calibrating
from gofish_lab.research.calibrating.calibrator import SECOND_LOOK
from gofish_lab.research.calibrating.levels import Levels

_METHOD = [
    "Every opponent at a table is a copy of the level's bot, and each deal is played with the "
    "player in every chair. After each figure, ± or a pair of numbers in brackets gives its 95% "
    "interval: the range that the luck of the deals leaves open.",
    "The curve is a survey of many values on a few deals, the same for each. Trials on more deals "
    "then settle each level's value. The figures in the table come from other deals again. "
    f"A level that those leave in doubt is measured on {SECOND_LOOK} times as many.",
]


def calibration_page(found: Levels) -> Page:
    """Return the page of the levels that one parameter of a bot gives."""
    levels = found.every
    dial = found.dial
    rows = [level.row for level in levels]
    first = rows[0]
    shares = listed([f"{level.wanted:g}%" for level in found.tables[0].levels])
    intro = (
        f"This report looks for opponents against which {first.bot} wins {shares} of games of "
        f"{glossary.GAMES[first.game]}, {wording.tables_of(rows)}. They are the bot "
        f"{found.bot.name}, with its “{dial.name}” changed to values from "
        f"{dial.low} to {dial.high}."
    )
    reached = sum(level.is_reached for level in levels)
    outcome = f"It reached {reached:,} of {counted(len(levels), 'level')}."
    rules = {"standard": glossary.STANDARD_RULES[first.game]}
    rules |= glossary.rule_entries(first.game, distinct(rows, "rules"))
    family = f"{family_of(found.bot.name)}(...)"
    shown = {found.player.name: found.player, family: levels[0].bot}
    bots = {
        name: glossary.about_bot(first.game, bot.name, bool(bot.code))
        for name, bot in shown.items()
    }
    return Page(
        name="calibration",
        title=f"Difficulty levels for {first.bot}",
        intro=[intro],
        findings=[outcome, *calibrating.notes(found)],
        lead=[("levels", calibrating.levels_table(found)), ("curve", dial_chart(found))],
        more=[],
        method=_METHOD,
        terms={"The bots": bots, f"The rules of {glossary.GAMES[first.game]}": rules},
        manifests=[],
        made={"seed": first.seed, "gofish-lab": __version__},
        data={
            "levels": calibrating.level_rows(found),
            "curve": calibrating.curve_rows(found),
        },
    )

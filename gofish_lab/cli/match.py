"""`gofish-lab match`."""

from typing import Annotated, Unpack

from gofish_lab.base import defaults
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.cli import options
from gofish_lab.cli.interrupts import RUN_WOULD_KEEP, stoppable
from gofish_lab.cli.options import option
from gofish_lab.cli.output import emit_results

_MARGIN = "Stop once the bot is shown stronger than the baseline, weaker, or within X of it."
_ROLLOUTS = "Take luck out, by playing out each of the bot's asks N times. Try 64."


def match(
    bot: options.Bot,
    field: options.Field = None,
    more_fields: options.Fields = None,
    players: options.Players = None,
    rules: options.RuleSets = None,
    deals: options.Deals = defaults.DEALS,
    seed: options.Seed = defaults.SEED,
    baseline: Annotated[
        str | None, option("BOT", "Compare with this bot on the same deals.")
    ] = None,
    within: options.Within = None,
    margin: Annotated[float | None, option("X", _MARGIN)] = None,
    measures: options.Measures = None,
    rollouts: Annotated[int | None, option("N", _ROLLOUTS)] = None,
    game: options.Game = defaults.GAME,
    format: options.Format = options.TABLE,
    **workers: Unpack[WorkerOptions],
) -> None:
    """Measure a bot's strength against a field.

    Strength is 100 × players × the share of games won, so 100 is a fair share.

    Examples:
      gofish-lab match sharp --players 2,3,4
      gofish-lab match mine.py --field sharp --baseline steady
    """
    with stoppable(advice=RUN_WOULD_KEEP):
        from gofish_lab.api.match import play_match

        result = play_match(
            bot,
            options.fields(field, more_fields),
            players=options.table_sizes(players) or None,
            rules=rules or defaults.RULES,
            deals=deals,
            seed=seed,
            baseline=baseline,
            within=within,
            margin=margin,
            measures=measures,
            rollouts=rollouts,
            game=game,
            **workers,
        )
    emit_results(format, result)

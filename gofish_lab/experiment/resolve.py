"""From a config to an experiment that is ready to run, with its claims tied to rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, suggest, whole_number
from gofish_lab.classic.measuring.measure import Measure
from gofish_lab.experiment.blame import ConfigKeyError, blame_key
from gofish_lab.experiment.config import ClaimConfig, Config, parse_config, read_config
from gofish_lab.experiment.fields import one_field
from gofish_lab.experiment.measures import check_names, measures_in
from gofish_lab.experiment.pairs import peers
from gofish_lab.experiment.plan import Plan, make_plan
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.rows import GAME_COLUMNS, decimals_to_keep
from gofish_lab.experiment.study import Claim, Pair
from gofish_lab.tournament.arenas import arena
from gofish_lab.tournament.sums import MAX_DEALS

MAX_GAME_ROWS = 10_000_000
REPRODUCE = Path(__file__).with_name("reproduce.toml")


@dataclass(frozen=True)
class Experiment:
    config: Config
    plan: Plan
    per_game: int  # How many deals of each cell get a row for each game and chair.
    unjudged: tuple[int, ...] = ()  # the numbers of the claims about dropped bots


def resolve(
    source: str | PathLike[str] | Mapping[str, object],
    more_measures: object = None,
    **changes: object,
) -> Experiment:
    """Check a config file, or a dict of the same keys, and load its bots and measures.

    `more_measures` are added to its own. Their paths start from the working folder.
    """
    if isinstance(source, Mapping):
        label, base = "config", Path()
        config = parse_config(source, label)
    else:
        label, base = str(source), Path(source).parent
        config = read_config(Path(source))
    added = measures_in(more_measures, Path(), config.game)
    try:
        return experiment_for(config.model_copy(update=changes), base, added)
    except UsageError as error:
        key = error.key if isinstance(error, ConfigKeyError) else ""
        if key in changes:
            raise
        is_named = not key or str(error).startswith(f"{key} ")
        raise UsageError(f"{label}: {error}" if is_named else f"{label}: {key}: {error}") from None


def replanned(experiment: Experiment) -> Experiment:
    """Plan an experiment again, without the bots that its roster has dropped. Nothing is loaded."""
    roster = experiment.plan.roster
    config = experiment.config.model_copy(update={"measures": None})
    return experiment_for(config, roster.base, list(roster.measures.values()), roster)


def experiment_for(
    config: Config, base: Path, more_measures: Sequence[Measure] = (), roster: Roster | None = None
) -> Experiment:
    """Plan a config's study, with its claims and per-game rows. Paths start from `base`."""
    if isinstance(config.pool, Iterator):  # It may have to be read again.
        config = config.model_copy(update={"pool": list(config.pool)})
    with blame_key("measures"):
        measures = measures_in(config.measures, base, config.game)
    plan = make_plan(
        base=base,
        game=config.game,
        seed=config.seed,
        deals=defaults.DEALS if config.deals is None and config.pool is None else config.deals,
        bots=config.bots,
        field=config.field,
        players=config.players,
        rules=config.rules,
        lineups=config.lineup,
        seatings=config.seatings,
        pool=config.pool,
        on_fault=config.on_fault,
        anchor=config.anchor,
        baseline=config.baseline,
        compare=config.compare,
        within=config.stop.within,
        margin=config.stop.margin,
        measures=[*measures, *more_measures],
        rollouts=config.rollouts,
        roster=roster,
    )
    claims: list[Claim] = []
    unjudged = []
    for number, claim in enumerate(config.claim, 1):
        if any(_is_dropped(bot, plan) for bot in (claim.bot, claim.baseline)):
            unjudged.append(number)
            continue
        with blame_key(f"claim {number}"):
            if not (found := list(_claims(claim, plan))):
                raise UsageError("it matches no bot, baseline, field, players and rules that play")
        claims += found
    needed = (Pair(claim.row, claim.baseline) for claim in claims if claim.baseline is not None)
    pairs = tuple(sorted({*plan.study.pairs, *needed}))
    study = replace(plan.study, pairs=pairs, claims=tuple(claims))

    with blame_key("per_game"):
        wanted = config.per_game
        if isinstance(wanted, bool):
            wanted = study.deals if wanted else 0
        per_game = min(whole_number("per_game", wanted, 0, MAX_DEALS), study.deals)
        check_names(plan.roster.measures, GAME_COLUMNS if per_game else ())
        appearances = sum(cell.seatings.size for cell in study.cells)
        if per_game * appearances > MAX_GAME_ROWS:
            raise UsageError(
                f"that is over the limit of {MAX_GAME_ROWS:,} rows; "
                f"per_game = {MAX_GAME_ROWS // appearances:_} keeps that many deals of each cell"
            )
    return Experiment(config, replace(plan, study=study), per_game, tuple(unjudged))


def _is_dropped(bot: object, plan: Plan) -> bool:
    """Say whether a spec, an object or a display name is that of an entrant that was dropped."""
    return bool(plan.roster.fault_of(bot)) or any(bot == each.bot for each in plan.study.dropped)


def _claims(claim: ClaimConfig, plan: Plan) -> Iterator[Claim]:
    """Yield a claim for every row that the keys of a config's claim select."""
    bot, baseline = (None if b is None else plan.roster.add(b) for b in (claim.bot, claim.baseline))
    others = () if claim.field is None else one_field(claim.field, plan.roster)
    field = " + ".join(others if len({*others}) > 1 else others[:1]) or None
    rules = claim.rules and str(arena(plan.roster.game).parse_rules(claim.rules))
    measures = plan.roster.measures
    if claim.measure is not None and claim.measure not in measures:
        hint = suggest(claim.measure, measures) if measures else "list it under the key measures"
        raise UsageError(f"there is no measure '{claim.measure}'; {hint}")
    low, high = claim.above, claim.below
    if claim.about is not None and claim.within is not None:
        low, high = _band(claim.about, claim.within)
    rows = [(plan.study.cells[row.cell], row.subject) for row in plan.study.rows]
    bases = {peers(cell): n for n, (cell, who) in enumerate(rows) if cell.bots[who] == baseline}
    for index, (cell, subject) in enumerate(rows):
        base = bases.get(peers(cell))
        if (
            bot in (None, cell.bots[subject])
            and field in (None, cell.field(subject))
            and rules in (None, cell.rules)
            and (claim.players is None or cell.players in claim.players)
            and (baseline is None or base not in (None, index))
        ):
            yield Claim(claim.text, index, base, claim.about, low, high, claim.measure or "")


def _band(about: float, within: float) -> tuple[float, float]:
    """Return the ends of a band, without the stray last digits that adding floats leaves."""
    decimals = decimals_to_keep(within)
    return round(about - within, decimals), round(about + within, decimals)

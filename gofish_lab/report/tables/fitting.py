"""Fitted players as tables, sentences and records."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gofish_lab.base.text import counted, listed
from gofish_lab.classic.knowledge.memory import LAPSE
from gofish_lab.experiment.rows import rounded
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.fitting.findings import CLOSE, hit_rates, is_near_chance, rivals
from gofish_lab.research.fitting.fitter import ModelFit, PlayerFit
from gofish_lab.research.fitting.models import FAMILIES, PERFECT
from gofish_lab.research.fitting.search import Estimate

_INTERVALS = "Brackets hold 95% intervals, if that model is right."
_LAPSE_IS = "A lapse is an ask made at random."
_WHY = {"attention": ", as with only two players"}
_MEANINGS = {
    "events": "remember the last {:g} asks, draws or books",
    "turns": "remember the last {:g} turns",
    "half_life": "forget half of the facts every {:g} turns",
    "capacity": "keep the newest {:g} facts",
    "attention": "notice {:.0%} of the asks between others",
}


def models_table(found: PlayerFit) -> TextTable:
    """Return the table of one player's models, from the best."""
    best = found.fits[0]
    rows = [
        [
            fit.model.name,
            *_parameter_cells(fit),
            f"{fit.log_likelihood:.1f}",
            f"{fit.aic - best.aic:.1f}",
        ]
        for fit in found.fits
    ]
    title = f"Models of {found.player}, from {extent_of(found)}"
    header = ["model", "estimate", LAPSE, "log-likelihood", "ΔAIC"]
    note = f"{_INTERVALS} {_LAPSE_IS} A ΔAIC under {CLOSE} is about as good as the best."
    return TextTable(title, header, rows, 3, note, remarks=2)


def extent_of(found: PlayerFit) -> str:
    """Say how much a player was fitted from, as in `232 asks in 10 games`."""
    return f"{counted(found.asks, 'ask')} in {counted(found.games, 'game')}"


def concluding_table(found: PlayerFit) -> TextTable:
    """Return the table of one player's models, with the conclusions at the start of its note."""
    table = models_table(found)
    return replace(table, note=" ".join([*conclusions(found), table.note]))


def players_table(players: Sequence[PlayerFit]) -> TextTable:
    """Return a table with each player's best model."""
    rows = [
        [
            found.player,
            found.fits[0].model.name + (" (near chance)" if is_near_chance(found) else ""),
            *_parameter_cells(found.fits[0]),
            _rivals_cell(found),
            f"{found.games:,}",
        ]
        for found in players
    ]
    header = ["player", "best model", "estimate", LAPSE, "as good", "games"]
    note = f"{_INTERVALS} {_LAPSE_IS} The games cannot tell the best from those that are as good."
    fits = (fit for found in players for fit in found.fits)
    doubts = (doubt for fit in fits for doubt in _doubts(fit, is_best=False))
    note = " ".join([note, *dict.fromkeys(doubts)])
    return TextTable("Each player's best model", header, rows, 5, note, remarks=4)


def _rivals_cell(found: PlayerFit) -> str:
    names = [fit.model.name for fit in rivals(found)]
    return "; ".join(names) if len(names) <= 2 else counted(len(names), "other")


def _parameter_cells(fit: ModelFit) -> list[str]:
    """Return a cell with a model's own parameters, and one with its lapse."""
    own = {name: each for name, each in fit.parameters.items() if name != LAPSE}
    words = [
        _estimate_text(each) if name == fit.model.name else f"{name} {_estimate_text(each)}"
        for name, each in own.items()
    ]
    lapse = fit.parameters.get(LAPSE)
    return [", ".join(words), _estimate_text(lapse) if lapse else ""]


def _estimate_text(each: Estimate) -> str:
    if math.isnan(each.estimate):
        return "cannot tell"
    return f"{each.estimate:.12g} [{each.ci_low:.12g}, {each.ci_high:.12g}]"


def conclusions(found: PlayerFit, subject: str = "they") -> list[str]:
    """Return sentences on what a player's games show, and on what they cannot tell."""
    best = found.fits[0]
    if is_near_chance(found):
        sentences = [
            "No model fits much better than chance: the games are too few, or the asks follow "
            "none of these models."
        ]
    else:
        sentences = [_best_in_words(best, subject)]
        if others := [f"“{fit.model.name}”" for fit in rivals(found)]:
            sentences.append(f"The games cannot tell that model from {listed(others, 'or')}.")
    doubts = (doubt for fit in found.fits for doubt in _doubts(fit, is_best=fit is best))
    return [*sentences, *dict.fromkeys(doubts)]


def _best_in_words(best: ModelFit, subject: str) -> str:
    """Say which model fits best, and for a simple one what it means."""
    name = best.model.name
    lapses = f"and make {best.bot.lapse:.0%} of the asks at random"
    if name == PERFECT:
        return f"The best model is perfect memory: {subject} forget nothing, {lapses}."
    if name in _MEANINGS and not math.isnan(value := best.parameters[name].estimate):
        meaning = re.sub(r" 1 (turn|fact)s", r" \1", _MEANINGS[name].format(value))
        return f"The best model is “{name}”: {subject} {meaning}, {lapses}."
    return f"The best model is “{name}”."


def _doubts(fit: ModelFit, *, is_best: bool) -> Iterator[str]:
    """Yield a sentence on each reason to doubt a model's figures. The best model's has more."""
    if fit.is_rough:
        yield (
            f"The figures of “{fit.model.name}” are rough: luck that lasts decides so many of its "
            "asks that its likelihood comes out too low, and its lapse too high."
        )
    for searched in fit.model.free:
        name = searched.name
        estimate, low, high = fit.parameters[name]
        widest = FAMILIES.get(name, (0, 1) if name == LAPSE else (None, None))
        is_cut_short = low == searched.low != widest[0] or high == searched.high != widest[1]
        if math.isnan(estimate):
            if name != LAPSE:  # It is of no account to a model that is random already.
                yield f"The games cannot tell {name}: all its values fit alike{_WHY.get(name, '')}."
        elif is_best and (low, high) == (searched.low, searched.high):
            yield f"The games cannot tell {name}: its interval is the whole range."
        elif is_best and is_cut_short:
            yield f"The interval of {name} reaches an end of its range; try a wider one."
        elif is_best and name in FAMILIES and high == widest[1]:
            yield f"The games set no upper limit on {name}."


def fit_record(found: PlayerFit, fit: ModelFit) -> dict[str, object]:
    """Return one model of one player, as an item of the JSON's `fits`."""
    return {
        "player": found.player,
        "games": found.games,
        "asks": found.asks,
        "model": fit.model.name,
        "best": fit.bot.name,
        "parameters": {name: each._asdict() for name, each in fit.parameters.items()},
        "log_likelihood": rounded(fit.log_likelihood),
        "aic": rounded(fit.aic),
        "delta_aic": rounded(fit.aic - found.fits[0].aic),
        "rough": fit.is_rough,
    }


def fit_row(found: PlayerFit, fit: ModelFit) -> dict[str, object]:
    """Return one model of one player as a flat row, with three columns for each parameter."""
    row = fit_record(found, fit)
    del row["parameters"]
    for name, each in fit.parameters.items():
        column = f"parameter_{name}" if name in row else name
        row |= zip((column, f"{column}_low", f"{column}_high"), each, strict=True)
    return row


def fit_rows(players: Sequence[PlayerFit]) -> list[dict[str, object]]:
    """Return a flat row for each model of each player."""
    return [fit_row(found, fit) for found in players for fit in found.fits]


def hit_rate_rows(players: Sequence[PlayerFit]) -> list[dict[str, object]]:
    """Return a row for each player, group of ages and model."""
    return [
        {
            "player": found.player,
            "model": model,
            **{key: rounded(getattr(rate, key)) for key in ("age", "rate", "ci_low", "ci_high")},
            "asks": rate.asks,
            "expected": rounded(expected),
        }
        for found in players
        for rate in hit_rates(found)
        for model, expected in rate.expected.items()
    ]

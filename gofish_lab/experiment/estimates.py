"""From sums to estimates: the rows, comparisons and verdicts that users see."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.engine.outcomes import WIN
from gofish_lab.experiment.study import Claim, Evidence, Pair, Row, Study
from gofish_lab.stats.decisions import UNDECIDED, judge_claim, judge_difference
from gofish_lab.stats.intervals import ALPHA, Sample, from_blocks, from_moments, interval
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import COLUMNS, Sums

STALL_WARNING = 0.01

Record = dict[str, Any]

_WHO = ("game", "bot", "field", "players", "rules", "seed")
COMPARISON_COLUMNS = (
    *(*_WHO, "baseline", "deals", "difference", "ci_low", "ci_high"),
    *("std_error", "confidence", "verdict"),
)
CLAIM_COLUMNS = (
    *("claim", *_WHO, "baseline", "published", "band_low", "band_high"),
    *("estimate", "ci_low", "ci_high", "verdict"),
)


@dataclass(frozen=True)
class Estimates:
    rows: list[Record]
    chairs: list[Record]
    comparisons: list[Record]
    claims: list[Record]
    is_sequential: bool
    fell_short: bool  # The maximum number of deals came before the stopping rule was met.
    unseeded: tuple[tuple[str, ...], ...] = ()  # The seed does not fix the play of one in each.
    is_unfinished: bool = False


def estimate(study: Study, evidence: Evidence) -> Estimates:
    rows, chairs = [], []
    for row in study.rows:
        deals = evidence.cell_deals[row.cell]
        rows.append(strength(study, evidence.sums, row, deals))
        chairs += _by_chair(study, evidence.sums, row, deals)
    comparisons = {
        pair: difference(study, evidence.sums, pair, deals)
        for pair, deals in zip(study.pairs, evidence.pair_deals, strict=True)
    }
    claims = [_verdict(claim, rows, comparisons) for claim in study.claims]
    compared = list(comparisons.values())
    is_open = study.margin is not None and any(c["verdict"] == UNDECIDED for c in compared)
    fell_short = is_open or any(is_too_wide(row, study.within) for row in rows)
    return Estimates(rows, chairs, compared, claims, study.is_sequential, fell_short)


def rows_with_differences(study: Study, found: Estimates) -> dict[int, Record]:
    """Each row that is compared with a baseline, by its number, with the comparison in it."""
    return {
        pair.row: found.rows[pair.row]
        | {
            "baseline": compared["baseline"],
            "baseline_strength": found.rows[pair.baseline]["strength"],
            "difference": compared["difference"],
            "difference_low": compared["ci_low"],
            "difference_high": compared["ci_high"],
            "verdict": compared["verdict"],
            "difference_deals": compared["deals"],
        }
        for pair, compared in zip(study.pairs, found.comparisons, strict=True)
    }


def is_too_wide(row: Record, within: float | None) -> bool:
    reach = max(row["ci_high"] - row["strength"], row["strength"] - row["ci_low"])
    return within is not None and reach > within


def warn_of_trouble(estimates: Estimates) -> None:
    log = logging.getLogger("gofish_lab")
    if estimates.fell_short and not estimates.is_unfinished:
        log.warning("the deals ran out before the stopping rule was met; allow more deals")
    for row in estimates.rows:
        if row["stalled"] > STALL_WARNING:
            log.warning(
                "{stalled:.1%} of games stalled and were scored as they stood: "
                "{bot} against {field}, {players} players, {rules} rules".format(**row)
            )


def strength(study: Study, sums: dict[str, Sums], row: Row, deals: int) -> Record:
    cell = study.cells[row.cell]
    total = _totals(sums[cell.key], row, deals)
    seats = int((cell.seatings == row.subject).sum())
    games, seen = deals * len(cell.seatings), deals * seats
    return _rounded(
        _who(cell, row.subject),
        {"deals": deals, "games": games},
        _strength(study, cell, total, "score", seats),
        {
            "sole_win_rate": total["sole_wins"] / seen,
            "shared_win_rate": total["shared_wins"] / seen,
            "mean_books": total["books"] / seen,
            "hit_rate": total["hits"] / max(total["asks"], 1),
            "mean_asks": total["table_asks"] / games,
            "tie_rate": total["table_ties"] / games,
            "stalled": total["stalled"] / games,
            "draw_rate": total["draws"] / games,
            "paradox_rate": total["paradoxes"] / games,
        },
    )


def difference(study: Study, sums: dict[str, Sums], pair: Pair, deals: int) -> Record:
    """Bonferroni's correction makes all of a study's differences hold together at 95%."""

    def blocks(row: Row) -> tuple[NDArray[np.int64], NDArray[np.floating]]:
        cell = study.cells[row.cell]
        head = sums[cell.key].head(deals)
        unit = _unit(cell, int((cell.seatings == row.subject).sum()))
        return head.column(0, "deals"), unit * head.column(row.subject, "score")

    row, base = study.rows[pair.row], study.rows[pair.baseline]
    (sizes, ours), (_, theirs) = blocks(row), blocks(base)
    cell, alpha = study.cells[row.cell], ALPHA / len(study.pairs)
    sample = from_blocks(sizes, ours - theirs, 100 * cell.players)
    record = _rounded(
        _who(cell, row.subject),
        {"baseline": study.cells[base.cell].bots[base.subject], "deals": deals},
        _estimate("difference", sample, alpha, study),
    )
    verdict = judge_difference(record["ci_low"], record["ci_high"], study.margin)
    return record | {"confidence": 1 - alpha, "verdict": verdict}


def _by_chair(study: Study, sums: dict[str, Sums], row: Row, deals: int) -> list[Record]:
    cell = study.cells[row.cell]
    total = _totals(sums[cell.key], row, deals)
    return [
        _rounded(
            _who(cell, row.subject),
            {"chair": chair, "deals": deals, "games": deals * seats},
            _strength(study, cell, total, f"chair{chair}_score", seats),
        )
        for chair, seats in enumerate((cell.seatings == row.subject).sum(axis=0).tolist())
        if seats
    ]


def _verdict(claim: Claim, rows: list[Record], comparisons: dict[Pair, Record]) -> Record:
    found: Record
    if claim.baseline is None:
        found = rows[claim.row] | {"estimate": rows[claim.row]["strength"], "baseline": None}
    else:
        found = comparisons[Pair(claim.row, claim.baseline)]
        found = found | {"estimate": found["difference"]}
    found |= {
        "claim": claim.text,
        "published": claim.published,
        "band_low": claim.low,
        "band_high": claim.high,
        "verdict": judge_claim(found["ci_low"], found["ci_high"], claim.low, claim.high),
    }
    return {name: found[name] for name in CLAIM_COLUMNS}


def _who(cell: Cell, subject: int) -> Record:
    who = cell.game, cell.bots[subject], cell.field(subject), cell.players, cell.rules, cell.seed
    return dict(zip(_WHO, who, strict=True))


def _totals(sums: Sums, row: Row, deals: int) -> dict[str, int]:
    return dict(zip(COLUMNS, sums.head(deals).table[:, row.subject].sum(0).tolist(), strict=True))


def _unit(cell: Cell, seats: int) -> float:
    """Points of strength for each point of score, where a bot has so many seats in a deal."""
    return 100 * cell.players / (WIN * seats)


def _strength(study: Study, cell: Cell, total: dict[str, int], score: str, seats: int) -> Record:
    moments = total["deals"], total[score], total[f"{score}_squared"]
    sample = from_moments(*moments, _unit(cell, seats), 100 * cell.players)
    return _estimate("strength", sample, ALPHA, study)


def _estimate(name: str, sample: Sample, alpha: float, study: Study) -> Record:
    low, high = interval(sample, alpha, anytime=study.is_sequential)
    ends = {"ci_low": float(low), "ci_high": float(high)}
    return {name: sample.mean, **ends, "std_error": sample.std_error}


def _rounded(*parts: Record) -> Record:
    """Nine decimals hide the last bits, in which maths libraries differ."""
    items = (item for part in parts for item in part.items())
    return {key: round(x, 9) + 0.0 if isinstance(x, float) else x for key, x in items}

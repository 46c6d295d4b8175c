"""A pool's ratings laid out as tables."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from gofish_lab.base.text import counted, listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import CycleRow, InvasionRow, Matchup, RatingRow
from gofish_lab.experiment.study import Dropped
from gofish_lab.report.labels import combinations
from gofish_lab.report.rounding import with_interval
from gofish_lab.report.tables.estimates import grid, listing, method, spelling
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.tournament.cell import POOL_FIELD

_MOST_NAMED = 3
_PRECISE = 10  # A regret that is known to within this much is worth showing.
_Columns = dict[str, Callable[[RatingRow], str]]


def leaderboard(found: Estimates) -> TextTable:
    def place(row: RatingRow) -> str:
        best, worst = row.best_place, row.worst_place
        return f"{best}-{worst}" if worst > best else f"{best}"

    def elo(row: RatingRow) -> str:
        is_anchor = row.elo == row.elo_low == row.elo_high == 0
        return "0" if is_anchor else with_interval(row.elo, row.elo_low, row.elo_high, 1, "+")

    ratings = found.ratings
    columns: _Columns = {
        "place": place,
        "pool strength": spelling(ratings, "pool_strength"),
        "Elo": elo,
        "misfit": lambda row: f"{row.elo_misfit:.1f}",
    }
    note = (
        "Pool strength is against opponents drawn from the whole pool. A place is a range where "
        "the games cannot tell bots apart. Misfit is how far the strength that Elo predicts at a "
        f"table typically is from the real one. {method(_pools_only(found))}"
    )
    if any(row.regret is None for row in ratings):
        note += " Where tables were sampled, the intervals allow for that too."
    if found.anchors:
        note += f" Elo is given with {zero_of_elo(found)}."
    if found.dropped:
        note += f" Left out for a fault: {listed(map(dropped_name, found.dropped))}."
    return listing("Leaderboard", _pools_only(found), ratings, columns, note)


def zero_of_elo(found: Estimates) -> str:
    """Say where the ratings have their 0, in words that follow "with"."""
    if not found.anchors:
        return "a mean of 0"
    held = f"that of {listed(found.anchors)} held at 0"
    are_all_held = len(found.anchors) == combinations(found.ratings, ["study"])
    return held if are_all_held else f"{held}, and otherwise a mean of 0"


def dropped_tables(found: Estimates) -> list[TextTable]:
    """Return the table of the entrants that were dropped, or nothing if none were."""
    rows = [[dropped_name(each), each.summary, each.replay] for each in found.dropped]
    note = "The rest are ranked as if these had never entered."
    table = TextTable("Dropped", ["bot", "reason", "replay"], rows, 3, note, 2, is_prose=True)
    return [table] if rows else []


def dropped_name(dropped: Dropped) -> str:
    """Return a dropped entrant's name, with its study if several are combined."""
    return f"{dropped.bot} in {dropped.study}" if dropped.study else dropped.bot


def weakness_table(found: Estimates) -> TextTable:
    """Return what one rating hides: each bot's invasions, worst field and regret."""

    met: dict[object, list[InvasionRow]] = defaultdict(list)
    for row in found.invasions:
        if row.bot != row.field:
            met[_who(row)].append(row)
    words: _Columns = {
        "invades": lambda row: _invaded(met[_who(row)]),
        "worst field": lambda row: row.worst_field,
    }
    worst = {
        _who(r): next(m for m in met[_who(r)] if m.field == r.worst_field) for r in found.ratings
    }
    there = spelling(list(worst.values()), "strength")
    columns = words | {"strength there": lambda row: there(worst[_who(row)])}
    note = "A bot invades a field if it surely does better there than one more of that field. "
    mix_columns, mix_note = _mix_columns(found)
    columns |= mix_columns
    note += mix_note
    if any(row.regret is None for row in found.ratings):
        note += "Where tables were sampled, no equilibrium mix is found. "
    table = listing("Fields", _pools_only(found), found.ratings, columns, note + cycles_in(found))
    return replace(table, labels=table.labels + len(words), remarks=len(words))


def _mix_columns(found: Estimates) -> tuple[_Columns, str]:
    """Return the columns for the equilibrium, if the games can tell any of it, and their note."""
    pools: dict[object, list[RatingRow]] = defaultdict(list)
    for row in found.ratings:
        if row.regret is not None:
            pools[row.study, row.rules, row.players].append(row)
    invaded = {_who(replace(row, bot=row.field)) for row in found.invasions if row.invades}
    known = {row for pool in pools.values() for row in _known_regrets(pool, invaded)}
    if not known:
        return {}, "There are too few deals to tell the equilibrium mix. " if pools else ""

    def mix(row: RatingRow) -> str:
        if row not in known:
            return "" if row.regret is None else "?"
        return f"{row.equilibrium_weight:.0%}"

    def regret(row: RatingRow) -> str:
        if row not in known:
            return ""
        if row.equilibrium_weight == 1:
            return "0"
        return with_interval(row.regret or 0, row.regret_low or 0, row.regret_high or 0, 1)

    note = "The mix is an equilibrium for all chairs to draw from, and regret is the strength "
    note += "lost by playing one bot instead. "
    if len(known) < sum(map(len, pools.values())):
        note += "? marks a bot whose part in the mix these deals cannot tell. "
    if any((row.regret or 0) < -0.01 for row in known):
        note += "Where a regret is negative, the mix is only the nearest that was found. "
    return {"mix": mix, "regret": regret}, note


def _known_regrets(pool: list[RatingRow], invaded: set[object]) -> list[RatingRow]:
    """Return the bots of one pool whose regret and part in the mix are more than luck.

    That is all of them if each bot outside the mix surely loses to it, and each of several inside
    is surely `invaded` when alone. Otherwise it is the sure losers, once the regrets are precise.
    """
    inside = [row for row in pool if (row.equilibrium_weight or 0) > 0]
    losers = [row for row in pool if row not in inside and (row.regret_low or 0) > 0]
    widest = max((row.regret_high or 0) - (row.regret_low or 0) for row in pool)
    is_precise = widest <= 2 * _PRECISE
    is_firm = len(inside) == 1 or (is_precise and all(_who(row) in invaded for row in inside))
    if is_firm and len(inside) + len(losers) == len(pool):
        return pool
    return losers if is_precise else []


def invasion_table(found: Estimates) -> TextTable:
    """Return the table of each bot's strength against a field of each, marking invasions."""
    strength = spelling(found.invasions, "strength")
    note = f"* marks an invasion; a pool's marks hold together at 95%. {method(_pools_only(found))}"

    def spell(row: InvasionRow) -> str:
        """Format one cell: a strength, with a star if it is an invasion."""
        is_exact = row.bot == row.field and row.game == "classic"
        return "100" if is_exact else strength(row) + (" *" if row.invades else "")

    return grid("Strength against each field", found, found.invasions, "field", spell, note)


def cycles_in(found: Estimates) -> str:
    """Return a sentence that names the cycles of invasions, or says that there are none."""

    def words(cycle: CycleRow) -> str:
        """Word one cycle, with the table size, rules or study if those vary."""
        parts = {"players": f"{cycle.players} players", "rules": f"{cycle.rules} rules"}
        parts["study"] = f"in {cycle.study}"
        where = ", ".join(text for k, text in parts.items() if combinations(found.rows, [k]) > 1)
        first, *rest = cycle.bots
        chain = ", which invades ".join([*rest, first])
        return f"{first} invades {chain}" + (f" ({where})" if where else "")

    if not (cycles := found.cycles):
        return "No cycle of invasions is shown."
    shown = "; ".join(map(words, cycles[:_MOST_NAMED]))
    among = ", among them" if len(cycles) > _MOST_NAMED else ""
    return f"Invasions go round in {counted(len(cycles), 'cycle')}{among}: {shown}."


def _pools_only(found: Estimates) -> Estimates:
    """Return the estimates without any row that is not a pool's."""
    return replace(found, rows=[row for row in found.rows if row.field == POOL_FIELD])


def _who(row: Matchup) -> object:
    """Return what identifies one bot of one pool."""
    return row.study, row.rules, row.players, row.bot


def _invaded(rows: list[InvasionRow]) -> str:
    """Say in a few words which of these fields a bot invades."""
    won, rest = ([row.field for row in rows if row.invades is wanted] for wanted in (True, False))
    if not (won and rest):
        return "all" if won else "none"
    if min(len(won), len(rest)) > _MOST_NAMED:
        return f"{len(won)} of {len(rows)}"
    return listed(won) if len(won) <= len(rest) else f"all but {listed(rest)}"

"""Rows as records for DataFrames, JSON and CSV, with a column for each parameter that varies."""

import contextlib
import functools
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import parameters_of, parse_spec
from gofish_lab.experiment.rows import COLUMN_NAMES, CycleRow, Matchup
from gofish_lab.experiment.study import Dropped
from gofish_lab.tournament.arenas import arena

DROPPED_COLUMNS = ("bot", "reason", "replay")


def fixed_columns(kind: type[Matchup]) -> list[str]:
    """Return the names of the columns that every row of this kind has."""
    return [column.name for column in fields(kind) if not column.kw_only]


def as_dicts(rows: Iterable[Matchup], among: Sequence[Matchup] = ()) -> list[dict[str, object]]:
    """Return rows as records, with a column for each parameter that varies.

    A parameter counts as varying if it does so over these rows and those in `among` together.
    """
    rows = list(rows)
    fixed = [_own_columns(row) for row in rows]
    if any(getattr(row, "measure", "") for row in rows):  # Only some claims may have one.
        fixed = [
            own | {"measure": getattr(row, "measure", "") or None}
            for row, own in zip(rows, fixed, strict=True)
        ]
    columns = added_columns([*rows, *among], taken={name for own in fixed for name in own})
    return [
        {
            **({"study": row.study} if row.study else {}),
            **fixed[n],
            **{name: values[n] for name, values in columns.items()},
            **({"baseline_study": other} if (other := getattr(row, "baseline_study", "")) else {}),
        }
        for n, row in enumerate(rows)
    ]


def _own_columns(row: Matchup) -> dict[str, object]:
    """Return the columns that all rows of this kind have, and any more of its own."""
    fixed = {name: getattr(row, name) for name in fixed_columns(type(row))}
    return fixed | dict(getattr(row, "more_columns", ()))


def cycle_dicts(cycles: Iterable[CycleRow]) -> list[dict[str, object]]:
    """Return cycles as records, without their empty fields."""
    return [{k: v for k, v in vars(c).items() if v} | {"bots": list(c.bots)} for c in cycles]


def dropped_dicts(dropped: Iterable[Dropped]) -> list[dict[str, object]]:
    """Return dropped entrants as records."""
    return [
        ({"study": each.study} if each.study else {})
        | {name: getattr(each, name) for name in DROPPED_COLUMNS}
        for each in dropped
    ]


def family_of(name: str) -> str:
    """Return a bot's name without its parameters."""
    return re.sub(r"\(\w+=.*", "", name, flags=re.S)


def added_columns(
    rows: Sequence[Matchup], taken: Collection[str] = ()
) -> dict[str, Sequence[object]]:
    """Return the columns beyond the fixed ones: specs, family, and what varies in any spec."""
    columns: dict[str, Sequence[object]] = {}
    bots, opponents = [r.spec or r.bot for r in rows], [r.field_spec or r.field for r in rows]
    if any(row.spec for row in rows):
        columns["spec"] = bots
    if any(row.field_spec for row in rows):
        columns["field_spec"] = opponents
    if of_bots := _swept(bots):
        columns["family"] = [family_of(row.bot) for row in rows]
    of_fields = {f"field_{key}": values for key, values in _swept(opponents).items()}
    is_one = len({row.rules for row in rows}) == 1
    of_rules = {} if is_one else _varying([rule_switches(row.game, row.rules) for row in rows])
    for prefix, found in ("bot_", of_bots), ("field_", of_fields), ("rules_", of_rules):
        for key, values in found.items():
            while key == "family" or key in COLUMN_NAMES or key in taken or key in columns:
                key = prefix + key
            columns[key] = values
    return columns


def _swept(specs: Sequence[str]) -> dict[str, list[object]]:
    """Return the parameters that take two values, or that only some specs of one bot give."""
    stems = [spec.partition("(")[0] for spec in specs]

    def is_swept(values: list[object]) -> bool:
        is_optional = len(set(zip(stems, values, strict=True))) > len(set(stems))
        return is_optional or len(set(values) - {None}) > 1

    columns = _varying(list(map(spec_parameters, specs)))
    return {key: values for key, values in columns.items() if is_swept(values)}


@functools.lru_cache(maxsize=1024)
def spec_parameters(name: str) -> Mapping[str, object]:
    """Return the parameters in a bot's spec, or none for a name that is not a spec."""
    with contextlib.suppress(UsageError):
        return parameters_of(parse_spec(re.sub(r"#\d+$", "", name)))
    return {}


@functools.lru_cache(maxsize=1024)
def rule_switches(game: str, rules: str) -> Mapping[str, object]:
    """Return the switches of a rule set, or none for rules that only a later release knows."""
    with contextlib.suppress(UsageError):
        return vars(arena(game).parse_rules(rules))
    return {}


def _varying(records: Sequence[Mapping[str, object]]) -> dict[str, list[object]]:
    """Return a column of values for each key in which the records differ."""
    keys = dict.fromkeys(key for record in records for key in record)
    columns = {key: [record.get(key) for record in records] for key in keys}
    return {key: _of_one_type(values) for key, values in columns.items() if len(set(values)) > 1}


def _of_one_type(values: list[object]) -> list[object]:
    """Return a column as text, unless it holds only numbers or only truth values."""
    given = [value for value in values if value is not None]
    is_numeric = all(type(v) in (int, float) and abs(v) < 2**63 for v in given)  # type: ignore[arg-type]
    if is_numeric or all(isinstance(value, bool) for value in given):
        return values
    return [None if value is None else str(value) for value in values]

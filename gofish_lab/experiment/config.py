"""The config file: its keys, and errors that name the key and what was expected."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

import pydantic
from pydantic import Field

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.text import SMART_QUOTE, STRAIGHT_QUOTES, read_text

_NAME_BYTES = 255
_BACKSLASH = (
    "between double quotes a backslash starts an escape, so write a path in single quotes, "
    r"as 'C:\bots\mine.py:bot', or with forward slashes"
)


def _word(value: object) -> object:
    """Return text stripped and in lower case, and any other value as it is."""
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> list[object]:
    """Return one value or many as a list."""
    return list(value) if isinstance(value, list | tuple | range) else [value]


def _tables(value: object) -> object:
    """Read the key `lineup`, which holds one lineup or several, as a list of lineups.

    A dict seats its bots in order, and can be a whole lineup.
    """
    items = _listed(value)
    is_several = any(isinstance(item, list | tuple) for item in items) or (
        items and all(isinstance(item, Mapping) and len(item) > 1 for item in items)
    )
    return [_chairs(table) for table in (items if is_several else [value])]


def _chairs(table: object) -> object:
    """Return a lineup with an item for each chair, splitting any dict of named bots."""
    if not isinstance(table, Mapping | list | tuple):
        return table
    return [
        chair
        for item in _listed(table)
        for chair in ([{k: v} for k, v in item.items()] if isinstance(item, Mapping) else [item])
    ]


def _folder_name(name: str) -> str:
    """Return a study's name, refusing one that could not name a folder."""
    if name != _safe_name(name) or not name or len(name.encode()) > _NAME_BYTES:
        raise ValueError(
            f"expected a folder's name: up to {_NAME_BYTES} bytes, with none of "
            f'/ \\ : * ? " < > | and no dot at either end, not {name!r:.60}'
        )
    return name


def name_for(folder: Path | None, otherwise: str) -> str:
    """Return the name of a study that has no config file: its folder's, or else `otherwise`."""
    return (folder and _safe_name(folder.resolve().name)) or otherwise


def _safe_name(name: str) -> str:
    """Return a name without the characters that some system forbids in a folder's."""
    return re.sub(r'[/\\:*?"<>|\x00-\x1f\x7f-\x9f\ud800-\udfff]', "_", name).strip(". ")


Word, Many = pydantic.BeforeValidator(_word), pydantic.BeforeValidator(_listed)
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class _Section(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, given: object) -> object:
        """Put a table's keys in lower case, refusing any that are unknown or repeated."""
        if not isinstance(given, Mapping):
            raise ValueError(f"expected a table of keys, not {given!r:.60}")
        tidy = {_word(str(key)): value for key, value in given.items()}
        if len(tidy) < len(given):
            raise ValueError("a key is given twice, in different letter cases")
        for key in tidy:
            if key not in cls.model_fields:
                is_stray = cls is not Config and key in Config.model_fields
                nearest = suggest(str(key), cls.model_fields)
                hint = "put it above this table" if is_stray else nearest
                raise ValueError(f"unknown key '{key}'; {hint}")
        return tidy


class Stop(_Section):
    within: Number | None = None
    margin: Number | None = None


class ClaimConfig(_Section):
    text: str
    bot: object = None
    baseline: object = None
    field: object = None
    players: Annotated[list[int], Many] | None = None
    rules: str | None = None
    measure: str | None = None
    about: Number | None = None
    within: Annotated[Number, Field(gt=0)] | None = None
    above: Number | None = None
    below: Number | None = None

    @pydantic.model_validator(mode="after")
    def _one_band(self) -> Self:
        """Refuse a claim that does not give exactly one band."""
        is_centred = self.about is not None or self.within is not None
        is_bounded = self.above is not None or self.below is not None
        if is_centred == is_bounded or (self.about is None) != (self.within is None):
            raise ValueError("expected either about and within, or above, below or both")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError("above must be less than below")
        return self


class Config(_Section):
    """A config's keys. Those typed `object` are checked when the plan is made, as for `match`."""

    format_version: Literal[1] = 1
    name: Annotated[str, pydantic.AfterValidator(_folder_name)]
    title: str = ""
    description: str = ""
    game: Annotated[str, Word] = defaults.GAME
    seed: object = defaults.SEED
    deals: object = None
    bots: object = None
    field: object = defaults.FIELD
    players: object = None
    rules: object = defaults.RULES
    lineup: Annotated[list[list[object]], pydantic.BeforeValidator(_tables)] = []
    seatings: Annotated[Literal["all", "rotations", "fixed"], Word] = defaults.SEATINGS
    pool: object = None
    on_fault: Annotated[Literal["stop", "drop"], Word] = defaults.ON_FAULT
    anchor: object = None
    baseline: object = None
    compare: Annotated[Literal["adjacent", "all", "none"], Word] = defaults.COMPARE
    stop: Stop = Stop()
    measures: object = None
    rollouts: object = None
    per_game: object = False
    claim: Annotated[list[ClaimConfig], Many] = []

    @pydantic.model_validator(mode="after")
    def _no_idle_keys(self) -> Self:
        """Refuse keys that would have no effect beside the others."""
        given = self.model_fields_set
        if self.pool is not None:
            idle = {"bots", "field", "lineup", "seatings", "baseline", "compare"}
            for key in sorted(given & idle):
                raise ValueError(f"a pool takes no {key}: its bots meet each other, in every way")
            return self
        for key in sorted(given & {"on_fault", "anchor"}):
            raise ValueError(f"{key} goes with a pool")
        if self.bots is None and not self.lineup:
            raise ValueError("expected the key bots, lineup or pool")
        if self.bots is None and "field" in given:
            raise ValueError("field goes with bots; a lineup is its own field")
        if self.bots is None and "players" in given:
            sizes = {len(lineup) for lineup in self.lineup}
            if any(size not in list(sizes) for size in _listed(self.players)):
                raise ValueError("players differs from the length of the lineup; leave it out")
        if "seatings" in given and not self.lineup:
            raise ValueError("seatings goes with a lineup")
        if {"baseline", "compare"} <= given:
            raise ValueError("give baseline or compare, not both")
        return self


def read_config(path: Path) -> Config:
    """Read a TOML file. The name defaults to the file's."""
    text = read_text(path)
    try:
        keys = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid TOML: {error}{_cure(text, error)}") from None
    for key, value in keys.items():
        if _word(key) not in ("bots", "field", "lineup", "pool", "anchor", "baseline", "measures"):
            continue
        if _has_escape(value):
            raise UsageError(f"{path}: {key}: {_BACKSLASH}")
        has_header = re.search(rf"^\s*\[\s*{key}\s*\]", text, re.MULTILINE)
        if has_header and (stray := [name for name in value if name in Config.model_fields]):
            role = "measure" if _word(key) == "measures" else "bot"
            raise UsageError(
                f"{path}: {key}: '{stray[0]}' is read as a {role}'s name; put that key above "
                f"[{key}], or give the name a capital"
            )
    if "name" not in map(_word, keys):
        keys["name"] = _safe_name(path.stem)
    return parse_config(keys, str(path))


def _cure(text: str, error: Exception) -> str:
    """Return advice for the line at which TOML gave up, if it holds a common slip."""
    found = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1] if found else text.rstrip().rpartition("\n")[2]
    if re.search("Invalid hex|Unescaped|Escaped character", str(error)):
        return f"; {_BACKSLASH}"
    return f"; {STRAIGHT_QUOTES}" if SMART_QUOTE.search(line) else ""


def _has_escape(value: object) -> bool:
    r"""Say whether a path such as "bots\new.py" was read with a control character in it."""
    if isinstance(value, list | dict):
        return any(map(_has_escape, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and bool(re.search(r"[\w:.][\b\t\n\f\r][\w.]", value))


def parse_config(keys: Mapping[str, object], source: str) -> Config:
    """Check a config's keys. An error names the `source`, the key and what was expected."""
    try:
        return Config.model_validate(keys)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
    key = "".join(f" {p + 1}" if isinstance(p, int) else f": {p}" for p in first["loc"])
    if first["type"] == "value_error":
        why = str(first["ctx"]["error"])
    elif first["type"] == "missing":
        why = "this key is needed"
    else:
        why = f"{first['msg'].replace('Input should be', 'expected')}, not {first['input']!r:.60}"
    raise UsageError(f"{source}{key}: {why}")

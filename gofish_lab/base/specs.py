"""The one way to write a bot or a rule set: `name` or `name(key=value, ...)`.

Specs are parsed, never evaluated. A value is a number, true, false, none or text, which
needs quotes only when it would read as something else. A value may itself be a spec.
`[a, b]` is a sweep, so a list of numbers is written as a sweep of one: `[[1, 2, 3]]`.
"""

import contextlib
import itertools
import math
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.text import SMART_QUOTE, STRAIGHT_QUOTES


class Numbers(tuple[int | float, ...]):
    """A list of numbers as one value."""

    def __str__(self) -> str:
        return f"[{list(self)}]"


Value: TypeAlias = bool | int | float | str | Numbers | None

MAX_LENGTH = 10_000
MAX_DEPTH = 8
MAX_CELLS = 10_000

_WORDS: dict[str, bool | None] = {"true": True, "false": False, "none": None}
_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
# A file's path may hold brackets and spaces, so its form is tried first.
_FILE = r"(?!\w+\s*\([^()]*$)(?:[^=(]*=)*?[^=]*?\.py"  # An = after a bracket is a parameter's.
_FILE_NAME = re.compile(rf"{_FILE}\s*:\s*[\w.]+", re.IGNORECASE)
_FILE_ALONE = re.compile(rf"{_FILE}(?=\s*(\(|$))", re.IGNORECASE)
_NAME = re.compile(r"[\w.\-]+(\s*:\s*[\w.]+)?")
_TOKEN = re.compile(r"""(?<![^\s=,(\[])("[^"]*"|'[^']*')|[][(),]""")
_KEYWORD = re.compile(r"\s*(\w+)\s*=(.*)", re.DOTALL)
_LIST = re.compile(r"""(?<![^\s=,(\[])(?:"[^"]*"|'[^']*')|(?<==)\s*\[((?:[^][]|\[[^][]*\])*)\]""")
_PROGRAM = re.compile(r"(?<![\w:.])program\s*\(", re.IGNORECASE)
_FILES = re.compile(r"([(,]\s*files\s*=\s*)\[([^][]*)\]", re.IGNORECASE)


@dataclass(frozen=True)
class Spec:
    """A parsed spec. `str(spec)` is its tidy spelling, which parses to the same spec."""

    name: str
    params: Mapping[str, Value] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        inside = ", ".join(f"{key}={spelt(value)}" for key, value in self.params.items())
        return f"{self.name}({inside})" if inside else self.name

    def with_values(self, values: Mapping[str, Value]) -> "Spec":
        """Return the same spec with these parameters set."""
        return Spec(self.name, {**self.params, **values})

    def checked(self, allowed: Iterable[str]) -> dict[str, Value]:
        """Return the parameters under lower-case keys, refusing any that is not allowed."""
        names = list(allowed)
        for key in self.params:
            if key.lower() not in names:
                hint = suggest(key, names) if names else "it takes none"
                raise UsageError(f"{self.name} has no parameter '{key}'; {hint}")
        return {key.lower(): value for key, value in self.params.items()}


def parse_spec(text: str) -> Spec:
    """Parse one spec. Letter case is kept, since it matters in paths and Python names.

    A file alone, such as `mine.py`, means `mine.py:bot`.
    """
    text = _with_files_joined(text.strip())
    if len(text) > MAX_LENGTH:
        raise UsageError(f"a spec may have {MAX_LENGTH:,} characters at most")
    head = _NAME.match(text)
    if not (head and ":" not in head[0] and re.fullmatch(r"\s*\(.*\)", text[head.end() :], re.S)):
        head = _FILE_NAME.match(text) or _FILE_ALONE.match(text) or head
    rest = text[head.end() :].strip() if head else text
    if head is None or (rest and not (rest[0] == "(" and rest[-1] == ")")):
        why = (
            STRAIGHT_QUOTES if SMART_QUOTE.search(text) else "expected name or name(key=value, ...)"
        )
        raise UsageError(f"cannot read {text!r:.80}: {why}")
    params: dict[str, Value] = {}
    for item in _items(rest[1:-1]):
        keyword = _KEYWORD.fullmatch(item)
        if keyword is None or not keyword[2].strip():
            raise UsageError(f"cannot read '{item}' in '{text}': expected key=value")
        if keyword[1].lower() in map(str.lower, params):
            raise UsageError(f"'{keyword[1]}' is given twice in '{text}'")
        value = keyword[2].strip()
        params[keyword[1]] = _numbers(value, text) if value[0] == "[" else _read(value)
    name = f"{head[0]}:bot" if head[0].lower().endswith(".py") else head[0]
    return Spec(re.sub(r"\s*:\s*(?=[\w.]+$)", ":", name), params)


def parse_values(text: str) -> list[bool | int | float | str | None]:
    """Read values with commas between them. There are none if one is missing, or brackets clash."""
    try:
        items = list(_items(text))
    except UsageError:
        return []
    return list(map(_read, items)) if all(items) else []


def parameters_of(spec: Spec) -> dict[str, Value]:
    """Return a spec's parameters, and those of any spec inside it.

    Where the two share a key, the inner one's is called `OUTER_KEY`.
    """
    found = dict(spec.params)
    for outer, value in spec.params.items():
        if isinstance(value, str) and value.endswith(")"):
            with contextlib.suppress(UsageError):
                inner = parse_spec(value)
                found[outer] = inner.name
                for key, nested in parameters_of(inner).items():
                    found[f"{outer}_{key}" if key in found else key] = nested
    return found


def short_name(spec: str) -> str:
    """Return a spec without its file and parameters, for labels."""
    file = _FILE_NAME.match(spec)
    return (file[0] if file else spec.partition("(")[0]).rpartition(":")[2]


def expand(text: str) -> list[str]:
    """Turn each `key=[a, b]` into an axis, and list the specs of the sweep."""
    return [spec for line in sweep_lines(text) for spec in line]


def sweep_lines(text: str) -> list[list[str]]:
    """List the specs of a sweep, in lines along which only its last axis varies."""
    text = _with_files_joined(text)
    pieces: list[list[str]] = []
    position = 0
    for found in _LIST.finditer(text):
        if found[1] is not None:
            values = list(_items(found[1]))
            if not values:
                raise UsageError(f"'{text}' holds an empty list")
            values = [f"[{value}]" if value.startswith("[") else value for value in values]
            pieces += [[text[position : found.start()]], values]
            position = found.end()
    if math.prod(map(len, pieces)) > MAX_CELLS:
        raise UsageError(f"the sweep {text!r:.60} is over the limit of {MAX_CELLS:,} cells")
    specs = ["".join(parts) + text[position:] for parts in itertools.product(*pieces)]
    length = next((len(values) for values in reversed(pieces) if len(values) > 1), 1)
    return [specs[start : start + length] for start in range(0, len(specs), length)]


def _with_files_joined(text: str) -> str:
    """Write a program's `files=[a, b]` as one value, since nobody means that as a sweep."""

    def joined(found: re.Match[str]) -> str:
        return found[1] + spelt(shlex.join(str(_read(item)) for item in _items(found[2])))

    return _FILES.sub(joined, text) if _PROGRAM.search(text) else text


def _items(text: str) -> Iterator[str]:
    """Split at the commas that lie outside quotes and brackets."""
    depth = start = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "([") - (token[0] in ")]")
        if not 0 <= depth <= MAX_DEPTH:
            break
        if token[0] == "," and depth == 0:
            yield text[start : token.start()].strip()
            start = token.end()
    if depth:
        raise UsageError(f"the brackets in {text!r:.80} do not match, or nest too deeply")
    if text[start:].strip():
        yield text[start:].strip()


def _numbers(value: str, text: str) -> Numbers:
    """Read a value such as `[[1, 2]]`, from the spec `text`."""
    if not (inside := re.fullmatch(r"\[\s*\[([^][]*)\]\s*,?\s*\]", value)):
        raise UsageError(
            f"'{text}' holds a list, but only one value fits here, such as 1 or [[1, 2]]"
        )
    numbers = [_read(item) for item in _items(inside[1])]
    if not all(
        isinstance(n, int | float) and not isinstance(n, bool) and abs(n) < math.inf
        for n in numbers
    ):
        raise UsageError(f"{value!r:.60} must hold only numbers, with commas between them")
    return Numbers(numbers)  # type: ignore[arg-type]


def _read(text: str) -> bool | int | float | str | None:
    """Read one value: quoted text, a number, a word such as `true`, or else bare text."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    if _NUMBER.fullmatch(text) and len(text) < 100:
        return float(text) if set(text) & set(".eE") else int(text)
    return _WORDS.get(text.lower(), text)


def spelt(value: Value) -> str:
    """Write one value so that `_read` gives it back, with quotes only where they are needed."""
    if not isinstance(value, str):
        return str(value).lower()
    try:
        is_bare = list(_items(value)) == [value] == [_read(value)] and value[0] not in "['\""
    except UsageError:
        is_bare = False
    return value if is_bare else f"'{value}'" if '"' in value else f'"{value}"'

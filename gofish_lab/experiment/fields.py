"""Fields: copies of one bot, or a mixed field that names each opponent, as in `casual + sharp`."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import counted
from gofish_lab.experiment.axes import axis, limit_cells
from gofish_lab.experiment.names import Named
from gofish_lab.experiment.roster import Roster

Field = tuple[str, ...]  # One name, which fills any table, or else each opponent's, clockwise.

# A plus that stands between two specs, as those of "c++/bots.py" do not; or a bracket or a quote.
_JOINT = re.compile(r"""(?<=[\w)])\s*\+\s*(?![+/\\])|"[^"]*"|'[^']*'|[()]""")


def fields_in(values: Sequence[object], roster: Roster) -> list[Field]:
    """Return the distinct fields along an axis."""
    found: dict[Field, None] = {}
    for value in values:
        for chairs in itertools.product(*(axis("field", [bot]) for bot in _members(value, roster))):
            found[tuple(map(roster.add, chairs))] = None
            limit_cells(len(found))
    return list(found)


def one_field(given: object, roster: Roster) -> Field:
    """Return the names of one field's bots, which are added to the roster."""
    return tuple(map(roster.add, _members(given, roster)))


def opponents(field: Field, players: int) -> Field:
    """Return who sits in each other chair, clockwise from the measured bot."""
    if len(field) not in (1, players - 1):
        raise UsageError(
            f"the field {' + '.join(field)} names {counted(len(field), 'opponent')}, "
            f"so players must be {len(field) + 1}, not {players}"
        )
    return field * ((players - 1) // len(field))


def _members(given: object, roster: Roster) -> Sequence[object]:
    """Return the bots of a field that is given as one bot, as a list or as `a + b`."""
    if isinstance(given, list | tuple) and not isinstance(given, Named) and given:
        return given
    if not isinstance(given, str) or roster.knows(given):
        return [given]
    file = os.path.expanduser(given.partition(".py")[0].strip() + ".py")  # noqa: PTH111
    whole = len(given.partition(".py")[0]) if os.path.isfile(roster.base / file) else 0  # noqa: PTH113
    parts = list(_split(given, whole))
    if not all(part.strip() for part in parts):
        raise UsageError(f"cannot read the field {given!r:.80}: expected a bot on each side of +")
    return parts


def _split(text: str, after: int) -> Iterator[str]:
    """Split a field at each plus.

    A plus in brackets, in quotes or before `after` belongs to one spec.
    """
    depth = start = 0
    for token in _JOINT.finditer(text, after):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0].strip() == "+" and not depth:
            yield text[start : token.start()]
            start = token.end()
    yield text[start:]

"""The tables at which a policy trains, and how often it sits at each."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.bots.memory.bot import memory_bot
from gofish_lab.classic.bots.protocol import through_views
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.experiment.axes import axis
from gofish_lab.experiment.calls import refuse_costly
from gofish_lab.experiment.fields import fields_in
from gofish_lab.experiment.plan import make_plan
from gofish_lab.experiment.roster import Roster
from gofish_lab.tournament.cell import Cell

SELF = "self"
YARDSTICK = "expert"  # Against itself any policy gets 100, so self-play is measured against this.
# Cells need a bot where the learner will sit. It steps from Python, so its workers are processes.
_STAND_IN = replace(through_views(memory_bot(SELF)), spec=None)


@dataclass(frozen=True)
class TableSchedule:
    """The tables of one training, from which each batch of games draws its own.

    Attributes
    ----------
    measured_fields
        The fields as they were given, with `YARDSTICK` for `self`, to measure the policy against.
    cells
        A cell for each table. Its last bot is the field.
    odds
        How often each table is drawn, relative to the others.
    """

    roster: Roster
    measured_fields: list[object]
    cells: tuple[Cell, ...]
    odds: tuple[int, ...]

    @classmethod
    def of(cls, field: object, players: object, rules: object, seed: object) -> "TableSchedule":
        """Make a table of every combination. Whatever is given twice is met twice as often."""
        roster, given = Roster("classic", Path()), axis("field", field)
        roster.enter(_STAND_IN)
        for each in given:
            if isinstance(each, str) and "+" in each and any(map(_is_self, each.split("+"))):
                raise _mixed_field(each)
        fields = [_STAND_IN if _is_self(each) else each for each in given]
        cells = make_plan(
            bots=_STAND_IN, field=fields, players=players, rules=rules, seed=seed, roster=roster
        ).study.cells
        if mixed := [cell.field(0) for cell in cells if len(cell.bots) > 2]:
            raise _mixed_field(mixed[0])
        refuse_costly(roster, roster.bots, "be trained against")
        names = Counter(found[0] for each in fields for found in fields_in([each], roster))
        sizes = Counter(axis("players", players))
        sets = Counter(str(parse_rules(each)) for each in axis("rules", rules))
        odds = (names[c.bots[-1]] * max(sizes[c.players], 1) * sets[c.rules] for c in cells)
        measured = [YARDSTICK if _is_self(each) else each for each in given]
        return cls(roster, measured, cells, tuple(odds))

    @property
    def has_self_play(self) -> bool:
        return any(map(is_self_play, self.cells))

    def draw(self, rng: np.random.Generator, count: int) -> list[int]:
        """Draw some tables at random by their odds, as indices into `cells`."""
        return rng.choice(len(self.cells), count, p=np.divide(self.odds, sum(self.odds))).tolist()

    def record(self) -> dict[str, object]:
        """Return what a policy's file records of where it was trained."""
        return {
            "field": list(dict.fromkeys(cell.bots[-1] for cell in self.cells)),
            "players": list(dict.fromkeys(cell.players for cell in self.cells)),
            "rules": list(dict.fromkeys(cell.rules for cell in self.cells)),
            "seed": self.cells[0].seed,
        }


def is_self_play(cell: Cell) -> bool:
    return cell.bots[-1] == cell.bots[0]


def _mixed_field(name: str) -> UsageError:
    """Return the error for a field that names different opponents."""
    return UsageError(f"training takes no mixed field, such as {name}; give each as a field")


def _is_self(field: object) -> bool:
    return isinstance(field, str) and field.strip().lower() == SELF

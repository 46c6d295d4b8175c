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
from gofish_lab.experiment.fields import fields_in
from gofish_lab.experiment.plan import make_plan
from gofish_lab.experiment.roster import Roster
from gofish_lab.tournament.cell import Cell

SELF = "self"
# Cells need a bot where the learner will sit. It steps from Python, so its workers are processes.
_STAND_IN = replace(through_views(memory_bot(SELF)), spec=None)


@dataclass(frozen=True)
class TableSchedule:
    roster: Roster
    given: list[object]  # the fields
    cells: tuple[Cell, ...]  # The last bot of each is its field.
    odds: tuple[int, ...]

    @classmethod
    def of(cls, field: object, players: object, rules: object, seed: object) -> "TableSchedule":
        """Every combination. A field, size or rule set given twice is met twice as often."""
        roster, given = Roster("classic", Path()), axis("field", field)
        roster.enter(_STAND_IN)
        for each in given:
            if isinstance(each, str) and "+" in each and any(map(_is_self, each.split("+"))):
                raise _mixed_field(each)
        fields = [_STAND_IN if _is_self(each) else each for each in given]
        cells = make_plan(
            base=Path(),
            bots=_STAND_IN,
            field=fields,
            players=players,
            rules=rules,
            seed=seed,
            roster=roster,
        ).study.cells
        if mixed := [cell.field(0) for cell in cells if len(cell.bots) > 2]:
            raise _mixed_field(mixed[0])
        names = Counter(found[0] for each in fields for found in fields_in([each], roster))
        sizes = Counter(axis("players", players))
        sets = Counter(str(parse_rules(each)) for each in axis("rules", rules))
        odds = (names[c.bots[-1]] * max(sizes[c.players], 1) * sets[c.rules] for c in cells)
        return cls(roster, given, cells, tuple(odds))

    @property
    def has_self_play(self) -> bool:
        return any(map(is_self_play, self.cells))

    def fields(self, in_place_of_self: str) -> list[object]:
        return [in_place_of_self if _is_self(each) else each for each in self.given]

    def draw(self, rng: np.random.Generator, count: int) -> list[int]:
        return rng.choice(len(self.cells), count, p=np.divide(self.odds, sum(self.odds))).tolist()

    def record(self) -> dict[str, object]:
        """For a policy's file."""
        return {
            "field": list(dict.fromkeys(cell.bots[-1] for cell in self.cells)),
            "players": list(dict.fromkeys(cell.players for cell in self.cells)),
            "rules": list(dict.fromkeys(cell.rules for cell in self.cells)),
            "seed": self.cells[0].seed,
        }


def is_self_play(cell: Cell) -> bool:
    return cell.bots[-1] == cell.bots[0]


def _mixed_field(name: str) -> UsageError:
    return UsageError(f"training takes no mixed field, such as {name}; give each as a field")


def _is_self(field: object) -> bool:
    return isinstance(field, str) and field.strip().lower() == SELF

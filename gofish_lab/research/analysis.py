"""`analyse`: what each ask of a position is worth, in games played on from sampled decks."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError, fraction, whole_number
from gofish_lab.base.outcomes import WIN
from gofish_lab.base.progress import OnProgress
from gofish_lab.base.transcripts import transcript_text
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import Script, off_the_record, seat
from gofish_lab.classic.engine.rules import RANK_NAMES, Rules, parse_rules
from gofish_lab.classic.knowledge.clues import Decks, DeckWalk
from gofish_lab.classic.notation.reconstruction import Moment, Reconstruction, reconstruct
from gofish_lab.classic.notation.transcript import Note, read
from gofish_lab.experiment.axes import axis
from gofish_lab.experiment.calls import refuse_costly
from gofish_lab.experiment.fields import fields_in, opponents
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.rows import rounded
from gofish_lab.research.weighing import Sampled, WeighDecks
from gofish_lab.stats.choices import effective_samples, judge_choices
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.chunk import Chunk
from gofish_lab.tournament.workers import Span, Workers

MAX_SAMPLES = 1_000_000
_GAMES_AT_ONCE = 4096


class NamedAsk(NamedTuple):
    """An ask as people say it, as `Position.advice` returns it.

    Attributes
    ----------
    target
        The name of the player who is asked.
    rank
        The rank that is asked for, from ``"A"`` to ``"K"``.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> now = gl.position(gl.replay("sharp").transcript(ask=9))
    >>> now.advice("sharp")["sharp"]
    NamedAsk(target=..., rank=...)
    """

    target: str
    rank: str


class AskRow(NamedTuple):
    """One legal ask. `behind` is how much lower its chance of winning is than the top ask's."""

    target: str
    rank: str
    hit_chance: float
    win: float
    ci_low: float
    ci_high: float
    behind: float
    behind_low: float
    behind_high: float
    verdict: str
    effective_samples: int  # of the position: how many independent ones its samples are worth


ASK_COLUMNS = list(AskRow._fields)
_TOP_COLUMNS = "top_target", "top_rank", "top_win"
REVIEW_COLUMNS = ["line", "ask", *ASK_COLUMNS[:-1], *_TOP_COLUMNS, "hit", ASK_COLUMNS[-1]]


class Reviewed(NamedTuple):
    """An ask that was made, and the top ask of that moment."""

    note: Note
    number: int  # among all the game's asks, from 1
    made: AskRow
    top: AskRow

    def record(self) -> dict[str, object]:
        """Return it as a row of `REVIEW_COLUMNS`."""
        note, top = self.note, self.top
        values: dict[str, object] = {"line": note.line, "ask": self.number, "hit": note.cards > 0}
        values |= zip(_TOP_COLUMNS, (top.target, top.rank, top.win), strict=True)
        values |= self.made._asdict()
        return {column: values[column] for column in REVIEW_COLUMNS}


def read_game(source: str | os.PathLike[str], rules: object) -> Reconstruction:
    """Read a transcript's text or file, and find a game that fits it."""
    rule_set = None if rules is None else parse_rules(rules)
    with transcript_text(source) as text:
        return reconstruct(read(text, rule_set))


def advice(moment: Moment, bots: object, seed: int) -> dict[str, NamedAsk]:
    """Return what each bot would ask, having watched the game from the writer's chair."""
    players, _, rules, *_ = moment.transcript
    roster = Roster("classic", Path())
    found = {}
    for name in roster.distinct(axis("bot", bots)):
        bot = cast(Bot, roster.bots[name])
        bot.check(rules, len(players))
        with off_the_record("That is the transcript's game, whatever its seed and deal say."):
            asks = moment.seated(bot, seed).decide()
        if asks is not None:
            shown = roster.display_names.get(name, name)
            found[shown] = NamedAsk(players[asks[0, 0]], RANK_NAMES[asks[1, 0]])
    return found


@dataclass(frozen=True, eq=False)
class _PlayOn:
    """A job in which each deal is one sampled deck. It gives (deals, asks, 2): hits and shares."""

    decks: Decks
    script: Script
    asks: NDArray[np.int16]  # (asks, 2)
    me: int

    def __call__(self, chunk: Chunk, bots: Sequence[Bot]) -> NDArray[np.int8]:
        chairs, rules = [bots[index] for index in chunk.cell.order], cast(Rules, chunk.rules)
        found = np.zeros((chunk.deals * len(self.asks), 2), np.int8)
        for start in range(0, len(found), _GAMES_AT_ONCE):
            games = np.arange(start, min(start + _GAMES_AT_ONCE, len(found)))
            samples, asks = chunk.first + games // len(self.asks), self.asks[games % len(self.asks)]
            seated = seat(chairs, rules, chunk.cell.seed, samples, self.me, self.decks[samples])
            with off_the_record("That is the transcript's game, played on with sampled cards."):
                seated.replay(self.script)
                found[games, 0] = seated.tables.hands[games - start, *asks.T] > 0
                seated.replay(asks.T[None])
                found[games, 1] = seated.play().outcomes().share[0, self.me]
        return found.reshape(chunk.deals, -1, 2)


@dataclass(frozen=True)
class Analyst:
    """Rates the positions of one game."""

    workers: Workers
    cell: Cell  # Its order is the bot that plays on in each chair.
    names: list[str]  # of those bots, as they are shown
    samples: int
    lapses: list[float]  # that each chair is taken to have. Nothing is read into asks at 1.

    def asks(self, moment: Moment, on_progress: OnProgress) -> list[AskRow]:
        """Rate the legal asks, likeliest to win first. There are none on another's turn."""
        players, me, *_ = moment.transcript
        asks = np.argwhere(moment.seated().border.view(chairs=me).legal[0]).astype(np.int16)
        if not len(asks):
            return []
        asks[:, 0] = (asks[:, 0] + me) % len(players)
        decks, families = self._sampled(moment)
        span = Span(self.cell, 0, self.samples, job=_PlayOn(decks, moment.script, asks, me))
        parts = []
        with contextlib.closing(self.workers.play([span])) as results:
            for done in results:
                parts.append(done.result)
                on_progress(done.first + done.deals, self.samples)
        hits, shares = np.moveaxis(np.concatenate(parts), 2, 0)
        is_in_doubt = (hits != hits[0]).any()
        effective = effective_samples(hits if is_in_doubt else shares > 0, families)
        rows = []
        for (target, rank), hit, choice in zip(
            asks, hits.mean(axis=0), judge_choices(shares, WIN, families), strict=True
        ):
            figures = map(rounded, [hit, *choice[:-1]])
            ask = players[target], RANK_NAMES[rank]
            rows.append(AskRow._make([*ask, *figures, choice.verdict, effective]))
        return sorted(rows, key=lambda row: -row.win)

    def _sampled(self, moment: Moment) -> Sampled:
        """Sample the decks that fit a moment, by how well they explain the opponents' asks."""
        if all(self.lapses[note.player] == 1 for note in moment.asks):
            return Sampled(DeckWalk(moment.deck, moment.clues).sample(self.samples, self.cell.seed))
        span = Span(self.cell, 0, 1, job=WeighDecks(moment, self.lapses, self.samples))
        [done] = self.workers.play([span])
        return done.result

    def review(self, game: Reconstruction, on_progress: OnProgress) -> list[Reviewed]:
        """Rate every earlier ask by the transcript's writer."""
        found: list[Reviewed] = []

        def overall(done: int, of: int) -> None:
            on_progress(len(found) * of + done, len(game.earlier) * of)

        for before, note in game.earlier:
            found.append(self.reviewed(before, note, overall))
        return found

    def reviewed(self, before: Moment, note: Note, on_progress: OnProgress) -> Reviewed:
        """Rate one ask that was made, beside the top ask of the moment before it."""
        rows = self.asks(before, on_progress)
        ask = before.transcript.players[note.target], RANK_NAMES[note.rank]
        made = next(row for row in rows if row[:2] == ask)
        return Reviewed(note, len(before.asks) + 1, made, rows[0])


class Rated(NamedTuple):
    """A position's legal asks and its player's earlier ones, as far as they were wanted."""

    game: Reconstruction
    analyst: Analyst
    asks: list[AskRow]
    earlier: list[Reviewed]


@contextlib.contextmanager
def open_analyst(
    game: Reconstruction,
    play_on: object,
    field: object,
    samples: object,
    lapse: object,
    seed: int,
    options: WorkerOptions,
) -> Iterator[Analyst]:
    """Start an analyst. `play_on` takes the player's chair, and the others' if `field` is None."""
    players, me, rules, *_ = game.now.transcript
    roster = Roster("classic", Path())
    samples = whole_number("samples", samples, 2, MAX_SAMPLES)
    lapse = fraction("lapse", lapse)
    bots = roster.distinct(axis("play_on", play_on))
    fields = [tuple(bots)] if field is None else fields_in(axis("field", field), roster)
    if len(bots) > 1 or len(fields) > 1:
        raise UsageError("one bot plays on, against one field, such as 'casual + sharp'")
    own, others = bots[0], opponents(fields[0], len(players))
    chairs = [(own, *others)[chair - me] for chair in range(len(players))]
    names = list(dict.fromkeys(chairs))
    refuse_costly(roster, names, "play on from a position")
    cell = roster.cell(rules, seed, names, list(map(names.index, chairs)), "fixed")
    with roster.open_workers(options) as workers:
        shown = [roster.display_names.get(name, name) for name in chairs]
        lapses = [max(lapse, cast(Bot, roster.bots[name]).lapse) for name in chairs]
        lapses[me] = 1
        yield Analyst(workers, cell, shown, samples, lapses)

"""Finding a tournament game, and showing it as text, as a DataFrame or in the viewer."""

import html
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import jinja2

from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.files import write_atomic
from gofish_lab.base.text import printable
from gofish_lab.engine.events import ASK, BOOK, DEALT_BOOK, DRAW
from gofish_lab.engine.rules import RANK_NAMES
from gofish_lab.engine.streams import MAX_SEED
from gofish_lab.experiment.plan import Roster
from gofish_lab.play import words
from gofish_lab.play.recording import Recording, record
from gofish_lab.tournament.games import Player, arena, game_name

if TYPE_CHECKING:
    import pandas as pd

    from gofish_lab.experiment.store import Stored

_KINDS = {ASK: "ask", DRAW: "draw", BOOK: "book", DEALT_BOOK: "dealt book"}
_MAX_DEAL = 2**62


class Replay:
    """One game. `str` gives its transcript, and a notebook shows the viewer."""

    def __init__(self, recording: Recording) -> None:
        self._game = game = recording
        self._names = [f"{bot} ({chair})" for chair, bot in enumerate(game.bots)]
        self.bots, self.shares, self.fault = game.bots, game.shares, game.fault
        self.books = [sum(laid) for laid in game.frames[-1].books]

    @property
    def events(self) -> "pd.DataFrame":
        """A row for each event. Here the rank of a hidden draw is shown, with `public` false."""
        import pandas as pd

        return pd.DataFrame(self._records()).astype(
            {"target": "Int64"} if self._game.events else {}
        )

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """The viewer as one self-contained page, which is also written to `path` if given."""
        game, names = self._game, self._names
        log = [
            (event.player, words.sentence(event, names), words.sentence(event, names, drawn))
            for event, drawn in game.events
        ]
        data = {"names": names, "ranks": RANK_NAMES, "deck": game.deck, "log": log}
        data |= {"frames": [frame._asdict() for frame in game.frames], "ending": self._ending()}
        pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
        pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        page = pages.get_template("viewer.html").render(title=self._title(), game=data)
        if path is not None:
            write_atomic(Path(path), page.encode())
        return page

    def __repr__(self) -> str:
        lines, turn = [self._title(), ""], None
        for name, hand in zip(self._names, self._game.frames[0].hands, strict=True):
            lines.append(f"{name} starts with {words.cards(hand) or 'no cards'}")
        for event, drawn in self._game.events:
            if event.turn != turn:
                lines += ["", f"Turn {event.turn}"]
            lines.append(f"  {words.sentence(event, self._names, drawn)}")
            turn = event.turn
        books = ", ".join(f"{name} {n}" for name, n in zip(self._names, self.books, strict=True))
        return "\n".join(map(printable, [*lines, "", f"Books: {books}.", self._ending()]))

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {400 + 85 * len(self.bots)}px; border: 0"
        page = html.escape(self.to_html())
        frame = f'<iframe title="Replay" sandbox="allow-scripts" style="{style}" srcdoc="{page}">'
        return f"{frame}</iframe>"

    def _title(self) -> str:
        game = self._game
        return f"Seed {game.seed}, deal {game.deal}, seating {game.seating}, {game.rules} rules"

    def _ending(self) -> str:
        if self.fault:
            return "Stopped by a fault: " + self.fault.partition("\n")[0]
        return words.result(self.books, self._names, self._game.is_stalled)

    def _records(self) -> list[dict[str, Any]]:
        return [
            {
                "turn": event.turn,
                "kind": _KINDS[event.kind],
                "player": event.player,
                "bot": self.bots[event.player],
                "target": event.target if event.kind == ASK else None,
                "rank": RANK_NAMES[max(event.rank, drawn)],
                "cards": event.cards,
                "public": event.rank >= 0,
            }
            for event, drawn in self._game.events
        ]


def replay(
    bot: Any,
    field: Any = None,
    *,
    deal: int = 0,
    chair: int | None = None,
    players: int | None = None,
    rules: Any = None,
    seed: int | None = None,
    game: str | None = None,
    row: int | None = None,
    seating: int | None = None,
) -> Any:
    """Play one tournament game again. A quantum game comes back as a `quantum.Game`.

    `bot` is a bot, with the other arguments as they were for `match`; or stored results, or the
    path of their folder, with the `row` of their summary; or a list of bots, one for each chair.
    `chair` is where the measured bot sat. For a lineup, `seating` picks the order.
    """
    deal = whole_number("deal", deal, 0, _MAX_DEAL)
    if chair is not None and seating is not None:
        raise UsageError("give a chair or a seating, not both")
    stored = getattr(bot, "_stored", None)
    if isinstance(bot, PathLike) or (isinstance(bot, str) and _is_folder(bot)):
        from gofish_lab.experiment.store import read_results

        stored = read_results(Path(bot))
    if stored:
        if (field, players, rules, seed, game) != (None,) * 5:
            raise UsageError(
                "stored results fix the field, players, rules, seed and game; give a row"
            )
        return _stored_game(stored, row, deal, chair, seating)
    if row is not None:
        raise UsageError("a row goes with stored results")
    roster = Roster(game_name(game or "classic"), Path())
    rule_set = arena(roster.game).parse_rules(rules or "standard")
    if isinstance(bot, list | tuple):
        if field is not None or chair is not None or players not in (None, len(bot)):
            raise UsageError("a bot for each seat leaves no room for a field, a chair or players")
        rule_set.check(len(bot))
        seats, seating = list(bot), whole_number("seating", seating or 0, 0, _MAX_DEAL)
    else:
        rule_set.check(size := 2 if players is None else players)
        seating = whole_number("chair", chair or seating or 0, 0, int(size) - 1)
        seats = [bot if n == seating else field or "random" for n in range(int(size))]
    seed = whole_number("seed", seed or 0, 0, MAX_SEED)
    chairs = [roster.bots[roster.add(seat)] for seat in seats]
    return _play(roster.game, chairs, rule_set, seed, deal, seating)


def _is_folder(text: str) -> bool:
    """Whether a command's argument names results rather than a bot."""
    if ":" in text[2:] or "(" in text:
        return len(text) < 250 and Path(text).is_dir()
    return "/" in text or (Path(text[:250]) / "manifest.json").is_file()


def _stored_game(
    stored: "Stored", row: int | None, deal: int, chair: int | None, seating: int | None
) -> Any:
    from gofish_lab.experiment.store import files_key

    study, rows = stored.study, stored.estimates.rows
    if row is None and len(rows) > 1:
        listing = [
            "{:>4}  {bot} against {field}, {players} players, {rules} rules".format(n, **found)
            for n, found in enumerate(rows[:40])
        ]
        raise UsageError("\n".join([f"choose a row, from 0 to {len(rows) - 1}:", *listing]))
    row = whole_number("row", row or 0, 0, len(rows) - 1)
    whole_number("deal", deal, 0, rows[row]["deals"] - 1)
    cell = study.cells[study.rows[row].cell]
    if chair is not None:
        chair = whole_number("chair", chair, 0, cell.players - 1)
        sat = (cell.seatings[:, chair] == study.rows[row].subject).tolist()
        if True not in sat:
            raise UsageError(f"{rows[row]['bot']} never sat in chair {chair}")
        seating = sat.index(True)
    seating = whole_number("seating", seating or 0, 0, len(cell.seatings) - 1)

    roster = Roster(cell.game, stored.folder / stored.manifest["config_folder"])
    rules = arena(cell.game).parse_rules(cell.rules)
    try:
        names = [roster.add(name) for name in cell.bots]
    except UsageError as error:
        raise UsageError(f"{error}. To replay it, give the bot and its field yourself") from None
    now = roster.cell(rules, cell.seed, names, cell.order, cell.mode)
    files, codes = stored.manifest.get("files", {}), {n: roster.bots[n].code for n in names}
    if (now.key != cell.key and cell.key not in roster.earlier_keys(now)) or any(
        code and code.changed_files(files.get(files_key(name, code.fingerprint), {}))
        for name, code in codes.items()
    ):
        raise UsageError(f"a bot or the engine has changed since {stored.folder} was run")
    chairs = [roster.bots[names[index]] for index in cell.seatings[seating]]
    return _play(cell.game, chairs, rules, cell.seed, deal, seating)


def _play(game: str, chairs: Sequence[Player], rules: Any, *numbers: int) -> Any:
    for bot in chairs:
        bot.check(rules, len(chairs))
    if game == "quantum":
        from gofish_lab.quantum.table import replay_game

        return replay_game(cast(Any, chairs), rules, *numbers)
    return Replay(record(cast(Any, chairs), rules, *numbers))

"""A harness for research on bot strength in Go Fish. The names in `__all__` are the public ones."""

from typing import TYPE_CHECKING

from gofish_lab.base.lazy import lazy_names

if TYPE_CHECKING:
    from gofish_lab.api import match, run, train
    from gofish_lab.base.errors import BotError, RunError, UsageError
    from gofish_lab.bots.per_game import per_game
    from gofish_lab.bots.registry import limit
    from gofish_lab.engine.events import ASK, BOOK, DEALT_BOOK, DRAW
    from gofish_lab.engine.knowledge import HOLDS, LACKS, UNKNOWN
    from gofish_lab.engine.view import View
    from gofish_lab.experiment.checks import check_bot
    from gofish_lab.play.replay import replay
    from gofish_lab.report.results import Results, load

__all__ = [
    "ASK",
    "BOOK",
    "DEALT_BOOK",
    "DRAW",
    "HOLDS",
    "LACKS",
    "UNKNOWN",
    "BotError",
    "Results",
    "RunError",
    "UsageError",
    "View",
    "check_bot",
    "limit",
    "load",
    "match",
    "per_game",
    "replay",
    "run",
    "train",
]

__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "api": "match run train",
        "base.errors": "BotError RunError UsageError",
        "bots.per_game": "per_game",
        "bots.registry": "limit",
        "engine.events": "ASK BOOK DEALT_BOOK DRAW",
        "engine.knowledge": "HOLDS LACKS UNKNOWN",
        "engine.view": "View",
        "experiment.checks": "check_bot",
        "play.replay": "replay",
        "report.results": "Results load",
    },
)

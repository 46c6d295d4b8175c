"""A user's function that scores one ask, as a bot."""

from collections.abc import Mapping
from types import FunctionType

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.choosing import blank_marks
from gofish_lab.classic.bots.compiled.compiler import kernel_for
from gofish_lab.classic.bots.compiled.parameters import arguments_of, as_data
from gofish_lab.classic.bots.compiled.uncompiled import Uncompiled
from gofish_lab.classic.bots.protocol import ProtocolError, Scorer
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.compiled import rule_codes
from gofish_lab.classic.views.packed import packed
from gofish_lab.loading.faults import first_line_of


class CompiledBot:
    """A `@compiled` function and its parameters, as a policy. It compiles when first needed."""

    def __init__(self, function: FunctionType, params: Mapping[str, object]) -> None:
        self._function, self._arguments = function, arguments_of(function, params)
        self._scorers: dict[Rules, Scorer] = {}

    def uncompiled(self) -> Uncompiled:
        """Return the same bot as a policy that runs in Python."""
        return Uncompiled(self._function, self._arguments)

    def scorer(self, rules: Rules) -> Scorer:
        """Return the bot's kernel, with its parameters and these rules as data."""
        if rules not in self._scorers:
            arguments = [np.array(rule_codes(rules)), *self._arguments]
            kernel, needs = kernel_for(self._function, arguments)
            self._scorers[rules] = Scorer(kernel, as_data(arguments), needs)
        return self._scorers[rules]

    def __call__(self, view: View) -> NDArray[np.float64]:
        kernel, data, needs = self.scorer(view.rules)
        scores = np.where(view.legal, np.nan, 0)  # So the first NaN left shows where it stopped.
        try:
            kernel(packed(view, needs), data, scores, blank_marks(view.players, view.batch_size))
        except (Exception, SystemExit) as error:
            raised = error
        else:
            return scores
        raise self._fault(raised, view, int(np.argwhere(np.isnan(scores))[0, 0]))

    def _fault(self, error: BaseException, view: View, game: int) -> ProtocolError:
        """Return the error to report for a game in which the kernel raised.

        Machine code has no line numbers, so Python plays the same decision to find the line.
        """
        try:
            self.uncompiled()(view[game])
        except ProtocolError as breach:
            if breach.__cause__ is None or isinstance(breach.__cause__, type(error)):
                breach.game = game
                raise
        where = first_line_of(self._function.__code__)
        return ProtocolError(
            f"raised {error!r}, though not when it is run uncompiled\n{where}", game
        )

"""From a function that scores one ask to a kernel that scores them all."""

import re
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import is_jitted
from numpy.typing import NDArray

from gofish_lab.classic.bots.choosing import Marks, mark_by_scores
from gofish_lab.classic.bots.compiled.helpers import copied
from gofish_lab.classic.bots.compiled.parameters import Argument, layout_of, reader, types_of
from gofish_lab.classic.bots.protocol import ProtocolError
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, Rules
from gofish_lab.classic.knowledge.info_state import InfoState, legal_ranks
from gofish_lab.classic.views.compiled import needs_of, view_starter
from gofish_lab.classic.views.compiled_type import MEMO, parts_read, view_of, view_type
from gofish_lab.classic.views.packed import Needs, PackedView, blank_view
from gofish_lab.loading import reads
from gofish_lab.loading.faults import first_line_of, line_of
from gofish_lab.loading.objects import Fingerprinter
from gofish_lab.loading.sources import absolute, is_installed
from gofish_lab.simd.calls import assume, on_stack, short_loop
from gofish_lab.simd.floats import FloatRows
from gofish_lab.simd.jit import checking_bounds, inline
from gofish_lab.simd.lanes import LANES
from gofish_lab.simd.sets import take_lowest

_ARITHMETIC = "error_model", "fastmath"

# Numba never frees machine code, so there is nothing to gain by dropping any.
_kernels: dict[object, tuple[Any, Needs]] = {}


def kernel_for(function: FunctionType, arguments: list[Argument]) -> tuple[Any, Needs]:
    """Return the kernel for a function, and the parts of a view that it needs.

    It is compiled unless this process has compiled the same code with the same globals. The first
    argument is the rules' codes, and the rest go to the function.
    """
    with global_compiler_lock, reads.unrecorded():
        (fingerprinter := Fingerprinter()).add([function.__code__, function])
        if (key := (fingerprinter.fingerprint, layout_of(arguments))) not in _kernels:
            _kernels[key] = _compile(function, arguments)
    return _kernels[key]


def _compile(function: FunctionType, arguments: list[Argument]) -> tuple[Any, Needs]:
    """Compile a kernel that calls the function for each legal ask, and marks the best."""
    source = numba.typeof(blank_view(Rules(), 2))
    kinds = view_type(source), types.intp, types.intp, *types_of(arguments[1:])
    score_ask, read = _checked(function, kinds), reader(arguments)
    parts = parts_read(score_ask.overloads[kinds].library)
    begin = view_starter(parts)

    @inline
    def score_game(game: Any, info: InfoState, values: Any, found: NDArray[np.float64]) -> None:
        """Call the user's function for each legal ask of one game, into (players, 13)."""
        for target in range(1, info.players):
            short_loop()
            ranks = legal_ranks(info, target)
            while ranks:
                rank, ranks = take_lowest(ranks)
                assume(rank < RANKS)
                found[target, rank] = score = 1.0 * score_ask(game, target, rank, *values)
                if score != score:
                    raise FloatingPointError("a score is NaN")

    def score_all(
        view: PackedView, data: FloatRows, scores: NDArray[np.float64], marks: Marks
    ) -> None:
        """Mark each game's best asks, and write its scores if there is room for them.

        Scores go on the stack first. The compiler then sees that writing one changes nothing that
        the function reads, and takes the work that all asks share out of the loop.
        """
        memo, values = on_stack(MEMO, 1)[0], read(data)
        found = on_stack(np.float64, LANES, MAX_PLAYERS, RANKS)
        for first in range(0, len(view.infos), LANES):
            games = min(LANES, len(view.infos) - first)
            assume(first >= 0)
            for n in range(games):
                info = view.infos[first + n]
                game = view_of(info, memo, view)
                begin(game, first + n, values[0])
                score_game(game, info, values[1:], found[n])
                if len(scores):
                    _copy_legal(info, found[n], scores[first + n])
            for n in range(games):
                mark_by_scores(view.infos[first + n], found[n], marks)

    signature = source, types.float32[:, ::1], types.float64[:, :, ::1], types.int16[:, ::1]
    compiled = numba.njit(signature, nogil=True, no_cfunc_wrapper=True, _nrt=False)(score_all)
    return compiled, needs_of(parts)


@inline
def _copy_legal(info: InfoState, found: NDArray[np.float64], scores: NDArray[np.float64]) -> None:
    """Copy the scores of one game's legal asks."""
    for target in range(1, info.players):
        short_loop()
        ranks = legal_ranks(info, target)
        while ranks:
            rank, ranks = take_lowest(ranks)
            scores[target, rank] = found[target, rank]


def _checked(function: FunctionType, kinds: tuple[Any, ...]) -> Any:
    """Compile the user's function alone, with every index checked, or raise `ProtocolError`."""
    try:
        with checking_bounds(everywhere=True):
            score_ask = copied(function, _jitted)
            score_ask.compile(kinds)
    except ProtocolError:
        raise
    except Exception as error:
        raise ProtocolError(f"cannot be compiled: {_reason(error, function)}") from None
    result = score_ask.overloads[kinds].signature.return_type
    if not isinstance(getattr(result, "type", result), types.Integer | types.Float | types.Boolean):
        where = first_line_of(function.__code__)
        raise ProtocolError(f"must return one number, the score of this ask, not {result}\n{where}")
    return score_ask


def _jitted(copy: FunctionType, original: Any) -> Any:
    """Wrap the copy of a function in `njit`.

    If the original was `@njit`, the copy keeps what decides its results: its signatures and its
    arithmetic.
    """
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    signatures = None
    if is_jitted(original):
        options |= {k: v for k, v in original.targetoptions.items() if k in _ARITHMETIC}
        options["locals"] = original.locals
        signatures = None if original._can_compile else original.nopython_signatures  # noqa: SLF001
    return numba.njit(signatures, boundscheck=True, **options)(copy)


def _reason(error: Exception, function: FunctionType) -> str:
    """Return the gist of Numba's long message, and the line of the user's that it names first."""
    text = re.sub(r"\x1b\[[\d;]*m|Failed in \w+ mode pipeline.*", "", str(error))
    gist = re.split(r"\n\s*(?:File \"|During:|There are \d+ cand|Known signatures)", text)[0]
    locations = [
        (file if "<" in file else absolute(file), int(n))
        for file, n in re.findall(r'File "(.*?)", line (\d+)', text)
    ]
    lines = (line_of(file, line) for file, line in locations if not is_installed(file))
    return f"{' '.join(gist.split()):.400}\n{next(lines, first_line_of(function.__code__))}"

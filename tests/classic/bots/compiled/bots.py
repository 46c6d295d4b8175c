"""Compiled bots that several tests share, so that each compiles once."""

import numpy as np

import gofish_lab as gl


@gl.compiled
def hoarder(view, target, rank, weight=10.0):
    return view.hand[rank] + weight * (view.knowledge()[target, rank] == gl.HOLDS)


def numpy_hoarder(view, weight=10.0):
    return view.hand[:, None, :] + weight * (view.knowledge() == gl.HOLDS)


def mixed(code, number):
    return (31 * code + int(number) + 2) % 1_000_003


@gl.compiled
def digest(view, target, rank, window=4):
    """A hash of all that a view holds, but for its place in a batch."""
    code, found, rules = 13 * target + rank, view.deduction(), view.rules
    recent, turn = view.knowledge(events=window), view.knowledge(turns=1)
    faded = view.knowledge(half_life=2, capacity=window, attention=0.5, facts="both")
    kept = view.knowledge(keep=view.event_luck < 0.7)
    for seat in range(view.players):
        code = mixed(code, view.counts[seat])
        for r in range(13):
            for number in (
                view.knowledge()[seat, r] + 3 * recent[seat, r] + 9 * turn[seat, r],
                faded[seat, r] + 3 * kept[seat, r] + 9 * view.age[seat, r],
                int(65536 * view.fact_luck[seat, r]),
                view.books[seat, r] + 3 * view.legal[seat, r] + 9 * view.hand[r],
                view.proven[seat, r] + 5 * found.least[seat, r] + 25 * found.most[seat, r],
                int(1024 * found.chance[seat, r]) + int(4096 * found.expected[seat, r]),
            ):
                code = mixed(code, number)
    for e in view.log:
        code = mixed(
            code, e.kind + 5 * e.player + 31 * e.target + 221 * e.rank + 7 * e.cards + e.turn
        )
    if view.log:
        kind, _, _, _, _, when = view.log[-2:][0]
        code = mixed(code, kind + 5 * when + (not view.log[1:]))
    for drawn in view.draws:
        code = mixed(code, drawn + 0)
    for number in (
        view.pond + 53 * view.chair + 331 * view.turn,
        len(view.asks) + 99 * view.choice(view.asks)[1],
        int(999 * view.random()) + int(99_999 * view.random(stream=0)),
        rules.book_size + 5 * rules.hit_keeps_turn + 11 * (rules.hand_size is None),
        len(rules.end) + 13 * len(rules.next_player) + 97 * rules.refill + 991 * rules.ranks,
        rules.refill_at_once + 3 * len(rules.empty_hand),
    ):
        code = mixed(code, number)
    return np.float64(code)

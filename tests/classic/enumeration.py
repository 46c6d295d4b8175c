"""Every way that the hidden cards of a model game could lie, and exact chances over them."""

import copy
import itertools
import math
from collections import Counter

from tests.classic.model import ASK, BOOK, DEALT_BOOK, DRAW


def ways(game, player, hand):
    """Count, backwards, the sequences of dealt and drawn ranks that lead to this hand."""
    size, hands, dealt = game.rules.book_size, Counter({tuple(hand): 1}), [0] * 13

    def undo(options):
        before = Counter()
        for hand, count in hands.items():
            for rank, cards in options(hand):
                before[(*hand[:rank], hand[rank] + cards, *hand[rank + 1 :])] += count
        return before

    for n, (kind, actor, target, rank, cards, _) in reversed(list(enumerate(game.log))):
        if kind == ASK and actor == player:
            hands = undo(lambda h, r=rank, c=cards: [(r, -c)] * (h[r] > c))
        elif (kind == ASK and target == player) or (kind == BOOK and actor == player):
            hands = undo(lambda h, r=rank, c=cards if kind == ASK else size: [(r, c)] * (not h[r]))
        elif kind == DRAW and actor == player:
            last = game.log[n - 1]
            is_told = game.rules.lucky_draw_keeps_turn and last[0] == ASK and not last[4]
            ranks = [rank] if rank >= 0 else [r for r in range(13) if not is_told or r != last[3]]
            hands = undo(lambda h, ranks=ranks: [(r, -1) for r in ranks if h[r]])
        elif kind == DEALT_BOOK and actor == player:
            dealt[rank] += size
        if kind in (ASK, DRAW):
            hands = Counter({h: count for h, count in hands.items() if max(h) < size})
    starts = ((list(map(sum, zip(h, dealt, strict=True))), n) for h, n in hands.items())
    return sum(
        n * math.factorial(sum(start)) // math.prod(map(math.factorial, start))
        for start, n in starts
    )


def worlds(game):
    """Yield each (game, weight) that the mover cannot tell from this one."""
    others = [chair for chair in range(game.players) if chair != game.mover]
    hidden = [*(card for chair in others for card in game.hands[chair].elements()), *game.pond]
    ends = list(itertools.accumulate([0, *(game.hands[chair].total() for chair in others)]))
    layouts = {
        (*(tuple(sorted(order[a:b])) for a, b in itertools.pairwise(ends)), order[ends[-1] :])
        for order in itertools.permutations(hidden)
    }
    for *hands, pond in sorted(layouts):
        world, weight = copy.deepcopy(game), 1
        world.pond = list(pond)
        for chair, hand in zip(others, map(Counter, hands), strict=True):
            world.hands[chair] = hand
            is_booked = max(hand.values(), default=0) >= game.rules.book_size
            weight *= not is_booked and ways(game, chair, [hand[rank] for rank in range(13)])
        if weight:
            yield world, weight


def share_after(game, ask, chair):
    """A chair's expected share, if this ask is made and Sharp then plays for everyone."""
    after = copy.copy(game)
    after.hands, after.books = ([c.copy() for c in each] for each in (game.hands, game.books))
    after.pond, after.log = game.pond[:], game.log[:]
    after.ask(*ask)
    if after.mover is None:
        return after.shares()[chair]
    options = after.memory_asks()
    return sum(share_after(after, option, chair) for option in options) / len(options)

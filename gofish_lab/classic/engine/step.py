"""The course of a game: an ask and all that follows from it, and the final score."""

from gofish_lab.base.outcomes import FINISHED, STALLED, WIN, Outcomes
from gofish_lab.classic.engine.announce import EventLog, announce
from gofish_lab.classic.engine.events import ASK, BOOK, DRAW
from gofish_lab.classic.engine.rules import CARDS, MAX_ASKS, KernelRules, chairs
from gofish_lab.classic.engine.state import chairs_with_cards, draw, hand_over, receive
from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import Lanes, anywhere, narrow, popcount, where, widen
from gofish_lab.simd.packs import Pack, write_lanes
from gofish_lab.simd.sets import has, next_after
from gofish_lab.simd.streams import random_bits


@inline
def step(t: Pack, rules: KernelRules, log: EventLog, target: Lanes, rank: Lanes) -> None:
    """Play one legal ask in each game. A game whose target is nobody waits."""
    asking, none = target != 0, narrow(0)
    asker = where(asking, t.mover, 0)

    ones, twos = hand_over(t, rules, target, rank)
    hit = ones | twos != 0
    announce(t, rules, log, ASK, asker, target, rank, popcount(ones) + 2 * popcount(twos))
    _count_ask(t, rules, asker, hit)

    fishing = asking & ~hit & (t.drawn < CARDS)
    card = draw(t, rules, fishing)
    lucky = fishing & (card == rank) & rules.lucky_draw_keeps_turn
    announce(t, rules, log, DRAW, where(fishing, asker, 0), none, where(lucky, card, 0), none)

    book = receive(t, rules, asker, ones | card, twos)
    announce(t, rules, log, BOOK, where(book != 0, asker, 0), none, book, none)

    goes_again = (hit & rules.hit_keeps_turn) | lucky
    if rules.target_moves_next:  # The turn passes as if from the chair before the target.
        before = where(target == 1, 1 << rules.players - 1, target >> 1)
        t.mover = where(asking & ~hit & ~lucky, before, t.mover)
    passing = asking & ~goes_again
    if not rules.refill_mid_turn:
        passing |= asker & ~chairs_with_cards(t, rules) != 0
    if rules.refill_at_once:
        for turn in range(2):
            empty = (asker if turn else target) & ~chairs_with_cards(t, rules)
            _refill(t, rules, log, where(t.drawn < CARDS, empty, 0))
    find_mover(t, rules, log, passing)


@inline
def find_mover(t: Pack, rules: KernelRules, log: EventLog, passing: Lanes) -> None:
    """Pass the turn where it ends, refill, and stop at a player who can ask or at the end.

    It goes round again only for a player who cannot ask, or who drew and must pass. Then the next
    can ask, or draws, or else the game is over, so it never spins.
    """
    everyone = (1 << rules.players) - 1
    holding = chairs_with_cards(t, rules)
    while True:
        able = where((t.drawn < CARDS) & rules.refills, everyone, holding)
        passing |= t.mover & able == 0
        t.turn += passing & (t.has_asked != 0)
        t.has_asked = where(passing, 0, t.has_asked)
        mover = where(passing, next_after(able, t.mover), t.mover)
        mover = where((t.mover == 0) | _is_over(t, rules, holding, able), 0, mover)

        may_ask = mover
        if anywhere(mover & ~holding != 0):
            if rules.refill_ends_turn:
                may_ask &= holding
            holding |= _refill(t, rules, log, mover & ~holding)
            mover = where((t.drawn == CARDS) & rules.ends_with_pond, 0, mover)

        t.mover, t.targets = mover, _targets(t, rules, mover & may_ask, holding)
        passing = (mover != 0) & (t.targets == 0)
        if not anywhere(passing):
            break
    stalled = (t.mover != 0) & (t.asks == MAX_ASKS)
    t.stalled |= stalled
    t.mover, t.targets = where(stalled, 0, t.mover), where(stalled, 0, t.targets)
    t.luck = random_bits(t.key, widen(t.asks))


@inline
def _refill(t: Pack, rules: KernelRules, log: EventLog, player: Lanes) -> Lanes:
    """Draw a new hand for a player with none.

    Returns the player, or nobody where books and an empty pond leave them with no cards.
    """
    none = narrow(0)
    empty = drawing = player
    draws = 0
    while anywhere(drawing != 0):
        book = receive(t, rules, drawing, draw(t, rules, drawing != 0), none)
        announce(t, rules, log, DRAW, drawing, none, none, none)
        if rules.refill == 1:  # One card makes no book.
            return player
        announce(t, rules, log, BOOK, where(book != 0, drawing, 0), none, book, none)
        empty, draws = player & ~chairs_with_cards(t, rules), draws + 1
        drawing = where(t.drawn < CARDS, drawing if draws % rules.refill else empty, 0)
    return player & ~empty


@inline
def _is_over(t: Pack, rules: KernelRules, holding: Lanes, able: Lanes) -> Lanes:
    """Return whether each game has ended, given the chairs with cards and those able to move."""
    over = popcount(able) < (1 if rules.ask_empty_hands else 2)  # nobody can ask or draw
    over |= (t.drawn == CARDS) & rules.ends_with_pond
    return over | (popcount(holding) < rules.players) & rules.ends_with_first_out


@inline
def _targets(t: Pack, rules: KernelRules, mover: Lanes, holding: Lanes) -> Lanes:
    """Return the set of chairs that the mover may ask."""
    rivals = holding & ~mover
    targets = where(rules.ask_empty_hands, (1 << rules.players) - 1, holding) & ~mover
    if rules.neighbour_only:
        targets = where((t.drawn < CARDS) & (rivals != 0), next_after(rivals, mover), targets)
    return where(mover & holding != 0, targets, 0)


@inline
def _count_ask(t: Pack, rules: KernelRules, asker: Lanes, hit: Lanes) -> None:
    """Add an ask to the game's count, and to the asker's counts of asks and hits."""
    t.asks += asker != 0
    t.has_asked |= asker
    for chair in chairs(rules):
        t.asks_by[chair] += has(asker, chair)
        t.hits_by[chair] += has(asker, chair) & hit


@inline
def books_of(t: Pack, chair: int) -> Lanes:
    """Return the number of books that a chair has laid."""
    return popcount(t.booked[chair]) + popcount(t.booked_twice[chair])


@inline
def share_of(t: Pack, rules: KernelRules, chair: int) -> Lanes:
    """Return a chair's share of the win as the books stand. Most books wins; a tie splits it."""
    books = books_of(t, chair)
    ahead = level = share = narrow(0)
    for other in range(rules.players):
        ahead += books_of(t, other) > books
        level += books_of(t, other) == books
    for winners in range(1, rules.players + 1):
        share = where((ahead == 0) & (level == winners), WIN // winners, share)
    return share


@inline
def write_outcomes(t: Pack, rules: KernelRules, out: Outcomes, seating: int, start: int) -> None:
    """Copy the results of a pack's games into 32 columns of `out`."""
    write_lanes(out.ending, (seating, start), where(t.stalled != 0, STALLED, FINISHED))
    for chair in range(rules.players):
        write_lanes(out.share, (seating, chair, start), share_of(t, rules, chair))
        write_lanes(out.books, (seating, chair, start), books_of(t, chair))
        write_lanes(out.asks, (seating, chair, start), t.asks_by[chair])
        write_lanes(out.hits, (seating, chair, start), t.hits_by[chair])

"""Sets of ranks or chairs as bit masks. One rank or chair is a set of one, and nobody is 0."""

from gofish_lab.simd.jit import inline
from gofish_lab.simd.lanes import Lanes, narrow, popcount, where


@inline
def has(members: Lanes, index: int) -> Lanes:
    """Return whether a set has the member with this index."""
    return members & (1 << index) != 0


@inline
def first(members: Lanes) -> Lanes:
    """Return the lowest member, or nothing from an empty set."""
    return members & (0 - members)


@inline
def index_of(member: Lanes) -> Lanes:
    """Return the index of a set's only member."""
    return popcount(member - 1)


@inline
def take_lowest(members: int) -> tuple[int, int]:
    """Return the index of one plain set's lowest member, and the rest of the set."""
    return index_of(first(members)), members & (members - 1)


@inline
def next_after(members: Lanes, member: Lanes) -> Lanes:
    """Return the next member clockwise, coming round to `member` itself last."""
    later = members & ~(member + member - 1)
    return first(where(later != 0, later, members))


@inline
def nth(members: Lanes, n: Lanes) -> Lanes:
    """Return the member that has n members below it, by bisection."""
    found = narrow(1)
    for stride in (8, 4, 2, 1):
        further = found << stride
        found = where(popcount(members & (further - 1)) <= n, further, found)
    return found

"""Two small containers that each fit one 64-bit integer, with a byte for each of 8 indices.

A *grid* is a set of (player, suit) cells: byte p holds player p's suits, one to a bit.
A *tally* holds eight small counts, one to a byte.
"""

from gofish_lab.simd.jit import inline

_LOW_BITS = 0x0101010101010101


@inline
def cell(player: int, suit: int) -> int:
    """Return the grid that holds just one cell."""
    return 1 << (8 * player + suit)


@inline
def has(grid: int, player: int, suit: int) -> int:
    """Return 1 if the cell is in the grid, else 0."""
    return (grid >> (8 * player + suit)) & 1


@inline
def column(suit: int) -> int:
    """Return the grid of every player's cell for one suit."""
    return _LOW_BITS << suit


@inline
def at(packed: int, index: int) -> int:
    """Return one count of a tally, or one player's suits in a grid."""
    return (packed >> (8 * index)) & 0xFF


@inline
def in_byte(value: int, index: int) -> int:
    """Return the tally or grid whose only byte is `value`."""
    return value << (8 * index)

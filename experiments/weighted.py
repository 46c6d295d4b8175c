"""A bot with weights to tune. With all of them at zero it is `counter`."""

import gofish_lab as gl


@gl.compiled
def weighted(view, target, rank, held=0.0, known=0.0, haul=0.0, later=0.0):
    """The chance of a hit, and a weight for each of four things that might also matter."""
    odds = view.deduction()
    return (
        odds.chance[target, rank]
        + held * view.hand[rank]  # cards of that rank in its own hand
        + known * (view.knowledge()[0, rank] == gl.HOLDS)  # The table knows that it has some.
        + haul * odds.expected[target, rank]  # cards that it expects to be given
        + later * target  # how many seats away the target sits
    )

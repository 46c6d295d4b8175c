"""Bots that each follow one piece of advice, on top of Sharp's memory."""

import gofish_lab as gl


def by_set_size(view, sign=1, events=None):
    """Among asks that memory finds equal, prefer the biggest set, or with -1 the smallest."""
    return 10 * view.knowledge(events=events) + sign * view.hand[:, None, :]


def biggest_set(view):
    """Always name the biggest set, and use memory only to pick the target."""
    return 10 * view.hand[:, None, :] + view.knowledge()


def discreet(view, sign=1):
    """Among equals, name a rank that the table knows it holds, or with -1 a new one."""
    known = view.knowledge()
    return 10 * known + sign * (known[:, :1] == gl.HOLDS)


def tell(view, cards=1):
    """Read a hand of this many cards: once as many ranks are known, it lacks all the others."""
    known = view.knowledge()
    is_read = (view.counts == cards) & ((known == gl.HOLDS).sum(axis=2) == cards)
    return known - (is_read[:, :, None] & (known == gl.UNKNOWN))

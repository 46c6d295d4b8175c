"""A bot that follows three pieces of advice from `expert`. Each can be switched off."""

import gofish_lab as gl


@gl.compiled
def patient(view, target, rank, wait=True, count=True, big=True):
    held, seen = view.hand[rank], view.proven[target, rank]
    if count:
        chance = view.deduction().chance[target, rank]
    else:  # Sharp's three grades: 0, 0.5 and 1.
        chance = (view.knowledge()[target, rank] + 1) / 2
    if chance == 0:
        return -2.0
    if chance < 1:
        return chance + big * held
    is_secret = view.proven[0, rank] == 0
    makes_a_book = held + max(seen, 1) >= view.rules.book_size
    can_wait = wait and is_secret and not makes_a_book and view.pond > 4
    return -1.0 if can_wait else 10.0

"""Quantum Go Fish with every world listed. It shares no code with the product."""

import functools
import itertools

import numpy as np


@functools.cache
def opening(players):
    hands = [row for row in itertools.product(range(5), repeat=players) if sum(row) == 4]
    rest = np.array(list(itertools.product(hands, repeat=players - 1)))
    worlds = np.concatenate([rest, 4 - rest.sum(axis=1, keepdims=True)], axis=1)
    return worlds[(worlds >= 0).all(axis=(1, 2))].astype(np.int8)


class Brute:
    def __init__(self, players, four_first=True, four_after_ask=True, ask_empty=True, again=False):
        self.players, self.worlds, self.again = players, opening(players), again
        self.four_first, self.four_after_ask, self.ask_empty = four_first, four_after_ask, ask_empty
        self.asker, self.question, self.reason, self.winner = 0, None, None, None

    def asks(self):
        may_hold = self.worlds[:, self.asker].any(axis=0)
        return [
            (target, suit)
            for target, suit in itertools.product(range(self.players), repeat=2)
            if target != self.asker
            and (self.ask_empty or self.worlds[0, target].any())
            and may_hold[suit]
        ]

    def answers(self):
        held = self.worlds[:, *self.question] > 0
        return ["yes"] * bool(held.any()) + ["no"] * bool((~held).any())

    def ask(self, target, suit):
        self.worlds, self.question = (
            self.worlds[self.worlds[:, self.asker, suit] > 0],
            (target, suit),
        )
        if not len(self.worlds):
            self.reason = "paradox"
        elif self.four_after_ask and self.fours():
            self.reason, self.winner = "four", self.fours()[0]

    def answer(self, word):
        (target, suit), self.question = self.question, None
        self.worlds = self.worlds[(self.worlds[:, target, suit] > 0) == (word == "yes")]
        self.worlds[:, target, suit] -= word == "yes"
        self.worlds[:, self.asker, suit] += word == "yes"
        if not len(self.worlds):
            self.reason = "paradox"
        elif self.fours() and (self.four_first or len(self.worlds) > 1):
            self.reason, self.winner = "four", self.fours()[0]
        elif len(self.worlds) == 1:
            self.reason, self.winner = "collapse", self.asker
        elif not (self.again and word == "yes"):
            self.asker = next(p for p in self.clockwise(1) if self.worlds[0, p].any())

    def clockwise(self, start):
        return [(self.asker + start + n) % self.players for n in range(self.players)]

    def fours(self):
        return [p for p in self.clockwise(0) if (self.worlds[:, p] == 4).all(axis=0).any()]

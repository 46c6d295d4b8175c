"""Small bots whose worth is one sign: with 1 they play as Sharp, and with -1 far worse."""

import functools

import gofish_lab as gl

DEALS = 300

LAZY = """
    def bot(view):
        import helpers

        return helpers.SIGN * view.knowledge()
"""
EAGER = """
    from helpers import SIGN

    def bot(view):
        return SIGN * view.knowledge()
"""
READER = """
    import numpy as np

    class Bot:
        def __init__(self):
            self.sign = np.loadtxt("w.txt")

        def __call__(self, view):
            return self.sign * view.knowledge()
"""
BESIDE = """
    import pathlib

    SIGN = int(pathlib.Path(__file__).with_name("w.txt").read_text())

    def bot(view):
        return SIGN * view.knowledge()
"""


def strengths(bots, **options):
    return gl.match(bots, **{"deals": DEALS, "jobs": 1} | options).strength.tolist()


@functools.cache
def worth(sign):
    """From a bot that has no file, helper or data to be mixed up."""
    return strengths("sharp" if sign > 0 else lambda view: -view.knowledge())[0]

"""Quantum Go Fish: an exact referee, a solver, and the view that bots play from.

The public names are listed in `__init__.pyi`. `arena` is how a tournament plays the game.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

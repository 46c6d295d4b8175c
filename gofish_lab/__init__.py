"""A harness for research on bot strength in Go Fish.

The public names are listed in `__init__.pyi`. Each loads on first use, since Numba and pandas are
slow to import.
"""

import lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

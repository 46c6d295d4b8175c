"""Collect garbage less often, in the tests and in each Python process that they start.

Importing and compiling make millions of lasting objects, which Python would sweep many times over.
`conftest.py` puts this folder on `PYTHONPATH`, and so Python runs this file as it starts.
"""

import gc

gc.set_threshold(100_000, 10, 10)

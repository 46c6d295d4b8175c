"""Users' functions that score one ask, and are compiled by Numba: `@gofish_lab.compiled`."""

"""What Numba is taught: vector types, bit sets, random streams and the cache. It knows no rules."""

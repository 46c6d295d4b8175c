"""Bots that score asks with a small network, such as `expert`."""

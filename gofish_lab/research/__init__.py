"""Tools that run many matches to a purpose."""

"""Classic Go Fish. `arena` is how a tournament plays it."""

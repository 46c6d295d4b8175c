"""Finding one game of a tournament, playing it again and showing it."""

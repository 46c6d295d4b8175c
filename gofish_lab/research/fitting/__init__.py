"""`fit`: which model of memory best explains a player's asks."""

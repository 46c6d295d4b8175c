"""Finding the values of one parameter at which a player wins given shares of games."""

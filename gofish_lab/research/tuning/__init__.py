"""Searching a bot's numeric parameters for strength."""

"""Searching a bot's parameters for strength."""

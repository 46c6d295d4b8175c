"""Seatings, chunks of deals and the workers that play them, for both games."""

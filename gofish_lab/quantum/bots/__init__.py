"""Bots for Quantum Go Fish, and the view that users' bots play from."""

"""Quantum Go Fish."""

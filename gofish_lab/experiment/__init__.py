"""Configs, runs and stored results."""

"""The results folder: its files, and running an experiment into it."""

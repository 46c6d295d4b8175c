"""Bots for classic Go Fish, and the ways to name one."""

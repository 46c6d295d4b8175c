"""Intervals and sequential tests: arrays in, estimates out."""

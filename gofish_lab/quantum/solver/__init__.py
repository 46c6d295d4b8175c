"""The exact solution for two to four players."""

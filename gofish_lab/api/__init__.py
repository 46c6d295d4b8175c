"""The Python forms of the commands."""

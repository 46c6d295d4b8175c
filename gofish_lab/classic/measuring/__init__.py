"""Finished games with nothing hidden, and users' measures of them."""
